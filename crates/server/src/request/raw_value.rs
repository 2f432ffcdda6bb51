//! The unparsed value of an option, from a URL or a JSON body. Each parser returns `None` for a
//! value of the wrong type.

use std::fmt;

use geo::Polygon;
use serde_json::Value;
use wayline::LonLat;

use crate::error::truncate_input;

#[derive(Clone, Copy, Debug)]
pub enum RawValue<'a> {
    /// In a URL.
    Text(&'a str),
    /// In a body.
    Json(&'a Value),
}

impl<'a> RawValue<'a> {
    pub fn as_str(self) -> Option<&'a str> {
        match self {
            Self::Text(text) => Some(text),
            Self::Json(value) => value.as_str(),
        }
    }

    pub fn parse_choice<T: Copy>(self, choices: &[(&str, T)]) -> Option<T> {
        let text = self.as_str()?;
        choices.iter().find_map(|&(name, choice)| (name == text).then_some(choice))
    }

    pub fn parse_bool(self) -> Option<bool> {
        match self {
            Self::Text(text) => text.parse().ok(),
            Self::Json(value) => value.as_bool(),
        }
    }

    pub fn parse_number(self) -> Option<f64> {
        match self {
            Self::Text(text) => text.parse().ok().filter(|number: &f64| number.is_finite()),
            Self::Json(value) => value.as_f64(),
        }
    }

    pub fn parse_non_negative(self) -> Option<f64> {
        self.parse_number().filter(|&number| number >= 0.0)
    }

    pub fn parse_integer<T: TryFrom<i64>>(self) -> Option<T> {
        let integer = match self {
            Self::Text(text) => text.parse().ok(),
            Self::Json(value) => value.as_i64(),
        };
        integer?.try_into().ok()
    }

    /// Applies `parse` to each item of a JSON array, or of a text split at `separator`.
    pub fn parse_list<T>(
        self,
        separator: char,
        parse: impl FnMut(Self) -> Option<T>,
    ) -> Option<Vec<T>> {
        match self {
            Self::Text(text) => text.split(separator).map(Self::Text).map(parse).collect(),
            Self::Json(value) => value.as_array()?.iter().map(Self::Json).map(parse).collect(),
        }
    }

    /// Parses a list with one entry per coordinate. An empty or null entry becomes `None`.
    pub fn parse_per_point<T>(self, parse: impl Fn(Self) -> Option<T>) -> Option<Vec<Option<T>>> {
        self.parse_list(';', |entry| match entry {
            Self::Text("") | Self::Json(Value::Null) => Some(None),
            _ => parse(entry).map(Some),
        })
    }

    pub fn parse_pair(self, parse: impl Fn(Self) -> Option<f64>) -> Option<[f64; 2]> {
        let [first, second] = match self {
            Self::Text(text) => <[&str; 2]>::from(text.split_once(',')?).map(Self::Text),
            Self::Json(value) => value
                .as_array()?
                .as_slice()
                .try_into()
                .ok()
                .map(<[Value; 2]>::each_ref)?
                .map(Self::Json),
        };
        Some([parse(first)?, parse(second)?])
    }

    /// Parses `lon,lat` pairs, or an encoded polyline.
    pub fn parse_positions(self) -> Option<Vec<LonLat>> {
        let encoded = self.as_str().and_then(|text| text.strip_suffix(')')?.split_once('('));
        if let Some((format, encoded)) = encoded {
            let decimals = Self::Text(format).parse_choice(&[("polyline", 5), ("polyline6", 6)])?;
            let line = polyline::decode_polyline(encoded, decimals).ok()?;
            return Some(line.points().map(LonLat::from).collect());
        }
        self.parse_list(';', |position| {
            position.parse_pair(Self::parse_number).map(|[lon, lat]| LonLat::new(lon, lat))
        })
    }

    /// Parses GeoJSON polygons, or the positions of one ring.
    pub fn parse_areas(self) -> Option<Vec<Polygon>> {
        match self {
            Self::Json(value @ Value::Object(_)) => wayline::parse_areas(&value.to_string()).ok(),
            _ => {
                Some(vec![Polygon::new(self.parse_positions()?.into_iter().collect(), Vec::new())])
            }
        }
    }
}

impl fmt::Display for RawValue<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => write!(f, "{:?}", truncate_input(text)),
            Self::Json(value) => f.write_str(&truncate_input(&value.to_string())),
        }
    }
}
