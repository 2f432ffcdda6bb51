//! The cost and duration of an edge or a turn at a time.

use wayline_graph::{
    Access, ArcId, Centiseconds, Cost, DirectedEdge, Direction, EdgeVariant, Id, JunctionId,
    Network, VertexId, prefetch,
};
use wayline_search::TimedCost;

use super::speed::SpeedFunction;
use super::timeline::Timeline;

/// The fractions at which the whole of an edge starts and ends.
pub const WHOLE_EDGE: [f64; 2] = [0.0, 1.0];

/// The weight of an edge or a turn for one traveller.
#[derive(Clone, Copy, Debug, Default)]
pub struct Traversal {
    pub cost: Cost,
    pub duration: Centiseconds,
}

/// A network over time, as a search sees it.
#[derive(Clone, Copy)]
pub struct Clock<'a> {
    /// The network, with the weights that apply without a time.
    pub network: &'a Network<'a>,
    /// What changes on it.
    pub timeline: &'a Timeline,
    /// `Forward` if time runs on from a departure, and `Backward` if back from an arrival. Each method
    /// takes the time at which a search in this direction reaches an edge or a turn.
    pub direction: Direction,
}

/// A clock, and the time at which a search on it starts.
pub type ClockTime<'a> = (Clock<'a>, Centiseconds);

