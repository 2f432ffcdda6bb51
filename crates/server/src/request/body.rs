//! Parsing the JSON body of a POST request.

use std::fmt;

use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::Value;

use super::options::COORDINATES;
use super::parsed::{Annotation, Geometries, Overview, Request};
use super::raw_value::RawValue;
use super::service::Service;
use crate::error::{ApiError, ErrorCode, Result};
use crate::limits::MAX_BODY_VALUES;

/// The keys and values of a JSON object, in order.
type Entries = Vec<(String, Value)>;

impl Request {
    pub(super) fn parse_body(&mut self, body: &[u8]) -> Result<()> {
        self.apply_entries(&parse_entries(body)?)
    }

    /// Parses a body that names its own `service`, and its `profile` if that is a string. Returns it with
    /// that profile.
    pub fn from_standalone_body(body: &[u8]) -> Result<(Self, Option<String>)> {
        let mut entries = parse_entries(body)?;
        let service =
            take_string(&mut entries, "service").as_deref().map(Service::from_name).transpose()?;
        Self { service: service.unwrap_or_default(), ..Self::default() }.finish_standalone(entries)
    }

    /// Like [`Self::from_standalone_body`], for a request to GraphHopper's navigation endpoint. Its reply
    /// is that of `route`, with all that a navigation app needs.
    pub fn from_navigation_body(body: &[u8]) -> Result<(Self, Option<String>)> {
        let mut entries = parse_entries(body)?;
        entries.retain(|(name, _)| name != "type");
        for (name, _) in &mut entries {
            let aliases = [("points", COORDINATES.name), ("locale", "language")];
            if let Some((_, own_name)) = aliases.into_iter().find(|(alias, _)| name == alias) {
                *name = own_name.into();
            }
        }
        let mut request = Self {
            geometries: Geometries::Polyline6,
            overview: Overview::Full,
            annotations: vec![Annotation::Distance, Annotation::Duration, Annotation::Maxspeed],
            ..Self::default()
        };
        (request.details.voice_instructions, request.details.banner_instructions) = (true, true);
        request.finish_standalone(entries)
    }

    fn finish_standalone(mut self, mut entries: Entries) -> Result<(Self, Option<String>)> {
        let profile = take_string(&mut entries, "profile");
        self.apply_entries(&entries)?;
        self.deserialize_params()?;
        Ok((self, profile))
    }

    fn apply_entries(&mut self, entries: &Entries) -> Result<()> {
        if self.service.requires_coordinates()
            && entries.iter().all(|(name, _)| name != COORDINATES.name)
        {
            return Err(ErrorCode::InvalidQuery
                .with_message("The body has no coordinates; add them, as [[LON,LAT],...]"));
        }
        entries.iter().try_for_each(|(name, value)| match name.as_str() {
            "coordinates" => COORDINATES.apply(self, RawValue::Json(value)),
            _ => self.set_option(name, RawValue::Json(value)),
        })
    }
}

fn parse_entries(body: &[u8]) -> Result<Entries> {
    // An upper bound on the value count: one of these bytes precedes each value.
    let value_count = body.iter().filter(|byte| b",[{".contains(byte)).count();
    ApiError::check_limit("JSON values", value_count, MAX_BODY_VALUES)?;
    let mut json = serde_json::Deserializer::from_slice(body);
    let entries =
        json.deserialize_map(EntriesVisitor).and_then(|entries| json.end().map(|()| entries));
    entries.map_err(|cause| {
        ErrorCode::InvalidQuery
            .with_message(format!("The body is malformed: {cause}; send one JSON object"))
    })
}

/// Removes the entry `name` and returns its value, if that is a string.
fn take_string(entries: &mut Entries, name: &str) -> Option<String> {
    let index = entries.iter().position(|(key, value)| key == name && value.is_string())?;
    entries.remove(index).1.as_str().map(Into::into)
}

/// Collects all entries of an object. A map would drop repeated keys, such as `close_way`.
struct EntriesVisitor;

impl<'de> Visitor<'de> for EntriesVisitor {
    type Value = Entries;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect()
    }
}
