//! Saving a failed reaction's arguments, and running it again on them.

mod failures;
mod files;
mod limits;
mod words;

use nuclear_ros::record::capture::{Capture, CrashCapture};
use nuclear_ros::{Builder, Message, PowerPlant, Reactions, Reactor, Trigger, record};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use tempfile::{TempDir, tempdir};

#[derive(Debug, PartialEq, Message, Serialize, Deserialize)]
#[message(codec = record::msgpack())]
struct Order(String);

fn order(text: &str) -> Order {
    Order(text.to_owned())
}

/// Fails on whatever is no number, and panics on 0.
struct Divider;

impl Reactor for Divider {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.on(Self::divide);
    }
}

#[derive(Debug, PartialEq, Message)]
struct Share(u32);

impl Divider {
    fn divide(&self, order: Trigger<Order>) -> Result<Share, std::num::ParseIntError> {
        Ok(Share(60 / order.0.parse::<u32>()?))
    }
}

/// A reactor whose reactions a test binds.
struct Rig(fn(&mut Reactions<Self>));

impl Reactor for Rig {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        self.0(reactions);
    }
}

fn capturing(reactor: impl Reactor) -> (Builder, TempDir) {
    let folder = tempdir().unwrap();
    let plant = PowerPlant::builder().install(reactor);
    (plant.install(CrashCapture::new(folder.path())), folder)
}

fn run_orders(plant: Builder, orders: &[&str]) {
    let emit = plant.emitter();
    let mut plant = plant.stepped().unwrap();
    orders.iter().for_each(|text| emit.send(order(text)));
    plant.settle();
}

fn names(folder: impl AsRef<Path>) -> Vec<String> {
    let entries = std::fs::read_dir(folder).unwrap().map(Result::unwrap);
    let mut names = Vec::from_iter(entries.map(|it| it.file_name().into_string().unwrap()));
    names.sort();
    names
}

fn only_file(folder: &TempDir) -> PathBuf {
    let [name] = <[_; 1]>::try_from(names(folder)).unwrap();
    folder.path().join(name)
}

fn only_capture(folder: &TempDir) -> Capture {
    Capture::open(only_file(folder)).unwrap()
}

/// The order of a capture whose one parameter is a `Trigger<Order>`.
fn order_in(file: impl AsRef<Path>) -> String {
    let look = |(): &(), order: Trigger<Order>| order.0.clone();
    Capture::open(file).unwrap().rerun(&mut (), look).unwrap()
}
