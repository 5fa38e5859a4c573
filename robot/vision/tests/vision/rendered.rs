//! Each detector's recall, precision and errors on rendered frames (see docs/vision.md).
//!
//! `RENDERED_FRAMES` sets how many are rendered in each of four halls.

use std::sync::LazyLock;

use darwin_body::{Joint, Point, STANCE};
use darwin_field::{Dimensions, End, wrap_angle};
use darwin_simulator::{Placement, Posture};
use darwin_vision::{
    self as vision, Balls, FieldLines, GoalPosts, LookUpTable, Obstacles, Palette, Sighting, Vec2,
};

use crate::stage::{OPTICS, Shot, Stage};

/// How one detector did.
#[derive(Default)]
struct Tally {
    required: usize,
    found: usize,
    reported: usize,
    /// For each true report: its error in metres, and those of its bearing and its distance in deviations.
    errors: Vec<[f32; 3]>,
}

impl Tally {
    /// Scores a frame's sightings against things that are at these places, and must be found or need not.
    fn add(&mut self, shot: &Shot, sightings: &[Sighting], things: &[(Vec2, bool)]) {
        let mut unseen = things.to_vec();
        for sighting in sightings {
            let is_near = |&(place, _): &(Vec2, bool)| {
                let (bearing, distance) = polar(shot, place);
                wrap_angle(sighting.bearing - bearing).abs() < 0.06 + 0.12 / distance
                    && (sighting.distance - distance).abs() < 0.1 + 0.3 * distance
            };
            self.reported += 1;
            if let Some(index) = unseen.iter().position(is_near) {
                self.measure(shot, sighting, unseen.remove(index).0);
            }
        }
        let required = |things: &[(Vec2, bool)]| things.iter().filter(|it| it.1).count();
        self.required += required(things);
        self.found += required(things) - required(&unseen);
    }

    fn measure(&mut self, shot: &Shot, sighting: &Sighting, place: Vec2) {
        let (bearing, distance) = polar(shot, place);
        self.errors.push([
            located(shot, sighting).distance(place),
            wrap_angle(sighting.bearing - bearing) / sighting.bearing_deviation,
            (sighting.distance - distance) / sighting.distance_deviation,
        ]);
    }

    /// Prints the scores, and checks them. The errors must be about as large as they were said to be.
    #[track_caller]
    fn check(&self, title: &str, least_recall: f32, least_precision: f32) {
        let count = self.errors.len();
        let recall = self.found as f32 / self.required as f32;
        let precision = count as f32 / self.reported as f32;
        let mut metres: Vec<f32> = self.errors.iter().map(|error| error[0]).collect();
        metres.sort_by(f32::total_cmp);
        let [median, ninetieth] = [count / 2, count * 9 / 10].map(|i| metres[i]);
        let mean =
            |of: &dyn Fn(&[f32; 3]) -> f32| self.errors.iter().map(of).sum::<f32>() / count as f32;
        let [bearing, distance] = [1, 2].map(|i| mean(&|error| error[i].powi(2)).sqrt());
        println!(
            "{title}: recall {recall:.3} of {}, precision {precision:.3} of {}; error {median:.3} m, \
             90% under {ninetieth:.3} m; RMS in stated deviations: bearing {bearing:.2}, \
             distance {distance:.2} (mean {:+.2})",
            self.required,
            self.reported,
            mean(&|error| error[2]),
        );
        assert!(recall >= least_recall && precision >= least_precision);
        assert!(
            [bearing, distance]
                .iter()
                .all(|it| (0.5..1.35).contains(it))
        );
    }
}

fn polar(shot: &Shot, place: Vec2) -> (f32, f32) {
    let offset = place - shot.place();
    (
        wrap_angle(offset.to_angle() - shot.truth.heading),
        offset.length(),
    )
}

fn located(shot: &Shot, sighting: &Sighting) -> Vec2 {
    flat(shot.truth.locate(sighting))
}

