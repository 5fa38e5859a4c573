//! The stages of vision as reactors.
//!
//! Each runs at low priority, so that a reflex pre-empts it, and keeps only the newest frame
//! waiting, so that a slow machine sees fewer frames rather than older ones.

use nuclear_ros::{Configuration, Configured, Priority, Reactions, Reactor, Trigger};

use super::{BallSettings, Balls, ClassifiedImage, FieldView, Image, LookUpTable, Palette};

/// Turns each [`Image`] into a [`ClassifiedImage`].
#[derive(Default)]
pub struct Classifier {
    table: LookUpTable,
}

impl Reactor for Classifier {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions
            .on(Self::configure)
            .configuration("classifier.yaml")
            .defaults(Palette::DEFAULTS)
            .checked_by(Palette::check)
            .priority(Priority::Low);
        reactions
            .on(Self::classify)
            .keep_newest(1)
            .priority(Priority::Low);
    }
}

impl Classifier {
    fn configure(&mut self, palette: Configuration<Palette>) {
        self.table = LookUpTable::new(&palette);
    }

    fn classify(&self, image: Trigger<Image>) -> ClassifiedImage {
        super::classify(&image, &self.table)
    }
}

/// Finds the field in each [`ClassifiedImage`], and emits the [`FieldView`] that detectors share.
pub struct FieldFinder;

impl Reactor for FieldFinder {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions
            .on(Self::find)
            .keep_newest(1)
            .priority(Priority::Low);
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
}

impl Reactor for BallDetector {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions
            .on(Self::configure)
            .configuration("ball_detector.yaml")
            .defaults(BallSettings::DEFAULTS)
            .priority(Priority::Low);
        reactions
            .on(Self::detect)
            .keep_newest(1)
            .priority(Priority::Low);
    }
}

impl BallDetector {
    fn configure(&mut self, settings: Configuration<BallSettings>) {
        self.settings = settings;
    }

    fn detect(&self, view: Trigger<FieldView>) -> Balls {
        super::find_balls(&view, &self.settings)
    }
}
