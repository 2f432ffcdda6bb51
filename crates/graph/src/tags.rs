//! The stored tags of ways and nodes, from which profiles compute weights.

use bytemuck::{Pod, Zeroable};

use crate::stored::sections;
use crate::{
    Array, BitSet, CompactArray, EdgeId, Id, Interner, JunctionId, PackedLists, StringId,
    StringTable, TagId, TagSetId, TooLarge, WayId,
};

sections! {
    /// The distinct sets of tags. Names are not in them, because they would make most sets unique.
    #[derive(Default)]
    pub struct TagSets {
        /// The distinct keys and values.
        strings: StringTable<'a> = "texts",
        /// The key and the value of each distinct tag.
        tags: Array<'a, [StringId; 2], TagId> = "pairs",
        /// The tags of each set.
        sets: PackedLists<'a, 1, TagSetId> = "members",
    }
}

impl TagSets<'_> {
    /// Stores `sets` of keys and values. The id of each is its index.
    pub fn new<'t>(
        sets: impl IntoIterator<Item = impl IntoIterator<Item = (&'t str, &'t str)>>,
    ) -> Result<Self, TooLarge> {
        let (mut strings, mut tags) = (Interner::default(), Interner::default());
        let (mut lists, mut rows) = (PackedLists::default(), Vec::new());
        for set in sets {
            rows.clear();
            rows.extend(set.into_iter().map(|(key, value)| {
                [tags.intern([key, value].map(|text| StringId(strings.intern(text))))]
            }));
            lists.push(&rows);
        }
        let strings = StringTable::new(strings.into_values())?;
        Ok(Self { strings, tags: tags.into_values().into(), sets: lists })
    }

    /// Iterates over the ids of the distinct tags.
    pub fn iter_all_tag_ids(&self) -> impl Iterator<Item = TagId> + use<> {
        (0..self.tags.len()).map(TagId::from_index)
    }

    /// Iterates over the ids of the sets.
    pub fn iter_set_ids(&self) -> impl Iterator<Item = TagSetId> + use<> {
        (0..self.sets.len()).map(TagSetId::from_index)
    }

    /// Iterates over the ids of the tags in `set`.
    pub fn iter_tag_ids(&self, set: TagSetId) -> impl Iterator<Item = TagId> {
        self.sets.get(set).map(|[tag]| TagId(tag))
    }

    /// Returns the key and the value of `tag`.
    pub fn get_tag(&self, tag: TagId) -> (&str, &str) {
        self.tags[tag].map(|string| self.strings.get(string)).into()
    }

    /// Iterates over the keys and values in `set`.
    pub fn iter_tags(&self, set: TagSetId) -> impl Iterator<Item = (&str, &str)> {
        self.iter_tag_ids(set).map(|tag| self.get_tag(tag))
    }
}

sections! {
    /// The tags of the ways, and of the nodes that delay or restrict travel.
    #[derive(Default)]
    pub struct RoadTags {
        /// The distinct sets.
        pub sets: TagSets<'a> = "sets",
        /// The set of each way. Empty for an edge list.
        pub ways: CompactArray<'a, TagSetId, WayId> = "ways",
        /// The tagged junctions, in ascending order.
        pub junctions: Array<'a, JunctionTags> = "junctions",
        /// The tagged nodes between junctions, in ascending order of their edges.
        pub inner_nodes: Array<'a, InnerNodeTags> = "inner_nodes",
        /// The ways that lack some of their nodes, so that a `duration` tag does not apply.
        pub clipped_ways: BitSet<'a, WayId> = "clipped_ways",
        /// The [`RoadClass`](crate::RoadClass)es of which the map has every way, whatever its access
        /// tags, with one bit for each discriminant. `None` if the tags are only those that the
        /// attributes of a format 1 map imply.
        pub complete_classes: Option<u32> = "complete_classes",
    }
}

/// The tags of a junction.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct JunctionTags {
    /// The junction.
    pub junction: JunctionId,
    /// Its tags.
    pub tag_set: TagSetId,
}

/// The tags of a node between two junctions.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct InnerNodeTags {
    /// The edge that contains the node.
    pub edge: EdgeId,
    /// Its tags.
    pub tag_set: TagSetId,
}

impl RoadTags<'_> {
    /// Iterates over the tags of `way`, other than its name. The ways of an edge list have none.
    pub fn iter_way_tags(&self, way: WayId) -> impl Iterator<Item = (&str, &str)> {
        let set = (way.index() < self.ways.len()).then(|| self.ways.get(way));
        set.into_iter().flat_map(|set| self.sets.iter_tags(set))
    }
}
