//! The field, and what the robot sees and believes, as rviz's markers. All are in the field's frame.

use std::f32::consts::{FRAC_PI_2, TAU};

use darwin_body::{Point, Vector};
use darwin_field::frame::Field;
use darwin_field::{Dimensions, End};
use nalgebra::{Isometry3, Vector3};
use nuclear_ros::msg::std_msgs::ColorRGBA;
use nuclear_ros::msg::visualization_msgs::{Marker, MarkerArray};
use nuclear_ros::{Time, With};

use super::conversions::{header, point, pose, vector};
use super::frames::MAP;
use crate::localisation::{BallEstimate, KnownField, ObstacleMap, RobotPose};
use crate::vision::{Balls, FieldLines, Frame, GoalPosts, Sighting};

type Colour = [f32; 4];

const CARPET: Colour = [0.1, 0.45, 0.15, 1.0];
const PAINT: Colour = [1.0, 1.0, 1.0, 1.0];
const OWN_GOAL: Colour = [0.25, 0.45, 1.0, 1.0];
const OPPONENTS_GOAL: Colour = [1.0, 0.85, 0.1, 1.0];
const BALL: Colour = [1.0, 0.45, 0.0, 1.0];
const OBSTACLE: Colour = [0.8, 0.1, 0.1, 0.6];
const SEEN_LINE: Colour = [0.0, 0.9, 1.0, 1.0];
const SEEN_POST: Colour = [1.0, 0.2, 1.0, 0.7];
const SEEN_BALL: Colour = [1.0, 0.9, 0.6, 0.5];

/// How long rviz shows a marker that is not sent again, in nanoseconds. The field stays.
const LIFETIME: u32 = 500_000_000;
/// A ball that has been out of sight for this many seconds is drawn at its faintest.
const FADING: f32 = 5.0;
const OBSTACLE_HEIGHT: f32 = 0.45;
const CIRCLE_SIDES: u8 = 48;

/// The whole picture.
pub(super) fn draw(
    robot: &RobotPose,
    field: With<KnownField>,
    ball: Option<With<BallEstimate>>,
    obstacles: Option<With<ObstacleMap>>,
    seen_balls: Option<With<Balls>>,
    seen_posts: Option<With<GoalPosts>>,
    seen_lines: Option<With<FieldLines>>,
) -> MarkerArray {
    let mut drawing = Drawing {
        robot,
        field: &field.0,
        markers: Vec::new(),
    };
    drawing.field();
    if let Some(ball) = ball {
        drawing.ball(&ball);
    }
    if let Some(map) = obstacles {
        drawing.obstacles(&map);
    }
    if let Some(seen) = seen_balls {
        let (sightings, size) = (
            seen.balls.iter().filter_map(|it| it.sighting),
            field.0.ball_diameter,
        );
        drawing.sightings("seen_balls", &seen.frame, sightings, 1.3 * size, SEEN_BALL);
    }
    if let Some(seen) = seen_posts {
        let sightings = seen.posts.iter().map(|it| it.sighting);
        drawing.sightings("seen_posts", &seen.frame, sightings, 0.2, SEEN_POST);
    }
    if let Some(seen) = seen_lines {
        let sightings = seen.points.iter().map(|it| it.sighting);
        drawing.sightings("seen_lines", &seen.frame, sightings, 0.05, SEEN_LINE);
    }
    MarkerArray {
        markers: drawing.markers,
    }
}

struct Drawing<'a> {
    robot: &'a RobotPose,
    field: &'a Dimensions,
    markers: Vec<Marker>,
}

