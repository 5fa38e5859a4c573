//! Calls the functions of `test_peer.py`, which runs on the sourced ROS 2.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

pub(crate) struct Peer {
    process: Child,
    answers: BufReader<ChildStdout>,
}

impl Peer {
    pub(crate) fn start() -> Self {
        let mut process = Command::new("python3")
            .arg(concat!(
                env!("CARGO_MANIFEST_DIR"),
                "/tests/ros/test_peer.py"
            ))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .expect("python3 is on the PATH");
        let answers = BufReader::new(process.stdout.take().unwrap());
        Self { process, answers }
    }

    pub(crate) fn ask(&mut self, function: &str, arguments: Value) -> Value {
        let question = format!("{}\n", json!([function, arguments]));
        let mut answer = String::new();
        let exchange = (self
            .process
            .stdin
            .as_mut()
            .unwrap()
            .write_all(question.as_bytes()))
        .and_then(|()| self.answers.read_line(&mut answer));
        assert!(
            matches!(exchange, Ok(1..)),
            "test_peer.py failed (is ROS 2 sourced?) on {question}"
        );
        serde_json::from_str(&answer).unwrap()
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        // This closes the peer's input, which ends it.
        let _ = self.process.wait();
    }
}
