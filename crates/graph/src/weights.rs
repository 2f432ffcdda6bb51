//! The result of applying a profile and a metric to the roads: edge weights and turn weights.

use bytemuck::{Pod, Zeroable};

use crate::stored::sections;
use crate::{
    Access, ArcId, Array, AttributesId, BitSet, Centiseconds, ChunkInterner, Cost, CsrArray,
    DirectedEdge, DirectionalAttributes, EdgeId, EdgeVariant, Id, Interner, JunctionId, Limit,
    Metric, SearchGraph, StringId, StringTable, TooLarge, Vehicle, VertexId, compute_turn_cost,
    intern_in_parallel,
};

/// The number of vertices whose turns one parallel job computes.
const VERTICES_PER_JOB: usize = 1 << 15;
const TURN_LIMIT: TooLarge = TooLarge { item_name: "distinct turn costs", limit: 1 << u16::BITS };

sections! {
    /// The access, durations and costs of a network under one profile and one metric.
    #[derive(Default)]
    pub struct Weights {
        /// The durations and attributes of each edge.
        pub edges: Array<'a, EdgeWeight, EdgeId> = "edges",
        /// The distinct pairs of forward and backward attributes.
        pub attributes: Array<'a, [DirectionalAttributes; 2], AttributesId> = "directions",
        /// The intervals of each edge on which rules about the slope change the speed, sorted by edge and then in
        /// travel order.
        pub interval_paces: Array<'a, IntervalPace> = "interval_paces",
        /// The edges that are closed in both directions, to every vehicle. Queries ignore them, as if
        /// the map did not have them.
        pub unusable_edges: BitSet<'a, EdgeId> = "unusable",
        /// The junctions inside a restricted-access area: those on a restricted road whose
        /// unrestricted roads lead to no other such junction.
        pub restricted_area_nodes: BitSet<'a, JunctionId> = "enclosed",
        /// Whether a limit closes any edge or turn to the vehicle.
        pub has_limits: bool = "has_limits",
        /// The junctions that a limit closes to the vehicle, in ascending order.
        pub junction_limits: Array<'a, JunctionLimit> = "junction_limits",
        /// The turn of each arc.
        pub turns: TurnWeights<'a> = "turns",
        /// The cost of one decimetre under the time metric, besides its duration.
        pub cost_per_decimetre: f64 = "cost_per_decimetre",
        /// The top speed in km/h, which also caps current speeds.
        pub max_speed_kmh: Option<f64> = "max_speed",
        /// The values of the vehicle that changes have set.
        pub vehicle_overrides: Vehicle = "vehicle_overrides",
        /// The profile's vehicle with those overrides.
        pub vehicle: Vehicle = "vehicle",
        /// The profile as JSON. Empty for a format 1 map that was built with a profile file.
        pub profile_json: Array<'a, u8> = "profile",
        /// The profile's named areas.
        pub areas: NamedAreas<'a> = "areas",
    }
}

