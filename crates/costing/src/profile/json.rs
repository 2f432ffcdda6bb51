//! Reading and writing a profile as JSON.

use std::collections::BTreeMap;

use geo::{LineString, Polygon};
use serde_json::value::RawValue;
use serde_json::{Value as Json, json};
use wayline_graph::area::iter_rings;

use super::document::{Node, Value, validate_depth};
use super::schema::parse_profile;
use super::{Condition, Matcher, Profile, ProfileError, Rule};

/// Fits the canonical form of any profile file, with the maximum number of area points.
const MAX_JSON_BYTES: usize = 8 << 20;

impl Profile {
    /// Parses a profile in JSON, which has the schema of a profile file.
    ///
    /// It never reads a file: an area that is given as a path is an error.
    pub fn from_json(name: &str, json: &str) -> Result<Self, ProfileError> {
        parse_document(json)
            .and_then(|root| parse_profile(name, &root, None))
            .map_err(|cause| ProfileError { name_or_path: name.into(), cause })
    }

    /// Returns canonical, self-contained JSON without the name, from which
    /// [`from_json`](Self::from_json) restores an equal profile.
    pub fn to_json(&self) -> String {
        let Self { vehicle, turns, distance_cost_s_per_km, .. } = *self;
        let speeds = self.class_speeds_kmh.iter().map(|(class, kmh)| (class.name(), json!(kmh)));
        let access =
            self.class_access.iter().map(|&(class, access)| (class.name(), json!(access.name())));
        let areas = self
            .areas
            .iter()
            .map(|area| (area.name.as_str(), area.polygons.iter().map(encode_polygon).collect()));
        let vehicle = [
            ("height_m", json!(vehicle.height_m)),
            ("width_m", json!(vehicle.width_m)),
            ("length_m", json!(vehicle.length_m)),
            ("weight_t", json!(vehicle.weight_t)),
            ("axle_load_t", json!(vehicle.axle_load_t)),
            ("hazmat", json!(vehicle.hazmat.then_some(true))),
        ];
        let turns = [
            ("u_turn_s", json!(turns.u_turn_s)),
            ("right_angle_s", json!(turns.right_angle_s)),
            ("across_traffic_s", json!(turns.across_traffic_s)),
            ("traffic_signals_s", json!(turns.traffic_signals_s)),
        ];
        let distance_cost = Some(distance_cost_s_per_km).filter(|&cost| cost > 0.0);
        let encode_rules = |rules: &[Rule]| {
            let own_rules =
                Vec::from_iter(rules.iter().filter(|rule| !rule.is_inherited).map(encode_rule));
            if own_rules.is_empty() { Json::Null } else { own_rules.into() }
        };
        encode_object([
            ("base", json!(self.base_name)),
            ("max_speed", json!(self.max_speed_kmh)),
            ("distance_cost_s_per_km", json!(distance_cost)),
            ("climbing_power_w", json!(self.climbing_power_w)),
            ("speeds", encode_object(speeds)),
            ("access", encode_object(access)),
            ("vehicle", encode_object(vehicle)),
            ("turns", encode_object(turns)),
            ("rules", encode_rules(&self.rules)),
            ("node_rules", encode_rules(&self.node_rules)),
            ("areas", encode_object(areas)),
        ])
        .to_string()
    }
}

fn parse_document(text: &str) -> Result<Node, String> {
    if text.len() > MAX_JSON_BYTES {
        return Err(format!("the JSON is larger than {} MiB", MAX_JSON_BYTES >> 20));
    }
    parse_node(serde_json::from_str(text).map_err(format_syntax_error)?, 0)
}

/// Works on raw text because `serde_json` does not round every float correctly by default, so a
/// stored profile could differ from the original.
fn parse_node(raw: &RawValue, depth: usize) -> Result<Node, String> {
    validate_depth(depth)?;
    let text = raw.get();
    let value = match text.as_bytes().first() {
        Some(b'{') => {
            let entries: BTreeMap<String, &RawValue> =
                serde_json::from_str(text).map_err(format_syntax_error)?;
            let entries =
                entries.into_iter().map(|(key, raw)| Ok((key, parse_node(raw, depth + 1)?)));
            Value::Table(entries.collect::<Result<_, String>>()?)
        }
        Some(b'[') => {
            let items: Vec<&RawValue> = serde_json::from_str(text).map_err(format_syntax_error)?;
            Value::List(
                items.iter().map(|raw| parse_node(raw, depth + 1)).collect::<Result<_, _>>()?,
            )
        }
        Some(b'"') => Value::String(serde_json::from_str(text).map_err(format_syntax_error)?),
        Some(b't' | b'f') => Value::Boolean(text == "true"),
        _ => text.parse().map_or(Value::Null, Value::Number),
    };
    Ok(Node { value, line: None })
}

fn format_syntax_error(error: serde_json::Error) -> String {
    format!("invalid JSON: {error}")
}

/// Converts inline GeoJSON for the GeoJSON parser.
#[cfg(feature = "files")]
pub fn convert_to_json(node: &Node) -> Json {
    match &node.value {
        Value::Null => Json::Null,
        Value::Boolean(boolean) => json!(boolean),
        Value::Number(number) => json!(number),
        Value::String(text) => json!(text),
        Value::List(items) => items.iter().map(convert_to_json).collect(),
        Value::Table(entries) => {
            entries.iter().map(|(key, node)| (key, convert_to_json(node))).collect()
        }
    }
}

/// Omits null entries, and returns null if none remains.
fn encode_object(entries: impl IntoIterator<Item = (impl Into<String>, Json)>) -> Json {
    let mut entries = entries.into_iter().filter(|(_, value)| !value.is_null()).peekable();
    if entries.peek().is_some() { entries.collect() } else { Json::Null }
}

fn encode_rule(rule: &Rule) -> Json {
    let conditions =
        [("when", encode_conditions(&rule.when)), ("unless", encode_conditions(&rule.unless))];
    let numbers = rule.effects.iter_numbers().map(|(key, number)| (key, json!(number)));
    let access = ("access", json!(rule.effects.access.map(|access| access.name())));
    encode_object(conditions.into_iter().chain(numbers).chain([access]))
}

fn encode_conditions(conditions: &[Condition]) -> Json {
    encode_object(conditions.iter().map(|Condition { key, matcher }| {
        let operand = match matcher {
            Matcher::Values(indices) => {
                let mut values = Vec::from_iter(indices.keys());
                values.sort();
                json!(values)
            }
            Matcher::Range { min, max } => {
                encode_object([("min", json!(min)), ("max", json!(max))])
            }
        };
        (key.to_string(), operand)
    }))
}

fn encode_polygon(polygon: &Polygon) -> Json {
    // Adding zero converts -0 to 0.
    let encode_ring = |ring: &LineString| {
        Json::from_iter(ring.coords().map(|coord| json!([coord.x + 0.0, coord.y + 0.0])))
    };
    iter_rings(polygon).map(encode_ring).collect()
}