/// Whether a thing's foot and the 0.2 m above are well inside the frame, with nothing in front.
fn is_in_plain_view(shot: &Shot, place: Vec2, radius: f32) -> bool {
    let (bearing, distance) = polar(shot, place);
    let towards = (place - shot.place()) / distance * radius;
    let corners = [
        (-towards, 0.0),
        (towards.perp(), 0.2),
        (-towards.perp(), 0.2),
    ];
    let is_inside = |pixel: Vec2| {
        pixel.cmpgt(Vec2::splat(6.0)).all() && pixel.cmplt(shot.image.size() - 6.0).all()
    };
    let hides = |other: Vec2, width: f32| {
        let (other_bearing, nearer) = polar(shot, other);
        let apart = wrap_angle(other_bearing - bearing).abs();
        nearer < distance && apart < width / nearer + radius / distance
    };
    corners.into_iter().all(|(offset, z)| {
        shot.pixel((place + offset).extend(z))
            .is_some_and(is_inside)
    }) && !shot.others.iter().any(|&robot| hides(robot, 0.2))
        && !hides(shot.ball, 0.05)
}

/// How much of the ball can be seen, found by rendering it again in magenta.
fn visible_share(stage: &mut Stage, shot: &Shot) -> f32 {
    let mut camera = stage.camera.clone();
    (camera.colours.ball, camera.light.level) = ([255, 0, 255], 1.0);
    let scene = stage.world.scene(stage.robots[0]);
    let yuyv = stage.renderer.render(&scene, &OPTICS, &camera);
    let pairs = yuyv.as_chunks().0.iter();
    let pixels = 2 * pairs.filter(|&&[_, u, _, v]| u > 160 && v > 160).count();

    let ball = shot.truth.camera_to_odometry.inverse() * Point::new(shot.ball.x, shot.ball.y, 0.05);
    let (range, depth) = (ball.coords.norm(), ball.x.max(0.01));
    let area =
        std::f32::consts::PI * (0.05 * OPTICS.focal_length[0]).powi(2) * range / depth.powi(3);
    pixels as f32 / area
}

#[derive(Default)]
struct Tallies {
    /// Cut, hidden or out of view; and whole at three distances.
    balls: [Tally; 4],
    posts: Tally,
    robots: Tally,
    lines: Tally,
}

/// All the tests score the same frames, since rendering is most of their cost.
static TALLIES: LazyLock<Tallies> = LazyLock::new(|| {
    let frames = std::env::var("RENDERED_FRAMES").map_or(100, |text| text.parse().unwrap());
    let table = LookUpTable::new(&Palette::default());
    let (balls, lines, obstacles) = Default::default();
    let mut tallies = Tallies::default();
    for (seed, level) in [(1, 1.0), (2, 0.5), (3, 2.0), (4, 1.0)] {
        let mut stage = Stage::new(seed);
        stage.camera.light.level = level;
        let field = stage.field;
        for _ in 0..frames {
            let shot = stage.shoot();
            let view = vision::find_field(&vision::classify(&shot.image, &table));
            let share = visible_share(&mut stage, &shot);
            tallies.add_balls(&shot, &vision::find_balls(&view, &balls, &field), share);
            tallies.add_posts(&shot, &vision::find_posts(&view, &field).unwrap(), &field);
            tallies.add_robots(&shot, &vision::find_obstacles(&view, &obstacles).unwrap());
            tallies.add_lines(
                &shot,
                &vision::find_lines(&view, &lines, &field).unwrap(),
                &field,
            );
        }
    }
    tallies
});

impl Tallies {
    /// A ball must be found if this `share` of it is over a third.
    fn add_balls(&mut self, shot: &Shot, found: &Balls, share: f32) {
        let sightings: Vec<_> = found.balls.iter().map(|it| it.sighting.unwrap()).collect();
        let kind = match shot.ball.distance(shot.place()) {
            _ if share < 0.85 => 0,
            ..1.0 => 1,
            ..3.5 => 2,
            _ => 3,
        };
        let ball = (share > 0.0).then_some((shot.ball, share > 1.0 / 3.0));
        self.balls[kind].add(shot, &sightings, ball.as_slice());
    }

    fn add_posts(&mut self, shot: &Shot, found: &GoalPosts, field: &Dimensions) {
        let sightings: Vec<_> = found.posts.iter().map(|post| post.sighting).collect();
        let posts = End::BOTH.into_iter().flat_map(|end| field.posts(end));
        let posts = posts
            .map(flat)
            .map(|it| (it, is_in_plain_view(shot, it, 0.05)));
        self.posts.add(shot, &sightings, &Vec::from_iter(posts));
    }

    fn add_robots(&mut self, shot: &Shot, found: &Obstacles) {
        let sightings: Vec<_> = found.obstacles.iter().map(|it| it.sighting).collect();
        let robots = shot.others.map(|robot| {
            let is_near = robot.distance(shot.place()) < 2.5;
            (robot, is_near && is_in_plain_view(shot, robot, 0.1))
        });
        self.robots.add(shot, &sightings, &robots);
    }

