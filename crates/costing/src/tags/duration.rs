//! `duration`, on ferries, shuttle trains and movable bridges.

use super::syntax::{
    ValueTable, lookup_value, split_before_digit, split_leading_number, split_list,
};
use super::view::Tags;

const MINUTE_S: f64 = 60.0;
const HOUR_S: f64 = 60.0 * MINUTE_S;
const DAY_S: f64 = 24.0 * HOUR_S;
/// A longer duration is treated as a tagging error.
const MAX_DURATION_S: f64 = 30.0 * DAY_S;

const SECONDS_PER_UNIT: ValueTable<f64> = &[
    (1.0, &["s", "sec", "secs", "second", "seconds"]),
    (MINUTE_S, &["", "m", "min", "mins", "minute", "minutes"]),
    (HOUR_S, &["h", "hr", "hrs", "hour", "hours"]),
    (DAY_S, &["d", "day", "days"]),
];

/// Returns the travel time of the whole way in seconds. For a list, uses the first valid item.
pub fn parse_duration_s(tags: &Tags<'_>) -> Option<f64> {
    split_list(&tags.get("duration")?.to_lowercase()).find_map(parse_item)
}

fn parse_item(text: &str) -> Option<f64> {
    let seconds =
        if text.contains(':') { parse_clock_format(text) } else { parse_unit_format(text) };
    seconds.filter(|seconds| (1.0..=MAX_DURATION_S).contains(seconds))
}

/// Parses `hh:mm` or `hh:mm:ss` into seconds.
fn parse_clock_format(text: &str) -> Option<f64> {
    let mut units = [HOUR_S, MINUTE_S, 1.0].into_iter();
    text.split(':')
        .map(|part| Some(f64::from(part.trim().parse::<u16>().ok()?) * units.next()?))
        .sum()
}

/// Parses lower-case `75` (minutes), `1 h 15 min` or ISO 8601's `pt1h15m` into seconds.
fn parse_unit_format(text: &str) -> Option<f64> {
    let without_designators = text.strip_prefix('p').map(|iso| iso.replacen('t', "", 1));
    let (mut rest, mut seconds) = (without_designators.as_deref().unwrap_or(text), 0.0);
    while !rest.is_empty() {
        let (number, after_number) = split_leading_number(rest)?;
        let unit;
        (unit, rest) = split_before_digit(after_number);
        seconds += number * lookup_value(SECONDS_PER_UNIT, unit.trim())?;
    }
    Some(seconds)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parses_every_format() {
        let parse = |value: &str| parse_duration_s(&Tags::new(&[("duration", value)]));
        for value in
            ["75", "01:15", "1:15:00", "PT1H15M", "PT75M", "1 h 15 min", "1h15", "1.25 hours"]
        {
            assert_eq!(parse(value), Some(4500.0), "{value}");
        }
        assert_eq!([parse("P1DT2H"), parse("26:00")], [Some(26.0 * HOUR_S); 2]);
        for invalid in ["", "0", "00:00", "-5", "long", "1:2:3:4", "99999999", "5 moons"] {
            assert_eq!(parse(invalid), None, "{invalid}");
        }
    }
}
