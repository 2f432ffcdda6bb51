//! The road graph of an edge list: a junction for each node, and a straight way for each row.

use rayon::prelude::*;
use wayline_graph::{
    Coord, Decimetres, Edge, EdgeWeight, Id, JunctionId, NodeIds, NodeNames, RoadTags, Roads,
    Scale, Shapes, Signs, SignsId, StringId, StringTable, TooLarge, Way, WayId,
};

use super::list::{EdgeList, Row};
use crate::network::{build_outgoing_edges, compute_morton_code, get_base_attributes_id};

/// Builds the road graph of `list`, with junctions in Z-order for memory locality, and the weight of
/// each edge.
pub fn build_roads(
    list: &EdgeList,
    scale: Scale,
) -> Result<(Roads<'static>, Vec<EdgeWeight>), TooLarge> {
    let get_position =
        |node: usize| list.positions.get(node).copied().flatten().unwrap_or_default();
    let mut nodes = Vec::from_iter(0..list.node_count());
    nodes.par_sort_by_cached_key(|&node| compute_morton_code(get_position(node)));
    let mut junction_by_node = vec![JunctionId(0); nodes.len()];
    nodes
        .iter()
        .enumerate()
        .for_each(|(junction, &node)| junction_by_node[node] = JunctionId::from_index(junction));
    let mut rows = Vec::from_iter(&list.rows);
    rows.par_sort_by_key(|row| junction_by_node[row.ends[0] as usize]);

    let get_endpoints = |row: &Row| row.ends.map(|end| get_position(end as usize));
    let make_edge = |(way, row): (usize, &&Row)| Edge {
        ends: row.ends.map(|end| junction_by_node[end as usize]),
        way: WayId::from_index(way),
        length: Decimetres::from_metres(Coord::compute_length_m(get_endpoints(row))),
    };
    let edges: Vec<Edge> = rows.par_iter().enumerate().map(make_edge).collect();
    let make_way = |row: &&Row| Way {
        osm_id: row.id.unwrap_or_default(),
        name: StringId(row.street_name.map_or(0, |name| name + 1)),
        signs: SignsId::default(),
    };
    let make_weight = |row: &&Row| EdgeWeight {
        durations: row.weights.map(|weight| scale.get_rounding_error(weight.unwrap_or(0.0))),
        attributes: get_base_attributes_id(row.weights.map(|weight| weight.is_some())),
    };
    // The OSRM API needs integer node ids: the node names if all are integers, or else 1-based
    // indices.
    let numeric_ids: Option<Vec<i64>> = list.names.iter().map(|name| name.parse().ok()).collect();
    let get_node_id = |&node: &usize| {
        numeric_ids.as_ref().map_or(node as i64 + 1, |numeric_ids| numeric_ids[node])
    };
    let street_names = list.street_names.clone().into_values();
    let roads = Roads {
        elevations: None,
        mini_roundabouts: Default::default(),
        translated_names: Default::default(),
        junctions: nodes.iter().map(|&node| get_position(node)).collect(),
        outgoing_edges: build_outgoing_edges(nodes.len(), &edges),
        exit_signs: Default::default(),
        shapes: Shapes::new(edges.iter().map(|_| [Coord::default(); 2].into_iter())),
        node_ids: NodeIds::new(&nodes, &edges, |_| &[], get_node_id)?,
        node_names: build_node_names(&Vec::from_iter(
            nodes.iter().map(|&node| &*list.names[node]),
        ))?,
        weights: rows.iter().flat_map(|row| row.weights.map(Option::unwrap_or_default)).collect(),
        edges: edges.into(),
        ways: rows.iter().map(make_way).collect(),
        signs: vec![Signs::default()].into(),
        tags: RoadTags::default(),
        bearings: Default::default(),
        strings: StringTable::new([""].into_iter().chain(street_names.iter().map(|name| &**name)))?,
    };
    Ok((roads, rows.iter().map(make_weight).collect()))
}

/// Builds the name table, and its sorted index, from `names` in junction order.
fn build_node_names(names: &[&str]) -> Result<NodeNames<'static>, TooLarge> {
    let mut sorted = Vec::from_iter((0..names.len()).map(JunctionId::from_index));
    sorted.par_sort_unstable_by_key(|junction| names[junction.index()]);
    Ok(NodeNames {
        strings: StringTable::new(names.iter().copied())?,
        sorted_junctions: sorted.into(),
    })
}
