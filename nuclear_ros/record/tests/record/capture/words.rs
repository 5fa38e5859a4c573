//! Each kind of parameter comes back as it was.

use super::*;
use crate::logs::logged;
use nuclear_ros::extend::{Cause, Declaration, Input, Value};
use nuclear_ros::record::capture::{Restore, Saved};
use nuclear_ros::{BoxError, BySource, Codec, ConfigWords, Configuration, DropReason, Emit};
use nuclear_ros::{Interpolate, Interpolated, Last, MaxAge, Nearest, Source, Store, Time, With};
use std::time::Duration;

#[derive(Debug, PartialEq, Message, Serialize, Deserialize)]
#[message(stamp = Time::from_nanos(self.at), codec = record::msgpack())]
struct Frame {
    at: i64,
}

#[derive(Debug, PartialEq, Message, Serialize, Deserialize)]
#[message(stamp = Time::from_nanos(self.at), codec = record::msgpack())]
struct Head {
    at: i64,
    pan: f64,
}

impl Interpolate for Head {
    fn interpolate(&self, later: &Self, fraction: f64) -> Self {
        let pan = self.pan + (later.pan - self.pan) * fraction;
        Self { pan, ..*self }
    }
}

#[derive(Debug, Serialize, Deserialize)]
struct Gains {
    pan: f32,
    modes: Vec<Option<String>>,
}

/// Each of its reactions fails with a description of its arguments.
struct Teller;

impl Reactor for Teller {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.on(Self::tell);
    }
}

impl Teller {
    #[allow(clippy::too_many_arguments)]
    fn tell(
        &self,
        frame: Trigger<Frame>,
        newest: With<Head>,
        absent: Option<With<Order>>,
        present: Option<MaxAge<1, With<Head>>>,
        window: Last<5, With<Head>>,
        nearest: Nearest<Head>,
        blend: MaxAge<1, Interpolated<Head>>,
        each: BySource<Head>,
        source: Source,
        time: Time,
        store: Store<Head>,
        shares: Emit<Share>,
    ) -> Result<(), String> {
        shares.send(Share(window.len() as u32));
        let (first, second) = (
            (frame, newest, absent, present),
            (window, nearest, blend, each),
        );
        Err(format!(
            "{first:?} {second:?} {source} {time} {:?}",
            store.get()
        ))
    }
}

const TOLD: &str = "(Frame { at: 125 }, Head { at: 200, pan: 3.0 }, None, \
    Some(MaxAge(Head { at: 200, pan: 3.0 }))) \
    (Last([Head { at: 100, pan: 1.0 }, Head { at: 200, pan: 3.0 }]), \
    Nearest { message: Head { at: 100, pan: 1.0 }, gap: 25ns }, \
    MaxAge(Interpolated { value: Head { at: 100, pan: 1.5 }, gap: 25ns }), \
    BySource([(Source(None), Head { at: 100, pan: 1.0 }), \
    (Source(Some(\"right\")), Head { at: 200, pan: 3.0 })])) \
    left 0.000000300 Some(Head { at: 200, pan: 3.0 })";

#[test]
fn every_built_in_word_comes_back_as_it_was() {
    let (plant, folder) = capturing(Teller);
    let (frames, heads) = (plant.emitter(), plant.emitter());
    let mut plant = plant.stepped().unwrap();
    plant.advance(Duration::from_nanos(300));
    heads.send(Head { at: 100, pan: 1.0 });
    heads.in_source("right").send(Head { at: 200, pan: 3.0 });
    frames.in_source("left").send(Frame { at: 125 });
    plant.settle();

    let capture = only_capture(&folder);
    assert_eq!(capture.cause(), TOLD);
    assert_eq!(
        capture.rerun(&mut Teller, Teller::tell).unwrap(),
        Err(TOLD.to_owned())
    );
    assert_eq!(capture.emitted::<Share>(), [Share(2).into()]);
}

/// The fixture was written by the test above, in the first release.
#[test]
fn a_capture_in_format_1_runs_again() {
    let file = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/tests/fixtures/format-1.capture.mcap"
    );
    let told = Capture::open(file)
        .unwrap()
        .rerun(&mut Teller, Teller::tell);
    assert_eq!(told.unwrap(), Err(TOLD.to_owned()));
}

