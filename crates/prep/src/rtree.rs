//! Bulk-loads the R-tree and flattens it into arrays.

use rayon::prelude::*;
use wayline_graph::rtree::{Leaf, QuantizationGrid, RTree};
use wayline_graph::{BoundingBox, Coord, EdgeId, Id, Roads};

/// The number of children of a branch. Only the last branch of a level may have fewer.
const FANOUT: usize = 16;

/// Builds the R-tree over the segments of all edges of `roads`.
pub fn build_rtree(roads: &Roads<'_>) -> RTree<'static> {
    let iter_leaves = |edge: EdgeId| {
        let first_segments =
            (0..roads.get_shape(edge).segment_count() as u32).step_by(Leaf::MAX_SEGMENT_COUNT);
        first_segments.map(move |first| Leaf { edge, first_segment: first })
    };
    let compute_leaf_box = |leaf: Leaf| {
        let shape = roads.get_shape(leaf.edge);
        let points = shape.iter_range(leaf.get_point_range(&shape));
        let segments = points.clone().zip(points.skip(1));
        segments
            .map(|(from, to)| compute_segment_box(from, to))
            .fold(BoundingBox::EMPTY, BoundingBox::union)
    };
    let edges = (0..roads.edges.len()).into_par_iter().map(EdgeId::from_index);
    let locate_leaf = |leaf| {
        let BoundingBox { min, max } = compute_leaf_box(leaf);
        (Coord { lon: min.lon.midpoint(max.lon), lat: min.lat.midpoint(max.lat) }, leaf)
    };
    let mut leaves: Vec<_> = edges.flat_map_iter(iter_leaves).map(locate_leaf).collect();
    group_leaves(&mut leaves);

    let first_child = list_first_children(leaves.len());
    let branch_count = first_child.len() - 1;
    let mut boxes = vec![BoundingBox::EMPTY; branch_count];
    boxes.par_extend(leaves.par_iter().map(|&(_, leaf)| compute_leaf_box(leaf)));
    let get_children =
        |branch: usize| first_child[branch] as usize..first_child[branch + 1] as usize;
    for branch in (0..branch_count).rev() {
        boxes[branch] = boxes[get_children(branch)]
            .iter()
            .copied()
            .fold(BoundingBox::EMPTY, BoundingBox::union);
    }
    // Quantise top-down: children are relative to the enlarged box that a search decodes for their
    // parent.
    let mut quantized_boxes = vec![[0, 0, u8::MAX, u8::MAX]];
    for branch in 0..branch_count {
        let grid = QuantizationGrid::new(boxes[branch]);
        for bounds in &mut boxes[get_children(branch)] {
            quantized_boxes.push(grid.quantize_box(*bounds));
            *bounds = grid.dequantize_box(grid.quantize_box(*bounds));
        }
    }
    RTree {
        bounds: boxes[0],
        boxes: quantized_boxes.into(),
        first_child: first_child.into(),
        leaf_edges: leaves.iter().map(|(_, leaf)| leaf.edge).collect(),
        leaf_segments: leaves.iter().map(|(_, leaf)| leaf.first_segment).collect(),
    }
}

/// Sorts `leaves` by their centres, so that each aligned run whose length is a power of [`FANOUT`] covers a small
/// area. As in a k-d tree, it cuts the longer side recursively.
fn group_leaves(leaves: &mut [(Coord, Leaf)]) {
    if leaves.len() <= FANOUT {
        return;
    }
    let child_len = FANOUT.pow((leaves.len() - 1).ilog(FANOUT));
    let middle = leaves.len().div_ceil(child_len) / 2 * child_len;
    let BoundingBox { min, max } = BoundingBox::from_points(leaves.iter().map(|leaf| leaf.0));
    let lon_scale = (f64::from(min.lat.midpoint(max.lat)) * Coord::RADIANS_PER_UNIT).cos();
    if f64::from(max.lon.abs_diff(min.lon)) * lon_scale > f64::from(max.lat.abs_diff(min.lat)) {
        leaves.select_nth_unstable_by_key(middle, |(centre, _)| centre.lon);
    } else {
        leaves.select_nth_unstable_by_key(middle, |(centre, _)| centre.lat);
    }
    let (left, right) = leaves.split_at_mut(middle);
    rayon::join(|| group_leaves(left), || group_leaves(right));
}

/// Returns [`RTree::first_child`] for a tree of full branches over `leaf_count` leaves.
fn list_first_children(leaf_count: usize) -> Vec<u32> {
    let get_parent_count = |&count: &usize| (count > FANOUT).then(|| count.div_ceil(FANOUT));
    let level_sizes = Vec::from_iter(std::iter::successors(Some(leaf_count), get_parent_count));
    let (mut first_child, mut level_start) = (Vec::new(), 1);
    for &size in level_sizes.iter().rev() {
        first_child
            .extend((0..size.max(1)).step_by(FANOUT).map(|offset| (level_start + offset) as u32));
        level_start += size;
    }
    first_child.push(level_start as u32);
    first_child
}

/// Returns a bounding box of the whole great-circle arc between `from` and `to`.
fn compute_segment_box(from: Coord, to: Coord) -> BoundingBox {
    let BoundingBox { mut min, mut max } =
        BoundingBox::from_point(from).union(BoundingBox::from_point(to));
    let (mut lon_span, half_turn) = (max.lon.abs_diff(min.lon), Coord::MAX_LON.unsigned_abs());
    if lon_span >= half_turn {
        lon_span = 2 * half_turn - lon_span;
        (min.lon, max.lon) = (-Coord::MAX_LON, Coord::MAX_LON);
    }
    // The arc deviates towards the pole by less than a sixth of its squared longitude span in
    // radians.
    let lat_margin = (f64::from(lon_span).powi(2) * Coord::RADIANS_PER_UNIT / 6.0).ceil() as i32;
    min.lat = min.lat.saturating_sub(lat_margin).max(-Coord::MAX_LAT);
    max.lat = max.lat.saturating_add(lat_margin).min(Coord::MAX_LAT);
    BoundingBox { min, max }
}
