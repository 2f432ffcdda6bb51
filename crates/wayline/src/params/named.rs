//! Enum values that are read and written by name.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::{Algorithm, Approach, Avoid, Direction, DrivingSide, IndexKind, Metric, Snap, Units};

/// A type with a fixed set of named values.
pub trait NamedEnum: Copy + Send + Sync + 'static {
    /// The values that a parameter accepts.
    const VALUES: &[Self];

    /// The name of this value.
    fn name(self) -> &'static str;
}

macro_rules! impl_named_enum {
    ($type:ty, $values:expr, $name:expr) => {
        impl NamedEnum for $type {
            const VALUES: &[Self] = $values;

            fn name(self) -> &'static str {
                $name(self)
            }
        }
    };
}

impl_named_enum!(Algorithm, Algorithm::ALL, Algorithm::name);
impl_named_enum!(Approach, &[Approach::Curb, Approach::Opposite], |approach| match approach {
    Approach::Curb => "curb",
    Approach::Opposite => "opposite",
});
impl_named_enum!(Avoid, Avoid::ALL, Avoid::name);
impl_named_enum!(DrivingSide, &[DrivingSide::Right, DrivingSide::Left], DrivingSide::name);
impl_named_enum!(IndexKind, &[IndexKind::Hierarchy, IndexKind::Customizable], IndexKind::name);
impl_named_enum!(Metric, &[Metric::Time, Metric::Distance], Metric::name);
impl_named_enum!(Units, &[Units::Metric, Units::Imperial], Units::name);
impl_named_enum!(Snap, &[Snap::Road, Snap::Node], |snap| match snap {
    Snap::Road => "road",
    Snap::Node => "node",
});
impl_named_enum!(
    Option<Direction>,
    &[None, Some(Direction::Forward), Some(Direction::Backward)],
    |direction| match direction {
        None => "both",
        Some(Direction::Forward) => "forward",
        Some(Direction::Backward) => "backward",
    }
);

/// A [`NamedEnum`] that is serialized as its name, and parsed case-insensitively.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Named<T>(pub T);

/// The error for a name that no value of a [`NamedEnum`] has.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("unknown value {name:?}; choose from {}", expected.join(", "))]
pub struct UnknownName {
    name: String,
    expected: Vec<&'static str>,
}

fn list_names<T: NamedEnum>() -> Vec<&'static str> {
    T::VALUES.iter().map(|value| value.name()).collect()
}

impl<T: NamedEnum> FromStr for Named<T> {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, UnknownName> {
        let value = T::VALUES.iter().find(|value| value.name().eq_ignore_ascii_case(name.trim()));
        value
            .map(|&value| Self(value))
            .ok_or_else(|| UnknownName { name: name.into(), expected: list_names::<T>() })
    }
}

impl<T: NamedEnum> fmt::Display for Named<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.name())
    }
}

impl<T: NamedEnum> Serialize for Named<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.0.name())
    }
}

impl<'de, T: NamedEnum> Deserialize<'de> for Named<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}

#[cfg(feature = "clap")]
impl<T: NamedEnum> clap::builder::ValueParserFactory for Named<T> {
    type Parser = clap::builder::ValueParser;

    fn value_parser() -> Self::Parser {
        use clap::builder::{PossibleValuesParser, TypedValueParser};
        PossibleValuesParser::new(list_names::<T>()).try_map(|name| name.parse::<Self>()).into()
    }
}

#[cfg(feature = "schemars")]
impl<T: NamedEnum> schemars::JsonSchema for Named<T> {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        std::any::type_name::<T>().into()
    }

    fn inline_schema() -> bool {
        true
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({"type": "string", "enum": list_names::<T>()})
    }
}