impl Clock<'_> {
    /// Returns the time at the other end of something that takes `duration`.
    #[inline(always)]
    pub(crate) fn advance_time(&self, time: Centiseconds, duration: Centiseconds) -> Centiseconds {
        if self.direction == Direction::Forward { time + duration } else { time - duration }
    }

    /// Returns `label`, extended by `traversal`.
    #[inline(always)]
    pub(crate) fn extend_label(&self, label: TimedCost, traversal: Traversal) -> TimedCost {
        let time = self.advance_time(Centiseconds(label.time), traversal.duration);
        TimedCost { cost: label.cost + traversal.cost, time: time.0 }
    }

    /// Returns the weight of `edge` between two `fractions` of its length, or `None` if it is closed
    /// when the traveller enters that part.
    #[inline(always)]
    pub(crate) fn traverse_edge(
        &self,
        edge: DirectedEdge,
        fractions: [f64; 2],
        time: Centiseconds,
    ) -> Option<Traversal> {
        let traversal = self.continue_on_edge(edge, fractions, time);
        let entry_time =
            if self.direction == Direction::Forward { time } else { time - traversal.duration };
        let is_open = self.get_variant(edge, entry_time).attributes.access() != Access::Closed;
        (is_open && !self.network.overlay.closed.contains(edge)).then_some(traversal)
    }

    /// Like [`Self::traverse_edge`], for a traveller who is already on the edge.
    #[inline(always)]
    pub(crate) fn continue_on_edge(
        &self,
        edge: DirectedEdge,
        fractions: [f64; 2],
        time: Centiseconds,
    ) -> Traversal {
        let mut traversal =
            self.compute_traversal(edge, &self.get_variant(edge, time), fractions, time);
        if self.direction == Direction::Backward && self.is_timed(edge) {
            traversal = self.find_entry(edge, fractions, time, traversal);
        }
        Traversal { cost: self.network.apply_avoidance(edge, traversal.cost), ..traversal }
    }

    /// Returns the weight of `edge` at the entry that leaves it at `exit_time`, given its `exit_weight`.
    #[cold]
    fn find_entry(
        &self,
        edge: DirectedEdge,
        fractions: [f64; 2],
        exit_time: Centiseconds,
        exit_weight: Traversal,
    ) -> Traversal {
        let get_entry_weight = |weight: Traversal| {
            self.compute_traversal(
                edge,
                &self.get_variant(edge, exit_time - weight.duration),
                fractions,
                exit_time,
            )
        };
        // After a speed limit drops, no entry leaves at some times. The longer duration is never late.
        let weight = get_entry_weight(exit_weight);
        std::cmp::max_by_key(weight, get_entry_weight(weight), |weight| weight.duration)
    }

    /// Returns the weight of the turn of `arc`, or `None` if it is prohibited.
    #[inline(always)]
    pub(crate) fn traverse_turn(&self, arc: ArcId, time: Centiseconds) -> Option<Traversal> {
        let (turns, mut turn) =
            (&self.timeline.conditions.turns, self.network.weights.turns.get(arc));
        if let Some(timed_turn) = turns.get(arc, time) {
            turn = timed_turn;
            if self.direction == Direction::Backward {
                // A prohibited turn has no delay, so take that of a moment at which it is permitted.
                let delay = turns
                    .reduce(arc, &Timeline::get_period(), |a, b| if a.is_open() { a } else { b })?
                    .delay;
                turn = turns.get(arc, time - delay)?;
                turns.get(arc, time - turn.delay).filter(|turn| turn.is_open())?;
            }
        }
        turn.is_open().then_some(Traversal { cost: turn.cost, duration: turn.delay })
    }

    /// Returns the penalty for starting from `junction` on `edge` at `time`.
    pub(crate) fn get_departure_penalty(
        &self,
        junction: JunctionId,
        edge: DirectedEdge,
        time: Centiseconds,
    ) -> Cost {
        let get_access = |edge| self.get_variant(edge, time).attributes.access();
        self.network.find_node_access(junction, get_access).get_entry_penalty(get_access(edge))
    }

    /// Prefetches what the outgoing arcs of `vertex` need.
    #[inline(always)]
    pub(crate) fn prefetch_arcs(&self, vertex: VertexId) {
        let network = self.network;
        network.search.heads.prefetch_list(vertex);
        network.prefetch_weights(vertex);
        if let Some(speeds) = &network.weekly_speeds {
            prefetch(&speeds.edges, vertex.index());
            prefetch(&network.roads.edges, vertex.index() / 2);
        }
    }

    /// Whether a condition closes `edge` at some times, and not at others.
    pub(super) fn closes_at_times(&self, edge: DirectedEdge) -> bool {
        let (edges, period) = (&self.timeline.conditions.edges, &Timeline::get_period());
        let get_access = |variant: &EdgeVariant| variant.attributes.access();
        let [min, max] = [std::cmp::min_by_key, std::cmp::max_by_key]
            .map(|select| edges.reduce(edge, period, |a, b| select(a, b, get_access)));
        min.zip(max).is_some_and(|(min, max)| {
            get_access(&min) < Access::Closed && get_access(&max) == Access::Closed
        })
    }

    /// Returns the speed limit in km/h that a condition sets for `edge` at `time`, if any.
    pub fn find_timed_limit_kmh(&self, edge: DirectedEdge, time: Centiseconds) -> Option<f64> {
        let kmh = self.timeline.conditions.edges.get(edge, time)?.attributes.vehicle_max_kmh;
        let static_kmh = self.network.weights.get_attributes(edge).vehicle_max_kmh;
        (kmh != static_kmh && kmh.is_finite()).then_some(kmh.into())
    }

    /// Whether a condition changes the weight of `edge`.
    #[inline(always)]
    pub(crate) fn is_timed(&self, edge: DirectedEdge) -> bool {
        self.timeline.conditions.edges.ids().contains(edge)
    }

    /// Returns the weight that `edge` has when it is entered at `time`, at the profile's speed.
    #[inline(always)]
    pub(crate) fn get_variant(&self, edge: DirectedEdge, time: Centiseconds) -> EdgeVariant {
        let timed = self.timeline.conditions.edges.get(edge, time);
        timed.copied().unwrap_or_else(|| self.network.weights.get_variant(edge))
    }

    #[inline(always)]
    fn compute_traversal(
        &self,
        edge: DirectedEdge,
        variant: &EdgeVariant,
        fractions @ [start, end]: [f64; 2],
        time: Centiseconds,
    ) -> Traversal {
        let (network, attributes) = (self.network, &variant.attributes);
        let get_length = || network.roads.edges[edge.edge()].length;
        match SpeedFunction::new(network, self.timeline, edge, variant) {
            Ok(speed) => {
                // A weekly speed sets the edge's duration, and its slopes how that is distributed.
                let duration_fraction = match fractions {
                    WHOLE_EDGE => 1.0,
                    _ => {
                        network.to_profile_duration_fraction(edge, end)
                            - network.to_profile_duration_fraction(edge, start)
                    }
                };
                let duration = speed.compute_duration(duration_fraction, time, self.direction);
                let get_length = || get_length().scale_by(end - start);
                Traversal {
                    cost: network.compute_travel_cost(attributes, || duration, get_length),
                    duration,
                }
            }
            Err(duration) => {
                let cost = network.compute_travel_cost(attributes, || duration, get_length);
                if fractions == WHOLE_EDGE {
                    return Traversal { cost, duration };
                }
                // These round as the connectors of a static search do, so that the two agree exactly.
                let [start_cost, end_cost] = fractions
                    .map(|fraction| cost.scale_by(network.to_cost_fraction(edge, fraction)));
                let [start_time, end_time] = fractions.map(|fraction| {
                    duration.scale_by(network.to_duration_fraction(edge, fraction))
                });
                Traversal { cost: end_cost - start_cost, duration: end_time - start_time }
            }
        }
    }
}
