//! The value of a key of rules or of route details on an edge or a node.

use std::fmt;

use wayline_graph::{
    DirectedEdge, Direction, DirectionalAttributes, Flags, Network, compute_slope,
};

use crate::profile::Key;
use crate::tags::dimensions::{parse_incline_percent, parse_kerb_height_m, parse_width_m};
use crate::tags::hazards::parse_mountain_bike_scale;
use crate::tags::maxspeed::{estimate_limit_kmh, parse_legal_limit_kmh, parse_vehicle_limit_kmh};
use crate::tags::{Context, NO_SPEED_LIMIT, Tags};

/// The value of a tag or of a derived key.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// The way has no value for the key.
    Absent,
    /// The value of a tag, or a derived name.
    Text(String),
    /// A derived number.
    Number(f64),
}

impl Value {
    /// Returns the value of `@slope_percent` for `slope`, which is rise over run or NaN. It has one decimal.
    pub fn from_slope(slope: f64) -> Self {
        // Adding zero converts -0 to 0.
        (!slope.is_nan()).then(|| (slope * 1_000.0).round() / 10.0 + 0.0).into()
    }
}

impl From<Option<f64>> for Value {
    fn from(number: Option<f64>) -> Self {
        number.map_or(Self::Absent, Self::Number)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        if text.is_empty() { Self::Absent } else { Self::Text(text.into()) }
    }
}

impl fmt::Display for Value {
    /// Writes the text that a rule matches.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Absent => Ok(()),
            Self::Text(text) => f.write_str(text),
            Self::Number(number) => write!(f, "{number}"),
        }
    }
}

/// What the tags of a way and the base profile say about one direction of it.
pub(crate) struct WayFacts<'a> {
    pub tags: &'a Tags<'a>,
    pub direction: Direction,
    pub attributes: &'a DirectionalAttributes,
    pub context: Context,
}

impl WayFacts<'_> {
    /// Returns the value of `key`. It is absent for the name, the area and the slope, which tags do not give.
    pub fn get_value(&self, key: &Key) -> Value {
        let &Self { tags, direction, attributes, ref context } = self;
        match key {
            Key::Class => attributes.class().name().into(),
            Key::Pushed => {
                if attributes.flags.contains(Flags::PUSHED) { "yes" } else { "no" }.into()
            }
            Key::MaxspeedKmh => {
                let limits = parse_legal_limit_kmh(tags, direction).into_iter();
                to_speed_value(
                    limits
                        .chain(parse_vehicle_limit_kmh(tags, direction, context))
                        .reduce(f64::min),
                )
            }
            Key::EstimatedMaxspeedKmh => {
                to_speed_value(estimate_limit_kmh(tags, attributes.class(), direction, context))
            }
            Key::InclinePercent => parse_incline_percent(tags, direction).into(),
            Key::MtbScale => parse_mountain_bike_scale(tags).map(f64::from).into(),
            _ => get_node_value(key, tags),
        }
    }
}

/// Returns the value of `key` for travel on `edge`. The key must pass
/// [`check_key`](crate::weighting::check_key). The slope is the mean over the edge.
pub fn get_edge_value(network: &Network<'_>, edge: DirectedEdge, key: &Key) -> Value {
    let Network { roads, weights, .. } = network;
    let data = &roads.edges[edge.edge()];
    // An edge list has no tags.
    let iter_tags = || roads.tags.iter_way_tags(data.way);
    match key {
        Key::Tag(key) if key == "name" => roads.strings.get(roads.ways.get(data.way).name).into(),
        Key::Tag(key) => find_tag_value(iter_tags(), key),
        Key::Area => weights.areas.format_names(weights.areas.get_mask(edge.edge()))[..].into(),
        Key::SlopePercent => roads.get_elevation_profile(edge).map_or(Value::Absent, |profile| {
            let rise_m = profile.get_elevation_m(1.0) - profile.get_elevation_m(0.0);
            Value::from_slope(compute_slope(rise_m, data.length.metres()))
        }),
        _ => {
            let (pairs, attributes) = (Vec::from_iter(iter_tags()), weights.get_attributes(edge));
            let (direction, context) = (edge.direction(), get_context(network));
            WayFacts { tags: &Tags::new(&pairs), direction, attributes, context }.get_value(key)
        }
    }
}

/// Returns the value of `key`, if it is one that a node can have.
pub(crate) fn get_node_value(key: &Key, tags: &Tags<'_>) -> Value {
    match key {
        Key::Tag(key) => find_tag_value(tags.iter(), key),
        Key::WidthM => parse_width_m(tags).into(),
        Key::KerbHeightM => parse_kerb_height_m(tags).into(),
        _ => Value::Absent,
    }
}

fn find_tag_value<'t>(mut tags: impl Iterator<Item = (&'t str, &'t str)>, key: &str) -> Value {
    tags.find(|(stored_key, _)| is_same_key(stored_key, key))
        .map_or(Value::Absent, |(_, value)| value.into())
}

/// Whether `stored_key` is `lowercase_key` in any letter case.
fn is_same_key(stored_key: &str, lowercase_key: &str) -> bool {
    stored_key.eq_ignore_ascii_case(lowercase_key)
        || !stored_key.is_ascii() && stored_key.to_lowercase() == lowercase_key
}

/// Returns the context that the weights of `network` were computed for.
pub(crate) fn get_context(Network { metadata, weights, timestamp, .. }: &Network<'_>) -> Context {
    Context { mode: metadata.mode, vehicle: weights.vehicle, timestamp: *timestamp }
}

fn to_speed_value(limit_kmh: Option<f64>) -> Value {
    match limit_kmh {
        None => Value::Absent,
        Some(NO_SPEED_LIMIT) => "none".into(),
        Some(kmh) => Value::Number(kmh.round()),
    }
}
