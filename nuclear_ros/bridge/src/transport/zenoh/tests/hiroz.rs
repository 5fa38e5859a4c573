//! Against hiroz, a ROS 2 client library that we did not write. The other node is tests/hiroz.

use std::process::{Child, Command};
use std::sync::mpsc::{Receiver, channel};

use nuclear_ros_interfaces::msg::std_msgs;
use nuclear_ros_interfaces::srv::rcl_interfaces::{
    GetParameterTypes, GetParameterTypesRequest, GetParameterTypesResponse,
};
use nuclear_ros_interfaces::{RosMessage, RosService};
use zenoh::Wait;

use crate::transport::conformance::network::{LATCHED, PATIENCE, encoded, wait_until};
use crate::transport::zenoh::{Session, ZenohSettings};
use crate::transport::{Endpoint, Node, Reply, Subscription};
use crate::{Qos, RosArgs, Transport};

/// A router on a free loopback port, and hiroz's node connected to it.
struct Peer {
    process: Child,
    router_endpoint: String,
    _router: Session,
}

impl Peer {
    fn start() -> Self {
        let router = ZenohSettings::isolated()
            .set("mode", "'router'")
            .set("connect/endpoints", "[]");
        let router = Session::open(&router, &[], &|| false).unwrap();
        let router_endpoint = router.info().locators().wait()[0].to_string();
        let program = std::env::var_os("NUCLEAR_ROS_HIROZ_PEER").expect("run `scripts/test zenoh`");
        let process = Command::new(program)
            .env_clear()
            .arg(&router_endpoint)
            .spawn()
            .unwrap();
        Self {
            process,
            router_endpoint,
            _router: router,
        }
    }

    fn our_node(&self) -> Box<dyn Node> {
        let (args, _) = RosArgs::split(["ours", "--ros-args", "-r", "__ns:=/robot"]).unwrap();
        let connect = format!("['{}']", self.router_endpoint);
        let transport =
            Transport::Zenoh(ZenohSettings::isolated().set("connect/endpoints", connect));
        transport
            .open(&args.node_name("ours").unwrap(), None, &|| false)
            .unwrap()
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

fn topic(name: &str, qos: Qos) -> Endpoint {
    Endpoint::new(name, std_msgs::String::ROS_TYPE, qos)
}

fn service(name: &str) -> Endpoint {
    Endpoint::new(name, GetParameterTypes::ROS_TYPE, Qos::default())
}

fn text(data: &str) -> Vec<u8> {
    encoded(&std_msgs::String {
        data: data.to_owned(),
    })
}

fn listen(node: &dyn Node, topic: &Endpoint) -> (Box<dyn Subscription>, Receiver<String>) {
    let (sender, texts) = channel();
    let hear =
        move |payload: Vec<u8>| _ = sender.send(std_msgs::String::decode(&payload).unwrap().data);
    (node.subscribe(topic, Box::new(hear)).unwrap(), texts)
}

fn answer_with_lengths(request: &[u8], reply: Reply) {
    let names = GetParameterTypesRequest::decode(request).unwrap().names;
    let types = names
        .iter()
        .map(|name| name.len().try_into().unwrap())
        .collect();
    reply
        .send(&encoded(&GetParameterTypesResponse { types }))
        .unwrap();
}

#[test]
#[ignore = "needs the hiroz peer, which `scripts/test zenoh` builds"]
fn topics_latched_topics_and_services_work_both_ways() {
    let peer = Peer::start();
    let node = peer.our_node();
    let _server = node
        .serve(&service("/robot/types"), Box::new(answer_with_lengths))
        .unwrap();
    let greeting = node
        .advertise(&topic("/robot/greeting", LATCHED), Box::new(drop))
        .unwrap();
    greeting.publish(&text("hello")).unwrap();

    // The peer answers pings only once it has made its reports, so these can only come from its cache.
    let (_pongs, pongs) = listen(&*node, &topic("/pong", Qos::default()));
    let pings = node
        .advertise(&topic("/ping", Qos::default()), Box::new(drop))
        .unwrap();
    wait_until(|| {
        pings.publish(&text("ping 1")).unwrap();
        pongs.try_recv().is_ok_and(|pong| pong == "pong 1")
    });
    let (_reports, reports) = listen(&*node, &topic("/report", LATCHED));
    for expected in [
        "greeting: hello",
        r#"nodes: [("ours", "/robot")]"#,
        "response: [3, 5]",
    ] {
        assert_eq!(reports.recv_timeout(PATIENCE).unwrap(), expected);
    }

    let client = node
        .client(&service("/theirs/get_parameter_types"))
        .unwrap();
    wait_until(|| client.server_is_ready());
    let (sender, responses) = channel();
    let request = encoded(&GetParameterTypesRequest {
        names: vec!["a".to_owned(), "b".to_owned()],
    });
    let hear = move |payload: &[u8]| _ = sender.send(GetParameterTypesResponse::decode(payload));
    let _call = client.call(&request, Box::new(hear)).unwrap();
    let not_set = [0, 0];
    assert_eq!(
        responses.recv_timeout(PATIENCE).unwrap().unwrap().types,
        not_set
    );
}
