//! The node names of a network that was built from an edge list.

use crate::stored::sections;
use crate::{Array, JunctionId, StringId, StringTable};

sections! {
    /// The name of each junction. Empty unless the network was built from an edge list.
    #[derive(Default)]
    pub struct NodeNames {
        /// The names, indexed by junction id.
        pub strings: StringTable<'a> = "texts",
        /// The junctions, sorted by name.
        pub sorted_junctions: Array<'a, JunctionId> = "sorted",
    }
}

impl NodeNames<'_> {
    /// Returns the name of `junction`, if the map has node names.
    pub fn get(&self, junction: JunctionId) -> Option<&str> {
        (!self.sorted_junctions.is_empty()).then(|| self.strings.get(StringId(junction.0)))
    }

    /// Returns the junction with this `name`.
    pub fn find_junction(&self, name: &str) -> Option<JunctionId> {
        let index =
            self.sorted_junctions.binary_search_by_key(&Some(name), |&junction| self.get(junction));
        Some(self.sorted_junctions[index.ok()?])
    }
}
