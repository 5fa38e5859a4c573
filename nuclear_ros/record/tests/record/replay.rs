//! Messages that are recorded and played again.

use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use nuclear_ros::config::{Layers, Settings, Value};
use nuclear_ros::record::{self, Player, Recorder, Track};
use nuclear_ros::{
    Builder, ConfigWords, Configuration, Message, PowerPlant, Probe, Reactions, Reactor,
    ReadyToStop, Stopping, Time, TimeTravel, Trigger, With,
};
use serde::{Deserialize, Serialize};

use crate::rover::*;

#[derive(Serialize, Deserialize)]
struct Gains {
    gain: f32,
    offset: f32,
}

#[derive(Clone, Debug, PartialEq, Message)]
struct Step(String);

/// Says all that happens to it, so that any change of order shows.
struct Pilot;

impl Reactor for Pilot {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        let configure = |_: &Self, it: Configuration<Gains>, now: Time| {
            Step(format!("{now} gains {} {}", it.gain, it.offset))
        };
        let configure = reactions.on(configure).configuration("pilot.yaml");
        configure.defaults("{gain: 1, offset: 0}");
        let start = |_: &Self, range: With<Range>| Step(format!("start {:?}", *range));
        reactions.on(start).startup();
        reactions
            .on(|_: &Self, range: Trigger<Range>, now: Time| Step(format!("{now} {:?}", *range)));
        let tick = |_: &Self, range: With<Range>, stopping: Option<With<Stopping>>| {
            let ready = stopping.map(|_| ReadyToStop);
            (Step(format!("tick {:?}", *range)), ready)
        };
        reactions.on(tick).every(ms(25));
        reactions.delay_shutdown(ms(1000));
        reactions.on(|_: &Self, _: Trigger<Stopping>, now: Time| Step(format!("{now} stopping")));
    }
}

fn piloted(plant: Builder) -> (Builder, Probe<Step>) {
    let steps = Probe::new();
    (plant.install(Pilot).install(steps.clone()), steps)
}

fn replayed_steps(plant: Builder, path: &Path) -> Vec<Step> {
    let player = Player::open(path).unwrap().track(Sonar::track());
    let (plant, steps) = piloted(plant.install(player));
    plant.run().unwrap();
    taken(&steps)
}

fn layer(folder: &Path, yaml: &str) -> Layers {
    fs::write(folder.join("pilot.yaml"), yaml).unwrap();
    Layers::empty().folder(folder).unwatched()
}

#[test]
fn a_replay_repeats_each_step_with_its_settings_its_clock_and_its_shutdown() {
    let (folder, path) = new_path();
    let plant = virtual_plant().provide(layer(folder.path(), "gain: 0.1"));
    let (plant, steps) = piloted(plant.install(Sonar::default()));
    let recorder = Recorder::new(&path).message::<Range>().settings();
    let mut plant = plant.install(recorder).stepped().unwrap();
    plant.advance(ms(103));
    let settings = Settings::of(plant.handle());
    (settings.set("a test", [("pilot.offset", Value::Float(2.5))])).unwrap();
    for seconds in [1_700_000_000, 5] {
        plant.advance(ms(1000));
        let time = Time::ZERO + Duration::from_secs(seconds);
        plant.handle().clock().travel(time, TimeTravel::Relative);
    }
    plant.advance(ms(100));
    plant.shutdown().unwrap();

    let recorded = taken(&steps);
    for step in ["0.103000000 gains 0.1 2.5", "5.100000000 stopping"] {
        assert!(recorded.contains(&Step(step.into())), "{step}");
    }
    assert_eq!(replayed_steps(virtual_plant(), &path), recorded);
    assert_eq!(Player::open(&path).unwrap().duration(), ms(2225));
}

