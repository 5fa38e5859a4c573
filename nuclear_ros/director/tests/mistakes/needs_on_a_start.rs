use nuclear_ros::director::{Providers, Start};
use nuclear_ros::{Reactions, Reactor};

struct Walk;
struct Legs;
struct Walker;

impl Reactor for Walker {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.provide(Self::start).needs::<Legs>();
    }
}

impl Walker {
    fn start(&mut self, _: Start<Walk>) {}
}

fn main() {}
