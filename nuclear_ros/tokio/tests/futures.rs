//! Reactions that return futures, on the plant's runtime and on the user's.

use nuclear_ros::tokio::{Async, SettleFutures, TokioWords};
use nuclear_ros::{Builder, DropReason, Emit, Failure, FailureKind, Message, PlantHandle};
use nuclear_ros::{PowerPlant, Probe, Reactions, Reactor, ReadyToStop, SteppedPlant};
use nuclear_ros::{Stopping, Trigger};
use std::future::pending;
use std::sync::Arc;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;
use tokio::runtime::{self, Runtime};
use tokio::sync::Semaphore;

const PATIENCE: Duration = Duration::from_secs(30);

#[derive(Message)]
struct Question(u32);

#[derive(Message)]
struct Answer(u32);

type Install = Box<dyn FnOnce(&mut Reactions<Oracle>) + Send + Sync>;

struct Oracle(Option<Install>);

impl Oracle {
    fn that(install: impl FnOnce(&mut Reactions<Self>) + Send + Sync + 'static) -> Self {
        Self(Some(Box::new(install)))
    }

    fn double(&self, question: Trigger<Question>) -> Async<Answer> {
        Async::new(async move { Answer(question.0 * 2) })
    }
}

impl Reactor for Oracle {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        self.0.take().unwrap()(reactions);
    }
}

struct Rig {
    plant: SteppedPlant,
    questions: Emit<Question>,
    answers: Probe<Answer>,
    failures: Probe<Failure>,
}

impl Rig {
    fn new(install: impl FnOnce(&mut Reactions<Oracle>) + Send + Sync + 'static) -> Self {
        Self::of(PowerPlant::builder().install(Oracle::that(install)))
    }

    fn of(builder: Builder) -> Self {
        let (answers, failures) = (Probe::new(), Probe::new());
        let builder = builder.install(answers.clone()).install(failures.clone());
        let questions = builder.emitter();
        let plant = builder.stepped().unwrap();
        Self {
            plant,
            questions,
            answers,
            failures,
        }
    }

    fn ask(&mut self, questions: impl IntoIterator<Item = u32>) {
        questions
            .into_iter()
            .for_each(|it| self.questions.send(Question(it)));
        self.plant.settle();
    }

    fn answers(&mut self) -> Vec<u32> {
        assert!(self.plant.settle_futures(PATIENCE));
        let mut answers: Vec<_> = self.answers.take().iter().map(|it| it.0).collect();
        answers.sort_unstable();
        answers
    }

    fn drops(&self) -> Vec<(DropReason, u64)> {
        self.plant.handle().statistics().remove(0).drops
    }
}

/// A runtime that runs nothing until the test drives it.
fn idle_runtime() -> Runtime {
    runtime::Builder::new_current_thread().build().unwrap()
}

#[test]
fn results_are_emitted_and_errors_and_panics_are_the_reactions_failures() {
    let react = |_: &Oracle, question: Trigger<Question>| {
        Async::new(async move {
            tokio::time::timeout(PATIENCE, tokio::task::yield_now())
                .await
                .unwrap();
            match question.0 {
                0 => Err("no idea"),
                1 => panic!("confused"),
                2 => Ok(None),
                other => Ok(Some(Answer(other))),
            }
        })
    };
    let mut rig = Rig::new(move |it| drop(it.on(react).named("ask")));
    for (question, kind, text) in [
        (0, FailureKind::Error, "Oracle::ask failed: no idea"),
        (1, FailureKind::Panic, "Oracle::ask panicked: confused"),
    ] {
        rig.ask([question, 2, 3]);
        assert_eq!(rig.answers(), [3]);
        let failures = rig.failures.take();
        let failures: Vec<_> = failures
            .iter()
            .map(|it| (it.kind, it.to_string()))
            .collect();
        assert_eq!(failures, [(kind, text.to_owned())]);
    }
    assert_eq!(rig.plant.handle().statistics()[0].failures, 2);
}

#[test]
fn a_reaction_hands_over_several_futures_beside_a_message() {
    let react = |_: &Oracle, _: Trigger<Question>| {
        let later = |number| Async::new(async move { Answer(number) });
        (Answer(0), vec![later(1), later(2)], Some(later(3)))
    };
    let mut rig = Rig::new(move |it| drop(it.on(react)));
    rig.ask([0]);
    assert_eq!(rig.answers(), [0, 1, 2, 3]);
}

#[test]
fn futures_are_bounded_hold_no_reactor_and_make_room_as_they_end() {
    let gate = Arc::new(Semaphore::new(0));
    let awaited = gate.clone();
    let react = move |_: &mut Oracle, question: Trigger<Question>| {
        let gate = awaited.clone();
        Async::new(async move { gate.acquire().await.map(|_| Answer(question.0)) })
    };
    let mut rig = Rig::new(|it| drop(it.on(react).max_futures(2)));
    rig.ask(0..5);
    assert_eq!(
        rig.drops(),
        [(DropReason::Refused("too many futures in flight"), 3)]
    );
    assert!(!rig.plant.settle_futures(Duration::ZERO));
    gate.add_permits(1);
    assert_eq!(rig.answers(), [0, 1]);
    rig.ask([5, 6]);
    assert_eq!(rig.answers(), [5, 6]);
}

#[test]
fn a_future_outlasts_its_reaction_on_the_users_runtime() {
    let runtime = idle_runtime();
    let handle = runtime.handle().clone();
    let mut rig = Rig::new(|it| drop(it.on(Oracle::double).on_runtime(handle).once()));
    rig.ask([4, 5]);
    assert!(!rig.plant.settle_futures(Duration::ZERO));
    runtime.block_on(tokio::task::yield_now());
    assert_eq!(rig.answers(), [8]);
}

