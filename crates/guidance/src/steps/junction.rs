//! The roads and allowed turns at a junction, relative to the route that passes through it.

use smallvec::SmallVec;
use wayline_graph::{
    DirectedEdge, GraphKind, Id, LonLat, Network, VertexId, compute_turn_angle, prefetch,
};
use wayline_query::{EdgeSpan, LegEdge};

use super::road_info::RoadInfo;
use super::step::{Branch, Intersection};

/// Two roads whose bearings differ by more than this do not overlap. It saves comparing their shapes.
const MAX_DUPLICATE_ANGLE: f64 = 20.0;

/// A road that leads away from a junction.
#[derive(Clone, Copy, Debug)]
pub struct ConnectedRoad {
    pub info: RoadInfo,
    /// The bearing away from the junction, in degrees clockwise from north.
    pub bearing: f64,
    /// The angle of the turn onto this road in degrees, positive to the right.
    pub angle: f64,
    /// Whether that turn is allowed.
    pub is_open: bool,
    /// Whether it is a second way over the incoming or the outgoing road.
    is_duplicate: bool,
}

impl ConnectedRoad {
    /// The absolute angle from straight ahead, in degrees.
    pub fn deviation(&self) -> f64 {
        self.angle.abs()
    }
}

/// A junction on the route, with its connected roads.
#[derive(Debug)]
pub struct Junction {
    /// The road on which the route arrives.
    pub from: RoadInfo,
    /// Sorted clockwise from north.
    roads: SmallVec<[ConnectedRoad; 6]>,
    /// The indices in `roads` of the reverse of `from`, and of the road that the route takes.
    incoming_index: usize,
    outgoing_index: usize,
}

impl Junction {
    /// Returns the junction between `from` and `to`, or `None` if they are not adjacent.
    pub fn new(
        network: &Network<'_>,
        from: RoadInfo,
        to: DirectedEdge,
        is_turn_allowed: impl Fn(DirectedEdge) -> bool,
    ) -> Option<Self> {
        let reverse_edge = from.edge.reversed();
        // A route with a time may use a road that is closed without one.
        let is_usable =
            |edge| network.weights.is_usable(edge) || [from.edge.edge(), to.edge()].contains(&edge);
        let build_road = |edge: DirectedEdge| ConnectedRoad {
            info: RoadInfo::new(network, edge),
            bearing: network.roads.bearings.get(edge.index()).map_or_else(
                || network.roads.compute_initial_bearing(edge, is_usable),
                |&hundredths| f64::from(hundredths) / 100.0,
            ),
            angle: 0.0,
            is_duplicate: false,
            is_open: edge == to || edge != reverse_edge && is_turn_allowed(edge),
        };
        let edges = network.roads.outgoing_edges.iter_list(network.roads.get_start(to));
        let edges = edges.filter(|edge| is_usable(edge.edge()));
        let mut roads: SmallVec<[ConnectedRoad; 6]> = edges.map(build_road).collect();
        roads.sort_unstable_by_key(|road| round_bearing(road.bearing));
        let find_index = |edge| roads.iter().position(|road| road.info.edge == edge);
        let (incoming_index, outgoing_index) = (find_index(reverse_edge)?, find_index(to)?);
        let incoming_bearing = roads[incoming_index].bearing + 180.0;
        roads
            .iter_mut()
            .for_each(|road| road.angle = compute_turn_angle(incoming_bearing, road.bearing));
        let get_next_point = |road: &ConnectedRoad| {
            let shape = network.roads.get_shape(road.info.edge.edge());
            shape.get_point(shape.get_point_index(road.info.edge.direction(), 1))
        };
        for index in 0..roads.len() {
            let overlaps = |own: usize| {
                let (road, own_road) = (&roads[index], &roads[own]);
                own != index
                    && compute_turn_angle(road.bearing, own_road.bearing).abs()
                        < MAX_DUPLICATE_ANGLE
                    && get_next_point(road) == get_next_point(own_road)
            };
            roads[index].is_duplicate = overlaps(incoming_index) || overlaps(outgoing_index);
        }
        Some(Self { from, roads, incoming_index, outgoing_index })
    }

    /// Returns a pseudo-junction for a U-turn onto `to` in the middle of an edge.
    pub fn from_u_turn(from: RoadInfo, to: RoadInfo, bearing: f64) -> Self {
        let road =
            ConnectedRoad { info: to, bearing, angle: 180.0, is_open: true, is_duplicate: false };
        Self { from, roads: [road].into_iter().collect(), incoming_index: 0, outgoing_index: 0 }
    }

    /// The road that the route takes.
    pub fn outgoing_road(&self) -> &ConnectedRoad {
        &self.roads[self.outgoing_index]
    }

