//! The graph's figures, and its three written forms.

use nuclear_ros::graph::{Format, Graph, Node, Relation};
use nuclear_ros::{Message, PowerPlant, Priority, Reactions, Reactor, Trigger, With};
use serde_json::{Value, json};
use std::io::Write;
use std::process::{Command, Stdio};
use std::time::Duration;

#[derive(Message)]
struct Image;

#[derive(Message)]
struct Sensors;

#[derive(Message)]
struct Field;

struct Hardware;

impl Reactor for Hardware {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.will_emit::<Sensors>();
        reactions
            .on(|_: &Self| Image)
            .named("grab")
            .every(Duration::from_millis(40));
    }
}

struct Vision;

impl Reactor for Vision {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        let balls = |_: &Self, _: Trigger<Image>, _: With<Sensors>, _: Option<With<Field>>| ();
        let goals = |_: &Self, _: Trigger<Image>, _: With<Sensors>| ();
        let binding = reactions.on(balls).named("balls").priority(Priority::Low);
        binding.declare(|to| to.edge(Relation::Emit, Node::new("topic", "/balls")));
        reactions.on(goals).named("goals");
    }
}

fn graph_with(reactor: impl Reactor) -> Graph {
    let builder = PowerPlant::builder().install(Hardware).install(Vision);
    builder.install(reactor).build().unwrap().handle().graph()
}

/// Has a reaction and a topic for each name.
struct Named(&'static [&'static str]);

impl Reactor for Named {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        for &name in self.0 {
            let binding = reactions.on(|_: &Self| ()).named(name);
            binding.declare(|to| _ = to.trigger_handle(Node::new("topic", name)));
        }
    }
}

const AWKWARD: &[&str] = &[
    "say \"hi\"] --> x[\"",
    "Pair<Left, &amp; <b>right</b>>",
    "back\\slash \\N \\",
    "`code` *stars* _under_ $$x$$ #35;",
    "%%{init: {'theme': 'dark'}}%%",
    "direction TB",
    "1. fa:fa-car www.example.org",
    "end",
    "größe 球",
];

fn parsed(graph: &Graph) -> Value {
    serde_json::from_str(&graph.render(Format::Json)).unwrap()
}

#[test]
fn a_co_message_costs_a_callback_and_a_cache_once_in_each_reactor() {
    let graph = graph_with(Vision);
    assert_eq!(
        graph.reactors[1].figures().to_string(),
        "2 callbacks written, where publish/subscribe would need 4 callbacks and 2 cache variables"
    );
    let total =
        json!({"callbacks": 5, "publish_subscribe_callbacks": 9, "publish_subscribe_caches": 4});
    assert_eq!(parsed(&graph)["figures"], total);
}

#[test]
fn mermaid_shows_reactors_messages_co_messages_and_topics() {
    let expected = r#"flowchart LR
    subgraph r0["Hardware"]
        r0_0["grab<br>every 40ms"]
        r0_1["the reactor itself"]
    end
    subgraph r1["Vision"]
        r1_0["balls<br>low priority"]
        r1_1["goals"]
    end
    subgraph r2["Named"]
        r2_0["the reactor itself"]
    end
    n1(["Field"])
    n2(["Image"])
    n3(["Sensors"])
    n4[/"topic<br>/balls"/]
    r0_0 --> n2
    r0_1 --> n3
    n2 --> r1_0
    n3 -.-> r1_0
    n1 -.->|optional| r1_0
    r1_0 --> n4
    n2 --> r1_1
    n3 -.-> r1_1
    figures["3 callbacks written, where publish/subscribe would need 5 callbacks and 2 cache variables"]
    style figures fill:none,stroke:none
"#;
    assert_eq!(graph_with(Named(&[])).render(Format::Mermaid), expected);
}

#[test]
fn mermaid_labels_hold_no_markup_and_decode_to_the_names() {
    let text = graph_with(Named(AWKWARD)).render(Format::Mermaid);
    let lines = text.lines().filter(|line| line.starts_with("        r2_"));
    let labels: Vec<_> = lines.map(|line| line.split('"').nth(1).unwrap()).collect();
    let decode = |label: &str| {
        let mut parts = label.split('#');
        let start = parts.next().unwrap().to_owned();
        parts.fold(start, |text, part| {
            let (code, rest) = part.split_once(';').unwrap();
            format!(
                "{text}{}{rest}",
                char::from_u32(code.parse().unwrap()).unwrap()
            )
        })
    };
    assert_eq!(Vec::from_iter(labels.iter().copied().map(decode)), AWKWARD);
    for markup in [
        "<",
        "&",
        "`",
        "*",
        " _",
        "$",
        "%",
        ":",
        "direction ",
        "1.",
        "www.",
    ] {
        assert!(!labels.concat().contains(markup), "{markup}");
    }
}

#[test]
fn json_keeps_every_name_and_each_edge_leads_to_its_node() {
    let json = parsed(&graph_with(Named(&["a\"b\\c\n\u{1}</script>球"])));
    let reaction = &json["reactors"][2]["reactions"][0];
    assert_eq!(reaction["name"], "Named::a\"b\\c\n\u{1}</script>球");

    let balls = &json["reactors"][1]["reactions"][0];
    assert_eq!([&balls["priority"], &balls["pool"]], ["low", "background"]);
    let field = json!({"relation": "co_message", "node": "n1", "kind": "message", "name": "Field", "optional": true});
    assert_eq!(balls["edges"][2], field);
    assert_eq!(
        json["nodes"][1],
        json!({"id": "n1", "kind": "message", "name": "Field"})
    );
}

#[test]
fn two_types_of_one_name_are_two_nodes() {
    #[derive(Message)]
    struct Image;
    struct Other;
    impl Reactor for Other {
        fn install(&mut self, reactions: &mut Reactions<Self>) {
            reactions.will_emit::<Image>();
        }
    }
    let text = graph_with(Other).render(Format::Dot);
    assert_eq!(text.matches("label=\"Image\"").count(), 2);
}

#[test]
fn a_format_parses_from_its_name() {
    assert_eq!("DOT".parse(), Ok(Format::Dot));
    let error = "svg".parse::<Format>().unwrap_err().to_string();
    assert_eq!(
        error,
        "there is no graph format \"svg\": choose mermaid, dot or json"
    );
}

#[test]
#[ignore = "needs Graphviz"]
fn graphviz_draws_every_name_as_it_is() {
    let mut command = Command::new("dot");
    command
        .arg("-Tjson")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut dot = command.spawn().expect("Graphviz is installed");
    let text = graph_with(Named(AWKWARD)).render(Format::Dot);
    dot.stdin
        .take()
        .unwrap()
        .write_all(text.as_bytes())
        .unwrap();
    let output = dot.wait_with_output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");

    let drawing: Value = serde_json::from_slice(&output.stdout).unwrap();
    let all = |value: &Value| value.as_array().unwrap().clone();
    let strokes = all(&drawing["objects"])
        .into_iter()
        .flat_map(|object| all(&object["_ldraw_"]));
    let drawn: Vec<_> = strokes.map(|stroke| stroke["text"].clone()).collect();
    for name in AWKWARD {
        assert_eq!(
            drawn.iter().filter(|text| *text == name).count(),
            2,
            "{name}"
        );
    }
    let edges = all(&drawing["edges"]);
    let dashed = edges.iter().filter(|edge| edge["style"] == "dashed");
    assert_eq!((edges.len(), dashed.count()), (8 + AWKWARD.len(), 3));
}
