//! Checks our reading of `--ros-args` against the real rcl's.

use std::ffi::CStr;
use std::ptr;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use r2r_rcl::*;

use super::c_string;
use super::context::Context;
use super::status::check;
use crate::RosArgs;

const TOPICS: &[&str] = &[
    "a", "/a", "b", "a/b", "/n/a", "~", "~/a", "_a", "a__b", "{node}/a", "{ns}/a", "/x{ns}", "",
    "/", "a/", "a//b", "1a", "a/1", "a-b", "a/~", "~ab", "~{ns}", "{other}", "{node", "rostopic",
];

/// The node's name, and each topic's if it is valid; or nothing if the arguments are refused.
type Names = Option<(String, Vec<Option<String>>)>;

fn ours(arguments: &[&str]) -> Names {
    let (args, _) = RosArgs::split(arguments).ok()?;
    let node = args.node_name("darwin").ok()?;
    let topics = TOPICS.iter().map(|name| args.topic_name(&node, name).ok());
    Some((node.to_string(), topics.collect()))
}

fn rcls(arguments: &[&str]) -> Names {
    let context = Context::new("", "darwin", arguments).ok()?;
    // SAFETY: the node is initialised. rcl returns C strings, and a resolved name is ours to
    // free with the allocator that we passed.
    context.with_node(|node| unsafe {
        let text = |name| CStr::from_ptr(name).to_str().unwrap().to_owned();
        let topics = TOPICS.iter().map(|topic| {
            let (topic, allocator) = (c_string(topic).unwrap(), rcutils_get_default_allocator());
            let mut name = ptr::null_mut();
            let status =
                rcl_node_resolve_name(node, topic.as_ptr(), allocator, false, false, &mut name);
            check(status, "resolve a name").ok()?;
            let resolved = text(name.cast_const());
            allocator.deallocate.unwrap()(name.cast(), allocator.state);
            Some(resolved)
        });
        let node_name = text(rcl_node_get_fully_qualified_name(node));
        Some((node_name, topics.collect()))
    })
}

fn assert_agreement(rules: &[impl AsRef<str>]) -> Names {
    let flags = rules.iter().flat_map(|rule| ["-r", rule.as_ref()]);
    let arguments: Vec<_> = ["--ros-args"].into_iter().chain(flags).collect();
    let names = ours(&arguments);
    assert_eq!(names, rcls(&arguments), "{arguments:?}");
    names
}

#[test]
fn the_same_rules_are_refused() {
    let rules = "a a:= :=a a:=b:=c a=b a:=b/ a//b:=c 1a:=b a:=1b a-b:=c ~:=a a:=~ ~a:=b /:=a a:=/ \
                 *:=a a/**:=b a:=\\1 {node}:=a a:={node} a__b:=c __other:=a __node:=a/b __node:= \
                 __node:=a__b __ns:=a __ns:=/a/ __ns:=//a __ns:=~/a __ns:= :a:=b /n:a:=b n:n:a:=b \
                 rostopic://__ns:=/a a:=rostopic://b rostopic://:=a other://a:=b";
    for rule in rules.split_whitespace() {
        assert_eq!(assert_agreement(&[rule]), None, "{rule}");
    }
}

fn rule() -> impl Strategy<Value = String> {
    let name = || select(&["a", "/a", "b", "a/b", "/n/a", "~/a", "_a", "a_", "rostopic"][..]);
    let scheme = select(&["", "", "rostopic://", "rosservice://"][..]);
    let change = prop_oneof![
        4 => (scheme, name(), name()).prop_map(|(scheme, from, to)| format!("{scheme}{from}:={to}")),
        1 => select(&["__node:=n", "__name:=a", "__node:=_"][..]).prop_map(String::from),
        1 => select(&["__ns:=/", "__ns:=/n", "__ns:=/a/b"][..]).prop_map(String::from),
    ];
    let node = select(&["", "", "", "darwin:", "n:"][..]);
    (node, change).prop_map(|(node, change)| format!("{node}{change}"))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 100,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_list_of_rules_gives_the_same_names(rules in prop::collection::vec(rule(), 0..8)) {
        prop_assert!(assert_agreement(&rules).is_some());
    }
}
