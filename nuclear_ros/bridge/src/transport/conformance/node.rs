//! All that a bridge builds on topics and services, as another node sees it.

use std::sync::mpsc::{Receiver, channel};
use std::thread;
use std::time::{Duration, Instant};

use nuclear_ros_config::{ConfigWords, Configuration, positive};
use nuclear_ros_core::{Emit, Message, PowerPlant, Probe, Reactions, Reactor, SteppedPlant};
use nuclear_ros_core::{Time, TimeTravel};
use nuclear_ros_interfaces::msg::diagnostic_msgs::DiagnosticArray;
use nuclear_ros_interfaces::msg::geometry_msgs::TransformStamped;
use nuclear_ros_interfaces::msg::rcl_interfaces::{Log, Parameter, ParameterEvent, ParameterType};
use nuclear_ros_interfaces::msg::{rosgraph_msgs, tf2_msgs::TFMessage};
use nuclear_ros_interfaces::srv::rcl_interfaces::*;
use nuclear_ros_interfaces::srv::std_srvs::{SetBool, SetBoolRequest, SetBoolResponse};
use nuclear_ros_interfaces::srv::type_description_interfaces::*;
use nuclear_ros_interfaces::{RosMessage, RosService};
use nuclear_ros_observe::Logger;
use serde::{Deserialize, Serialize};

use super::network::{LATCHED, Network, PATIENCE, encoded};
use crate::transport::{Endpoint, Node, Publisher, Subscription};
use crate::{
    Bridge, Call, CallError, Error, Qos, Reply, Request, Response, RosArgs, Serves, Transforms,
};

for_each_transport![
    a_reaction_serves_and_its_failure_reaches_the_client,
    a_call_waits_for_its_server_and_gets_a_reply_or_a_time_out,
    a_parameter_reaches_the_struct_or_is_refused_with_the_reason,
    the_types_in_use_are_described,
    a_late_subscriber_gets_the_log,
    simulated_time_follows_the_clock_forwards_and_back,
    diagnostics_give_each_reactions_rate,
    transforms_go_out_and_come_in,
];

#[derive(Default, Serialize, Deserialize)]
struct Settings {
    #[serde(deserialize_with = "positive")]
    watts: f64,
}

#[derive(Default)]
struct Heater {
    watts: f64,
}

struct Tick(Time);

impl Message for Tick {}

impl Reactor for Heater {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        let configure = |heater: &mut Self, new: Configuration<Settings>| heater.watts = new.watts;
        let binding = reactions.on(configure).configuration("heater.yaml");
        binding.defaults("watts: 500");
        reactions.on(Self::switch).serves("switch");
        let tick = |_: &Self, now: Time| Tick(now);
        reactions.on(tick).named("tick").at_rate(10.0);
    }
}

impl Heater {
    fn switch(&self, request: Request<SetBool>) -> Result<Response<SetBool>, &'static str> {
        let message = format!("{} W", self.watts);
        let success = request.data.then_some(true).ok_or("it stays on")?;
        Ok(request.respond(SetBoolResponse { success, message }))
    }
}

/// A stepped plant with a heater, and a bare node beside it. All names are in one namespace.
struct Scene {
    plant: SteppedPlant,
    calls: Emit<Call<SetBool>>,
    replies: Probe<Reply<SetBool>>,
    peer: Box<dyn Node>,
    namespace: String,
}

