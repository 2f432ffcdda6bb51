//! A coordinate snapped to an edge.

use wayline_graph::{Coord, Direction, EdgeId, JunctionId, Network, Roads};

use super::nearest_neighbor::Hit;
use super::sphere::QueryPoint;
use super::waypoint::{RequestedStop, SegmentId, Waypoint};
use crate::stop::{Node, Stop};

/// A coordinate snapped to an edge, in the form that searches use.
#[derive(Clone, Copy, Debug)]
pub struct SnappedPoint {
    pub edge: EdgeId,
    /// The index of the edge's segment that contains the point.
    pub segment: usize,
    pub position: Coord,
    /// The fraction of the edge's length before the point, from 0 to 1.
    pub fraction: f64,
    /// The junction, if the point is exactly at one. The point is then on all edges of that junction.
    pub junction: Option<JunctionId>,
    /// The only direction in which the edge may be travelled here, if the stop's constraints allow only
    /// one.
    pub required_direction: Option<Direction>,
    /// The distance from the input coordinate, in metres.
    pub distance_m: f64,
    /// Whether a nearer road was skipped. See [`Waypoint::moved`].
    pub moved: bool,
    /// The heading of a vehicle that starts here, in degrees clockwise from north.
    pub heading: Option<f64>,
    /// The coordinate on a closed road that this point replaces, if the point may still fall back.
    pub closed_position: Option<Coord>,
}

impl SnappedPoint {
    pub(super) fn new(roads: &Roads<'_>, query_point: &QueryPoint, hit: &Hit) -> Self {
        let (edge, shape) = (&roads.edges[hit.edge], roads.get_shape(hit.edge));

        // Shape points are used unchanged: at a pole or on the antimeridian, converting an offset back
        // to a coordinate may give a different longitude.
        let segment_ends = [hit.segment, hit.segment + 1].map(|index| shape.get_point(index));
        let shape_point = match hit.end_index {
            Some(end) => Some(shape.get_point(end)),
            None => segment_ends.into_iter().find(|&shape_point| {
                query_point.compute_offset(shape_point).coincides_with(hit.offset)
            }),
        };
        let position = shape_point.unwrap_or_else(|| query_point.compute_position(hit.offset));
        let (before, after) = (
            shape.iter_range(0..hit.segment + 1),
            shape.iter_range(hit.segment + 1..shape.segment_count() + 1),
        );
        let is_snapped_position = |point| point == position;
        let (fraction, junction) = if before.clone().all(is_snapped_position)
            && hit.end_index != Some(shape.segment_count())
        {
            (0.0, Some(edge.ends[0]))
        } else if after.clone().all(is_snapped_position) {
            (1.0, Some(edge.ends[1]))
        } else {
            let length_before_m = Coord::compute_length_m(before.chain([position]));
            (
                length_before_m
                    / (length_before_m + Coord::compute_length_m(after.rev().chain([position]))),
                None,
            )
        };
        let point = Self::from_edge(hit.edge, hit.segment, position, fraction, junction);
        Self { distance_m: hit.distance.to_metres(), ..point }
    }

    pub(super) fn from_node(Network { roads, weights, .. }: &Network<'_>, node: Node) -> Self {
        match node {
            Node::Junction(junction) => {
                // A node of a custom network may have no edge. It then gets the default edge, which no
                // route from it travels.
                let outgoing_edges = roads.outgoing_edges.iter_list(junction);
                let outgoing_edge = outgoing_edges
                    .min_by_key(|edge| !weights.is_usable(edge.edge()))
                    .unwrap_or_default();
                let (edge, end) = (outgoing_edge.edge(), outgoing_edge.direction() as usize);
                let segment = end * (roads.get_shape(edge).segment_count() - 1);
                Self::from_edge(
                    edge,
                    segment,
                    roads.junctions[junction],
                    end as f64,
                    Some(junction),
                )
            }
            Node::Inner(edge, index) => {
                let (shape, index) = (roads.get_shape(edge), index as usize);
                let length_before_m = Coord::compute_length_m(shape.iter_range(0..index + 1));
                let fraction = length_before_m
                    / Coord::compute_length_m(shape.iter_points()).max(f64::MIN_POSITIVE);
                Self::from_edge(edge, index, shape.get_point(index), fraction, None)
            }
        }
    }

    #[inline]
    fn from_edge(
        edge: EdgeId,
        segment: usize,
        position: Coord,
        fraction: f64,
        junction: Option<JunctionId>,
    ) -> Self {
        Self {
            edge,
            segment,
            position,
            fraction,
            junction,
            required_direction: None,
            distance_m: 0.0,
            moved: false,
            heading: None,
            closed_position: None,
        }
    }

    /// Returns this point restricted to `directions`. A point with a required direction stays on its
    /// own edge, even at a junction.
    #[inline]
    pub(super) fn with_allowed_directions(self, directions: [bool; 2]) -> Self {
        let direction = if directions[0] { Direction::Forward } else { Direction::Backward };
        match directions {
            [true, true] => self,
            _ => Self { required_direction: Some(direction), junction: None, ..self },
        }
    }

    /// Returns the fraction of the edge's length before the point, for travel in `direction`.
    pub fn get_offset_fraction(&self, direction: Direction) -> f64 {
        match direction {
            Direction::Forward => self.fraction,
            Direction::Backward => 1.0 - self.fraction,
        }
    }

    /// Returns whether `other` is at the same location with a compatible direction, so that no travel
    /// is needed.
    pub fn coincides_with(&self, other: &Self) -> bool {
        match (self.junction, other.junction) {
            (None, None) => {
                (self.edge, self.fraction) == (other.edge, other.fraction)
                    && self
                        .required_direction
                        .zip(other.required_direction)
                        .is_none_or(|(left, right)| left == right)
            }
            (junction, other_junction) => junction == other_junction,
        }
    }

    /// Yields the edges that the point is on.
    pub fn iter_edges<'a>(
        &self,
        network: &'a Network<'a>,
    ) -> impl Iterator<Item = EdgeId> + use<'a> {
        let outgoing_edges =
            self.junction.map(|junction| network.roads.outgoing_edges.iter_list(junction));
        let forward_edge = self.junction.is_none().then(|| self.edge.directed(Direction::Forward));
        let parallel_edges =
            forward_edge.into_iter().flat_map(|edge| network.iter_parallel_edges(edge));
        outgoing_edges.into_iter().flatten().chain(parallel_edges).map(|edge| edge.edge())
    }

    pub fn build_waypoint(&self, network: &Network<'_>, stop: &Stop) -> Waypoint {
        let (roads, way) = (&network.roads, network.roads.get_way(self.edge));
        Waypoint {
            point: stop.position,
            location: network.to_degrees(self.position),
            snap_distance_m: self.distance_m,
            moved: self.moved,
            name: roads.strings.get(way.name).into(),
            way_id: way.osm_id,
            node_id: self.junction.map(|junction| roads.get_node_id(junction)),
            node_name: self
                .junction
                .and_then(|junction| roads.node_names.get(junction))
                .map(Into::into),
            segment: SegmentId { edge: self.edge, index: self.segment },
            stop: RequestedStop(*stop),
        }
    }
}
