//! The stages of vision that follow the classifier. Each serves every camera, and drops frames as it does.

use darwin_field::Dimensions;
use nuclear_ros::{ConfigWords, Configuration, Priority, Reactions, Reactor, Trigger};

use super::stage::VisionStage;
use super::{
    BallSettings, Balls, ClassifiedImage, FieldLines, FieldView, GoalPosts, LineSettings,
    ObstacleSettings, Obstacles,
};

/// Finds the field in each [`ClassifiedImage`], and emits the [`FieldView`] that detectors share.
pub struct FieldFinder;

impl Reactor for FieldFinder {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.on(Self::find).vision_stage();
    }
}

impl FieldFinder {
    fn find(&self, classified: Trigger<ClassifiedImage>) -> FieldView {
        super::find_field(&classified)
    }
}

/// Emits the [`Balls`] in each [`FieldView`].
#[derive(Default)]
pub struct BallDetector {
    settings: Configuration<BallSettings>,
    field: Configuration<Dimensions>,
}

impl Reactor for BallDetector {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions
            .on(Self::configure)
            .configuration_of::<BallSettings>()
            .priority(Priority::Low);
        reactions
            .on(Self::configure_field)
            .configuration_of::<Dimensions>()
            .priority(Priority::Low);
        reactions.on(Self::detect).vision_stage();
    }
}

impl BallDetector {
    fn configure(&mut self, settings: Configuration<BallSettings>) {
        self.settings = settings;
    }

    fn configure_field(&mut self, field: Configuration<Dimensions>) {
        self.field = field;
    }

    fn detect(&self, view: Trigger<FieldView>) -> Balls {
        super::find_balls(&view, &self.settings, &self.field)
    }
}

/// Emits the [`GoalPosts`] in each [`FieldView`] that has a viewpoint.
#[derive(Default)]
pub(crate) struct PostDetector {
    field: Configuration<Dimensions>,
}

impl Reactor for PostDetector {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions
            .on(Self::configure_field)
            .configuration_of::<Dimensions>()
            .priority(Priority::Low);
        reactions.on(Self::detect).vision_stage();
    }
}

impl PostDetector {
    fn configure_field(&mut self, field: Configuration<Dimensions>) {
        self.field = field;
    }

    fn detect(&self, view: Trigger<FieldView>) -> Option<GoalPosts> {
        super::find_posts(&view, &self.field)
    }
}

/// Emits the [`FieldLines`] in each [`FieldView`] that has a viewpoint.
#[derive(Default)]
pub(crate) struct LineDetector {
    settings: Configuration<LineSettings>,
    field: Configuration<Dimensions>,
}

impl Reactor for LineDetector {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions
            .on(Self::configure)
            .configuration_of::<LineSettings>()
            .priority(Priority::Low);
        reactions
            .on(Self::configure_field)
            .configuration_of::<Dimensions>()
            .priority(Priority::Low);
        reactions.on(Self::detect).vision_stage();
    }
}

impl LineDetector {
    fn configure(&mut self, settings: Configuration<LineSettings>) {
        self.settings = settings;
    }

    fn configure_field(&mut self, field: Configuration<Dimensions>) {
        self.field = field;
    }

    fn detect(&self, view: Trigger<FieldView>) -> Option<FieldLines> {
        super::find_lines(&view, &self.settings, &self.field)
    }
}

/// Emits the [`Obstacles`] in each [`FieldView`] that has a viewpoint.
#[derive(Default)]
pub(crate) struct ObstacleDetector {
    settings: Configuration<ObstacleSettings>,
}

impl Reactor for ObstacleDetector {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions
            .on(Self::configure)
            .configuration_of::<ObstacleSettings>()
            .priority(Priority::Low);
        reactions.on(Self::detect).vision_stage();
    }
}

impl ObstacleDetector {
    fn configure(&mut self, settings: Configuration<ObstacleSettings>) {
        self.settings = settings;
    }

    fn detect(&self, view: Trigger<FieldView>) -> Option<Obstacles> {
        super::find_obstacles(&view, &self.settings)
    }
}
