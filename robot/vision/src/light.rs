//! Following the light, which the carpet's colour measures.

use std::time::Duration;

use glam::Vec3;
use nuclear_ros::Time;
use serde::{Deserialize, Serialize};

use crate::{FieldView, LookUpTable, Rgb};

/// The table is made anew once a channel of the carpet has changed by this ratio.
const NOTICEABLE: f32 = 1.2;
/// The least time between new tables, each of which takes as long as twenty frames.
const LEAST_INTERVAL: Duration = Duration::from_secs(1);
/// The most that the light's red or blue is taken to change against its green. More than this
/// is more likely another patch of carpet.
const STRONGEST_TINT: f32 = 1.3;

/// The light that a table is made for.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Light {
    /// The carpet's colour in the light for which the palette holds.
    usual: Vec3,
    carpet: Vec3,
    measured: Time,
}

impl Light {
    /// How much brighter each channel is than usual.
    pub(crate) fn gains(&self) -> Vec3 {
        let gains = self.carpet / self.usual;
        let green = Vec3::splat(gains.y);
        gains.clamp(green / STRONGEST_TINT, green * STRONGEST_TINT)
    }
}

/// A table for the light in `view`, unless the one that classified it will still do.
///
/// A palette that does not give the carpet's colour is taken to hold for the first light that is seen.
pub fn adapt_to_light(view: &FieldView) -> Option<LookUpTable> {
    let (table, image) = (view.classified.table(), view.classified.image());
    let shows_enough = view.boundary.as_ref()?.top() < 0.75 * image.size().y;
    let channels = |rgb: Rgb| Vec3::from(rgb.map(f32::from)).max(Vec3::splat(8.0));
    let carpet = channels(view.boundary.as_ref()?.carpet());
    let measured = image.frame.taken;

    let is_due = table.light().is_none_or(|light| {
        let change = (carpet / light.carpet).max(light.carpet / carpet);
        change.max_element() > NOTICEABLE && measured.abs_diff(light.measured) >= LEAST_INTERVAL
    });
    let usual = (table.light().map(|light| light.usual))
        .or(table.palette().carpet.map(channels))
        .unwrap_or(carpet);
    let light = Light {
        usual,
        carpet,
        measured,
    };
    (shows_enough && is_due).then(|| table.under(light, image.encoding()))
}
