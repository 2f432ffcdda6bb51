//! The way ids of custom networks. A generated id never collides with an id in the input.

use rustc_hash::FxHashSet;

/// The names of columns or properties that hold ids, in priority order.
pub const ID_NAMES: &[&str] = &[
    "id", "edge_id", "gid", "link_id", "way_id", "osm_id", "osmid", "@id", "fid", "ogc_fid",
    "objectid",
];

/// Returns an id for each of `ids`. If all are missing, they count from 1. Otherwise the missing
/// ones count down from -1, and skip those in use.
pub fn fill_missing_ids(ids: impl Iterator<Item = Option<i64>> + Clone) -> Vec<i64> {
    let step = if ids.clone().any(|id| id.is_some()) { -1 } else { 1 };
    let used = FxHashSet::from_iter(ids.clone().flatten().filter(|&id| id < 0));
    let mut unused = (1..).map(|count| count * step).filter(|id| !used.contains(id));
    ids.filter_map(|id| id.or_else(|| unused.next())).collect()
}
