//! Implements the search kernels' [`Graph`] trait for CSR adjacency lists.

use wayline_search::{Arc, ArcId, Graph, Id, VertexId};

use crate::CsrArray;

impl Graph for &CsrArray<'_, Arc, VertexId> {
    fn get_vertex_count(&self) -> usize {
        self.len()
    }

    #[inline]
    fn for_each_arc(&self, tail: VertexId, mut visit: impl FnMut(ArcId, Arc)) {
        self.get_range(tail)
            .zip(&self[tail])
            .for_each(|(index, &arc)| visit(ArcId::from_index(index), arc));
    }

    fn is_chain_vertex(&self, vertex: VertexId) -> bool {
        self.get_range(vertex).len() <= 1
    }
}
