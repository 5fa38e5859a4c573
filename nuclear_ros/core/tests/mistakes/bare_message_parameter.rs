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
    fn detect(&self, _image: Image) {}
}

fn main() {}
