//! The benchmark's cases, run by r2r.

mod node;
mod publisher;

fn main() -> client_cases::Result {
    client_cases::run::<node::Node>()
}
