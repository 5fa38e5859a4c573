//! The robot's pose, from odometry, line points and goal posts.
//!
//! A few candidates compete. Each is a Kalman filter (`hypothesis`) that pulls every frame's
//! landmarks onto the `map`, and all are judged by how well they explain the `memory` of the last
//! seconds. While the best explains too little, a `search` brings in new ones, at the end of the
//! field that the `anchor` allows. Once one is clearly ahead, and agrees with where the `carpet`
//! ends, the others are dropped.

mod anchor;
mod carpet;
mod hypothesis;
mod map;
mod memory;
mod search;
mod settings;

use darwin_body::frame::Odometry;
use darwin_field::frame::{Field, Ground};
use darwin_field::{Dimensions, Pose};
use fastrand::Rng;
use nalgebra::Vector3;
use nuclear_ros::Time;

use self::anchor::Anchor;
use self::carpet::{Carpet, CarpetEnd};
use self::hypothesis::{Hypothesis, worth};
use self::map::{Kind, Landmark, Map};
use self::memory::Memory;
pub use self::settings::LocalisationSettings;
use super::{Place, Relocate, RobotPose, Spot, seconds_between};

const MOST_CANDIDATES: usize = 8;
/// No more landmarks than this wait for an update.
const MOST_PENDING: usize = 256;
/// Candidates that are this close, in metres and radians, are one.
const SAME: (f32, f32) = (0.3, 0.25);
/// Landmarks that are worth less than this neither prove a pose nor disprove it.
const LEAST_EVIDENCE: f32 = 10.0;
/// A pose from the search starts this many leads behind: of all poses, some fit by chance.
const HANDICAP: f32 = 1.5;
/// It is not certain until the search has had this many seconds to find it a rival.
const TRIAL: f32 = 1.5;
/// Nor is a pose whose standard deviation is more than this, in metres.
const VAGUEST: f32 = 0.25;
/// After this many seconds off its feet, what the robot saw before no longer lies where odometry says.
const UPSET: f32 = 0.3;

/// What odometry says at one moment.
#[derive(Clone, Copy, Debug)]
pub struct Stride {
    /// The moment.
    pub time: Time,
    /// The robot's place.
    pub place: Pose<Ground, Odometry>,
    /// False while it lies or is carried, when odometry cannot be trusted.
    pub is_on_feet: bool,
}

/// A [`Relocate`] that was refused.
#[derive(Debug, thiserror::Error)]
#[error("the robot cannot be at {0:?}, which is off the field")]
pub struct OffTheField(Pose<Ground, Field>);

/// Follows the robot's pose. It starts out at any of the field's legal starting positions.
pub struct PoseFilter {
    map: Map,
    /// The best comes first. There is always one.
    candidates: Vec<Candidate>,
    is_certain: bool,
    anchor: Anchor,
    memory: Memory,
    pending: Vec<Landmark<Odometry>>,
    last: Option<Stride>,
    seconds_off_feet: f32,
    carpet: Carpet,
    chance: Rng,
}

struct Candidate {
    hypothesis: Hypothesis,
    misfit: f32,
    /// When the search found it. One that was given, or has been certain, has no such time.
    found_at: Option<Time>,
}

impl PoseFilter {
    /// For a robot that has just been switched on.
    pub fn new(field: Dimensions) -> Self {
        let mut filter = Self {
            map: Map::new(field),
            candidates: Vec::new(),
            is_certain: false,
            anchor: Anchor::default(),
            memory: Memory::default(),
            pending: Vec::new(),
            last: None,
            seconds_off_feet: 0.0,
            carpet: Carpet::default(),
            chance: Rng::with_seed(0),
        };
        filter.start_from(&[]);
        filter
    }

    /// Changes the field. A robot that has begun to move keeps its pose.
    pub(crate) fn set_field(&mut self, field: Dimensions) {
        match self.last {
            Some(_) => self.map = Map::new(field),
            None => *self = Self::new(field),
        }
    }

    /// Forgets the pose, and all that was seen.
    ///
    /// # Errors
    /// Places that are off the carpet are left out. If all are, nothing changes.
    pub fn relocate(&mut self, to: &Relocate) -> Result<(), OffTheField> {
        let field = &self.map.field;
        let is_on_carpet = |place: &Place| field.contains(place.pose.position(), field.border);
        let (on, off): (Vec<_>, Vec<_>) = to.places.iter().copied().partition(is_on_carpet);
        if let ([], [place, ..]) = (&on[..], &off[..]) {
            return Err(OffTheField(place.pose));
        }
        self.start_from(&on);
        Ok(())
    }

