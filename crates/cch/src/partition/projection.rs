//! Linear orders of a cell's nodes, whose two ends are the terminals of a flow.

use wayline_graph::Coord;

use super::graph::Graph;

/// A quarter of the nodes starts as terminals at each end, which bounds the tree's depth. Fewer
/// terminals give slightly better cuts in much more time.
const TERMINAL_DIVISOR: usize = 4;

/// The nodes of a graph, from the source end to the sink end.
pub(super) struct Order {
    /// The first and the last `terminal_count` nodes are not sorted among themselves.
    pub nodes: Vec<u32>,
    /// The sort key of each node.
    pub keys: Vec<u32>,
    /// The number of initial terminals at each end.
    pub terminal_count: usize,
}

impl Order {
    /// Orders the nodes by the dot product of their `points` and `direction`.
    pub fn project_points(points: &[[f32; 2]], direction: [f32; 2]) -> Self {
        Self::sort_by_keys(points.iter().map(|[x, y]| (x * direction[0] + y * direction[1]) as i32))
    }

    /// Orders the nodes by their signed distance from the cut between `sides`.
    pub fn center_on_cut(graph: &Graph, sides: &[bool]) -> Self {
        let is_cut = |[a, b]: &[u32; 2]| sides[*a as usize] != sides[*b as usize];
        let cut_ends = graph.edges.iter().map(|edge| edge.ends).filter(is_cut).flatten();
        let distances = graph.compute_distances(cut_ends.collect());
        Self::sort_by_keys(distances.iter().zip(sides).map(|(&distance, &side)| {
            let distance = i32::try_from(distance).unwrap_or(i32::MAX);
            if side { distance } else { -1 - distance }
        }))
    }

    fn sort_by_keys(keys: impl Iterator<Item = i32>) -> Self {
        let keys: Vec<_> = keys.map(|key| key.abs_diff(i32::MIN)).collect();
        // Packed integers sort faster than pairs.
        let mut entries: Vec<_> =
            keys.iter().zip(0..).map(|(&key, node)| (u64::from(key) << 32) | node).collect();
        let terminal_count = (keys.len() / TERMINAL_DIVISOR).max(1);
        let (_, _, remainder) = entries.select_nth_unstable(terminal_count - 1);
        let (middle, _, _) = remainder.select_nth_unstable(remainder.len() - terminal_count);
        middle.sort_unstable();
        Self { nodes: entries.iter().map(|&entry| entry as u32).collect(), keys, terminal_count }
    }
}

/// The equirectangular projection centred on `origin`. `None` if the positions are degenerate: most
/// edges have length 0.
pub(super) fn embed_by_position(graph: &Graph, origin: u32) -> Option<Vec<[f32; 2]>> {
    const HALF_TURN: i64 = Coord::MAX_LON as i64;
    let get_position = |node: u32| graph.nodes[node as usize].position;
    let has_length = |[a, b]: &[u32; 2]| get_position(*a) != get_position(*b);
    if 2 * graph.edges.iter().map(|edge| edge.ends).filter(has_length).count() < graph.edges.len() {
        return None;
    }
    let origin = get_position(origin);
    let lon_scale = (f64::from(origin.lat) * Coord::RADIANS_PER_UNIT).cos() as f32;
    let project_position = |Coord { lon, lat }| {
        let east = i64::from(lon) - i64::from(origin.lon);
        let east = (east + HALF_TURN).rem_euclid(2 * HALF_TURN) - HALF_TURN;
        [east as f32 * lon_scale, (i64::from(lat) - i64::from(origin.lat)) as f32]
    };
    Some(graph.nodes.iter().map(|node| project_position(node.position)).collect())
}

/// Points whose coordinates are each the difference of the BFS distances from two distant nodes in
/// the component of `origin`.
pub(super) fn embed_by_distance(graph: &Graph, origin: u32) -> Vec<[f32; 2]> {
    /// Preserves the fractions of a projection when it is truncated to an integer key.
    const SCALE: f32 = 16.0;
    let search_from_farthest = |distances: &[u32]| {
        // Unreachable nodes wrap to 0, and so are never the farthest.
        let farthest = (0..distances.len()).max_by_key(|&node| distances[node].wrapping_add(1));
        graph.compute_distances(farthest.map(|node| node as u32).into_iter().collect())
    };
    let west = search_from_farthest(&graph.compute_distances(vec![origin]));
    let east = search_from_farthest(&west);
    let nearest: Vec<_> = west.iter().zip(&east).map(|(&a, &b)| a.min(b)).collect();
    let south = search_from_farthest(&nearest);
    let north = search_from_farthest(&south);
    let subtract = |a: u32, b: u32| (a as f32 - b as f32) * SCALE;
    (0..graph.nodes.len())
        .map(|node| [subtract(west[node], east[node]), subtract(south[node], north[node])])
        .collect()
}
