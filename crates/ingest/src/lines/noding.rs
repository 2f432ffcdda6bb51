//! Noding with a tolerance: connecting lines that nearly touch.
//!
//! A vertex moves at most once, so a chain of nearby vertices cannot collapse a road to a point.

use rayon::prelude::*;
use rstar::primitives::{GeomWithData, Line};
use rstar::{PointDistance, RTree};
use rustc_hash::{FxHashMap, FxHashSet};
use wayline_graph::{Coord, EARTH_RADIUS_M, Interrupt, Interrupted, LonLat};

/// The maximum number of chords that approximate one segment.
const MAX_CHORDS: f64 = 64.0;

/// A reference to a vertex of a line. It also identifies the segment that starts there.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct VertexRef {
    line: usize,
    /// The index of the vertex in its line.
    index: usize,
}

/// Makes `lines` share a vertex where two vertices, or an endpoint and any point of a line, are
/// within `tolerance_m` metres.
pub fn close_gaps(
    lines: &mut [Vec<Coord>],
    tolerance_m: f64,
    interrupt: &Interrupt,
) -> Result<(), Interrupted> {
    let mut split_points = Noder { lines, tolerance_m, interrupt }.find_split_points()?;
    // Insert in descending order, so that each insertion keeps the remaining indices valid.
    split_points.sort_by(|left, right| {
        right.after.cmp(&left.after).then(right.along_m.total_cmp(&left.along_m))
    });
    split_points.iter().for_each(|SplitPoint { after, position, .. }| {
        lines[after.line].insert(after.index + 1, *position)
    });

    let snap_targets = Noder { lines, tolerance_m, interrupt }.find_snap_targets()?;
    lines
        .iter_mut()
        .flatten()
        .for_each(|vertex| *vertex = *snap_targets.get(vertex).unwrap_or(vertex));
    Ok(())
}

/// A vertex to insert at `position`, `along_m` metres from the existing vertex `after`.
struct SplitPoint {
    after: VertexRef,
    along_m: f64,
    position: Coord,
}

struct Noder<'a> {
    lines: &'a [Vec<Coord>],
    tolerance_m: f64,
    interrupt: &'a Interrupt,
}

