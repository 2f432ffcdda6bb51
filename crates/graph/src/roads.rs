//! The road graph: junctions, the edges between them, and their geometry, ids and names.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;

use crate::node_ids::BLOCK_SIZE;
use crate::stored::sections;
use crate::{
    Array, BitSet, CompactLists, Coord, Decimetres, DirectedEdge, EdgeId, Elevations, Id,
    Interrupt, Interrupted, JunctionId, NodeIds, NodeNames, RoadTags, Shape, Shapes, SignsId,
    StringId, StringTable, Way, WayId, Ways, inherit_corruption_handler,
};

sections! {
    /// The road graph of one mode of travel. Ways are sorted along a space-filling curve, and their edges
    /// and junctions follow that order, so that nearby roads are close in memory.
    pub struct Roads {
        /// The coordinates of each junction.
        pub junctions: Array<'a, Coord, JunctionId> = "junctions",
        /// The outgoing edges of each junction, including those that are closed in that direction.
        pub outgoing_edges: CompactLists<'a, DirectedEdge, JunctionId> = "exits",
        /// The exit signs of the few junctions that have one, sorted by junction.
        pub exit_signs: Array<'a, ExitSign> = "exit_signs",
        /// The junctions that are mini-roundabouts.
        pub mini_roundabouts: BitSet<'a, JunctionId> = "mini_roundabouts",
        /// The edges. Those of one way are consecutive.
        pub edges: Array<'a, Edge, EdgeId> = "edges",
        /// The geometry of each edge.
        pub shapes: Shapes<'a> = "shapes",
        /// The OSM ids of the junctions, and of the points between them.
        pub node_ids: NodeIds<'a> = "node_ids",
        /// The names of the junctions, if the network was built from an edge list.
        pub node_names: NodeNames<'a> = "node_names",
        /// The weight of each directed edge of an edge list. Zero in a closed direction.
        pub weights: Array<'a, f64, DirectedEdge> = "weights",
        /// The ways.
        pub ways: Ways<'a> = "ways",
        /// The names of ways in other languages, sorted by way.
        pub translated_names: Array<'a, TranslatedName> = "translated_names",
        /// The distinct signs of the ways.
        pub signs: Array<'a, Signs, SignsId> = "signs",
        /// The tags of the ways and their nodes.
        pub tags: RoadTags<'a> = "tags",
        /// The initial bearing of each directed edge in hundredths of a degree, if turns have costs.
        pub bearings: Array<'a, u16, DirectedEdge> = "bearings",
        /// The elevations, if the map was built with any.
        pub elevations: Option<Elevations<'a>> = "elevations",
        /// The distinct names and other strings.
        pub strings: StringTable<'a> = "texts",
    }
}

/// The part of a way between two consecutive junctions.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Edge {
    /// The junctions at its first and last point.
    pub ends: [JunctionId; 2],

    /// The way that contains it.
    pub way: WayId,
    /// Its great-circle length.
    pub length: Decimetres,
}

/// The texts of a way, other than its name, that turn-by-turn guidance uses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C)]
pub struct Signs {
    /// The road number (OSM's `ref`), such as `E 75`.
    pub reference: StringId,
    /// The signposted destination in each direction.
    pub destinations: [StringId; 2],
    /// The turn lanes in each direction, as in OSM's `turn:lanes`.
    pub lanes: [StringId; 2],
}

/// The value of a way's tag `name:LANGUAGE`, where it differs from `name`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct TranslatedName {
    /// The way.
    pub way: WayId,
    /// The ISO 639 code.
    pub language: StringId,
    /// The name.
    pub name: StringId,
}

/// The sign of a motorway exit.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct ExitSign {
    /// The junction of the exit.
    pub junction: JunctionId,
    /// The exit number.
    pub number: StringId,
    /// The signposted destination.
    pub destination: StringId,
}

