//! Rewrites conditional tags for one moment, so that no other parser needs to know about time.

use std::borrow::Cow;

use super::conditional::{ALWAYS, is_circumstance, split_clauses, split_terms};
use super::maxspeed::parse_speed_kmh;
use super::view::Tags;
use crate::time::Truth;

/// The keys that routing reads with `:conditional`, up to their first colon.
#[rustfmt::skip]
const ROUTING_KEYS: &[&str] = &[
    "access", "vehicle", "motor_vehicle", "motorcar", "goods", "hgv", "hazmat", "bicycle", "foot",
    "oneway", "restriction", "maxspeed", "maxheight", "maxwidth", "maxlength", "maxweight",
    "maxweightrating", "maxgcweight", "maxgcweightrating", "maxaxleload",
];

/// Returns `key` without `:conditional`, if it is a conditional key that routing reads.
fn strip_conditional_suffix(key: &str) -> Option<&str> {
    let base_key = key.strip_suffix(":conditional")?;
    ROUTING_KEYS.contains(&base_key.split(':').next()?).then_some(base_key)
}

/// Yields the terms of a tag that are about neither the vehicle nor the purpose of its trip.
pub(crate) fn iter_circumstances<'a>(
    (key, value): (&str, &'a str),
) -> impl Iterator<Item = &'a str> + use<'a> {
    let clauses = strip_conditional_suffix(key).map(|_| split_clauses(value)).into_iter().flatten();
    clauses.flat_map(|(_, condition)| split_terms(condition)).filter(|term| is_circumstance(term))
}

/// Tags without the terms whose truth is known.
pub struct ResolvedTags<'a>(Vec<(&'a str, Cow<'a, str>)>);

impl<'a> ResolvedTags<'a> {
    /// Removes each clause with a false term, and each true term of the other clauses.
    pub(crate) fn new(
        pairs: impl Iterator<Item = (&'a str, &'a str)>,
        get_truth: impl Fn(&str) -> Truth,
    ) -> Self {
        let mut resolved = Vec::new();
        for (key, text) in pairs {
            let Some(base_key) = strip_conditional_suffix(key) else {
                resolved.push((key, text.into()));
                continue;
            };
            let mut clauses = Vec::new();
            for (value, condition) in split_clauses(text) {
                let terms = Vec::from_iter(split_terms(condition));
                let count_false = |terms: &[&str]| {
                    terms.iter().filter(|term| get_truth(term) == Truth::False).count()
                };
                // In `07:00-09:00 and 16:00-18:00`, the mapper may mean either period.
                let periods = Vec::from_iter(
                    terms
                        .iter()
                        .copied()
                        .filter(|term| is_circumstance(term) && term.contains(':')),
                );
                if periods.len() > 1 && (1..periods.len()).contains(&count_false(&periods)) {
                    clauses.push(format!("{value} @ {condition}"));
                    continue;
                }
                if count_false(&terms) > 0 {
                    continue;
                }
                let terms = Vec::from_iter(
                    terms.into_iter().filter(|term| get_truth(term) == Truth::Unknown),
                );
                // The clause can only lower a speed, but a timed limit may be the higher one.
                if terms.is_empty()
                    && key.starts_with("maxspeed")
                    && parse_speed_kmh(value).is_some()
                {
                    resolved.insert(0, (base_key, value.into()));
                }
                let condition =
                    if terms.is_empty() { ALWAYS.into() } else { terms.join(") AND (") };
                clauses.push(format!("{value} @ ({condition})"));
            }
            resolved.push((key, clauses.join("; ").into()));
        }
        Self(resolved)
    }

    /// Returns `tags` as they are while the terms of one clause hold and no others, for each clause
    /// that depends on circumstances, and while none hold.
    pub fn list_alternatives(tags: &Tags<'a>) -> Vec<Self> {
        let terms = Vec::from_iter(tags.iter().flat_map(iter_circumstances));
        if terms.is_empty() {
            return Vec::new();
        }
        let conditional_tags =
            tags.iter().filter(|(key, _)| strip_conditional_suffix(key).is_some());
        let conditions = conditional_tags.flat_map(|(_, text)| split_clauses(text));
        let resolve = |condition| {
            Self::new(tags.iter(), |term| match terms.contains(&term) {
                true if split_terms(condition).any(|other| other == term) => Truth::True,
                true => Truth::False,
                false => Truth::Unknown,
            })
        };
        conditions.map(|(_, condition)| condition).chain([""]).map(resolve).collect()
    }

    /// Calls `evaluate` with a view of the tags.
    pub fn with_view<T>(&self, evaluate: impl FnOnce(&Tags<'_>) -> T) -> T {
        evaluate(&Tags::new(&Vec::from_iter(self.0.iter().map(|(key, value)| (*key, &**value)))))
    }
}
