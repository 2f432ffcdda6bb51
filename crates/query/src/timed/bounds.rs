//! Static weights that are lower bounds over a period, or exact at one time.
//!
//! A hierarchy can be customized for them. It then gives potentials to time-dependent searches, or
//! answers matrices for one time.

use rayon::prelude::*;
use wayline_graph::{
    Access, ArcId, AttributeTable, AttributesId, BitSet, Centiseconds, CurrentSpeeds, DirectedEdge,
    Direction, EdgeVariant, GraphKind, Id, Network, TooLarge, TurnWeight, Weights,
    inherit_corruption_handler,
};

use super::speed::{MAX_SCANNED_KNOTS, SpeedFunction};
use super::timeline::{KNOT_INTERVAL, Period, Timeline};
use super::warp::TimeWarp;
use crate::{Backend, QueryError};

/// Identifies a set of bounds on one timeline. Periods with the same conditions and speeds have the
/// same key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BoundsKey {
    /// The first and the last breakpoint of conditions that apply.
    breakpoints: [Centiseconds; 2],
    /// The first and the last knot of speeds that apply.
    knots: [usize; 2],
    /// Whether the weights are for static queries at one time.
    is_snapshot: bool,
    /// The direction of the searches, if the bounds may be warped for them.
    warp_direction: Option<Direction>,
}

impl BoundsKey {
    /// Returns the key of lower bounds over `period`.
    pub fn from_period(timeline: &Timeline, period: &Period) -> Self {
        let times = [*period.start(), *period.end()];
        let knots = [times[0].0 / KNOT_INTERVAL, times[1].0.div_ceil(KNOT_INTERVAL)];
        let find_breakpoint = |time| {
            let count = timeline.breakpoints.partition_point(|&breakpoint| breakpoint <= time);
            timeline.breakpoints[..count].last().copied().unwrap_or_default()
        };
        Self {
            breakpoints: times.map(find_breakpoint),
            knots: knots.map(|knot| timeline.to_distinct_knot(knot as usize)),
            is_snapshot: false,
            warp_direction: None,
        }
    }

    /// Like [`Self::from_period`], for searches in `direction` only.
    pub(super) fn for_search(timeline: &Timeline, period: &Period, direction: Direction) -> Self {
        let key = Self::from_period(timeline, period);
        let may_warp =
            !timeline.week_knots.is_empty() && key.knots[1] - key.knots[0] < MAX_SCANNED_KNOTS;
        Self { warp_direction: may_warp.then_some(direction), ..key }
    }

    /// Returns the key of the conditions at `time`, and the speeds at the nearest knot.
    pub fn from_time(timeline: &Timeline, time: Centiseconds) -> Self {
        let knot =
            timeline.to_distinct_knot(((time.0 + KNOT_INTERVAL / 2) / KNOT_INTERVAL) as usize);
        Self { knots: [knot; 2], is_snapshot: true, ..Self::from_period(timeline, &(time..=time)) }
    }
}

/// The backend of the bounds over a period, and their warp.
pub type PeriodBackend<'a> = (Backend<'a>, Option<&'a TimeWarp>);

