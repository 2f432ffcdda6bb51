//! Traverses a leg and collects its intersections and turn instructions.

use wayline_graph::{Coord, Direction, DrivingSide, LonLat, Network, StringId, compute_turn_angle};
use wayline_query::{EdgeSpan, Leg, Route, SegmentId, Waypoint};

use super::junction::{self, Junction, TurnState, round_bearing};
use super::road_info::RoadInfo;
use super::step::{Branch, Intersection, Maneuver, Modifier, Travel};
use super::turn_instruction::{TurnInstruction, get_side_index};
use super::{classify, collapse, lanes, roundabout};

/// The snap distances for which a waypoint is reported as left or right of the road.
const SIDE_DISTANCE_RANGE_M: std::ops::RangeInclusive<f64> = 5.0..=300.0;
/// The distances along the route over which the bearings of a walker, and at a roundabout, are measured.
const WALKING_BASELINE_M: f64 = 15.0;
const ROUNDABOUT_BASELINE_M: f64 = 50.0;

/// The state of one pass over a leg, and the instructions and intersections collected so far.
pub struct StepBuilder<'a> {
    network: &'a Network<'a>,
    /// The geometry of the leg, and the index in it of the end of the current road.
    geometry: &'a [LonLat],
    position_index: usize,
    pub instructions: Vec<TurnInstruction>,
    pub intersections: Vec<Intersection>,
    /// The current road, and the state that determines the allowed turns at its end.
    current_road: RoadInfo,
    turn_state: TurnState<'a>,
    /// The index of the next edge in the leg, and its distance from the start of the leg.
    edge_index: usize,
    offset_m: f64,
    /// The number of exits passed since the last roundabout entry.
    passed_exit_count: u32,
}

impl<'a> StepBuilder<'a> {
    /// Collects the instructions and intersections of `leg`, which must belong to `route`.
    pub fn from_leg(network: &'a Network<'a>, route: &'a Route, leg: &Leg) -> Self {
        junction::prefetch_junctions(network, &leg.edges);
        let [start, end] = leg.waypoints.map(|index| &route.waypoints[index]);
        // A waypoint on a junction can produce a zero-length edge, which is not traversed.
        let first_index = leg.edges.iter().position(|edge| edge.geometry.len() > 1);
        let edge = first_index
            .map_or(SegmentId::from(start).edge.directed(Direction::Forward), |first_index| {
                EdgeSpan::from(&leg.edges[first_index]).edge
            });
        let geometry = &route.geometry[leg.geometry.clone()];
        let mut builder = Self {
            network,
            geometry,
            position_index: 0,
            instructions: Vec::new(),
            intersections: Vec::with_capacity(leg.edges.len() + 2),
            current_road: RoadInfo::new(network, edge),
            turn_state: TurnState::from_start_edge(network, edge),
            edge_index: 0,
            offset_m: 0.0,
            passed_exit_count: 0,
        };

        builder.add_endpoint(Maneuver::Depart, start, compute_initial_bearing(geometry.iter()));
        for (index, edge) in leg.edges.iter().enumerate() {
            if edge.geometry.len() > 1 && Some(index) != first_index {
                let geometry = &route.geometry[edge.geometry.clone()];
                builder.advance_to(
                    RoadInfo::new(network, EdgeSpan::from(edge).edge),
                    EdgeSpan::from(edge).starts_at_junction,
                    geometry,
                );
            }
            builder.position_index = edge.geometry.end - 1 - leg.geometry.start;
            builder.edge_index += 1;
            builder.offset_m += edge.distance_m;
        }
        builder.add_endpoint(Maneuver::Arrive, end, compute_initial_bearing(geometry.iter().rev()));
        builder
    }

    /// Adds the departure or arrival at `waypoint`. `bearing` points from it along the leg's geometry.
    fn add_endpoint(&mut self, maneuver: Maneuver, waypoint: &Waypoint, bearing: f64) {
        let is_start = maneuver == Maneuver::Depart;
        let travel_bearing = if is_start { bearing } else { bearing + 180.0 };
        let side = SIDE_DISTANCE_RANGE_M.contains(&waypoint.snap_distance_m).then(|| {
            match compute_turn_angle(travel_bearing, waypoint.location.bearing(waypoint.point)) {
                angle if !(20.0..160.0).contains(&angle.abs()) => None,
                ..0.0 => Some(Modifier::Left),
                _ => Some(Modifier::Right),
            }
        });
        let bearings = if is_start { [0.0, travel_bearing] } else { [travel_bearing, 0.0] };
        let instruction = TurnInstruction {
            modifier: side.flatten(),
            bearings,
            ..self.create_instruction(maneuver, self.current_road)
        };
        self.instructions.push(instruction);
        self.intersections.push(Intersection {
            location: waypoint.location,
            arrival_index: (!is_start).then_some(0),
            departure_index: is_start.then_some(0),
            lanes: Vec::new(),
            branches: [Branch { bearing: round_bearing(bearing), is_open: true }]
                .into_iter()
                .collect(),
            classes: self.current_road.classes.map(|has_class| has_class && is_start),
        });
    }

