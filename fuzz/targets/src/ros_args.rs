//! A command line with a tab between words, and after a zero byte the parameter file that it names.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use nuclear_ros::bridge::{Bridge, RosArgs, Transport};
use nuclear_ros::msg::std_msgs;

use crate::configuration::Walker;

/// The arguments are also given to a node, which is when names are resolved and values are typed.
pub(crate) fn run(input: &[u8]) -> bool {
    let mut parts = input.splitn(2, |&byte| byte == 0);
    let words = parts
        .next()
        .unwrap_or_default()
        .split(|&byte| byte == b'\t');
    let (_folder, file) = crate::scratch("parameters.yaml", parts.next().unwrap_or_default());
    let mut words = Vec::from_iter(words.map(OsStr::from_bytes));
    for index in 1..words.len() {
        if words[index - 1] == "--params-file" {
            words[index] = file.as_os_str();
        }
    }
    let args = match RosArgs::split(words) {
        Ok((args, _)) => args,
        Err(error) => return crate::refused(error),
    };
    let bridge = Bridge::new("node")
        .transport(Transport::None)
        .ros_args(args);
    let bridge = bridge.import::<std_msgs::String, std_msgs::String>("~/chatter");
    match crate::virtual_plant()
        .install(Walker)
        .install(bridge)
        .stepped()
    {
        Ok(_) => true,
        Err(error) => crate::refused(error),
    }
}

pub(crate) fn seeds() -> Vec<Vec<u8>> {
    let seeds = [
        "own\t--ros-args\t-r\t__ns:=/team\t-r\tnode:__node:=n\t-r\trostopic://~/chatter:=~/talk\t--\ta:=b",
        "--ros-args\t-p\twalk.period:=2\t-p\tnode:walk.path:=[[1, 2]]\t-p\tuse_sim_time:=true\t-e\t/safe",
        "--ros-args\t--log-level\tnode.Walker:=debug\t--disable-rosout-logs\t-p\tbridge.imports.chatter.max_rate:=5",
        "--ros-args\t--params-file\t\0/**:\n  ros__parameters:\n    walk: {steps: 9, label: 'a'}\n/*/node:\n  ros__parameters: {}",
    ];
    seeds.map(Vec::from).into()
}
