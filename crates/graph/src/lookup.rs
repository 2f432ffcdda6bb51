//! Finds ways and nodes by id or by name.
//!
//! Each lookup returns *candidates* in ascending order: every match, and other items that the caller
//! must reject. Without an index all items are candidates, so one loop serves as lookup and as scan.

use std::sync::Arc;

use once_cell::race::OnceBox;

use crate::lazy_index::LazyIndex;
use crate::stored::{BadSection, Loader, Section, Stored};
use crate::{EdgeId, Id, Interrupt, Interrupted, JunctionId, Roads, StringId, UnionFind, WayId};

/// The in-memory indexes of one [`Roads`], which must be passed to every method. Clones share them.
#[derive(Clone, Debug, Default)]
pub struct Lookup(Arc<Indexes>);

#[derive(Debug, Default)]
struct Indexes {
    ways_by_id: LazyIndex<WayId>,
    ways_by_name: LazyIndex<WayId>,
    strings_by_name: LazyIndex<StringId>,
    junctions_by_node: LazyIndex<JunctionId>,
    edges_by_node: LazyIndex<EdgeId>,
    junction_components: OnceBox<Vec<u32>>,
}

/// Returns `name` trimmed and in lower case, for case-insensitive comparison.
pub fn normalize_name(name: &str) -> String {
    name.trim().to_lowercase()
}

impl Lookup {
    /// Returns the candidates for the ways whose OSM id is in `way_ids`.
    pub fn find_ways_by_id(
        &self,
        roads: &Roads<'_>,
        way_ids: impl ExactSizeIterator<Item = i64>,
    ) -> impl Iterator<Item = WayId> {
        unwrap_or_all(self.find_indexed_ways(roads, way_ids), roads.ways.len())
    }

    /// Returns the candidates for the edges whose way's OSM id is in `way_ids`.
    pub fn find_edges_by_way_id(
        &self,
        roads: &Roads<'_>,
        way_ids: impl ExactSizeIterator<Item = i64>,
    ) -> impl Iterator<Item = EdgeId> {
        let ways = self.find_indexed_ways(roads, way_ids);
        let edges =
            ways.map(|ways| ways.into_iter().flat_map(|way| roads.iter_way_edges(way)).collect());
        unwrap_or_all(edges, roads.edges.len())
    }

    /// Returns the candidates for the strings whose [`normalize_name`] form is in `names`.
    pub fn find_strings(
        &self,
        roads: &Roads<'_>,
        names: impl ExactSizeIterator<Item = String>,
    ) -> impl Iterator<Item = StringId> {
        let string_count = roads.strings.iter_ids().count();
        let strings = self.0.strings_by_name.find_candidates(names, string_count, |add_entry| {
            roads.strings.iter_ids().for_each(|string_id| {
                add_entry(normalize_name(roads.strings.get(string_id)), string_id)
            });
        });
        unwrap_or_all(strings, string_count)
    }

    /// Returns the candidates for the ways whose name is in `names`, which must not include the
    /// empty string.
    pub fn find_ways_by_name(
        &self,
        roads: &Roads<'_>,
        names: impl ExactSizeIterator<Item = StringId>,
    ) -> impl Iterator<Item = WayId> {
        let ways = self.0.ways_by_name.find_candidates(names, roads.ways.len(), |add_entry| {
            // Unnamed ways would make one bucket about as slow as a scan.
            let named_ways =
                roads.ways.iter_entries().filter(|(_, way)| way.name != StringId::default());
            named_ways.for_each(|(id, way)| add_entry(way.name, id));
        });
        unwrap_or_all(ways, roads.ways.len())
    }

    /// Calls `visit` with each candidate for the junctions that have any of `node_ids`, and its id.
    pub fn visit_junctions_by_node_id(
        &self,
        roads: &Roads<'_>,
        node_ids: impl ExactSizeIterator<Item = i64>,
        mut visit: impl FnMut(JunctionId, i64),
    ) {
        let iter_junctions = || (0..).map(JunctionId).zip(roads.iter_junction_node_ids());
        let index = &self.0.junctions_by_node;
        let junctions = index.find_candidates(node_ids, roads.junctions.len(), |add_entry| {
            iter_junctions().for_each(|(junction, id)| add_entry(id, junction));
        });
        match junctions {
            Some(junctions) => junctions
                .into_iter()
                .for_each(|junction| visit(junction, roads.get_node_id(junction))),
            None => iter_junctions().for_each(|(junction, id)| visit(junction, id)),
        }
    }

