//! Defaults and constants. ROS reads numbers with Python's `int` and `float`.

use crate::definition::{Class, Element, Primitive, Shape, Value};
use crate::error::quoted;

pub(super) fn parse(text: &str, element: &Element, shape: Shape) -> Result<Value, String> {
    if shape == Shape::Single || matches!(element, Element::Nested(_)) {
        return single(text, element, expand_escapes);
    }
    let inside = text
        .strip_prefix('[')
        .and_then(|rest| rest.strip_suffix(']'))
        .ok_or_else(|| format!("expected a list such as `[1, 2]`, found {}", quoted(text)))?;
    let items = split_list(inside)?;
    let found = items.len();
    match shape {
        Shape::Array(length) if found != length as usize => {
            Err(format!("expected {length} elements, found {found}"))
        }
        Shape::Sequence { bound: Some(bound) } if found > bound as usize => {
            Err(format!("expected at most {bound} elements, found {found}"))
        }
        _ => items
            .into_iter()
            .map(|item| single(item, element, str::to_owned))
            .collect::<Result<_, _>>()
            .map(Value::List),
    }
}

/// Splits at the commas that are outside quotes.
fn split_list(inside: &str) -> Result<Vec<&str>, String> {
    let mut items = Vec::new();
    let mut rest = inside.trim();
    while !rest.is_empty() {
        let quoted_length = match opening_quote(rest) {
            Some(quote) => closing_quote(rest, quote).ok_or_else(|| unclosed(rest))?,
            None => 0,
        };
        let end = rest[quoted_length..]
            .find(',')
            .map_or(rest.len(), |comma| quoted_length + comma);
        if end == 0 {
            return Err("the list has a comma with no element before it".to_owned());
        }
        items.push(rest[..end].trim_end());
        rest = rest.get(end + 1..).unwrap_or_default().trim_start();
    }
    Ok(items)
}

fn opening_quote(text: &str) -> Option<char> {
    text.chars()
        .next()
        .filter(|first| matches!(first, '"' | '\''))
}

/// The position of the first `quote` after the opening one that has no backslash before it.
fn closing_quote(text: &str, quote: char) -> Option<usize> {
    text.match_indices(quote)
        .skip(1)
        .map(|(at, _)| at)
        .find(|&at| !text[..at].ends_with('\\'))
}

/// `unescape` is applied to a string. ROS expands escapes in one that stands alone, and not in a list.
fn single(text: &str, element: &Element, unescape: fn(&str) -> String) -> Result<Value, String> {
    match *element {
        Element::Primitive(primitive) => match primitive.class {
            Class::Bool => boolean(text).map(Value::Bool),
            Class::Signed | Class::Unsigned => integer(text, primitive).map(Value::Integer),
            Class::Float => float(text, primitive).map(Value::Float),
        },
        Element::String { wide, bound } => {
            let string = unescape(&unquote(text)?);
            let length = if wide {
                string.encode_utf16().count()
            } else {
                string.len()
            };
            match bound {
                Some(bound) if length > bound as usize => Err(format!(
                    "{} has length {length}, above the bound of {bound}",
                    quoted(&string)
                )),
                _ => Ok(Value::String(string)),
            }
        }
        Element::Nested(_) => Err(format!(
            "a field that is a message cannot have a value, found {}",
            quoted(text)
        )),
    }
}

fn boolean(text: &str) -> Result<bool, String> {
    match text.to_ascii_lowercase().as_str() {
        "true" | "1" => Ok(true),
        "false" | "0" => Ok(false),
        _ => Err(format!(
            "expected `true`, `false`, `1` or `0`, found {}",
            quoted(text)
        )),
    }
}

