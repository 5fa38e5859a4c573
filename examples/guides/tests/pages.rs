//! The pages show these programs in full, and what they really print.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

const TUTORIAL: &str = include_str!("../../../docs/tutorial.md");
const EXTENDING: &str = include_str!("../../../docs/extending.md");

/// The page's code blocks in one language.
fn blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    let fenced = page.split("```").skip(1).step_by(2);
    fenced
        .filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n'))
        .collect()
}

#[test]
fn the_tutorial_shows_its_whole_program_and_configuration() {
    assert_eq!(
        blocks(TUTORIAL, "rust").join("\n"),
        include_str!("../src/bin/tutorial.rs")
    );
    assert_eq!(
        blocks(TUTORIAL, "yaml"),
        [include_str!("../config/monitor.yaml")]
    );
}

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

#[test]
fn the_tutorial_runs_and_follows_edits_as_it_says() {
    let (yaml, printed) = (blocks(TUTORIAL, "yaml")[0], blocks(TUTORIAL, "text"));
    let package = tempfile::tempdir().unwrap();
    fs::create_dir(package.path().join("config")).unwrap();
    let save = |yaml: &str| fs::write(package.path().join("config/monitor.yaml"), yaml).unwrap();
    save(yaml);

    let mut command = Command::new(env!("CARGO_BIN_EXE_tutorial"));
    command.current_dir(package.path()).stdout(Stdio::piped());
    let mut program = Running(command.spawn().unwrap());
    // It prints at least twice a second, so this bounds the waiting.
    let output = BufReader::new(program.0.stdout.take().unwrap());
    let mut lines = output.lines().map(Result::unwrap).take(100);

    let expected: Vec<_> = printed[0].lines().collect();
    assert_eq!(
        Vec::from_iter(lines.by_ref().take(expected.len())),
        expected
    );
    save(&yaml.replace("11.5", "10"));
    assert!(lines.any(|line| line == "the limit is 10.0 V"));
    save(&yaml.replace("low_volts", "low_volt"));
    assert!(lines.any(|line| line.contains(printed[1].trim_end())));
    assert!(lines.take(2).all(|line| line.ends_with("at rest")));
}

#[test]
fn the_page_on_extending_shows_its_whole_program_and_output() {
    assert_eq!(
        blocks(EXTENDING, "rust").join("\n"),
        include_str!("../src/bin/own_word.rs")
    );
    let output = Command::new(env!("CARGO_BIN_EXE_own_word"))
        .output()
        .unwrap();
    assert_eq!(
        blocks(EXTENDING, "text"),
        [String::from_utf8(output.stdout).unwrap()]
    );
}
