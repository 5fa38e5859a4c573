//! Gives each trial its gait, learns from each round, and writes the result.

use nuclear_ros::config::{Settings, Value};
use nuclear_ros::{
    BoxError, ConfigWords, Configuration, Last, PlantHandle, Reactions, Reactor, Stopping, Trigger,
};

use super::search::{Gait, Purpose, ROUND, Search, Tally, Verdict};
use super::settings::LearningSettings;
use super::{Layer, Trial};
use crate::Outcome;

/// Tunes `walk.yaml` over the [`Trial`]s, writes a [`Layer`], and stops the plant.
pub(crate) struct Learner {
    layer: Layer,
    seed: u64,
    settings: Option<Configuration<LearningSettings>>,
    /// The knobs' names in `walk.yaml`.
    knobs: Vec<String>,
    /// From the start until the verdict.
    search: Option<Search>,
    trials: usize,
}

impl Reactor for Learner {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions
            .on(Self::configure)
            .configuration_of::<LearningSettings>();
        reactions.on(Self::start).startup();
        reactions.on(Self::learn);
        reactions.on(Self::stop);
    }
}

impl Learner {
    /// The seed decides which gaits it tries.
    pub(crate) fn new(layer: Layer, seed: u64) -> Self {
        Self {
            layer,
            seed,
            settings: None,
            knobs: Vec::new(),
            search: None,
            trials: 0,
        }
    }

    fn configure(&mut self, settings: Configuration<LearningSettings>) {
        if self.settings.replace(settings).is_some() {
            tracing::info!("the new settings for learning take effect in the next run");
        }
    }

    fn start(&mut self, settings: Settings, plant: PlantHandle) {
        match self.begin_search(&settings) {
            Ok(search) => self.search = Some(search),
            Err(error) => Outcome::fail(&plant, error),
        }
    }

    fn learn(&mut self, trials: Last<ROUND, Trigger<Trial>>, plant: PlantHandle) {
        if let Err(error) = self.take_in(&trials, &plant) {
            self.search = None;
            Outcome::fail(&plant, error);
        }
    }

    fn stop(&mut self, _: Trigger<Stopping>) {
        if self.search.take().is_some() {
            tracing::warn!("stopped before a gait was proved, so nothing is written");
        }
    }

    fn begin_search(&mut self, walk: &Settings) -> Result<Search, BoxError> {
        let settings = self.settings.as_deref().cloned().unwrap_or_default();
        self.knobs = settings.knobs.iter().map(|it| it.name.clone()).collect();
        let value_of = |name| match walk.get(&format!("walk.{name}")).map(|it| it.value) {
            Some(Value::Float(value)) => Ok(value),
            _ => Err(format!(
                "learning.yaml has a knob {name}, which is no number of walk.yaml"
            )),
        };
        let start = self.knobs.iter().map(value_of).collect::<Result<_, _>>()?;
        self.layer.prepare()?;
        let trials = (usize::from(settings.rounds) + 2) * ROUND;
        tracing::info!("learning takes at least {trials} trials, of about 8 s each");
        Ok(Search::new(settings, start, self.seed))
    }

    fn take_in(
        &mut self,
        trials: &Last<ROUND, Trigger<Trial>>,
        plant: &PlantHandle,
    ) -> Result<(), BoxError> {
        let Some(search) = &mut self.search else {
            return Ok(());
        };
        self.trials += 1;
        tracing::info!("trial {}: {}", self.trials, **trials.newest());
        if self.trials.is_multiple_of(ROUND) {
            let round = std::array::from_fn(|index| *trials[index]);
            show(search.purpose(), Tally::of(&round));
            if let Some(verdict) = search.learn(&round) {
                self.search = None;
                plant.shutdown();
                return self.conclude(verdict);
            }
        }
        let gait = search.gaits()[self.trials % ROUND].clone();
        let values = self.named(&gait).into_iter();
        let values = values.map(|(name, value)| (format!("walk.{name}"), value.into()));
        Ok(Settings::of(plant).set("learning", values)?)
    }

    fn conclude(&self, verdict: Verdict) -> Result<(), BoxError> {
        let Verdict::Faster {
            gait,
            before,
            after,
        } = verdict
        else {
            return Err("no gait proved both faster and safe, so nothing is written".into());
        };
        let (values, from, to) = (self.named(&gait), before.speed, after.speed);
        let summary = format!("Learnt: {to:.3} m/s by odometry, against {from:.3} m/s before.");
        // Logged first, so that the values outlast a file that cannot be written.
        tracing::info!("{summary} {values:?}");
        self.layer.write(&summary, &values)?;
        let folder = self.layer.folder().display();
        tracing::info!("to use it, pass `--config {folder}`");
        Ok(())
    }

    fn named(&self, gait: &Gait) -> Vec<(&str, f64)> {
        let names = self.knobs.iter().map(String::as_str);
        names.zip(gait.iter().copied()).collect()
    }
}

fn show(purpose: Purpose, Tally { speed, falls }: Tally) {
    let round = match purpose {
        Purpose::Baseline => "the first gait".to_owned(),
        Purpose::Exploring(round) => format!("round {round}"),
        Purpose::Proving(round) => format!("proof {round}"),
    };
    let bar = "█".repeat((speed * 50.0) as usize);
    tracing::info!("{round:>14}: {speed:.3} m/s, {falls} of {ROUND} fell  {bar}");
}