    /// The bearing on which the route arrives, in degrees. It may exceed 360.
    pub fn incoming_bearing(&self) -> f64 {
        self.roads[self.incoming_index].bearing + 180.0
    }

    pub fn is_u_turn(&self) -> bool {
        self.outgoing_index == self.incoming_index
    }

    /// Iterates over the roads other than the incoming and the outgoing one.
    pub fn iter_other_roads(&self) -> impl Iterator<Item = &ConnectedRoad> + Clone {
        let is_other = |&(index, road): &(usize, &ConnectedRoad)| {
            index != self.incoming_index && index != self.outgoing_index && !road.is_duplicate
        };
        self.roads.iter().enumerate().filter(is_other).map(|(_, road)| road)
    }

    /// Iterates over the roads that the route is allowed to take, but does not.
    pub fn iter_competing_roads(&self) -> impl Iterator<Item = &ConnectedRoad> + Clone {
        self.iter_other_roads().filter(|road| road.is_open)
    }

    pub fn to_intersection(&self, location: LonLat) -> Intersection {
        let to_branch = |road: &ConnectedRoad| Branch {
            bearing: round_bearing(road.bearing),
            is_open: road.is_open,
        };
        Intersection {
            location,
            arrival_index: Some(self.incoming_index),
            departure_index: Some(self.outgoing_index),
            lanes: Vec::new(),
            branches: self.roads.iter().map(to_branch).collect(),
            classes: self.outgoing_road().info.classes,
        }
    }
}

/// Rounds a non-negative `bearing` to whole degrees in `0..360`.
pub fn round_bearing(bearing: f64) -> u16 {
    (bearing + 0.5) as u16 % 360
}

/// The search vertex that determines the allowed turns, including progress through a via-way restriction.
#[derive(Clone, Copy)]
pub struct TurnState<'a> {
    network: &'a Network<'a>,
    vertex: VertexId,
}

impl<'a> TurnState<'a> {
    /// Returns the state at the end of `edge`, for a route that starts on it.
    pub fn from_start_edge(network: &'a Network<'a>, edge: DirectedEdge) -> Self {
        Self { network, vertex: VertexId(edge.0) }
    }

    /// Returns the state after turning onto `edge`, or `None` if that turn is not allowed.
    pub fn try_turn(self, edge: DirectedEdge) -> Option<Self> {
        let Self { network, vertex } = self;
        if network.metadata.graph_kind == GraphKind::NodeBased {
            return network.is_open(edge).then_some(self);
        }
        let mut arcs = network.search.iter_outgoing_arcs(vertex);
        let (id, head) = arcs.find(|&(_, head)| network.search.get_edge(head) == edge)?;
        network.get_turn_cost(vertex, id).map(|_| Self { network, vertex: head })
    }
}

/// Prefetches the junctions along `edges`, in one pass per table so that cache misses overlap.
pub fn prefetch_junctions(network: &Network<'_>, edges: &[LegEdge]) {
    let (roads, arcs) = (&network.roads, &network.search.heads);
    let iter_junctions = || edges.iter().map(|edge| roads.get_start(EdgeSpan::from(edge).edge));
    let iter_outgoing_edges = || {
        iter_junctions()
            .flat_map(|junction| roads.outgoing_edges.iter_list(junction))
            .map(|outgoing| outgoing.edge())
    };
    iter_junctions().for_each(|junction| roads.outgoing_edges.offsets.prefetch(junction));
    edges.iter().for_each(|edge| arcs.offsets.prefetch(VertexId(EdgeSpan::from(edge).edge.0)));
    iter_junctions().for_each(|junction| roads.outgoing_edges.prefetch_list(junction));
    if network.metadata.graph_kind == GraphKind::EdgeBased {
        for vertex in edges.iter().map(|edge| VertexId(EdgeSpan::from(edge).edge.0)) {
            arcs.prefetch_list(vertex);
            network.prefetch_weights(vertex);
        }
    }
    let needs_shapes = roads.bearings.is_empty();
    for edge in iter_outgoing_edges() {
        prefetch(&roads.edges, edge.index());
        prefetch(&network.weights.edges, edge.index());
        if needs_shapes {
            roads.shapes.prefetch_offset(edge);
        } else {
            prefetch(&roads.bearings, 2 * edge.index());
        }
    }
    for id in iter_outgoing_edges() {
        let edge = &roads.edges[id];
        roads.ways.prefetch(edge.way);
        if needs_shapes {
            edge.ends.iter().for_each(|end| prefetch(&roads.junctions, end.index()));
            roads.shapes.prefetch(id);
        }
    }
}
