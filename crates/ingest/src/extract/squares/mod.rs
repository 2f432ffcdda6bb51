//! Straight paths across pedestrian areas, between the ways that lead to them.

mod shortest_paths;
mod visibility;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use wayline_graph::RoadClass::{Footway, Pedestrian, Platform};
use wayline_graph::{Interner, Interrupt, Interrupted, RoadClass};

use super::model::{Extract, NodeIndex, RoutableWay, WayKind};
use super::relations::WayGroup;
use visibility::Outline;

/// A larger area is routed only along its outline. The time is cubic in the number of nodes.
const MAX_NODE_COUNT: usize = 2_000;
/// The maximum number of entrances, and of corners that paths can bend at.
const MAX_WAYPOINT_COUNT: usize = 300;

/// A closed way, or a multipolygon, that can be walked on.
struct Square<'a> {
    /// The indices of the ways of all its rings.
    ways: Vec<usize>,
    /// `None` for a closed way, whose own kind and name apply.
    group: Option<&'a WayGroup>,
}

/// Adds a way for each segment that crosses a square. It has the id of a way of the outline.
pub fn add_crossings(
    extract: &mut Extract,
    groups: &[WayGroup],
    interrupt: &Interrupt,
) -> Result<(), Interrupted> {
    let area_kinds = Vec::from_iter(extract.way_kinds.iter().map(is_walkable_area));
    // The outer ring of a multipolygon is no square of its own, because that would have no holes.
    let member_ids = FxHashSet::from_iter(groups.iter().flat_map(|group| &group.way_ids));
    let closed_ways = (0..extract.ways.len()).filter(|&way| {
        let RoutableWay { id, kind_index, .. } = extract.ways[way];
        area_kinds[kind_index as usize] && !member_ids.contains(&id)
    });
    let multipolygons = groups.iter().filter(|group| !group.is_ferry()).filter_map(|group| {
        let ways = group.way_ids.iter().map(|&id| extract.find_way(id)).collect::<Option<_>>()?;
        Some(Square { ways, group: Some(group) })
    });
    let squares = Vec::from_iter(
        closed_ways.map(|way| Square { ways: vec![way], group: None }).chain(multipolygons),
    );

    let mut use_counts = vec![0u8; extract.nodes.ids.len()];
    for &node in extract.way_nodes.items.iter() {
        use_counts[node as usize] = use_counts[node as usize].saturating_add(1);
    }
    let find_segments = |square: &Square<'_>| {
        interrupt.check()?;
        Ok(find_crossings(extract, &square.ways, &use_counts).unwrap_or_default())
    };
    let crossings: Vec<_> =
        squares.par_iter().map(find_segments).collect::<Result<_, Interrupted>>()?;

    for (square, segments) in
        squares.iter().zip(crossings).filter(|(_, segments)| !segments.is_empty())
    {
        // A member may be a road, whose closure should not close the square.
        let is_road = |way: &&usize| !is_area_class(extract.get_kind(**way).properties.class);
        let outline_way = square.ways.iter().min_by_key(is_road).unwrap_or(&0);
        let mut way = RoutableWay { is_synthetic: true, ..extract.ways[*outline_way] };
        if let Some(group) = square.group {
            (way.kind_index, way.name_index) =
                (extract.way_kinds.len() as u32, extract.names.len() as u32);
            extract.way_kinds.push(group.kind.clone());
            extract.names.push(group.name.clone().into());
        }
        for nodes in segments {
            extract.ways.push(way);
            extract.way_nodes.push(nodes);
        }
    }
    Ok(())
}

fn is_walkable_area(kind: &WayKind) -> bool {
    let area = kind.tags.iter().find_map(|(key, value)| (key == "area").then_some(value));
    is_area_class(kind.properties.class)
        && area.map_or(kind.properties.class == Platform, |value| value == "yes")
}

fn is_area_class(class: RoadClass) -> bool {
    matches!(class, Pedestrian | Footway | Platform)
}

/// Returns the segments to add to the square that `ways` bound, or `None` if it is incomplete or too
/// large. `use_counts` has the number of references to each node.
fn find_crossings(
    extract: &Extract,
    ways: &[usize],
    use_counts: &[u8],
) -> Option<Vec<[NodeIndex; 2]>> {
    let (mut nodes, mut sides) = (Interner::default(), Vec::new());
    let mut own_counts = FxHashMap::<NodeIndex, usize>::default();
    for way_nodes in ways.iter().map(|&way| &extract.way_nodes[way]) {
        way_nodes.iter().for_each(|&node| *own_counts.entry(node).or_default() += 1);
        let pairs = way_nodes.windows(2).filter(|pair| pair[0] != pair[1]);
        sides.extend(pairs.map(|pair| [pair[0], pair[1]].map(|node| nodes.intern(node) as usize)));
    }
    let nodes = Some(nodes.into_values()).filter(|_| sides.len() <= MAX_NODE_COUNT)?;
    let positions = nodes.iter().map(|&node| extract.nodes.get_position(node));
    let outline = Outline::new(&positions.collect::<Option<Vec<_>>>()?, sides)?;

    let is_shared = |vertex: usize| {
        usize::from(use_counts[nodes[vertex] as usize]) > own_counts[&nodes[vertex]]
    };
    let entrances = Vec::from_iter((0..nodes.len()).filter(|&vertex| is_shared(vertex)));
    let corners =
        (0..nodes.len()).filter(|&vertex| !is_shared(vertex) && outline.is_reflex(vertex));
    let waypoints = Vec::from_iter(entrances.iter().copied().chain(corners));
    if entrances.len() < 2 || waypoints.len() > MAX_WAYPOINT_COUNT {
        return None;
    }
    let segments = shortest_paths::select_segments(&outline, &waypoints, entrances.len());
    Some(segments.into_iter().map(|ends| ends.map(|vertex| nodes[vertex])).collect())
}
