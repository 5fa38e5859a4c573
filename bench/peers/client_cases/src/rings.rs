//! The cases in which counts go round rings of topics.

use stopwatch::{Plan, RINGS, Stopwatch, now_ns};

use crate::{Node, Publisher, Result, Shared, send};

pub(crate) fn chain(plan: Plan, mut node: impl Node) -> Result {
    let stopwatch = Shared::new(Stopwatch::new(plan));
    let (watch, stop) = (stopwatch.clone(), node.stopper());
    start(&mut node, "count", 8, move |hops| {
        let wants_more = watch.lock().wants_more(hops);
        if !wants_more {
            stop();
        }
        wants_more
    })?;
    node.spin()?;
    stopwatch::report(stopwatch.lock().samples());
    Ok(())
}

pub(crate) fn throughput(plan: Plan, mut node: impl Node) -> Result {
    let last_hop = plan.messages() * plan.steps;
    let all_notes = RINGS * (plan.warm_up + plan.samples + 1);
    let notes = Shared::new(Vec::with_capacity(all_notes));
    for ring in 0..RINGS {
        let (notes, stop) = (notes.clone(), node.stopper());
        start(&mut node, &format!("ring_{ring}"), 2, move |hops| {
            if hops.is_multiple_of(plan.steps) {
                let mut notes = notes.lock();
                notes.push(now_ns());
                if notes.len() == all_notes {
                    stop();
                }
            }
            hops < last_hop
        })?;
    }
    node.spin()?;
    stopwatch::report(stopwatch::throughput_samples(plan, notes.lock().clone()));
    Ok(())
}

/// Sends a count round `stages` topics, for as long as `wants_more` of its hops.
fn start(
    node: &mut impl Node,
    name: &str,
    stages: usize,
    wants_more: impl Fn(u64) -> bool + Clone + Send + 'static,
) -> Result {
    let topic = |stage| format!("{name}_{}", stage % stages);
    let mut publishers = Vec::new();
    for stage in 0..stages {
        let next = Shared::new(node.advertise(&topic(stage + 1), 1)?);
        publishers.push(next.clone());
        let wants_more = wants_more.clone();
        node.subscribe(&topic(stage), 1, move |hops| {
            if wants_more(hops) {
                send(&mut *next.lock(), hops + 1);
            }
        })?;
    }
    for publisher in &publishers {
        publisher.lock().wait_for_subscribers(1)?;
    }
    publishers[stages - 1].lock().publish(0)
}
