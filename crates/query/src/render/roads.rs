//! Road geometries within a bounding box.

use wayline_graph::{BoundingBox, Coord, Direction, EdgeId, LonLat, Map, Network, RoadClass};

/// A contiguous section of one way.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Road<'a> {
    /// The OSM id of the way.
    pub way_id: i64,
    /// The way's name, which may be empty.
    pub name: &'a str,
    /// The road class.
    pub class: RoadClass,
    /// The geometry, in the way's node order.
    pub line: Vec<LonLat>,
}

/// Returns the roads of `map` that intersect or lie near the bounding box (in degrees), and whose
/// class passes `class_filter`.
pub fn iter_roads_within<'a>(
    map: &'a Map<'_>,
    bbox: [f64; 4],
    class_filter: impl Fn(RoadClass) -> bool,
) -> impl Iterator<Item = Road<'a>> {
    let Network { roads, weights, .. } = &map.network;
    let get_class =
        move |edge: EdgeId| weights.get_attributes(edge.directed(Direction::Forward)).class();
    let mut edges = Vec::new();
    map.index.rtree.for_each_intersecting_leaf(&BoundingBox::from_degrees(bbox), |leaf| {
        let is_included = weights.is_usable(leaf.edge) && class_filter(get_class(leaf.edge));
        edges.extend(is_included.then_some(leaf.edge));
    });
    edges.sort_unstable();
    edges.dedup();

    let is_continuation = move |&first: &EdgeId, &second: &EdgeId| {
        let (first, second) = (&roads.edges[first], &roads.edges[second]);
        first.way == second.way && first.ends[1] == second.ends[0]
    };
    let build_road = move |edges: &[EdgeId]| {
        let mut line = Vec::new();
        for &edge in edges {
            line.pop();
            line.extend(roads.get_shape(edge).iter_points().map(Coord::to_degrees));
        }
        let way = roads.get_way(edges[0]);
        Road {
            way_id: way.osm_id,
            name: roads.strings.get(way.name),
            class: get_class(edges[0]),
            line,
        }
    };
    let mut next_index = 0;
    std::iter::from_fn(move || {
        let chunk = edges[next_index..].chunk_by(is_continuation).next()?;
        next_index += chunk.len();
        Some(build_road(chunk))
    })
}
