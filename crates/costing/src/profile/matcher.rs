//! Tests the value of a key against a set of strings or a range of numbers.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt;

/// The number of strings that a description lists.
const MAX_DISPLAYED_VALUES: usize = 10;

/// The values that satisfy a condition.
#[derive(Clone, Debug)]
pub(crate) enum Matcher {
    /// Trimmed lower-case strings, each with its index in the source.
    Values(HashMap<String, usize>),
    /// An inclusive range with at least one bound.
    Range { min: Option<f64>, max: Option<f64> },
}

impl Matcher {
    /// Returns whether `value` matches. The value of an absent tag is `""`.
    pub(crate) fn matches(&self, value: &str) -> bool {
        let value = value.trim();
        match self {
            Self::Values(values) => {
                let value = convert_to_lowercase(value);
                // An empty item, as in `a;`, does not mean that the tag is absent.
                let mut items = value.split(';').map(str::trim).filter(|item| !item.is_empty());
                values.contains_key(&*value)
                    || (value.contains(';') && items.any(|item| values.contains_key(item)))
            }
            Self::Range { min, max } => parse_plain_number(value).is_some_and(|number| {
                min.is_none_or(|min| number >= min) && max.is_none_or(|max| number <= max)
            }),
        }
    }
}

/// Parses a finite decimal number without an exponent or a unit.
pub(super) fn parse_plain_number(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite() && !text.contains(['e', 'E']))
}

fn convert_to_lowercase(text: &str) -> Cow<'_, str> {
    let is_lowercase = text.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase());
    if is_lowercase { text.into() } else { text.to_lowercase().into() }
}

/// Ignores the order of values.
impl PartialEq for Matcher {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Values(values), Self::Values(other_values)) => {
                values.len() == other_values.len()
                    && values.keys().all(|value| other_values.contains_key(value))
            }
            (Self::Range { min, max }, Self::Range { min: other_min, max: other_max }) => {
                (min, max) == (other_min, other_max)
            }
            _ => false,
        }
    }
}

/// Formats the operator and the operand, such as `= sett, cobblestone` or `<= 30`.
impl fmt::Display for Matcher {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Values(indices) => {
                let mut values = Vec::from_iter(indices.keys());
                values.sort_by_key(|&value| indices[value]);
                let texts = values.iter().take(MAX_DISPLAYED_VALUES).map(|&value| {
                    let needs_quotes = value.is_empty()
                        || value.contains([',', ';'])
                        || value.contains(char::is_control);
                    if needs_quotes { format!("{value:?}") } else { value.clone() }
                });
                write!(formatter, "= {}", Vec::from_iter(texts).join(", "))?;
                match values.len().saturating_sub(MAX_DISPLAYED_VALUES) {
                    0 => Ok(()),
                    omitted_count => write!(formatter, ", ... ({omitted_count} more)"),
                }
            }
            Self::Range { min: Some(min), max: Some(max) } => write!(formatter, "= {min} to {max}"),
            Self::Range { min: Some(min), max: None } => write!(formatter, ">= {min}"),
            Self::Range { min: None, max } => {
                write!(formatter, "<= {}", max.unwrap_or(f64::INFINITY))
            }
        }
    }
}
