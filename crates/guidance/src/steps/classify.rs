//! Classifies the maneuver at one junction. Angles are in degrees.

use super::junction::{ConnectedRoad, Junction};
use super::road_info::RoadInfo;
use super::step::{Maneuver, Modifier, Travel};

/// A road with a smaller deviation counts as leading ahead.
const MAX_AHEAD_DEVIATION: f64 = 50.0;
/// Two directions that differ by more than this are not confused with each other.
const MIN_DISTINCT_ANGLE: f64 = 35.0;
/// The same for a walker, who has time to look.
const MIN_WALKING_DISTINCT_ANGLE: f64 = 12.0;
/// The maximum deviation at which a priority road is still the obvious continuation.
const MAX_PRIORITY_DEVIATION: f64 = 70.0;

/// Returns the maneuver at `junction`, or `None` if it needs no instruction. `junction` must not be on
/// a roundabout.
pub fn classify_maneuver(junction: &Junction) -> Option<(Maneuver, Modifier)> {
    let (from, outgoing) = (&junction.from, junction.outgoing_road());
    let to = &outgoing.info;
    if junction.is_u_turn() {
        return Some((Maneuver::Continue, Modifier::UTurn));
    }
    // A crossing may consist of several ways, but a landing between two of them is a change of service.
    if from.travel_mode.is_carried() && from.travel_mode == to.travel_mode {
        let has_landing =
            junction.iter_other_roads().any(|road| !road.info.travel_mode.is_carried());
        return (has_landing && !from.is_same_road(to))
            .then_some((Maneuver::Notification, Modifier::Straight));
    }
    if let Some(side) = find_merge_side(junction) {
        return Some((Maneuver::Merge, side));
    }
    if is_obvious(junction) {
        let has_competitor = junction.iter_competing_roads().next().is_some();
        let is_turn = has_competitor && outgoing.deviation() > MIN_DISTINCT_ANGLE;
        let maneuver = if from.travel_mode != to.travel_mode {
            if is_turn { Maneuver::Turn } else { Maneuver::Notification }
        } else if has_competitor && is_on_ramp(from, to) {
            Maneuver::OnRamp
        } else if is_name_change(from, to) {
            if is_turn { Maneuver::Turn } else { Maneuver::NewName }
        } else {
            return None;
        };
        return Some((maneuver, Modifier::from_angle(outgoing.angle)));
    }

    let maneuver = if from.is_highway() && to.is_ramp() {
        Maneuver::OffRamp
    } else if is_on_ramp(from, to) {
        Maneuver::OnRamp
    } else if iter_competitors_ahead(junction)
        .any(|competitor| is_similar_class(to, &competitor.info))
    {
        Maneuver::Fork
    } else if from.has_same_name_or_reference(to) && from.is_link() == to.is_link() {
        Maneuver::Continue
    } else if is_end_of_road(junction) {
        Maneuver::EndOfRoad
    } else {
        Maneuver::Turn
    };
    Some((maneuver, select_modifier(junction, maneuver)))
}

/// Returns the maneuver of a walker, given the result of [`classify_maneuver`]. `angle` is the turn of the
/// route over several metres, which ignores the jogs of a path at kerbs and islands.
pub fn simplify_for_walking(
    junction: &Junction,
    (maneuver, modifier): (Maneuver, Modifier),
    angle: f64,
) -> Option<(Maneuver, Modifier)> {
    let (from, outgoing) = (&junction.from, junction.outgoing_road());
    let is_confusable =
        |road: &ConnectedRoad| road.deviation() < angle.abs() + MIN_WALKING_DISTINCT_ANGLE;
    let is_turn = matches!(
        maneuver,
        Maneuver::Turn | Maneuver::Continue | Maneuver::EndOfRoad | Maneuver::Fork
    );
    if !is_turn
        || junction.is_u_turn()
        || angle.abs() > MIN_DISTINCT_ANGLE
        || junction.iter_competing_roads().any(is_confusable)
    {
        return Some((maneuver, modifier));
    }
    is_name_change(from, &outgoing.info).then_some((Maneuver::NewName, Modifier::Straight))
}

/// Whether the outgoing road is the obvious continuation, which a driver takes without an instruction.
fn is_obvious(junction: &Junction) -> bool {
    let (from, outgoing) = (&junction.from, junction.outgoing_road());
    let is_turn_onto_other_road = outgoing.deviation() > MAX_PRIORITY_DEVIATION
        && !from.is_same_road(&outgoing.info)
        && junction.iter_other_roads().any(|road| !road.info.is_minor() || from.is_minor());
    !is_turn_onto_other_road
        && junction
            .iter_competing_roads()
            .all(|competitor| is_more_obvious_than(from, outgoing, competitor))
}

