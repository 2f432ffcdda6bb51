//! The tags and derived values along a route.

use wayline_costing::Key;
use wayline_costing::weighting::{Value, check_key, get_edge_value};
use wayline_query::{EdgeSpan, LegEdge, QueryError, Route};

use crate::Router;

/// The maximum number of keys in one request for details.
pub const MAX_DETAIL_KEYS: usize = 32;

/// A part of a route on which a key has one value.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Detail {
    /// The index in [`Route::geometry`] of the first position.
    pub first_index: usize,
    /// The index of the last position, which is the first of the next part.
    pub last_index: usize,
    /// The value.
    pub value: Value,
}

impl Router {
    /// Returns the values of `key` along `route`, which must be from this map. The key is one that a
    /// rule can use: a tag such as `surface`, or a derived key such as `@maxspeed_kmh`.
    ///
    /// ```
    /// # use wayline::{BuildOptions, Router};
    /// # let router = Router::build(["../../data/helsinki.osm.pbf"], &BuildOptions::default())?;
    /// let route = router.route((24.9384, 60.1699), (24.9510, 60.1750))?;
    /// let surfaces = router.details(&route, "surface")?;
    /// for part in &surfaces {
    ///     println!("{} to {}: {}", part.first_index, part.last_index, part.value);
    /// }
    /// assert_eq!(surfaces.last().unwrap().last_index, route.geometry.len() - 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn details(&self, route: &Route, key: &str) -> Result<Vec<Detail>, QueryError> {
        let key = self.parse_key(key)?;
        self.run_query(|map| {
            self.validate_route(route)?;
            let mut details = Vec::<Detail>::new();
            let mut push = |first_index, last_index, value| match details.last_mut() {
                Some(previous) if previous.value == value => previous.last_index = last_index,
                _ => details.push(Detail { first_index, last_index, value }),
            };
            let timed_limits = if key == Key::MaxspeedKmh {
                self.list_timed_limits_kmh(route)?
            } else {
                Vec::new()
            };
            let edges = route.legs.iter().flat_map(|leg| &leg.edges).enumerate();
            for (index, edge) in edges.filter(|(_, edge)| edge.geometry.len() > 1) {
                let (first_index, last_index) = (edge.geometry.start, edge.geometry.end - 1);
                match timed_limits.get(index) {
                    Some(Some(kmh)) => push(first_index, last_index, Value::Number(kmh.round())),
                    _ if key == Key::SlopePercent => (first_index..last_index).for_each(|index| {
                        push(
                            index,
                            index + 1,
                            Value::from_slope(route.get_slope(index).unwrap_or(f64::NAN)),
                        )
                    }),
                    _ => push(
                        first_index,
                        last_index,
                        get_edge_value(&map.network, EdgeSpan::from(edge).edge, &key),
                    ),
                }
            }
            Ok(details)
        })
    }

    /// Returns the value of `key` on one `edge` of a route from this map.
    pub fn edge_value(&self, edge: &LegEdge, key: &str) -> Result<Value, QueryError> {
        let (key, directed_edge) = (self.parse_key(key)?, EdgeSpan::from(edge).edge);
        self.run_query(|map| {
            self.validate_way(directed_edge.edge(), edge.way_id)?;
            Ok(get_edge_value(&map.network, directed_edge, &key))
        })
    }

    /// Returns the error that [`Self::details`] would give for any of `keys`, or for their number.
    pub fn check_detail_keys(&self, keys: &[impl AsRef<str>]) -> Result<(), QueryError> {
        if keys.len() > MAX_DETAIL_KEYS {
            let message =
                format!("`details` has {} keys; give at most {MAX_DETAIL_KEYS}", keys.len());
            return Err(QueryError::BadRequest(message));
        }
        keys.iter().try_for_each(|key| self.parse_key(key.as_ref()).map(drop))
    }

    fn parse_key(&self, text: &str) -> Result<Key, QueryError> {
        let network = &self.map().network;
        let key = Key::parse(text).and_then(|key| match key {
            Key::SlopePercent if network.roads.elevations.is_none() => {
                Err(format!("the map has no {key}; build it with `elevation`"))
            }
            key => check_key(network, &key).map(|()| key),
        });
        key.map_err(|cause| QueryError::BadRequest(format!("cannot use `details`: {cause}")))
    }
}