#[test]
fn todays_files_win_over_recorded_settings() {
    let (folder, path) = new_path();
    let plant = virtual_plant().provide(layer(folder.path(), "{gain: 2, offset: 3}"));
    let plant = plant.install(Recorder::new(&path).message::<Range>().settings());
    run_for(ms(10), piloted(plant.install(Sonar::default())).0);

    let plant = virtual_plant().provide(layer(folder.path(), "gain: 7"));
    assert_eq!(replayed_steps(plant, &path)[0].0, "0.000000000 gains 7 3");
}

#[test]
fn a_run_on_real_threads_replays_with_its_sources_and_its_time_of_day() {
    let (_folder, path) = new_path();
    let plant = PowerPlant::builder().without_signals();
    let (emit, heard) = (plant.emitter::<Range>(), Probe::<Heard>::new());
    let plant = plant.install(Recorder::new(&path).message::<Range>());
    let plant = plant.install(Listener).install(heard.clone());
    let plant = plant.build().unwrap();
    let (handle, before) = (plant.handle().clone(), plant.handle().clock().now());
    let running = std::thread::spawn(|| plant.run());
    for (millimetres, source) in (0..50).zip(["left", "right"].iter().cycle()) {
        emit.in_source(*source).send(Range { millimetres });
    }
    handle.shutdown();
    running.join().unwrap().unwrap();
    let after = handle.clock().now();

    let player = Player::open(&path).unwrap().message::<Range>();
    let (heard, _) = play::<Heard>(virtual_plant().install(player).install(Listener));
    assert_eq!(heard.len(), 50);
    for (index, Heard(millimetres, time, source)) in heard.into_iter().enumerate() {
        assert_eq!(millimetres as usize, index);
        assert_eq!(source.name(), Some(["left", "right"][index % 2]));
        assert!((before..=after).contains(&time), "{time}");
    }
}

#[test]
fn a_window_plays_only_its_part_and_what_is_latched() {
    let (_folder, path) = new_path();
    record_sonar(&path, ms(3000));
    let window = || Player::open(&path).unwrap().start(ms(2005)).end(ms(2030));
    assert_eq!(ranges(window()).0, [201, 202, 203]);

    let player = window().track(Sonar::track().latched());
    let (heard, _) = play::<Heard>(virtual_plant().install(player).install(Listener));
    let heard = Vec::from_iter(heard.iter().map(|it| (it.0, it.1 - Time::ZERO)));
    assert_eq!(heard[..2], [(200, ms(2005)), (201, ms(2010))]);
}

#[test]
fn a_rate_holds_either_clock_back() {
    let (_folder, path) = new_path();
    record_sonar(&path, ms(400));
    for plant in [virtual_plant(), PowerPlant::builder().without_signals()] {
        let player = Player::open(&path).unwrap().message::<Range>().rate(4.0);
        let began = Instant::now();
        assert_eq!(play::<Range>(plant.install(player)).0.len(), 41);
        assert!(began.elapsed() >= ms(99));
    }
}