    /// Takes points on the field's lines, for the next update.
    pub fn see_lines(&mut self, points: impl IntoIterator<Item = Spot<Odometry>>) {
        self.see(Kind::Line, points);
    }

    /// Takes goal posts, for the next update.
    pub fn see_posts(&mut self, posts: impl IntoIterator<Item = Spot<Odometry>>) {
        self.see(Kind::Post, posts);
    }

    /// Takes where one frame shows the carpet to end, if it does.
    pub(super) fn see_carpet_end(&mut self, end: Option<CarpetEnd>) {
        let Some(Stride { time, place, .. }) = self.last else {
            return;
        };
        let pose = self.trusted().hypothesis.pose * place.inverse();
        if self.carpet.see(end, time, pose, &self.map.field) && self.is_certain {
            self.doubt();
        }
    }

    /// Moves on to `stride`, and weighs what has been seen since the last one.
    pub fn update(&mut self, stride: Stride, settings: &LocalisationSettings) -> RobotPose {
        let last = self.last.replace(stride).unwrap_or(stride);
        let seconds = seconds_between(last.time, stride.time);
        self.predict(last, stride, seconds, settings);
        self.correct(stride, settings);

        self.carpet.fade(stride.time, settings.memory);
        self.memory.fade(stride.time, settings.memory);
        let landmarks = self.memory.recall(stride.place);
        for candidate in &mut self.candidates {
            candidate.misfit = candidate.hypothesis.misfit(&landmarks, &self.map);
        }
        let evidence: f32 = landmarks.iter().map(worth).sum();
        if evidence >= LEAST_EVIDENCE {
            let tolerable = settings.doubt * evidence;
            let best = &self.candidates[0];
            if best.misfit > tolerable || best.found_at.is_some() {
                self.search(&landmarks, stride, settings);
            }
            self.rank(settings);
            self.judge(stride, tolerable, settings);
        }

        let best = &self.trusted().hypothesis;
        RobotPose {
            time: stride.time,
            ground_to_field: best.pose,
            odometry_to_field: best.pose * stride.place.inverse(),
            covariance: best.covariance,
            is_certain: self.is_certain,
        }
    }

    /// With no places, from the legal starting positions.
    fn start_from(&mut self, places: &[Place]) {
        let starts = Relocate::to_any_of(self.map.field.starts()).places;
        let candidate = |&place| Candidate {
            hypothesis: Hypothesis::from(place),
            misfit: 0.0,
            found_at: None,
        };
        let given = if places.is_empty() { &starts } else { places };
        self.candidates = given.iter().map(candidate).collect();
        self.is_certain = places.len() == 1;
        self.anchor = Anchor {
            place: self.last.map(|last| last.place).unwrap_or_default(),
            pose: self.is_certain.then(|| places[0].pose),
        };
        self.carpet = Carpet::default();
        self.memory.clear();
        self.pending.clear();
    }

    fn see(&mut self, kind: Kind, spots: impl IntoIterator<Item = Spot<Odometry>>) {
        let room = MOST_PENDING - self.pending.len();
        let landmarks = spots.into_iter().map(|spot| Landmark { kind, spot });
        self.pending.extend(landmarks.take(room));
    }

    fn predict(&mut self, from: Stride, to: Stride, seconds: f32, settings: &LocalisationSettings) {
        let (step, drift) = (from.place.inverse() * to.place, &settings.drift);
        let (position, heading) = match to.is_on_feet {
            true => (drift.position, drift.heading),
            false => (drift.off_feet_position, drift.off_feet_heading),
        };
        let position =
            position.powi(2) * seconds + drift.walking.powi(2) * step.position().coords.norm();
        let heading = heading.powi(2) * seconds + drift.turning.powi(2) * step.heading().abs();
        for candidate in &mut self.candidates {
            (candidate.hypothesis).predict(step, Vector3::new(position, position, heading));
        }

        self.seconds_off_feet = match to.is_on_feet {
            true => 0.0,
            false => self.seconds_off_feet + seconds,
        };
        if self.seconds_off_feet > UPSET {
            self.carpet = Carpet::default();
            self.doubt();
        }
    }