struct Inbox<R>(Receiver<R>, #[expect(dead_code)] Box<dyn Subscription>);

const RELAY_TIMEOUT: Duration = Duration::from_secs(3600);

impl Scene {
    fn new(network: &Network, extend: impl FnOnce(Bridge) -> Bridge) -> Self {
        let namespace = network.name.clone();
        let mut line = format!("--ros-args --disable-stdout-logs -r __ns:={namespace}");
        for topic in "rosout clock diagnostics tf tf_static parameter_events".split(' ') {
            line += &format!(" -r /{topic}:={topic}");
        }
        let (args, _) = RosArgs::split(line.split(' ')).unwrap();
        let bridge = Bridge::new("heater").ros_args(args);
        let bridge = bridge.transport(network.transport.clone());
        let bridge = bridge.client::<SetBool, ()>("relay", RELAY_TIMEOUT);
        let (builder, replies) = (PowerPlant::builder(), Probe::new());
        let calls = builder.emitter();
        let builder = builder.install(extend(bridge)).install(Heater::default());
        Self {
            plant: builder.install(replies.clone()).stepped().unwrap(),
            calls,
            replies,
            peer: network.node(),
            namespace,
        }
    }

    fn topic<R: RosMessage>(&self, name: &str, qos: Qos) -> Endpoint {
        Endpoint::new(format!("{}/{name}", self.namespace), R::ROS_TYPE, qos)
    }

    fn service<S: RosService>(&self, name: &str) -> Endpoint {
        let name = format!("{}/{name}", self.namespace);
        Endpoint::new(name, S::ROS_TYPE, Qos::default())
    }

    fn inbox<R: RosMessage>(&self, name: &str, qos: Qos) -> Inbox<R> {
        let (sender, messages) = channel();
        let hear = Box::new(move |payload: Vec<u8>| _ = sender.send(R::decode(&payload).unwrap()));
        let subscription = self.peer.subscribe(&self.topic::<R>(name, qos), hear);
        Inbox(messages, subscription.unwrap())
    }

    fn outbox<R: RosMessage>(&self, name: &str, qos: Qos) -> Result<Box<dyn Publisher>, Error> {
        (self.peer).advertise(&self.topic::<R>(name, qos), Box::new(drop))
    }

    /// Lets the plant work until `poll` gives something.
    fn until<T>(&mut self, mut poll: impl FnMut(&mut Self) -> Option<T>) -> T {
        let deadline = Instant::now() + PATIENCE;
        loop {
            self.plant.settle();
            if let Some(found) = poll(self) {
                return found;
            }
            assert!(Instant::now() < deadline, "it never happened");
            thread::sleep(Duration::from_millis(5));
        }
    }

    /// Like [`until`](Self::until), while the plant's time passes.
    fn in_time<T>(&mut self, mut poll: impl FnMut(&mut Self) -> Option<T>) -> T {
        self.until(|scene| {
            scene.plant.advance(Duration::from_millis(100));
            poll(scene)
        })
    }

    fn ask<S: RosService>(&mut self, name: &str, request: &S::Request) -> S::Response {
        let client = self.peer.client(&self.service::<S>(name)).unwrap();
        self.until(|_| client.server_is_ready().then_some(()));
        let (sender, response) = channel();
        let hear = Box::new(move |payload: &[u8]| _ = sender.send(S::Response::decode(payload)));
        let _call = client.call(&encoded(request), hear).unwrap();
        self.until(|_| response.try_recv().ok()).unwrap()
    }

    fn switch(&mut self, data: bool) -> (bool, String) {
        let response = self.ask::<SetBool>("switch", &SetBoolRequest { data });
        (response.success, response.message)
    }

    /// Returns the reason for a refusal.
    fn set_watts(&mut self, watts: f64) -> String {
        let mut parameter = Parameter::default();
        parameter.value.r#type = ParameterType::PARAMETER_DOUBLE;
        (parameter.name, parameter.value.double_value) = ("heater.watts".to_owned(), watts);
        let parameters = vec![parameter];
        let request = SetParametersRequest { parameters };
        let mut response = self.ask::<SetParameters>("heater/set_parameters", &request);
        response.results.remove(0).reason
    }
}

fn a_reaction_serves_and_its_failure_reaches_the_client(network: &Network) {
    let mut scene = Scene::new(network, |bridge| bridge);
    assert_eq!(scene.switch(true), (true, "500 W".to_owned()));
    assert_eq!(scene.switch(false), (false, "it stays on".to_owned()));
}

fn a_call_waits_for_its_server_and_gets_a_reply_or_a_time_out(network: &Network) {
    let mut scene = Scene::new(network, |bridge| bridge);
    for data in [false, true] {
        scene.calls.send(Call::new(SetBoolRequest { data }));
    }
    scene.plant.settle();

    let closed = SetBoolResponse {
        success: true,
        message: "closed".to_owned(),
    };
    let response = encoded(&closed);
    let answer_only_true = Box::new(move |request: &[u8], reply: crate::transport::Reply| {
        if SetBoolRequest::decode(request).unwrap().data {
            reply.send(&response).unwrap();
        }
    });
    let relay = scene.service::<SetBool>("relay");
    let _server = scene.peer.serve(&relay, answer_only_true).unwrap();
    let reply = scene.in_time(|scene| scene.replies.take().pop());
    assert_eq!(
        (reply.call.request.data, &reply.result),
        (true, &Ok(closed))
    );

    let clock = scene.plant.handle().clock();
    clock.travel(clock.now() + RELAY_TIMEOUT, TimeTravel::Absolute);
    let reply = scene.in_time(|scene| scene.replies.take().pop());
    assert_eq!(reply.result, Err(CallError::TimedOut));
}

fn a_parameter_reaches_the_struct_or_is_refused_with_the_reason(network: &Network) {
    let mut scene = Scene::new(network, |bridge| bridge);
    let listed = ListParametersRequest::default();
    let listed = scene.ask::<ListParameters>("heater/list_parameters", &listed);
    assert!(listed.result.names.contains(&"heater.watts".to_owned()));

    let events = scene.inbox::<ParameterEvent>("parameter_events", Qos::default());
    let mut watts = 0.0;
    let change = scene.until(|scene| {
        watts += 1.0;
        assert_eq!(scene.set_watts(watts), "");
        events.0.try_recv().ok()?.changed_parameters.pop()
    });
    assert_eq!(change.name, "heater.watts");
    assert_eq!(scene.set_watts(-1.0), "watts must be positive, found -1.0");
    assert_eq!(scene.switch(true).1, format!("{watts} W"));

    let names = vec![change.name];
    let read = scene.ask::<GetParameters>("heater/get_parameters", &GetParametersRequest { names });
    assert_eq!(read.values[0].double_value, watts);
}

fn the_types_in_use_are_described(network: &Network) {
    let request = GetTypeDescriptionRequest {
        type_hash: SetBool::ROS_TYPE.hash().to_owned(),
        ..GetTypeDescriptionRequest::default()
    };
    let mut scene = Scene::new(network, |bridge| bridge);
    let response = scene.ask::<GetTypeDescription>("heater/get_type_description", &request);
    let described = response.type_description.type_description;
    assert_eq!(described.type_name, "std_srvs/srv/SetBool");
}

fn a_late_subscriber_gets_the_log(network: &Network) {
    Logger::new().during(|| {
        let mut scene = Scene::new(network, |bridge| bridge);
        tracing::warn!(target: "heater", "too hot");
        let logs = scene.inbox::<Log>("rosout", LATCHED);
        let log = scene.until(|_| logs.0.try_iter().find(|log| log.msg == "too hot"));
        let logger = format!("{}.heater", &network.name[1..]);
        assert_eq!((log.level, log.name), (Log::WARN, logger));
    });
}

fn simulated_time_follows_the_clock_forwards_and_back(network: &Network) {
    let mut scene = Scene::new(network, |bridge| bridge.use_sim_time(true));
    let ticks = scene.outbox::<rosgraph_msgs::Clock>("clock", Qos::default());
    let ticks = ticks.unwrap();
    for seconds in [500, 501, 2] {
        let time = Time::ZERO + Duration::from_secs(seconds);
        let tick = encoded(&rosgraph_msgs::Clock { clock: time.into() });
        scene.until(|scene| {
            ticks.publish(&tick).unwrap();
            (scene.plant.handle().clock().now() == time).then_some(())
        });
    }
}

fn diagnostics_give_each_reactions_rate(network: &Network) {
    let mut scene = Scene::new(network, Bridge::diagnostics);
    let reports = scene.inbox::<DiagnosticArray>("diagnostics", Qos::default());
    // The first covers only a part of a second.
    let [_, report] = [(); 2].map(|()| scene.in_time(|_| reports.0.try_recv().ok()));
    let mut statuses = report.status.iter();
    let tick = statuses.find(|status| status.name.ends_with("Heater::tick"));
    assert_eq!(tick.unwrap().message, "10.0 Hz");
}

fn link(parent: &str, child: &str, at: Time) -> TransformStamped {
    let mut link = TransformStamped::default();
    link.header.stamp = at.into();
    (link.header.frame_id, link.child_frame_id) = (parent.to_owned(), child.to_owned());
    link.transform.translation.x = 1.0;
    link
}

fn transforms_go_out_and_come_in(network: &Network) {
    let mut scene = Scene::new(network, |bridge| {
        bridge
            .static_transforms([link("base", "camera", Time::ZERO)])
            .export_transforms(|tick: &Tick| [link("odom", "base", tick.0)])
            .import_transforms()
    });
    let placements = match scene.outbox::<TFMessage>("tf_static", LATCHED) {
        // tests/interop/test_node.py builds a stand-in for such a ROS, and checks the same.
        Err(Error::TypeSupport { .. }) => return eprintln!("SKIPPED: this ROS has no tf2_msgs"),
        opened => opened.unwrap(),
    };
    for (topic, qos, child) in [
        ("tf_static", LATCHED, "camera"),
        ("tf", Qos::default(), "base"),
    ] {
        let inbox = scene.inbox::<TFMessage>(topic, qos);
        let heard = scene.in_time(|_| inbox.0.try_recv().ok());
        assert_eq!(heard.transforms[0].child_frame_id, child);
    }

    let transforms = vec![link("map", "odom", Time::ZERO)];
    placements
        .publish(&encoded(&TFMessage { transforms }))
        .unwrap();
    let tree = Transforms::of(scene.plant.handle());
    let camera = scene.until(|_| tree.latest("map", "camera").ok());
    assert_eq!(camera.transform.translation.x, 3.0);
}