fn integer(text: &str, primitive: &Primitive) -> Result<i128, String> {
    let values = 1_i128 << (8 * primitive.bytes);
    let min = if primitive.class == Class::Signed {
        -values / 2
    } else {
        0
    };
    let max = min + values - 1;

    let sign = if text.starts_with('-') { -1 } else { 1 };
    let unsigned = text
        .strip_prefix(['-', '+'])
        .unwrap_or(text)
        .to_ascii_lowercase();
    let (radix, digits) = match unsigned.split_at_checked(2) {
        Some(("0x", digits)) => (16, digits),
        Some(("0o", digits)) => (8, digits),
        Some(("0b", digits)) => (2, digits),
        _ => (10, unsigned.as_str()),
    };
    without_separators(digits)
        .filter(|digits| !digits.starts_with('+'))
        .and_then(|digits| u64::from_str_radix(&digits, radix).ok())
        .map(|magnitude| sign * i128::from(magnitude))
        .filter(|value| (min..=max).contains(value))
        .ok_or_else(|| {
            format!(
                "{} takes a whole number from {min} to {max}, found {}",
                primitive.ros,
                quoted(text)
            )
        })
}

fn float(text: &str, primitive: &Primitive) -> Result<f64, String> {
    let value: f64 = without_separators(text)
        .and_then(|digits| digits.parse().ok())
        .ok_or_else(|| {
            format!(
                "{} takes a number such as `-1.5`, found {}",
                primitive.ros,
                quoted(text)
            )
        })?;
    if primitive.bytes == 4 && value.is_finite() && (value as f32).is_infinite() {
        return Err(format!("{} is too large for float32", quoted(text)));
    }
    Ok(value)
}

/// `1_000` is `1000`, while `_1` and `1__0` are not numbers.
fn without_separators(text: &str) -> Option<String> {
    text.split('_')
        .all(|group| !group.is_empty())
        .then(|| text.replace('_', ""))
}

/// Quotes are optional, and count only if the same one stands at both ends.
fn unquote(text: &str) -> Result<String, String> {
    let Some(quote) = opening_quote(text) else {
        return Ok(text.to_owned());
    };
    let last = text.len() - 1;
    match (closing_quote(text, quote), text[1..].ends_with(quote)) {
        // ROS would keep the opening quote as part of the value, which nobody means.
        (None, false) => return Err(unclosed(text)),
        (Some(_), false) => return Ok(text.to_owned()),
        (Some(at), true) if at < last => {
            return Err(format!(
                "write a quote inside {} as \\{quote}",
                quoted(text)
            ));
        }
        _ => {}
    }
    Ok(text[1..last].replace(&format!("\\{quote}"), &quote.to_string()))
}

fn unclosed(text: &str) -> String {
    let advice = "`#` starts a comment even between quotes, so write one as `\\x23`";
    format!("{} lacks its closing quote ({advice})", quoted(text))
}

/// Python's escapes. A backslash that starts none stays.
fn expand_escapes(text: &str) -> String {
    let mut expanded = String::new();
    let mut rest = text;
    while let Some((before, after)) = rest.split_once('\\') {
        let (character, length) = escape(after).unwrap_or(('\\', 0));
        expanded.push_str(before);
        expanded.push(character);
        rest = &after[length..];
    }
    expanded + rest
}

/// The character that the text after a backslash stands for, and how many bytes spell it.
fn escape(text: &str) -> Option<(char, usize)> {
    let code = |start, end, radix| {
        let code = u32::from_str_radix(text.get(start..end)?, radix).ok()?;
        Some((char::from_u32(code)?, end))
    };
    let character = match text.chars().next()? {
        'x' => return code(1, 3, 16),
        'u' => return code(1, 5, 16),
        'U' => return code(1, 9, 16),
        '0'..='7' => return (1..=3).rev().find_map(|end| code(0, end, 8)),
        'a' => '\x07',
        'b' => '\x08',
        'f' => '\x0c',
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        'v' => '\x0b',
        itself @ ('\\' | '"' | '\'') => itself,
        _ => return None,
    };
    Some((character, 1))
}
