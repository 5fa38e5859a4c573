//! A trigger whose callback reads three values that other subscriptions have cached.

use std::hint::black_box;

use stopwatch::{Plan, Stopwatch};

use crate::{Node, Publisher, Result, Shared, send};

pub(crate) fn run(plan: Plan, mut node: impl Node) -> Result {
    let newest = Shared::new([0; 3]);
    let topics = ["value_0", "value_1", "value_2", "trigger"];
    for (index, topic) in topics[..3].iter().enumerate() {
        let newest = newest.clone();
        node.subscribe(topic, 1, move |value| newest.lock()[index] = value)?;
    }

    let stopwatch = Shared::new(Stopwatch::new(plan));
    let request = Shared::new(node.advertise("request", 1)?);
    let (watch, next, stop) = (stopwatch.clone(), request.clone(), node.stopper());
    node.subscribe("trigger", 1, move |round| {
        // ROS promises no order between topics, so these may be of an earlier round.
        black_box(*newest.lock());
        if watch.lock().wants_more(round) {
            send(&mut *next.lock(), round);
        } else {
            stop();
        }
    })?;

    let mut sources = Vec::new();
    for topic in topics {
        let source = node.advertise(topic, 1)?;
        source.wait_for_subscribers(1)?;
        sources.push(source);
    }
    node.subscribe("request", 1, move |round| {
        for source in &mut sources {
            send(source, round + 1);
        }
    })?;

    request.lock().wait_for_subscribers(1)?;
    request.lock().publish(0)?;
    node.spin()?;
    stopwatch::report(stopwatch.lock().samples());
    Ok(())
}
