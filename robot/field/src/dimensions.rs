//! What `field.yaml` holds.

use nuclear_ros_config::ConfigFile;
use serde::{Deserialize, Serialize};

/// The longest field or widest border, in metres. A length past it was written in other units.
const LARGEST: f32 = 30.0;

/// The field's measures, in metres, between the middles of its lines.
///
/// A reactor takes them with `.configuration_of::<Dimensions>()`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Dimensions {
    /// From goal line to goal line.
    pub length: f32,
    /// From touch line to touch line.
    pub width: f32,
    /// The carpet beyond the outer lines.
    pub border: f32,
    /// Of every marking.
    pub line_width: f32,
    /// Of the centre circle.
    pub circle_diameter: f32,
    /// How far the goal area reaches into the field.
    pub goal_area_length: f32,
    /// The goal area's size along the goal line.
    pub goal_area_width: f32,
    /// From the goal line to the penalty mark.
    pub penalty_mark_distance: f32,
    /// From end to end of the strokes of a mark.
    pub mark_size: f32,
    /// Between the posts.
    pub goal_width: f32,
    /// Under the crossbar.
    pub goal_height: f32,
    /// From the goal line to the back of the net.
    pub goal_depth: f32,
    /// Of the posts and the crossbar.
    pub post_diameter: f32,
    /// Of the ball.
    pub ball_diameter: f32,
}

/// RoboCup's kid-size field of 2013.
impl Default for Dimensions {
    fn default() -> Self {
        Self::compiled_in()
    }
}

macro_rules! named {
    ($field:ident: $($key:ident),+) => {
        [$((stringify!($key), $field.$key)),+]
    };
}

impl ConfigFile for Dimensions {
    const FILE: &str = "field.yaml";
    const DEFAULTS: &str = include_str!("../config/field.yaml");

    /// Refuses measures that make no field, and names their keys.
    fn check(&self) -> Result<(), String> {
        let all = named!(self: length, width, border, line_width, circle_diameter,
            goal_area_length, goal_area_width, penalty_mark_distance, mark_size,
            goal_width, goal_height, goal_depth, post_diameter, ball_diameter);
        for (key, value) in all {
            if !(value > 0.0 && value <= LARGEST) {
                return Err(format!(
                    "{key} must be above 0 and at most {LARGEST} metres, found {value}"
                ));
            }
        }

        let rising: [&[_]; 4] = [
            &named!(self: ball_diameter, goal_width, goal_area_width, width),
            &named!(self: line_width, circle_diameter, width, length),
            &named!(self: goal_area_length, penalty_mark_distance),
            &named!(self: ball_diameter, goal_height),
        ];
        for &[(small, less), (large, more)] in rising.iter().flat_map(|row| row.array_windows()) {
            if less >= more {
                return Err(format!(
                    "{small} must be less than {large}, found {less} and {more}"
                ));
            }
        }
        if 2.0 * self.penalty_mark_distance + self.circle_diameter >= self.length {
            return Err(
                "penalty_mark_distance, circle_diameter and length put the mark in or past the circle"
                    .into(),
            );
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn measures_that_make_no_field_are_refused_by_name() {
        let refusal = |change: fn(&mut Dimensions)| {
            let mut field = Dimensions::default();
            change(&mut field);
            field.check().unwrap_err()
        };
        assert!(refusal(|field| field.length = 6000.0).starts_with("length must be above 0"));
        assert!(refusal(|field| field.border = f32::NAN).starts_with("border must be above 0"));
        assert!(refusal(|field| field.width = 7.0).starts_with("width must be less than length"));
        assert!(refusal(|field| field.goal_width = 3.0).contains("less than goal_area_width"));
        assert!(refusal(|field| field.length = 4.5).contains("past the circle"));
    }
}
