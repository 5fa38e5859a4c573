//! Cases that send one numbered message each period, and take a sample of each that arrives.

use crate::Plan;

/// The figures of the messages after the warm-up, from each arrival's number (from 0) and figure.
pub fn paced_samples(plan: Plan, arrivals: &[(u64, u64)]) -> Vec<f64> {
    let measured = plan.warm_up as u64..plan.messages();
    arrivals
        .iter()
        .filter(|(number, _)| measured.contains(number))
        .map(|&(_, nanoseconds)| nanoseconds as f64)
        .collect()
}

/// Hands the [samples](paced_samples) to `bench/run`, and tells it how many never came.
pub fn report_paced(plan: Plan, arrivals: &[(u64, u64)]) {
    let samples = paced_samples(plan, arrivals);
    let lost = plan.samples.saturating_sub(samples.len());
    crate::report(samples);
    println!("lost {lost}");
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_loss_in_the_warm_up_costs_no_sample() {
        let plan = Plan {
            warm_up: 2,
            samples: 3,
            steps: 1000,
        };
        let arrivals = [(1, 900), (2, 20), (4, 40), (5, 900)];
        assert_eq!(paced_samples(plan, &arrivals), [20.0, 40.0]);
    }
}
