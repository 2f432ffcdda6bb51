//! Closes roads by way id, street name or node pair.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use wayline_graph::suggestions::find_similar_names;
use wayline_graph::{BitSet, EdgeId, Interrupt, Interrupted, Network, StringId, normalize_name};

use super::builder::{OverlayBuilder, poll_interrupt};
use super::{ChangeError, Changes};
use crate::names;
use crate::stop::Node;

/// Closes the ways, streets and edges in `changes`. Fails if one matches no road, unless
/// `changes.is_distributed`.
pub fn close_roads(builder: &mut OverlayBuilder<'_>, changes: &Changes) -> Result<(), ChangeError> {
    let (network, interrupt) = (builder.network, builder.interrupt);
    let is_found =
        find_edges(network, changes, interrupt, |edge| builder.close_both_directions(edge))?;
    if changes.is_distributed {
        Ok(())
    } else {
        ensure_all_found(&[network], changes, &is_found, interrupt)
    }
}

/// Fails if a closure matches a road in none of `networks`.
pub fn validate_closures(networks: &[&Network<'_>], changes: &Changes) -> Result<(), ChangeError> {
    let interrupt = &Interrupt::default();
    let mut is_found =
        vec![false; changes.ways.len() + changes.streets.len() + changes.edges.len()];
    for network in networks {
        let is_in_network = find_edges(network, changes, interrupt, drop)?;
        is_found.iter_mut().zip(is_in_network).for_each(|(in_any, in_this)| *in_any |= in_this);
    }
    ensure_all_found(networks, changes, &is_found, interrupt)
}

/// Calls `visit` with each edge to close. Returns one flag per closure, true if it matches an edge:
/// first the ways, then the streets, then the node pairs.
fn find_edges(
    network: &Network<'_>,
    changes: &Changes,
    interrupt: &Interrupt,
    mut visit: impl FnMut(EdgeId),
) -> Result<Vec<bool>, Interrupted> {
    let mut is_found = find_way_edges(network, &changes.ways, interrupt, &mut visit)?;
    is_found.extend(find_street_edges(network, &changes.streets, interrupt, &mut visit)?);
    let nodes = Vec::from_iter(names::look_up_nodes(network, changes.edges.as_flattened()));
    for (index, ends) in nodes.chunks(2).enumerate() {
        poll_interrupt(interrupt, index)?;
        let edges = ends[0].zip(ends[1]).map(|(from, to)| find_edges_between(network, from, to));
        is_found.push(edges.into_iter().flatten().inspect(|&edge| visit(edge)).count() > 0);
    }
    Ok(is_found)
}

/// Returns the open edges that lead directly from `from` to `to`.
fn find_edges_between(
    Network { roads, weights, .. }: &Network<'_>,
    from: Node,
    to: Node,
) -> impl Iterator<Item = EdgeId> {
    let outgoing_edges = if let Node::Junction(from) = from {
        Some(roads.outgoing_edges.iter_list(from))
    } else {
        None
    };
    let is_match = move |&outgoing: &_| {
        weights.is_open(outgoing) && Node::Junction(roads.get_end(outgoing)) == to
    };
    outgoing_edges.into_iter().flatten().filter(is_match).map(|outgoing| outgoing.edge())
}

/// [`find_edges`], for the ways that have these `ids`.
fn find_way_edges(
    Network { roads, lookup, .. }: &Network<'_>,
    ids: &[i64],
    interrupt: &Interrupt,
    mut visit: impl FnMut(EdgeId),
) -> Result<Vec<bool>, Interrupted> {
    let mut is_found: FxHashMap<i64, bool> = ids.iter().map(|&id| (id, false)).collect();
    for (index, way) in lookup.find_ways_by_id(roads, ids.iter().copied()).enumerate() {
        poll_interrupt(interrupt, index)?;
        if let Some(is_found) = is_found.get_mut(&roads.ways.get(way).osm_id) {
            *is_found = true;
            roads.iter_way_edges(way).for_each(&mut visit);
        }
    }
    Ok(ids.iter().map(|id| is_found[id]).collect())
}

/// [`find_edges`], for the ways that have these `names`, in any letter case.
fn find_street_edges(
    Network { roads, lookup, .. }: &Network<'_>,
    names: &[String],
    interrupt: &Interrupt,
    mut visit: impl FnMut(EdgeId),
) -> Result<Vec<bool>, Interrupted> {
    let names = names.iter().map(|name| normalize_name(name));
    let mut is_found: FxHashMap<String, bool> = names.clone().map(|name| (name, false)).collect();
    let mut name_ids = Vec::new();
    for (index, name_id) in lookup.find_strings(roads, names.clone()).enumerate() {
        poll_interrupt(interrupt, index)?;
        if name_id != StringId::default()
            && is_found.contains_key(&normalize_name(roads.strings.get(name_id)))
        {
            name_ids.push(name_id);
        }
    }
    let name_id_set = BitSet::from_iter(name_ids.iter().copied());
    for (index, way) in lookup.find_ways_by_name(roads, name_ids.into_iter()).enumerate() {
        poll_interrupt(interrupt, index)?;
        let name_id = roads.ways.get(way).name;
        if name_id_set.contains(name_id) {
            is_found.insert(normalize_name(roads.strings.get(name_id)), true);
            roads.iter_way_edges(way).for_each(&mut visit);
        }
    }
    Ok(names.map(|name| is_found[&name]).collect())
}

/// Returns the error for the first `false` in `is_found`, which is ordered as by [`find_edges`].
fn ensure_all_found(
    networks: &[&Network<'_>],
    Changes { ways, streets, edges, .. }: &Changes,
    is_found: &[bool],
    interrupt: &Interrupt,
) -> Result<(), ChangeError> {
    let Some(index) = is_found.iter().position(|is_found| !is_found) else { return Ok(()) };
    if let Some(&id) = ways.get(index) {
        return Err(ChangeError::UnknownWay(id));
    }
    if let Some(name) = streets.get(index - ways.len()) {
        let near = suggest_streets(networks, name, interrupt)?;
        return Err(ChangeError::UnknownStreet { name: name.clone(), near });
    }
    let index = index - ways.len() - streets.len();
    let (ends, mut unknown_node) = (edges[index].clone(), None);
    for network in networks {
        match names::resolve_nodes(network, &ends) {
            Ok(nodes) => {
                let is_reversed = find_edges_between(network, nodes[1], nodes[0]).count() > 0;
                return Err(ChangeError::UnknownEdge { ends, is_reversed });
            }
            Err(mut node) => {
                node.index += 2 * index;
                unknown_node = Some(node.into());
            }
        }
    }
    Err(unknown_node.unwrap_or(ChangeError::UnknownEdge { ends, is_reversed: false }))
}

/// Returns the street names in `networks` that are most similar to `name`.
fn suggest_streets(
    networks: &[&Network<'_>],
    name: &str,
    interrupt: &Interrupt,
) -> Result<Vec<String>, Interrupted> {
    let mut candidates = BTreeSet::new();
    for Network { roads, .. } in networks {
        let street_name_ids: BitSet<'_, StringId> = roads.ways.iter().map(|way| way.name).collect();
        let street_name_ids = street_name_ids.iter().take_while(|_| interrupt.check().is_ok());
        candidates.extend(find_similar_names(
            name,
            street_name_ids.map(|name_id| roads.strings.get(name_id)),
        ));
    }
    interrupt.check()?;
    Ok(find_similar_names(name, candidates.iter().map(String::as_str)))
}
