//! A folder, and a plant whose one reactor records what it is given.

use nuclear_ros::config::{self, Layers, Settings};
use nuclear_ros::{
    BuildError, ConfigWords, Configuration, PowerPlant, Reactions, Reactor, SteppedPlant,
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};
use tempfile::TempDir;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Gait {
    #[serde(deserialize_with = "config::positive")]
    pub(crate) period: f32,
    pub(crate) steps: u8,
    pub(crate) name: String,
    pub(crate) balance: bool,
    pub(crate) gains: Gains,
    pub(crate) offsets: Vec<f64>,
    pub(crate) limit: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Gains {
    pub(crate) p: f64,
    pub(crate) d: f64,
}

impl Default for Gait {
    fn default() -> Self {
        Self {
            period: 0.6,
            steps: 4,
            name: "amble".to_owned(),
            balance: false,
            gains: Gains { p: 10.0, d: 0.5 },
            offsets: vec![0.0, 0.0],
            limit: None,
        }
    }
}

pub(crate) trait Values:
    Serialize + DeserializeOwned + Clone + Send + Sync + 'static
{
}
impl<T: Serialize + DeserializeOwned + Clone + Send + Sync + 'static> Values for T {}

pub(crate) struct Recorder<T>(&'static str, Sender<T>);

pub(crate) fn recorder<T>(file: &'static str) -> (Recorder<T>, Receiver<T>) {
    let (sender, receiver) = channel();
    (Recorder(file, sender), receiver)
}

impl<T: Values> Reactor for Recorder<T> {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        let record = |this: &mut Self, values: Configuration<T>| _ = this.1.send(T::clone(&values));
        reactions
            .on(record)
            .named("configure")
            .configuration(self.0);
    }
}

pub(crate) struct Folder(TempDir);

impl Folder {
    pub(crate) fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn root(&self) -> &Path {
        self.0.path()
    }

    pub(crate) fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub(crate) fn layers(&self) -> Layers {
        Layers::empty().folder(self.root())
    }

    /// The text without this folder's path in it.
    pub(crate) fn tidy(&self, text: impl ToString) -> String {
        text.to_string()
            .replace(&format!("{}/", self.root().display()), "")
    }
}

pub(crate) struct Rig<T = Gait> {
    pub(crate) plant: SteppedPlant,
    pub(crate) settings: Settings,
    pub(crate) first: T,
    received: Receiver<T>,
}

impl<T: Values> Rig<T> {
    pub(crate) fn try_start(layers: Layers) -> Result<Self, BuildError> {
        let (recorder, received) = recorder("walk.yaml");
        let plant = PowerPlant::builder()
            .provide(layers)
            .install(recorder)
            .stepped()?;
        let settings = Settings::of(plant.handle());
        let first = received
            .try_recv()
            .expect("values come before the first step");
        Ok(Self {
            plant,
            settings,
            first,
            received,
        })
    }

    pub(crate) fn delivered(&mut self) -> Vec<T> {
        self.plant.settle();
        self.received.try_iter().collect()
    }

    /// Waits for the watching thread.
    pub(crate) fn next(&mut self) -> T {
        eventually(|| {
            self.plant.settle();
            self.received.try_recv().ok()
        })
    }
}

pub(crate) fn start(layers: Layers) -> Rig {
    Rig::try_start(layers).unwrap()
}

pub(crate) fn eventually<T>(mut look: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + Duration::from_secs(20);
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(Instant::now() < deadline, "it never happened");
        std::thread::sleep(Duration::from_millis(5));
    }
}

/// What a plant makes of `walk.yaml`, with an error cut down to its file, line and cause.
pub(crate) fn read<T: Values>(yaml: impl AsRef<[u8]>) -> Result<T, String> {
    let folder = Folder::new();
    folder.write("walk.yaml", yaml);
    let rig = Rig::try_start(folder.layers().unwatched());
    let cause = |error| {
        folder
            .tidy(error)
            .split_once("configure: ")
            .unwrap()
            .1
            .to_owned()
    };
    rig.map(|rig| rig.first).map_err(cause)
}

pub(crate) fn fault(yaml: impl AsRef<[u8]>) -> String {
    read::<Gait>(yaml).unwrap_err()
}
