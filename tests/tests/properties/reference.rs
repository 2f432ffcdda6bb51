//! A reference implementation of changes. It derives their effect on each edge from the OSM data,
//! builds a new graph, and searches it with textbook Dijkstra.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use fastrand::Rng;
use geo::{Intersects, LineString, Polygon};
use wayline::{Avoid, Changes, Direction, LonLat, Metric, Speed, SpeedTarget};
use wayline_graph::{
    Access, Centiseconds, Coord, DirectedEdge, GraphKind, Id, JunctionId, Network, VertexId,
};
use wayline_tests::{OsmData, sphere};

use crate::pick_point_near;

/// The limit for heavy goods vehicles in Finland, where the networks are.
const HGV_MAX_KMH: f64 = 80.0;
const EXTRA_WAY_TAGS: &[&str] = &[
    "toll=yes",
    "toll=yes",
    "tunnel=yes",
    "maxheight=3",
    "maxweight=10",
    "hgv=no",
    "name=High~Street",
];

/// Adds the tags that changes depend on to random ways and nodes.
pub fn add_random_tags(osm: &mut OsmData, rng: &mut Rng) {
    for (_, tags) in osm.ways.values_mut() {
        if rng.bool() {
            *tags = format!("{tags} {}", rng.choice(EXTRA_WAY_TAGS).unwrap());
        }
    }
    for (_, tags) in osm.nodes.values_mut().filter(|(_, tags)| tags.is_empty()) {
        if rng.u8(..12) == 0 {
            *tags = "maxheight=3".into();
        }
    }
}

/// The parameters of a [`Changes`] value, in a form that [`ReferenceGraph`] can read.
#[derive(Clone, Debug, Default)]
pub struct RandomChanges {
    avoided: Vec<Avoid>,
    areas: Vec<Polygon>,
    closed_way_ids: Vec<i64>,
    closes_high_street: bool,
    has_height: bool,
    has_weight: bool,
    speeds: Vec<Speed>,
}

impl RandomChanges {
    /// Returns random changes of either one type or several.
    pub fn random(rng: &mut Rng, osm: &OsmData, network: &Network<'_>) -> Self {
        let type_mask = if rng.bool() { 1 << rng.u8(..7) } else { rng.u8(..) };
        let pick_range = |rng: &mut Rng, type_bit: u8, max_count| {
            0..if type_mask >> type_bit & 1 == 1 { rng.usize(1..=max_count) } else { 0 }
        };
        let pick_way_id = |rng: &mut Rng| rng.choice(network.roads.ways.iter()).unwrap().osm_id;
        let is_car = network.metadata.mode == wayline::Mode::Car;
        let generate_area = |rng: &mut Rng| {
            let centre = rng.choice(osm.nodes.values()).unwrap().0;
            let centre = pick_point_near(rng, centre, 60.0);
            let corners = [(1.0, 0.1), (0.1, 1.0), (-1.0, 0.2), (0.0, -0.6)];
            let create_ring = |size_m: f64| {
                LineString::from_iter(
                    corners.map(|(x, y)| sphere::offset_point(centre, x * size_m, y * size_m)),
                )
            };
            if rng.bool() {
                Polygon::new(create_ring(30.0), vec![])
            } else {
                Polygon::new(create_ring(190.0), vec![create_ring(170.0)])
            }
        };
        let generate_speed = |rng: &mut Rng, max_kmh: u8| {
            let way_id = pick_way_id(rng);
            let nodes = rng.choice(osm.ways[&way_id].0.windows(2)).unwrap();
            let target = match rng.u8(..4) {
                0 => SpeedTarget::Way(way_id, None),
                1 => SpeedTarget::Way(way_id, rng.choice(Direction::BOTH)),
                2 => SpeedTarget::Nodes(nodes[0], nodes[1]),
                _ => SpeedTarget::Nodes(nodes[1], nodes[0]),
            };
            Speed { target, kmh: if rng.u8(..10) == 0 { 0.0 } else { rng.u8(1..max_kmh).into() } }
        };
        let max_kmh = if rng.bool() { 3 } else { 150 };
        Self {
            avoided: pick_range(rng, 0, 3).map(|_| *rng.choice(Avoid::ALL).unwrap()).collect(),
            areas: pick_range(rng, 1, 2).map(|_| generate_area(rng)).collect(),
            closed_way_ids: pick_range(rng, 2, 4).map(|_| pick_way_id(rng)).collect(),
            closes_high_street: type_mask & 8 != 0
                && network.roads.ways.iter().any(|way| way.name.0 != 0),
            has_height: type_mask & 16 != 0 && is_car,
            has_weight: type_mask & 32 != 0 && is_car,
            speeds: pick_range(rng, 6, 30).map(|_| generate_speed(rng, max_kmh)).collect(),
        }
    }

