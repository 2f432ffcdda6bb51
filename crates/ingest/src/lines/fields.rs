//! Reading a line's speed, direction, name and id from its feature's properties.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::{Mutex, PoisonError};

use geojson::feature::Id;
use serde_json::Value;
use wayline_costing::tags::{NO_SPEED_LIMIT, parse_speed_kmh};
use wayline_formats::{parse_id, replace_control_characters};
use wayline_graph::{Direction, Mode};

use crate::extract::TagList;
use crate::way_ids::ID_NAMES;
use crate::{IngestError, LineOptions, Report, Settings};

const SPEED_RANGE_KMH: RangeInclusive<f64> = 0.1..=2_000.0;
/// The default values for each of [`DIRECTIONS_BY_VALUE`]. `F`, `T` and `B` are omitted, because their meaning
/// differs between layers.
const DEFAULT_DIRECTION_VALUES: [&[&str]; 4] = [
    &["1", "yes", "y", "true", "forward", "ft"],
    &["-1", "reverse", "backward", "tf"],
    &["0", "no", "n", "false", "both", "alternating"],
    &["reversible"],
];
const DIRECTIONS_BY_VALUE: [Directions; 4] = [
    Directions::Only(Direction::Forward),
    Directions::Only(Direction::Backward),
    Directions::Both,
    Directions::Neither,
];
const DEFAULT_DIRECTION_FIELDS: &[&str] = &["oneway", "one_way"];
/// The maximum number of names or values that an error message lists.
const MAX_LISTED_ITEMS: usize = 30;

/// The directions in which a line may be travelled.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Directions {
    Both,
    Only(Direction),
    /// `oneway=reversible`: the direction depends on the time of day, which routes do not have.
    Neither,
}

/// Reads and validates feature properties as [`LineOptions`] specifies.
pub struct FieldReader<'a> {
    options: &'a LineOptions,
    default_speed_kmh: f64,
    /// The fields that give the direction if the options name none.
    default_direction_fields: &'static [&'static str],
    /// Whether `oneway:bicycle` takes priority over `default_direction_fields`.
    prefers_bicycle_field: bool,
    /// The values that the options give for the first three [`DIRECTIONS_BY_VALUE`].
    direction_values: [Option<String>; 3],
    /// The property names of features that lack a configured field, to suggest if that field is
    /// mistyped.
    available_fields: Mutex<BTreeSet<String>>,
}

/// The attributes read from one feature.
#[derive(Default)]
pub struct LineAttributes {
    pub id: Option<i64>,
    /// The property `id`, if the feature's own id differs and takes priority.
    pub shadowed_id: Option<i64>,
    pub name: String,
    /// The properties, for rules and route details.
    pub tags: TagList,
    speed_kmh: Option<f64>,
    /// The normalised value of the direction field, or empty if there is none.
    direction: String,
    /// Whether the feature has the configured speed, direction, name and id fields, even if they are
    /// empty.
    has_field: [bool; 4],
}

impl<'a> FieldReader<'a> {
    pub fn new(
        Settings { lines: options, profile, .. }: &'a Settings,
    ) -> Result<Self, IngestError> {
        let default_speed_kmh = options.default_speed_kmh.unwrap_or(match profile.mode() {
            Mode::Car => 50.0,
            Mode::Bike => 15.0,
            Mode::Foot => 5.0,
        });
        // As in OSM, `oneway` does not apply to pedestrians.
        let default_direction_fields = match (&options.direction_field, profile.mode()) {
            (None, Mode::Car | Mode::Bike) => DEFAULT_DIRECTION_FIELDS,
            _ => &[],
        };
        let direction_values =
            [&options.forward_value, &options.backward_value, &options.both_value];
        let direction_values = direction_values.map(|value| value.as_deref().map(normalize_value));
        let configured_values = Vec::from_iter(direction_values.iter().flatten());
        let message = if !SPEED_RANGE_KMH.contains(&default_speed_kmh) {
            format!("`default_speed_kmh` is {default_speed_kmh:?}; {}", format_speed_hint())
        } else if options.direction_field.is_none() && !configured_values.is_empty() {
            "`forward_value`, `backward_value` or `both_value` is set without `direction_field`; set that too".into()
        } else if BTreeSet::from_iter(&configured_values).len() < configured_values.len() {
            "two of `forward_value`, `backward_value` and `both_value` have the same value; make them distinct".into()
        } else {
            return Ok(Self {
                options,
                default_speed_kmh,
                default_direction_fields,
                prefers_bicycle_field: options.direction_field.is_none()
                    && profile.mode() == Mode::Bike,
                direction_values,
                available_fields: Mutex::default(),
            });
        };
        Err(IngestError::Settings(message))
    }

