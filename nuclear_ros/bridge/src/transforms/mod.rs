//! The tree of coordinate frames. The `transforms` crate chains and interpolates.

mod convert;
mod error;
mod tree;

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use nuclear_ros_core::extend::{Cause, Declaration, Input};
use nuclear_ros_core::{Clock, DropReason, PlantHandle, Time};
use nuclear_ros_interfaces::msg::geometry_msgs::TransformStamped;
use parking_lot::Mutex;
use transforms::time::Timestamp;

use self::convert::{frame, not_found, timestamp, to_ros};
pub use self::error::TransformError;
use self::tree::Tree;

/// Says where one coordinate frame was in another, as tf2's buffer does. A reaction takes it as a
/// parameter, and [`Bridge::import_transforms`](crate::Bridge::import_transforms) fills it.
///
/// ```
/// # use nuclear_ros::{Message, Time, Trigger};
/// use nuclear_ros::bridge::Transforms;
///
/// # #[derive(Message)] struct Image { taken_at: Time }
/// # #[derive(Message)] struct CameraHeight(f64);
/// # struct Horizon;
/// impl Horizon {
///     fn measure(&self, image: Trigger<Image>, frames: Transforms) -> Option<CameraHeight> {
///         let camera = frames.look_up("odom", "camera", image.taken_at).ok()?;
///         Some(CameraHeight(camera.transform.translation.z))
///     }
/// }
/// ```
///
/// A look-up never waits and never extrapolates. When the plant's clock is set back, the moving
/// frames are forgotten. Clones share one tree.
#[derive(Clone, Default)]
pub struct Transforms {
    shared: Arc<Shared>,
    clock: Option<Clock>,
}

#[derive(Default)]
struct Shared(Mutex<State>);

#[derive(Default)]
struct State {
    tree: Tree,
    /// The clock's count, when the tree was last used.
    rewinds: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Moving,
    Static,
}

impl Transforms {
    /// How far a frame's history reaches back from its newest transform.
    pub const HISTORY: Duration = Duration::from_secs(10);
    /// The most child frames. A transform that would add another is refused.
    pub const MAX_FRAMES: usize = 4096;
    /// The most transforms in all histories together: a hundred frames at 1 kHz.
    pub const MAX_SAMPLES: usize = 1_000_000;

    /// An empty tree of its own, to call a reaction from a test.
    pub fn new() -> Self {
        Self::default()
    }

    /// The tree that the plant's reactions share.
    pub fn of(plant: &PlantHandle) -> Self {
        Self {
            shared: plant.service(),
            clock: Some(plant.clock().clone()),
        }
    }

    /// Adds where a child frame was in its parent at one moment. It is not published.
    ///
    /// # Errors
    /// [`TransformError::Invalid`], and nothing changes.
    pub fn insert(&self, transform: &TransformStamped) -> Result<(), TransformError> {
        self.add(Kind::Moving, transform)
    }

    /// Like [`insert`](Self::insert), for a transform that holds at all times.
    ///
    /// # Errors
    /// [`TransformError::Invalid`], and nothing changes.
    pub fn insert_static(&self, transform: &TransformStamped) -> Result<(), TransformError> {
        self.add(Kind::Static, transform)
    }

    /// The pose of `source` in `target` at `time`, which takes points from `source` to `target`.
    ///
    /// # Errors
    /// If a frame is unknown, no chain joins the two, or `time` is outside a link's history.
    pub fn look_up(
        &self,
        target: &str,
        source: &str,
        time: Time,
    ) -> Result<TransformStamped, TransformError> {
        // Nothing is stored before zero, nor as late as this.
        let at = timestamp(time).unwrap_or(Timestamp::from_nanos(u64::MAX));
        let (target, source) = (frame(target), frame(source));
        let found = self.with_tree(|tree| tree.registry.get_transform(target, source, at));
        let mut found = to_ros(&found.map_err(|error| not_found(error, Some(time)))?);
        found.header.stamp = time.into();
        Ok(found)
    }

    /// Like [`look_up`](Self::look_up), at the latest time that every link of the chain is known.
    /// That is the result's stamp, which is zero if all links are static.
    ///
    /// # Errors
    /// If a frame is unknown, no chain joins the two, or its links have no time in common.
    pub fn latest(&self, target: &str, source: &str) -> Result<TransformStamped, TransformError> {
        let (target, source) = (frame(target), frame(source));
        let found = self.with_tree(|Tree { registry, .. }| {
            let at = registry.latest_common_time(target, source)?.at();
            registry.get_transform(target, source, at.unwrap_or(Timestamp::zero()))
        });
        Ok(to_ros(&found.map_err(|error| not_found(error, None))?))
    }

    pub(crate) fn add(&self, kind: Kind, ros: &TransformStamped) -> Result<(), TransformError> {
        self.with_tree(|tree| tree.add(kind, ros))
    }

    fn with_tree<T>(&self, work: impl FnOnce(&mut Tree) -> T) -> T {
        let mut state = self.shared.0.lock();
        let rewinds = self.clock.as_ref().map_or(0, Clock::rewinds);
        if std::mem::replace(&mut state.rewinds, rewinds) != rewinds {
            state.tree.forget_moving_frames();
        }
        work(&mut state.tree)
    }
}

impl Input for Transforms {
    type State = Self;

    fn bind(declaration: &mut Declaration) -> Self {
        Self::of(declaration.plant())
    }

    fn fetch(transforms: &Self, _: &mut Cause) -> Result<Self, DropReason> {
        Ok(transforms.clone())
    }
}

impl fmt::Debug for Transforms {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Transforms").finish_non_exhaustive()
    }
}
