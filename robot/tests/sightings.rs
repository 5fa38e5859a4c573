//! A robot with no body and no pixels: it glides over the field, and its odometry and sightings
//! are the truth with seeded errors. A minute of it takes a few hundredths of a second.

use std::f32::consts::{PI, TAU};
use std::time::Duration;

use darwin::localisation::{LocalisationSettings, PoseFilter, RobotPose, Spot, Stride};
use darwin::vision::{Sighting, Viewpoint};
use darwin_body::Point;
use darwin_body::frame::Odometry;
use darwin_field::frame::{Field, Ground};
use darwin_field::{Dimensions, End, Pose};
use fastrand::Rng;
use nuclear_ros::Time;

pub(crate) const FRAME: f32 = 1.0 / 30.0;
const CAMERA_HEIGHT: f32 = 0.42;
/// Half the camera's view, across and down.
const VIEW: (f32, f32) = (0.52, 0.41);
/// The deviations that a sighting claims for the camera's tilt and pan.
const CLAIMED: f32 = 0.02;

/// Where the head points.
#[derive(Clone, Copy)]
pub(crate) enum Gaze {
    /// From side to side, with the horizon at the top of the frame.
    Sweeping,
    /// Ahead and down, as at a near ball.
    Down,
}

pub(crate) struct Glider {
    pub(crate) truth: Pose<Ground, Field>,
    pub(crate) place: Pose<Ground, Odometry>,
    pub(crate) time: Time,
    pub(crate) chance: Rng,
    pub(crate) filter: PoseFilter,
    pub(crate) estimate: RobotPose,
    /// The errors of position and heading in each frame so far.
    pub(crate) errors: Vec<(f32, f32)>,
    field: Dimensions,
    settings: LocalisationSettings,
    paint: Vec<Point<Field>>,
    /// Odometry's error of scale, the gyro's bias, and the camera's fixed error of tilt.
    faults: [f32; 3],
}

impl Glider {
    pub(crate) fn new(field: Dimensions, start: Pose<Ground, Field>, seed: u64) -> Self {
        let mut chance = Rng::with_seed(seed);
        Self {
            truth: start,
            place: Pose::default(),
            time: Time::ZERO,
            filter: PoseFilter::new(field),
            estimate: RobotPose::default(),
            errors: Vec::new(),
            field,
            settings: LocalisationSettings::default(),
            paint: paint(&field),
            faults: [0.1, 0.005, 0.008].map(|most| within(&mut chance, most)),
            chance,
        }
    }

    /// A random pose between these values of x.
    pub(crate) fn somewhere(&mut self, from_x: f32, to_x: f32) -> Pose<Ground, Field> {
        let x = from_x + (to_x - from_x) * self.chance.f32();
        let y = within(&mut self.chance, self.field.width / 2.0 - 0.2);
        Pose::new(x, y, within(&mut self.chance, PI))
    }

    /// Walks from one random place on the field to the next, looking down for the last of the way.
    pub(crate) fn play(&mut self, seconds: f32) {
        let (end, mut target) = (self.field.length / 2.0 - 0.3, self.truth.position());
        for _ in 0..(seconds / FRAME) as u32 {
            let way = self.truth.inverse() * target;
            if way.coords.norm() < 0.1 {
                target = self.somewhere(-end, end).position();
            }
            let bearing = way.y.atan2(way.x);
            let speed = if bearing.abs() < 0.5 { 0.25 } else { 0.0 };
            let is_near = way.coords.norm() < 1.0;
            let gaze = if is_near { Gaze::Down } else { Gaze::Sweeping };
            self.step(speed, (2.0 * bearing).clamp(-1.0, 1.0), gaze);
        }
    }

    /// Turns slowly on the spot, sweeping its head.
    pub(crate) fn look_around(&mut self, seconds: f32) {
        for _ in 0..(seconds / FRAME) as u32 {
            self.step(0.0, 0.4, Gaze::Sweeping);
        }
    }

    /// Spends time off its feet, and ends up at `pose` with no word of it from odometry.
    pub(crate) fn tumble(&mut self, seconds: f32, pose: Pose<Ground, Field>) {
        self.truth = pose;
        for _ in 0..(seconds / FRAME) as u32 {
            self.time += Duration::from_secs_f32(FRAME);
            self.update(false);
        }
    }

