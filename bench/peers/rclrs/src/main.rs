//! The benchmark's cases, run by rclrs.

mod node;
mod publisher;

fn main() -> client_cases::Result {
    client_cases::run::<node::Node>()
}
