//! An input point of a request, with its snapping constraints.

use std::hash::{DefaultHasher, Hash, Hasher};

use wayline_graph::{
    Direction, DrivingSide, EdgeId, Id, JunctionId, LonLat, Network, compute_turn_angle,
};

/// A point within this distance of a road's centre line is on neither side of it.
const CENTRE_LINE_TOLERANCE_M: f64 = 0.2;

/// A point of a route or a matrix, with optional constraints on how it is reached and left.
///
/// A [`LonLat`], a `(lon, lat)` tuple or a `geo::Point` converts to a stop without constraints.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stop {
    pub(crate) position: LonLat,
    pub(crate) max_distance_m: Option<f64>,
    /// The required bearing and its tolerance, in degrees.
    pub(crate) bearing: Option<[f64; 2]>,
    pub(crate) approach: Option<Approach>,
    pub(crate) street: Option<StreetKey>,
    pub(crate) dwell_s: f64,
    /// The node, if the stop was specified by name. Such a stop is not snapped, and has no fallback
    /// point.
    pub(crate) node: Option<Node>,
}

/// A hash of the letters and digits of a street's name, in lower case. Unlike a string, it leaves
/// [`Stop`] `Copy`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct StreetKey(u64);

impl StreetKey {
    /// Returns `None` if `name` has no letter or digit.
    pub(crate) fn new(name: &str) -> Option<Self> {
        let mut hasher = DefaultHasher::new();
        let characters = name.chars().filter(|character| character.is_alphanumeric());
        let hashed = characters
            .flat_map(char::to_lowercase)
            .inspect(|character| character.hash(&mut hasher));
        (hashed.count() > 0).then(|| Self(hasher.finish()))
    }
}

/// A reference to a node, valid only for the map that it came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Node {
    Junction(JunctionId),
    /// The shape point with this index on this edge.
    Inner(EdgeId, u32),
}

impl Node {
    /// Returns the node's coordinate, or `None` if `network` has no such node.
    pub(crate) fn get_position(self, network: &Network<'_>) -> Option<LonLat> {
        let roads = &network.roads;
        Some(network.to_degrees(match self {
            Self::Junction(junction) => *roads.junctions.get(junction.index())?,
            Self::Inner(edge, point_index) => {
                let shape = (edge.index() < roads.edges.len()).then(|| roads.get_shape(edge))?;
                ((point_index as usize) < shape.segment_count())
                    .then(|| shape.get_point(point_index as usize))?
            }
        }))
    }
}

/// The side of a two-way road on which a [`Stop`] must lie.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Approach {
    /// The driving side, so that the traveller need not cross the road.
    Curb,
    /// The other side.
    Opposite,
}

impl<P: Into<LonLat>> From<P> for Stop {
    fn from(position: P) -> Self {
        Self::at(position)
    }
}

impl Stop {
    /// Creates a stop at `position`, without constraints.
    pub fn at(position: impl Into<LonLat>) -> Self {
        Self {
            position: position.into(),
            max_distance_m: None,
            bearing: None,
            approach: None,
            street: None,
            dwell_s: 0.0,
            node: None,
        }
    }

    pub(crate) fn from_node(network: &Network<'_>, node: Node) -> Self {
        Self {
            node: Some(node),
            ..Self::at(node.get_position(network).expect("the node belongs to `network`"))
        }
    }

    /// The stop's coordinate. It is NaN for a node of a network without coordinates.
    pub fn position(&self) -> LonLat {
        self.position
    }

    /// Sets the maximum snapping distance in metres, which overrides that of the request.
    pub fn max_distance_m(self, metres: f64) -> Self {
        Self { max_distance_m: Some(metres), ..self }
    }

    /// Allows only travel within `tolerance` degrees of the bearing `degrees`, clockwise from north.
    pub fn bearing(self, degrees: f64, tolerance: f64) -> Self {
        Self { bearing: Some([degrees, tolerance]), node: None, ..self }
    }

    /// Sets the side of the road on which the stop must lie. It has no effect on a one-way road.
    pub fn approach(self, approach: Approach) -> Self {
        Self { approach: Some(approach), node: None, ..self }
    }

    /// Prefers a nearby road with this `name`, whatever its letter case, spaces and punctuation.
    /// Without such a road, the stop snaps as usual.
    pub fn street(self, name: &str) -> Self {
        Self { street: StreetKey::new(name), ..self }
    }

    /// Sets the time that a route with a time spends here. It has no effect at the start or the end.
    pub fn dwell_s(self, seconds: f64) -> Self {
        Self { dwell_s: seconds, ..self }
    }

    /// Returns a description of the first constraint that is out of range, if any.
    pub(crate) fn find_invalid_constraint(&self) -> Option<String> {
        match (self.max_distance_m, self.bearing) {
            _ if !(0.0..f64::INFINITY).contains(&self.dwell_s) => {
                Some(format!("the dwell time {}; expected 0 or more seconds", self.dwell_s))
            }
            (Some(limit), _) if limit.is_nan() || limit < 0.0 => Some(format!(
                "the snapping limit max_distance_m = {limit}; expected 0 or more metres"
            )),
            (_, None | Some([0.0..=360.0, 0.0..=180.0])) => None,
            (_, Some([degrees, tolerance])) => Some(format!(
                "the bearing {degrees:?} and the tolerance {tolerance:?}; expected 0 to 360, and 0 to 180 degrees"
            )),
        }
    }

    /// Returns, for each direction, whether travel on `segment` of `edge` satisfies the stop's
    /// constraints.
    #[inline]
    pub(crate) fn get_allowed_directions(
        &self,
        network: &Network<'_>,
        edge: EdgeId,
        segment: usize,
    ) -> [bool; 2] {
        if self.bearing.is_none() && self.approach.is_none() {
            return [true; 2];
        }
        let shape = network.roads.get_shape(edge);
        let [from, to] = [segment, segment + 1].map(|index| shape.get_point(index).to_degrees());
        let is_open =
            Direction::BOTH.map(|direction| network.weights.is_open(edge.directed(direction)));
        let right_offset_m = from.distance_m(self.position)
            * compute_turn_angle(from.bearing(to), from.bearing(self.position)).to_radians().sin();
        let drives_on_right =
            network.get_driving_side(edge.directed(Direction::Forward)) == DrivingSide::Right;

        Direction::BOTH.map(|direction| {
            let (travel_bearing, right_offset_m) = match direction {
                Direction::Forward => (from.bearing(to), right_offset_m),
                Direction::Backward => (from.bearing(to) + 180.0, -right_offset_m),
            };
            let matches_bearing = |[degrees, tolerance]: [f64; 2]| {
                compute_turn_angle(degrees, travel_bearing).abs().round() <= tolerance
            };
            let matches_approach = |approach| {
                is_open != [true; 2]
                    || right_offset_m.abs() < CENTRE_LINE_TOLERANCE_M
                    || ((right_offset_m > 0.0) == drives_on_right) == (approach == Approach::Curb)
            };
            is_open[direction as usize]
                && self.bearing.is_none_or(matches_bearing)
                && self.approach.is_none_or(matches_approach)
        })
    }
}
