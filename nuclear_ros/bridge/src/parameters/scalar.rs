//! What unquoted text means to rcl: `get_value` in `rcl_yaml_param_parser/src/parse.c`, which tries
//! YAML 1.1's booleans, then C's `strtol` and `strtod`.

use nuclear_ros_config::Value;

pub(super) fn resolve(text: &str) -> Value {
    match text {
        "y" | "Y" | "yes" | "Yes" | "YES" | "true" | "True" | "TRUE" | "on" | "On" | "ON" => {
            true.into()
        }
        "n" | "N" | "no" | "No" | "NO" | "false" | "False" | "FALSE" | "off" | "Off" | "OFF" => {
            false.into()
        }
        _ => (integer(text).map(Value::from))
            .or_else(|| float(text).map(Value::from))
            .unwrap_or_else(|| text.into()),
    }
}

/// Whether there is a minus, and what follows the sign.
fn split_sign(text: &str) -> (bool, &str) {
    (
        text.starts_with('-'),
        text.strip_prefix(['-', '+']).unwrap_or(text),
    )
}

fn hexadecimal(text: &str) -> Option<&str> {
    text.strip_prefix("0x").or(text.strip_prefix("0X"))
}

fn integer(text: &str) -> Option<i64> {
    let (is_negative, unsigned) = split_sign(text);
    let (radix, digits) = match hexadecimal(unsigned) {
        Some(digits) => (16, digits),
        None if unsigned.starts_with('0') => (8, unsigned),
        None => (10, unsigned),
    };
    let size = u64::from_str_radix(digits, radix).ok();
    let size = i128::from(size.filter(|_| !digits.starts_with('+'))?);
    i64::try_from(if is_negative { -size } else { size }).ok()
}

fn float(text: &str) -> Option<f64> {
    let (is_negative, unsigned) = split_sign(text);
    let size = match unsigned {
        ".inf" | ".Inf" | ".INF" => f64::INFINITY,
        ".nan" | ".NaN" | ".NAN" if unsigned == text => f64::NAN,
        _ if unsigned.starts_with(['-', '+']) => return None,
        // `inf`, `infinity` and `nan`, in any case.
        _ if unsigned.starts_with(char::is_alphabetic) => unsigned.parse().ok()?,
        _ => (hexadecimal(unsigned).map_or_else(|| unsigned.parse().ok(), hexadecimal_float))
            .filter(|size| size.is_finite())?,
    };
    Some(if is_negative { -size } else { size })
}

/// Reads `1.8p3`, as in `0x1.8p3`.
fn hexadecimal_float(text: &str) -> Option<f64> {
    let (mantissa, exponent) = text.split_once(['p', 'P']).unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let mut digits = whole.chars().chain(fraction.chars()).peekable();
    digits.peek()?;
    let add = |sum: f64, digit: char| Some(sum * 16.0 + f64::from(digit.to_digit(16)?));
    let exponent = f64::from(exponent.parse::<i32>().ok()?) - 4.0 * fraction.len() as f64;
    Some(digits.try_fold(0.0, add)? * exponent.exp2())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scalars_mean_what_they_mean_to_c() {
        for (text, meaning) in [
            ("y", "true"),
            ("OFF", "false"),
            ("oN", "\"oN\""),
            ("0", "0"),
            ("-010", "-8"),
            ("08", "8.0"),
            ("+0X1f", "31"),
            ("-9223372036854775808", "-9223372036854775808"),
            ("9223372036854775808", "9.223372036854776e18"),
            ("1e3", "1000.0"),
            ("-.5", "-0.5"),
            ("0x1.8p3", "12.0"),
            ("-Infinity", "-.inf"),
            ("+.INF", ".inf"),
            ("nan", ".nan"),
        ] {
            assert_eq!(resolve(text).to_string(), meaning, "{text}");
        }
        for text in [
            "0x", "0x.", "0o7", "1_000", "1e999", "+-1", "++1", "-.nan", "1.2.3", "e1", "-",
        ] {
            assert_eq!(resolve(text), text.into());
        }
    }
}
