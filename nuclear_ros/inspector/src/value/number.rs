//! Which leaves can be charted.

/// A `Duration` prints in whichever unit suits it, so each is turned into seconds.
const PER_SECOND: [(&str, f64); 4] = [("ns", 1e9), ("µs", 1e6), ("ms", 1e3), ("s", 1.0)];

/// The value of a finite number, a `bool`, a `Duration`, or a number with a unit, as in `1.5 m`.
pub(super) fn of(text: &str) -> Option<f64> {
    if let Ok(truth) = text.parse::<bool>() {
        return Some(truth.into());
    }
    let (digits, unit) = text.split_at(text.rfind(|it: char| it.is_ascii_digit())? + 1);
    let number = digits.parse().ok().filter(|it: &f64| it.is_finite())?;
    match PER_SECOND.iter().find(|(name, _)| *name == unit) {
        Some((_, per_second)) => Some(number / per_second),
        None => (matches!(unit, "" | "°" | "%") || unit.starts_with(' ')).then_some(number),
    }
}
