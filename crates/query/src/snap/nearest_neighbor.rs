//! k-nearest-neighbour search in the R-tree: depth first, and nearest bounding box first.

use fearless_simd::{Level, dispatch};
use smallvec::SmallVec;
use wayline_graph::rtree::{Leaf, QuantizationGrid, QuantizedBox};
use wayline_graph::{BoundingBox, Direction, EdgeId, Id, Map, Network, prefetch};

use super::sphere::{Offset, QueryPoint, SquaredChord};
use crate::{Snap, Stop};

/// The number of bounding boxes whose distances are computed together in SIMD lanes.
const LANES: usize = 16;
/// About 60 km. Beyond this, the fast lower bound is too loose to prune a map's bounding boxes.
const FAR_THRESHOLD: SquaredChord = SquaredChord(1e-4);

/// A child's index and the lower bound on its distance, packed into one integer that sorts by distance.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate(u32);

impl Candidate {
    /// The child index replaces the low bits of the distance's `f32`, which rounds the distance down.
    const CHILD_INDEX_MASK: u32 = 0xff;

    /// Returns a candidate for each of `boxes`, indexed from `first_index`. The compiler vectorises the
    /// loop.
    #[inline(always)]
    fn from_boxes(
        compute_lower_bound: impl Fn(&BoundingBox) -> SquaredChord,
        grid: &QuantizationGrid,
        boxes: &[QuantizedBox; LANES],
        first_index: usize,
    ) -> [Self; LANES] {
        let mut candidates = [Self(0); LANES];
        for lane in 0..LANES {
            let distance = compute_lower_bound(&grid.dequantize_box(boxes[lane])).0 as f32;
            candidates[lane] = Self(
                distance.to_bits().saturating_sub(1) & !Self::CHILD_INDEX_MASK
                    | (first_index + lane) as u32,
            );
        }
        candidates
    }

    fn get_min_distance(self) -> SquaredChord {
        SquaredChord(f32::from_bits(self.0 & !Self::CHILD_INDEX_MASK).into())
    }

    fn get_child_index(self) -> usize {
        (self.0 & Self::CHILD_INDEX_MASK) as usize
    }
}

/// A point on an edge that is among the nearest found so far.
#[derive(Clone, Copy)]
pub struct Hit {
    /// The id of the junction or edge. Only the nearest hit for each id is kept.
    feature_id: u32,
    /// With [`Snap::Node`], the index of the junction in the edge's shape: the first or the last.
    pub end_index: Option<usize>,
    pub distance: SquaredChord,
    pub offset: Offset,
    pub edge: EdgeId,
    /// The index of the edge's segment that contains the point.
    pub segment: usize,
}

/// One search for the `count` nearest edges or junctions among the usable edges that pass `edge_filter`.
pub struct NearestNeighborSearch<'a, F> {
    pub map: &'a Map<'a>,
    /// Only segments that satisfy this stop's bearing and approach are considered.
    pub stop: &'a Stop,
    pub query_point: &'a QueryPoint,
    pub snap: Snap,
    pub count: usize,
    /// The search radius. It shrinks once `count` hits have been found.
    pub limit: SquaredChord,
    pub edge_filter: F,
}

pub type Hits = SmallVec<[Hit; 1]>;

