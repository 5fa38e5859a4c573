use std::time::Duration;

use nuclear_ros::bridge::{Bridge, Call, CallError, Reply, Request, Response, RosArgs, Serves};
use nuclear_ros::interfaces::RosService;
use nuclear_ros::srv::std_srvs::{Empty, SetBool, SetBoolRequest, SetBoolResponse};
use nuclear_ros::{
    Binding, Builder, Emit, PowerPlant, Probe, Reactions, Reactor, SteppedPlant, Trigger,
};

use crate::network::{Network, Number};

const TIMEOUT: Duration = Duration::from_millis(1005);
const INSTANT: Duration = Duration::from_nanos(1);

/// A plant that calls one service, and numbers its calls from 0.
pub(crate) struct Caller<S: RosService> {
    plant: SteppedPlant,
    calls: Emit<Call<S, usize>>,
    replies: Probe<Reply<S, usize>>,
    count: usize,
}

impl<S: RosService> Caller<S> {
    pub(crate) fn new(bridge: Bridge, service: &str) -> Self {
        let builder = PowerPlant::builder().stop_on_failure();
        let (calls, replies) = (builder.emitter(), Probe::new());
        let builder = builder.install(bridge.client::<S, usize>(service, TIMEOUT));
        Self {
            plant: builder.install(replies.clone()).stepped().unwrap(),
            calls,
            replies,
            count: 0,
        }
    }

    fn send(&mut self, request: S::Request) {
        self.calls.send(Call::tagged(request, self.count));
        self.count += 1;
        self.plant.settle();
    }

    fn replies(&mut self) -> Vec<(usize, Result<S::Response, CallError>)> {
        self.plant.settle();
        let replies = self.replies.take().into_iter();
        replies
            .map(|reply| (reply.call.tag, reply.result.clone()))
            .collect()
    }

    pub(crate) fn ask(&mut self, server: &mut SteppedPlant, request: S::Request) -> S::Response {
        self.send(request);
        server.settle();
        let [(_, result)] = self.replies().try_into().unwrap();
        result.unwrap()
    }
}

/// A reactor whose reactions a test binds.
struct Motors {
    bind: fn(&mut Reactions<Self>),
    kept: Vec<Request<SetBool>>,
}

impl Reactor for Motors {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        (self.bind)(reactions);
    }
}

impl Motors {
    fn with(bind: fn(&mut Reactions<Self>)) -> Builder {
        let kept = Vec::new();
        PowerPlant::builder().install(Self { bind, kept })
    }

    fn echo(&mut self, request: Request<SetBool>) -> Response<SetBool> {
        let message = request.data.to_string();
        request.respond(accepted(&message))
    }

    fn bind_echo(reactions: &mut Reactions<Self>) -> Binding<'_> {
        reactions.on(Self::echo).serves("enable")
    }

    fn echoing() -> Builder {
        Self::with(|reactions| _ = Self::bind_echo(reactions))
    }
}

fn set(data: bool) -> SetBoolRequest {
    SetBoolRequest { data }
}

fn accepted(message: &str) -> SetBoolResponse {
    let (success, message) = (true, message.to_owned());
    SetBoolResponse { success, message }
}

fn pair(server: Builder) -> (SteppedPlant, Caller<SetBool>) {
    let network = Network::default();
    let server = server.install(network.bridge()).stepped().unwrap();
    (server, Caller::new(network.bridge(), "enable"))
}

fn refusal(server: Builder) -> String {
    let (mut server, mut caller) = pair(server);
    let response = caller.ask(&mut server, set(true));
    assert!(!response.success);
    response.message
}

pub(crate) fn args(line: &str) -> RosArgs {
    let words = ["--ros-args"].into_iter().chain(line.split_whitespace());
    RosArgs::split(words).unwrap().0
}

#[test]
fn a_reaction_answers_and_each_call_gets_one_reply() {
    let (mut server, mut caller) = pair(Motors::echoing());
    caller.send(set(true));
    caller.send(set(false));
    server.settle();
    caller.plant.advance(TIMEOUT * 2);
    assert_eq!(
        caller.replies(),
        [(0, Ok(accepted("true"))), (1, Ok(accepted("false")))]
    );
}

#[test]
fn a_conversion_answers_and_emits() {
    let (network, numbers) = (Network::default(), Probe::<Number>::new());
    let bridge = network
        .bridge()
        .serve("enable", |request: Request<SetBool>| {
            (
                Number(request.data.into()),
                request.respond(accepted("done")),
            )
        });
    let builder = PowerPlant::builder()
        .install(bridge)
        .install(numbers.clone());
    let mut caller = Caller::<SetBool>::new(network.bridge(), "enable");
    let response = caller.ask(&mut builder.stepped().unwrap(), set(true));
    assert_eq!((response, numbers.take()[0].0), (accepted("done"), 1));
}

#[test]
fn a_kept_request_is_answered_later_and_out_of_order() {
    let server = Motors::with(|reactions| {
        let keep = |motors: &mut Motors, request: Request<SetBool>| motors.kept.push(request);
        reactions.on(keep).serves("enable");
        reactions.on(|motors: &mut Motors, number: Trigger<Number>| {
            Some(motors.kept.pop()?.respond(accepted(&number.0.to_string())))
        });
    });
    let numbers = server.emitter::<Number>();
    let (mut server, mut caller) = pair(server);
    caller.send(set(true));
    caller.send(set(true));
    server.settle();
    assert_eq!(caller.replies(), []);
    numbers.send(Number(7));
    numbers.send(Number(8));
    server.settle();
    assert_eq!(
        caller.replies(),
        [(1, Ok(accepted("7"))), (0, Ok(accepted("8")))]
    );
}