impl Noder<'_> {
    /// Returns a split point for each endpoint that is within the tolerance of a line, but of none of
    /// the vertices of that line's nearby segments.
    fn find_split_points(&self) -> Result<Vec<SplitPoint>, Interrupted> {
        let starts = Vec::from_iter(
            self.iter_vertices().filter(|vertex| vertex.index + 1 < self.lines[vertex.line].len()),
        );
        let chords = RTree::bulk_load(
            starts.into_par_iter().flat_map_iter(|start| self.iter_chords(start)).collect(),
        );

        let (mut split_points, mut visited) = (Vec::new(), FxHashSet::default());
        for endpoint in
            self.iter_endpoints().filter(|&endpoint| visited.insert(self.get_position(endpoint)))
        {
            self.interrupt.check()?;
            let (position, is_adjacent) =
                (self.get_position(endpoint), self.make_adjacency_test(endpoint));
            let query_point = position.to_cartesian();
            let nearby = chords
                .nearest_neighbor_iter(query_point)
                .take_while(|chord| chord.distance_2(&query_point) <= self.tolerance_m.powi(2));
            let mut starts =
                Vec::from_iter(nearby.map(|chord| chord.data).filter(|&start| !is_adjacent(start)));
            starts.sort_by_key(|start| start.line);
            let compute_gap_m = |vertex| {
                Coord::compute_chord_m(self.get_position(vertex).to_cartesian(), query_point)
            };
            let has_near_vertex = |&start: &VertexRef| {
                compute_gap_m(start)
                    .min(compute_gap_m(VertexRef { index: start.index + 1, ..start }))
                    <= self.tolerance_m
            };
            let lines_to_split = starts
                .chunk_by(|left, right| left.line == right.line)
                .filter(|line_starts| !line_starts.iter().any(has_near_vertex));
            split_points.extend(lines_to_split.map(|starts| SplitPoint {
                after: starts[0],
                along_m: compute_gap_m(starts[0]),
                position,
            }));
        }
        Ok(split_points)
    }

    /// Returns the new position of each vertex that snaps to another. The map is keyed by position,
    /// so that lines which share a vertex stay connected.
    ///
    /// Each unmoved vertex, endpoints first, acts as an anchor: the nearest unmoved vertex of each
    /// other line snaps to it.
    fn find_snap_targets(&self) -> Result<FxHashMap<Coord, Coord>, Interrupted> {
        let all_vertices = Vec::from_iter(self.iter_vertices());
        let tree = RTree::bulk_load(
            all_vertices
                .par_iter()
                .map(|&vertex| GeomWithData::new(self.get_position(vertex).to_cartesian(), vertex))
                .collect(),
        );

        let (mut snap_targets, mut visited) = (FxHashMap::default(), FxHashSet::default());
        for anchor in self.iter_endpoints().chain(all_vertices) {
            let target = self.get_position(anchor);
            if snap_targets.contains_key(&target) || !visited.insert(target) {
                continue;
            }
            self.interrupt.check()?;
            let (query_point, is_adjacent) =
                (target.to_cartesian(), self.make_adjacency_test(anchor));
            let nearby = tree.locate_within_distance(query_point, self.tolerance_m.powi(2));
            let mut nearby = Vec::from_iter(
                nearby.map(|entry| (entry.distance_2(&query_point).to_bits(), entry.data)),
            );
            nearby.sort_unstable();
            let nearby = Vec::from_iter(nearby.into_iter().map(|(_, vertex)| vertex));
            let mut position_groups = nearby
                .chunk_by(|&left, &right| self.get_position(left) == self.get_position(right));

            let coincident = position_groups.next().unwrap_or_default();
            let mut connected_lines: FxHashSet<_> = coincident
                .iter()
                .filter(|&&vertex| vertex != anchor)
                .map(|vertex| vertex.line)
                .collect();
            let (mut snapped_positions, mut neighbour_target) = (Vec::new(), None);
            for vertices in position_groups {
                if vertices
                    .iter()
                    .any(|&vertex| connected_lines.contains(&vertex.line) || is_adjacent(vertex))
                {
                    continue;
                }
                match snap_targets.get(&self.get_position(vertices[0])) {
                    Some(&moved_to) => neighbour_target = neighbour_target.or(Some(moved_to)),
                    None => {
                        connected_lines.extend(vertices.iter().map(|vertex| vertex.line));
                        snapped_positions.push(self.get_position(vertices[0]));
                    }
                }
            }
            // A dangling endpoint snaps to the target of a neighbour that has already moved.
            let is_dangling = coincident.len() == 1 && self.is_endpoint(anchor);
            if let Some(target) = neighbour_target
                .filter(|_| is_dangling)
                .or((!snapped_positions.is_empty()).then_some(target))
            {
                snap_targets.extend(
                    snapped_positions
                        .into_iter()
                        .chain([self.get_position(anchor)])
                        .map(|position| (position, target)),
                );
            }
        }
        Ok(snap_targets)
    }

    /// Returns a predicate for the vertices that are near `vertex` only because they adjoin it along
    /// its own line, and so must not snap to it. For an interior `vertex`, that is every vertex of
    /// its line.
    fn make_adjacency_test(&self, vertex: VertexRef) -> impl Fn(VertexRef) -> bool + use<> {
        let (line, mut length_m) = (&self.lines[vertex.line], 0.0);
        let get_index = |step_count: usize| {
            if vertex.index == 0 { step_count } else { vertex.index - step_count }
        };
        let is_far = |&step_count: &usize| {
            length_m += Coord::compute_length_m([
                line[get_index(step_count - 1)],
                line[get_index(step_count)],
            ]);
            length_m > 2.0 * self.tolerance_m
        };
        let first_far_step = self
            .is_endpoint(vertex)
            .then(|| (1..line.len()).find(is_far))
            .flatten()
            .unwrap_or(usize::MAX);
        // A segment is identified by its first vertex, which is one step further from the last
        // endpoint.
        move |other| {
            other.line == vertex.line
                && other.index.abs_diff(vertex.index)
                    < first_far_step.saturating_add(usize::from(vertex.index > 0))
        }
    }

    /// Approximates the segment at `start` by 3D chords that lie at most a tenth of the tolerance
    /// below the Earth's surface.
    fn iter_chords(
        &self,
        start: VertexRef,
    ) -> impl Iterator<Item = GeomWithData<Line<[f64; 3]>, VertexRef>> {
        let [from, to] = [0, 1].map(|step| self.lines[start.line][start.index + step].to_degrees());
        let chord_count = (from.distance_m(to) / (0.8 * EARTH_RADIUS_M * self.tolerance_m).sqrt())
            .ceil()
            .min(MAX_CHORDS);
        let get_point = move |chord_index: u32| {
            let interpolate =
                |from: f64, to: f64| from + (to - from) * f64::from(chord_index) / chord_count;
            Coord::from_degrees(LonLat::new(
                interpolate(from.lon, to.lon),
                interpolate(from.lat, to.lat),
            ))
            .to_cartesian()
        };
        (0..chord_count as u32).map(move |chord_index| {
            GeomWithData::new(Line::new(get_point(chord_index), get_point(chord_index + 1)), start)
        })
    }

    fn get_position(&self, vertex: VertexRef) -> Coord {
        self.lines[vertex.line][vertex.index]
    }

    fn is_endpoint(&self, vertex: VertexRef) -> bool {
        vertex.index == 0 || vertex.index + 1 == self.lines[vertex.line].len()
    }

    fn iter_endpoints(&self) -> impl Iterator<Item = VertexRef> {
        self.iter_vertices().filter(|&vertex| self.is_endpoint(vertex))
    }

    fn iter_vertices(&self) -> impl Iterator<Item = VertexRef> {
        let lines = self.lines.iter().enumerate();
        lines.flat_map(|(line, vertices)| {
            (0..vertices.len()).map(move |index| VertexRef { line, index })
        })
    }
}