    /// Calls `visit` with each candidate for the edges that contain any of `node_ids`, and the ids of
    /// all its nodes.
    pub fn visit_edges_by_node_id(
        &self,
        roads: &Roads<'_>,
        node_ids: impl ExactSizeIterator<Item = i64>,
        visit: impl FnMut(EdgeId, &[i64]),
    ) {
        match self.find_indexed_edges(roads, node_ids) {
            Some(edges) => visit_edges(roads, edges, visit),
            None => roads.for_each_edge_with_nodes(visit),
        }
    }

    /// Like [`Self::visit_edges_by_node_id`], but a scan runs in the current rayon pool. Returns the
    /// items that `visit` pushes, in edge order.
    pub fn collect_by_node_id<T: Send>(
        &self,
        roads: &Roads<'_>,
        node_ids: impl ExactSizeIterator<Item = i64>,
        interrupt: &Interrupt,
        visit: impl Fn(EdgeId, &[i64], &mut Vec<T>) + Sync,
    ) -> Result<Vec<T>, Interrupted> {
        let Some(edges) = self.find_indexed_edges(roads, node_ids) else {
            return roads.collect_from_edge_nodes(interrupt, visit);
        };
        let mut items = Vec::new();
        visit_edges(roads, edges, |edge, ids| visit(edge, ids, &mut items));
        Ok(items)
    }

    /// Returns the id of the connected component of `junction`, ignoring directions and access.
    pub fn get_component(&self, roads: &Roads<'_>, junction: JunctionId) -> u32 {
        let components = self.0.junction_components.get_or_init(|| {
            let mut sets = UnionFind::new(roads.junctions.len());
            roads.edges.iter().for_each(|edge| _ = sets.union(edge.ends.map(|end| end.0)));
            let junctions = 0..roads.junctions.len() as u32;
            Box::new(junctions.map(|junction| sets.find_root(junction)).collect())
        });
        components[junction.index()]
    }

    fn find_indexed_edges(
        &self,
        roads: &Roads<'_>,
        node_ids: impl ExactSizeIterator<Item = i64>,
    ) -> Option<Vec<EdgeId>> {
        self.0.edges_by_node.find_candidates(node_ids, roads.edges.len(), |add_entry| {
            roads.for_each_edge_with_nodes(|edge, ids| {
                ids.iter().for_each(|&id| add_entry(id, edge))
            });
        })
    }

    fn find_indexed_ways(
        &self,
        roads: &Roads<'_>,
        way_ids: impl ExactSizeIterator<Item = i64>,
    ) -> Option<Vec<WayId>> {
        self.0.ways_by_id.find_candidates(way_ids, roads.ways.len(), |add_entry| {
            roads.ways.iter_entries().for_each(|(id, way)| add_entry(way.osm_id, id));
        })
    }
}

fn visit_edges(roads: &Roads<'_>, edges: Vec<EdgeId>, mut visit: impl FnMut(EdgeId, &[i64])) {
    edges.into_iter().for_each(|edge| visit(edge, &Vec::from_iter(roads.iter_node_ids(edge))));
}

/// Iterates over `candidates`, or over all `item_count` ids if no index was used.
fn unwrap_or_all<I: Id>(candidates: Option<Vec<I>>, item_count: usize) -> impl Iterator<Item = I> {
    let scan_range = if candidates.is_some() { 0..0 } else { 0..item_count };
    candidates.unwrap_or_default().into_iter().chain(scan_range.map(I::from_index))
}

/// The indexes have no section in the file.
impl Stored<'_> for Lookup {
    fn store<'s>(&'s self, _: String, _: &mut Vec<Section<'s>>) {}

    fn load(_: &str, _: &Loader<'_>) -> Result<Self, BadSection> {
        Ok(Self::default())
    }

    fn to_borrowed(&self) -> Self {
        self.clone()
    }
}
