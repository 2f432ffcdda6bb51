//! The languages of instructions, and their Fluent bundles.

use std::fmt;
use std::str::FromStr;
use std::sync::{LazyLock, OnceLock};

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource, FluentValue};
use unic_langid::LanguageIdentifier;

/// The tag and the Fluent source of each language.
const LOCALES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/locales.rs"));

static BUNDLES: [OnceLock<FluentBundle<FluentResource>>; LOCALES.len()] =
    [const { OnceLock::new() }; LOCALES.len()];
static ENGLISH: LazyLock<Language> = LazyLock::new(|| "en".parse().expect("English is built in"));

/// A language of instructions. Parse one from a tag such as `de` or `pt-BR`. The default is English.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Language(u16);

/// The error for a tag that names no language of instructions.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`language` is {0:?}, which has no instructions; choose from {known}", known = Vec::from_iter(Language::iter_all().map(Language::tag)).join(", "))]
pub struct UnknownLanguage(String);

impl Language {
    /// Iterates over the languages, in the order of their tags.
    pub fn iter_all() -> impl Iterator<Item = Self> + Clone {
        (0..LOCALES.len() as u16).map(Self)
    }

    /// The language's tag, such as `de`.
    pub fn tag(self) -> &'static str {
        LOCALES[usize::from(self.0)].0
    }

    /// Formats the message `id`, which the tests show that every language has.
    pub(super) fn format(self, id: &str, variables: &[(&'static str, FluentValue<'_>)]) -> String {
        let bundle = BUNDLES[usize::from(self.0)].get_or_init(|| self.load_bundle());
        let pattern = bundle.get_message(id).and_then(|message| message.value());
        let (arguments, mut errors) =
            (FluentArgs::from_iter(variables.iter().cloned()), Vec::new());
        let text = bundle.format_pattern(
            pattern.unwrap_or_else(|| panic!("{self:?} lacks {id}")),
            Some(&arguments),
            &mut errors,
        );
        assert!(errors.is_empty(), "{id} in {self:?}: {errors:?}");
        text.into()
    }

    fn load_bundle(self) -> FluentBundle<FluentResource> {
        let (tag, source) = LOCALES[usize::from(self.0)];
        let mut bundle = FluentBundle::new_concurrent(vec![
            LanguageIdentifier::from_str(tag)
                .expect("a locale file has a language tag as its name"),
        ]);
        // Isolation marks would be read aloud, or shown as boxes.
        bundle.set_use_isolating(false);
        let resource = FluentResource::try_new(source.into()).map_err(|(_, errors)| errors);
        bundle
            .add_resource(resource.expect("a locale file is valid"))
            .expect("its messages are distinct");
        bundle
    }
}

impl Default for Language {
    fn default() -> Self {
        *ENGLISH
    }
}

impl FromStr for Language {
    type Err = UnknownLanguage;

    /// A tag with a region that has no file of its own selects its language.
    fn from_str(text: &str) -> Result<Self, UnknownLanguage> {
        let tag = text.trim().replace('_', "-");
        let find =
            |tag: &str| Self::iter_all().find(|language| language.tag().eq_ignore_ascii_case(tag));
        find(&tag)
            .or_else(|| find(tag.split_once('-')?.0))
            .ok_or_else(|| UnknownLanguage(text.chars().take(40).collect()))
    }
}

impl fmt::Debug for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.tag())
    }
}