impl Drawing<'_> {
    fn field(&mut self) {
        let field = self.field;
        let [length, width] = [field.length, field.width].map(|it| it + 2.0 * field.border);
        let carpet = self.add("field", Marker::CUBE, [length, width, 0.01], CARPET);
        carpet.pose.position.z = -0.01;
        let paint = self.add("field", Marker::TRIANGLE_LIST, [1.0; 3], PAINT);
        paint.points = paint_triangles(field).map(|it| point(it.raw())).collect();

        let (thickness, top) = (field.post_diameter, field.goal_height + field.post_diameter);
        for (end, colour) in End::BOTH.into_iter().zip([OWN_GOAL, OPPONENTS_GOAL]) {
            for foot in field.posts(end) {
                let post = self.add(
                    "field",
                    Marker::CYLINDER,
                    [thickness, thickness, top],
                    colour,
                );
                post.pose.position = point(raised(foot, top / 2.0));
            }
            let size = [thickness, thickness, field.goal_width + thickness];
            let middle = raised(field.goal(end), top - thickness / 2.0);
            let crossbar = self.add("field", Marker::CYLINDER, size, colour);
            crossbar.pose = pose(Isometry3::new(middle.coords, Vector3::x() * FRAC_PI_2));
        }
        for marker in &mut self.markers {
            marker.lifetime.nanosec = 0;
        }
    }

    fn ball(&mut self, ball: &BallEstimate) {
        let (to_field, size) = (self.robot.odometry_to_field, self.field.ball_diameter);
        let [centre, rest] = [ball.position, ball.resting_place]
            .map(|place| point(raised(to_field * place, size / 2.0)));
        let unseen = ball.time.abs_diff(ball.seen_at).as_secs_f32();

        let sphere = self.add("ball", Marker::SPHERE, [size; 3], BALL);
        sphere.pose.position = centre;
        sphere.color.a = (1.0 - unseen / FADING).max(0.25);
        if centre != rest {
            let arrow = self.add("ball", Marker::ARROW, [0.015, 0.04, 0.0], BALL);
            arrow.points = vec![centre, rest];
        }
    }

    fn obstacles(&mut self, map: &ObstacleMap) {
        for obstacle in &map.obstacles {
            let foot = self.robot.odometry_to_field * obstacle.position;
            let size = [
                2.0 * obstacle.radius,
                2.0 * obstacle.radius,
                OBSTACLE_HEIGHT,
            ];
            let cylinder = self.add("obstacles", Marker::CYLINDER, size, OBSTACLE);
            cylinder.pose.position = point(raised(foot, OBSTACLE_HEIGHT / 2.0));
        }
    }

    /// What one frame showed, as spheres on the ground.
    fn sightings(
        &mut self,
        group: &str,
        frame: &Frame,
        sightings: impl Iterator<Item = Sighting>,
        size: f32,
        colour: Colour,
    ) {
        let Some(viewpoint) = frame.viewpoint.filter(|_| self.is_recent(frame.taken)) else {
            return;
        };
        let places = sightings.map(|it| self.robot.odometry_to_field * viewpoint.locate(&it));
        let points: Vec<_> = places.map(|it| point(raised(it, size / 2.0))).collect();
        // rviz warns of an empty list.
        if !points.is_empty() {
            self.add(group, Marker::SPHERE_LIST, [size; 3], colour)
                .points = points;
        }
    }

    fn is_recent(&self, time: Time) -> bool {
        self.robot.time.abs_diff(time).as_nanos() < LIFETIME.into()
    }

    /// Gives the marker the next id of its group.
    fn add(
        &mut self,
        group: &str,
        shape: i32,
        size: [f32; 3],
        [r, g, b, a]: Colour,
    ) -> &mut Marker {
        let earlier = self.markers.iter().rfind(|marker| marker.ns == group);
        let mut marker = Marker {
            header: header(self.robot.time, MAP),
            ns: group.to_owned(),
            id: earlier.map_or(0, |marker| marker.id + 1),
            r#type: shape,
            scale: vector(size.into()),
            color: ColorRGBA { r, g, b, a },
            ..Marker::default()
        };
        marker.lifetime.nanosec = LIFETIME;
        self.markers.push_mut(marker)
    }
}

/// The markings, as triangles that lie flat. rviz's own lines would turn to face the viewer.
fn paint_triangles(field: &Dimensions) -> impl Iterator<Item = Point<Field>> {
    let half = field.line_width / 2.0;
    let straight = field.lines().into_iter().map(move |line| {
        let along = (line.to - line.from) * (half / (line.to - line.from).norm());
        let left = Vector::new(-along.y, along.x, 0.0);
        let (from, to) = (line.from - along, line.to + along);
        [from - left, to - left, to + left, from + left]
    });
    let radius = field.circle_radius();
    let round = (0..CIRCLE_SIDES).map(move |side| {
        [
            (side, half),
            (side + 1, half),
            (side + 1, -half),
            (side, -half),
        ]
        .map(|(corner, by)| {
            let (sin, cos) = (TAU * f32::from(corner) / f32::from(CIRCLE_SIDES)).sin_cos();
            Point::new((radius + by) * cos, (radius + by) * sin, 0.0)
        })
    });
    (straight.chain(round)).flat_map(|[a, b, c, d]| [a, b, c, a, c, d])
}

fn raised(place: Point<Field>, height: f32) -> nalgebra::Point3<f32> {
    place.raw() + Vector3::z() * height
}