/// Whether `outgoing` is a more obvious continuation of `from` than `competitor` is.
fn is_more_obvious_than(
    from: &RoadInfo,
    outgoing: &ConnectedRoad,
    competitor: &ConnectedRoad,
) -> bool {
    let (to, other) = (&outgoing.info, &competitor.info);
    let is_straighter_by = |degrees: f64| {
        outgoing.deviation() < MAX_AHEAD_DEVIATION
            && competitor.deviation() > outgoing.deviation() + degrees
    };
    let is_straighter = is_straighter_by(MIN_DISTINCT_ANGLE);
    let [continues_road, competitor_continues_road] =
        [to, other].map(|road| from.is_same_road(road));
    let is_about_as_straight = outgoing.deviation() < MAX_PRIORITY_DEVIATION
        && outgoing.deviation() < competitor.deviation() + MIN_DISTINCT_ANGLE;

    if to.is_minor() != other.is_minor() && !from.is_minor() {
        return other.is_minor()
            && (continues_road || outgoing.deviation() < MAX_PRIORITY_DEVIATION);
    }
    if to.is_link() != other.is_link() && !from.is_link() {
        return if to.is_link() {
            is_straighter && !competitor_continues_road
        } else {
            is_about_as_straight
        };
    }
    // On high-speed roads, every split at a small angle needs an instruction.
    if [to, other].iter().all(|road| road.is_highway() || road.is_ramp()) {
        return is_straighter;
    }
    if competitor_continues_road && !continues_road {
        return is_straighter && to.rank <= other.rank;
    }
    // Between roads of equal rank, keeping the name is sufficient only if the roads diverge.
    match other.rank.saturating_sub(to.rank.max(from.rank)) {
        _ if is_straighter => true,
        0 => {
            continues_road
                && !competitor_continues_road
                && to.rank <= other.rank
                && is_straighter_by(if from.travel_mode == Travel::Walking { 0.0 } else { 20.0 })
        }
        1 => continues_road && is_straighter_by(0.0),
        _ => is_about_as_straight,
    }
}

/// Returns the side to merge towards, if the route joins a highway from a link at `junction`.
fn find_merge_side(junction: &Junction) -> Option<Modifier> {
    let (from, outgoing) = (&junction.from, junction.outgoing_road());
    let is_joining =
        from.is_link() && outgoing.info.is_highway() && outgoing.deviation() < MAX_AHEAD_DEVIATION;
    let is_upstream = |road: &&ConnectedRoad| {
        !road.is_open && road.info.is_highway() && road.deviation() > 180.0 - MAX_AHEAD_DEVIATION
    };
    let upstream = junction.iter_other_roads().find(is_upstream).filter(|_| is_joining)?;
    Some(if upstream.angle < 0.0 { Modifier::SlightLeft } else { Modifier::SlightRight })
}

fn is_on_ramp(from: &RoadInfo, to: &RoadInfo) -> bool {
    to.is_ramp() && !from.is_ramp() && !from.is_highway() && to.travel_mode == Travel::Driving
}

/// Whether a name change needs an instruction. A name that only ends does not, nor does a reference
/// that changes while the name stays.
fn is_name_change(from: &RoadInfo, to: &RoadInfo) -> bool {
    let has_relevant_name = to.has_name() || to.has_name_or_reference() && !from.is_highway();
    has_relevant_name
        && !from.has_same_name_or_reference(to)
        && !(to.is_highway() && from.is_same_road(to))
}

/// Iterates over the competing roads that lead ahead, if the outgoing road does too.
fn iter_competitors_ahead(junction: &Junction) -> impl Iterator<Item = &ConnectedRoad> + Clone {
    let outgoing = junction.outgoing_road();
    junction.iter_competing_roads().filter(move |competitor| {
        let is_negligible = competitor.info.is_minor() && !outgoing.info.is_minor();
        outgoing.deviation() < MAX_AHEAD_DEVIATION
            && competitor.deviation() < MAX_AHEAD_DEVIATION
            && !is_negligible
    })
}

/// Whether two roads are similar enough in class to form a fork.
fn is_similar_class(first: &RoadInfo, second: &RoadInfo) -> bool {
    let is_high_speed = |road: &RoadInfo| road.is_highway() || road.is_ramp();
    is_high_speed(first) && is_high_speed(second)
        || first.is_link() == second.is_link() && first.rank.abs_diff(second.rank) <= 1
}

/// Whether the incoming road ends at a T-junction.
fn is_end_of_road(junction: &Junction) -> bool {
    let outgoing = junction.outgoing_road();
    let is_crossing_road = |road: &ConnectedRoad| {
        (MAX_AHEAD_DEVIATION..180.0 - MAX_AHEAD_DEVIATION).contains(&road.deviation())
    };
    let is_opposite = |road: &ConnectedRoad| road.angle * outgoing.angle < 0.0;
    is_crossing_road(outgoing)
        && junction.iter_other_roads().all(|road| {
            road.deviation() >= MAX_AHEAD_DEVIATION && !junction.from.is_same_road(&road.info)
        })
        && junction.iter_other_roads().any(|road| {
            is_crossing_road(road) && is_opposite(road) && road.info.rank <= outgoing.info.rank + 2
        })
}

/// Returns the modifier that distinguishes the outgoing road from the competing roads.
fn select_modifier(junction: &Junction, maneuver: Maneuver) -> Modifier {
    let outgoing = junction.outgoing_road();
    let default_modifier = Modifier::from_angle(outgoing.angle);
    let has_competitor_on_side = |side: f64| {
        iter_competitors_ahead(junction)
            .any(|competitor| (competitor.angle - outgoing.angle) * side > 0.0)
    };
    let is_split = matches!(maneuver, Maneuver::Fork | Maneuver::OffRamp)
        || iter_competitors_ahead(junction)
            .any(|competitor| competitor.deviation() < outgoing.deviation() + 10.0);
    match (has_competitor_on_side(-1.0), has_competitor_on_side(1.0)) {
        (true, false) if is_split => return Modifier::SlightRight,
        (false, true) if is_split => return Modifier::SlightLeft,
        (true, true) if is_split => return Modifier::Straight,
        _ => {}
    }
    let same_modifier_road = junction.iter_competing_roads().find(|competitor| {
        !competitor.info.is_minor() && Modifier::from_angle(competitor.angle) == default_modifier
    });
    let angle = match (same_modifier_road, outgoing.deviation()) {
        (Some(other), deviation @ 45.0..70.0) if other.deviation() > deviation => 30.0,
        (Some(other), deviation @ 110.0..) if other.deviation() < deviation => 150.0,
        (_, deviation) => deviation,
    };
    Modifier::from_angle(angle.copysign(outgoing.angle))
}