#[test]
fn a_result_comes_from_the_source_of_its_task() {
    let sources = Arc::new(std::sync::Mutex::new(Vec::new()));
    let seen = sources.clone();
    let listener = Oracle::that(|it| {
        it.on(|_: &Oracle, _: Trigger<Answer>| ()).declare(|it| {
            it.precondition(move |cause: &mut nuclear_ros::extend::Cause| {
                seen.lock().unwrap().push(cause.origin());
                nuclear_ros::extend::Verdict::Admit
            });
        });
    });
    let left = Oracle::that(|it| drop(it.on(Oracle::double)));
    let mut rig = Rig::of(
        PowerPlant::builder()
            .install_in("left", left)
            .install(listener),
    );
    rig.ask([1]);
    assert_eq!(rig.answers(), [2]);
    assert_eq!(*sources.lock().unwrap(), ["left".into()]);
}

#[test]
fn shutdown_cancels_and_counts_the_futures() {
    let (alive, ended) = channel::<()>();
    let react = move |_: &Oracle, _: Trigger<Question>| {
        let alive = alive.clone();
        Async::<Answer>::new(async move {
            let _alive = alive;
            pending().await
        })
    };
    let runtime = runtime::Builder::new_multi_thread()
        .worker_threads(1)
        .build()
        .unwrap();
    let handle = runtime.handle().clone();
    let mut rig = Rig::new(|it| drop(it.on(react).on_runtime(handle)));
    rig.ask([1, 2]);
    rig.plant.handle().shutdown();
    rig.plant.settle();
    assert_eq!(rig.drops(), [(DropReason::ShuttingDown, 2)]);
    drop(rig);
    assert_eq!(
        ended.recv_timeout(PATIENCE),
        Err(RecvTimeoutError::Disconnected)
    );
}

#[test]
fn the_reactor_goes_with_its_plant_even_if_the_runtime_is_never_driven() {
    let (runtime, witness) = (idle_runtime(), Arc::new(()));
    let (handle, held) = (runtime.handle().clone(), witness.clone());
    let react = move |oracle: &Oracle, question: Trigger<Question>| {
        let _held = &held;
        oracle.double(question)
    };
    let mut rig = Rig::new(|it| drop(it.on(react).on_runtime(handle)));
    rig.ask([1]);
    drop(rig);
    assert_eq!(Arc::strong_count(&witness), 1);
}

#[test]
fn futures_for_a_runtime_that_is_gone_are_counted() {
    let handle = idle_runtime().handle().clone();
    let mut rig = Rig::new(|it| drop(it.on(Oracle::double).on_runtime(handle).max_futures(1)));
    rig.ask([1, 2]);
    assert!(rig.answers().is_empty());
    assert_eq!(
        rig.drops(),
        [(DropReason::Refused("its runtime has shut down"), 2)]
    );
}

#[test]
fn a_plant_runs_and_ends_within_asynchronous_code() {
    idle_runtime().block_on(async {
        let answer = Oracle(None).double(Trigger::new(Question(2))).await;
        let mut rig = Rig::new(|it| drop(it.on(Oracle::double)));
        rig.ask([answer.0]);
        assert_eq!(rig.answers(), [8]);
    });
}

#[test]
fn a_threaded_plant_chains_futures_and_waits_for_a_farewell() {
    let (said, heard) = channel();
    let oracle = Oracle::that(move |it| {
        it.delay_shutdown(PATIENCE * 2);
        it.on(|_: &Oracle| Question(0)).startup();
        let count = |_: &Oracle, question: Trigger<Question>, plant: PlantHandle| {
            Async::new(async move {
                let next = (question.0 < 1000).then(|| Question(question.0 + 1));
                next.ok_or_else(|| plant.shutdown()).ok()
            })
        };
        it.on(count).max_futures(1);
        it.on(move |_: &Oracle, _: Trigger<Stopping>| {
            let said = said.clone();
            Async::new(async move { said.send("farewell").map(|()| ReadyToStop) })
        });
    });
    let (ended, result) = channel();
    let builder = PowerPlant::builder().without_signals().install(oracle);
    std::thread::spawn(move || ended.send(builder.run().is_ok()));
    assert_eq!(result.recv_timeout(PATIENCE), Ok(true));
    assert_eq!(heard.try_recv(), Ok("farewell"));
}

#[test]
fn words_that_could_do_nothing_are_refused() {
    let oracle = Oracle::that(|it| {
        it.on(|_: &Oracle| ()).startup().max_futures(1);
        it.on(|_: &Oracle| Async::new(async {}))
            .startup()
            .max_futures(0);
    });
    let error = PowerPlant::builder()
        .install(oracle)
        .build()
        .unwrap_err()
        .to_string();
    assert!(
        error.contains("returns no `Async`") && error.contains("at least one"),
        "{error}"
    );
}

#[test]
fn a_pack_from_a_future_is_a_failure_and_not_lost() {
    use nuclear_ros::director::{Pack, Provide, Providers, Root};

    struct Walk;
    struct Legs;
    let mut rig = Rig::new(|it| {
        it.on(|_: &Oracle, _: Trigger<Question>| Root::request(Walk));
        it.provide(|_: &Oracle, _: Provide<Legs>| Answer(1));
        it.provide(|_: &Oracle, _: Provide<Walk>| {
            Async::new(async { Pack::<(Legs,)>::new().task(Legs) })
        });
    });
    rig.ask([0]);
    assert!(rig.answers().is_empty());
    let failure = rig.failures.take().remove(0).to_string();
    assert!(failure.ends_with("not from a future"), "{failure}");
}