#[test]
fn an_error_a_panic_and_a_drop_reach_the_client_as_refusals() {
    type Answer = Result<Response<SetBool>, &'static str>;
    let failing = Motors::with(|reactions| {
        let fail = |_: &Motors, _: Request<SetBool>| Answer::Err("too hot");
        reactions.on(fail).serves("enable");
    });
    assert_eq!(refusal(failing), "too hot");
    let panicking = Motors::with(|reactions| {
        let fail = |_: &Motors, _: Request<SetBool>| -> Answer { panic!("on fire") };
        reactions.on(fail).serves("enable");
    });
    assert!(refusal(panicking).contains("on fire"));
    let silent = Motors::with(|reactions| {
        reactions
            .on(|_: &Motors, _: Request<SetBool>| {})
            .serves("enable");
    });
    assert_eq!(refusal(silent), "the server gave no response");
    assert!(refusal(Motors::echoing().switched_off("Motors")).contains("switched off"));
}

#[test]
fn a_request_that_is_displaced_from_the_queue_is_refused() {
    let server = Motors::with(|reactions| _ = Motors::bind_echo(reactions).keep_newest(1));
    let (mut server, mut caller) = pair(server);
    caller.send(set(true));
    caller.send(set(false));
    server.settle();
    let successes = caller.replies().into_iter();
    let successes = successes.map(|(tag, result)| (tag, result.unwrap().success));
    assert_eq!(Vec::from_iter(successes), [(0, false), (1, true)]);
}

#[test]
fn a_response_that_cannot_say_no_is_not_made_up() {
    let network = Network::default();
    let bridge = network.bridge().serve("reset", |_: Request<Empty>| {});
    let mut server = PowerPlant::builder().install(bridge).stepped().unwrap();
    let mut caller = Caller::<Empty>::new(network.bridge(), "reset");
    caller.send(Default::default());
    server.settle();
    caller.plant.advance(TIMEOUT);
    assert_eq!(caller.replies(), [(0, Err(CallError::TimedOut))]);
}

#[test]
fn each_call_times_out_on_the_plants_clock_and_a_late_response_is_ignored() {
    let (mut server, mut caller) = pair(Motors::echoing());
    let gap = Duration::from_millis(3);
    caller.send(set(true));
    caller.plant.advance(gap);
    caller.send(set(true));
    caller.plant.advance(TIMEOUT - gap - INSTANT);
    assert_eq!(caller.replies(), []);
    for (tag, wait) in [(0, INSTANT), (1, gap)] {
        caller.plant.advance(wait);
        assert_eq!(caller.replies(), [(tag, Err(CallError::TimedOut))]);
    }
    server.settle();
    assert_eq!(caller.replies(), []);
}

#[test]
fn a_call_waits_for_its_server_until_the_time_out() {
    let network = Network::default();
    let mut caller = Caller::<SetBool>::new(network.bridge(), "enable");
    caller.send(set(false));
    caller.plant.advance(TIMEOUT * 2);
    assert_eq!(caller.replies(), [(0, Err(CallError::NoServer))]);

    caller.send(set(true));
    caller.plant.advance(TIMEOUT / 2);
    let mut server = Motors::echoing()
        .install(network.bridge())
        .stepped()
        .unwrap();
    caller.plant.advance(Duration::from_millis(20));
    server.settle();
    assert_eq!(caller.replies(), [(1, Ok(accepted("true")))]);
}

#[test]
fn open_calls_are_bounded() {
    let mut caller = Caller::<SetBool>::new(Network::default().bridge(), "enable");
    (0..=1000).for_each(|_| caller.send(set(true)));
    assert_eq!(caller.replies(), [(1000, Err(CallError::TooMany))]);
    caller.plant.advance(TIMEOUT);
    assert_eq!(caller.replies().len(), 1000);
    caller.send(set(true));
    assert_eq!(caller.replies(), []);
}

#[test]
fn remappings_apply_to_both_ends_and_the_graph_shows_them() {
    let network = Network::default();
    let rules = args("-r rostopic://enable:=no -r rosservice://enable:=~/power");
    let server = Motors::echoing().install(network.bridge().ros_args(rules));
    let mut server = server.stepped().unwrap();
    let bridge = network.bridge().ros_args(args("-r motors:=/node/power"));
    let mut caller = Caller::<SetBool>::new(bridge, "motors");
    assert_eq!(caller.ask(&mut server, set(true)), accepted("true"));

    let graph = |plant: &SteppedPlant| format!("{:?}", plant.handle().graph());
    assert!(graph(&server).contains("\"enable\""));
    assert!(graph(&caller.plant).contains("call /node/power"));
}

#[test]
fn a_mistake_in_the_binding_fails_the_build() {
    let bridge = || Network::default().bridge();
    let bad_name = Motors::with(|reactions| _ = reactions.on(Motors::echo).serves("a-b"));
    let no_name = Motors::with(|reactions| _ = reactions.on(Motors::echo));
    let no_request = Motors::with(|reactions| _ = reactions.on(|_: &Motors| {}).serves("a"));
    let no_time = bridge().client::<SetBool, ()>("a", Duration::ZERO);
    for (builder, cause) in [
        (Motors::echoing(), "needs a `Bridge`"),
        (
            bad_name.install(bridge()),
            "`a-b` is not a valid service name",
        ),
        (no_name.install(bridge()), "`.serves(\"name\")`"),
        (no_request.install(bridge()), "needs a `Request<S>`"),
        (PowerPlant::builder().install(no_time), "time-out of /a"),
    ] {
        let refusal = builder.build().unwrap_err().to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
}
