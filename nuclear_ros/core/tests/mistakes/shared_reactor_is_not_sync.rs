use nuclear_ros::*;

#[derive(Message)]
struct Image;

struct Detector(std::cell::Cell<u32>);

impl Reactor for Detector {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.on(Self::detect);
    }
}

impl Detector {
    fn detect(&self, _image: Trigger<Image>) {}
}

fn main() {}