impl Roads<'_> {
    /// Returns the junction at which `edge` starts.
    #[inline]
    pub fn get_start(&self, edge: DirectedEdge) -> JunctionId {
        self.edges[edge.edge()].ends[edge.direction() as usize]
    }

    /// Returns the junction at which `edge` ends.
    #[inline]
    pub fn get_end(&self, edge: DirectedEdge) -> JunctionId {
        self.get_start(edge.reversed())
    }

    /// Iterates over the ids of the edges.
    pub fn iter_edge_ids(&self) -> impl Iterator<Item = EdgeId> + Clone + use<> {
        (0..self.edges.len()).map(EdgeId::from_index)
    }

    /// Returns the geometry of `edge`, in the order of its way.
    #[inline]
    pub fn get_shape(&self, edge: EdgeId) -> Shape<'_> {
        self.shapes.get(edge, self.edges[edge].ends.map(|end| self.junctions[end]))
    }

    /// Returns the edge that follows `edge` on its way, if the junction between them has other edges
    /// and all of those fail `is_usable`. Without them, the two edges would be one.
    #[inline]
    pub fn find_continuation(
        &self,
        edge: DirectedEdge,
        is_usable: impl Fn(EdgeId) -> bool,
    ) -> Option<DirectedEdge> {
        let index = edge.edge().index().checked_add_signed([1, -1][edge.direction() as usize])?;
        let next = EdgeId::from_index(index).directed(edge.direction());
        let mut outgoing_edges = self.outgoing_edges.iter_list(self.get_end(edge));
        let is_ignored = |other: DirectedEdge| {
            other == next || other == edge.reversed() || !is_usable(other.edge())
        };
        let is_continuation = outgoing_edges.len() > 2
            && outgoing_edges.clone().all(is_ignored)
            && outgoing_edges.any(|other| other == next)
            && is_usable(next.edge())
            && self.edges[next.edge()].way == self.edges[edge.edge()].way;
        is_continuation.then_some(next)
    }

    /// Returns the initial bearing of `edge`, in degrees clockwise from north. It looks ahead along
    /// the [continuations](Self::find_continuation) under `is_usable`.
    #[inline]
    pub fn compute_initial_bearing(
        &self,
        edge: DirectedEdge,
        is_usable: impl Fn(EdgeId) -> bool,
    ) -> f64 {
        let iter_points = |edge: DirectedEdge| {
            let shape = self.get_shape(edge.edge());
            (1..=shape.segment_count())
                .map(move |offset| shape.get_point(shape.get_point_index(edge.direction(), offset)))
        };
        // Most bearings need only the first edge, so continuations are found on demand.
        let mut last_edge = edge;
        let continuations = std::iter::from_fn(|| {
            last_edge = self.find_continuation(last_edge, &is_usable)?;
            Some(last_edge)
        });
        let points = iter_points(edge).chain(continuations.flat_map(iter_points));
        self.junctions[self.get_start(edge)].compute_initial_bearing(points)
    }

    /// Returns the way that contains `edge`.
    #[inline]
    pub fn get_way(&self, edge: EdgeId) -> Way {
        self.ways.get(self.edges[edge].way)
    }

    /// Returns the name of `way` in `language`, if it has one besides its local name.
    pub fn find_translated_name(&self, way: WayId, language: &str) -> Option<StringId> {
        let mut entries = self.iter_translated_names(way);
        entries.find(|entry| self.strings.get(entry.language) == language).map(|entry| entry.name)
    }

    /// Iterates over the names of `way` in other languages.
    pub fn iter_translated_names(&self, way: WayId) -> impl Iterator<Item = &TranslatedName> {
        let first_index = self.translated_names.partition_point(|entry| entry.way < way);
        self.translated_names.iter().skip(first_index).take_while(move |entry| entry.way == way)
    }

    /// Returns the signs of the way that contains `edge`.
    #[inline]
    pub fn get_signs(&self, edge: EdgeId) -> &Signs {
        &self.signs[self.get_way(edge).signs]
    }

    /// Returns the exit sign at `junction`, if any.
    pub fn get_exit_sign(&self, junction: JunctionId) -> Option<&ExitSign> {
        let index = self.exit_signs.binary_search_by_key(&junction, |entry| entry.junction);
        Some(&self.exit_signs[index.ok()?])
    }

    /// Iterates over the edges of `way`.
    pub fn iter_way_edges(&self, way: WayId) -> impl Iterator<Item = EdgeId> {
        let first_edge = self.edges.partition_point(|edge| edge.way < way);
        (first_edge..self.edges.len())
            .map(EdgeId::from_index)
            .take_while(move |&edge| self.edges[edge].way == way)
    }

    /// Returns the OSM node id of `junction`.
    pub fn get_node_id(&self, junction: JunctionId) -> i64 {
        self.node_ids.get_junction_id(junction)
    }

    /// Iterates over the OSM node ids of the points of `edge`, in the order of its way.
    pub fn iter_node_ids(&self, edge: EdgeId) -> impl Iterator<Item = i64> {
        let inner_ids =
            self.node_ids.decode_inner_ids(edge, |edge| self.shapes.count_inner_points(edge));
        let [start, end] =
            self.edges[edge].ends.map(|end| std::iter::once_with(move || self.get_node_id(end)));
        start.chain(inner_ids).chain(end)
    }

    /// Iterates over the OSM node ids of all junctions, in junction order.
    pub fn iter_junction_node_ids(&self) -> impl Iterator<Item = i64> {
        self.node_ids.decode_junction_ids()
    }

    /// Calls `visit` with each edge, and the OSM id of the node at each of its points.
    pub fn for_each_edge_with_nodes(&self, visit: impl FnMut(EdgeId, &[i64])) {
        let junction_ids = Vec::from_iter(self.iter_junction_node_ids());
        self.visit_edge_nodes(0..self.edges.len(), &junction_ids, visit);
    }

    /// Like [`Self::for_each_edge_with_nodes`], in the current rayon pool. Returns the items that
    /// `visit` pushes, in edge order.
    pub(crate) fn collect_from_edge_nodes<T: Send>(
        &self,
        interrupt: &Interrupt,
        visit: impl Fn(EdgeId, &[i64], &mut Vec<T>) + Sync,
    ) -> Result<Vec<T>, Interrupted> {
        const EDGES_PER_JOB: usize = 512 * BLOCK_SIZE;
        let junction_ids = Vec::from_iter(self.iter_junction_node_ids());
        let run_job = |first_edge: usize| {
            interrupt.check()?;
            let (edges, mut items) =
                (first_edge..self.edges.len().min(first_edge + EDGES_PER_JOB), Vec::new());
            self.visit_edge_nodes(edges, &junction_ids, |edge, ids| visit(edge, ids, &mut items));
            Ok(items)
        };
        let jobs = (0..self.edges.len()).into_par_iter().step_by(EDGES_PER_JOB);
        let job_items: Vec<_> =
            jobs.map(inherit_corruption_handler(run_job)).collect::<Result<_, Interrupted>>()?;
        Ok(job_items.into_iter().flatten().collect())
    }

    /// Visits `edges`, which must start at a multiple of [`BLOCK_SIZE`].
    fn visit_edge_nodes(
        &self,
        edges: Range<usize>,
        junction_ids: &[i64],
        mut visit: impl FnMut(EdgeId, &[i64]),
    ) {
        let (mut inner_ids, mut next_inner_index, mut ids) = (Vec::new(), 0, Vec::new());
        for edge in edges.map(EdgeId::from_index) {
            if edge.index().is_multiple_of(BLOCK_SIZE) {
                inner_ids.clear();
                self.node_ids.append_inner_ids(edge.index() / BLOCK_SIZE, &mut inner_ids);
                next_inner_index = 0;
            }
            let [start, end] = self.edges[edge].ends.map(|end| junction_ids[end.index()]);
            let inner_count = self.shapes.count_inner_points(edge);
            ids.clear();
            ids.push(start);
            ids.extend_from_slice(&inner_ids[next_inner_index..][..inner_count]);
            ids.push(end);
            next_inner_index += inner_count;
            visit(edge, &ids);
        }
    }
}
