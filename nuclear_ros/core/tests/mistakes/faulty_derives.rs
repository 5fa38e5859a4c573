use nuclear_ros::Message;

#[derive(Message)]
struct Borrowed<'a>(&'a [u8]);

#[derive(Message)]
#[message(stmap = self.0)]
struct Misspelt(nuclear_ros::Time);

fn main() {}
