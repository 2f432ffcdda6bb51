//! The weekly speeds of a network's edges.

use bytemuck::{Pod, Zeroable};

use crate::stored::sections;
use crate::{Array, CsrArray, DirectedEdge, WeeklyCurve};

sections! {
    /// The [`WeeklyCurve`]s of the directed edges. Only queries with a time read them.
    #[derive(Default)]
    pub struct EdgeCurves {
        /// For each edge, an index into `parts`. The list at index 0 is empty.
        pub edges: Array<'a, u32, DirectedEdge> = "edges",
        /// The distinct ways in which curves cover an edge. Most are one curve for all of it.
        pub parts: CsrArray<'a, CurvePart> = "parts",
        /// The distinct curves.
        pub curves: Array<'a, WeeklyCurve> = "curves",
    }
}

/// The segments of an edge that have the same curve.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct CurvePart {
    /// An index into [`EdgeCurves::curves`].
    pub curve: u32,
    /// Their fraction of the edge's length. Those of an edge's parts sum to 1.
    pub fraction: f32,
}

impl EdgeCurves<'_> {
    /// Returns the parts of `edge`, which are empty if it has no weekly speeds.
    #[inline]
    pub fn get_parts(&self, edge: DirectedEdge) -> &[CurvePart] {
        &self.parts[self.edges[edge] as usize]
    }

    /// The number of directed edges that have weekly speeds.
    pub fn count_edges(&self) -> usize {
        self.edges.iter().filter(|&&index| index != 0).count()
    }

    /// The size of the arrays, in bytes.
    pub fn size_bytes(&self) -> usize {
        size_of_val(&*self.edges)
            + size_of_val(&*self.parts.offsets)
            + size_of_val(&*self.parts.items)
            + size_of_val(&*self.curves)
    }
}
