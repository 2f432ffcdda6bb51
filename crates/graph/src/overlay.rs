//! Changes on top of a network's weights: closures and avoided roads.

use crate::stored::sections;
use crate::{Array, BitSet, BoundingBox, Coord, CsrArray, DirectedEdge};

sections! {
    /// The changes to a network. The default is empty.
    #[derive(Default)]
    pub struct Overlay {
        /// The edges whose access, or whose arcs' costs, the other fields may affect.
        pub changed: BitSet<'a, DirectedEdge> = "changed",
        /// The closed edges.
        pub closed: BitSet<'a, DirectedEdge> = "closed",
        /// The edges that a route may use only at its start or end.
        pub avoided: BitSet<'a, DirectedEdge> = "avoided",
        /// The segments of all the rings of each avoided area.
        pub areas: CsrArray<'a, [Coord; 2]> = "areas",
        /// The bounding box of each avoided area.
        pub area_bounds: Array<'a, BoundingBox> = "area_bounds",
    }
}

impl Overlay<'_> {
    /// Returns an owned copy.
    pub fn to_static(&self) -> Overlay<'static> {
        Overlay {
            changed: self.changed.to_static(),
            closed: self.closed.to_static(),
            avoided: self.avoided.to_static(),
            areas: CsrArray {
                offsets: self.areas.offsets.to_vec().into(),
                items: self.areas.items.to_vec().into(),
            },
            area_bounds: self.area_bounds.to_vec().into(),
        }
    }

    /// The approximate size of the arrays, in bytes.
    pub fn size_bytes(&self) -> usize {
        let sets = [&self.changed, &self.closed, &self.avoided];
        sets.iter().map(|set| size_of_val(set.words())).sum::<usize>()
            + size_of_val(&*self.areas.items)
    }
}