    /// The robot may have moved unknown to odometry, so only what it sees from now on counts.
    fn doubt(&mut self) {
        self.is_certain = false;
        self.memory.clear();
        self.pending.clear();
    }

    fn correct(&mut self, stride: Stride, settings: &LocalisationSettings) {
        (self.pending).retain(|it| it.kind == Kind::Post || it.spot.distance < settings.line_range);
        let to_ground = stride.place.inverse();
        let around_robot = |landmark: &Landmark<Odometry>| Landmark {
            kind: landmark.kind,
            spot: landmark.spot.moved(to_ground),
        };
        let seen: Vec<_> = self.pending.iter().map(around_robot).collect();
        for candidate in &mut self.candidates {
            (candidate.hypothesis).correct(seen.iter(), &self.map, settings.frame_weight, 2);
        }
        for landmark in self.pending.drain(..) {
            self.memory.add(landmark, stride.time, stride.place);
        }
    }

    fn search(
        &mut self,
        landmarks: &[Landmark<Ground>],
        stride: Stride,
        settings: &LocalisationSettings,
    ) {
        let (map, likeliest) = (&self.map, self.candidates[0].hypothesis.pose);
        for _ in 0..settings.tries {
            let mut hypothesis = search::try_a_pose(landmarks, map, likeliest, &mut self.chance);
            if !self.anchor.allows(hypothesis.pose, stride.place) {
                hypothesis.swap_ends();
            }
            if (map.field).contains(hypothesis.pose.position(), map.field.border) {
                self.candidates.push(Candidate {
                    misfit: hypothesis.misfit(landmarks, map),
                    hypothesis,
                    found_at: Some(stride.time),
                });
            }
        }
    }

    /// Sorts the candidates, and keeps the best few that differ.
    fn rank(&mut self, settings: &LocalisationSettings) {
        let mut all = std::mem::take(&mut self.candidates);
        all.sort_by(|a, b| a.cost(settings).total_cmp(&b.cost(settings)));
        for candidate in all {
            let pose = candidate.hypothesis.pose;
            let mut kept = self.candidates.iter_mut();
            if let Some(same) = kept.find(|it| it.hypothesis.is_near(pose, SAME.0, SAME.1)) {
                // `None` is the lesser.
                same.found_at = same.found_at.min(candidate.found_at);
            } else if self.candidates.len() < MOST_CANDIDATES || candidate.found_at.is_none() {
                self.candidates.push(candidate);
            }
        }
    }

    /// Decides whether the best candidate is certain. If so, it is the only one from then on.
    fn judge(&mut self, stride: Stride, tolerable: f32, settings: &LocalisationSettings) {
        let best = &self.candidates[0];
        let is_ahead = (self.candidates.get(1))
            .is_none_or(|next| next.cost(settings) - best.cost(settings) >= settings.lead);
        let is_tried = (best.found_at).is_none_or(|at| seconds_between(at, stride.time) >= TRIAL);
        let is_proven = best.misfit <= tolerable
            && best.hypothesis.deviation() <= VAGUEST
            && (self.carpet).allows(
                best.hypothesis.pose * stride.place.inverse(),
                &self.map.field,
            );

        if is_ahead && is_tried && is_proven {
            self.is_certain = true;
            self.anchor = Anchor {
                place: stride.place,
                pose: Some(best.hypothesis.pose),
            };
            self.candidates.truncate(1);
            self.candidates[0].found_at = None;
        } else {
            // A few false points can be most of a close view, so doubt takes more than a share.
            let trusted = self.trusted();
            let is_beaten = trusted.cost(settings) - best.cost(settings) >= settings.lead;
            let is_refuted = trusted.misfit > LEAST_EVIDENCE.max(2.0 * tolerable);
            self.is_certain &= !(is_beaten || is_refuted);
        }
    }

    /// The candidate that is reported. What the search finds is not, until it is certain.
    fn trusted(&self) -> &Candidate {
        let given = self.candidates.iter().find(|it| it.found_at.is_none());
        given.unwrap_or(&self.candidates[0])
    }
}

impl Candidate {
    fn cost(&self, settings: &LocalisationSettings) -> f32 {
        self.misfit + self.found_at.map_or(0.0, |_| HANDICAP * settings.lead)
    }
}
