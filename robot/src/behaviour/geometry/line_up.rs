//! Where to stand for a kick, and when that is near enough.

use std::ops::RangeInclusive;

use darwin_body::{Point, Side};
use darwin_field::frame::{Field, Ground};
use darwin_field::{Pose, wrap_angle};
use nuclear_ros::{ConfigFile, config};
use serde::{Deserialize, Serialize};

use crate::motion::skill::Kick;

/// At the ball, with x the way that it is to go.
pub(crate) enum Shot {}

/// The values of `behaviour/line_up.yaml`, which explains them.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct LineUp {
    #[serde(deserialize_with = "config::non_negative")]
    run_up: f32,
    #[serde(deserialize_with = "config::non_negative")]
    back_per_metre: f32,
    #[serde(deserialize_with = "config::non_negative")]
    back_per_radian: f32,
    #[serde(deserialize_with = "config::non_negative")]
    sideways_play: f32,
    #[serde(deserialize_with = "config::non_negative")]
    heading_play: f32,
    #[serde(deserialize_with = "config::non_negative")]
    foot_loyalty: f32,
    #[serde(deserialize_with = "config::non_negative")]
    window_margin: f32,
    #[serde(deserialize_with = "config::positive")]
    pub(crate) seen_within: f32,
    #[serde(deserialize_with = "config::positive")]
    pub(crate) most_ball_speed: f32,
}

impl ConfigFile for LineUp {
    const FILE: &str = "behaviour/line_up.yaml";
    const DEFAULTS: &str = include_str!("../../../config/behaviour/line_up.yaml");

    fn check(&self) -> Result<(), String> {
        let (margin, most) = (self.window_margin, half(Kick::AHEAD).min(half(Kick::ASIDE)));
        match margin < most {
            true => Ok(()),
            false => Err(format!(
                "window_margin must be under {most:.3} to leave a window, found {margin}"
            )),
        }
    }
}

impl LineUp {
    /// The foot whose place is the nearer, with a bias for the one that was chosen before.
    pub(crate) fn foot(&self, robot: Pose<Ground, Shot>, before: Option<Side>) -> Side {
        let bias = before.map_or(0.0, |foot| foot.sign() * self.foot_loyalty / 2.0);
        match robot.position().y < bias {
            true => Side::Left,
            false => Side::Right,
        }
    }

    /// The pose to walk to. It closes in on the ball as the robot comes into line, like a funnel,
    /// so that no sidestep or turn is made within a foot's reach of the ball.
    pub(crate) fn place(&self, robot: Pose<Ground, Shot>, foot: Side) -> Pose<Ground, Shot> {
        let y = -foot.sign() * middle(Kick::ASIDE);
        let sideways = ((robot.position().y - y).abs() - self.sideways_play).max(0.0);
        let turn = (robot.heading().abs() - self.heading_play).max(0.0);
        let back = match robot.position().x < 0.0 {
            true => self.back_per_metre * sideways + self.back_per_radian * turn,
            false => self.run_up,
        };
        Pose::new(-middle(Kick::AHEAD) - back.min(self.run_up), y, 0.0)
    }

    /// The kick that would send the ball the right way now, if there is one. To begin one takes a
    /// better position than to go on with it, so that the robot does not dither at the edge.
    pub(crate) fn kick(
        &self,
        robot: Pose<Ground, Shot>,
        tolerance: f32,
        has_begun: bool,
    ) -> Option<Kick> {
        let ball = robot.inverse() * Point::default();
        let kick = Kick::reaching(ball.xy())?;
        let (margin, tolerance) = match has_begun {
            true => (0.0, 1.5 * tolerance),
            false => (self.window_margin, tolerance),
        };
        let is_within = |range: RangeInclusive<f32>, value: f32| {
            (range.start() + margin..=range.end() - margin).contains(&value)
        };
        let is_ready = is_within(Kick::AHEAD, ball.x)
            && is_within(Kick::ASIDE, ball.y.abs())
            && wrap_angle(robot.heading()).abs() <= tolerance;
        is_ready.then_some(kick)
    }
}

/// The frame of a shot from `ball` along `direction`.
pub(crate) fn shot(ball: Point<Field>, direction: f32) -> Pose<Shot, Field> {
    Pose::at(ball, direction)
}

fn middle(range: RangeInclusive<f32>) -> f32 {
    range.start().midpoint(*range.end())
}

fn half(range: RangeInclusive<f32>) -> f32 {
    (range.end() - range.start()) / 2.0
}

#[cfg(test)]
mod tests {
    use super::*;

    fn line_up() -> LineUp {
        LineUp::compiled_in()
    }

    #[test]
    fn from_any_pose_the_funnel_leads_to_a_kick_with_the_chosen_foot() {
        let line_up = line_up();
        for robot in [Pose::new(1.0, 0.5, 2.0), Pose::new(-0.2, -0.3, 0.0)] {
            let foot = line_up.foot(robot, None);
            let first = line_up.place(robot, foot);
            assert!(first.position().x < -0.25 && line_up.kick(first, 0.1, true).is_none());
            let last = line_up.place(first, foot);
            assert_eq!(line_up.kick(last, 0.1, false), Some(Kick { foot }));
        }
    }

    #[test]
    fn at_the_edge_a_kick_goes_on_but_does_not_begin() {
        let (line_up, aside) = (line_up(), middle(Kick::ASIDE));
        let edges = [
            Pose::new(0.002 - Kick::AHEAD.end(), aside, 0.0),
            Pose::new(0.0, 0.0, 0.12) * Pose::<_, Ground>::new(-middle(Kick::AHEAD), aside, 0.0),
        ];
        for robot in edges {
            assert_eq!(line_up.kick(robot, 0.1, false), None);
            assert!(line_up.kick(robot, 0.1, true).is_some());
        }
    }
}
