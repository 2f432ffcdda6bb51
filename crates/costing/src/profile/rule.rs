//! A rule: conditions on a road, and the effects where they hold.

use std::fmt;

use wayline_graph::Access;

use super::{Key, Matcher};

/// The maximum number of rules in a profile.
pub const MAX_RULES: usize = 256;

/// Applies where all of `when` match, unless `unless` is not empty and all of it matches.
#[derive(Clone, Debug)]
pub(crate) struct Rule {
    /// Sorted by key, as is `unless`.
    pub(crate) when: Vec<Condition>,
    pub(crate) unless: Vec<Condition>,
    pub(crate) effects: Effects,
    /// The line of the rule in a TOML source.
    pub(crate) line: Option<usize>,
    /// Whether it comes from the preset that is the profile's base.
    pub(crate) is_inherited: bool,
}

/// A test of one key.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Condition {
    pub(crate) key: Key,
    pub(crate) matcher: Matcher,
}

/// The changes that a rule makes. At least one is set.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Effects {
    pub(crate) speed_kmh: Option<f64>,
    pub(crate) max_speed_kmh: Option<f64>,
    pub(crate) speed_factor: Option<f64>,
    pub(crate) cost_factor: Option<f64>,
    pub(crate) delay_s: Option<f64>,
    pub(crate) access: Option<Access>,
}

impl Effects {
    /// Whether any effect changes the speed.
    pub(crate) fn changes_speed(&self) -> bool {
        self.speed_kmh.or(self.max_speed_kmh).or(self.speed_factor).is_some()
    }

    /// Yields the key and the value of each numeric effect that is set.
    pub(super) fn iter_numbers(&self) -> impl Iterator<Item = (&'static str, f64)> {
        [
            ("speed_kmh", self.speed_kmh),
            ("max_speed_kmh", self.max_speed_kmh),
            ("speed_factor", self.speed_factor),
            ("cost_factor", self.cost_factor),
            ("delay_s", self.delay_s),
        ]
        .into_iter()
        .filter_map(|(key, number)| Some((key, number?)))
    }
}

/// Ignores where a rule is from.
impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        self.when == other.when && self.unless == other.unless && self.effects == other.effects
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut clauses = Vec::new();
        for (keyword, conditions) in [("when", &self.when), ("unless", &self.unless)] {
            let texts =
                conditions.iter().map(|Condition { key, matcher }| format!("{key} {matcher}"));
            if !conditions.is_empty() {
                clauses.push(format!("{keyword} {}", Vec::from_iter(texts).join(" and ")));
            }
        }
        if clauses.is_empty() {
            clauses.push("on every road".into());
        }
        let numbers = self.effects.iter_numbers().map(|(key, number)| format!("{key} = {number}"));
        let access = self.effects.access.map(|access| format!("access = {}", access.name()));
        let effects = Vec::from_iter(numbers.chain(access));
        write!(formatter, "{}: {}", clauses.join("; "), effects.join(", "))
    }
}
