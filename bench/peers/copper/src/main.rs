//! The benchmark's cases, written for Copper.

mod chain;
mod paced;

use std::error::Error;

use stopwatch::Request;

fn main() -> Result<(), Box<dyn Error>> {
    let request = Request::from_args()?;
    match (request.case.as_str(), request.variant.as_str()) {
        ("chain", "logging_off") => chain::run(request.plan),
        ("timer_to_callback", "logging_off") => paced::timer_to_callback(request.plan),
        ("period_error", "logging_off") => paced::period_error(request.plan),
        _ => Err(request.unknown()),
    }
}
