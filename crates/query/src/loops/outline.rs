//! A loop as a sequence of edges, from which it is measured and its via points are chosen.
//!
//! A *corner* is where two legs meet, and a *spur* is a detour to a via point and back.

use std::ops::Range;

use rustc_hash::FxHashMap;
use wayline_graph::{Access, DirectedEdge, EdgeId, Flags, JunctionId, Network};

use crate::stop::Node;
use crate::{LegEdge, Route, Stop};

/// The fraction of a loop's length on each side of a corner that is routed again. The draft passes an
/// arbitrary road there, which the profile may otherwise avoid.
const CORNER_FRACTION: f64 = 0.04;

struct Part {
    edge: DirectedEdge,
    /// The junction at its start, unless it starts at a stop on the edge.
    start: Option<JunctionId>,
    length_m: f64,
}

pub struct Outline {
    parts: Vec<Part>,
    /// The indices in `parts` at which a leg follows another.
    corners: Vec<usize>,
}

impl Outline {
    pub fn new(network: &Network<'_>, route: &Route) -> Self {
        let ranges = Vec::from_iter(route.legs.iter().map(|leg| 0..leg.edges.len()));
        Self::from_ranges(network, route, &ranges)
    }

    /// Returns the outline of `route` without the detour to each via point: from the first junction that
    /// the next leg also passes.
    pub fn without_spurs(network: &Network<'_>, route: &Route) -> Self {
        let mut ranges = Vec::from_iter(route.legs.iter().map(|leg| 0..leg.edges.len()));
        for (index, (leg, next_leg)) in route.legs.iter().zip(&route.legs[1..]).enumerate() {
            let next_visits = next_leg
                .edges
                .iter()
                .enumerate()
                .filter_map(|(index, edge)| Some((get_start(network, edge)?, index)));
            let next_visits = FxHashMap::from_iter(next_visits);
            let find_rejoin = |index: usize| {
                Some((index, *next_visits.get(&get_start(network, &leg.edges[index])?)?))
            };
            if let Some((end, start)) = ranges[index].clone().find_map(find_rejoin) {
                (ranges[index].end, ranges[index + 1].start) = (end, start);
            }
        }
        Self::from_ranges(network, route, &ranges)
    }

    fn from_ranges(network: &Network<'_>, route: &Route, ranges: &[Range<usize>]) -> Self {
        let (mut parts, mut corners) = (Vec::new(), Vec::new());
        for (leg, range) in route.legs.iter().zip(ranges) {
            let to_part = |edge: &LegEdge| Part {
                edge: edge.span.edge,
                start: get_start(network, edge),
                length_m: edge.distance_m,
            };
            parts.extend(leg.edges[range.clone()].iter().map(to_part));
            corners.push(parts.len());
        }
        corners.pop();
        Self { parts, corners }
    }

    pub fn get_length_m(&self) -> f64 {
        self.parts.iter().map(|part| part.length_m).sum()
    }

    /// Returns the fraction of the length that is on road which was travelled earlier.
    pub fn compute_repeated_fraction(&self, network: &Network<'_>) -> f64 {
        let mut lengths_m = FxHashMap::<EdgeId, [f64; 2]>::with_capacity_and_hasher(
            self.parts.len(),
            Default::default(),
        );
        for Part { edge, length_m, .. } in &self.parts {
            lengths_m.entry(edge.edge()).or_default()[edge.direction() as usize] += length_m;
        }
        // In whole decimetres, the sum does not depend on the order of the map.
        let get_distinct_dm = |(&edge, [forward_m, backward_m]): (&EdgeId, &[f64; 2])| {
            u64::from(
                network.roads.edges[edge]
                    .length
                    .0
                    .min((forward_m.max(*backward_m) * 10.0 + 0.5) as u32),
            )
        };
        1.0 - lengths_m.iter().map(get_distinct_dm).sum::<u64>() as f64
            / 10.0
            / self.get_length_m().max(1.0)
    }

