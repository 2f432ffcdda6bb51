//! Finds the best path of one leg at a time.
//!
//! The best path under lower bounds is the answer if it costs no more at its real times, which is usual
//! when only conditions change. Otherwise its cost selects tighter bounds, as the potential of A*.

use wayline_graph::{Access, ArcId, Centiseconds, Cost, DirectedEdge, Direction, Metric, Network};
use wayline_search::{SearchResult, Seed, TimedCost, ZeroPotential};

use super::astar::AStarRequest;
use super::bounds::{BoundsKey, BoundsSource, PeriodBackend};
use super::clock::Clock;
use super::replay::{PathItem, replay_leg};
use super::terminals::{Terminals, get_leg_start};
use super::timeline::{Period, Timeline};
use crate::backend::{LowerBound, PathSearch};
use crate::route::{FoundLeg, LegConnectors, LegEnd, LegRequest, LegSearch};
use crate::small_list::SmallList;
use crate::{Algorithm, Backend, Observer, QueryError, RouteOptions, Scratch, Settled, Stop};

/// Periods of bounds start and end at multiples of this, so that queries share them.
const PERIOD_STEP: u32 = 30 * 60 * 100;

/// The searches for the legs of one route.
pub struct TimedLegSearch<'a> {
    pub clock: Clock<'a>,
    /// The backend of the lower bounds over the whole timeline.
    pub envelope: Backend<'a>,
    pub bounds: &'a dyn BoundsSource,
    /// The time at the end of the route at which the search starts.
    pub time: Centiseconds,
    pub stops: &'a [Stop],
    pub options: &'a RouteOptions,
    /// `options` without the time and the algorithm.
    pub static_options: &'a RouteOptions,
    pub observer: Option<Observer<'a>>,
    pub scratch: &'a mut Scratch,
    pub settled_count: usize,
    /// The last closure that was met on a path which is open at other times.
    pub closure: Option<Closure>,
}

/// A closed item of a path.
#[derive(Clone, Copy)]
pub struct Closure {
    pub leg_index: usize,
    /// The closed edge, or the edge after the prohibited turn.
    pub edge: DirectedEdge,
}

/// A path between the seeds of a leg's connectors.
struct SeedPath {
    result: SearchResult,
    arcs: Vec<ArcId>,
}

impl LegSearch for TimedLegSearch<'_> {
    fn get_network(&self) -> &Network<'_> {
        &self.envelope.map.network
    }

    fn get_options(&self) -> &RouteOptions {
        self.options
    }

    fn get_start(&self) -> Option<(Direction, Centiseconds)> {
        Some((self.clock.direction, self.time))
    }

    fn add_dwell_time(&self, point_index: usize, time: Centiseconds) -> Centiseconds {
        self.clock.advance_time(time, Centiseconds::from_seconds(self.stops[point_index].dwell_s))
    }

    fn find_leg(&mut self, request: &LegRequest<'_>) -> Result<Option<FoundLeg>, QueryError> {
        let network = &self.envelope.map.network;
        let direct = request.iter_direct_legs(network).filter_map(|leg| self.replay(request, leg));
        let direct = direct.min_by_key(|leg| leg.cost);
        let direct_cost = direct.as_ref().map_or(Cost::UNREACHED, |leg| leg.cost);
        let searched = self.search_leg(request, direct_cost)?;
        Ok(searched.filter(|leg| leg.cost < direct_cost).or(direct))
    }
}

