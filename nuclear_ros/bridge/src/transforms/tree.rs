//! Keeps the `transforms` crate's registry within bounds, and to tf2's rules.

use std::collections::{BTreeSet, HashMap};

use nuclear_ros_core::Time;
use nuclear_ros_interfaces::msg::geometry_msgs::TransformStamped;
use transforms::Registry;
use transforms::errors::RegistryError;

use super::convert::{frame, from_ros, invalid};
use super::{Kind, TransformError, Transforms};

pub(super) struct Tree {
    pub(super) registry: Registry,
    /// The stamps that the registry holds for each child frame. It does not count them itself.
    stamps: HashMap<String, BTreeSet<Time>>,
    samples: usize,
}

impl Default for Tree {
    fn default() -> Self {
        Self {
            registry: Registry::with_max_age(Transforms::HISTORY),
            stamps: HashMap::new(),
            samples: 0,
        }
    }
}

impl Tree {
    pub(super) fn add(&mut self, kind: Kind, ros: &TransformStamped) -> Result<(), TransformError> {
        let transform = from_ros(kind, ros)?;
        let (child, stamp) = (frame(&ros.child_frame_id), ros.header.stamp.into());
        self.has_room(kind, child, stamp)
            .map_err(|reason| invalid(ros, reason))?;

        let added = self.registry.add_transform(transform.clone());
        let has_moved = matches!(added, Err(RegistryError::ReparentingNotSupported { .. }));
        match has_moved {
            true => self.registry.reparent_frame(transform),
            false => added,
        }
        .map_err(|error| invalid(ros, error))?;

        let stamps = self.stamps.entry(child.to_owned()).or_default();
        self.samples -= stamps.len();
        if has_moved {
            stamps.clear();
        }
        if kind == Kind::Moving {
            stamps.insert(stamp);
            while stamps
                .first()
                .is_some_and(|first| has_expired(*first, stamp))
            {
                stamps.pop_first();
            }
        }
        self.samples += stamps.len();
        Ok(())
    }

    fn has_room(&self, kind: Kind, child: &str, stamp: Time) -> Result<(), String> {
        let Some(stamps) = self.stamps.get(child) else {
            return match self.stamps.len() < Transforms::MAX_FRAMES {
                true => Ok(()),
                false => Err(format!("there are {} frames already", self.stamps.len())),
            };
        };
        match (kind, stamps.first(), stamps.last()) {
            (Kind::Moving, _, Some(newest)) if has_expired(stamp, *newest) => Err(format!(
                "its stamp {stamp} is more than {:?} before the newest, {newest}",
                Transforms::HISTORY
            )),
            // One that pushes an old sample out always fits.
            (Kind::Moving, Some(oldest), _)
                if self.samples >= Transforms::MAX_SAMPLES && !has_expired(*oldest, stamp) =>
            {
                Err(format!("the history holds {} already", self.samples))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn forget_moving_frames(&mut self) {
        self.stamps.retain(|child, stamps| {
            if !stamps.is_empty() {
                self.registry.remove_frame(child);
            }
            stamps.is_empty()
        });
        self.samples = 0;
    }
}

fn has_expired(stamp: Time, newest: Time) -> bool {
    newest - stamp > Transforms::HISTORY
}