    /// Returns the mean cost factor over that of the best quarter of the length. It is high if much of the
    /// loop is on roads that the profile avoids.
    pub fn compute_cost_factor_ratio(&self, network: &Network<'_>) -> f64 {
        /// Pushing takes about this many times as long as riding.
        const PUSHING_FACTOR: f64 = 3.0;
        let get_factor = |part: &Part| {
            let attributes = network.weights.get_attributes(part.edge);
            let factor =
                f64::from(attributes.cost_factor_percent) * f64::from(attributes.rule_cost_factor);
            (
                if attributes.flags.contains(Flags::PUSHED) {
                    factor * PUSHING_FACTOR
                } else {
                    factor
                },
                part.length_m,
            )
        };
        let (mut factors, length_m) =
            (Vec::from_iter(self.parts.iter().map(get_factor)), self.get_length_m());
        factors.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let mut remaining_m = length_m / 4.0;
        let quartile = factors.iter().find(|(_, part_m)| {
            remaining_m -= part_m;
            remaining_m < 0.0
        });
        quartile.map_or(1.0, |(factor, _)| {
            factors.iter().map(|(factor, part_m)| factor * part_m).sum::<f64>() / length_m / factor
        })
    }

    /// Returns the stops of a route from `start` that follows the outline, except around its corners.
    pub fn to_stops(&self, network: &Network<'_>, start: Stop) -> Vec<Stop> {
        let corner_m = self.get_length_m() * CORNER_FRACTION;
        let find_index = |indices: &mut dyn Iterator<Item = usize>, is_forward: bool| {
            let mut distance_m = 0.0;
            let mut candidates = indices.filter(|&index| {
                let previous_m = distance_m;
                distance_m += self.parts[index].length_m;
                (if is_forward { previous_m } else { distance_m }) >= corner_m
            });
            candidates.find(|&index| self.parts[index].start.is_some())
        };
        let bounds = Vec::from_iter(
            [0].into_iter().chain(self.corners.iter().copied()).chain([self.parts.len()]),
        );
        let mut indices = Vec::new();
        for (leg_index, (&first, &end)) in bounds.iter().zip(&bounds[1..]).enumerate() {
            let entry = find_index(&mut (first..end), true).filter(|_| leg_index > 0);
            let exit =
                find_index(&mut (first..end).rev(), false).filter(|_| end < self.parts.len());
            match (entry, exit) {
                (Some(entry), Some(exit)) if entry >= exit => indices.push((entry + exit) / 2),
                // On a leg of few edges, the corner itself must remain.
                (None, None) if leg_index > 0 && first < end => indices.push(first),
                _ => indices.extend(entry.into_iter().chain(exit)),
            }
        }
        let junctions = indices.into_iter().filter_map(|index| self.parts[index].start);
        let vias = junctions.map(|junction| Stop::from_node(network, Node::Junction(junction)));
        [start].into_iter().chain(vias).chain([start]).collect()
    }
}

fn get_start(network: &Network<'_>, edge: &LegEdge) -> Option<JunctionId> {
    edge.span.starts_at_junction.then(|| network.roads.get_start(edge.span.edge))
}

/// Returns whether `route` uses restricted or avoided roads only to leave and reach its start, and no
/// ferry. A via point would otherwise give it access that through traffic does not have.
pub fn is_through_route(network: &Network<'_>, route: &Route) -> bool {
    let edges =
        Vec::from_iter(route.legs.iter().flat_map(|leg| &leg.edges).map(|edge| edge.span.edge));
    let is_restricted = |&edge: &_| {
        network.get_access(edge) >= Access::Destination
            && network.get_access(edge) != Access::Closed
            || network.overlay.avoided.contains(edge)
    };
    let public_run_count = edges.split(is_restricted).filter(|run| !run.is_empty()).count();
    let penalty = network.metadata.scale.to_f64(Access::DESTINATION_PENALTY.0);
    let inner_legs = route.legs.get(1..route.legs.len() - 1).unwrap_or_default();
    public_run_count <= 1
        && inner_legs.iter().all(|leg| leg.cost < penalty || leg.duration_s.is_nan())
        && !edges
            .iter()
            .any(|&edge| network.weights.get_attributes(edge).class().is_ferry_or_shuttle())
}
