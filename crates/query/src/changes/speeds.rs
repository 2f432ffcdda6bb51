//! Finds the edges and segments that current speeds refer to.

use std::iter::zip;

use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};
use wayline_graph::{
    BitSet, DirectedEdge, Direction, EdgeId, EdgeSpeed, Interrupt, Interrupted, Network, Speed,
    SpeedTarget,
};

use super::ChangeError;
use super::builder::{OverlayBuilder, poll_interrupt};

/// The size of the filter of node pairs. One bit in this many is set.
const FILTER_BITS_PER_PAIR: usize = 32;

/// The requested speeds of one way or node pair.
#[derive(Clone, Copy, Default)]
struct SpeedOverride {
    /// For a way: forward, backward. For a node pair: towards the higher id, towards the lower.
    kmh: [Option<f64>; 2],
    /// Whether the way or node pair exists in the map.
    is_found: bool,
}

/// The speeds of a network after a change.
pub struct ResolvedSpeeds {
    /// The earlier speeds and the new ones.
    pub entries: Vec<EdgeSpeed>,
    /// The edges with a new speed.
    pub new_edges: BitSet<'static, DirectedEdge>,
    /// The indices of the new speeds that match no road.
    pub unmatched: Vec<usize>,
}

/// Adds `speeds` to those of the network. Closes the edges that get a speed of 0.
pub fn resolve_speeds(
    builder: &mut OverlayBuilder<'_>,
    speeds: &[Speed],
) -> Result<ResolvedSpeeds, ChangeError> {
    // The first speed of each way or node pair owns the override that all of them write to.
    let (mut overrides, mut owner_indices) =
        (vec![SpeedOverride::default(); speeds.len()], Vec::with_capacity(speeds.len()));
    let pair_count =
        speeds.iter().filter(|speed| matches!(speed.target, SpeedTarget::Nodes(..))).count();
    let mut ways = FxHashMap::with_capacity_and_hasher(speeds.len() - pair_count, FxBuildHasher);
    let mut pairs = FxHashMap::with_capacity_and_hasher(pair_count, FxBuildHasher);
    for (index, &Speed { target, kmh }) in speeds.iter().enumerate() {
        poll_interrupt(builder.interrupt, index)?;
        if !(0.0..=Speed::MAX_KMH).contains(&kmh) {
            return Err(ChangeError::Invalid(format!(
                "speed {} is {kmh:?}; give 0 to {} km/h",
                index + 1,
                Speed::MAX_KMH
            )));
        }
        let (owner_index, side) = match target {
            SpeedTarget::Way(id, direction) => {
                (*ways.entry(id).or_insert(index), direction.map(|direction| direction as usize))
            }
            SpeedTarget::Nodes(from, to) => {
                (*pairs.entry(to_pair_key(from, to)).or_insert(index), Some(usize::from(from > to)))
            }
        };
        overrides[owner_index].kmh[side.map_or(0..2, |side| side..side + 1)].fill(Some(kmh));
        owner_indices.push(owner_index);
    }

    let mut entries = Vec::new();
    append_way_speeds(builder, &ways, &mut overrides, &mut entries)?;
    let replaced_edges = BitSet::<DirectedEdge>::from_iter(entries.iter().map(|entry| entry.edge));
    append_node_pair_speeds(builder, &pairs, &mut overrides, &mut entries)?;
    for entry in entries.extract_if(.., |entry| entry.kmh == 0.0) {
        builder.close_edge(entry.edge);
    }

    let new_edges = entries.iter().map(|entry| entry.edge).collect();

    // The sort is stable, so a new speed precedes, and replaces, an earlier one for its segment.
    let earlier_entries = builder.network.speeds.entries.iter();
    entries.extend(earlier_entries.filter(|entry| !replaced_edges.contains(entry.edge)));
    entries.par_sort_by_key(|entry| (entry.edge, entry.segment_number));
    entries.dedup_by_key(|entry| (entry.edge, entry.segment_number));

    let is_unmatched = |&index: &usize| !overrides[owner_indices[index]].is_found;
    Ok(ResolvedSpeeds {
        entries,
        new_edges,
        unmatched: (0..speeds.len()).filter(is_unmatched).collect(),
    })
}

