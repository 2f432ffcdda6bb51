//! Per-segment annotations of a leg: distance, duration, cost and OSM ids.

use wayline_graph::{Direction, Metric, Network};
use wayline_query::{EdgeSpan, Leg, LegEdge, Route};

/// The part of a route between two consecutive coordinates of its geometry.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Segment {
    /// The length, in metres.
    pub distance_m: f64,
    /// The travel time in seconds, excluding turn time.
    pub duration_s: f64,
    /// The cost, excluding turn costs and penalties for entering restricted roads.
    pub cost: f64,
    /// The OSM id of the segment's way.
    pub way_id: i64,
    /// The OSM ids of the nodes at or beyond its two ends, in the order of travel.
    pub nodes: [i64; 2],
    /// Whether the duration comes from a current speed instead of the profile.
    pub has_current_speed: bool,
}

/// Returns the segments of `leg`, which must belong to `route`.
pub fn build_segments(network: &Network<'_>, route: &Route, leg: &Leg) -> Vec<Segment> {
    let (mut segments, mut nodes) = (Vec::with_capacity(leg.geometry.len()), Vec::new());
    for edge in &leg.edges {
        nodes.clear();
        nodes.extend(network.roads.iter_node_ids(EdgeSpan::from(edge).edge.edge()));
        if edge.direction == Direction::Backward {
            nodes.reverse();
        }
        let (first_index, geometry) = (segments.len(), &route.geometry[edge.geometry.clone()]);
        segments.extend(
            geometry
                .windows(2)
                .zip(nodes.windows(2).skip(EdgeSpan::from(edge).skipped_segment_count))
                .map(|(coordinates, nodes)| Segment {
                    distance_m: coordinates[0].distance_m(coordinates[1]),
                    way_id: edge.way_id,
                    nodes: [nodes[0], nodes[1]],
                    ..Segment::default()
                }),
        );

        distribute_edge_totals(network, route, edge, &mut segments[first_index..]);
    }
    segments
}

/// Returns the distance and the duration from the start of `route` to each of its coordinates.
pub(crate) fn build_segment_totals(network: &Network<'_>, route: &Route) -> Vec<[f64; 2]> {
    let (mut totals, mut sum) = (vec![[0.0; 2]], [0.0; 2]);
    for leg in &route.legs {
        let mut segments = build_segments(network, route, leg).into_iter();
        for edge in &leg.edges {
            sum[1] += edge.turn_s;
            for segment in segments.by_ref().take(edge.geometry.len() - 1) {
                sum = [sum[0] + segment.distance_m, sum[1] + segment.duration_s];
                totals.push(sum);
            }
        }
    }
    totals.resize(route.geometry.len(), sum);
    totals
}

/// Distributes the distance, duration and cost of `edge` over its `segments`, whose `distance_m` must
/// hold their geometric lengths. Totals exist only per edge, so this makes the segments sum to the route.
fn distribute_edge_totals(
    network: &Network<'_>,
    route: &Route,
    edge: &LegEdge,
    segments: &mut [Segment],
) {
    let stored_segments = network.speeds.get_segments(EdgeSpan::from(edge).edge);
    let has_edge_speed = network.speeds.contains(EdgeSpan::from(edge).edge);
    let slope_model = network.weights.get_attributes(EdgeSpan::from(edge).edge).slope_model;
    for (offset, segment) in segments.iter_mut().enumerate() {
        let slope = (slope_model.is_active() && !has_edge_speed)
            .then(|| route.get_slope(edge.geometry.start + offset));
        let slope_factor = slope.flatten().map(|slope| slope_model.compute_speed_factor(slope));
        let index = EdgeSpan::from(edge).skipped_segment_count + offset;
        // Only the ratios of these durations matter, so a uniform speed can use any constant.
        let (seconds_per_m, has_current_speed) = stored_segments.get(index).map_or(
            (slope_factor.unwrap_or(1.0).recip(), has_edge_speed),
            |stored_segment| {
                let inverse_speed = if stored_segment.length_m > 0.0 {
                    stored_segment.duration_s / stored_segment.length_m
                } else {
                    0.0
                };
                (inverse_speed.into(), stored_segment.has_current_speed != 0)
            },
        );
        segment.duration_s = segment.distance_m * seconds_per_m;
        segment.has_current_speed = has_current_speed;
    }

    let length_sum: f64 = segments.iter().map(|segment| segment.distance_m).sum();
    let duration_sum: f64 = segments.iter().map(|segment| segment.duration_s).sum();
    let uniform_fraction = 1.0 / segments.len() as f64;
    let compute_fraction =
        |part: f64, sum: f64| if sum > 0.0 { part / sum } else { uniform_fraction };
    let cost = compute_edge_cost(network, edge, 0.0);
    let duration_share = network.get_duration_cost_fraction(EdgeSpan::from(edge).edge);
    for segment in segments {
        let length_fraction = compute_fraction(segment.distance_m, length_sum);
        let duration_fraction = compute_fraction(segment.duration_s, duration_sum);
        segment.distance_m = length_fraction * edge.distance_m;
        segment.duration_s = duration_fraction * (edge.duration_s - edge.turn_s);
        segment.cost =
            cost * (duration_share * duration_fraction + (1.0 - duration_share) * length_fraction);
    }
}

/// Returns the cost of traversing `edge` after a turn that takes `turn_s` seconds.
pub(crate) fn compute_edge_cost(network: &Network<'_>, edge: &LegEdge, turn_s: f64) -> f64 {
    let attributes = network.weights.get_attributes(EdgeSpan::from(edge).edge);
    let rule_factor = f64::from(attributes.rule_cost_factor);
    match network.metadata.metric {
        Metric::Time => {
            let cost_factor = f64::from(attributes.cost_factor_percent) / 100.0 * rule_factor;
            // A metre is 10 decimetres, and a second 100 cost units.
            let distance_cost = edge.distance_m * network.weights.cost_per_decimetre / 10.0;
            (edge.duration_s - edge.turn_s) * cost_factor + distance_cost + turn_s
        }
        Metric::Weight => {
            let edge_length_m =
                network.get_duration_distance(EdgeSpan::from(edge).edge).distance.metres();
            network.roads.weights[EdgeSpan::from(edge).edge]
                * if edge_length_m > 0.0 { edge.distance_m / edge_length_m } else { 1.0 }
        }
        _ => edge.distance_m * rule_factor,
    }
}
