//! Which gaits to try next: a small evolution strategy, which knows nothing of robots.

use super::Trial;
use super::settings::LearningSettings;
use super::trial::mean;

/// The trials in a round.
pub(super) const ROUND: usize = 6;
/// How much the best gaits of a round count in the next, the best first.
const WEIGHTS: [f64; 3] = [0.6, 0.3, 0.1];
/// How many rounds may go to proving a gait.
const MOST_PROOFS: u8 = 3;

/// A value for each knob.
pub(super) type Gait = Vec<f64>;

/// What a round is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Purpose {
    /// Timing the gait that the robot came with.
    Baseline,
    /// Trying gaits around the best so far, for this many rounds now.
    Exploring(u16),
    /// Trying the best so far over and over, for this many rounds now.
    Proving(u8),
}

/// A round in two figures.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Tally {
    /// The mean of the trials that were finished.
    pub(super) speed: f32,
    pub(super) falls: usize,
}

/// How a search ends.
#[derive(Debug, PartialEq)]
pub(super) enum Verdict {
    Faster {
        gait: Gait,
        before: Tally,
        after: Tally,
    },
    NoBetter,
}

pub(super) struct Search {
    settings: LearningSettings,
    random: fastrand::Rng,
    start: Gait,
    best: Gait,
    baseline: Tally,
    purpose: Purpose,
    gaits: [Gait; ROUND],
}

impl Tally {
    pub(super) fn of(trials: &[Trial; ROUND]) -> Self {
        let paces = trials.iter().filter_map(|trial| trial.pace());
        Self {
            falls: ROUND - paces.clone().count(),
            speed: mean(paces.map(|pace| pace.speed)),
        }
    }
}

impl Search {
    pub(super) fn new(settings: LearningSettings, start: Gait, seed: u64) -> Self {
        Self {
            settings,
            random: fastrand::Rng::with_seed(seed),
            best: start.clone(),
            baseline: Tally::default(),
            purpose: Purpose::Baseline,
            gaits: std::array::from_fn(|_| start.clone()),
            start,
        }
    }

    pub(super) fn purpose(&self) -> Purpose {
        self.purpose
    }

    /// This round's.
    pub(super) fn gaits(&self) -> &[Gait; ROUND] {
        &self.gaits
    }

    /// Takes in how the [`gaits`](Self::gaits) went, and either ends or chooses the next.
    pub(super) fn learn(&mut self, trials: &[Trial; ROUND]) -> Option<Verdict> {
        let tally = Tally::of(trials);
        self.purpose = match self.purpose {
            Purpose::Baseline => {
                self.baseline = tally;
                self.after_exploring(0)
            }
            Purpose::Exploring(rounds) => {
                self.move_to_the_best_of(trials);
                self.after_exploring(rounds)
            }
            Purpose::Proving(_) if self.is_proof(tally) => {
                return Some(Verdict::Faster {
                    gait: self.best.clone(),
                    before: self.baseline,
                    after: tally,
                });
            }
            Purpose::Proving(rounds) if tally.falls > 0 && rounds < MOST_PROOFS => {
                self.best = self.gait(|knob| (2.0 * self.best[knob] + self.start[knob]) / 3.0);
                Purpose::Proving(rounds + 1)
            }
            Purpose::Proving(_) => return Some(Verdict::NoBetter),
        };
        self.gaits = match self.purpose {
            Purpose::Exploring(_) => self.neighbours(),
            Purpose::Baseline | Purpose::Proving(_) => std::array::from_fn(|_| self.best.clone()),
        };
        None
    }

    fn after_exploring(&self, rounds: u16) -> Purpose {
        match rounds < self.settings.rounds {
            true => Purpose::Exploring(rounds + 1),
            false => Purpose::Proving(1),
        }
    }

    fn is_proof(&self, tally: Tally) -> bool {
        tally.falls == 0 && tally.speed > self.baseline.speed * (1.0 + self.settings.least_gain)
    }

    /// Every knob is a step up or down. They come in opposite pairs, so chance favours no direction.
    fn neighbours(&mut self) -> [Gait; ROUND] {
        let mut signs = Vec::new();
        std::array::from_fn(|index| {
            signs = match index % 2 {
                0 => Vec::from_iter(self.best.iter().map(|_| self.random.bool())),
                _ => Vec::from_iter(signs.iter().map(|up: &bool| !up)),
            };
            self.gait(|knob| {
                let step = self.settings.knobs[knob].step;
                self.best[knob] + if signs[knob] { step } else { -step }
            })
        })
    }

    /// The place of a gait that fell is taken by the one that the robot came with.
    fn move_to_the_best_of(&mut self, trials: &[Trial; ROUND]) {
        let cost = self.settings.wobble_cost;
        let scored = trials
            .iter()
            .zip(&self.gaits)
            .map(|(trial, gait)| match trial {
                Trial::Finished(pace) => (pace.speed - cost * pace.wobble, gait),
                Trial::Fell => (f32::MIN, &self.start),
            });
        let mut ranked = Vec::from_iter(scored);
        ranked.sort_by(|one, other| other.0.total_cmp(&one.0));
        self.best = self.gait(|knob| {
            let best = ranked.iter().zip(WEIGHTS);
            best.map(|((_, gait), weight)| weight * gait[knob]).sum()
        });
    }

    /// Within the knobs' limits, and rounded so that a person can read it.
    fn gait(&self, value: impl Fn(usize) -> f64) -> Gait {
        let knobs = self.settings.knobs.iter().enumerate();
        knobs
            .map(|(index, knob)| ((value(index) * 1e4).round() / 1e4).clamp(knob.least, knob.most))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use nuclear_ros::ConfigFile;

    use super::super::Pace;
    use super::*;

    /// From the middle of each knob's range. `speed` is `None` for a fall.
    fn search(seed: u64, speed: impl Fn(f64) -> Option<f64>) -> Verdict {
        let settings = LearningSettings::compiled_in();
        let start = Vec::from_iter(settings.knobs.iter().map(|it| (it.least + it.most) / 2.0));
        let (first, step) = (start[0], settings.knobs[0].step);
        let mut search = Search::new(settings, start, seed);
        let walk = |gait: &Gait| match speed((gait[0] - first) / step) {
            Some(speed) => Trial::Finished(Pace {
                speed: speed as f32,
                wobble: 1.0,
            }),
            None => Trial::Fell,
        };
        loop {
            if let Some(verdict) = search.learn(&search.gaits().each_ref().map(walk)) {
                return verdict;
            }
        }
    }

    #[test]
    fn it_climbs_towards_a_cliff_and_ends_short_of_it() {
        for seed in 0..20 {
            let verdict = search(seed, |steps| (steps < 2.5).then_some(1.0 + steps));
            let Verdict::Faster { before, after, .. } = verdict else {
                panic!("seed {seed} found nothing");
            };
            assert!(after.falls == 0 && after.speed > before.speed + 0.4);
        }
    }

    #[test]
    fn it_offers_no_gait_that_is_no_faster_or_that_falls() {
        assert_eq!(search(0, |_| Some(1.0)), Verdict::NoBetter);
        assert_eq!(search(0, |_| None), Verdict::NoBetter);
    }
}
