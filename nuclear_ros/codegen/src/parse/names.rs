//! The names that ROS allows.

use crate::error::quoted;

pub(crate) fn check_package(name: &str) -> Result<(), String> {
    check(
        is_snake(name, char::is_ascii_lowercase),
        name,
        "package",
        "lower_case_with_single_underscores",
    )
}

pub(super) fn check_field(name: &str) -> Result<(), String> {
    check(
        is_snake(name, char::is_ascii_lowercase),
        name,
        "field",
        "lower_case_with_single_underscores",
    )
}

pub(super) fn check_constant(name: &str) -> Result<(), String> {
    let form = "UPPER_CASE_WITH_SINGLE_UNDERSCORES, or leave out `=` to give a field a default";
    check(
        is_snake(name, char::is_ascii_uppercase),
        name,
        "constant",
        form,
    )
}

pub(super) fn check_type(name: &str) -> Result<(), String> {
    let valid = name.starts_with(|c: char| c.is_ascii_uppercase())
        && name.chars().all(|c| c.is_ascii_alphanumeric());
    check(
        valid,
        name,
        "type",
        "UpperCamelCase, with letters and digits only",
    )
}

fn is_snake(name: &str, is_letter: fn(&char) -> bool) -> bool {
    let is_word =
        |word: &str| !word.is_empty() && word.chars().all(|c| is_letter(&c) || c.is_ascii_digit());
    name.starts_with(|c| is_letter(&c)) && name.split('_').all(is_word)
}

fn check(valid: bool, name: &str, what: &str, form: &str) -> Result<(), String> {
    if valid {
        Ok(())
    } else {
        Err(format!(
            "{} is not a valid {what} name: use {form}",
            quoted(name)
        ))
    }
}
