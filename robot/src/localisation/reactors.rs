//! The filters as reactors. Like vision, they run at low priority, so that motion pre-empts them.

use darwin_body::frame::Odometry;
use darwin_field::Dimensions;
use nuclear_ros::{
    Builder, ConfigWords, Configuration, Priority, Reactions, Reactor, Trigger, With,
};

use super::{
    BallEstimate, BallFilter, BallTracking, KnownField, LocalisationSettings, ObstacleFilter,
    ObstacleMap, ObstacleTracking, OffTheField, PoseFilter, Relocate, RobotPose, Spot, Stride,
};
use crate::camera::FRAME_PERIOD;
use crate::sensing::Sensors;
use crate::vision::{Balls, FieldLines, FieldView, Frame, GoalPosts, Obstacles, Sighting};

/// Installs all three reactors. They need sensing, and vision's detectors.
pub(crate) fn install(plant: Builder) -> Builder {
    plant
        .install(Localiser::default())
        .install(BallTracker::default())
        .install(ObstacleTracker::default())
}

/// Emits the [`RobotPose`], from [`Sensors`], [`FieldLines`], [`GoalPosts`] and the carpet's end in
/// each [`FieldView`]. It obeys [`Relocate`].
pub struct Localiser {
    filter: PoseFilter,
    settings: Configuration<LocalisationSettings>,
    was_certain: bool,
}

impl Default for Localiser {
    fn default() -> Self {
        Self {
            filter: PoseFilter::new(Dimensions::default()),
            settings: Configuration::default(),
            was_certain: false,
        }
    }
}

impl Reactor for Localiser {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions
            .on(Self::configure)
            .configuration_of::<LocalisationSettings>();
        reactions
            .on(Self::set_field)
            .configuration_of::<Dimensions>();
        reactions.on(Self::relocate).priority(Priority::Low);
        reactions
            .on(Self::see_lines)
            .keep_newest(2)
            .priority(Priority::Low);
        reactions
            .on(Self::see_posts)
            .keep_newest(2)
            .priority(Priority::Low);
        reactions
            .on(Self::see_carpet)
            .keep_newest(1)
            .priority(Priority::Low);
        // On a timer of its own, so that the pose goes on by odometry without a camera.
        reactions
            .on(Self::update)
            .every(FRAME_PERIOD)
            .priority(Priority::Low);
    }
}

// The triggers are optional, so that a plant may leave out a detector, or have no referee.
impl Localiser {
    fn configure(&mut self, settings: Configuration<LocalisationSettings>) {
        self.settings = settings;
    }

    fn set_field(&mut self, field: Configuration<Dimensions>) -> KnownField {
        self.filter.set_field(*field);
        KnownField(*field)
    }

    /// Starts the search afresh, unless all the places are off the field.
    pub fn relocate(&mut self, to: Option<Trigger<Relocate>>) -> Result<(), OffTheField> {
        to.map_or(Ok(()), |to| self.filter.relocate(&to))
    }

    fn see_lines(&mut self, lines: Option<Trigger<FieldLines>>) {
        if let Some(lines) = lines {
            let spots = lines
                .points
                .iter()
                .map(|it| spot(&lines.frame, &it.sighting));
            self.filter.see_lines(spots.flatten());
        }
    }

    fn see_posts(&mut self, posts: Option<Trigger<GoalPosts>>) {
        if let Some(posts) = posts {
            let spots = posts
                .posts
                .iter()
                .map(|it| spot(&posts.frame, &it.sighting));
            self.filter.see_posts(spots.flatten());
        }
    }

    fn see_carpet(&mut self, view: Option<Trigger<FieldView>>) {
        let end = view.and_then(|view| view.carpet_end(self.settings.carpet_range));
        self.filter.see_carpet_end(end);
    }

    fn update(&mut self, sensors: Option<With<Sensors>>) -> Option<RobotPose> {
        let sensors = sensors?;
        let stride = Stride {
            time: sensors.time,
            place: sensors.place(),
            is_on_feet: sensors.support.is_some(),
        };
        let pose = self.filter.update(stride, &self.settings);
        match (self.was_certain, pose.is_certain) {
            (false, true) => tracing::info!("localised at {:?}", pose.ground_to_field),
            (true, false) => tracing::info!("no longer sure of the pose"),
            _ => {}
        }
        self.was_certain = pose.is_certain;
        Some(pose)
    }
}

/// Turns each frame's [`Balls`] into a [`BallEstimate`].
#[derive(Default)]
pub(crate) struct BallTracker {
    filter: BallFilter,
    settings: Configuration<BallTracking>,
}

impl Reactor for BallTracker {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions
            .on(Self::configure)
            .configuration_of::<BallTracking>();
        reactions
            .on(Self::track)
            .keep_newest(2)
            .priority(Priority::Low);
    }
}

impl BallTracker {
    fn configure(&mut self, settings: Configuration<BallTracking>) {
        self.settings = settings;
    }

    /// What is off the carpet belongs to the hall, however round and orange it is.
    fn track(
        &mut self,
        found: Trigger<Balls>,
        pose: Option<With<RobotPose>>,
        field: Option<With<KnownField>>,
    ) -> Option<BallEstimate> {
        let known = pose.filter(|pose| pose.is_certain).zip(field);
        let could_be_ours = |spot: &Spot<Odometry>| {
            known.as_ref().is_none_or(|(pose, field)| {
                (field.0).contains(pose.odometry_to_field * spot.position, field.0.border)
            })
        };
        let spots = (found.balls.iter()).filter_map(|ball| spot(&found.frame, &ball.sighting?));
        let spots = spots.filter(could_be_ours);
        let is_in_view = |point| found.frame.viewpoint.is_some_and(|it| it.frames(point));
        (self.filter).update(found.frame.taken, spots, is_in_view, &self.settings)
    }
}

/// Turns each frame's [`Obstacles`] into an [`ObstacleMap`].
#[derive(Default)]
pub(crate) struct ObstacleTracker {
    filter: ObstacleFilter,
    settings: Configuration<ObstacleTracking>,
}

impl Reactor for ObstacleTracker {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions
            .on(Self::configure)
            .configuration_of::<ObstacleTracking>();
        reactions
            .on(Self::track)
            .keep_newest(2)
            .priority(Priority::Low);
    }
}

impl ObstacleTracker {
    fn configure(&mut self, settings: Configuration<ObstacleTracking>) {
        self.settings = settings;
    }

    fn track(&mut self, found: Trigger<Obstacles>) -> ObstacleMap {
        let obstacles = found.obstacles.iter();
        let seen = obstacles.filter_map(|it| Some((spot(&found.frame, &it.sighting)?, it.width)));
        self.filter.update(found.frame.taken, seen, &self.settings)
    }
}

fn spot(frame: &Frame, sighting: &Sighting) -> Option<Spot<Odometry>> {
    Spot::new(frame.viewpoint.as_ref()?, sighting)
}
