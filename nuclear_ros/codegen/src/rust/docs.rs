//! Comments as documentation. They are plain text, so nothing in them may act as Markdown:
//! no doctest, no link, no HTML.

/// A `#[doc]` attribute of the comment's paragraphs, then `footer`, which is Markdown.
pub(super) fn attribute(comment: &[String], footer: &str) -> String {
    let mut markdown = String::new();
    for line in comment {
        // Lines are reflowed, which must not run the items of a list together.
        if line.starts_with(['-', '*']) {
            markdown.push('\n');
        }
        let words: Vec<String> = line.split_whitespace().map(escape).collect();
        markdown += &words.join(" ");
        markdown.push('\n');
    }
    format!(
        "#[doc = {:?}]",
        format!("{markdown}\n{footer}").trim_start()
    )
}

fn escape(word: &str) -> String {
    let mut escaped = String::new();
    for character in word.chars() {
        if character.is_ascii_punctuation() && !matches!(character, ',' | '\'' | '"') {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}
