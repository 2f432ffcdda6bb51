//! Finds the edges that weekly speeds refer to, and stores each distinct curve once.

use rustc_hash::{FxHashMap, FxHashSet};
use wayline_graph::{
    CsrArray, CurvePart, DirectedEdge, Direction, EdgeCurves, Id, Interner, Interrupt, Interrupted,
    Network, SpeedTarget, WeeklyCurve, WeeklySpeeds,
};

use super::builder::poll_interrupt;
use super::durations::compute_segment_lengths_m;
use super::speeds::{find_segments, to_pair_key};

/// [`EdgeCurves`] under construction.
#[derive(Default)]
struct CurveBuilder {
    curves: Interner<WeeklyCurve>,
    /// Each part is a curve, and the bits of its fraction.
    part_lists: Interner<Vec<[u32; 2]>>,
    /// The list of one part for each curve of the input, by its address, which is faster to hash.
    whole_edge_lists: FxHashMap<*const WeeklyCurve, u32>,
}

impl CurveBuilder {
    fn intern_whole_edge(&mut self, curve: &WeeklyCurve) -> u32 {
        let known = self.whole_edge_lists.get(&(curve as *const _)).copied();
        known.unwrap_or_else(|| {
            let index = self.intern_parts([(*curve, 1.0)].into_iter());
            self.whole_edge_lists.insert(curve, index);
            index
        })
    }

    /// Returns the index of the list for `parts`, each a curve and a length.
    fn intern_parts(&mut self, parts: impl Iterator<Item = (WeeklyCurve, f64)>) -> u32 {
        let mut parts = Vec::from_iter(
            parts.map(|(curve, length)| (self.curves.intern(curve), length.max(1e-6))),
        );
        parts.sort_by_key(|&(curve, _)| curve);
        let sum_lengths =
            |parts: &[(u32, f64)]| parts.iter().map(|&(_, length)| length).sum::<f64>();
        let total_length = sum_lengths(&parts);
        let to_part =
            |run: &[(u32, f64)]| [run[0].0, ((sum_lengths(run) / total_length) as f32).to_bits()];
        self.part_lists.intern(parts.chunk_by(|a, b| a.0 == b.0).map(to_part).collect())
    }
}

/// Returns the weekly speeds of `network`, with those of each edge that `speeds` mentions replaced, and
/// the targets that match no road.
pub fn resolve_weekly_speeds(
    network @ Network { roads, lookup, .. }: &Network<'_>,
    speeds: &WeeklySpeeds,
    interrupt: &Interrupt,
) -> Result<(EdgeCurves<'static>, Vec<SpeedTarget>), Interrupted> {
    let (mut builder, mut edges) = (CurveBuilder::default(), vec![0; roads.edges.len() * 2]);
    builder.part_lists.intern(Vec::new());
    let (mut way_ids, mut pairs) = (FxHashSet::default(), FxHashMap::default());
    for (target, _) in speeds.iter() {
        match target {
            SpeedTarget::Way(id, _) => _ = way_ids.insert(id),
            SpeedTarget::Nodes(from, to) => _ = pairs.insert(to_pair_key(from, to), 0),
        }
    }
    let get_way_curve = |edge: DirectedEdge| {
        speeds.get(SpeedTarget::Way(roads.get_way(edge.edge()).osm_id, Some(edge.direction())))
    };
    let way_edges = Vec::from_iter(lookup.find_edges_by_way_id(roads, way_ids.iter().copied()));
    for (index, edge) in way_edges.into_iter().enumerate() {
        poll_interrupt(interrupt, index)?;
        way_ids.remove(&roads.get_way(edge).osm_id);
        for edge in Direction::BOTH.map(|direction| edge.directed(direction)) {
            edges[edge.index()] =
                get_way_curve(edge).map_or(0, |curve| builder.intern_whole_edge(curve));
        }
    }

    let segments = find_segments(network, &pairs, interrupt)?;
    for (index, segments) in segments.chunk_by(|a, b| a.0.edge == b.0.edge).enumerate() {
        poll_interrupt(interrupt, index)?;
        for direction in Direction::BOTH {
            let (edge, side) = (segments[0].0.edge.directed(direction), direction as usize);
            let lengths_m = compute_segment_lengths_m(roads, edge);
            let (mut curves, way_curve) =
                (vec![None; lengths_m.len()], get_way_curve(edge).copied().unwrap_or_default());
            for (segment, _) in segments {
                let target = SpeedTarget::Nodes(segment.nodes[side], segment.nodes[1 - side]);
                curves[segment.segment_numbers[side] as usize - 1] = speeds.get(target);
                pairs.remove(&to_pair_key(segment.nodes[0], segment.nodes[1]));
            }
            if curves.iter().any(Option::is_some) {
                let curves = curves
                    .into_iter()
                    .map(|curve| curve.map_or(way_curve, |own_curve| own_curve.or(&way_curve)));
                edges[edge.index()] = builder.intern_parts(curves.zip(lengths_m));
            }
        }
    }

    if let Some(earlier) = &network.weekly_speeds {
        let mut new_indices = FxHashMap::default();
        for (index, &earlier_index) in
            edges.iter_mut().zip(&*earlier.edges).filter(|(index, _)| **index == 0)
        {
            let parts = earlier.parts[earlier_index as usize].iter();
            let parts =
                parts.map(|part| (earlier.curves[part.curve as usize], part.fraction.into()));
            *index =
                *new_indices.entry(earlier_index).or_insert_with(|| builder.intern_parts(parts));
        }
    }

    let mut parts = CsrArray::default();
    for list in builder.part_lists.into_values() {
        parts.push(list.into_iter().map(bytemuck::cast::<_, CurvePart>));
    }
    let unmatched_pairs = speeds.iter().map(|(target, _)| target).filter(
        |&target| matches!(target, SpeedTarget::Nodes(from, to) if pairs.contains_key(&to_pair_key(from, to))),
    );
    let mut unmatched = Vec::from_iter(
        way_ids.into_iter().map(|id| SpeedTarget::Way(id, None)).chain(unmatched_pairs),
    );
    unmatched.sort_unstable();
    Ok((
        EdgeCurves { edges: edges.into(), parts, curves: builder.curves.into_values().into() },
        unmatched,
    ))
}
