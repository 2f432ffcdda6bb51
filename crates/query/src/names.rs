//! Node lookup by name.

use rustc_hash::FxHashMap;
use wayline_graph::suggestions::{find_similar_names, format_suggestions};
use wayline_graph::{Network, Source};

use crate::Stop;
use crate::stop::Node;

/// A name that no node of the map has.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("no node of this map is named {name:?}; {}", format_suggestions(near, hint))]
#[non_exhaustive]
pub struct UnknownNode {
    /// The unknown name.
    pub name: String,
    /// Its index in the input list.
    pub index: usize,
    /// The map's most similar names, the closest first.
    pub near: Vec<String>,
    hint: &'static str,
}

/// Returns a stop for each node in `names`, which are numeric ids if the map has no node names.
pub fn resolve_node_stops(
    network: &Network<'_>,
    names: &[impl AsRef<str>],
) -> Result<Vec<Stop>, UnknownNode> {
    Ok(resolve_nodes(network, names)?
        .into_iter()
        .map(|node| Stop::from_node(network, node))
        .collect())
}

/// Returns a stop for each node in `names`, or `None` for a name that is unknown.
pub fn find_nodes(network: &Network<'_>, names: &[impl AsRef<str>]) -> Vec<Option<Stop>> {
    look_up_nodes(network, names).map(|node| Some(Stop::from_node(network, node?))).collect()
}

/// Returns the node for each of `names`, or an error for the first unknown name.
pub(crate) fn resolve_nodes(
    network: &Network<'_>,
    names: &[impl AsRef<str>],
) -> Result<Vec<Node>, UnknownNode> {
    let node_names = &network.roads.node_names;
    let create_error = |index: usize| UnknownNode {
        name: names[index].as_ref().into(),
        index,
        near: find_similar_names(
            names[index].as_ref(),
            node_names.sorted_junctions.iter().flat_map(|&junction| node_names.get(junction)),
        ),
        hint: match network.metadata.source {
            Source::Edges => "give a name from its list of edges",
            Source::Lines => "give a node's number, as `nearest` shows it",
            _ => "give the OSM id of a node on a road of its profile",
        },
    };
    look_up_nodes(network, names)
        .enumerate()
        .map(|(index, node)| node.ok_or_else(|| create_error(index)))
        .collect()
}

/// Yields the node for each of `names`, or `None` for an unknown name.
pub(crate) fn look_up_nodes(
    network: &Network<'_>,
    names: &[impl AsRef<str>],
) -> impl Iterator<Item = Option<Node>> {
    let has_names = network.metadata.source == Source::Edges;
    let names = names.iter().map(|name| name.as_ref().trim());
    let nodes_by_id =
        find_nodes_by_id(network, names.clone().filter(|_| !has_names).flat_map(parse_node_id));
    names.map(move |name| match has_names {
        true => network.roads.node_names.find_junction(name).map(Node::Junction),
        false => parse_node_id(name).and_then(|id| nodes_by_id[&id]),
    })
}

/// Parses a node id. Accepts a `.0` suffix, because a table column with missing values often stores
/// integers as floats.
fn parse_node_id(name: &str) -> Option<i64> {
    name.strip_suffix(".0").unwrap_or(name).parse().ok()
}

/// Maps each of `ids` to the last junction with that id, or else to the first inner node with it.
fn find_nodes_by_id(
    network: &Network<'_>,
    ids: impl Iterator<Item = i64>,
) -> FxHashMap<i64, Option<Node>> {
    let Network { roads, lookup, .. } = network;
    let mut nodes_by_id: FxHashMap<_, _> = ids.map(|id| (id, None)).collect();
    let mut missing_ids = Vec::from_iter(nodes_by_id.keys().copied());
    lookup.visit_junctions_by_node_id(roads, missing_ids.iter().copied(), |junction, id| {
        nodes_by_id.entry(id).and_modify(|node| *node = Some(Node::Junction(junction)));
    });
    missing_ids.retain(|id| nodes_by_id[id].is_none());
    lookup.visit_edges_by_node_id(roads, missing_ids.into_iter(), |edge, ids| {
        for (point_index, id) in (0..).zip(ids) {
            if let Some(node @ None) = nodes_by_id.get_mut(id) {
                *node = Some(Node::Inner(edge, point_index));
            }
        }
    });
    nodes_by_id
}