    /// Returns only the changes of the vehicle, if there are any.
    pub fn to_vehicle_changes(&self) -> Option<Changes> {
        let Self { has_height, has_weight, .. } = *self;
        (has_height || has_weight)
            .then(|| Self { has_height, has_weight, ..Self::default() }.to_changes())
    }

    pub fn to_changes(&self) -> Changes {
        let mut changes = Changes::default().speeds(self.speeds.clone());
        changes = self.avoided.iter().copied().fold(changes, Changes::avoid);
        changes = self.areas.iter().cloned().fold(changes, Changes::avoid_area);
        changes = self.closed_way_ids.iter().copied().fold(changes, Changes::close_way);
        changes = self
            .closes_high_street
            .then_some("high street")
            .into_iter()
            .fold(changes, Changes::close_street);
        changes = self.has_height.then_some(3.5).into_iter().fold(changes, Changes::height_m);
        self.has_weight.then_some(12.0).into_iter().fold(changes, Changes::weight_t)
    }

    /// Returns the costs of `edge` under these changes, or `None` if it is closed. `nodes` are its
    /// node ids in travel order.
    fn compute_edge_cost(
        &self,
        osm: &OsmData,
        network: &Network<'_>,
        edge: DirectedEdge,
        nodes: &[i64],
    ) -> Option<EdgeCost> {
        let (way_id, attributes) =
            (network.roads.get_way(edge.edge()).osm_id, network.weights.get_attributes(edge));
        let has_tag = |tag| osm.ways[&way_id].1.contains(tag);
        let line = Vec::from_iter(
            nodes.iter().map(|node| Coord::from_degrees(osm.nodes[node].0).to_degrees()),
        );
        let max_kmh = if self.has_weight && !has_tag("ferry") { HGV_MAX_KMH } else { f64::MAX };
        let find_last_speed = |matches: &dyn Fn(SpeedTarget) -> bool| {
            let speed = self.speeds.iter().rfind(|speed| matches(speed.target))?;
            Some(speed.kmh.min(max_kmh))
        };
        let way_kmh = find_last_speed(&|target| {
            target == SpeedTarget::Way(way_id, None)
                || target == SpeedTarget::Way(way_id, Some(edge.direction()))
        });
        let pair_kmh =
            Vec::from_iter(nodes.windows(2).map(|pair| {
                find_last_speed(&|target| target == SpeedTarget::Nodes(pair[0], pair[1]))
            }));
        let is_closed = attributes.access() == Access::Closed
            || self.closed_way_ids.contains(&way_id)
            || self.closes_high_street && has_tag("name=")
            || self.has_height && has_tag("maxheight")
            || self.has_weight && (has_tag("maxweight") || has_tag("hgv=no"))
            || self.areas.iter().any(|area| area.intersects(&LineString::from_iter(line.clone())))
            || way_kmh == Some(0.0)
            || pair_kmh.contains(&Some(0.0));
        if is_closed {
            return None;
        }

        let original = network.get_duration_distance(edge);
        let way_duration_s = way_kmh
            .map_or(original.duration.seconds(), |kmh| original.distance.metres() * (3.6 / kmh));
        let compute_duration_s = |(segment, kmh): (&[LonLat], &Option<f64>)| {
            kmh.map_or(way_duration_s / sphere::compute_length_m(&line), |kmh| 3.6 / kmh)
                * sphere::compute_length_m(segment)
        };
        let duration = Centiseconds::from_seconds(if pair_kmh.iter().any(Option::is_some) {
            line.windows(2).zip(&pair_kmh).map(compute_duration_s).sum()
        } else {
            way_duration_s
        });
        let is_avoided = self.avoided.iter().any(|kind| match kind {
            Avoid::Toll => has_tag("toll=yes"),
            Avoid::Motorway => has_tag("motorway"),
            Avoid::Ferry => has_tag("ferry"),
            Avoid::Unpaved => has_tag("mud"),
            Avoid::Tunnel => has_tag("tunnel"),
            _ => false,
        });
        let cost = match network.metadata.metric {
            Metric::Time => u64::from(duration.0) * u64::from(attributes.cost_factor_percent) / 100,
            _ => original.distance.0.into(),
        };
        Some(EdgeCost { cost: cost * if is_avoided { 100 } else { 1 }, is_avoided })
    }
}

