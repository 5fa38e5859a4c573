use nuclear_ros::*;

#[derive(Message)]
struct Image;

struct Detector;

impl Reactor for Detector {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.on(Self::detect);
    }
}

impl Detector {
    fn detect(_image: Trigger<Image>) {}
}

fn main() {}