    /// Returns the attributes of `feature`, or an error message if its speed or id is invalid.
    pub fn read_attributes(&self, feature: &geojson::Feature) -> Result<LineAttributes, String> {
        let get_property = |name: &str| {
            let find_ignoring_case = || {
                feature.properties_iter().find(|(key, _)| key.to_lowercase() == name.to_lowercase())
            };
            feature.property(name).or_else(|| Some(find_ignoring_case()?.1)).map(format_value)
        };
        let [speed, direction, name, id] =
            self.get_configured_fields().map(|field| field.and_then(get_property));
        let has_field = [&speed, &direction, &name, &id].map(Option::is_some);
        if self
            .get_configured_fields()
            .iter()
            .zip(has_field)
            .any(|(field, has_field)| field.is_some() && !has_field)
        {
            let mut available_fields =
                self.available_fields.lock().unwrap_or_else(PoisonError::into_inner);
            available_fields.extend(feature.properties_iter().map(|(name, _)| name.clone()));
        }
        let (id, shadowed_id) = match &self.options.id_field {
            Some(field) => {
                let id = id.unwrap_or_default();
                let make_error =
                    || format!("its {field} is {id:?}; give a field of integers as `id_field`");
                (Some(parse_id(&id).ok_or_else(make_error)?), None)
            }
            None => read_default_ids(feature),
        };
        let name =
            name.or_else(|| get_property("name").filter(|_| self.options.name_field.is_none()));
        let direction = direction
            .or_else(|| self.read_bicycle_direction(feature))
            .or_else(|| find_property(feature, self.default_direction_fields));
        let properties = Vec::from_iter(
            feature.properties_iter().map(|(key, value)| (key.to_lowercase(), format_value(value))),
        );
        // Ids are omitted, because they would make every set of tags unique.
        let tags = properties.iter().map(|(key, value)| (&**key, &**value));
        let tags = tags.filter(|(key, value)| !value.is_empty() && !ID_NAMES.contains(key));
        Ok(LineAttributes {
            tags: TagList::new(tags),
            id,
            shadowed_id,
            name: replace_control_characters(&name.unwrap_or_default()),
            speed_kmh: speed.map_or(Ok(None), |speed| parse_line_speed(&speed))?,
            direction: normalize_value(&direction.unwrap_or_default()),
            has_field,
        })
    }

    /// Returns the value of `oneway:bicycle`, if it applies. As in OSM data, an empty or unknown
    /// value is ignored, and `opposite` permits contraflow cycling.
    fn read_bicycle_direction(&self, feature: &geojson::Feature) -> Option<String> {
        if !self.prefers_bicycle_field {
            return None;
        }
        match normalize_value(&find_property(feature, &["oneway:bicycle"])?) {
            value if value == "opposite" => Some("both".into()),
            value => self.parse_directions(&value).map(|_| value),
        }
    }

