//! A ROS 2 node that shares no code with nuclear_ros above Zenoh itself. It makes its own keys,
//! tokens, attachments, CDR and type hashes.
//!
//! It runs until it is killed, with the router that its one argument names. It answers `/ping` on
//! `/pong`, and serves its parameters. On the latched `/report` it says what it finds of the node
//! `/robot/ours`: in the graph, on the latched `/robot/greeting`, and from the service `/robot/types`.

use std::num::NonZeroUsize;
use std::time::Duration;

use hiroz::context::ZContextBuilder;
use hiroz::msg::{SerdeCdrSerdes, ZMessage};
use hiroz::parameter::wire_types::{GetParameterTypesRequest, GetParameterTypesSrv};
use hiroz::qos::{QosDurability, QosHistory, QosProfile};
use hiroz::{Builder, MessageTypeInfo, Result};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Deserialize, MessageTypeInfo, Serialize)]
#[ros_msg(type_name = "std_msgs/msg/String")]
struct Text {
    data: String,
}

impl ZMessage for Text {
    type Serdes = SerdeCdrSerdes<Self>;
}

#[tokio::main]
async fn main() -> Result<()> {
    let router = std::env::args().nth(1).ok_or("usage: hiroz_peer ROUTER")?;
    let context = ZContextBuilder::default()
        .with_router_endpoint(router)?
        .build()?;
    let node = context.create_node("theirs").build()?;
    let latched = QosProfile {
        durability: QosDurability::TransientLocal,
        history: QosHistory::KeepLast(NonZeroUsize::new(10).unwrap()),
        ..QosProfile::default()
    };

    let reports = node
        .create_pub::<Text>("/report")
        .with_qos(latched)
        .build()?;
    let report = |data| reports.publish(&Text { data });

    let greetings = node
        .create_sub::<Text>("/robot/greeting")
        .with_qos(latched)
        .build()?;
    report(format!("greeting: {}", greetings.async_recv().await?.data))?;

    let graph = context.graph();
    while graph
        .get_service_names_and_types()
        .iter()
        .all(|(name, _)| name != "/robot/types")
    {
        tokio::time::sleep(Duration::from_millis(10)).await;
    }
    let mut nodes = graph.get_node_names();
    nodes.retain(|(name, _)| name == "ours");
    report(format!("nodes: {nodes:?}"))?;

    let client = node
        .create_client::<GetParameterTypesSrv>("/robot/types")
        .build()?;
    let names = vec!["one".to_owned(), "three".to_owned()];
    let response = client.call(&GetParameterTypesRequest { names }).await?;
    report(format!("response: {:?}", response.types))?;

    let pongs = node.create_pub::<Text>("/pong").build()?;
    let pings = node.create_sub::<Text>("/ping").build()?;
    loop {
        let data = pings.async_recv().await?.data.replace("ping", "pong");
        pongs.publish(&Text { data })?;
    }
}