    /// Advances onto `to`, of which the route traverses `geometry`, and processes any junction before it.
    fn advance_to(&mut self, to: RoadInfo, is_at_junction: bool, geometry: &[LonLat]) {
        let (network, from, turn_state) = (self.network, self.current_road, self.turn_state);
        let get_guidance_attributes = |road: &RoadInfo| {
            (
                road.name,
                road.reference,
                road.class,
                road.travel_mode,
                road.is_roundabout,
                road.classes,
            )
        };
        let junction = if !is_at_junction {
            (to.edge != from.edge)
                .then(|| Junction::from_u_turn(from, to, compute_initial_bearing(geometry.iter())))
        } else if network.iter_usable_edges(network.roads.get_start(to.edge)).count() == 2
            && [from.edge, to.edge].iter().all(|edge| network.weights.is_usable(edge.edge()))
            && to.edge != from.edge.reversed()
            && get_guidance_attributes(&from) == get_guidance_attributes(&to)
        {
            None
        } else {
            Junction::new(network, from, to.edge, |edge| turn_state.try_turn(edge).is_some())
        };
        if let Some(junction) = junction {
            self.process_junction(&junction, geometry[0]);
        }
        if is_at_junction || to.edge != from.edge {
            self.turn_state = turn_state
                .try_turn(to.edge)
                .unwrap_or(TurnState::from_start_edge(network, to.edge));
        }
        self.current_road = to;
    }

    /// Adds the intersection for `junction`, and an instruction if it needs one.
    fn process_junction(&mut self, junction: &Junction, location: LonLat) {
        let (from, outgoing) = (&junction.from, junction.outgoing_road());
        let turn = Modifier::from_angle(outgoing.angle);
        let mut exit_ordinal = None;
        let classification = match (from.is_roundabout, outgoing.info.is_roundabout) {
            (false, false) if self.is_mini_roundabout(junction) => {
                exit_ordinal = Some(roundabout::count_mini_roundabout_exits(
                    junction,
                    self.network.get_driving_side(from.edge),
                ));
                Some((
                    Maneuver::Roundabout,
                    if junction.is_u_turn() { Modifier::UTurn } else { turn },
                ))
            }
            (false, false) if roundabout::is_entry_and_exit(junction) => {
                exit_ordinal = Some(1);
                Some((Maneuver::Roundabout, turn))
            }
            (false, false) => self.classify_off_roundabout(junction),
            (false, true) => {
                self.passed_exit_count = u32::from(roundabout::has_exit(junction));
                Some((Maneuver::Roundabout, turn))
            }
            (true, true) => {
                self.passed_exit_count += u32::from(roundabout::has_exit(junction));
                None
            }
            (true, false) => Some((Maneuver::ExitRoundabout, turn)),
        };

        if let Some((maneuver, modifier)) = classification {
            let mut instruction = TurnInstruction {
                modifier: Some(modifier),
                exit_ordinal,
                roundabout_angle: exit_ordinal.map(|_| {
                    match self.network.get_driving_side(from.edge) {
                        _ if !junction.is_u_turn() => outgoing.angle,
                        DrivingSide::Right => -180.0,
                        DrivingSide::Left => 180.0,
                    }
                }),
                bearings: [junction.incoming_bearing(), outgoing.bearing],
                has_major_competitor: junction
                    .iter_competing_roads()
                    .any(|competitor| !competitor.info.is_minor()),
                ..self.create_instruction(maneuver, outgoing.info)
            };
            let entry = self.instructions.last_mut().filter(|last| {
                last.maneuver == Maneuver::Roundabout && last.exit_ordinal.is_none()
            });
            if let Some(entry) = entry {
                roundabout::link_entry_and_exit(
                    self.network,
                    entry,
                    &mut instruction,
                    self.passed_exit_count + 1,
                );
                // The roads bend towards the ring near it, so their bearings are taken further out.
                let angle = compute_route_angle(
                    self.geometry,
                    [entry.position_index, self.position_index],
                    ROUNDABOUT_BASELINE_M,
                );
                (entry.roundabout_angle, instruction.roundabout_angle) = (Some(angle), Some(angle));
            }
            junction.iter_competing_roads().for_each(|competitor| {
                instruction.has_competitor_on_side[get_side_index(competitor.angle)] = true
            });
            self.apply_exit_sign(&mut instruction);
            collapse::push_or_collapse(&mut self.instructions, instruction);
        }

        let mut intersection = junction.to_intersection(location);
        // Lane arrows apply where the route leaves their way. Before a roundabout they refer to its
        // exits, and not to the entry.
        let (roads, side) = (&self.network.roads, self.network.get_driving_side(from.edge));
        let lanes_tag = roads.get_signs(from.edge.edge()).lanes[from.edge.direction() as usize];
        if lanes_tag != StringId::default()
            && from.way != outgoing.info.way
            && !outgoing.info.is_roundabout
            && junction.iter_competing_roads().next().is_some()
        {
            intersection.lanes = lanes::parse_lanes(roads.strings.get(lanes_tag));
            lanes::mark_valid_lanes(&mut intersection.lanes, Modifier::Straight, side);
        }
        self.intersections.push(intersection);
    }

