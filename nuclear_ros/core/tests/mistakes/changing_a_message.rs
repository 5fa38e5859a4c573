use nuclear_ros::*;

#[derive(Message)]
struct Image {
    width: u32,
}

struct Detector;

impl Reactor for Detector {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.on(Self::detect);
    }
}

impl Detector {
    fn detect(&self, image: Trigger<Image>) {
        image.width = 0;
    }
}

fn main() {}
