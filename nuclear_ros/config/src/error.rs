//! Why a file or an override was refused.

use crate::Origin;
use std::fmt;

/// Why a file or an override was refused, as in
/// `config/walk.yaml line 7: period must be positive, found -0.6`.
#[derive(Clone, PartialEq, Eq)]
pub struct ConfigError {
    origin: Origin,
    cause: String,
}

impl ConfigError {
    pub(crate) fn new(origin: &Origin, cause: impl fmt::Display) -> Self {
        let (origin, cause) = (origin.clone(), cause.to_string());
        Self { origin, cause }
    }

    /// Where the fault is.
    pub fn origin(&self) -> &Origin {
        &self.origin
    }

    /// What is wrong there.
    pub fn cause(&self) -> &str {
        &self.cause
    }
}

impl std::error::Error for ConfigError {}

impl fmt::Display for ConfigError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.origin, self.cause)
    }
}

/// The same as `Display`, since `unwrap` and a `main` that returns an error print this.
impl fmt::Debug for ConfigError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Says that `name` is no known `kind` of thing, and which one may have been meant.
pub(crate) fn unknown<'a>(
    kind: &str,
    name: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> String {
    let name = excerpt(name);
    let lower_case = name.to_lowercase();
    let distance = |known: &&str| strsim::osa_distance(&lower_case, &excerpt(known).to_lowercase());
    match known.into_iter().min_by_key(distance) {
        Some(nearest) => format!("unknown {kind} `{name}`; the nearest known one is `{nearest}`"),
        None => format!("unknown {kind} `{name}`; none is expected here"),
    }
}

/// As much of a user's text as suits a message, with control characters spelled out.
pub(crate) fn excerpt(text: &str) -> String {
    const LENGTH: usize = 80;
    let mut excerpt = String::new();
    for (count, character) in text.chars().enumerate() {
        match character {
            _ if count == LENGTH => return excerpt + "…",
            '\'' | '"' | '\\' => excerpt.push(character),
            _ => excerpt.extend(character.escape_debug()),
        }
    }
    excerpt
}
