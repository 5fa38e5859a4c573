//! A source stamps a message for a sink, once a period. Copper's timer is its loop's rate limiter.

use std::error::Error;
use std::sync::Mutex;

use cu29::curuntime::LoopRateLimiter;
use cu29::prelude::*;
use stopwatch::{Plan, now_ns};

/// When the source and the sink of one iteration began.
#[derive(Clone, Copy)]
struct Iteration {
    source_ns: u64,
    sink_ns: u64,
}

static ITERATIONS: Mutex<Vec<Iteration>> = Mutex::new(Vec::new());

#[derive(Reflect)]
struct Source;

impl Freezable for Source {}

impl CuSrcTask for Source {
    type Resources<'r> = ();
    type Output<'m> = output_msg!(u64);

    fn new(_: Option<&ComponentConfig>, (): ()) -> CuResult<Self> {
        Ok(Self)
    }

    fn process(&mut self, _: &CuContext, output: &mut Self::Output<'_>) -> CuResult<()> {
        output.set_payload(now_ns());
        Ok(())
    }
}

#[derive(Reflect)]
struct Sink;

impl Freezable for Sink {}

impl CuSinkTask for Sink {
    type Resources<'r> = ();
    type Input<'m> = input_msg!(u64);

    fn new(_: Option<&ComponentConfig>, (): ()) -> CuResult<Self> {
        Ok(Self)
    }

    fn process(&mut self, _: &CuContext, input: &Self::Input<'_>) -> CuResult<()> {
        let sink_ns = now_ns();
        let source_ns = *input.payload().ok_or("the stamp was lost")?;
        ITERATIONS
            .lock()
            .unwrap()
            .push(Iteration { source_ns, sink_ns });
        Ok(())
    }
}

#[copper_runtime(config = "paced.ron")]
struct Pair {}

pub fn timer_to_callback(plan: Plan) -> Result<(), Box<dyn Error>> {
    let iterations = iterate(plan)?;
    report(
        plan,
        iterations.iter().map(|one| one.sink_ns - one.source_ns),
    );
    Ok(())
}

pub fn period_error(plan: Plan) -> Result<(), Box<dyn Error>> {
    let period_ns = plan.period().as_nanos() as u64;
    let error = |[a, b]: &[Iteration; 2]| (b.source_ns - a.source_ns).abs_diff(period_ns);
    report(plan, iterate(plan)?.array_windows().map(error));
    Ok(())
}

/// The loop of Copper's own `run`, which takes its rate from the graph's file and ends on a signal.
fn iterate(plan: Plan) -> Result<Vec<Iteration>, Box<dyn Error>> {
    if !1_000_000_u64.is_multiple_of(plan.steps) {
        return Err(format!(
            "a period of {} µs is not a whole number of hertz",
            plan.steps
        )
        .into());
    }
    let mut pair = Pair::builder().build()?.start().map_err(CuError::from)?;
    let clock = pair.clock();
    let mut limiter = LoopRateLimiter::from_rate_target_hz(1_000_000 / plan.steps, &clock)?;
    for _ in 0..=plan.messages() {
        limiter.limit(&clock);
        pair.run_one_iteration()?;
    }
    pair.stop().map_err(CuError::from)?;
    Ok(ITERATIONS.lock()?.clone())
}

fn report(plan: Plan, figures: impl Iterator<Item = u64>) {
    stopwatch::report_paced(plan, &(0..).zip(figures).collect::<Vec<_>>());
}
