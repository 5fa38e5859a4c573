//! Cases in which several rings run at once, and each notes the clock for itself.

use crate::Plan;

/// How many rings run at once.
pub const RINGS: usize = 8;

/// The wall time per hop in each sample, where a sample is `plan.steps` hops for each ring.
///
/// `notes` are the times, in any order, at which any ring began or had done `plan.steps` more hops.
pub fn throughput_samples(plan: Plan, mut notes: Vec<u64>) -> Vec<f64> {
    notes.sort_unstable();
    let ends: Vec<u64> = notes.into_iter().skip(RINGS - 1).step_by(RINGS).collect();
    let hops = (RINGS as u64 * plan.steps) as f64;
    ends[ends.len().saturating_sub(plan.samples + 1)..]
        .array_windows()
        .map(|[start, end]| (end - start) as f64 / hops)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rings_that_take_turns_cost_the_same_as_rings_in_step() {
        let plan = Plan {
            warm_up: 1,
            samples: 2,
            steps: 10,
        };
        // Each ring notes its start and three samples' ends. A hop takes 5 ns.
        let rings = || 0..RINGS as u64;
        let in_step = rings().flat_map(|_| [0, 400, 800, 1200]);
        let in_turn = rings().flat_map(|ring| [0, 1, 2, 3].map(|note| (ring * 4 + note) * 50));
        assert_eq!(throughput_samples(plan, in_step.collect()), [5.0, 5.0]);
        assert_eq!(throughput_samples(plan, in_turn.collect()), [5.0, 5.0]);
    }
}