impl TimedLegSearch<'_> {
    /// Returns the best leg through the search graph. It may be `None` if it costs `max_cost` or more.
    fn search_leg(
        &mut self,
        request: &LegRequest<'_>,
        max_cost: Cost,
    ) -> Result<Option<FoundLeg>, QueryError> {
        let envelope = self.envelope;
        let (network, connectors) =
            (&envelope.map.network, request.create_connectors(&envelope.map.network));
        let path = self.find_static_path(envelope, request, &connectors)?;
        let Some(path) = path.filter(|path| path.result.cost < max_cost) else { return Ok(None) };
        let is_dijkstra = self.options.algorithm == Some(Algorithm::Dijkstra);
        let known_cost = match self
            .replay(request, connectors.build_leg(network, path.result, path.arcs.clone()))
        {
            Some(leg) if leg.cost == path.result.cost && !is_dijkstra => return Ok(Some(leg)),
            Some(leg) => leg.cost,
            None => path.result.cost,
        };
        let terminals =
            Terminals::new(&self.clock, request, &connectors, (path.result, &path.arcs));
        let search = |this: &mut Self, bounds: Option<PeriodBackend<'_>>| {
            let ([prefix, suffix], mut arcs) = (terminals.avoided_arcs, Vec::new());
            let result = this.run_astar(bounds, &terminals, &mut arcs)?;
            let leg = result.map(|result| {
                connectors.build_leg(network, result, [prefix, &arcs, suffix].concat())
            });
            Ok(leg.and_then(|leg| this.replay(request, leg)))
        };
        if is_dijkstra || terminals.follows_avoided_edges {
            return search(self, None);
        }
        let leg = self.search_within_period(request, path.result.cost, known_cost, search)?;
        leg.map_or_else(|| search(self, Some((envelope, None))), Ok)
    }

    /// Calls `search` with the bounds over a period in which a leg of `known_cost` ends, and again if it
    /// finds a more expensive one. Returns `None` if only the envelope can prove the result.
    /// `min_cost` is the cost under the envelope.
    fn search_within_period(
        &mut self,
        request: &LegRequest<'_>,
        min_cost: Cost,
        mut known_cost: Cost,
        search: impl Fn(&mut Self, Option<PeriodBackend<'_>>) -> Result<Option<FoundLeg>, QueryError>,
    ) -> Result<Option<Option<FoundLeg>>, QueryError> {
        let (Clock { network, timeline, direction }, source) = (self.clock, self.bounds);
        // A path that costs less ends within this time, unless it avoids a penalty.
        let get_horizon = |cost: Cost| {
            let travel_cost = Centiseconds(cost.0 % Access::DESTINATION_PENALTY.0);
            round_up_duration(travel_cost.scale_by(1.0 / timeline.min_cost_factor))
        };
        let count_penalties = |cost: Cost| cost.0 / Access::DESTINATION_PENALTY.0;
        if network.metadata.metric != Metric::Time {
            return Ok(None);
        }
        loop {
            let horizon = get_horizon(known_cost);
            let key =
                BoundsKey::for_search(timeline, &self.get_period(request, horizon), direction);
            if key == BoundsKey::from_period(timeline, &Timeline::get_period()) {
                break;
            }
            let (mut leg, mut has_used_envelope) = (None, false);
            source.search_with_bounds(key, &mut |bounds| {
                let initial_count = self.settled_count;
                let tight_leg = bounds.map(|(backend, _)| self.find_tight_leg(backend, request));
                leg = match tight_leg.transpose()?.flatten() {
                    Some(leg) => Some(leg),
                    None => search(self, bounds.or(Some((self.envelope, None))))?,
                };
                has_used_envelope = bounds.is_none();
                Ok(self.settled_count - initial_count)
            })?;
            match leg {
                _ if has_used_envelope => return Ok(Some(leg)),
                Some(leg) if count_penalties(leg.cost) > count_penalties(min_cost) => break,
                Some(leg) if get_horizon(leg.cost) > horizon => known_cost = leg.cost,
                Some(_) => return Ok(Some(leg)),
                None => break,
            }
        }
        Ok(None)
    }

    /// Returns the period that a leg of up to `duration` lies in.
    fn get_period(&self, request: &LegRequest<'_>, duration: Centiseconds) -> Period {
        let times = request.ends[self.clock.direction as usize].iter().map(|end| end.time);
        let times = times.flat_map(|time| [time, self.clock.advance_time(time, duration)]);
        let (start, end) =
            (times.clone().min().unwrap_or_default(), times.max().unwrap_or_default());
        Centiseconds(start.0 - start.0 % PERIOD_STEP)
            ..=Centiseconds::from_saturating(u64::from(end.0).next_multiple_of(PERIOD_STEP.into()))
    }

    fn find_static_path(
        &mut self,
        backend: Backend<'_>,
        request: &LegRequest<'_>,
        connectors: &LegConnectors,
    ) -> Result<Option<SeedPath>, QueryError> {
        let (mut search, mut arcs) =
            (PathSearch::new(backend, self.static_options, None, self.scratch)?, Vec::new());
        let result =
            search.find_path(connectors.get_seeds(), request.is_on_avoided_edge, &mut arcs)?;
        Ok(result.map(|result| SeedPath { result, arcs }))
    }

    /// Returns the best leg under the bounds of `backend`, if its real cost is the same.
    fn find_tight_leg(
        &mut self,
        backend: Backend<'_>,
        request: &LegRequest<'_>,
    ) -> Result<Option<FoundLeg>, QueryError> {
        // Weekly speeds are almost never constant.
        if self.clock.network.weekly_speeds.is_some() {
            return Ok(None);
        }
        let network = &backend.map.network;
        let connectors = request.create_connectors(network);
        Ok(self.find_static_path(backend, request, &connectors)?.and_then(
            |SeedPath { result, arcs }| {
                self.replay(request, connectors.build_leg(network, result, arcs))
                    .filter(|leg| leg.cost == result.cost)
            },
        ))
    }

    /// Returns `leg` with its real cost and durations, unless it is closed at its time.
    fn replay(&mut self, request: &LegRequest<'_>, mut leg: FoundLeg) -> Option<FoundLeg> {
        let ends: [&LegEnd; 2] = [0, 1].map(|side| &request.ends[side][leg.end_indices[side]]);
        let label = TimedCost {
            cost: ends[0].cost + ends[1].cost,
            time: ends[self.clock.direction as usize].time.0,
        };
        let edge =
            match replay_leg(&self.clock, &mut leg.path, get_leg_start(request, ends[0]), label) {
                Ok(TimedCost { cost, time }) => {
                    return Some(FoundLeg { cost, time: Centiseconds(time), ..leg });
                }
                Err(PathItem::Turn(arc)) => self.clock.network.get_entered_edge(arc),
                Err(
                    PathItem::Edge(edge, _)
                    | PathItem::Continuation(edge, _)
                    | PathItem::Departure(edge),
                ) => edge,
            };
        self.closure = Some(Closure { leg_index: request.leg_index, edge });
        None
    }

    /// Searches with the potential of `bounds`, or else with Dijkstra's algorithm.
    fn run_astar(
        &mut self,
        bounds: Option<PeriodBackend<'_>>,
        terminals: &Terminals<'_>,
        arcs: &mut Vec<ArcId>,
    ) -> Result<Option<SearchResult>, QueryError> {
        let (clock, direction) = (self.clock, self.clock.direction);
        let start_times =
            terminals.sides[direction as usize].iter().map(|start| Centiseconds(start.label.time));
        let last_time =
            if direction == Direction::Forward { start_times.max() } else { start_times.min() };
        let warp = bounds
            .and_then(|(_, warp)| warp)
            .zip(last_time)
            .map(|(warp, time)| warp.start_at(time, clock.timeline));
        let request = AStarRequest {
            clock,
            terminals,
            prunes_queue: bounds.is_some(),
            warp,
            interrupt: &self.options.interrupt,
        };
        let observe = &mut |vertex, cost| {
            self.settled_count += 1;
            if let Some(observer) = &mut self.observer {
                observer(Settled::new(clock.network, direction, vertex, cost));
            }
        };
        let Scratch { timed_search: search, potential_caches, .. } = &mut *self.scratch;
        let Some((backend, _)) = bounds else {
            return Ok(request.find_path(search, ZeroPotential, observe, arcs)?);
        };
        let goals = terminals.sides[direction.opposite() as usize].iter();
        let goals = SmallList::from_iter(
            goals.map(|goal| Seed { vertex: goal.vertex, cost: goal.min_cost }),
        );
        let [cache, _] = potential_caches.split();
        Ok(match backend.create_lower_bound(direction, &goals, cache) {
            LowerBound::Exact(potential) => request.find_path(search, potential, observe, arcs)?,
            LowerBound::Euclidean(potential) => {
                request.find_path(search, potential, observe, arcs)?
            }
        })
    }
}

/// Rounds up to 1, 2, 3, 4, 6, 8, 12 or more times [`PERIOD_STEP`], so that few periods serve all legs.
fn round_up_duration(duration: Centiseconds) -> Centiseconds {
    let step_count = u64::from(duration.0.div_ceil(PERIOD_STEP));
    let power = step_count.next_power_of_two();
    let step_count = if power >= 4 && step_count <= power / 4 * 3 { power / 4 * 3 } else { power };
    Centiseconds::from_saturating(step_count * u64::from(PERIOD_STEP))
}