    fn classify_off_roundabout(&self, junction: &Junction) -> Option<(Maneuver, Modifier)> {
        let (to, mut classification) =
            (&junction.outgoing_road().info, classify::classify_maneuver(junction)?);
        if [junction.from.travel_mode, to.travel_mode] == [Travel::Walking; 2] {
            let angle =
                compute_route_angle(self.geometry, [self.position_index; 2], WALKING_BASELINE_M);
            classification = classify::simplify_for_walking(junction, classification, angle)?;
        }
        (classification.0 != Maneuver::NewName || !self.is_name_variant(to))
            .then_some(classification)
    }

    /// Whether a vehicle has a choice at a mini-roundabout at `junction`, or turns round there.
    fn is_mini_roundabout(&self, junction: &Junction) -> bool {
        let (roads, from) = (&self.network.roads, &junction.from);
        roads.mini_roundabouts.contains(roads.get_end(from.edge))
            && matches!(from.travel_mode, Travel::Driving | Travel::Cycling)
            && (junction.is_u_turn() || junction.iter_other_roads().next().is_some())
    }

    /// Copies the exit number, and the destinations if there are none, from a motorway exit's sign.
    fn apply_exit_sign(&self, instruction: &mut TurnInstruction) {
        let roads = &self.network.roads;
        let is_exit = instruction.to.is_link()
            && matches!(instruction.maneuver, Maneuver::OffRamp | Maneuver::Fork);
        if is_exit && let Some(sign) = roads.get_exit_sign(roads.get_start(instruction.to.edge)) {
            instruction.exit_number = sign.number;
            if instruction.destinations == StringId::default() {
                instruction.destinations = sign.destination;
            }
        }
    }

    /// Whether `to` has the same name as the current road, ignoring case.
    fn is_name_variant(&self, to: &RoadInfo) -> bool {
        let iter_lowercase_name = |road: &RoadInfo| {
            self.network.roads.strings.get(road.name).chars().flat_map(char::to_lowercase)
        };
        to.has_name() && iter_lowercase_name(&self.current_road).eq(iter_lowercase_name(to))
    }

    /// Returns an instruction from the current road onto `to`, with defaults for the turn details.
    fn create_instruction(&self, maneuver: Maneuver, to: RoadInfo) -> TurnInstruction {
        TurnInstruction {
            maneuver,
            modifier: None,
            exit_ordinal: None,
            rotary: None,
            roundabout_angle: None,
            position_index: self.position_index,
            from: self.current_road,
            to,
            destinations: self.network.roads.get_signs(to.edge.edge()).destinations
                [to.edge.direction() as usize],
            bearings: [0.0; 2],
            exit_number: StringId::default(),
            has_major_competitor: false,
            has_competitor_on_side: [false; 3],
            offset_m: self.offset_m,
            edge_index: self.edge_index,
            intersection_index: self.intersections.len(),
        }
    }
}

/// Returns the initial bearing of `geometry` in degrees, or 0 if it is empty.
fn compute_initial_bearing<'a>(geometry: impl Iterator<Item = &'a LonLat>) -> f64 {
    let mut points = geometry.map(|&coordinate| Coord::from_degrees(coordinate));
    points.next().map_or(0.0, |start| start.compute_initial_bearing(points))
}

/// Returns the turn from the `baseline_m` of `geometry` before the first of `indices` to those after the second.
/// It sums the turns in between, so it may exceed 180 degrees.
fn compute_route_angle(geometry: &[LonLat], [entry, exit]: [usize; 2], baseline_m: f64) -> f64 {
    let compute_bearing = |origin: LonLat, points: &mut dyn Iterator<Item = &LonLat>| {
        let (mut end, mut remaining_m) = (origin, baseline_m);
        for &point in points {
            let (start, length_m) = (std::mem::replace(&mut end, point), origin.distance_m(point));
            if length_m >= baseline_m {
                let fraction = remaining_m / (remaining_m + length_m - baseline_m);
                end = Coord::from_degrees(start)
                    .interpolate(Coord::from_degrees(point), fraction)
                    .to_degrees();
                break;
            }
            remaining_m = baseline_m - length_m;
        }
        compute_initial_bearing([origin, end].iter())
    };
    let back_bearing = compute_bearing(geometry[entry], &mut geometry[..entry].iter().rev());
    let last_bearing = compute_bearing(geometry[exit], &mut geometry[exit + 1..].iter());
    let inner_segments = geometry[entry..=exit].windows(2).filter(|pair| pair[0] != pair[1]);
    let bearings =
        inner_segments.map(|pair| compute_initial_bearing(pair.iter())).chain([last_bearing]);
    let mut previous = back_bearing + 180.0;
    bearings
        .map(|bearing| compute_turn_angle(std::mem::replace(&mut previous, bearing), bearing))
        .sum()
}
