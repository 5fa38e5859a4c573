//! rmw_zenoh's key expressions: data keys, and the liveliness tokens that make up the ROS graph.
//!
//! The format is that of `liveliness_utils.cpp` in rmw_zenoh.

use std::time::Duration;

use xxhash_rust::xxh3::xxh3_128;

use crate::Qos;
use crate::names::NodeName;
use crate::transport::Endpoint;
use crate::transport::gaps::Gid;
use crate::transport::incident::{Remote, Role};

const GRAPH: &str = "@ros2_lv";

/// A session has one node.
const NODE_ID: u64 = 0;

/// rmw_zenoh's own default, which a token leaves blank.
const BLANK_DEPTH: usize = 42;

/// Makes the keys of one node.
pub(super) struct NodeKeys {
    domain_id: u32,
    /// What comes before an entity's number and kind.
    head: String,
    /// What comes after them.
    names: String,
}

impl NodeKeys {
    pub(super) fn new(
        domain_id: u32,
        session_id: &str,
        name: &NodeName,
        enclave: Option<&str>,
    ) -> Self {
        let names = [enclave.unwrap_or("/"), name.namespace(), name.name()];
        Self {
            domain_id,
            head: format!("{GRAPH}/{domain_id}/{session_id}/{NODE_ID}"),
            names: names.map(mangle).join("/"),
        }
    }

    pub(super) fn node_token(&self) -> String {
        format!("{}/{NODE_ID}/NN/{}", self.head, self.names)
    }

    pub(super) fn endpoint_token(&self, id: u64, role: Role, endpoint: &Endpoint) -> String {
        let Self { head, names, .. } = self;
        let (kind, name) = (kind(role), mangle(&endpoint.name));
        let (typed, qos) = (type_and_hash(endpoint), write_qos(endpoint.qos));
        format!("{head}/{id}/{kind}/{names}/{name}/{typed}/{qos}")
    }

    pub(super) fn data_key(&self, endpoint: &Endpoint) -> String {
        let name = endpoint.name.trim_matches('/');
        format!("{}/{name}/{}", self.domain_id, type_and_hash(endpoint))
    }
}

/// Matches every token of a domain.
pub(super) fn all_tokens(domain_id: u32) -> String {
    format!("{GRAPH}/{domain_id}/**")
}

/// The identifier of the endpoint that has `token`. rmw_zenoh writes the low half first.
pub(super) fn gid(token: &str) -> Gid {
    xxh3_128(token.as_bytes()).to_le_bytes()
}

/// What an endpoint's token says.
#[derive(Debug, PartialEq)]
pub(super) struct Token {
    pub(super) session_id: String,
    pub(super) role: Role,
    /// Of the topic or service.
    pub(super) name: String,
    pub(super) remote: Remote,
}

impl Token {
    /// `None` for a node's token, and for anything malformed.
    pub(super) fn parse(token: &str) -> Option<Self> {
        let chunks: Vec<&str> = token.split('/').collect();
        // From Lyrical on, more chunks may follow.
        let &[
            GRAPH,
            _domain,
            session_id,
            _node_id,
            _id,
            code,
            _enclave,
            namespace,
            node,
            name,
            type_name,
            hash,
            qos,
        ] = chunks.first_chunk()?
        else {
            return None;
        };
        let roles = [
            Role::Publisher,
            Role::Subscription,
            Role::Server,
            Role::Client,
        ];
        Some(Self {
            session_id: session_id.to_owned(),
            role: roles.into_iter().find(|&role| kind(role) == code)?,
            name: unmangle(name),
            remote: Remote {
                node: Remote::node_name(&unmangle(namespace), node),
                type_name: ros_type_name(type_name),
                type_hash: Some(hash.to_owned()),
                qos: read_qos(qos)?,
            },
        })
    }
}

fn kind(role: Role) -> &'static str {
    match role {
        Role::Publisher => "MP",
        Role::Subscription => "MS",
        Role::Server => "SS",
        Role::Client => "SC",
    }
}

fn mangle(name: &str) -> String {
    name.replace('/', "%")
}

fn unmangle(chunk: &str) -> String {
    chunk.replace('%', "/")
}

/// `package/msg/Name` is spelled as DDS spells it: `package::msg::dds_::Name_`.
fn type_and_hash(endpoint: &Endpoint) -> String {
    let (scope, name) = endpoint.type_name.rsplit_once('/').unwrap_or_default();
    format!(
        "{}::dds_::{name}_/{}",
        scope.replace('/', "::"),
        endpoint.type_hash
    )
}

fn ros_type_name(dds_name: &str) -> String {
    let name = dds_name.strip_suffix('_').unwrap_or(dds_name);
    name.replace("::dds_::", "/").replace("::", "/")
}

