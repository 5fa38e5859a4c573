//! A count goes through eight tasks. A step is one task.
//!
//! A Copper graph has no cycles, so a lap of the ring is one iteration of eight tasks in a line,
//! and the count gets from the last back to the first through a static.

use std::error::Error;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use cu29::prelude::*;
use stopwatch::{Plan, Stopwatch};

static STEPS: AtomicU64 = AtomicU64::new(0);

#[derive(Reflect)]
struct Head;

impl Freezable for Head {}

impl CuSrcTask for Head {
    type Resources<'r> = ();
    type Output<'m> = output_msg!(u64);

    fn new(_: Option<&ComponentConfig>, (): ()) -> CuResult<Self> {
        Ok(Self)
    }

    fn process(&mut self, _: &CuContext, output: &mut Self::Output<'_>) -> CuResult<()> {
        output.set_payload(STEPS.load(Relaxed) + 1);
        Ok(())
    }
}

#[derive(Reflect)]
struct Relay;

impl Freezable for Relay {}

impl CuTask for Relay {
    type Resources<'r> = ();
    type Input<'m> = input_msg!(u64);
    type Output<'m> = output_msg!(u64);

    fn new(_: Option<&ComponentConfig>, (): ()) -> CuResult<Self> {
        Ok(Self)
    }

    fn process(
        &mut self,
        _: &CuContext,
        input: &Self::Input<'_>,
        output: &mut Self::Output<'_>,
    ) -> CuResult<()> {
        output.set_payload(input.payload().ok_or("the count was lost")? + 1);
        Ok(())
    }
}

#[derive(Reflect)]
struct Tail;

impl Freezable for Tail {}

impl CuSinkTask for Tail {
    type Resources<'r> = ();
    type Input<'m> = input_msg!(u64);

    fn new(_: Option<&ComponentConfig>, (): ()) -> CuResult<Self> {
        Ok(Self)
    }

    fn process(&mut self, _: &CuContext, input: &Self::Input<'_>) -> CuResult<()> {
        STEPS.store(input.payload().ok_or("the count was lost")? + 1, Relaxed);
        Ok(())
    }
}

#[copper_runtime(config = "chain.ron")]
struct Chain {}

pub fn run(plan: Plan) -> Result<(), Box<dyn Error>> {
    let mut stopwatch = Stopwatch::new(plan);

    let mut chain = Chain::builder().build()?.start().map_err(CuError::from)?;
    while stopwatch.wants_more(STEPS.load(Relaxed)) {
        chain.run_one_iteration()?;
    }
    chain.stop().map_err(CuError::from)?;

    stopwatch::report(stopwatch.samples());
    Ok(())
}
