//! What a scalar's text means, after the core schema of YAML 1.2.

use crate::Value;
use std::borrow::Cow;

/// The meaning of unquoted text where any type would do.
pub(super) fn resolve(text: &str) -> Value {
    match text {
        _ if is_null(text) => Value::Null,
        "true" | "True" | "TRUE" => Value::Bool(true),
        "false" | "False" | "FALSE" => Value::Bool(false),
        _ => (integer(text).map(Value::Integer))
            .or_else(|| float(text).map(Value::Float))
            .unwrap_or_else(|| text.into()),
    }
}

pub(crate) fn is_null(text: &str) -> bool {
    matches!(text, "~" | "null" | "Null" | "NULL")
}

/// Takes the words of YAML 1.1 too, which ROS users are used to. They are safe where the struct
/// asks for a `bool`.
pub(crate) fn boolean(text: &str) -> Option<bool> {
    match text.to_ascii_lowercase().as_str() {
        "true" | "yes" | "y" | "on" => Some(true),
        "false" | "no" | "n" | "off" => Some(false),
        _ => None,
    }
}

/// Takes `3.0` and `1e3` too, as far as a float is exact.
pub(crate) fn whole_number(text: &str) -> Option<i128> {
    const EXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;
    let is_whole = |value: &f64| value.fract() == 0.0 && value.abs() < EXACT;
    integer(text).or_else(|| float(text).filter(is_whole).map(|value| value as i128))
}

pub(crate) fn number(text: &str) -> Option<f64> {
    float(text).or_else(|| integer(text).map(|value| value as f64))
}

fn integer(text: &str) -> Option<i128> {
    let text = without_separators(text);
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(&text);
    let (radix, digits) = match unsigned.split_at_checked(2) {
        Some(("0x", digits)) => (16, digits),
        Some(("0o", digits)) => (8, digits),
        Some(("0b", digits)) => (2, digits),
        _ => (10, unsigned),
    };
    let value = i128::from_str_radix(digits, radix).ok();
    let value = value.filter(|_| !digits.starts_with(['-', '+']))?;
    Some(if text.starts_with('-') { -value } else { value })
}

fn float(text: &str) -> Option<f64> {
    match text.strip_prefix('+').unwrap_or(text) {
        ".nan" | ".NaN" | ".NAN" => Some(f64::NAN),
        ".inf" | ".Inf" | ".INF" => Some(f64::INFINITY),
        "-.inf" | "-.Inf" | "-.INF" => Some(f64::NEG_INFINITY),
        // Rust would also take `nan` and `infinity`, and round `1e999` up.
        _ => (without_separators(text).parse().ok()).filter(|value: &f64| value.is_finite()),
    }
}

/// `1_000_000` is a number.
fn without_separators(text: &str) -> Cow<'_, str> {
    match text.contains('_') && !text.starts_with('_') && !text.ends_with('_') {
        true => text.replace('_', "").into(),
        false => text.into(),
    }
}
