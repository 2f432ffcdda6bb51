//! What the tags of one road prohibit to a truck at all times.
//!
//! It shares no code with wayline's profiles, so that it does not repeat their mistakes.

use osmpbfreader::Tags;

const TOP_SPEED_KMH: f64 = 90.0;

pub struct Truck {
    pub height_m: f64,
    pub width_m: f64,
    pub length_m: f64,
    pub weight_t: f64,
    pub axle_load_t: f64,
    pub has_hazmat: bool,
}

impl Truck {
    /// Returns the key of a limit or a ban that excludes this truck. `suffix` is the direction.
    pub fn find_broken_limit(&self, tags: &Tags, suffix: &str) -> Option<&'static str> {
        let is_banned = |key| {
            let mut clauses = list_clauses(tags, key);
            let has_exemption = clauses.any(|(value, condition)| {
                is_for_deliveries(value) || value != "no" && is_for_deliveries(condition)
            });
            get_value(tags, key, suffix) == Some("no") && !has_exemption
                || list_clauses(tags, key).any(|(value, term)| value == "no" && self.meets(term))
        };
        let keys = ["hgv", "motor_vehicle", "vehicle", "access"];
        let permission_index = keys.iter().position(|key| get_value(tags, key, suffix).is_some());
        let keys = &keys[..=permission_index.unwrap_or(keys.len() - 1)];
        let mut keys = keys.iter().copied().chain(self.has_hazmat.then_some("hazmat"));
        keys.find(|key| is_banned(key)).or(self.find_broken_size_limit(tags, suffix))
    }

    /// The same for the limits on size and weight alone.
    pub fn find_broken_size_limit(&self, tags: &Tags, suffix: &str) -> Option<&'static str> {
        let sizes = [
            ("maxheight", self.height_m),
            ("maxheight:physical", self.height_m),
            ("maxwidth", self.width_m),
            ("maxwidth:physical", self.width_m),
            ("maxlength", self.length_m),
            ("maxweight", self.weight_t),
            ("maxweightrating", self.weight_t),
            ("maxgcweight", self.weight_t),
            ("maxaxleload", self.axle_load_t),
        ];
        let is_broken = |&(key, size): &(&str, f64)| {
            let keys = [&format!("{key}:hgv"), key];
            let has_exemption = keys.iter().any(|key| {
                list_clauses(tags, key).any(|(_, condition)| is_for_deliveries(condition))
                    || tags.contains(&format!("{key}:destination"), "none")
            });
            let limit = keys.iter().find_map(|key| get_value(tags, key, suffix));
            limit
                .and_then(parse_quantity)
                .is_some_and(|limit| size > limit + 0.005 && !has_exemption)
        };
        sizes.into_iter().find(is_broken).map(|(key, _)| key)
    }

    /// Returns whether `condition` is one comparison, such as `weight>7.5`, that holds.
    fn meets(&self, condition: &str) -> bool {
        let Some((name, bound)) = condition.split_once('>') else { return false };
        let size = match name.trim() {
            "height" => self.height_m,
            "width" => self.width_m,
            "length" => self.length_m,
            "weight" | "weightrating" => self.weight_t,
            _ => return false,
        };
        parse_quantity(bound.trim_start_matches('=')).is_some_and(|bound| size > bound)
    }
}

/// Returns whether `speed_kmh` exceeds a truck's limit on a road.
pub fn is_speeding(tags: &Tags, speed_kmh: f64) -> bool {
    let limits = ["maxspeed", "maxspeed:hgv"].map(|key| parse_quantity(tags.get(key)?));
    let has_directional_limit = tags.keys().any(|key| key.starts_with("maxspeed:forward"))
        || tags.keys().any(|key| key.starts_with("maxspeed:backward"));
    let limits = limits.into_iter().flatten().filter(|_| !has_directional_limit);
    tags.contains_key("highway") && speed_kmh > limits.fold(TOP_SPEED_KMH, f64::min)
}

fn get_value<'a>(tags: &'a Tags, key: &str, suffix: &str) -> Option<&'a str> {
    tags.get(&*format!("{key}{suffix}")).or(tags.get(key)).map(|value| value.as_str())
}

/// Yields the value and the condition of each clause of `key:conditional`.
fn list_clauses<'a>(
    tags: &'a Tags,
    key: &str,
) -> impl Iterator<Item = (&'a str, &'a str)> + use<'a> {
    let clauses =
        tags.get(&*format!("{key}:conditional")).into_iter().flat_map(|text| text.split(';'));
    let pairs = clauses.filter_map(|clause| clause.split_once('@'));
    pairs.map(|(value, condition)| (value.trim(), condition.trim_matches([' ', '(', ')'])))
}

fn is_for_deliveries(text: &str) -> bool {
    ["destination", "delivery", "loading", "customer"].iter().any(|word| text.contains(word))
}

/// Parses a positive quantity into metres, tonnes or km/h.
fn parse_quantity(text: &str) -> Option<f64> {
    let parse_number = |text: &str| text.trim().replace(',', ".").parse::<f64>().ok();
    let units =
        [("mph", 1.609_344), ("kg", 0.001), ("ft", 0.3048), ("m", 1.0), ("t", 1.0), ("", 1.0)];
    let quantity = match text.split_once('\'') {
        Some((feet, inches)) => {
            let inches = parse_number(inches.trim_end_matches('"')).unwrap_or(0.0);
            Some(parse_number(feet)? * 0.3048 + inches * 0.0254)
        }
        None => units
            .iter()
            .find_map(|(unit, factor)| Some(parse_number(text.strip_suffix(unit)?)? * factor)),
    };
    quantity.filter(|&quantity| quantity > 0.0)
}
