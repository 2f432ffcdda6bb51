//! Counts roundabout exits, and distinguishes rotaries from roundabouts.

use wayline_graph::{DrivingSide, Network};

use super::junction::{ConnectedRoad, Junction};
use super::road_info::RoadInfo;
use super::step::Maneuver;
use super::turn_instruction::TurnInstruction;

/// A roundabout is a rotary if its circumference exceeds this and it has its own name.
const MIN_ROTARY_CIRCUMFERENCE_M: f64 = 100.0;
/// The maximum number of edges summed for a circumference. Real rotaries pass the threshold in fewer.
const MAX_EDGE_COUNT: usize = 32;
/// At an entry, a one-way road that deviates by at least this many degrees is the opposite carriageway
/// of the incoming road, and not an exit.
const MAX_EXIT_DEVIATION: f64 = 110.0;

/// Whether the route passes an exit at `junction`. Minor roads, such as driveways, do not count.
pub fn has_exit(junction: &Junction) -> bool {
    let is_ahead = |road: &ConnectedRoad| {
        junction.from.is_roundabout
            || road.deviation() < MAX_EXIT_DEVIATION
            || !road.info.is_one_way
    };
    junction
        .iter_competing_roads()
        .any(|road| !road.info.is_roundabout && !road.info.is_minor() && is_ahead(road))
}

/// Whether the route both enters and exits a roundabout at `junction`.
pub fn is_entry_and_exit(junction: &Junction) -> bool {
    !junction.is_u_turn() && junction.iter_competing_roads().any(|road| road.info.is_roundabout)
}

/// Returns the number of the exit that the route takes at `junction`, which is a mini-roundabout.
pub fn count_mini_roundabout_exits(junction: &Junction, side: DrivingSide) -> u32 {
    // Traffic that keeps to the right passes the exits from the right to the left.
    let get_order =
        |road: &ConnectedRoad| if side == DrivingSide::Right { -road.angle } else { road.angle };
    let is_passed = |road: &&ConnectedRoad| {
        !road.info.is_minor()
            && (junction.is_u_turn() || get_order(road) < get_order(junction.outgoing_road()))
    };
    junction.iter_competing_roads().filter(is_passed).count() as u32 + 1
}

/// Sets `exit_ordinal` on the `entry` and `exit` instructions of a roundabout, names `entry` after the
/// exit road, and changes both to rotary maneuvers if the roundabout is a rotary.
pub fn link_entry_and_exit(
    network: &Network<'_>,
    entry: &mut TurnInstruction,
    exit: &mut TurnInstruction,
    exit_ordinal: u32,
) {
    let roundabout = entry.to;
    let has_own_name = roundabout.has_name()
        && roundabout.name != entry.from.name
        && roundabout.name != exit.to.name;
    if has_own_name && has_rotary_circumference(network, roundabout) {
        (entry.maneuver, exit.maneuver) = (Maneuver::Rotary, Maneuver::ExitRotary);
        entry.rotary = Some(roundabout);
    }
    (entry.exit_ordinal, exit.exit_ordinal) = (Some(exit_ordinal), Some(exit_ordinal));
    entry.to = RoadInfo { travel_mode: roundabout.travel_mode, ..exit.to };
    entry.destinations = exit.destinations;
}

/// Whether the circumference of `roundabout` exceeds [`MIN_ROTARY_CIRCUMFERENCE_M`].
fn has_rotary_circumference(network: &Network<'_>, roundabout: RoadInfo) -> bool {
    let roads = &network.roads;
    let roundabout_edges = std::iter::successors(Some(roundabout.edge), |&edge| {
        let mut outgoing_edges = network.iter_usable_edges(roads.get_end(edge));
        outgoing_edges
            .find(|&next| next != edge.reversed() && RoadInfo::new(network, next).is_roundabout)
            .filter(|&next| next != roundabout.edge)
    });
    roundabout_edges
        .take(MAX_EDGE_COUNT)
        .map(|edge| roads.edges[edge.edge()].length.metres())
        .sum::<f64>()
        > MIN_ROTARY_CIRCUMFERENCE_M
}
