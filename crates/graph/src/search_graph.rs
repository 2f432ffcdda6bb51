//! The search graph: a plain digraph, whose arcs get their costs from a network's weights.

use bincode::{Decode, Encode};
use bytemuck::{Pod, Zeroable};

use crate::stored::sections;
use crate::{ArcId, Array, Digraph, DirectedEdge, Id, TagSetId, VertexId};

/// What the vertices of a search graph represent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
pub enum GraphKind {
    /// A vertex is the start of a directed edge, and has that edge's id. An arc traverses the edge
    /// and then makes a turn. Additional *restriction vertices* duplicate edges, for
    /// paths that have matched a prefix of a via-way turn restriction.
    EdgeBased,
    /// A vertex is a junction, and has its id. An arc traverses one of its outgoing edges.
    NodeBased,
}

sections! {
    /// The graph that searches run on: every arc that some profile may use. It may have loops and
    /// parallel arcs.
    #[derive(Default)]
    pub struct SearchGraph {
        /// The heads of each vertex's outgoing arcs. An [`ArcId`] is an index into `heads.items`.
        pub heads: Digraph<'a> = "heads",
        /// With [`GraphKind::EdgeBased`], the edge of each restriction vertex, in ascending order.
        pub restriction_vertices: Array<'a, DirectedEdge> = "copies",
        /// With [`GraphKind::NodeBased`], the edge of each arc, in ascending order for each vertex.
        pub arc_edges: Array<'a, DirectedEdge, ArcId> = "arc_edges",
        /// The turn restrictions that bind only some vehicles, or at some times, in ascending order
        /// of their arcs. The graph has no arc for a turn that is always prohibited.
        pub conditional_turns: Array<'a, ConditionalTurn> = "conditional_turns",
    }
}

/// The effect of one rule of a turn restriction on one arc.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct ConditionalTurn {
    /// The arc.
    pub arc: ArcId,
    /// The tags of the restriction.
    pub tag_set: TagSetId,
    /// Identifies the rule among those that the tags give.
    pub rule_code: u16,
    /// 1 if the rule is `only_*` and requires this turn. With 0, the rule prohibits it.
    pub is_required: u16,
}

impl SearchGraph<'_> {
    /// The number of vertices.
    #[inline]
    pub fn vertex_count(&self) -> usize {
        self.heads.len()
    }

    /// Returns the vertex that `arc` leads to.
    #[inline]
    pub fn get_head(&self, arc: ArcId) -> VertexId {
        self.heads.items.get(arc.index())
    }

    /// Iterates over the ids and the heads of the outgoing arcs of `vertex`.
    #[inline]
    pub fn iter_outgoing_arcs(
        &self,
        vertex: VertexId,
    ) -> impl Iterator<Item = (ArcId, VertexId)> + Clone {
        self.heads.get_range(vertex).map(ArcId::from_index).map(|arc| (arc, self.get_head(arc)))
    }

    /// Returns the directed edge of `vertex` in an edge-based graph.
    #[inline]
    pub fn get_edge(&self, vertex: VertexId) -> DirectedEdge {
        match vertex.index().checked_sub(self.first_restriction_vertex()) {
            Some(index) => self.restriction_vertices[index],
            None => DirectedEdge(vertex.0),
        }
    }

    /// Iterates over the vertices of `edge` in an edge-based graph: its own, then its restriction
    /// vertices.
    pub fn iter_edge_vertices(&self, edge: DirectedEdge) -> impl Iterator<Item = VertexId> + use<> {
        let first_restriction_vertex = self.first_restriction_vertex();
        let indices = self.restriction_vertices.partition_point(|&other| other < edge)
            ..self.restriction_vertices.partition_point(|&other| other <= edge);
        [VertexId(edge.0)]
            .into_iter()
            .chain(indices.map(move |index| VertexId::from_index(first_restriction_vertex + index)))
    }

    #[inline]
    fn first_restriction_vertex(&self) -> usize {
        self.vertex_count() - self.restriction_vertices.len()
    }
}