#[test]
fn a_window_of_triggers_and_empty_words_come_back() {
    fn tell(
        _: &Rig,
        orders: Last<2, Trigger<Order>>,
        frame: Option<Trigger<Frame>>,
        heads: Option<BySource<Head>>,
        store: Option<Store<Head>>,
    ) -> Result<(), String> {
        let store = store.map(|store| store.get());
        match orders.newest().0.as_str() {
            "c" => Err(format!("{orders:?} {frame:?} {heads:?} {store:?}")),
            _ => Ok(()),
        }
    }
    let (plant, folder) = capturing(Rig(|reactions| _ = reactions.on(tell)));
    run_orders(plant, &["a", "b", "c"]);
    let told = only_capture(&folder).rerun(&mut Rig(|_| ()), tell).unwrap();
    let expected = r#"Last([Order("b"), Order("c")]) None Some(BySource([])) Some(None)"#;
    assert_eq!(told.unwrap_err(), expected);
}

#[test]
fn a_configuration_comes_back_without_its_files() {
    fn tell(_: &mut Rig, gains: Configuration<Gains>) -> Result<(), String> {
        Err(format!("{:?}", *gains))
    }
    let (plant, folder) = capturing(Rig(|reactions| {
        let binding = reactions.on(tell).configuration("gains.yaml");
        binding.defaults("pan: 0.1\nmodes: ['true', null]");
    }));
    plant.stepped().unwrap().settle();
    let told = only_capture(&folder).rerun(&mut Rig(|_| ()), tell).unwrap();
    assert_eq!(
        told.unwrap_err(),
        r#"Gains { pan: 0.1, modes: [Some("true"), None] }"#
    );
}

#[test]
fn a_word_of_the_users_joins_in() {
    struct Uptime(Duration);
    impl Input for Uptime {
        type State = nuclear_ros::Clock;

        fn bind(declaration: &mut Declaration) -> Self::State {
            declaration.plant().clock().clone()
        }

        fn fetch(clock: &Self::State, _: &mut Cause) -> Result<Self, DropReason> {
            Ok(Self(clock.timer_time() - Time::ZERO))
        }

        fn values(&self, keep: &mut dyn FnMut(Value)) {
            keep(Value::Duration(self.0));
        }
    }
    impl Restore for Uptime {
        fn restore(saved: &mut Saved<'_>) -> Result<Self, BoxError> {
            saved.duration().map(Self)
        }
    }
    const PERIOD: Duration = Duration::from_secs(7);
    let (plant, folder) = capturing(Rig(|reactions| {
        reactions
            .on(|_: &Rig, _: Uptime| Err::<(), _>("no"))
            .every(PERIOD);
    }));
    plant.stepped().unwrap().advance(PERIOD);
    let uptime = only_capture(&folder).rerun(&mut (), |(): &(), uptime: Uptime| uptime.0);
    assert_eq!(uptime.unwrap(), PERIOD);
}

#[test]
fn what_cannot_be_encoded_is_named_and_the_rest_is_saved() {
    #[derive(Message)]
    #[message(codec = Codec::new(|_, _| panic!("in the codec"), |_| Ok(Self)))]
    struct Hostile;

    let (plant, folder) = capturing(Rig(|reactions| {
        reactions
            .on(|_: &Rig, _: Trigger<Order>, _: With<Share>, _: With<Hostile>| Err::<(), _>("no"));
    }));
    plant.emitter().send(Share(1));
    plant.emitter().send(Hostile);
    plant.emitter().send(order("kept"));
    let (_, log) = logged(|| plant.stepped().unwrap().settle());
    let advice = "Share has no codec: derive Serialize and Deserialize for it, and add \
                  `#[message(codec = record::msgpack())]`";
    let lacks = "the capture of Rig::closure lacks parameter";
    assert!(
        log.contains(&format!("{lacks} 2, With<Share>: {advice}")),
        "{log:?}"
    );
    assert!(log.contains(&format!(
        "{lacks} 3, With<Hostile>: Hostile could not be encoded: its codec panicked"
    )));

    let capture = only_capture(&folder);
    let error = capture.rerun(&mut (), |(): &(), (): (), _: With<Share>, (): ()| ());
    assert!(error.unwrap_err().to_string().ends_with(advice));
    let look = |(): &(), order: Trigger<Order>, (): (), (): ()| order.0.clone();
    assert_eq!(capture.rerun(&mut (), look).unwrap(), "kept");
}
