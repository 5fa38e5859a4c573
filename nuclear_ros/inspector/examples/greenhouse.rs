//! A small plant with an inspector and a panel of its own.
//!
//!     cargo run -p nuclear_ros_inspector --example greenhouse [PORT [CROP]]

use std::net::Ipv4Addr;
use std::time::Duration;

use nuclear_ros::director::{Is, Pack, Provide, Providers, Root, Task};
use nuclear_ros::inspector::{Inspector, Panel};
use nuclear_ros::observe::Logger;
use nuclear_ros::{BoxError, Message, PowerPlant, Reactions, Reactor, Trigger, With};

#[derive(Debug, Message)]
struct Climate {
    crop: String,
    celsius: f32,
    soil: [f32; 3],
}

#[derive(Debug, Message)]
struct Forecast {
    _rain: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Message)]
enum Soil {
    Dry,
    Damp,
}

struct Thermometer {
    crop: String,
    readings: u16,
}

impl Reactor for Thermometer {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.on(Self::read).every(Duration::from_millis(50));
    }
}

impl Thermometer {
    fn read(&mut self) -> Climate {
        self.readings = self.readings.wrapping_add(1);
        Climate {
            crop: self.crop.clone(),
            celsius: 20.0 + 5.0 * (f32::from(self.readings) / 20.0).sin(),
            soil: [0.6, 0.7, 0.65],
        }
    }
}

/// Never has a forecast, so that there are drops to look at.
struct Radio;

impl Reactor for Radio {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.will_emit::<Forecast>();
    }
}

struct Tend;
struct Ventilate;
struct Water;

struct Gardener;

impl Reactor for Gardener {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.on(Self::start).startup();
        reactions.on(Self::feel);
        reactions.on(Self::plan);
        reactions.provide(Self::tend);
        reactions.provide(Self::ventilate);
        reactions.provide(Self::water).when(Is::Equal, Soil::Dry);
    }
}

impl Gardener {
    fn start(&self) -> Root<Tend> {
        Root::request(Tend)
    }

    fn feel(&self, climate: Trigger<Climate>) -> Soil {
        match climate.soil.iter().any(|&moisture| moisture < 0.3) {
            true => Soil::Dry,
            false => Soil::Damp,
        }
    }

    fn plan(&self, climate: Trigger<Climate>, forecast: With<Forecast>) {
        tracing::info!("planning for {} with {:?}", climate.crop, *forecast);
    }

    fn tend(&self, _: Provide<Tend>) -> Pack<(Ventilate, Water)> {
        Pack::new()
            .task(Ventilate)
            .with(Task::new(Water).optional())
    }

    fn ventilate(&self, _: Provide<Ventilate>) {}

    fn water(&self, _: Provide<Water>) {}
}

fn main() -> Result<(), BoxError> {
    Logger::install()?;
    let mut arguments = std::env::args().skip(1);
    let port = (arguments.next()).map_or(Ok(Inspector::DEFAULT_ADDRESS.port()), |it| it.parse())?;
    let crop = arguments.next().unwrap_or_else(|| "tomatoes".to_owned());

    let gauge = Panel::new("Temperature", include_str!("gauge.js")).json("celsius", |messages| {
        Some(messages.newest::<Climate>()?.celsius)
    });
    let inspector = Inspector::new().address((Ipv4Addr::LOCALHOST, port));
    let plant = PowerPlant::builder().install(inspector.title(&crop).panel(gauge));

    tracing::info!("growing {crop}");
    // Each bed is a source, named after its crop.
    let bed: &str = crop.clone().leak();
    let plant = plant.install_in(bed, Thermometer { crop, readings: 0 });
    Ok(plant.install(Radio).install(Gardener).run()?)
}