impl Weights<'_> {
    /// Returns the attributes of `edge` in its direction.
    #[inline]
    pub fn get_attributes(&self, edge: DirectedEdge) -> &DirectionalAttributes {
        &self.attributes[self.edges[edge.edge()].attributes][edge.direction() as usize]
    }

    /// Returns the duration of `edge` at the profile's speed.
    #[inline]
    pub fn get_duration(&self, edge: DirectedEdge) -> Centiseconds {
        self.edges[edge.edge()].durations[edge.direction() as usize]
    }

    /// Returns the duration and the attributes of `edge`.
    #[inline]
    pub fn get_variant(&self, edge: DirectedEdge) -> EdgeVariant {
        EdgeVariant { duration: self.get_duration(edge), attributes: *self.get_attributes(edge) }
    }

    /// Whether the profile permits travel on `edge`, regardless of any overlay.
    #[inline]
    pub fn is_open(&self, edge: DirectedEdge) -> bool {
        self.get_attributes(edge).access() != Access::Closed
    }

    /// Whether the profile permits travel on `edge` in at least one direction, for any vehicle.
    #[inline]
    pub fn is_usable(&self, edge: EdgeId) -> bool {
        !self.unusable_edges.contains(edge)
    }

    /// Whether `other` opens the same directed edges to any vehicle, and so connects the same roads.
    pub fn has_same_open_edges(&self, other: &Weights<'_>) -> bool {
        let [open, other_open] = [&*self.attributes, &*other.attributes].map(|attributes| {
            let is_open = |direction: DirectionalAttributes| direction.is_open_to_any_vehicle();
            Vec::from_iter(attributes.iter().map(|pair| pair.map(is_open)))
        });
        self.edges.iter().zip(other.edges.iter()).all(|(edge, other_edge)| {
            open[edge.attributes.index()] == other_open[other_edge.attributes.index()]
        })
    }

    /// Returns the cap on speeds on a road with `attributes`, which may be infinite. The speed of a
    /// ferry or shuttle train does not depend on the vehicle that it carries.
    pub fn get_top_speed_kmh(&self, attributes: &DirectionalAttributes) -> f64 {
        let is_carried = attributes.class().is_ferry_or_shuttle();
        self.max_speed_kmh.filter(|_| !is_carried).unwrap_or(f64::INFINITY)
    }

    /// Returns the limit that closes `junction` to the vehicle, if any.
    pub fn find_junction_limit(&self, junction: JunctionId) -> Option<Limit> {
        let index = self.junction_limits.binary_search_by_key(&junction, |entry| entry.junction);
        Some(self.junction_limits[index.ok()?].limit)
    }

    /// Returns an owned copy, without the turns and the areas.
    pub fn to_static_without_turns(&self) -> Weights<'static> {
        Weights {
            edges: self.edges.to_vec().into(),
            attributes: self.attributes.to_vec().into(),
            interval_paces: self.interval_paces.to_vec().into(),
            unusable_edges: self.unusable_edges.to_static(),
            restricted_area_nodes: self.restricted_area_nodes.to_static(),
            has_limits: self.has_limits,
            junction_limits: self.junction_limits.to_vec().into(),
            turns: TurnWeights::default(),
            cost_per_decimetre: self.cost_per_decimetre,
            max_speed_kmh: self.max_speed_kmh,
            vehicle_overrides: self.vehicle_overrides,
            vehicle: self.vehicle,
            profile_json: self.profile_json.to_vec().into(),
            areas: NamedAreas::default(),
        }
    }

    /// The approximate size of the arrays, in bytes.
    pub fn size_bytes(&self) -> usize {
        size_of_val(&*self.edges)
            + size_of_val(&*self.attributes)
            + size_of_val(&*self.interval_paces)
            + size_of_val(&*self.turns.arc_turns)
            + size_of_val(&*self.areas.edge_words.items)
            + self.profile_json.len()
    }
}

/// The weight of an edge. Its cost follows from its duration, its length and its attributes.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct EdgeWeight {
    /// The forward and the backward duration.
    pub durations: [Centiseconds; 2],
    /// The attributes.
    pub attributes: AttributesId,
}

/// The time per distance on one interval of an edge's elevation profile.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct IntervalPace {
    /// The edge.
    pub edge: DirectedEdge,
    /// The pace, in any unit that the edge's intervals share.
    pub pace: f32,
}

/// A node that is closed to the vehicle, such as a height restrictor.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct JunctionLimit {
    /// The junction.
    pub junction: JunctionId,
    /// The limit that the vehicle exceeds.
    pub limit: Limit,
}

/// The weight of passing a junction, without the edges before and after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C)]
pub struct TurnWeight {
    /// The cost including `penalty`, or [`Cost::UNREACHED`] if the turn is prohibited.
    pub cost: Cost,
    /// The time that it takes.
    pub delay: Centiseconds,
    /// The penalty for entering a restricted road.
    pub penalty: Cost,
}

impl TurnWeight {
    /// A prohibited turn.
    pub const CLOSED: Self =
        Self { cost: Cost::UNREACHED, delay: Centiseconds::ZERO, penalty: Cost::ZERO };
    /// A turn that is prohibited only by a limit on the vehicle.
    pub const LIMITED: Self = Self { penalty: Cost::UNREACHED, ..Self::CLOSED };

    /// Returns the weight of a permitted turn under `metric`.
    #[inline]
    pub fn new(metric: Metric, delay: Centiseconds, penalty: Cost, is_u_turn: bool) -> Self {
        Self { cost: compute_turn_cost(metric, delay, is_u_turn) + penalty, delay, penalty }
    }

    /// Whether the turn is permitted.
    #[inline]
    pub fn is_open(&self) -> bool {
        self.cost != Cost::UNREACHED
    }
}

