//! Node lookup by name or OSM id.

use wayline_query::{EdgeSpan, QueryError, Route, Stop};

use crate::Router;

impl Router {
    /// Returns the stop at the node with this `name` in an edge list, or otherwise with this OSM
    /// id. The stop is valid for this map, with or without changes, and is never snapped or moved.
    pub fn node(&self, name: impl AsRef<str>) -> Result<Stop, QueryError> {
        Ok(self.nodes(&[name])?[0])
    }

    /// Like [`Self::node`], for each of `names`.
    ///
    /// The first few calls on a map each scan it once for the ids. Later calls use an in-memory
    /// index, unless they have so many ids that a scan is faster.
    pub fn nodes(&self, names: &[impl AsRef<str>]) -> Result<Vec<Stop>, QueryError> {
        self.run_query(|map| Ok(wayline_query::resolve_node_stops(&map.network, names)?))
    }

    /// Like [`Self::nodes`], but returns `None` for each unknown name.
    pub fn find_nodes(&self, names: &[impl AsRef<str>]) -> Result<Vec<Option<Stop>>, QueryError> {
        self.run_query(|map| Ok(wayline_query::find_nodes(&map.network, names)))
    }

    /// Returns the names of the nodes along `route`, which must be from this map. Only an edge list
    /// has node names.
    pub fn node_names<'a>(&'a self, route: &'a Route) -> Result<Vec<&'a str>, QueryError> {
        self.run_query(|map| {
            self.validate_route(route)?;
            let roads = &map.network.roads;
            let edges = route
                .legs
                .iter()
                .flat_map(|leg| &leg.edges)
                .filter(|edge| EdgeSpan::from(*edge).starts_at_junction);
            let start_names = edges.filter_map(|edge| {
                roads.node_names.get(roads.get_start(EdgeSpan::from(edge).edge))
            });
            Ok(start_names
                .chain(route.waypoints.last().and_then(|waypoint| waypoint.node_name.as_deref()))
                .collect())
        })
    }
}
