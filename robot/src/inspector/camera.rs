//! The camera's panel: a frame, with what was found in that very frame.

use std::sync::Arc;

use nuclear_ros::Message;
use nuclear_ros::inspector::{Messages, Panel};
use serde_json::{Value, json};

use crate::vision::{
    Balls, FieldLines, FieldView, Frame, GoalPosts, Obstacles, Sighting, Vec2, encode_jpeg,
};

/// The field's boundary is sent as this many straight pieces.
const BOUNDARY_PIECES: u8 = 32;

pub(super) fn panel() -> Panel {
    Panel::new("Camera", include_str!("page/camera.js"))
        .file("canvas.js", include_str!("page/canvas.js"))
        .file("panels.css", include_str!("page/panels.css"))
        .bytes("frame", frame)
        .needs::<FieldView>()
}

/// A line of JSON and then the JPEG, so that they arrive together. It is empty until there is a frame.
fn frame(messages: &Messages) -> Vec<u8> {
    let views = Vec::from_iter(messages.recent::<FieldView>());
    // The detectors may still be working on the newest.
    let most_finished = views.iter().rev().max_by_key(|view| {
        let found = Found::in_frame(view.frame(), messages);
        let awaits_body = view.frame().viewpoint.is_some()
            && (found.posts.is_none() || found.lines.is_none() || found.obstacles.is_none());
        (found.balls.is_some(), !awaits_body)
    });
    let Some(view) = most_finished else {
        return Vec::new();
    };
    let found = Found::in_frame(view.frame(), messages);
    let mut bytes = format!("{}\n", found.to_json(view)).into_bytes();
    bytes.extend(encode_jpeg(view.classified.image()));
    bytes
}

struct Found {
    balls: Option<Arc<Balls>>,
    posts: Option<Arc<GoalPosts>>,
    lines: Option<Arc<FieldLines>>,
    obstacles: Option<Arc<Obstacles>>,
}

impl Found {
    fn in_frame(frame: &Frame, messages: &Messages) -> Self {
        fn find<T: Message>(from: &Messages, is_it: impl Fn(&T) -> bool) -> Option<Arc<T>> {
            from.recent().find(|message| is_it(message))
        }
        Self {
            balls: find(messages, |it: &Balls| it.frame == *frame),
            posts: find(messages, |it: &GoalPosts| it.frame == *frame),
            lines: find(messages, |it: &FieldLines| it.frame == *frame),
            obstacles: find(messages, |it: &Obstacles| it.frame == *frame),
        }
    }

    fn to_json(&self, view: &FieldView) -> Value {
        let width = view.classified.image().size().x;
        let boundary = view.boundary.iter().flat_map(|boundary| {
            let column = move |piece| width * f32::from(piece) / f32::from(BOUNDARY_PIECES);
            let columns = (0..=BOUNDARY_PIECES).map(column);
            columns.map(|x| json!([x, boundary.row_at(x)]))
        });
        let balls = self.balls.iter().flat_map(|it| &it.balls).map(|ball| {
            json!({
                "pixel": ball.outline.centre.to_array(),
                "radius": ball.outline.radius,
                "distance": ball.sighting.map(|it| it.distance),
            })
        });
        let foot = |pixel: Vec2, sighting: Sighting| json!({ "pixel": pixel.to_array(), "distance": sighting.distance });
        let posts = self.posts.iter().flat_map(|it| &it.posts);
        let obstacles = self.obstacles.iter().flat_map(|it| &it.obstacles);
        let lines = self.lines.iter().flat_map(|it| &it.points);
        json!({
            "name": *view.frame().name,
            "boundary": Value::from_iter(boundary),
            "balls": Value::from_iter(balls),
            "posts": Value::from_iter(posts.map(|it| foot(it.pixel, it.sighting))),
            "obstacles": Value::from_iter(obstacles.map(|it| foot(it.pixel, it.sighting))),
            "lines": Value::from_iter(lines.map(|it| it.pixel.to_array().to_vec())),
        })
    }
}
