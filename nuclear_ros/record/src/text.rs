//! Text that came out of a file.

const LONGEST: usize = 300;

/// One line of bounded length, in which nothing can steer a terminal or reorder what it shows.
pub(crate) fn printable(text: &str) -> String {
    let mut line = String::new();
    for (count, character) in text.chars().enumerate() {
        match character {
            _ if count == LONGEST => return line + "…",
            '"' | '\'' => line.push(character),
            _ => line.extend(character.escape_debug()),
        }
    }
    line
}