    /// Rejects field names and direction values that appear mistyped, because they would silently
    /// produce a wrong network.
    pub fn validate<'f>(
        &self,
        lines: impl Iterator<Item = &'f LineAttributes> + Clone,
    ) -> Result<(), String> {
        let available_fields = self.available_fields.lock().unwrap_or_else(PoisonError::into_inner);
        for (field_index, field) in self.get_configured_fields().into_iter().enumerate() {
            if let Some(field) =
                field.filter(|_| !lines.clone().any(|attributes| attributes.has_field[field_index]))
            {
                return Err(format!(
                    "no line has the field {field:?}; choose from {}",
                    format_list(&*available_fields)
                ));
            }
        }
        let values = BTreeSet::from_iter(
            lines.map(|attributes| &attributes.direction).filter(|value| !value.is_empty()),
        );
        let is_recognised = |value: &&String| self.parse_directions(value).is_some();
        let is_valid = if self.has_custom_direction_values() {
            values.iter().any(is_recognised)
        } else {
            values.iter().all(is_recognised)
        };
        if is_valid || values.is_empty() {
            return Ok(());
        }
        let field = self.options.direction_field.as_deref().unwrap_or(DEFAULT_DIRECTION_FIELDS[0]);
        Err(format!(
            "its field {field:?} has the values {}; map them with `direction_field`, `forward_value` and `backward_value`; other values get `default_direction`",
            format_list(values)
        ))
    }

    /// Returns a line's speed in km/h and its directions, and counts applied defaults in `report`.
    pub fn resolve_speed_and_directions(
        &self,
        attributes: &LineAttributes,
        report: &mut Report,
    ) -> (f64, Directions) {
        let (options, direction) = (self.options, self.parse_directions(&attributes.direction));
        report.speeds_defaulted +=
            usize::from(options.speed_field.is_some() && attributes.speed_kmh.is_none());
        report.directions_defaulted +=
            usize::from(options.direction_field.is_some() && direction.is_none());
        let default_directions =
            options.default_direction.map_or(Directions::Both, Directions::Only);
        (
            attributes.speed_kmh.unwrap_or(self.default_speed_kmh),
            direction.unwrap_or(default_directions),
        )
    }

    /// Returns the names that the options give for the speed, direction, name and id fields.
    fn get_configured_fields(&self) -> [Option<&str>; 4] {
        let LineOptions { speed_field, direction_field, name_field, id_field, .. } = self.options;
        [speed_field, direction_field, name_field, id_field].map(Option::as_deref)
    }

    /// Returns whether `forward_value` or `backward_value` is set, which disables the default values.
    fn has_custom_direction_values(&self) -> bool {
        self.direction_values[..2].iter().any(Option::is_some)
    }

    /// Returns the directions that a normalised `value` denotes, or `None` if it is not recognised.
    fn parse_directions(&self, value: &str) -> Option<Directions> {
        let custom_index =
            self.direction_values.iter().position(|custom| custom.as_deref() == Some(value));
        let find_default_index = || {
            DEFAULT_DIRECTION_VALUES.iter().position(|defaults| {
                !self.has_custom_direction_values() && defaults.contains(&value)
            })
        };
        Some(DIRECTIONS_BY_VALUE[custom_index.or_else(find_default_index)?])
    }
}

/// Returns the values of [`LineAttributes::id`] and [`LineAttributes::shadowed_id`] when no id field is named.
fn read_default_ids(feature: &geojson::Feature) -> (Option<i64>, Option<i64>) {
    let read_property = |names| parse_id(&find_property(feature, names)?);
    let feature_id = feature.id.as_ref().and_then(|id| match id {
        Id::Number(id) => parse_id(&id.to_string()),
        Id::String(id) => parse_id(id.trim()),
    });
    match feature_id {
        Some(id) => (Some(id), read_property(&["id"]).filter(|&other| other != id)),
        None => (read_property(ID_NAMES), None),
    }
}

/// Returns the value of the first of `names` that `feature` has, in any letter case.
fn find_property(feature: &geojson::Feature, names: &[&str]) -> Option<String> {
    let find =
        |name: &&str| feature.properties_iter().find(|(key, _)| key.eq_ignore_ascii_case(name));
    names.iter().find_map(find).map(|(_, value)| format_value(value))
}

/// Formats a property `value`. Null is empty, and array items are joined with semicolons.
fn format_value(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.trim().into(),
        Value::Array(items) => Vec::from_iter(items.iter().map(format_value)).join(";"),
        // GIS programs often write the integer 2 as `2.0`.
        Value::Number(number) => number.to_string().trim_end_matches(".0").into(),
        other => other.to_string(),
    }
}

/// Normalises `value` for comparison: `1.0` becomes `1`, and `FT` becomes `ft`.
fn normalize_value(value: &str) -> String {
    value
        .trim()
        .parse()
        .map_or_else(|_| value.trim().to_lowercase(), |number: f64| number.to_string())
}

/// Parses a speed in km/h, or an OSM `maxspeed` value. Returns `None` for an unknown speed, which
/// layers mark with an empty, zero or negative value.
fn parse_line_speed(text: &str) -> Result<Option<f64>, String> {
    match text.replace(',', ".").parse().ok().or_else(|| parse_speed_kmh(text)) {
        _ if ["", "signals", "variable"].contains(&text) => Ok(None),
        Some(..=0.0 | NO_SPEED_LIMIT) => Ok(None),
        Some(speed_kmh) if SPEED_RANGE_KMH.contains(&speed_kmh) => Ok(Some(speed_kmh)),
        _ => Err(format!(
            "its speed is {text:?}; {}, or nothing for the default",
            format_speed_hint()
        )),
    }
}

fn format_speed_hint() -> String {
    format!("give {} to {} km/h", SPEED_RANGE_KMH.start(), SPEED_RANGE_KMH.end())
}

fn format_list<'t>(texts: impl IntoIterator<Item = &'t String>) -> String {
    let quoted =
        Vec::from_iter(texts.into_iter().take(MAX_LISTED_ITEMS).map(|text| format!("{text:?}")));
    if quoted.is_empty() { "none".into() } else { quoted.join(", ") }
}
