//! A script as a YAML file gives it: in degrees, and checked as it is read.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use darwin_body::{Body, Joints, STANCE};
use nuclear_ros::config;
use serde::{Deserialize, Deserializer, Serialize, de};

use super::names::Name;
use super::{Keyframe, MotionFile, Script, StockError};

/// The servo's gain goes up to 254, and the maker's is 32.
const STIFFNESS: RangeInclusive<f32> = 0.0..=7.9;

/// A value of a configuration file that stands for a [`Script`]: either `frames` or `stock`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Source(Choice);

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Choice {
    Frames(Checked<Vec<Frame>>),
    Stock(Checked<StockPage>),
}

/// Like a [`Source`], for the left side. It can also be `mirror`, the image of the right one's.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Twin(TwinChoice);

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum TwinChoice {
    Mirror,
    Frames(Checked<Vec<Frame>>),
    Stock(Checked<StockPage>),
}

impl Source {
    /// The script that it stands for.
    pub fn script(&self) -> Script {
        let (Choice::Frames(Checked { script, .. }) | Choice::Stock(Checked { script, .. })) =
            &self.0;
        script.clone()
    }
}

impl Twin {
    /// The script that it stands for, given the right side's.
    pub fn script(&self, right: &Source) -> Script {
        match &self.0 {
            TwinChoice::Mirror => right.script().mirrored(),
            TwinChoice::Frames(Checked { script, .. })
            | TwinChoice::Stock(Checked { script, .. }) => script.clone(),
        }
    }
}

/// What was written, and the script made of it while the reader could still blame a line.
#[derive(Clone, Debug, Serialize)]
#[serde(transparent)]
struct Checked<T> {
    written: T,
    #[serde(skip)]
    script: Script,
}

impl<'de> Deserialize<'de> for Checked<Vec<Frame>> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let written = Vec::<Frame>::deserialize(deserializer)?;
        let script = Script::new(written.iter().map(Frame::keyframe).collect());
        let script = script.map_err(de::Error::custom)?;
        Ok(Self { written, script })
    }
}

impl<'de> Deserialize<'de> for Checked<StockPage> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let written = StockPage::deserialize(deserializer)?;
        let script = written.load().map_err(de::Error::custom)?;
        Ok(Self { written, script })
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct StockPage {
    file: PathBuf,
    page: u8,
}

impl StockPage {
    fn load(&self) -> Result<Script, String> {
        let script = MotionFile::read(&self.file).and_then(|file| file.script(self.page));
        script.map_err(|cause: StockError| format!("{}: {cause}", self.file.display()))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Frame {
    #[serde(deserialize_with = "config::non_negative")]
    seconds: f32,
    #[serde(default, deserialize_with = "speed")]
    speed: Option<f32>,
    #[serde(default)]
    pose: Option<Pose>,
    #[serde(default, deserialize_with = "angles")]
    angles: BTreeMap<Name, f32>,
    #[serde(default, deserialize_with = "stiffness")]
    stiffness: BTreeMap<Name, f32>,
    #[serde(default, deserialize_with = "config::non_negative")]
    pause: f32,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Pose {
    Stance,
}

impl Frame {
    fn keyframe(&self) -> Keyframe {
        let mut keyframe = Keyframe {
            angles: Joints::from_fn(|joint| self.pose.map(|Pose::Stance| STANCE[joint])),
            stiffness: Joints::default(),
            seconds: self.seconds,
            speed: self.speed.map(f32::to_radians),
            pause: self.pause,
        };
        for (name, degrees) in &self.angles {
            for joint in name.joints() {
                keyframe.angles[joint] = Some(name.sign(joint) * degrees.to_radians());
            }
        }
        for (name, &stiffness) in &self.stiffness {
            for joint in name.joints() {
                keyframe.stiffness[joint] = Some(stiffness);
            }
        }
        keyframe
    }
}

fn speed<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<f32>, D::Error> {
    #[derive(Deserialize)]
    struct Positive(#[serde(deserialize_with = "config::positive")] f32);

    Ok(Option::deserialize(deserializer)?.map(|Positive(speed)| speed))
}

fn angles<'de, D: Deserializer<'de>>(deserializer: D) -> Result<BTreeMap<Name, f32>, D::Error> {
    each_within(deserializer, |name| {
        let (mut lowest, mut highest) = (f32::MIN, f32::MAX);
        for joint in name.joints() {
            let limits = &Body::darwin().hinges[joint].limits;
            let ends = [limits.start(), limits.end()];
            let [a, b] = ends.map(|end| (name.sign(joint) * end.to_degrees()).round());
            (lowest, highest) = (lowest.max(a.min(b)), highest.min(a.max(b)));
        }
        lowest..=highest
    })
}

fn stiffness<'de, D: Deserializer<'de>>(deserializer: D) -> Result<BTreeMap<Name, f32>, D::Error> {
    each_within(deserializer, |_| STIFFNESS)
}

fn each_within<'de, D: Deserializer<'de>>(
    deserializer: D,
    range_of: impl Fn(Name) -> RangeInclusive<f32>,
) -> Result<BTreeMap<Name, f32>, D::Error> {
    let values = BTreeMap::<Name, f32>::deserialize(deserializer)?;
    for (&name, value) in &values {
        let range = range_of(name);
        if !range.contains(value) {
            let (name, lowest, highest) = (name.text(), range.start(), range.end());
            let cause = format!("{name} must be from {lowest} to {highest}, found {value}");
            return Err(de::Error::custom(cause));
        }
    }
    Ok(values)
}
