//! The delays and penalties of all turns.

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use wayline_graph::{
    Access, ArcId, BitSet, Centiseconds, Cost, DirectedEdge, GraphKind, Id, JunctionId,
    JunctionLimit, Limit, Metric, Network, TooLarge, TurnWeight, TurnWeights, VertexId, Weights,
};

use super::conditional_turns::find_prohibited_turns;
use super::restricted_areas::find_restricted_area_nodes;
use super::{Weighting, parse_current_profile};
use crate::delays::Delays;
use crate::node::evaluate_stored_nodes;
use crate::profile::Profile;
use crate::properties::NodeProperties;
use crate::turn::{EdgeState, TurnAngle, TurnDelays};

/// The minimum number of items in one parallel job.
const MIN_JOB_SIZE: usize = 1 << 14;
/// If more than one junction in this many has changed, computing all turns in parallel is faster.
const FULL_UPDATE_RATIO: usize = 4;

/// Sets the restricted areas and the turns of `weights`, whose edges are set.
pub fn set_turn_weights(
    weighting @ &Weighting { network, .. }: &Weighting<'_>,
    weights: &mut Weights<'static>,
) -> Result<(), TooLarge> {
    let edge_states = collect_edge_states(weights).into_flattened();
    let get_access = |edge: DirectedEdge| {
        edge_states[edge.index()].access().min(edge_states[edge.reversed().index()].access())
    };
    let (restricted_area_nodes, junctions) = rayon::join(
        || find_restricted_area_nodes(&network.roads, get_access),
        || JunctionTable::new(weighting, &edge_states),
    );
    weights.restricted_area_nodes = restricted_area_nodes;
    let nodes = network.roads.tags.junctions.iter().map(|node| node.junction);
    weights.junction_limits = nodes
        .map(|junction| JunctionLimit { junction, limit: junctions.nodes[&junction].limit })
        .filter(|node| node.limit != Limit::NONE)
        .collect();

    let reweighted = Network {
        weights: weights.to_borrowed(),
        overlay: <_>::default(),
        ..network.to_borrowed()
    };
    let generator = TurnGenerator::new(weighting, &reweighted, edge_states, junctions);
    let get_state = |edge: DirectedEdge| generator.edge_states[edge.index()];
    let turns = match find_changed_junctions(weighting, &reweighted, &generator.edge_states) {
        Some(junctions) => {
            let mut changes = Vec::new();
            junctions
                .iter()
                .for_each(|junction| generator.append_turns(junction, &mut changes, get_state));
            network.weights.turns.with_turns(changes.into_iter())?
        }
        None => TurnWeights::new(&network.search, |tail, turns| {
            generator.visit_turns(tail, get_state, |turn| turns.push(turn))
        })?,
    };
    drop(generator);
    drop(reweighted);
    weights.turns = turns;
    Ok(())
}

/// Yields the junction of each turn that a restriction prohibits for some vehicles.
fn iter_conditional_junctions(network: &Network<'_>) -> impl Iterator<Item = JunctionId> {
    let turns = network.search.conditional_turns.iter();
    turns.map(|turn| network.get_junction(network.search.get_head(turn.arc)))
}

fn collect_edge_states(weights: &Weights<'_>) -> Vec<[EdgeState; 2]> {
    let states =
        Vec::from_iter(weights.attributes.iter().map(|pair| pair.each_ref().map(EdgeState::new)));
    let edges = weights.edges.par_iter().with_min_len(MIN_JOB_SIZE);
    edges.map(|edge| states[edge.attributes.index()]).collect()
}

/// Returns the junctions at which the turns of `reweighted` may differ from the network's current
/// ones, or `None` if all turns must be computed.
fn find_changed_junctions(
    &Weighting { network, profile, metric, .. }: &Weighting<'_>,
    reweighted: &Network<'_>,
    edge_states: &[EdgeState],
) -> Option<BitSet<'static, JunctionId>> {
    let has_same_delays = |current: Profile| {
        Delays::for_profile(&current) == Delays::for_profile(profile)
            && current.node_rules == profile.node_rules
    };
    // A network has no turns while it is built, and base weights were not computed here.
    if network.weights.turns.table.is_empty()
        || network.get_base_weights().is_some()
        || metric != network.metadata.metric
        || !parse_current_profile(network).is_ok_and(has_same_delays)
    {
        return None;
    }
    let mut junctions = BitSet::default();
    let state_pairs = collect_edge_states(&network.weights).into_iter().zip(edge_states.chunks(2));
    for (edge, _) in
        network.roads.edges.iter().zip(state_pairs).filter(|(_, (old, new))| old != *new)
    {
        edge.ends.into_iter().for_each(|junction| junctions.insert(junction));
    }
    if network.weights.vehicle != reweighted.weights.vehicle {
        let tagged_junctions = network.roads.tags.junctions.iter().map(|node| node.junction);
        (tagged_junctions.chain(iter_conditional_junctions(network)))
            .for_each(|junction| junctions.insert(junction));
    }
    let [old_nodes, new_nodes] =
        [&network.weights.restricted_area_nodes, &reweighted.weights.restricted_area_nodes];
    for junction in old_nodes.iter().chain(new_nodes.iter()) {
        if old_nodes.contains(junction) != new_nodes.contains(junction) {
            junctions.insert(junction);
        }
    }
    (junctions.len() * FULL_UPDATE_RATIO <= network.roads.junctions.len()).then_some(junctions)
}