impl<F: Fn(EdgeId) -> bool> NearestNeighborSearch<'_, F> {
    /// Runs the search, and returns the hits, nearest first.
    pub fn find_hits(mut self) -> Hits {
        let mut hits = Hits::new();
        self.visit_branch(Level::new(), 0, self.map.index.rtree.bounds, false, &mut hits);
        hits
    }

    fn visit_branch(
        &mut self,
        simd_level: Level,
        branch: usize,
        bounds: BoundingBox,
        is_far: bool,
        hits: &mut Hits,
    ) {
        let query_point = self.query_point;
        if is_far && query_point.compute_min_chord_far(&bounds) > self.limit {
            return;
        }
        let (tree, roads) = (&self.map.index.rtree, &self.map.network.roads);
        let (children, grid) = (tree.get_children(branch), QuantizationGrid::new(bounds));
        let boxes = tree.boxes.slice(children.clone());
        let first_leaf = children.start.checked_sub(tree.branch_count());
        if let Some(first_leaf) = first_leaf {
            tree.leaf_segments.prefetch(first_leaf);
            for edge in (first_leaf..first_leaf + boxes.len()).map(|leaf| tree.leaf_edges.get(leaf))
            {
                prefetch(&roads.edges, edge.index());
                roads.shapes.prefetch_offset(edge);
            }
        }

        let mut queue = SmallVec::<[Candidate; 2 * LANES]>::new();
        for boxes in boxes.chunks(LANES) {
            let (mut cells, first_index) = ([QuantizedBox::default(); LANES], queue.len());
            cells[..boxes.len()].copy_from_slice(boxes);
            let candidates = if is_far {
                Candidate::from_boxes(
                    |child_bounds| query_point.compute_min_chord_far(child_bounds),
                    &grid,
                    &cells,
                    first_index,
                )
            } else {
                dispatch!(simd_level, _ => Candidate::from_boxes(#[inline(always)] |child_bounds| query_point.compute_min_chord(child_bounds), &grid, &cells, first_index))
            };
            queue.extend_from_slice(&candidates[..boxes.len()]);
        }
        while let Some(&next) =
            queue.iter().min().filter(|next| next.get_min_distance() <= self.limit)
        {
            let child_index = next.get_child_index();
            match first_leaf {
                Some(first_leaf) => self.scan_leaf(tree.get_leaf(first_leaf + child_index), hits),
                None => self.visit_branch(
                    simd_level,
                    children.start + child_index,
                    grid.dequantize_box(boxes[child_index]),
                    is_far || next.get_min_distance() > FAR_THRESHOLD,
                    hits,
                ),
            }
            let (mut kept_count, candidates) = (0, queue.as_mut_slice());
            for index in 0..candidates.len() {
                let other = candidates[index];
                candidates[kept_count] = other;
                kept_count +=
                    usize::from((other != next) & (other.get_min_distance() <= self.limit));
            }
            queue.truncate(kept_count);
        }
    }

    fn scan_leaf(&mut self, leaf: Leaf, hits: &mut Hits) {
        let Network { roads, weights, .. } = &self.map.network;
        if !weights.is_usable(leaf.edge) || !(self.edge_filter)(leaf.edge) {
            return;
        }
        prefetch(&weights.edges, leaf.edge.index());
        roads.ways.prefetch(roads.edges[leaf.edge].way);
        let shape = roads.get_shape(leaf.edge);
        let (point_indices, query_point) = (leaf.get_point_range(&shape), self.query_point);
        let get_offset = |index| query_point.compute_offset(shape.get_point(index));
        let create_hit = |feature_id, offset: Offset, segment, end_index| Hit {
            feature_id,
            end_index,
            distance: offset.to_squared_chord(),
            offset,
            edge: leaf.edge,
            segment,
        };
        match self.snap {
            Snap::Road => {
                let mut start = get_offset(point_indices.start);
                for segment in point_indices.start..point_indices.end - 1 {
                    let end = get_offset(segment + 1);
                    self.try_insert_hit(
                        create_hit(leaf.edge.0, start.find_nearest_on_arc(end), segment, None),
                        hits,
                    );
                    start = end;
                }
            }
            Snap::Node => {
                let ends = [(Direction::Backward, 0), (Direction::Forward, shape.segment_count())];
                for (direction, end) in
                    ends.into_iter().filter(|(_, end)| point_indices.contains(end))
                {
                    let edge = leaf.edge.directed(direction);
                    let junction = roads.get_end(edge);
                    // A node at which only closed ways branch off is no junction, unless it may be a
                    // barrier.
                    if roads.find_continuation(edge, |other| weights.is_usable(other)).is_some()
                        && roads
                            .tags
                            .junctions
                            .binary_search_by_key(&junction, |node| node.junction)
                            .is_err()
                    {
                        continue;
                    }
                    self.try_insert_hit(
                        create_hit(junction.0, get_offset(end), end.saturating_sub(1), Some(end)),
                        hits,
                    );
                }
            }
        }
    }

    #[inline]
    fn try_insert_hit(&mut self, hit: Hit, hits: &mut Hits) {
        if hit.distance > self.limit
            || self.stop.get_allowed_directions(&self.map.network, hit.edge, hit.segment)
                == [false; 2]
        {
            return;
        }
        // The entry that `hit` replaces if it is nearer: the one with the same `feature_id`, or the
        // last one if the list is full.
        let replaced_index = hits.iter().position(|other| other.feature_id == hit.feature_id);
        match replaced_index.or((hits.len() == self.count).then(|| self.count - 1)) {
            Some(replaced_index) if hits[replaced_index].distance <= hit.distance => return,
            Some(replaced_index) => _ = hits.remove(replaced_index),
            None => {}
        }
        hits.insert(hits.partition_point(|other| other.distance <= hit.distance), hit);
        if let Some(last) = hits.get(self.count - 1) {
            self.limit = last.distance;
        }
    }
}
