//! Reads what `#[derive(Debug)]` and the standard collections print.

use super::Value;
use super::abridge::{ELLIPSIS, MAX_DEPTH};

pub(super) fn parse(text: &str) -> Option<Value> {
    let mut parser = Parser { rest: text };
    let value = parser.value(0)?;
    parser.rest.is_empty().then_some(value)
}

struct Parser<'a> {
    rest: &'a str,
}

impl<'a> Parser<'a> {
    fn value(&mut self, depth: usize) -> Option<Value> {
        self.rest = self.rest.trim_start();
        if self.rest.starts_with(['"', '\'']) {
            return self.quoted().map(Value::leaf);
        }
        let name = self.word();
        let closer = match self.rest.chars().next() {
            _ if depth > MAX_DEPTH => return None,
            Some('(') => ')',
            Some('[') => ']',
            Some('{') => '}',
            _ => return (!name.is_empty()).then(|| Value::leaf(name)),
        };
        self.take(1);
        let (mut fields, mut more) = (Vec::new(), None);
        while !self.eat(closer) {
            if !fields.is_empty() && !self.eat(',') {
                return None;
            }
            match self.eat(ELLIPSIS) {
                true => more = Some(self.word().parse().ok()?),
                false => fields.push(self.field(fields.len(), depth)?),
            }
        }
        if closer == ')' && !name.is_empty() && fields.len() == 1 && fields[0].0 == "0" {
            return fields.pop().map(|(_, inner)| wrapped(name, inner));
        }
        Some(Value {
            text: name.to_owned(),
            number: None,
            fields: Some(fields),
            more,
        })
    }

    fn field(&mut self, index: usize, depth: usize) -> Option<(String, Value)> {
        let start = self.rest;
        let first = self.value(depth + 1)?;
        let key = start[..start.len() - self.rest.len()].trim();
        Some(match self.eat(':') {
            true => (key.to_owned(), self.value(depth + 1)?),
            false => (index.to_string(), first),
        })
    }

    fn quoted(&mut self) -> Option<&'a str> {
        let mut characters = self.rest.char_indices();
        let (_, mark) = characters.next()?;
        loop {
            match characters.next()? {
                (_, '\\') => _ = characters.next(),
                (end, character) if character == mark => return Some(self.take(end + 1)),
                _ => {}
            }
        }
    }

    /// A name, a number, or other text up to the next punctuation. `PhantomData<(A, B)>` is one.
    fn word(&mut self) -> &'a str {
        let mut angles = 0_usize;
        let end = self.rest.char_indices().find(|&(index, character)| {
            match character {
                '<' => angles += 1,
                '>' if !self.rest[..index].ends_with('-') => angles = angles.saturating_sub(1),
                ':' => return angles == 0 && self.rest[index..].starts_with(": "),
                _ => {}
            }
            angles == 0 && "()[]{},".contains(character)
        });
        let end = end.map_or(self.rest.len(), |(index, _)| index);
        self.take(end).trim()
    }

    fn eat(&mut self, character: char) -> bool {
        let rest = self.rest.trim_start().strip_prefix(character);
        rest.inspect(|rest| self.rest = rest).is_some()
    }

    fn take(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(bytes);
        self.rest = rest;
        taken
    }
}

/// `Some(x)` and newtypes take no level of the tree.
fn wrapped(name: &str, inner: Value) -> Value {
    let text = match &*inner.text {
        "" => name.to_owned(),
        text => format!("{name}({text})"),
    };
    Value { text, ..inner }
}