/// Returns a key for a node pair that is the same in both directions.
pub fn to_pair_key(from: i64, to: i64) -> (i64, i64) {
    (from.min(to), from.max(to))
}

fn append_way_speeds(
    builder: &OverlayBuilder<'_>,
    ways: &FxHashMap<i64, usize>,
    overrides: &mut [SpeedOverride],
    entries: &mut Vec<EdgeSpeed>,
) -> Result<(), Interrupted> {
    let Network { roads, lookup, .. } = builder.network;
    for (index, edge) in lookup.find_edges_by_way_id(roads, ways.keys().copied()).enumerate() {
        poll_interrupt(builder.interrupt, index)?;
        let Some(&owner_index) = ways.get(&roads.get_way(edge).osm_id) else { continue };
        overrides[owner_index].is_found = true;
        for (direction, kmh) in Direction::BOTH.into_iter().zip(overrides[owner_index].kmh) {
            let (edge, segment_number) = (edge.directed(direction), EdgeSpeed::WHOLE_EDGE);
            entries.extend(kmh.map(|kmh| EdgeSpeed { edge, segment_number, kmh }));
        }
    }
    Ok(())
}

/// A segment between two nodes.
pub struct Segment {
    pub edge: EdgeId,
    /// The ids of its nodes, in the order of its way.
    pub nodes: [i64; 2],
    /// Its number in each direction.
    pub segment_numbers: [u32; 2],
}

/// Returns each segment whose nodes are a key of `pairs`, with that key's value, in the order of edges.
pub fn find_segments(
    Network { roads, lookup, .. }: &Network<'_>,
    pairs: &FxHashMap<(i64, i64), usize>,
    interrupt: &Interrupt,
) -> Result<Vec<(Segment, usize)>, Interrupted> {
    // Few segments match, and this Bloom filter rejects most others. The nodes of a way usually
    // have similar ids, so a sum reads fewer cache lines than a hash.
    let filter_mask = (pairs.len() * FILTER_BITS_PER_PAIR).next_power_of_two() - 1;
    let to_filter_bit = |(from, to): (i64, i64)| from.wrapping_add(to) as usize & filter_mask;
    let filter = BitSet::<usize>::from_iter(pairs.keys().copied().map(to_filter_bit));

    let find_candidates = |edge, nodes: &[i64], candidates: &mut Vec<_>| {
        for (index, (&from, &to)) in nodes.iter().zip(&nodes[1..]).enumerate() {
            if filter.contains(to_filter_bit((from, to))) {
                let segment_numbers =
                    [index + 1, nodes.len() - 1 - index].map(|number| number as u32);
                candidates.push(Segment { edge, nodes: [from, to], segment_numbers });
            }
        }
    };
    let node_ids = pairs.keys().map(|&(lower_id, _)| lower_id);
    let candidates = lookup.collect_by_node_id(roads, node_ids, interrupt, find_candidates)?;
    // In a loop of their own, the cache misses of these lookups overlap.
    let find_owner =
        |&Segment { nodes: [from, to], .. }: &_| pairs.get(&to_pair_key(from, to)).copied();
    let owner_indices: Vec<_> = candidates.par_iter().map(find_owner).collect();
    Ok(zip(candidates, owner_indices)
        .filter_map(|(segment, index)| Some((segment, index?)))
        .collect())
}

fn append_node_pair_speeds(
    builder: &OverlayBuilder<'_>,
    pairs: &FxHashMap<(i64, i64), usize>,
    overrides: &mut [SpeedOverride],
    entries: &mut Vec<EdgeSpeed>,
) -> Result<(), Interrupted> {
    for (Segment { edge, nodes, segment_numbers }, owner_index) in
        find_segments(builder.network, pairs, builder.interrupt)?
    {
        overrides[owner_index].is_found = true;
        for (direction, segment_number) in zip(Direction::BOTH, segment_numbers) {
            let is_descending = nodes[direction as usize] > nodes[direction.opposite() as usize];
            let (edge, kmh) =
                (edge.directed(direction), overrides[owner_index].kmh[usize::from(is_descending)]);
            entries.extend(kmh.map(|kmh| EdgeSpeed { edge, segment_number, kmh }));
        }
    }
    Ok(())
}
