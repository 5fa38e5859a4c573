//! Which failures are saved, and on which thread.

use super::*;
use nuclear_ros::extend::{AnyMessage, Value};
use nuclear_ros::{Codec, Failure, PlantHandle, Probe, RunError, Time};
use std::sync::Arc;

#[test]
fn an_error_is_saved_and_comes_again() {
    let (plant, folder) = capturing(Divider);
    run_orders(plant, &["6", "six", "2"]);
    assert_eq!(names(&folder), ["Divider.divide-1.capture.mcap"]);
    let capture = only_capture(&folder);
    assert_eq!(capture.reaction(), "Divider::divide");
    let again = capture.rerun(&mut Divider, Divider::divide).unwrap();
    assert_eq!(again.unwrap_err().to_string(), capture.cause());
}

#[test]
#[should_panic(expected = "attempt to divide by zero")]
fn a_panic_is_saved_and_comes_again() {
    let (plant, folder) = capturing(Divider);
    run_orders(plant, &["0"]);
    _ = only_capture(&folder).rerun(&mut Divider, Divider::divide);
}

#[test]
fn a_mutable_reaction_runs_on_the_state_that_the_test_gives_it() {
    struct Tally(usize);
    impl Reactor for Tally {
        fn install(&mut self, reactions: &mut Reactions<Self>) {
            reactions.on(Self::add);
        }
    }
    impl Tally {
        fn add(&mut self, order: Trigger<Order>) {
            self.0 += order.0.len();
            assert!(self.0 < 5);
        }
    }
    let (plant, folder) = capturing(Tally(0));
    run_orders(plant, &["ab", "cde"]);
    let mut tally = Tally(1);
    only_capture(&folder).rerun(&mut tally, Tally::add).unwrap();
    assert_eq!(tally.0, 4);
}

#[test]
fn a_failure_carries_its_arguments_only_in_a_plant_that_keeps_them() {
    let failures = Probe::<Failure>::new();
    let plant = PowerPlant::builder()
        .install(Divider)
        .install(failures.clone());
    let (emit, bad) = (plant.emitter::<Order>(), Arc::new(order("x")));
    let mut plant = plant.stepped().unwrap();
    for _ in 0..2 {
        emit.send(bad.clone());
        plant.settle();
        plant.handle().keep_failed_arguments();
    }
    let failures = failures.take();
    assert_eq!(failures[0].arguments, []);
    let [argument] = &failures[1].arguments[..] else {
        panic!("{failures:?}")
    };
    assert!(argument.parameter.contains("Trigger<"));
    assert_eq!(argument.values, [Value::Message(AnyMessage::new(bad))]);
}

#[test]
fn a_task_that_succeeds_lets_go_of_its_messages() {
    let (plant, folder) = capturing(Divider);
    let (emit, good) = (plant.emitter::<Order>(), Arc::new(order("3")));
    let mut plant = plant.stepped().unwrap();
    emit.send(good.clone());
    plant.settle();
    assert_eq!((Arc::strong_count(&good), names(&folder)), (1, vec![]));
}

#[test]
fn a_reaction_that_is_bound_later_is_captured() {
    let (plant, folder) = capturing(Rig(|reactions| {
        let binder = reactions.binder();
        let bind = move |_: &Rig| {
            binder
                .bind(|reactions| _ = reactions.on(|_: &Rig, _: Trigger<Order>| Err::<(), _>("no")))
        };
        reactions.on(bind).startup();
    }));
    let emit = plant.emitter();
    let mut plant = plant.stepped().unwrap();
    plant.settle();
    emit.send(order("late"));
    plant.settle();
    assert_eq!(order_in(only_file(&folder)), "late");
}

#[test]
fn a_reactor_that_is_installed_after_the_capture_is_captured() {
    let folder = tempdir().unwrap();
    let plant = PowerPlant::builder().install(CrashCapture::new(folder.path()));
    run_orders(plant.install(Divider), &["after"]);
    assert_eq!(order_in(only_file(&folder)), "after");
}

#[test]
fn an_inline_reaction_and_a_shutdown_reaction_are_captured() {
    let (plant, folder) = capturing(Rig(|reactions| {
        reactions
            .on(|_: &Rig, _: Time| Err::<(), _>("no"))
            .named("last")
            .shutdown();
    }));
    let emit = plant.emitter();
    let plant = plant.install(Divider).stepped().unwrap();
    emit.inline(order("inline"));
    plant.shutdown().unwrap();
    assert_eq!(
        names(&folder),
        ["Divider.divide-1.capture.mcap", "Rig.last-1.capture.mcap"]
    );
}

#[test]
fn the_failure_that_stops_a_plant_is_saved_before_it_ends() {
    for clock in [nuclear_ros::Clock::simulated(), nuclear_ros::Clock::real()] {
        let (plant, folder) = capturing(Divider);
        plant.emitter().send(order("fatal"));
        let result = plant.clock(clock).stop_on_failure().without_signals().run();
        assert!(matches!(result, Err(RunError::Failed(_))));
        assert_eq!(order_in(only_file(&folder)), "fatal");
    }
}

#[test]
fn messages_are_encoded_on_the_captures_own_thread() {
    /// Saves the name of the thread that encodes it.
    #[derive(Message)]
    #[message(codec = Codec::new(Self::encode, |name| Ok(Self(name.to_vec()))))]
    struct Witness(Vec<u8>);
    impl Witness {
        fn encode(&self, bytes: &mut Vec<u8>) -> Result<(), nuclear_ros::BoxError> {
            bytes.extend(std::thread::current().name().unwrap().bytes());
            Ok(())
        }
    }
    let (plant, folder) = capturing(Rig(|reactions| {
        reactions.on(|_: &Rig, _: Trigger<Witness>, plant: PlantHandle| {
            plant.shutdown();
            Err::<(), _>("no")
        });
    }));
    plant.emitter().send(Witness(vec![]));
    plant.without_signals().run().unwrap();
    let look = |(): &(), witness: Trigger<Witness>, (): ()| witness.0.clone();
    let thread = only_capture(&folder).rerun(&mut (), look).unwrap();
    assert!(
        thread.starts_with(b"capture"),
        "{:?}",
        str::from_utf8(&thread)
    );
}
