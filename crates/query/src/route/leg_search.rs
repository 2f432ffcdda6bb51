//! Finds the minimum-cost legs through a list of snapped points.
//!
//! The cheapest path to a via point may arrive in the wrong direction for the next leg, or in the
//! middle of a via-way restriction. So the best leg to each edge position of a via point is kept, and
//! the next leg starts from all of them. For a time of arrival, the same runs from the last point back.

use wayline_graph::{Centiseconds, Cost, Direction, GraphKind, Network};

use super::dead_end;
use super::leg_path::{LegPath, PlannedLeg};
use super::leg_request::{LegEnd, LegRequest, LegSearch};
use crate::QueryError;
use crate::small_list::SmallList;
use crate::snap::{DirectedEdgePosition, SnappedPoint};

/// Where a route may turn round at a via point.
#[derive(Clone, Copy, PartialEq)]
enum UTurns {
    Nowhere,
    InDeadEnds,
    Anywhere,
}

/// One edge position of a point, with the cheapest known leg by which the search reaches it.
struct Visit {
    /// The position, the time there, and `cost` minus that of the cheapest visit of the same point.
    end: LegEnd,
    /// The cost of the leg, plus the `end.cost` of the visit that it starts from. Costs are relative to
    /// each point, so that a route with many legs does not overflow.
    cost: Cost,
    /// The index of the visit of the previous point, in the order of the search.
    previous_index: usize,
    /// The path of the leg, or `None` if its two points coincide.
    leg_path: Option<LegPath>,
}

/// Returns the legs of the best route through `points`.
pub fn search_legs(
    search: &mut impl LegSearch,
    points: &[SnappedPoint],
) -> Result<Vec<PlannedLeg>, QueryError> {
    let reference_point =
        points.iter().find(|point| point.required_direction.is_some()).unwrap_or(&points[0]);
    if points.iter().all(|point| point.coincides_with(reference_point)) {
        return Ok(points[1..].iter().map(|_| (Cost::ZERO, None)).collect());
    }
    let (direction, time) = search.get_start().unwrap_or((Direction::Forward, Centiseconds::ZERO));
    let leg_count = points.len() - 1;
    let to_point_index =
        |step| if direction == Direction::Forward { step } else { leg_count - step };
    let mut first_visits =
        list_visits(search, &points[to_point_index(0)], direction == Direction::Forward);
    first_visits.iter_mut().for_each(|visit| visit.end.time = time);
    let mut visits_by_step = vec![first_visits.into_vec()];

    // Every arc adds a position, so this is a lower bound on the size of the geometry.
    let mut min_arc_count = 0;
    for step in 1..=leg_count {
        let point_index = to_point_index(step);
        let leg_index = point_index.min(to_point_index(step - 1));
        let previous_visits = &visits_by_step[step - 1];
        let mut visits = list_empty_legs(
            previous_visits,
            &points[to_point_index(step - 1)],
            &points[point_index],
        );
        if visits.is_empty() {
            visits = search_step(search, points, (leg_index, direction), previous_visits)?;
        }
        let min_cost = visits.iter().map(|visit| visit.cost).min();
        let min_cost = min_cost.ok_or(QueryError::NoRoute { leg: leg_index })?;
        for visit in &mut visits {
            visit.end.cost = visit.cost.subtract_unless_overflow(min_cost);
            visit.end.time = search.add_dwell_time(point_index, visit.end.time);
        }
        let count_arcs = |visit: &Visit| visit.leg_path.as_ref().map_or(0, |path| path.arcs.len());
        min_arc_count += visits.iter().map(count_arcs).min().unwrap_or(0).saturating_sub(1);
        search.get_options().check_progress(min_arc_count)?;
        visits_by_step.push(visits);
    }

    let final_costs = visits_by_step[leg_count].iter().map(|visit| visit.cost).zip(0..);
    let (_, mut visit_index) = final_costs.min().expect("the last point has a visit");
    let mut planned_legs = Vec::with_capacity(leg_count);
    for step in (1..=leg_count).rev() {
        let Visit { cost, previous_index, leg_path, .. } =
            visits_by_step[step].swap_remove(visit_index);
        if cost == Cost::OVERFLOW {
            return Err(QueryError::Overflow);
        }
        // The first leg includes the departure penalty.
        let earlier_cost =
            if step == 1 { Cost::ZERO } else { visits_by_step[step - 1][previous_index].end.cost };
        planned_legs.push((cost - earlier_cost, leg_path));
        visit_index = previous_index;
    }
    if direction == Direction::Forward {
        planned_legs.reverse();
    }
    Ok(planned_legs)
}

/// Returns a visit without a leg for each position at which a route can start from `point`, or reach it.
fn list_visits(search: &impl LegSearch, point: &SnappedPoint, is_start: bool) -> SmallList<Visit> {
    let create_visit = |position, cost| Visit {
        end: LegEnd { position, cost, is_continued: !is_start, time: Centiseconds::ZERO },
        cost,
        previous_index: 0,
        leg_path: None,
    };
    if !is_start {
        let positions =
            DirectedEdgePosition::list_arrivals(search.get_network(), point).into_iter();
        return positions.map(|position| create_visit(position, Cost::ZERO)).collect();
    }
    let departures = DirectedEdgePosition::list_departures(search.get_network(), point).into_iter();
    let has_time = search.get_start().is_some();
    departures
        .map(|(position, penalty)| {
            create_visit(position, if has_time { Cost::ZERO } else { penalty })
        })
        .collect()
}

