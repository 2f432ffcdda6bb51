//! How the vertices and arcs of the search graph correspond to junctions and edges.

use crate::{ArcId, DirectedEdge, GraphKind, Id, JunctionId, Network, Source, VertexId};

impl Network<'_> {
    /// Returns the edge that `arc`, an outgoing arc of `tail`, traverses.
    #[inline]
    pub fn get_arc_edge(&self, tail: VertexId, arc: ArcId) -> DirectedEdge {
        match self.metadata.graph_kind {
            GraphKind::EdgeBased => self.search.get_edge(tail),
            GraphKind::NodeBased => self.search.arc_edges[arc],
        }
    }

    /// Iterates over the outgoing edges of `junction` that the profile opens in either direction.
    #[inline]
    pub fn iter_usable_edges(
        &self,
        junction: JunctionId,
    ) -> impl Iterator<Item = DirectedEdge> + Clone {
        let edges = self.roads.outgoing_edges.iter_list(junction);
        edges.filter(|edge| self.weights.is_usable(edge.edge()))
    }

    /// Returns the vertex that `arc` starts at, by binary search.
    pub fn get_tail(&self, arc: ArcId) -> VertexId {
        self.search.heads.find_list(arc.index())
    }

    /// Returns the edge that the turn of `arc` leads onto.
    #[inline]
    pub fn get_entered_edge(&self, arc: ArcId) -> DirectedEdge {
        match self.metadata.graph_kind {
            GraphKind::EdgeBased => self.search.get_edge(self.search.get_head(arc)),
            GraphKind::NodeBased => self.search.arc_edges[arc],
        }
    }

    /// Calls `visit` with each vertex whose outgoing arcs may traverse `edge`.
    #[inline]
    pub fn for_each_tail(&self, edge: DirectedEdge, mut visit: impl FnMut(VertexId)) {
        match self.metadata.graph_kind {
            GraphKind::EdgeBased => self.search.iter_edge_vertices(edge).for_each(visit),
            GraphKind::NodeBased => visit(VertexId(self.roads.get_start(edge).0)),
        }
    }

    /// Calls `visit` with the tail and id of each incoming arc of `head`. A map stores no reverse
    /// adjacency, so this scans the arcs of the few vertices that lead to the same junction.
    #[inline]
    pub fn for_each_incoming_arc(&self, head: VertexId, mut visit: impl FnMut(VertexId, ArcId)) {
        for outgoing_edge in self.roads.outgoing_edges.iter_list(self.get_junction(head)) {
            match self.metadata.graph_kind {
                GraphKind::EdgeBased => {
                    self.search.iter_edge_vertices(outgoing_edge.reversed()).for_each(|tail| {
                        let arcs = self
                            .search
                            .iter_outgoing_arcs(tail)
                            .filter(|&(_, other)| other == head);
                        arcs.for_each(|(id, _)| visit(tail, id))
                    })
                }
                GraphKind::NodeBased => {
                    if let Some((tail, id)) = self.find_arc(outgoing_edge.reversed()) {
                        visit(tail, id);
                    }
                }
            }
        }
    }

    /// With [`GraphKind::NodeBased`], returns the tail and id of the arc that traverses `edge`.
    #[inline]
    pub fn find_arc(&self, edge: DirectedEdge) -> Option<(VertexId, ArcId)> {
        let tail = VertexId(self.roads.get_start(edge).0);
        let arcs = self.search.heads.get_range(tail);
        let index = self.search.arc_edges.slice(arcs.clone()).binary_search(&edge).ok()?;
        Some((tail, ArcId::from_index(arcs.start + index)))
    }

    /// Iterates over `edge` and the other edges with the same geometry. An edge list has many of
    /// these, because it often has one row for each direction of a road.
    #[inline]
    pub fn iter_parallel_edges(&self, edge: DirectedEdge) -> impl Iterator<Item = DirectedEdge> {
        let (roads, is_edge_list) = (&self.roads, self.metadata.source == Source::Edges);
        let candidates =
            is_edge_list.then(|| roads.outgoing_edges.iter_list(roads.get_start(edge)));
        let is_parallel = move |&other: &DirectedEdge| {
            other != edge && roads.get_end(other) == roads.get_end(edge)
        };
        [edge].into_iter().chain(candidates.into_iter().flatten().filter(is_parallel))
    }

    /// Returns the junction at which `vertex` is located.
    #[inline]
    pub fn get_junction(&self, vertex: VertexId) -> JunctionId {
        match self.metadata.graph_kind {
            GraphKind::EdgeBased => self.roads.get_start(self.search.get_edge(vertex)),
            GraphKind::NodeBased => JunctionId(vertex.0),
        }
    }
}