    /// A point is right if its pixel shows paint. Recall counts the places on lines, in plain view
    /// within 3 m, that have a point within 60 pixels.
    fn add_lines(&mut self, shot: &Shot, found: &FieldLines, field: &Dimensions) {
        let (lines, circle) = (field.lines(), field.circle_radius());
        for point in &found.points {
            let ray = shot.truth.camera_to_odometry * shot.truth.lens.ray(point.pixel);
            let eye = shot.truth.camera_to_odometry.position();
            let place = flat(eye - ray * (eye.z / ray.z));
            let on_field = Point::new(place.x, place.y, 0.0);
            let gaps = lines
                .iter()
                .map(|it| flat(it.nearest(on_field)).distance(place));
            self.lines.reported += 1;
            if gaps.fold((place.length() - circle).abs(), f32::min) < field.line_width {
                self.lines.measure(shot, &point.sighting, place);
            }
        }
        let along = |share| {
            lines
                .iter()
                .map(move |it| flat(it.from).lerp(flat(it.to), share))
        };
        let round = (0..12).map(|i| Vec2::from_angle(i as f32 * 0.52) * circle);
        for place in [0.125, 0.375, 0.625, 0.875]
            .into_iter()
            .flat_map(along)
            .chain(round)
        {
            if place.distance(shot.place()) < 3.0 && is_in_plain_view(shot, place, 0.05) {
                let pixel = shot.pixel(place.extend(0.0)).unwrap();
                let is_found = found
                    .points
                    .iter()
                    .any(|it| it.pixel.distance(pixel) < 60.0);
                self.lines.required += 1;
                self.lines.found += usize::from(is_found);
            }
        }
    }
}

fn flat<F>(point: Point<F>) -> Vec2 {
    Vec2::new(point.x, point.y)
}

#[test]
fn a_ball_at_the_feet_is_sighted() {
    TALLIES.balls[1].check("ball within 1 m", 0.97, 0.99);
}

#[test]
fn a_ball_further_off_is_sighted() {
    TALLIES.balls[2].check("ball from 1 to 3.5 m", 0.93, 0.99);
}

#[test]
fn a_ball_across_the_field_is_sighted() {
    TALLIES.balls[3].check("ball beyond 3.5 m", 0.8, 0.99);
}

#[test]
fn a_part_of_a_ball_is_sighted_and_nothing_else_is_taken_for_one() {
    TALLIES.balls[0].check("ball cut, hidden or out of view", 0.9, 0.97);
}

/// A post that leans out of the frame's side leaves a patch as round and as large as part of a ball.
#[test]
fn the_foot_of_a_post_at_the_side_of_the_frame_is_no_ball() {
    let (mut stage, table) = (Stage::new(3), LookUpTable::new(&Palette::default()));
    let settings = Default::default();
    let mut angles = STANCE;
    let (mut with_paint, mut balls) = (0, 0);
    for (x, tilt) in [(2.5, 0.2), (2.2, 0.3), (1.7, 0.1)] {
        angles[Joint::HeadTilt] = tilt;
        let bearing = (Vec2::new(3.0, 0.8) - Vec2::new(x, 0.1)).to_angle();
        for step in 0..20 {
            let standing = Placement::new(Posture::Standing).with_angles(angles);
            let heading = bearing - 0.5 - 0.01 * step as f32;
            (stage.world).place(stage.robots[0], &standing.at(x, 0.1).facing(heading));
            let image = stage.shoot_again().image;
            let view = vision::find_field(&vision::classify(&image, &table));
            let is_paint = |y| view.classified.colour(2, y).ball_strength() > 60;
            with_paint += usize::from((240..480).any(is_paint));
            balls += vision::find_balls(&view, &settings, &stage.field)
                .balls
                .len();
        }
    }
    assert!(with_paint >= 10 && balls == 0, "{with_paint}, {balls}");
}

#[test]
fn posts_are_sighted() {
    TALLIES.posts.check("posts", 0.9, 0.98);
}

#[test]
fn other_robots_are_sighted() {
    TALLIES.robots.check("robots", 0.85, 0.8);
}

#[test]
fn points_on_the_lines_are_sighted() {
    TALLIES.lines.check("line points", 0.9, 0.95);
}
