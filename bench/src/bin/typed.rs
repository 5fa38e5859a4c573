//! Runs `chain` in a plant of many message types, for `bench/run`. It is a binary of its own
//! because a thousand reactors are slow to compile.

use nuclear_ros::Builder;
use nuclear_ros_bench::Samples;
use nuclear_ros_bench::chain::{self, Relay};
use std::error::Error;
use stopwatch::{Request, Stopwatch};

/// The stages of `chain`'s own ring.
const CHAIN: usize = 8;

type Installer = fn(Builder) -> Builder;

/// Writes out, for each number of three more digits, the installer of the relay from that stage.
macro_rules! relays {
    ($stage:expr;) => { install::<{ $stage }, { $stage + 1 }> as Installer };
    ($stage:expr; _ $($digits:tt)*) => { relays!(@each $stage; [$($digits)*] 0 1 2 3 4 5 6 7 8 9) };
    (@each $stage:expr; $digits:tt $($digit:literal)*) => {
        [$(relays!(@append $stage, $digit; $digits)),*]
    };
    (@append $stage:expr, $digit:literal; [$($digits:tt)*]) => {
        relays!($stage * 10 + $digit; $($digits)*)
    };
}

fn install<const STAGE: usize, const NEXT: usize>(plant: Builder) -> Builder {
    plant.install(Relay::<STAGE, NEXT>)
}

/// Installs the stages from `FIRST` to `LAST`, which sends on to `THEN`.
fn line<const FIRST: usize, const LAST: usize, const THEN: usize>(plant: Builder) -> Builder {
    static RELAYS: [[[Installer; 10]; 10]; 10] = relays!(0; _ _ _);
    let relays = &RELAYS.as_flattened().as_flattened()[FIRST..LAST];
    install::<LAST, THEN>(relays.iter().fold(plant, |plant, install| install(plant)))
}

/// The other types form a second ring, so that each has a subscriber, but no message.
fn among<const LAST: usize>(stopwatch: Stopwatch) -> Samples {
    chain::run_among(stopwatch, line::<CHAIN, LAST, CHAIN>)
}

fn through<const LAST: usize>(stopwatch: Stopwatch) -> Samples {
    chain::run_through(stopwatch, line::<1, LAST, 0>)
}

fn main() -> Result<(), Box<dyn Error>> {
    let request = Request::from_args()?;
    let case = match (&*request.case, &*request.variant) {
        ("types_10", "two_workers") => among::<9>,
        ("types_100", "two_workers") => among::<99>,
        ("types_1000", "two_workers") => among::<999>,
        ("types_ring_10", "two_workers") => through::<9>,
        ("types_ring_100", "two_workers") => through::<99>,
        ("types_ring_1000", "two_workers") => through::<999>,
        _ => return Err(request.unknown()),
    };
    stopwatch::report(case(Stopwatch::new(request.plan))?);
    Ok(())
}
