//! Formats a value in bounded memory, by leaving out the ends of long lists and strings.
//!
//! `Debug` cannot be told to skip a list, and an error would lose the fields after it. So this reads
//! the text as it is written, and keeps only a part.

use std::fmt::{self, Debug, Write};

/// A list or a map ends after this many elements, or with the one that takes it past this length.
const MAX_ELEMENTS: usize = 100;
const MAX_LIST_BYTES: usize = 16 << 10;
const MAX_STRING_BYTES: usize = 1000;
/// Formatting is given up when this much has been kept, or this much written: a 1080p image.
const MAX_KEPT_BYTES: usize = 128 << 10;
const MAX_WRITTEN_BYTES: usize = 32 << 20;
pub(super) const MAX_DEPTH: usize = 64;

/// Stands for what was left out. In a list it is the last element, and a count follows it.
pub(super) const ELLIPSIS: char = '…';

pub(super) fn format(value: &dyn Debug) -> String {
    let mut abridger = Abridger::default();
    if write!(abridger, "{value:?}").is_err() {
        abridger.kept.push(ELLIPSIS);
    }
    abridger.kept
}

#[derive(Default)]
struct Abridger {
    kept: String,
    written: usize,
    /// The last two characters, the later one last.
    previous: [char; 2],
    brackets: Vec<Bracket>,
    quote: Option<Quote>,
    /// How many brackets were open when elements began to be left out, and how many have been.
    skip: Option<(usize, usize)>,
}

struct Bracket {
    is_list: bool,
    start: usize,
    elements: usize,
}

struct Quote {
    mark: char,
    bytes: usize,
    is_escaped: bool,
    is_cut: bool,
}

impl Write for Abridger {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for character in text.chars() {
            self.written += character.len_utf8();
            if self.written > MAX_WRITTEN_BYTES
                || self.kept.len() > MAX_KEPT_BYTES
                || self.brackets.len() > MAX_DEPTH
            {
                return Err(fmt::Error);
            }
            let is_wanted = match self.quote.take() {
                Some(quote) => self.read_quoted(quote, character),
                None => self.read(character),
            };
            if is_wanted {
                self.keep(character);
            }
            self.previous = [self.previous[1], character];
        }
        Ok(())
    }
}

impl Abridger {
    fn keep(&mut self, character: char) {
        if self.skip.is_none() {
            self.kept.push(character);
        }
    }

    fn read(&mut self, character: char) -> bool {
        let follows_name = |previous: char| previous.is_alphanumeric() || previous == '_';
        match character {
            // An apostrophe in hand-written text opens nothing.
            '\'' if follows_name(self.previous[1]) => {}
            '"' | '\'' => {
                self.quote = Some(Quote {
                    mark: character,
                    bytes: 0,
                    is_escaped: false,
                    is_cut: false,
                });
            }
            '(' | '[' | '{' => self.brackets.push(Bracket {
                is_list: character == '[' || character == '{' && !follows_name(self.previous[0]),
                start: self.kept.len(),
                elements: 0,
            }),
            ')' | ']' | '}' => self.close(),
            ',' => self.end_element(),
            _ => {}
        }
        true
    }

    fn read_quoted(&mut self, mut quote: Quote, character: char) -> bool {
        if character == quote.mark && !quote.is_escaped {
            return true;
        }
        quote.bytes += character.len_utf8();
        if quote.bytes > MAX_STRING_BYTES && !quote.is_escaped && !quote.is_cut {
            quote.is_cut = true;
            self.keep(ELLIPSIS);
        }
        quote.is_escaped = character == '\\' && !quote.is_escaped;
        !self.quote.insert(quote).is_cut
    }

    fn end_element(&mut self) {
        let depth = self.brackets.len();
        match (&mut self.skip, self.brackets.last_mut()) {
            (Some((from, count)), _) => *count += usize::from(*from == depth),
            (None, Some(list)) if list.is_list => {
                list.elements += 1;
                if list.elements >= MAX_ELEMENTS || self.kept.len() - list.start > MAX_LIST_BYTES {
                    self.skip = Some((depth, 1));
                }
            }
            (None, _) => {}
        }
    }

    fn close(&mut self) {
        let depth = self.brackets.len();
        if let Some((_, count)) = self.skip.take_if(|(from, _)| *from == depth) {
            _ = write!(self.kept, ", {ELLIPSIS}{count}");
        }
        self.brackets.pop();
    }
}
