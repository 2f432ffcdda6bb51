//! `surface`, `smoothness` and `tracktype`.

use wayline_graph::RoadClass;

use super::syntax::{ValueTable, lookup_value, split_list};
use super::view::Tags;

/// The surface quality of a way, from best to worst. Each level caps the speed of wheeled modes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Roughness {
    Smooth,
    Firm,
    Uneven,
    Rough,
    Soft,
    Severe,
    Impassable,
}
use Roughness::*;

const PAVED_SURFACES: ValueTable<Roughness> = &[
    (Smooth, &["asphalt", "paved", "concrete", "concrete:plates", "concrete:lanes", "chipseal"]),
    (Firm, &["paving_stones", "bricks", "brick", "metal", "metal_grid", "cement"]),
    (Uneven, &["sett", "wood", "grass_paver", "cobblestone:flattened"]),
    (Rough, &["cobblestone", "unhewn_cobblestone"]),
];
const UNPAVED_SURFACES: ValueTable<Roughness> = &[
    (Firm, &["compacted", "fine_gravel"]),
    (Uneven, &["unpaved", "gravel", "pebblestone", "ground", "dirt", "shells"]),
    (Rough, &["grass", "clay", "woodchips", "snow", "salt"]),
    (Soft, &["earth", "sand", "rock", "rocky", "stone", "ice", "laterite"]),
    (Severe, &["mud"]),
];
const SMOOTHNESS_VALUES: ValueTable<Roughness> = &[
    (Firm, &["intermediate"]),
    (Uneven, &["bad"]),
    (Soft, &["very_bad"]),
    (Severe, &["horrible", "very_horrible"]),
    (Impassable, &["impassable"]),
];
const TRACK_GRADES: ValueTable<Roughness> = &[
    (Firm, &["grade1"]),
    (Uneven, &["grade2"]),
    (Rough, &["grade3", "grade4"]),
    (Soft, &["grade5"]),
];

/// Returns the maximum roughness over the three keys, or [`Smooth`] if none has a known value.
pub fn parse_roughness(tags: &Tags<'_>) -> Roughness {
    let tables = [
        ("surface", PAVED_SURFACES),
        ("surface", UNPAVED_SURFACES),
        ("smoothness", SMOOTHNESS_VALUES),
        ("tracktype", TRACK_GRADES),
    ];
    tables
        .into_iter()
        .filter_map(|(key, table)| find_max_roughness(tags, key, table))
        .max()
        .unwrap_or(Smooth)
}

/// Returns whether any `surface` item is unpaved. Without a known `surface`, `tracktype` decides,
/// and without that only tracks are unpaved.
pub fn is_unpaved(tags: &Tags<'_>, class: RoadClass) -> bool {
    let is_unpaved_grade =
        || find_max_roughness(tags, "tracktype", TRACK_GRADES).map(|roughness| roughness > Firm);
    find_max_roughness(tags, "surface", UNPAVED_SURFACES).is_some()
        || find_max_roughness(tags, "surface", PAVED_SURFACES).is_none()
            && is_unpaved_grade().unwrap_or(class == RoadClass::Track)
}

/// Returns the maximum roughness that `table` gives to an item in the value of `key`.
fn find_max_roughness(
    tags: &Tags<'_>,
    key: &str,
    table: ValueTable<Roughness>,
) -> Option<Roughness> {
    split_list(tags.get(key)?).filter_map(|item| lookup_value(table, item)).max()
}
