//! The positions at which elevation is sampled.

use std::ops::Range;

use rayon::prelude::*;
use wayline_graph::{BitSet, Coord, EdgeId, Elevations, Id, Roads};

/// The number of edges in one parallel job.
const EDGES_PER_JOB: usize = 1 << 12;

/// The indices of all samples: first the junctions, and then the inner samples of each edge.
pub struct SampleLayout {
    /// The index of the first inner sample of each edge, and the total count.
    offsets: Vec<usize>,
    /// The bridges, tunnels and ferries. They have no inner samples.
    pub off_ground_edges: BitSet<'static, EdgeId>,
}

impl SampleLayout {
    pub fn new(roads: &Roads<'_>, is_off_ground: impl Fn(EdgeId) -> bool) -> Self {
        let off_ground_edges =
            BitSet::from_iter(roads.iter_edge_ids().filter(|&edge| is_off_ground(edge)));
        let mut offsets = vec![roads.junctions.len()];
        for (id, edge) in roads.edges.iter_entries() {
            let count = if off_ground_edges.contains(id) {
                0
            } else {
                Elevations::count_inner_samples(edge)
            };
            offsets.push(offsets[id.index()] + count);
        }
        Self { offsets, off_ground_edges }
    }

    pub fn get_inner_range(&self, edge: EdgeId) -> Range<usize> {
        self.offsets[edge.index()]..self.offsets[edge.index() + 1]
    }

    /// Iterates over the samples of `edge`, including its ends.
    pub fn iter_indices(
        &self,
        roads: &Roads<'_>,
        edge: EdgeId,
    ) -> impl Iterator<Item = usize> + use<> {
        self.get_inner_range(edge).chain(roads.edges[edge].ends.map(Id::index))
    }

    /// Returns the position of each sample.
    pub fn list_positions(&self, roads: &Roads<'_>) -> Vec<Coord> {
        let run_job = |first_edge: usize| {
            let mut positions = Vec::new();
            for edge in (first_edge..roads.edges.len()).take(EDGES_PER_JOB).map(EdgeId::from_index)
            {
                append_inner_positions(
                    roads,
                    edge,
                    self.get_inner_range(edge).len(),
                    &mut positions,
                );
            }
            positions
        };
        let mut positions = roads.junctions.to_vec();
        positions.par_extend(
            (0..roads.edges.len()).into_par_iter().step_by(EDGES_PER_JOB).flat_map_iter(run_job),
        );
        positions
    }
}

/// Appends the `count` positions that divide `edge` into equal intervals.
fn append_inner_positions(
    roads: &Roads<'_>,
    edge: EdgeId,
    count: usize,
    positions: &mut Vec<Coord>,
) {
    if count == 0 {
        return;
    }
    let (shape, interval_m) =
        (roads.get_shape(edge), roads.edges[edge].length.metres() / (count + 1) as f64);
    let (mut index, mut segment, mut start_m, mut length_m) =
        (0, [shape.get_point(0); 2], 0.0, 0.0);
    for offset_m in (1..=count).map(|number| number as f64 * interval_m) {
        while start_m + length_m <= offset_m && index < shape.segment_count() {
            index += 1;
            segment = [segment[1], shape.get_point(index)];
            (start_m, length_m) = (start_m + length_m, Coord::compute_length_m(segment));
        }
        positions
            .push(segment[0].interpolate(segment[1], ((offset_m - start_m) / length_m).min(1.0)));
    }
}
