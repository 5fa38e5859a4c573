use nuclear_ros::director::Pack;

struct Arms;
struct Legs;

fn walk() -> Pack<(Legs,)> {
    let pack: Pack<(Legs,)> = Pack::new();
    pack.task(Arms)
}

fn main() {}
