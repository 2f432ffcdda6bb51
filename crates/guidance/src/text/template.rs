//! Phrases, and the cache of their templates.

use std::cell::RefCell;

use fluent_bundle::FluentValue;
use rustc_hash::FxHashMap;

use super::distance::SpokenDistance;
use super::language::Language;
use super::phrase::{Side, StepPhrase};

/// Real routes need a few hundred templates in each language.
const MAX_CACHED_TEMPLATES: usize = 1 << 13;

/// A position in a template. In its text, a slot is the control character with this code.
#[derive(Clone, Copy)]
pub enum Slot {
    /// The road, or the instruction that a phrase wraps.
    First,
    /// The destinations, or the instruction that follows.
    Second,
    /// The number of an exit, or the name of a roundabout.
    Third,
}

impl From<Slot> for FluentValue<'static> {
    fn from(slot: Slot) -> Self {
        ["\0", "\u{1}", "\u{2}"][slot as usize].into()
    }
}

/// Everything about a sentence but the text in its slots.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Phrase {
    Step(StepPhrase),
    InDistance(SpokenDistance),
    ContinueFor(SpokenDistance),
    Then,
    /// An arrival that is ahead. The flag is set at the end of the last leg.
    Approach(bool, Side),
    Arrived(bool, Side),
}

impl Phrase {
    /// Returns the phrase with `texts` in its slots. It starts in lower case.
    pub fn format(self, language: Language, texts: &[&str]) -> String {
        thread_local! {
            static TEMPLATES: RefCell<FxHashMap<(Language, Phrase), Box<str>>> = RefCell::default();
        }
        TEMPLATES.with_borrow_mut(|templates| {
            if templates.len() >= MAX_CACHED_TEMPLATES {
                templates.clear();
            }
            let mut rest: &str = templates
                .entry((language, self))
                .or_insert_with(|| self.create_template(language).into());
            let mut text = String::with_capacity(
                rest.len() + texts.iter().map(|text| text.len()).sum::<usize>(),
            );
            while let Some(index) = rest.bytes().position(|byte| byte <= Slot::Third as u8) {
                text.push_str(&rest[..index]);
                text.push_str(texts[usize::from(rest.as_bytes()[index])]);
                rest = &rest[index + 1..];
            }
            text + rest
        })
    }

    fn create_template(self, language: Language) -> String {
        let action = ("action", Slot::First.into());
        match self {
            Self::Step(phrase) => phrase.create_template(language),
            Self::InDistance(distance) => language
                .format("in-distance", &[action, ("distance", distance.format(language).into())]),
            Self::ContinueFor(distance) => {
                language.format("continue-for", &[("distance", distance.format(language).into())])
            }
            Self::Then => language.format("then", &[action, ("next", Slot::Second.into())]),
            Self::Approach(is_last, side) | Self::Arrived(is_last, side) => {
                let id = if matches!(self, Self::Approach(..)) { "approach" } else { "arrived" };
                let action = language
                    .format(id, &[("goal", if is_last { "destination" } else { "stop" }.into())]);
                language.format("on-side", &[("action", action.into()), ("side", side.into())])
            }
        }
    }
}

/// Returns `text` with its first letter in upper case.
pub fn capitalize(mut text: String) -> String {
    match text.chars().next() {
        Some(first) if first.is_ascii() => text[..1].make_ascii_uppercase(),
        Some(first) => text.replace_range(..first.len_utf8(), &first.to_uppercase().to_string()),
        None => {}
    }
    text
}