/// What turns need to know about a junction. Counts saturate.
#[derive(Clone, Copy, Default)]
struct JunctionState {
    /// The number of its edges that are open in at least one direction, to any vehicle.
    road_count: u8,
    /// The number of its outgoing edges that are open.
    exit_count: u8,
    has_tags: bool,
    has_conditional_turns: bool,
}

impl JunctionState {
    /// Returns this state with the counts of `edge_states`.
    #[inline]
    fn count_edges(
        self,
        outgoing_edges: impl Iterator<Item = DirectedEdge>,
        edge_states: &[EdgeState],
    ) -> Self {
        let mut state = Self { road_count: 0, exit_count: 0, ..self };
        for edge in outgoing_edges {
            let [exit, entry] = [edge, edge.reversed()].map(|edge| edge_states[edge.index()]);
            let is_road = exit.is_open_to_any_vehicle() | entry.is_open_to_any_vehicle();
            state.road_count = state.road_count.saturating_add(is_road.into());
            state.exit_count = state.exit_count.saturating_add(exit.is_open().into());
        }
        state
    }
}

/// What turns need to know about all junctions.
struct JunctionTable {
    states: Vec<JunctionState>,
    nodes: FxHashMap<JunctionId, NodeProperties>,
    prohibited_turns: FxHashMap<ArcId, TurnWeight>,
}

impl JunctionTable {
    fn new(
        weighting @ &Weighting { network, profile, .. }: &Weighting<'_>,
        edge_states: &[EdgeState],
    ) -> Self {
        let (roads, context) = (&network.roads, weighting.get_context());
        let count_edges = |junction| {
            JunctionState::default().count_edges(
                roads.outgoing_edges.iter_list(JunctionId::from_index(junction)),
                edge_states,
            )
        };
        let junctions = (0..roads.outgoing_edges.len()).into_par_iter().with_min_len(MIN_JOB_SIZE);
        let mut states: Vec<_> = junctions.map(count_edges).collect();
        let tagged = roads.tags.junctions.iter();
        tagged.clone().for_each(|node| states[node.junction.index()].has_tags = true);
        for junction in iter_conditional_junctions(network) {
            states[junction.index()].has_conditional_turns = true;
        }
        let nodes =
            evaluate_stored_nodes(profile, context, roads, tagged.clone().map(|node| node.tag_set));
        let nodes = tagged.map(|node| node.junction).zip(nodes).collect();
        Self { states, nodes, prohibited_turns: find_prohibited_turns(network, context) }
    }
}

/// Computes the turns at any junction.
pub struct TurnGenerator<'a> {
    /// The network with the new restricted areas.
    network: &'a Network<'a>,
    /// If set, these give the delays, and the penalties of barriers.
    base_turns: Option<&'a TurnWeights<'a>>,
    metric: Metric,
    delays: TurnDelays,
    edge_states: Vec<EdgeState>,
    junctions: JunctionTable,
}

impl<'a> TurnGenerator<'a> {
    fn new(
        &Weighting { network, profile, metric, .. }: &Weighting<'a>,
        reweighted: &'a Network<'a>,
        edge_states: Vec<EdgeState>,
        junctions: JunctionTable,
    ) -> Self {
        Self {
            network: reweighted,
            base_turns: network.get_base_weights().map(|base_weights| &base_weights.turns),
            metric,
            delays: TurnDelays::new(&Delays::for_profile(profile), network.metadata.driving_side),
            edge_states,
            junctions,
        }
    }

    /// Returns the generator of the turns that the network of `weighting` already has.
    pub fn from_current_weights(weighting: &Weighting<'a>) -> Self {
        let edge_states = collect_edge_states(&weighting.network.weights).into_flattened();
        let junctions = JunctionTable::new(weighting, &edge_states);
        Self::new(weighting, weighting.network, edge_states, junctions)
    }