    /// One frame.
    pub(crate) fn step(&mut self, speed: f32, turn: f32, gaze: Gaze) {
        let [scale, bias, _] = self.faults;
        let (way, turn) = (speed * FRAME, turn * FRAME);
        self.time += Duration::from_secs_f32(FRAME);
        self.truth = self.truth * Pose::new(way, 0.0, turn);
        let measured = turn * (1.0 + scale / 4.0) + bias * FRAME;
        self.place = self.place * Pose::new(way * (1.0 + scale), way * scale / 2.0, measured);

        let (pan, tilt) = match gaze {
            Gaze::Sweeping => (1.2 * (self.seconds() * TAU / 4.0).sin(), 0.35),
            Gaze::Down => (0.0, 0.9),
        };
        let to_head = Pose::<Ground, Ground>::new(0.0, 0.0, -pan);
        let [near, far] = [VIEW.1, -VIEW.1].map(|by| CAMERA_HEIGHT / (tilt + by).max(0.01).tan());
        let is_in_view = |&point: &Point<Ground>| {
            let point = to_head * point;
            (near..far).contains(&point.x) && point.y.abs() < point.x * VIEW.0.tan()
        };
        let to_ground = self.truth.inverse();
        let mut points: Vec<_> = self.paint.iter().map(|&it| to_ground * it).collect();
        points.retain(|it| it.coords.norm() < 3.5 && is_in_view(it));
        self.chance.shuffle(&mut points);
        points.truncate(30);
        let posts = End::BOTH.into_iter().flat_map(|end| self.field.posts(end));
        let mut posts: Vec<_> = posts.map(|it| to_ground * it).collect();
        posts.retain(|it| is_in_view(it) && self.chance.f32() < 0.8);

        // Three false points in each frame, and a false post in every tenth.
        let is_post_false = self.chance.f32() < 0.1;
        let mut stray = || {
            let bearing = pan + within(&mut self.chance, VIEW.0);
            let dip = (tilt + within(&mut self.chance, VIEW.1)).max(0.12);
            Pose::<Ground, Ground>::new(0.0, 0.0, bearing)
                * Point::new(CAMERA_HEIGHT / dip.tan(), 0.0, 0.0)
        };
        points.extend([stray(), stray(), stray()]);
        posts.extend(is_post_false.then(stray));

        let [points, posts] =
            [points, posts].map(|all| Vec::from_iter(all.iter().map(|&it| self.sight(it))));
        self.filter.see_lines(points);
        self.filter.see_posts(posts);
        self.update(true);
    }

    /// How a point is seen through a camera that rocks by a degree with each step.
    pub(crate) fn sight(&mut self, point: Point<Ground>) -> Spot<Odometry> {
        let rocking = 0.017 * (self.seconds() * TAU / 0.25).sin() + self.faults[2];
        let yawing = 0.015 * (self.seconds() * TAU / 0.5).sin();
        let dip = CAMERA_HEIGHT.atan2(point.coords.norm()) + rocking;
        let distance = CAMERA_HEIGHT / (dip + within(&mut self.chance, 0.005)).max(0.03).tan();
        let sighting = Sighting {
            bearing: point.y.atan2(point.x) + yawing + within(&mut self.chance, 0.005),
            distance,
            bearing_deviation: CLAIMED,
            distance_deviation: CLAIMED * (distance.powi(2) / CAMERA_HEIGHT + CAMERA_HEIGHT),
        };
        let viewpoint = Viewpoint {
            position: self.place.position(),
            heading: self.place.heading(),
            ..Viewpoint::default()
        };
        Spot::new(&viewpoint, &sighting).unwrap()
    }

    /// Whether the estimate is certain, and within 0.2 m and 6° of the truth.
    pub(crate) fn is_localised(&self) -> bool {
        let (distance, angle) = self.errors[self.errors.len() - 1];
        self.estimate.is_certain && distance < 0.2 && angle < 0.1
    }

    /// Looks around until it is localised, and gives the seconds taken.
    pub(crate) fn recover(&mut self, limit: f32) -> Option<f32> {
        let frames = (1..=(limit / FRAME) as u32).find(|_| {
            self.step(0.0, 0.4, Gaze::Sweeping);
            self.is_localised()
        });
        frames.map(|count| count as f32 * FRAME)
    }

    fn seconds(&self) -> f32 {
        self.time.as_secs_f64() as f32
    }

    fn update(&mut self, is_on_feet: bool) {
        let stride = Stride {
            time: self.time,
            place: self.place,
            is_on_feet,
        };
        self.estimate = self.filter.update(stride, &self.settings);
        let error = self.truth.inverse() * self.estimate.ground_to_field;
        (self.errors).push((error.position().coords.norm(), error.heading().abs()));
    }
}

pub(crate) fn within(chance: &mut Rng, most: f32) -> f32 {
    most * (2.0 * chance.f32() - 1.0)
}

pub(crate) fn median(values: impl IntoIterator<Item = f32>) -> f32 {
    let mut values: Vec<_> = values.into_iter().collect();
    values.sort_by(f32::total_cmp);
    values[values.len() / 2]
}

/// A point every 8 cm along the markings.
fn paint(field: &Dimensions) -> Vec<Point<Field>> {
    let shares = |length: f32| {
        let count = (length / 0.08).ceil();
        (0..count as u32).map(move |index| (index as f32 + 0.5) / count)
    };
    let straight = field.lines().into_iter().flat_map(|line| {
        let along = line.to - line.from;
        shares(along.norm()).map(move |share| line.from + along * share)
    });
    let radius = field.circle_radius();
    let round = shares(TAU * radius).map(|share| {
        let (sin, cos) = (TAU * share).sin_cos();
        Point::new(radius * cos, radius * sin, 0.0)
    });
    straight.chain(round).collect()
}
