//! The cases in which a timer or a thread sends one message a period.

use std::hint::black_box;
use std::thread;

use stopwatch::{Plan, now_ns};

use crate::logbook::Logbook;
use crate::{Node, Publisher, Result, Shared, send};

/// Deep enough that a thread kept off its core for a while loses nothing.
const DEPTH: u32 = 100;

pub(crate) fn fan_out(plan: Plan, mut node: impl Node, receivers: usize) -> Result {
    let logbook = Logbook::new(plan, receivers);
    let publisher = connect(&mut node, &logbook, receivers)?;
    send_by_timer(plan, node, logbook, publisher)
}

pub(crate) fn payload(plan: Plan, mut node: impl Node, bytes: usize) -> Result {
    let logbook = Logbook::new(plan, 1);
    let receiver = logbook.clone();
    node.subscribe_payload("payload", DEPTH, move |number, bytes| {
        black_box((bytes.first().copied(), bytes.last().copied()));
        receiver.arrive(number);
    })?;
    let publisher = node.advertise_payload("payload", DEPTH, bytes)?;
    publisher.wait_for_subscribers(1)?;
    send_by_timer(plan, node, logbook, publisher)
}

pub(crate) fn cross_thread(plan: Plan, mut node: impl Node) -> Result {
    let logbook = Logbook::new(plan, 1);
    let mut publisher = connect(&mut node, &logbook, 1)?;
    let (sender, stop) = (logbook.clone(), node.stopper());
    let thread = thread::spawn(move || {
        loop {
            thread::sleep(plan.period());
            if !tick(&sender, &mut publisher) {
                return stop();
            }
        }
    });
    node.spin()?;
    thread.join().map_err(|_| "the sender panicked")?;
    logbook.report();
    Ok(())
}

pub(crate) fn period_error(plan: Plan, mut node: impl Node) -> Result {
    let wanted = plan.warm_up + plan.samples + 1;
    let ticks = Shared::new(Vec::with_capacity(wanted));
    let (noted, stop) = (ticks.clone(), node.stopper());
    node.every(plan.period(), move || {
        let mut ticks = noted.lock();
        ticks.push(now_ns());
        if ticks.len() >= wanted {
            stop();
        }
    })?;
    node.spin()?;

    let period_ns = plan.period().as_nanos() as u64;
    let error = |[start, end]: &[u64; 2]| (end - start).abs_diff(period_ns);
    let errors: Vec<_> = (0..).zip(ticks.lock().array_windows().map(error)).collect();
    stopwatch::report_paced(plan, &errors);
    Ok(())
}

/// Subscribes `receivers` callbacks to a small message, and gives its publisher.
fn connect<N: Node>(
    node: &mut N,
    logbook: &Logbook,
    receivers: usize,
) -> Result<impl Publisher + use<N>> {
    for _ in 0..receivers {
        let logbook = logbook.clone();
        node.subscribe("number", DEPTH, move |number| logbook.arrive(number))?;
    }
    let publisher = node.advertise("number", DEPTH)?;
    publisher.wait_for_subscribers(receivers)?;
    Ok(publisher)
}

fn send_by_timer(
    plan: Plan,
    mut node: impl Node,
    logbook: Logbook,
    mut publisher: impl Publisher,
) -> Result {
    let (sender, stop) = (logbook.clone(), node.stopper());
    node.every(plan.period(), move || {
        if !tick(&sender, &mut publisher) {
            stop();
        }
    })?;
    node.spin()?;
    logbook.report();
    Ok(())
}

/// Sends the next message if there is one, and says whether the run goes on.
fn tick(logbook: &Logbook, publisher: &mut impl Publisher) -> bool {
    let Some(number) = logbook.depart() else {
        return !logbook.is_settled();
    };
    send(publisher, number);
    true
}
