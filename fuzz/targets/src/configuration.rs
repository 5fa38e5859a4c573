//! A configuration file with a value of each kind, a motion script among them.

use std::collections::BTreeMap;

use nuclear_ros::config::{self, Layers, Settings};
use nuclear_ros::{ConfigWords, Configuration, Reactions, Reactor};
use serde::{Deserialize, Serialize};

use crate::borrowed::script::Source;

const DEFAULTS: &str = "period: 0.5
steps: 4
balance: false
label: stroll
limit: null
path: [[1, 2], [3, 4]]
gains: {p: 10}
script: null
";

#[derive(Serialize, Deserialize)]
struct Walk {
    #[serde(deserialize_with = "config::positive")]
    period: f32,
    steps: u8,
    balance: bool,
    label: String,
    limit: Option<i64>,
    path: Vec<[i32; 2]>,
    gains: BTreeMap<String, f64>,
    script: Option<Source>,
}

/// Reads `walk.yaml`.
pub(crate) struct Walker;

impl Reactor for Walker {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        let configure = |_: &Self, walk: Configuration<Walk>| {
            if let Some(source) = &walk.script {
                crate::motion_file::check(&source.script());
            }
        };
        let binding = reactions.on(configure).configuration("walk.yaml");
        binding.defaults(DEFAULTS);
    }
}

pub(crate) fn run(input: &[u8]) -> bool {
    let (folder, _) = crate::scratch("walk.yaml", input);
    let layers = Layers::empty().folder(folder.path()).unwatched();
    match crate::virtual_plant()
        .provide(layers)
        .install(Walker)
        .stepped()
    {
        Ok(mut plant) => {
            plant.settle();
            assert!(
                Settings::of(plant.handle())
                    .to_string()
                    .contains("walk.period")
            );
            true
        }
        Err(error) => crate::refused(error),
    }
}

pub(crate) fn seeds() -> Vec<Vec<u8>> {
    let script = "script:
  frames:
    - {seconds: 0.5, pose: stance, angles: {left_knee: 40}, stiffness: {legs: 2}}
    - {seconds: 0.1, angles: {knee: 50}, pause: 0.1}
";
    let syntax = "\u{feff}---\r\nperiod: &a 1e1 # Slow.\r\ngains: {'d': *a}\r\nlabel: !!str |\r\n  x\r\nsteps: 0x1f";
    [DEFAULTS, script, syntax].map(Vec::from).into()
}
