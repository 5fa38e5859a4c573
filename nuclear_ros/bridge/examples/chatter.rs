//! Says its name on `chatter` ten times a second, and prints what others say there. Start two:
//!
//! ```sh
//! cargo run -p nuclear_ros_bridge --features zenoh --example chatter -- alice
//! ```

use nuclear_ros::bridge::{Bridge, RosArgs};
use nuclear_ros::msg::std_msgs;
use nuclear_ros::{BoxError, Message, PowerPlant, Reactions, Reactor, Trigger};

#[derive(Message)]
struct Said(String);

#[derive(Message)]
struct Heard(String);

struct Chatter {
    name: String,
}

impl Reactor for Chatter {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.on(Self::say).at_rate(10.0);
        reactions.on(Self::print);
    }
}

impl Chatter {
    fn say(&self) -> Said {
        Said(self.name.clone())
    }

    fn print(&self, heard: Trigger<Heard>) {
        println!("heard {}", heard.0);
    }
}

fn main() -> Result<(), BoxError> {
    let (ros_args, own_args) = RosArgs::split(std::env::args_os())?;
    let name = own_args.get(1).ok_or("usage: chatter NAME")?;
    let name = name.to_string_lossy().into_owned();
    let bridge = Bridge::new(&name)
        .ros_args(ros_args)
        .export_with("chatter", |said: &Said| std_msgs::String {
            data: said.0.clone(),
        })
        .import_with("chatter", |text: std_msgs::String| Heard(text.data));
    Ok(PowerPlant::builder()
        .install(Chatter { name })
        .install(bridge)
        .run()?)
}
