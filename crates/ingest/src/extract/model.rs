//! The ways, nodes and restrictions that are kept from the input.

use rustc_hash::FxHashMap;
use wayline_costing::tags::{
    Context, ResolvedTags, RestrictionRules, Tags, is_mini_roundabout, iter_translated_names,
    parse_name,
};
use wayline_costing::{
    Profile, WayProperties, evaluate_node, evaluate_way, is_likely_obstacle, is_stored_for_rules,
};
use wayline_graph::{Coord, CsrArray, Direction, NamedPlace, RoadClass};

use super::tag_list::TagList;

/// An index into the [`Nodes`] of an [`Extract`].
pub type NodeIndex = u32;

/// The ways of one mode of travel, and their nodes.
pub struct Extract {
    pub ways: Vec<RoutableWay>,
    /// The nodes of each way.
    pub way_nodes: CsrArray<'static, NodeIndex>,
    /// The distinct kinds of way, indexed by [`RoutableWay::kind_index`].
    pub way_kinds: Vec<WayKind>,
    /// The distinct way names, indexed by [`RoutableWay::name_index`].
    pub names: Vec<WayName>,
    pub nodes: Nodes,
    pub restrictions: Vec<Restriction>,
    pub places: Vec<NamedPlace>,
    /// The ways with `natural=coastline`, split where the input lacks a node.
    pub coastlines: Vec<Vec<Coord>>,
    /// The time of the data in seconds since the Unix epoch: that of the oldest input that states one,
    /// or else that of the last edit of a way.
    pub timestamp: Option<i64>,
}

impl Extract {
    /// Returns the index of the way with `id`. The ways must still be in ascending order of their ids.
    pub fn find_way(&self, id: i64) -> Option<usize> {
        self.ways.binary_search_by_key(&id, |way| way.id).ok()
    }

    pub fn get_kind(&self, way: usize) -> &WayKind {
        &self.way_kinds[self.ways[way].kind_index as usize]
    }

    /// Returns the index of a new kind, which is that of `way` with those of `tags` that it lacks.
    /// They must not affect the shape of the graph.
    pub fn add_kind<'t>(
        &mut self,
        way: usize,
        tags: impl IntoIterator<Item = (&'t str, &'t str)>,
    ) -> u32 {
        let (kind, tags) = (self.get_kind(way), Vec::from_iter(tags));
        let kind = WayKind { tags: kind.tags.with_defaults(tags.iter().copied()), ..*kind };
        self.way_kinds.push(kind);
        self.way_kinds.len() as u32 - 1
    }
}

/// The tags of a way, and what they imply for the shape of the graph.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct WayKind {
    pub tags: TagList,
    /// The properties under the built-in profile of the mode, so that the graph is the same for all
    /// profiles. For a line, those that its fields give.
    pub properties: WayProperties,
    /// Whether any profile and vehicle can open each direction, at any time.
    pub may_be_open: [bool; 2],
    /// Whether the build's profile, without its rules, opens either direction.
    pub is_usable: bool,
}

impl WayKind {
    /// Returns the kind of an OSM way of `class`, or `None` if a map for `profile` omits it.
    pub fn new(profile: &Profile, tags: TagList, class: RoadClass) -> Option<Self> {
        let pairs = Vec::from_iter(tags.iter());
        let evaluate =
            |profile, context| evaluate_way(profile, &context, &Tags::new(&pairs), class);
        let contexts = Context::list_smallest_and_largest(profile.mode());
        let mut own = Vec::from_iter(contexts.clone().map(|context| evaluate(profile, context)));
        for timed_tags in ResolvedTags::list_alternatives(&Tags::new(&pairs)) {
            let evaluate =
                |context| timed_tags.with_view(|tags| evaluate_way(profile, &context, tags, class));
            own.extend(contexts.clone().map(evaluate));
        }
        let properties = match profile.is_mode_default() {
            true => own[0],
            false => evaluate(&Profile::for_mode(profile.mode()), Context::new(profile.mode())),
        };
        let may_be_open =
            Direction::BOTH.map(|direction| own.iter().any(|way| way.may_be_open(direction)));
        let kind = Self { tags, properties, may_be_open, is_usable: own[0].is_usable() };
        may_be_open.contains(&true).then_some(kind)
    }
}

/// A node that restricts or delays some traveller.
#[derive(Clone)]
pub struct Obstacle {
    pub tags: TagList,
    /// Whether ways must be split at the node, so that a route can end or turn back before it.
    pub is_barrier: bool,
}

impl Obstacle {
    /// Returns `None` if a node with `tags` has no effect on the built-in `profile`, and is of no use to rules or directions.
    pub fn new(profile: &Profile, tags: &Tags<'_>) -> Option<Self> {
        let contexts = Context::list_smallest_and_largest(profile.mode());
        let is_barrier = contexts
            .map(|context| evaluate_node(profile, &context, tags))
            .filter(|properties| *properties != Default::default())
            .map(|properties| properties.is_barrier)
            .chain(is_stored_for_rules(profile.mode(), tags).then(|| is_likely_obstacle(tags)))
            .chain(is_mini_roundabout(tags.iter()).then_some(false))
            .max()?;
        Some(Self { tags: TagList::new(tags.iter()), is_barrier })
    }
}

/// The name of a way, and its translations.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct WayName {
    pub text: String,
    /// Each language's code with the name in it, in ascending order.
    pub translations: Vec<(String, String)>,
}

impl WayName {
    pub fn parse(tags: &Tags<'_>) -> Self {
        let mut translations =
            Vec::from_iter(iter_translated_names(tags).map(|(code, text)| (code.into(), text)));
        translations.sort_unstable();
        Self { text: parse_name(tags), translations }
    }
}

impl From<String> for WayName {
    fn from(text: String) -> Self {
        Self { text, translations: Vec::new() }
    }
}

/// A way that the map stores.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct RoutableWay {
    pub id: i64,
    pub kind_index: u32,
    pub name_index: u32,
    /// Whether it is a path across a square, and not in the input.
    pub is_synthetic: bool,
}

/// A turn restriction that can apply to the mode, with its members as OSM ids.
#[derive(Clone, Debug)]
pub struct Restriction {
    pub tags: TagList,
    pub rules: RestrictionRules,
    pub from: Vec<i64>,
    pub via_nodes: Vec<i64>,
    pub via_ways: Vec<i64>,
    pub to: Vec<i64>,
}

/// The nodes that the routable ways reference.
pub struct Nodes {
    /// The OSM ids, in ascending order.
    pub ids: Vec<i64>,
    pub(super) positions: Vec<Coord>,
    /// The barriers, traffic signals and other nodes that affect routing.
    pub obstacles: FxHashMap<NodeIndex, Obstacle>,
    /// The number and the destination of each motorway exit.
    pub exit_signs: FxHashMap<NodeIndex, [String; 2]>,
}

impl Nodes {
    /// The position of a node that is absent from the input, or deleted.
    pub(super) const MISSING: Coord = Coord { lon: i32::MAX, lat: i32::MAX };

    /// Returns untagged nodes at `positions`, with consecutive ids from 1.
    pub fn from_positions(positions: Vec<Coord>) -> Self {
        let ids = (1..).take(positions.len()).collect();
        Self { ids, positions, obstacles: FxHashMap::default(), exit_signs: FxHashMap::default() }
    }

    /// Returns the position of `node`, or `None` if the input lacks it.
    pub fn get_position(&self, node: NodeIndex) -> Option<Coord> {
        Some(self.positions[node as usize]).filter(|&position| position != Self::MISSING)
    }
}