#[derive(Clone, Copy)]
struct EdgeCost {
    /// The cost with changes.
    cost: u64,
    is_avoided: bool,
}

/// Returns the phase after traversing an edge, or `None` if the edge is not allowed in `phase`. A
/// route has three phases, any of which may be empty: avoided edges (0), other edges (1), and
/// avoided edges again (2).
fn get_next_phase(phase: u8, edge_cost: EdgeCost) -> Option<u8> {
    match (phase, edge_cost.is_avoided) {
        (0, true) => Some(0),
        (_, true) => Some(2),
        (phase, false) => (phase < 2).then_some(1),
    }
}

pub struct ReferenceGraph<'a> {
    network: &'a Network<'a>,
    /// The costs of each directed edge, or `None` if it is closed.
    edge_costs: Vec<Option<EdgeCost>>,
    /// The access level of each directed edge for the vehicle.
    access: Vec<Access>,
    /// For each vertex: the head, the edge and the cost of each arc.
    arcs: Vec<Vec<(VertexId, DirectedEdge, u64)>>,
}

impl<'a> ReferenceGraph<'a> {
    pub fn new(osm: &OsmData, network: &'a Network<'a>, random_changes: &RandomChanges) -> Self {
        let (mut edge_costs, mut access) = (Vec::new(), Vec::new());
        network.roads.for_each_edge_with_nodes(|edge, nodes| {
            let (mut nodes, tags) =
                (nodes.to_vec(), &osm.ways[&network.roads.get_way(edge).osm_id].1);
            for edge in Direction::BOTH.map(|direction| edge.directed(direction)) {
                edge_costs.push(random_changes.compute_edge_cost(osm, network, edge, &nodes));
                let is_prohibited = random_changes.has_height && tags.contains("maxheight")
                    || random_changes.has_weight
                        && (tags.contains("maxweight") || tags.contains("hgv=no"));
                let vehicle_access = if is_prohibited { Access::Closed } else { Access::Open };
                access.push(vehicle_access.max(network.weights.get_attributes(edge).access()));
                nodes.reverse();
            }
        });

        let rebuild_arc = |tail, (arc_id, head)| {
            let edge = network.get_arc_edge(tail, arc_id);
            let edge_cost = edge_costs[edge.index()]?;
            let turn = Some(network.weights.turns.get(arc_id)).filter(|turn| turn.is_open())?;
            let cost = u64::from(turn.cost.0) + edge_cost.cost;
            if network.metadata.graph_kind == GraphKind::EdgeBased {
                let (next_edge, node) = (
                    network.search.get_edge(head),
                    network.roads.get_node_id(network.roads.get_end(edge)),
                );
                let exceeds_max_height = random_changes.has_height
                    && osm.nodes[&node].1.contains("maxheight")
                    && next_edge != edge.reversed();
                edge_costs[next_edge.index()].filter(|_| !exceeds_max_height)?;
            }
            Some((head, edge, cost))
        };
        let arcs = network.search.heads.iter_ids().map(|tail| {
            network
                .search
                .iter_outgoing_arcs(tail)
                .filter_map(|arc| rebuild_arc(tail, arc))
                .collect()
        });
        Self { network, arcs: arcs.collect(), edge_costs, access }
    }