    /// Replaces the state of each edge at `junction` for which `get_state` returns one.
    pub fn update_edges(
        &mut self,
        junction: JunctionId,
        get_state: impl Fn(DirectedEdge) -> Option<EdgeState>,
    ) {
        let outgoing_edges = self.network.roads.outgoing_edges.iter_list(junction);
        for edge in outgoing_edges.clone().flat_map(|edge| [edge, edge.reversed()]) {
            let state = &mut self.edge_states[edge.index()];
            *state = get_state(edge).unwrap_or(*state);
        }
        let state = &mut self.junctions.states[junction.index()];
        *state = state.count_edges(outgoing_edges, &self.edge_states);
    }

    /// Replaces the properties of a tagged `junction`.
    pub fn set_node(&mut self, junction: JunctionId, properties: NodeProperties) {
        self.junctions.nodes.insert(junction, properties);
    }

    /// Sets whether a restriction prohibits `arc`, which must be a conditional turn.
    pub fn set_prohibition(&mut self, arc: ArcId, prohibition: Option<TurnWeight>) {
        self.junctions.prohibited_turns.remove(&arc);
        self.junctions.prohibited_turns.extend(prohibition.map(|turn| (arc, turn)));
    }

    /// Returns each arc that turns at `junction`, with its turn. A route that is on a closed edge
    /// entered it earlier, in the state that `get_entered_state` returns, and may leave it.
    pub fn list_turns_of_entered_edges(
        &self,
        junction: JunctionId,
        get_entered_state: impl Fn(DirectedEdge) -> Option<EdgeState>,
    ) -> Vec<(ArcId, TurnWeight)> {
        let mut turns = Vec::new();
        self.append_turns(junction, &mut turns, |edge| match self.edge_states[edge.index()] {
            state if state.is_open() => state,
            state => get_entered_state(edge).unwrap_or(state),
        });
        turns
    }

    /// Appends each arc that turns at `junction` to `turns`, with its turn.
    fn append_turns(
        &self,
        junction: JunctionId,
        turns: &mut Vec<(ArcId, TurnWeight)>,
        get_from_state: impl Fn(DirectedEdge) -> EdgeState + Copy,
    ) {
        let Network { roads, search, metadata, .. } = self.network;
        let mut append = |tail| {
            let mut arcs = search.heads.get_range(tail).map(ArcId::from_index);
            self.visit_turns(tail, get_from_state, |turn| {
                turns.extend(arcs.next().map(|arc| (arc, turn)))
            });
        };
        match metadata.graph_kind {
            GraphKind::EdgeBased => roads
                .outgoing_edges
                .iter_list(junction)
                .for_each(|edge| search.iter_edge_vertices(edge.reversed()).for_each(&mut append)),
            GraphKind::NodeBased => append(VertexId(junction.0)),
        }
    }

    /// Calls `visit` with the turn of each outgoing arc of `tail`. `get_from_state` returns the state of the
    /// edge before the turn.
    #[inline]
    fn visit_turns(
        &self,
        tail: VertexId,
        get_from_state: impl Fn(DirectedEdge) -> EdgeState,
        visit: impl FnMut(TurnWeight),
    ) {
        match self.network.metadata.graph_kind {
            GraphKind::EdgeBased => self.visit_edge_turns(
                tail,
                get_from_state(self.network.search.get_edge(tail)),
                visit,
            ),
            GraphKind::NodeBased => self.visit_junction_turns(tail, visit),
        }
    }

