//! The field's panel: the robot's body, what it believes, and what is true in the simulator.
//! `page/types.d.ts` describes the JSON. All places are in the field's frame.

use std::time::Duration;

use darwin_body::{Joints, Point, URDF};
use darwin_field::frame::Field;
use darwin_field::{Dimensions, End};
use nalgebra::Isometry3;
use nuclear_ros::inspector::{Messages, Panel};
use serde_json::{Value, json};

use crate::behaviour::{Activity, PlannedPath};
use crate::localisation::{BallEstimate, KnownField, ObstacleMap, RobotPose};
use crate::platform::SimulatorTruth;
use crate::sensing::Sensors;
use crate::vision::FieldLines;

/// Older sightings and plans are not drawn.
const LIFETIME: Duration = Duration::from_millis(500);

pub(super) fn panel() -> Panel {
    Panel::new("Field", include_str!("page/field.js"))
        .file("belief.js", include_str!("page/belief.js"))
        .file("body.js", include_str!("page/body.js"))
        .file("canvas.js", include_str!("page/canvas.js"))
        .file("orbit.js", include_str!("page/orbit.js"))
        .file("painter.js", include_str!("page/painter.js"))
        .file("pitch.js", include_str!("page/pitch.js"))
        .file("space.js", include_str!("page/space.js"))
        .file("panels.css", include_str!("page/panels.css"))
        .file("darwin.urdf", URDF)
        .json("scene", scene)
        .needs::<Sensors>()
}

fn scene(messages: &Messages) -> Value {
    // A role that only walks has no localisation to say which field it is on.
    let field = messages.newest::<KnownField>();
    let field = field.map_or_else(Dimensions::default, |known| known.0);
    let pose = messages.newest::<RobotPose>();
    let sensed = messages.newest::<Sensors>().map(|sensors| {
        let to_field = pose.as_deref().copied().unwrap_or_default();
        let torso =
            to_field.odometry_to_field.to_transform().raw() * sensors.torso_to_odometry.raw();
        body(torso, &sensors.angles)
    });
    json!({
        "pitch": pitch(&field),
        "sensed": sensed,
        "belief": pose.map(|pose| belief(&pose, messages)),
        "truth": messages.newest().as_deref().map(truth),
        "activity": messages.newest::<Activity>().map(|it| format!("{it:?}")),
    })
}

fn pitch(field: &Dimensions) -> Value {
    let lines = field.lines().into_iter();
    let goal = |end| json!(field.posts(end).map(place));
    json!({
        "length": field.length,
        "width": field.width,
        "border": field.border,
        "lines": Value::from_iter(lines.map(|line| json!([place(line.from), place(line.to)]))),
        "lineWidth": field.line_width,
        "circleRadius": field.circle_radius(),
        "goals": End::BOTH.map(goal),
        "goalHeight": field.goal_height,
        "postRadius": field.post_diameter / 2.0,
        "ballRadius": field.ball_diameter / 2.0,
    })
}

fn truth(SimulatorTruth { truth, .. }: &SimulatorTruth) -> Value {
    json!({
        "body": body(truth.torso.pose, &truth.angles),
        "ball": truth.ball.pose.translation.vector.as_slice(),
        "goals": truth.score.goals,
        "ownGoals": truth.score.own_goals,
        "falls": truth.falls,
    })
}

fn body(torso: Isometry3<f32>, angles: &Joints<f32>) -> Value {
    let angles = angles.iter().map(|(joint, &angle)| (joint.name(), angle));
    json!({
        "position": torso.translation.vector.as_slice(),
        "quaternion": torso.rotation.coords.as_slice(),
        "angles": Value::from_iter(angles),
    })
}

fn belief(pose: &RobotPose, messages: &Messages) -> Value {
    let to_field = pose.odometry_to_field;
    let is_recent = |time| pose.time - time < LIFETIME;

    let ball = messages.newest::<BallEstimate>().map(|ball| {
        json!({
            "place": place(to_field * ball.position),
            "restingPlace": place(to_field * ball.resting_place),
            "deviation": ball.deviation,
            "unseenFor": (pose.time - ball.seen_at).as_secs_f32(),
        })
    });
    let map = messages.newest::<ObstacleMap>();
    let obstacles = (map.iter().flat_map(|map| &map.obstacles))
        .map(|it| json!({ "place": place(to_field * it.position), "radius": it.radius }));
    let path = messages.newest::<PlannedPath>();
    let path = path.iter().filter(|path| is_recent(path.time));
    let lines = messages.newest::<FieldLines>();
    let lines = lines.filter(|lines| is_recent(lines.frame.taken));
    let seen = lines.iter().flat_map(|lines| {
        let locate = |sighting| Some(to_field * lines.frame.viewpoint?.locate(sighting));
        let points = lines.points.iter();
        points.filter_map(move |point| locate(&point.sighting))
    });
    let covariance = pose.covariance;
    json!({
        "place": place(pose.ground_to_field.position()),
        "heading": pose.ground_to_field.heading(),
        "covariance": { "xx": covariance[(0, 0)], "xy": covariance[(0, 1)], "yy": covariance[(1, 1)] },
        "headingVariance": covariance[(2, 2)],
        "isCertain": pose.is_certain,
        "ball": ball,
        "obstacles": Value::from_iter(obstacles),
        "path": Value::from_iter(path.flat_map(|path| &path.points).copied().map(place)),
        "seenLines": Value::from_iter(seen.map(place)),
    })
}

fn place(point: Point<Field>) -> Value {
    json!([point.x, point.y])
}