    /// Returns the minimum cost from junction `from` to junction `to`, or `None` without a route.
    pub fn find_min_cost(&self, from: JunctionId, to: JunctionId) -> Option<u64> {
        let (network, outgoing_edges) = (self.network, &self.network.roads.outgoing_edges);
        let filter_usable = |edges: Vec<DirectedEdge>| {
            let open_edges = Vec::from_iter(
                edges.into_iter().filter_map(|edge| Some((edge, self.edge_costs[edge.index()]?))),
            );
            let has_unavoided_edge = open_edges.iter().any(|(_, edge_cost)| !edge_cost.is_avoided);
            Vec::from_iter(
                open_edges
                    .into_iter()
                    .filter(|(_, edge_cost)| !(has_unavoided_edge && edge_cost.is_avoided)),
            )
        };
        let target_edges =
            filter_usable(outgoing_edges.iter_list(to).map(|edge| edge.reversed()).collect());
        let is_target_edge =
            |edge| target_edges.iter().any(|(target_edge, _)| *target_edge == edge);
        let source_access = outgoing_edges
            .iter_list(from)
            .flat_map(|edge| [edge, edge.reversed()])
            .filter(|&edge| {
                !network.weights.restricted_area_nodes.contains(from)
                    || network.weights.get_attributes(edge).access() >= Access::Destination
            })
            .map(|edge| self.access[edge.index()])
            .min()?;
        let is_edge_based = network.metadata.graph_kind == GraphKind::EdgeBased;

        // A state is a vertex and a phase. The state `None` is the target.
        let (mut queue, mut settled) = (BinaryHeap::new(), HashSet::new());
        for (edge, edge_cost) in filter_usable(outgoing_edges.iter_list(from).collect()) {
            let cost = u64::from(source_access.get_entry_penalty(self.access[edge.index()]).0);
            if is_edge_based {
                queue.push((Reverse(cost), Some((VertexId(edge.0), 0))));
            } else {
                let next_state =
                    Some((VertexId(network.roads.get_end(edge).0), get_next_phase(0, edge_cost)?));
                queue.extend(
                    [next_state]
                        .into_iter()
                        .chain(is_target_edge(edge).then_some(None))
                        .map(|state| (Reverse(cost + edge_cost.cost), state)),
                );
            }
        }
        while let Some((Reverse(cost), state)) = queue.pop() {
            let Some((vertex, phase)) = state else { return Some(cost) };
            if !settled.insert(state) {
                continue;
            }
            let get_phase_after =
                |edge: DirectedEdge| get_next_phase(phase, self.edge_costs[edge.index()]?);
            if is_edge_based
                && let edge = network.search.get_edge(vertex)
                && is_target_edge(edge)
                && get_phase_after(edge).is_some()
            {
                queue.push((Reverse(cost + self.edge_costs[edge.index()]?.cost), None));
            }
            for &(head, edge, arc_cost) in &self.arcs[vertex.index()] {
                let Some(phase) = get_phase_after(edge) else { continue };
                queue.push((Reverse(cost + arc_cost), Some((head, phase))));
                queue.extend(
                    (!is_edge_based && is_target_edge(edge))
                        .then_some((Reverse(cost + arc_cost), None)),
                );
            }
        }
        None
    }
}