/// Returns the `visits` of `previous_point` that are visits of `point` too.
fn list_empty_legs(
    visits: &[Visit],
    previous_point: &SnappedPoint,
    point: &SnappedPoint,
) -> Vec<Visit> {
    let is_at_point = |(_, visit): &(usize, &Visit)| {
        previous_point.coincides_with(point)
            && point
                .required_direction
                .is_none_or(|direction| direction == visit.end.position.edge.direction())
    };
    let create_visit = |(previous_index, visit): (usize, &Visit)| Visit {
        previous_index,
        leg_path: None,
        cost: visit.end.cost,
        ..*visit
    };
    visits.iter().enumerate().filter(is_at_point).map(create_visit).collect()
}

/// Returns the visits of the point that the leg at `leg_index` leads to in `direction`.
fn search_step(
    search: &mut impl LegSearch,
    points: &[SnappedPoint],
    (leg_index, direction): (usize, Direction),
    previous_visits: &[Visit],
) -> Result<Vec<Visit>, QueryError> {
    let (network, ends) = (search.get_network(), &points[leg_index..]);
    let is_forward = direction == Direction::Forward;
    let is_first_leg = match direction {
        Direction::Forward => previous_visits.iter().all(|visit| !visit.end.is_continued),
        Direction::Backward => {
            points[1..=leg_index].iter().all(|point| point.coincides_with(&points[0]))
        }
    };
    let candidates =
        list_visits(search, &ends[usize::from(is_forward)], is_first_leg && !is_forward);
    // At the last point any edge position is acceptable, so one search covers all of them.
    let is_last_step = if is_forward { ends.len() == 2 } else { leg_index == 0 };
    let candidates_per_search = if is_last_step { candidates.len().max(1) } else { 1 };
    let request = LegRequest {
        leg_index,
        ends: [&[]; 2],
        is_on_avoided_edge: [0, 1].map(|end| {
            DirectedEdgePosition::is_on_avoided_edge(network, &ends[end], Direction::BOTH[end])
        }),
        starts_at_junction: is_first_leg
            && ends[0].junction.is_some()
            && network.get_base_weights().is_none(),
    };

    let turn_at_via_points = search.get_options().turn_at_via_points;
    let u_turns = match turn_at_via_points {
        _ if ends[0].required_direction.is_some() => UTurns::Nowhere,
        Some(true) => UTurns::Anywhere,
        None if network.metadata.graph_kind == GraphKind::NodeBased => UTurns::Anywhere,
        None if !network.weights.vehicle.is_heavy() => UTurns::InDeadEnds,
        _ => UTurns::Nowhere,
    };
    // A U-turn that is not allowed is still made if a change, a limit or the time leaves no other way to continue.
    let may_be_blocked = !network.overlay.changed.is_empty()
        || (network.weights.has_limits || search.get_start().is_some())
            && turn_at_via_points.is_none();
    let retries_with_u_turn = u_turns != UTurns::Anywhere && leg_index > 0 && may_be_blocked;
    let mut visits = Vec::new();
    for u_turns in [u_turns].into_iter().chain(retries_with_u_turn.then_some(UTurns::Anywhere)) {
        for candidates in candidates.chunks(candidates_per_search) {
            let sides = if is_forward {
                [previous_visits, candidates]
            } else {
                [candidates, previous_visits]
            };
            let (starts, start_owners) = list_starts(search.get_network(), sides[0], u_turns);
            let targets = SmallList::from_iter(sides[1].iter().map(|visit| visit.end));
            if let Some(leg) =
                search.find_leg(&LegRequest { ends: [&starts, &targets], ..request })?
            {
                let indices = [start_owners[leg.end_indices[0]], leg.end_indices[1]];
                let candidate = &candidates[indices[direction.opposite() as usize]];
                visits.push(Visit {
                    end: LegEnd { time: leg.time, ..candidate.end },
                    cost: leg.cost,
                    previous_index: indices[direction as usize],
                    leg_path: Some(leg.path),
                });
            }
        }
        if !visits.is_empty() {
            break;
        }
    }
    Ok(visits)
}

/// Returns the positions from which a leg can continue `visits`, and the index of the visit of each.
fn list_starts(
    network: &Network<'_>,
    visits: &[Visit],
    u_turns: UTurns,
) -> (SmallList<LegEnd>, SmallList<usize>) {
    let may_u_turn = |(visit, _): &(&Visit, usize)| {
        visit.end.is_continued
            && match u_turns {
                UTurns::InDeadEnds => dead_end::allows_u_turn(network, &visit.end.position),
                _ => u_turns == UTurns::Anywhere,
            }
    };
    let reversed = visits.iter().zip(0..).filter(may_u_turn).flat_map(|(visit, index)| {
        visit
            .end
            .position
            .iter_reversed(network)
            .map(move |position| (LegEnd { position, is_continued: false, ..visit.end }, index))
    });
    visits.iter().map(|visit| visit.end).zip(0..).chain(reversed).unzip()
}
