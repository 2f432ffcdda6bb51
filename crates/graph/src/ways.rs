//! The ways of a road graph, as bit-packed records.

use bytemuck::{Pod, Zeroable};

use crate::packed::PackedArray;
use crate::stored::sections;
use crate::{Id, SignsId, StringId, WayId};

/// An OSM way, a line of a layer, or a row of an edge list.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Way {
    /// Its id in OpenStreetMap, or in a custom network.
    pub osm_id: i64,
    /// Its name.
    pub name: StringId,
    /// Its other texts for turn-by-turn guidance.
    pub signs: SignsId,
}

sections! {
    /// The [`Way`] of each [`WayId`].
    pub struct Ways {
        /// The low and the high half of the zigzag-encoded id, the name, and the signs.
        rows: PackedArray<'a, 4> = "rows",
    }
}

impl Ways<'_> {
    /// The number of ways.
    #[inline]
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    /// Whether there are no ways.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Returns the way with `id`.
    #[inline(always)]
    pub fn get(&self, id: WayId) -> Way {
        let [low, high, name, signs] = self.rows.get(id.index());
        let zigzag = u64::from(high) << 32 | u64::from(low);
        let osm_id = (zigzag >> 1) as i64 ^ -((zigzag & 1) as i64);
        Way { osm_id, name: StringId(name), signs: SignsId(signs) }
    }

    /// Iterates over the ways.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Way> + Clone {
        self.iter_entries().map(|(_, way)| way)
    }

    /// Iterates over the ways with their ids.
    pub fn iter_entries(&self) -> impl ExactSizeIterator<Item = (WayId, Way)> + Clone {
        (0..self.len()).map(WayId::from_index).map(|id| (id, self.get(id)))
    }

    /// Prefetches the way with `id`.
    #[inline]
    pub fn prefetch(&self, id: WayId) {
        self.rows.prefetch(id.index());
    }
}

impl FromIterator<Way> for Ways<'_> {
    fn from_iter<V: IntoIterator<Item = Way>>(ways: V) -> Self {
        let rows = ways.into_iter().map(|Way { osm_id, name, signs }| {
            let zigzag = (osm_id << 1 ^ osm_id >> 63) as u64;
            [zigzag as u32, (zigzag >> 32) as u32, name.0, signs.0]
        });
        Self { rows: PackedArray::new(&Vec::from_iter(rows)) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_of_any_size_and_sign_round_trip() {
        for ids in [&[][..], &[0], &[1, -1, 7], &[i64::MIN, i64::MAX, 1 << 31, -(1 << 32)]] {
            let to_way = |&osm_id| Way { osm_id, name: StringId(3), signs: SignsId(0) };
            let ways = Ways::from_iter(ids.iter().map(to_way));
            assert_eq!(Vec::from_iter(ways.iter().map(|way| way.osm_id)), ids);
            assert!(ways.iter().all(|way| (way.name.0, way.signs.0) == (3, 0)));
        }
    }
}
