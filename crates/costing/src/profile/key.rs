//! The keys of rules and route details.

use std::fmt;

use super::document::{MAX_TEXT_CHARS, suggest_name};
use crate::tags::{derived, is_stored_key};

/// The derived keys that are computed, and not stored as tags.
const COMPUTED_KEYS: [(&str, Key); 10] = [
    ("@maxspeed_kmh", Key::MaxspeedKmh),
    ("@estimated_maxspeed_kmh", Key::EstimatedMaxspeedKmh),
    ("@class", Key::Class),
    ("@area", Key::Area),
    ("@slope_percent", Key::SlopePercent),
    ("@incline_percent", Key::InclinePercent),
    ("@width_m", Key::WidthM),
    ("@kerb_height_m", Key::KerbHeightM),
    ("@mtb_scale", Key::MtbScale),
    ("@pushed", Key::Pushed),
];
const DERIVED_TAGS: [&str; 3] = [derived::COUNTRY, derived::REGION, derived::BIKE_NETWORK];

/// A property of a road that a rule tests or a route reports.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Key {
    /// A stored tag, including `name`, `ref` and those that a build derives, in lower case.
    Tag(String),
    /// `@maxspeed_kmh`: the speed limit in the direction of travel.
    MaxspeedKmh,
    /// `@estimated_maxspeed_kmh`: the country's default limit, where none is tagged.
    EstimatedMaxspeedKmh,
    /// `@class`: the road class.
    Class,
    /// `@area`: the name of an area that contains the road.
    Area,
    /// `@slope_percent`: the slope in the direction of travel, from elevation data.
    SlopePercent,
    /// `@incline_percent`: the tagged incline in the direction of travel.
    InclinePercent,
    /// `@width_m`: the tagged width.
    WidthM,
    /// `@kerb_height_m`: the tagged height of a kerb.
    KerbHeightM,
    /// `@mtb_scale`: `mtb:scale` as a whole number.
    MtbScale,
    /// `@pushed`: whether a bike is pushed.
    Pushed,
}

impl Key {
    /// Parses `text` in any letter case. The error message has the cause and a hint.
    pub fn parse(text: &str) -> Result<Self, String> {
        let key = text.trim().to_lowercase();
        if key.chars().count() > MAX_TEXT_CHARS {
            return Err(format!("a key has more than {MAX_TEXT_CHARS} characters"));
        }
        if let Some((_, computed_key)) = COMPUTED_KEYS.into_iter().find(|(name, _)| *name == key) {
            return Ok(computed_key);
        }
        match key.as_str() {
            "" => Err("a key is empty; expected a tag key such as \"surface\"".into()),
            name if DERIVED_TAGS.contains(&name) => Ok(Self::Tag(key)),
            name if name.starts_with('@') => {
                let names = [&COMPUTED_KEYS.map(|(name, _)| name)[..], &DERIVED_TAGS].concat();
                Err(format!("{key:?} is not a derived key; {}", suggest_name(name, &names)))
            }
            name if is_stored_key(name) => Ok(Self::Tag(key)),
            _ => Err(format!(
                "the tag {key:?} is never stored in a map; \
                 use a tag that describes the road, or \"name\" or \"ref\""
            )),
        }
    }

    /// Whether its values are numbers.
    pub(crate) fn is_numeric(&self) -> bool {
        !matches!(self, Self::Tag(_) | Self::Class | Self::Area | Self::Pushed)
    }

    pub(crate) fn applies_to_nodes(&self) -> bool {
        match self {
            Self::Tag(key) => key != "name" && !key.starts_with('@'),
            key => matches!(key, Self::WidthM | Self::KerbHeightM),
        }
    }
}

impl fmt::Display for Key {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Tag(key) => key,
            _ => COMPUTED_KEYS.iter().find(|(_, key)| key == self).expect("every key is listed").0,
        })
    }
}