/// Provides the backends of lower bounds, which are too slow to compute for each query.
pub trait BoundsSource {
    /// Calls `search` with the backend of the bounds at `key`, or with `None` if those are not worth
    /// computing yet. `search` returns the number of vertices that it settled.
    fn search_with_bounds(
        &self,
        key: BoundsKey,
        search: &mut dyn FnMut(Option<PeriodBackend<'_>>) -> Result<usize, QueryError>,
    ) -> Result<(), QueryError>;
}

/// The parts of a network that bounds replace. `None` means unchanged.
pub struct Bounds {
    /// The weights with the best variant of each edge and turn.
    pub weights: Option<Weights<'static>>,
    /// The minimum durations.
    pub speeds: Option<CurrentSpeeds<'static>>,
    /// The warp of `speeds`.
    pub warp: Option<TimeWarp>,
    /// The edges whose arcs may have changed, unless that is most of them.
    pub dirty_edges: Option<BitSet<'static, DirectedEdge>>,
}

/// Computes the bounds of `network` at `key`, in the current rayon pool.
pub fn compute_bounds(
    network: &Network<'_>,
    timeline: &Timeline,
    key: BoundsKey,
) -> Result<Bounds, TooLarge> {
    let mut dirty_edges = timeline.conditions.edges.ids().clone();
    let weights = (!timeline.conditions.is_empty())
        .then(|| compute_weights(network, timeline, key, &mut dirty_edges))
        .transpose()?;
    let knots = key.knots[0]..=key.knots[1];
    let warp = key
        .warp_direction
        .and_then(|direction| TimeWarp::new(network, timeline, knots.clone(), direction));
    let has_durations = timeline.has_varying_speeds() || !network.speeds.durations.is_empty();
    let speeds = has_durations.then(|| {
        let weights = weights.as_ref().unwrap_or(&network.weights);
        let compute_duration = |index| {
            let edge = DirectedEdge::from_index(index);
            SpeedFunction::new(network, timeline, edge, &weights.get_variant(edge)).map_or_else(
                |duration| duration,
                |speed| speed.compute_min_duration(knots.clone(), warp.as_ref()),
            )
        };
        let edges = (0..network.roads.edges.len() * 2).into_par_iter().with_min_len(1 << 14);
        let durations: Vec<_> = edges.map(inherit_corruption_handler(compute_duration)).collect();
        // An edge whose speed varies over time has one speed along its length.
        let is_constant =
            |edge| SpeedFunction::new(network, timeline, edge, &weights.get_variant(edge)).is_err();
        let segments =
            network.speeds.segments.iter().copied().filter(|segment| is_constant(segment.edge));
        CurrentSpeeds {
            durations: durations.into(),
            segments: segments.collect(),
            ..Default::default()
        }
    });
    timeline.live_speeds.iter().for_each(|live| dirty_edges.insert_all(&live.edges));
    Ok(Bounds {
        weights,
        speeds,
        warp,
        dirty_edges: network.weekly_speeds.is_none().then_some(dirty_edges),
    })
}

/// Returns the weights of `network` with the best variants at `key`, and adds the edges of the turns that
/// may differ to `dirty_edges`.
fn compute_weights(
    network: &Network<'_>,
    Timeline { conditions, .. }: &Timeline,
    key: BoundsKey,
    dirty_edges: &mut BitSet<'static, DirectedEdge>,
) -> Result<Weights<'static>, TooLarge> {
    let (period, mut weights) =
        (key.breakpoints[0]..=key.breakpoints[1], network.weights.to_static_without_turns());
    let select_cheaper = |a, b| {
        std::cmp::min_by_key(a, b, |turn: &TurnWeight| (turn.cost, *turn == TurnWeight::CLOSED))
    };
    let mut turns = Vec::new();
    for arc in conditions.turns.ids().iter() {
        turns.extend(conditions.turns.reduce(arc, &period, select_cheaper).map(|turn| (arc, turn)));
        dirty_edges.insert(network.get_arc_edge(network.get_tail(arc), arc));
    }

    let (mut added, first_id) = (AttributeTable::default(), weights.attributes.len());
    for edge in conditions.edges.ids().iter() {
        let get_bound = |edge| conditions.edges.reduce(edge, &period, EdgeVariant::min);
        let variants = Direction::BOTH
            .map(|direction| edge.edge().directed(direction))
            .map(|edge| get_bound(edge).unwrap_or(network.weights.get_variant(edge)));
        let attributes = variants.map(|variant| variant.attributes);
        let id = AttributesId::from_index(first_id + added.intern(attributes).index());
        let weight = &mut weights.edges.to_mut()[edge.edge().index()];
        (weight.durations, weight.attributes) = (variants.map(|variant| variant.duration), id);
        // An edge that is usable without a time stays so, and a point on it does not snap far away.
        if attributes.iter().any(|direction| direction.is_open_to_any_vehicle()) {
            weights.unusable_edges.remove(edge.edge());
        }
        let is_closed = attributes[edge.direction() as usize].access() == Access::Closed;
        if key.is_snapshot && is_closed && network.metadata.graph_kind == GraphKind::EdgeBased {
            let arcs = network
                .search
                .iter_edge_vertices(edge)
                .flat_map(|tail| network.search.heads.get_range(tail));
            turns.extend(arcs.map(|arc| (ArcId::from_index(arc), TurnWeight::CLOSED)));
        }
    }
    weights.attributes.to_mut().extend(added.pairs);
    weights.turns = network.weights.turns.with_turns(turns.into_iter())?;
    Ok(weights)
}
