//! The first stage of vision, and the reactor that keeps its table true to the light.

use darwin_body::Point;
use nuclear_ros::{
    ConfigWords, Configuration, Interpolated, MaxAge, Priority, Reactions, Reactor, Source,
    Trigger, With, config,
};
use serde::{Deserialize, Serialize};

use super::stage::VisionStage;
use super::{ClassifiedImage, FieldView, Image, Lens, LookUpTable, Palette, Viewpoint};
use crate::sensing::Sensors;

/// Pairs each [`Image`] with the body's pose at the moment it was taken, and classifies it.
#[derive(Default)]
pub struct Classifier {
    table: Option<LookUpTable>,
    angle_deviation: f32,
}

#[derive(Serialize, Deserialize)]
struct ViewpointSettings {
    #[serde(deserialize_with = "config::positive")]
    angle_deviation: f32,
}

impl Reactor for Classifier {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions
            .on(Self::configure)
            .configuration_of::<Palette>()
            .priority(Priority::Low);
        reactions
            .on(Self::configure_viewpoint)
            .configuration("viewpoint.yaml")
            .defaults(include_str!("../../config/viewpoint.yaml"))
            .priority(Priority::Low);
        reactions.on(Self::classify).vision_stage();
    }
}

impl Classifier {
    fn configure(&mut self, palette: Configuration<Palette>) {
        self.table = Some(LookUpTable::new(&palette));
    }

    fn configure_viewpoint(&mut self, settings: Configuration<ViewpointSettings>) {
        self.angle_deviation = settings.angle_deviation;
    }

    /// A frame takes longer to arrive than a bus cycle lasts, so its `Sensors` need no waiting for.
    fn classify(
        &self,
        image: Trigger<Image>,
        camera: Source,
        sensors: Option<MaxAge<20, Interpolated<Sensors>>>,
        lens: Option<With<Lens>>,
        adapted: Option<With<LookUpTable>>,
    ) -> Option<ClassifiedImage> {
        let mut image = Image::clone(&image);
        image.frame.camera = camera;
        // A robot that is off its feet does not know how far below it the ground is.
        if let (Some(sensors), Some(lens)) = (sensors, lens)
            && sensors.support.is_some()
        {
            image.frame.viewpoint = Some(self.viewpoint(&sensors, lens.scaled_to(image.size())));
        }
        let table = self.table.as_ref()?;
        // An edit to the palette outdates the table that was adapted from the one before.
        let adapted = adapted.filter(|adapted| adapted.palette() == table.palette());
        Some(super::classify(&image, adapted.as_deref().unwrap_or(table)))
    }

    fn viewpoint(&self, sensors: &Sensors, lens: Lens) -> Viewpoint {
        let torso = sensors.torso_to_odometry.position();
        Viewpoint {
            position: Point::new(torso.x, torso.y, 0.0),
            heading: sensors.heading(),
            camera_to_odometry: sensors.camera_to_odometry,
            lens,
            angle_deviation: self.angle_deviation,
        }
    }
}

/// Emits a new [`LookUpTable`] for a camera when the light that it sees has changed.
pub(crate) struct LightAdapter;

impl Reactor for LightAdapter {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions
            .on(Self::adapt)
            .per_source()
            .single()
            .priority(Priority::Low);
    }
}

impl LightAdapter {
    fn adapt(&self, view: Trigger<FieldView>) -> Option<LookUpTable> {
        super::adapt_to_light(&view)
    }
}