#[test]
fn a_bad_window_or_rate_fails_the_build() {
    let (_folder, path) = new_path();
    record_sonar(&path, ms(100));
    let player = || Player::open(&path).unwrap();
    for (player, cause) in [
        (
            player().start(ms(200)),
            "lasts 100.000ms, so it cannot start",
        ),
        (player().start(ms(20)).end(ms(10)), "comes before the start"),
        (player().rate(0.0), "the rate must be positive"),
        (player().rate(f64::NAN), "the rate must be positive"),
    ] {
        let error = virtual_plant().install(player).build().unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn more_messages_in_one_instant_than_a_queue_holds_all_arrive() {
    let (_folder, path) = new_path();
    let plant = virtual_plant().install(Recorder::new(&path).message::<Range>());
    let emit = plant.emitter::<Range>();
    let plant = plant.stepped().unwrap();
    (0..500).for_each(|millimetres| emit.send(Range { millimetres }));
    plant.shutdown().unwrap();

    let player = Player::open(&path).unwrap().track(Sonar::track());
    let plant = virtual_plant().queue_limit(20).install(player);
    assert_eq!(play::<Heard>(plant.install(Listener)).0.len(), 500);
}

#[derive(Clone, Debug, PartialEq, Message, Serialize, Deserialize)]
#[message(name = "Range", codec = record::msgpack().version(2))]
struct NewRange {
    metres: f32,
}

#[test]
fn another_version_is_refused_by_name_unless_it_is_migrated() {
    let (_folder, path) = new_path();
    record_sonar(&path, ms(20));
    let player = Player::open(&path).unwrap().message::<NewRange>();
    let error = virtual_plant().install(player).build().unwrap_err();
    let cause = "it holds version 1 of Range, and this program has version 2: convert the older";
    assert!(error.to_string().contains(cause), "{error}");

    let track = Track::new().migrate(|old: Range| NewRange {
        metres: old.millimetres as f32 / 1000.0,
    });
    let player = Player::open(&path).unwrap().track(track);
    let (ranges, _) = play::<NewRange>(virtual_plant().install(player));
    assert_eq!(
        ranges,
        [0.0, 0.001, 0.002].map(|metres| NewRange { metres })
    );
}

#[test]
fn a_type_that_changed_without_a_new_version_ends_the_replay_with_an_error() {
    #[derive(Clone, Message, Serialize, Deserialize)]
    #[message(name = "Range", codec = record::msgpack())]
    struct Changed {
        metres: f32,
    }

    let (_folder, path) = new_path();
    record_sonar(&path, ms(20));
    let player = Player::open(&path).unwrap().message::<Changed>();
    let error = virtual_plant().stop_on_failure().install(player).run();
    let error = error.unwrap_err().to_string();
    assert!(error.contains("(Range) at 0.000000000 s"), "{error}");
    assert!(error.contains("missing field `metres`"), "{error}");
}

#[test]
fn a_codec_that_panics_costs_a_recording_one_message_and_ends_a_replay() {
    let (_folder, path) = new_path();
    let picky = |range: &Range| {
        assert_ne!(range.millimetres, 1);
        *range
    };
    let recorder = Recorder::new(&path).track(Track::stored_as(picky, Ok));
    let (counters, heard) = (recorder.counters(), Probe::<Heard>::new());
    let plant = virtual_plant().install(recorder).install(Sonar::default());
    run_for(ms(30), plant.install(Listener).install(heard.clone()));
    assert_eq!((heard.take().len(), counters.read().lost), (4, 1));

    let picky = |range: Range| {
        assert_ne!(range.millimetres, 2);
        Ok(range)
    };
    let player = Player::open(&path).unwrap();
    let player = player.track(Track::stored_as(|range: &Range| *range, picky));
    let (ranges, ended) = play::<Range>(virtual_plant().install(player));
    let error = ended.error.as_ref().unwrap().to_string();
    assert!(
        ranges.len() == 1 && error.ends_with("its codec panicked"),
        "{error}"
    );
}

#[test]
fn a_type_with_no_codec_needs_a_stored_form() {
    let (_folder, path) = new_path();
    for (recorder, cause) in [
        (
            Recorder::new(&path).message::<Heard>(),
            "Heard has no codec",
        ),
        (
            (Recorder::new(&path).message::<Range>()).message::<NewRange>(),
            "two of its messages are called Range",
        ),
    ] {
        let error = virtual_plant().install(recorder).build().unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }

    let to = |step: &Step| Range {
        millimetres: step.0.len() as u32,
    };
    let track = || Track::stored_as(to, |it| Ok(Step("x".repeat(it.millimetres as usize))));
    let plant = virtual_plant().install(Recorder::new(&path).track(track()));
    plant.emitter().send(Step("abc".into()));
    run_for(ms(1), plant);
    let player = Player::open(&path).unwrap().track(track());
    let (steps, _) = play::<Step>(virtual_plant().install(player));
    assert_eq!(steps, [Step("xxx".into())]);
}
