//! Servers and clients.

use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::thread;

use nuclear_ros_interfaces::srv::rcl_interfaces::GetParameterTypes;
use nuclear_ros_interfaces::{RosMessage, RosService};

use super::network::{Network, PATIENCE, encoded, wait_until};
use crate::Qos;
use crate::transport::{Call, Client, Endpoint, Node, Reply, Server};

for_each_transport![
    a_client_sees_its_server_come_and_go,
    a_server_may_reply_at_once_even_to_its_own_node,
    late_replies_from_another_thread_reach_their_own_calls,
    a_call_that_is_given_up_hears_nothing,
    a_reply_may_outlive_its_client_and_server,
];

type Request = <GetParameterTypes as RosService>::Request;
type Response = <GetParameterTypes as RosService>::Response;

fn service(network: &Network) -> Endpoint {
    network.endpoint(GetParameterTypes::ROS_TYPE, Qos::default())
}

/// The response holds the bytes of the request's name.
fn answer(request: &[u8], reply: Reply) {
    let types = Request::decode(request)
        .unwrap()
        .names
        .concat()
        .into_bytes();
    reply.send(&encoded(&Response { types })).unwrap();
}

/// A server that leaves the answering to the test.
struct Desk {
    _server: Box<dyn Server>,
    requests: Receiver<(Vec<u8>, Reply)>,
}

impl Desk {
    fn new(network: &Network, node: &dyn Node) -> Self {
        let (sender, requests) = channel();
        let on_request =
            Box::new(move |request: &[u8], reply| _ = sender.send((request.to_vec(), reply)));
        Self {
            _server: node.serve(&service(network), on_request).unwrap(),
            requests,
        }
    }

    fn next(&self) -> (Vec<u8>, Reply) {
        self.requests.recv_timeout(PATIENCE).unwrap()
    }
}

fn ready_client(network: &Network, node: &dyn Node) -> Box<dyn Client> {
    let client = node.client(&service(network)).unwrap();
    wait_until(|| client.server_is_ready());
    client
}

fn ask(client: &dyn Client, name: &str) -> (Call, Receiver<Vec<u8>>) {
    let (sender, response) = channel();
    let on_response =
        Box::new(move |payload: &[u8]| _ = sender.send(Response::decode(payload).unwrap().types));
    let request = encoded(&Request {
        names: vec![name.to_owned()],
    });
    (client.call(&request, on_response).unwrap(), response)
}

fn a_client_sees_its_server_come_and_go(network: &Network) {
    let (a, b) = (network.node(), network.node());
    let client = b.client(&service(network)).unwrap();
    assert!(!client.server_is_ready());
    let desk = Desk::new(network, &*a);
    wait_until(|| client.server_is_ready());
    drop(desk);
    wait_until(|| !client.server_is_ready());
}

fn a_server_may_reply_at_once_even_to_its_own_node(network: &Network) {
    let (a, b) = (network.node(), network.node());
    let _server = a.serve(&service(network), Box::new(answer)).unwrap();
    for node in [&a, &b] {
        let client = ready_client(network, &**node);
        let (_call, response) = ask(&*client, "now");
        assert_eq!(response.recv_timeout(PATIENCE).unwrap(), b"now");
    }
}

fn late_replies_from_another_thread_reach_their_own_calls(network: &Network) {
    let (a, b) = (network.node(), network.node());
    let desk = Desk::new(network, &*a);
    let clients = [ready_client(network, &*b), ready_client(network, &*b)];
    let asked = [(0, "one"), (1, "two"), (0, "three")];
    let calls = asked.map(|(client, name)| (name, ask(&*clients[client], name)));
    let requests = asked.map(|_| desk.next());
    let answer_all = move || {
        requests
            .into_iter()
            .rev()
            .for_each(|(request, reply)| answer(&request, reply));
    };
    thread::spawn(answer_all).join().unwrap();
    for (name, (_call, response)) in calls {
        assert_eq!(response.recv_timeout(PATIENCE).unwrap(), name.as_bytes());
    }
}

fn a_call_that_is_given_up_hears_nothing(network: &Network) {
    let (a, b) = (network.node(), network.node());
    let desk = Desk::new(network, &*a);
    let client = ready_client(network, &*b);
    let (call, unheard) = ask(&*client, "slow");
    drop(call);
    assert_eq!(unheard.try_recv(), Err(TryRecvError::Disconnected));

    let (_call, response) = ask(&*client, "next");
    for (request, reply) in [desk.next(), desk.next()] {
        answer(&request, reply);
    }
    assert_eq!(response.recv_timeout(PATIENCE).unwrap(), b"next");
}

fn a_reply_may_outlive_its_client_and_server(network: &Network) {
    let (a, b) = (network.node(), network.node());
    let desk = Desk::new(network, &*a);
    let client = ready_client(network, &*b);
    let (_call, response) = ask(&*client, "late");
    let (request, reply) = desk.next();
    drop((client, b, desk, a));
    answer(&request, reply);
    assert!(response.try_recv().is_err());
}
