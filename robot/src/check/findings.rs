//! What a check found, as a table and as JUnit XML.

use std::fmt::{self, Write};

use crate::roles::Platform;

/// How one test ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// All is well.
    Passed,
    /// Something needs repair.
    Failed,
    /// It could not be run, or the part is optional and absent.
    Skipped,
}

/// One test.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// What was asked, such as `answers` or `moves`.
    pub test: &'static str,
    /// The part that it was asked of.
    pub part: String,
    /// How it ended.
    pub verdict: Verdict,
    /// What was measured.
    pub detail: String,
}

/// All the tests of a check. It prints as a table.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Findings {
    all: Vec<Finding>,
    platform: Option<Platform>,
}

impl Verdict {
    pub(super) fn passed_if(passed: bool) -> Self {
        if passed { Self::Passed } else { Self::Failed }
    }
}

impl Findings {
    pub(super) fn add(
        &mut self,
        test: &'static str,
        part: impl ToString,
        verdict: Verdict,
        detail: impl Into<String>,
    ) {
        self.all.push(Finding {
            test,
            part: part.to_string(),
            verdict,
            detail: detail.into(),
        });
    }

    /// Notes why the check could not be finished.
    pub(super) fn give_up(&mut self, reason: impl Into<String>) {
        self.add("finishes", "check", Verdict::Failed, reason);
    }

    /// Those of a check that could not begin.
    pub(crate) fn failure(reason: impl Into<String>) -> Self {
        let mut findings = Self::default();
        findings.give_up(reason);
        findings
    }

    /// Says what was checked, so that the simulator's results never pass for a robot's.
    pub(crate) fn on(mut self, platform: Platform) -> Self {
        self.platform = Some(platform);
        self
    }

    /// The tests that ended so, in the order in which they ran.
    pub fn with(&self, verdict: Verdict) -> impl Iterator<Item = &Finding> {
        self.all.iter().filter(move |it| it.verdict == verdict)
    }

    /// The report that CI servers read.
    pub fn junit(&self) -> impl fmt::Display {
        fmt::from_fn(|f| {
            let [_, failures, skipped] = self.counts();
            writeln!(f, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
            writeln!(
                f,
                r#"<testsuite name="{}" tests="{}" failures="{failures}" errors="0" skipped="{skipped}">"#,
                self.title(),
                self.all.len()
            )?;
            for finding in &self.all {
                let [test, part, detail] =
                    [finding.test, &finding.part, &finding.detail].map(escaped);
                write!(f, r#"  <testcase classname="darwin.{test}" name="{part}">"#)?;
                match finding.verdict {
                    Verdict::Passed => write!(f, "<system-out>{detail}</system-out>")?,
                    Verdict::Failed => write!(f, r#"<failure message="{detail}"/>"#)?,
                    Verdict::Skipped => write!(f, r#"<skipped message="{detail}"/>"#)?,
                }
                writeln!(f, "</testcase>")?;
            }
            writeln!(f, "</testsuite>")
        })
    }

    fn title(&self) -> &'static str {
        match self.platform {
            Some(Platform::Sim) => "darwin check of the simulator (--platform sim)",
            Some(Platform::Hardware) => "darwin check of the robot (--platform hardware)",
            None => "darwin check",
        }
    }

    fn counts(&self) -> [usize; 3] {
        [Verdict::Passed, Verdict::Failed, Verdict::Skipped].map(|it| self.with(it).count())
    }
}

impl fmt::Display for Findings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Finding {
            test,
            part,
            verdict,
            detail,
        } in &self.all
        {
            let verdict = match verdict {
                Verdict::Passed => "ok",
                Verdict::Failed => "FAILED",
                Verdict::Skipped => "skipped",
            };
            writeln!(f, "{verdict:8}{part:22}{test:10}{detail}")?;
        }
        let [passed, failed, skipped] = self.counts();
        let title = self.title();
        writeln!(
            f,
            "{title}: {passed} passed, {failed} failed, {skipped} skipped"
        )
    }
}

/// For XML's text and attributes alike.
fn escaped(text: &str) -> impl fmt::Display {
    fmt::from_fn(move |f| {
        text.chars().try_for_each(|character| match character {
            '&' | '<' | '>' | '"' | '\'' | '\n' | '\r' | '\t' => {
                write!(f, "&#{};", u32::from(character))
            }
            // XML has no way to write these.
            '\0'..' ' | '\u{FFFE}' | '\u{FFFF}' => f.write_char(char::REPLACEMENT_CHARACTER),
            _ => f.write_char(character),
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn junit_counts_the_verdicts_and_escapes_the_text() {
        let mut findings = Findings::default();
        findings.add("moves", "knee", Verdict::Passed, "5°");
        findings.add("answers", "a\"b", Verdict::Failed, "<x> & 'y'\n\u{1b}");
        findings.add("answers", "foot", Verdict::Skipped, "not fitted");
        let expected = r#"<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="darwin check" tests="3" failures="1" errors="0" skipped="1">
  <testcase classname="darwin.moves" name="knee"><system-out>5°</system-out></testcase>
  <testcase classname="darwin.answers" name="a&#34;b"><failure message="&#60;x&#62; &#38; &#39;y&#39;&#10;�"/></testcase>
  <testcase classname="darwin.answers" name="foot"><skipped message="not fitted"/></testcase>
</testsuite>
"#;
        assert_eq!(findings.junit().to_string(), expected);
    }
}
