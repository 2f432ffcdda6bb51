//! The time zone of each way.

use jiff::tz::TimeZone;
use rustc_hash::FxHashMap;

use crate::{EdgeId, Id, Roads};

/// The time zones of one map.
#[derive(Debug)]
pub struct TimeZones {
    /// The distinct zones. There is at least one.
    pub zones: Vec<TimeZone>,
    /// For each tag set, an index into `zones`. Empty if there is only one zone.
    indices: Vec<u16>,
}

impl TimeZones {
    /// The key of the derived tag that has the IANA name of a way's zone, such as `Europe/Brussels`.
    pub const TAG_KEY: &str = "@time_zone";

    /// Loads the zones that the ways of `roads` name. Fails with a message if there are none.
    pub fn new(roads: &Roads<'_>) -> Result<Self, String> {
        let (sets, mut zones, mut indices_by_tag) =
            (&roads.tags.sets, Vec::new(), FxHashMap::default());
        for tag in sets.iter_all_tag_ids() {
            if let (Self::TAG_KEY, name) = sets.get_tag(tag) {
                indices_by_tag.insert(tag, zones.len() as u16);
                zones.push(TimeZone::get(name).map_err(|_| {
                    format!("the map's time zone {name:?} is unknown; update the system's time zone database")
                })?);
            }
        }
        let find_index = |set| {
            sets.iter_tag_ids(set).find_map(|tag| indices_by_tag.get(&tag).copied()).unwrap_or(0)
        };
        let indices = match zones.len() {
            0 => return Err("the map has no time zones or conditional tags, because it is from an \
                             earlier release (file format 1); build it again from its extract, or omit the time and any weekly speeds".into()),
            1 => Vec::new(),
            _ => sets.iter_set_ids().map(find_index).collect(),
        };
        Ok(Self { zones, indices })
    }

    /// Returns the index in [`Self::zones`] of the zone of `edge`.
    #[inline]
    pub fn get_index(&self, roads: &Roads<'_>, edge: EdgeId) -> usize {
        if self.indices.is_empty() {
            return 0;
        }
        self.indices[roads.tags.ways.get(roads.edges[edge].way).index()].into()
    }
}
