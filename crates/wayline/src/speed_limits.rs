//! The speed limits along a route, as their signs show them.

use rustc_hash::FxHashMap;
use wayline_costing::weighting::{Value, check_key, get_edge_value};
use wayline_costing::{Key, MILE_KM};
use wayline_graph::{DirectedEdge, Network};
use wayline_query::{EdgeSpan, QueryError, Route};

use crate::Router;

/// The tagged speed limit of a segment, for the router's vehicle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SpeedLimit {
    /// No limit is tagged.
    Unknown,
    /// The road has no limit.
    Unlimited,
    /// A limit in kilometres per hour.
    Kmh(u16),
    /// A limit in miles per hour.
    Mph(u16),
}

impl Router {
    /// Returns the speed limit from each coordinate of `route` to the next. With a time, it is the limit then.
    pub fn speed_limits(&self, route: &Route) -> Result<Vec<SpeedLimit>, QueryError> {
        self.run_query(|map| {
            self.validate_route(route)?;
            let (network, mut limits) = (&map.network, Vec::with_capacity(route.geometry.len()));
            if check_key(network, &Key::MaxspeedKmh).is_ok() {
                let (timed_limits, mut limit_cache) =
                    (self.list_timed_limits_kmh(route)?, FxHashMap::default());
                for (index, edge) in route.legs.iter().flat_map(|leg| &leg.edges).enumerate() {
                    let directed_edge = EdgeSpan::from(edge).edge;
                    let tag_set =
                        network.roads.tags.ways.get(network.roads.edges[directed_edge.edge()].way);
                    let limit = match timed_limits.get(index) {
                        Some(&Some(kmh)) => {
                            convert_limit(network, directed_edge, Value::Number(kmh))
                        }
                        _ => *limit_cache.entry((tag_set, edge.direction as u8)).or_insert_with(
                            || {
                                convert_limit(
                                    network,
                                    directed_edge,
                                    get_edge_value(network, directed_edge, &Key::MaxspeedKmh),
                                )
                            },
                        ),
                    };
                    limits.resize(edge.geometry.end - 1, limit);
                }
            }
            limits.resize(route.geometry.len() - 1, SpeedLimit::Unknown);
            Ok(limits)
        })
    }
}

/// Converts the `value` of `@maxspeed_kmh` on `edge` to the unit of its tags.
fn convert_limit(network: &Network<'_>, edge: DirectedEdge, value: Value) -> SpeedLimit {
    let (tags, way) = (&network.roads.tags, network.roads.edges[edge.edge()].way);
    let is_in_miles = |(key, value): (&str, &str)| {
        key.contains("maxspeed")
            && (value.contains("mph") || value.starts_with("GB:") || value.starts_with("UK:"))
    };
    match value {
        Value::Number(kmh) if tags.sets.iter_tags(tags.ways.get(way)).any(is_in_miles) => {
            SpeedLimit::Mph((kmh / MILE_KM).round() as u16)
        }
        Value::Number(kmh) => SpeedLimit::Kmh(kmh.round() as u16),
        Value::Text(_) => SpeedLimit::Unlimited,
        Value::Absent => SpeedLimit::Unknown,
    }
}