/// `reliability:durability:history,depth:deadline:lifespan:liveliness,lease`, with rmw's numbers for
/// the policies, each duration as `seconds,nanoseconds`, and each default left blank.
fn write_qos(qos: Qos) -> String {
    let code = |is_set, code| if is_set { code } else { "" };
    let (reliability, durability) = (code(!qos.reliable, "2"), code(qos.latched, "1"));
    let (history, liveliness) = (code(qos.keep_all, "2"), code(qos.manual_liveliness, "3"));
    let depth = match qos.depth {
        BLANK_DEPTH => String::new(),
        depth => depth.to_string(),
    };
    let [deadline, lifespan, lease] =
        [qos.deadline, qos.lifespan, qos.lease].map(|limit| match limit {
            Some(limit) => format!("{},{}", limit.as_secs(), limit.subsec_nanos()),
            None => ",".to_owned(),
        });
    format!(
        "{reliability}:{durability}:{history},{depth}:{deadline}:{lifespan}:{liveliness},{lease}"
    )
}

fn read_qos(chunk: &str) -> Option<Qos> {
    let mut policies = chunk.split(':');
    let (reliability, durability) = (policies.next()?, policies.next()?);
    let (history, depth) = policies.next()?.split_once(',')?;
    let (deadline, lifespan) = (policies.next()?, policies.next()?);
    let (liveliness, lease) = policies.next()?.split_once(',')?;
    let qos = Qos {
        reliable: reliability != "2",
        latched: durability == "1",
        keep_all: history == "2",
        depth: depth.parse().unwrap_or(BLANK_DEPTH),
        manual_liveliness: liveliness == "3",
        ..Qos::default()
    };
    let qos = qos
        .deadline(read_duration(deadline)?)
        .lifespan(read_duration(lifespan)?);
    Some(qos.lease(read_duration(lease)?))
}

fn read_duration(text: &str) -> Option<Duration> {
    Some(match text.split_once(',')? {
        ("", _) => Duration::MAX,
        (seconds, nanoseconds) => Duration::from_secs(seconds.parse().ok()?)
            .saturating_add(Duration::from_nanos(nanoseconds.parse().unwrap_or(0))),
    })
}

#[cfg(test)]
mod tests {
    use nuclear_ros_interfaces::RosMessage;
    use nuclear_ros_interfaces::msg::std_msgs;

    use super::*;
    use crate::RosArgs;

    const TYPE: &str = "std_msgs::msg::dds_::String_/\
        RIHS01_df668c740482bbd48fb39d76a70dfd4bd59db1288021743503259e948f6b1a18";

    fn walker() -> (NodeKeys, Endpoint) {
        let (args, _) = RosArgs::split(["walker", "--ros-args", "-r", "__ns:=/robot1"]).unwrap();
        let keys = NodeKeys::new(7, "a1b2c3", &args.node_name("walker").unwrap(), None);
        (
            keys,
            Endpoint::new(
                "/robot1/chatter",
                std_msgs::String::ROS_TYPE,
                Qos::default(),
            ),
        )
    }

    #[test]
    fn keys_and_tokens_are_rmw_zenohs() {
        let (keys, chatter) = walker();
        assert_eq!(keys.data_key(&chatter), format!("7/robot1/chatter/{TYPE}"));
        assert_eq!(
            keys.node_token(),
            "@ros2_lv/7/a1b2c3/0/0/NN/%/%robot1/walker"
        );
        assert_eq!(
            keys.endpoint_token(4, Role::Publisher, &chatter),
            format!(
                "@ros2_lv/7/a1b2c3/0/4/MP/%/%robot1/walker/%robot1%chatter/{TYPE}/::,10:,:,:,,"
            )
        );
    }

    #[test]
    fn a_token_is_read_with_or_without_later_chunks_but_not_cut_short() {
        let (keys, chatter) = walker();
        let token = keys.endpoint_token(4, Role::Subscription, &chatter);
        let expected = Some(Token {
            session_id: "a1b2c3".to_owned(),
            role: Role::Subscription,
            name: chatter.name.clone(),
            remote: Remote::of("/robot1/walker", &chatter),
        });
        assert_eq!(Token::parse(&token), expected);
        assert_eq!(Token::parse(&format!("{token}/backends")), expected);
        for length in 0..token.len() {
            assert_eq!(Token::parse(&token[..length]), None);
        }
    }

    #[test]
    fn qos_is_written_and_read_with_its_defaults_blank() {
        let (plain, ms) = (Qos::reliable(42), Duration::from_millis);
        for (qos, chunk) in [
            (plain, "::,:,:,:,,"),
            (Qos::best_effort(5), "2::,5:,:,:,,"),
            (Qos::reliable(1).latched(), ":1:,1:,:,:,,"),
            (plain.keep_all().deadline(ms(5)), "::2,:0,5000000:,:,,"),
            (plain.lifespan(ms(10_000)), "::,:,:10,0:,,"),
            (
                plain.manual_liveliness().lease(ms(1500)),
                "::,:,:,:3,1,500000000",
            ),
        ] {
            assert_eq!(write_qos(qos), chunk);
            assert_eq!(read_qos(chunk), Some(qos));
        }
        let never = "9223372036,854775807";
        assert_eq!(
            read_qos(&format!("1:2:1,42:{never}:0,0:1,{never}")),
            Some(plain)
        );
    }
}
