use nuclear_ros::*;

struct Image;

struct Detector;

impl Reactor for Detector {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.on(Self::detect);
    }
}

impl Detector {
    fn detect(&self, _image: Trigger<Image>) {}
}

fn main() {}