/// A distinct [`TurnWeight`]. A real map has a few thousand.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(transparent)]
pub struct TurnId(u16);

impl Id for TurnId {
    #[inline]
    fn from_index(index: usize) -> Self {
        Self(index as u16)
    }

    #[inline]
    fn index(self) -> usize {
        self.0.into()
    }
}

sections! {
    /// The [`TurnWeight`] of each arc.
    #[derive(Default)]
    pub struct TurnWeights {
        /// The turn of each arc.
        pub arc_turns: Array<'a, TurnId, ArcId> = "arcs",
        /// The distinct weights.
        pub table: Array<'a, TurnWeight, TurnId> = "table",
    }
}

impl TurnWeights<'_> {
    /// Collects the turns of `search` in parallel. `push_turns` must push the weight of each
    /// outgoing arc of its vertex.
    pub fn new(
        search: &SearchGraph<'_>,
        push_turns: impl Fn(VertexId, &mut ChunkInterner<'_, TurnWeight, TurnId>) + Sync,
    ) -> Result<Self, TooLarge> {
        let vertex_count = search.vertex_count();
        let get_offset = |vertex| search.heads.offsets.get(VertexId::from_index(vertex)) as usize;
        let get_vertices =
            |job: usize| job * VERTICES_PER_JOB..vertex_count.min((job + 1) * VERTICES_PER_JOB);
        let jobs = (0..vertex_count.div_ceil(VERTICES_PER_JOB)).map(get_vertices);
        let arc_counts =
            Vec::from_iter(jobs.map(|range| get_offset(range.end) - get_offset(range.start)));
        let (arc_turns, table) = intern_in_parallel(&arc_counts, TURN_LIMIT, |job, turns| {
            get_vertices(job).for_each(|vertex| push_turns(VertexId::from_index(vertex), turns))
        })?;
        Ok(Self { arc_turns: arc_turns.into(), table: table.into() })
    }

    /// Returns a copy in which each arc of `changes` has its new turn.
    pub fn with_turns(
        &self,
        changes: impl Iterator<Item = (ArcId, TurnWeight)>,
    ) -> Result<TurnWeights<'static>, TooLarge> {
        let (mut arc_turns, mut interner) = (self.arc_turns.to_vec(), Interner::default());
        self.table.iter().for_each(|&turn| _ = interner.intern(turn));
        for (arc, turn) in changes {
            arc_turns[arc.index()] = TurnId::from_index(interner.intern(turn) as usize);
        }
        let table = interner.into_values();
        TooLarge::check_count(TURN_LIMIT.item_name, table.len(), TURN_LIMIT.limit)?;
        Ok(TurnWeights { arc_turns: arc_turns.into(), table: table.into() })
    }

    /// Returns the weight of the turn of `arc`.
    #[inline]
    pub fn get(&self, arc: ArcId) -> &TurnWeight {
        &self.table[self.arc_turns[arc]]
    }
}

sections! {
    /// The edges in each area of a profile.
    #[derive(Default)]
    pub struct NamedAreas {
        /// The name of each area.
        names: StringTable<'a> = "names",
        /// The edges of each area, as the words of a [`BitSet`].
        edge_words: CsrArray<'a, u64> = "edges",
    }
}

impl NamedAreas<'_> {
    /// Stores the name and the edges of each of `areas`, of which there may be up to 64.
    pub fn new(areas: &[(&str, BitSet<'_, EdgeId>)]) -> Result<Self, TooLarge> {
        let mut edge_words = CsrArray::default();
        areas.iter().for_each(|(_, edges)| edge_words.push(edges.words().iter().copied()));
        Ok(Self { names: StringTable::new(areas.iter().map(|&(name, _)| name))?, edge_words })
    }

    /// Returns the areas that contain `edge`, with one bit for each.
    #[inline]
    pub fn get_mask(&self, edge: EdgeId) -> u64 {
        self.edge_words.iter_ids().fold(0, |mask, area| {
            mask | u64::from(BitSet::from_words(&self.edge_words[area]).contains(edge)) << area
        })
    }

    /// Returns the names of the areas in `mask`, separated by semicolons.
    pub fn format_names(&self, mask: u64) -> String {
        let ids = self.names.iter_ids().filter(|id: &StringId| mask >> id.0 & 1 == 1);
        Vec::from_iter(ids.map(|id| self.names.get(id))).join(";")
    }
}