    /// Calls `visit` with the turn of each outgoing arc of `tail` in an edge-based graph.
    #[inline]
    fn visit_edge_turns(&self, tail: VertexId, from: EdgeState, mut visit: impl FnMut(TurnWeight)) {
        let Network { roads, search, .. } = self.network;
        let edge = search.get_edge(tail);
        let junction = roads.get_end(edge);
        let (state, node) = self.get_junction(junction);
        // A junction with a public road resets the access level, because the route could leave there.
        // A discouraged road is penalised only once.
        let from_access = match from.access() {
            access @ (Access::Open | Access::Discouraged | Access::Closed) => access,
            access => access.min(self.get_node_access(junction)),
        };

        for (arc, head) in search.iter_outgoing_arcs(tail) {
            let next = search.get_edge(head);
            let (to, is_u_turn) = (self.edge_states[next.index()], next == edge.reversed());
            let node_access = if is_u_turn { Access::Open } else { node.access };
            let is_open_to_any_vehicle = from.is_open_to_any_vehicle()
                && to.is_open_to_any_vehicle()
                && (node_access != Access::Closed || node.limit != Limit::NONE);
            let prohibition =
                state.has_conditional_turns.then(|| self.junctions.prohibited_turns.get(&arc));
            if let Some(&turn) = prohibition.flatten().filter(|_| is_open_to_any_vehicle) {
                visit(turn);
                continue;
            }

            // With fewer roads, a bend is not a turn.
            let angle = (state.road_count >= 3 && !is_u_turn && self.base_turns.is_none())
                .then(|| TurnAngle::new(roads.bearings[edge.reversed()], roads.bearings[next]));
            let is_fast_hairpin = from.is_fast_carriageway()
                && to.is_fast_carriageway()
                && angle.is_some_and(TurnAngle::is_hairpin);
            let penalty = match is_fast_hairpin {
                true => Access::Open.get_entry_penalty(to.access().max(Access::Destination)),
                false => from_access.get_entry_penalty(node_access.max(to.access())),
            };
            let compute_delay = || {
                let delay = if is_u_turn {
                    let is_dead_end = state.exit_count <= 1;
                    (is_dead_end || node.is_barrier || state.road_count >= 3)
                        .then_some(self.delays.u_turn)?
                } else {
                    let angle_delay = angle.map(|angle| self.delays.get_angle_delay(from, angle));
                    angle_delay.unwrap_or_default() + node.delays[edge.direction() as usize]
                };
                Some(delay + self.delays.get_entry_delay(from, to))
            };
            let is_open = from.is_open() && to.is_open() && node_access != Access::Closed;
            let turn = is_open_to_any_vehicle
                .then(|| self.create_turn(arc, compute_delay, penalty, is_u_turn));
            visit(match turn.flatten() {
                Some(_) if !is_open => TurnWeight::LIMITED,
                turn => turn.unwrap_or(TurnWeight::CLOSED),
            });
        }
    }

    /// Calls `visit` with the turn of each outgoing arc of `tail` in a node-based graph.
    #[inline]
    fn visit_junction_turns(&self, tail: VertexId, mut visit: impl FnMut(TurnWeight)) {
        let (search, junction) = (&self.network.search, JunctionId(tail.0));
        let (_, node) = self.get_junction(junction);
        let get_state = |edge: DirectedEdge| self.edge_states[edge.index()];
        let is_usable = |&edge: &DirectedEdge| {
            get_state(edge).is_open() || get_state(edge.reversed()).is_open()
        };
        let outgoing_edges = self.network.roads.outgoing_edges.iter_list(junction);
        let states = outgoing_edges.filter(is_usable).map(get_state);
        // A vertex has no incoming edge, so assume the most ordinary one.
        let from = states.clone().min_by_key(|state| state.kinds());
        // A barrier next to an equally restricted road adds no penalty, and must not penalise routes
        // that leave through it.
        let adjoins_restricted_road =
            states.clone().any(|state| (node.access..Access::Closed).contains(&state.access()));
        let node_access = if adjoins_restricted_road { Access::Open } else { node.access };
        let from_access = self.get_node_access(junction);

        for (arc, _) in search.iter_outgoing_arcs(tail) {
            let edge = search.arc_edges[arc];
            let to = self.edge_states[edge.index()];
            let penalty = from_access.get_entry_penalty(node_access.max(to.access()));
            let compute_delay = || {
                Some(
                    self.delays.get_entry_delay(from?, to) + node.delays[edge.direction() as usize],
                )
            };
            // A closed barrier is reachable, but no arc leaves it.
            let is_open = to.is_open() && node.access != Access::Closed;
            let turn = is_open.then(|| self.create_turn(arc, compute_delay, penalty, false));
            visit(turn.flatten().unwrap_or(TurnWeight::CLOSED));
        }
    }

    #[inline]
    fn get_node_access(&self, junction: JunctionId) -> Access {
        self.network.find_node_access(junction, |edge| self.edge_states[edge.index()].access())
    }

    #[inline]
    fn get_junction(&self, junction: JunctionId) -> (JunctionState, &NodeProperties) {
        let state = self.junctions.states[junction.index()];
        (
            state,
            if state.has_tags { &self.junctions.nodes[&junction] } else { &NodeProperties::NONE },
        )
    }

    /// Returns the weight of `arc`, or `None` if `compute_delay` finds that its turn is prohibited.
    #[inline(always)]
    fn create_turn(
        &self,
        arc: ArcId,
        compute_delay: impl FnOnce() -> Option<Centiseconds>,
        penalty: Cost,
        is_u_turn: bool,
    ) -> Option<TurnWeight> {
        let (delay, penalty) = match self.base_turns.map(|turns| turns.get(arc)) {
            Some(base_turn) => (base_turn.delay, penalty.max(base_turn.penalty)),
            None => (compute_delay()?, penalty),
        };
        Some(TurnWeight::new(self.metric, delay, penalty, is_u_turn))
    }
}
