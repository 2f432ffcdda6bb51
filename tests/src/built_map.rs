//! A built ASCII map, whose queries and results use node names.

use tempfile::TempDir;
use wayline::{
    BuildOptions, Changes, LonLat, QueryError, Report, Route, RouteOptions, Router, SnapOptions,
};

use crate::{AsciiMap, compute_checked_route, parse_profile, sphere};

/// The result of [`BuiltMap::get_node_path`] when there is no route between the stops.
pub const NO_ROUTE: &str = "no route";

/// A built [`AsciiMap`]. All its routes are verified by [`compute_checked_route`].
pub struct BuiltMap {
    /// The router opened from the built file.
    pub router: Router,
    /// Counts of the objects that the build read, kept and skipped.
    pub report: Report,
    /// The options for all route queries.
    pub options: RouteOptions,
    ascii_map: AsciiMap,
    _directory: TempDir,
}

impl BuiltMap {
    pub(crate) fn new(ascii_map: AsciiMap, options: &BuildOptions) -> Self {
        let (router, summary, _directory) = ascii_map.osm.build(options);
        Self {
            router,
            report: summary.report,
            options: RouteOptions::default(),
            ascii_map,
            _directory,
        }
    }

    /// Returns this map with `changes` applied.
    #[track_caller]
    pub fn with_changes(self, changes: Changes) -> Self {
        Self { router: self.router.with_changes(&changes).unwrap(), ..self }
    }

    /// Returns this map with the profile in `toml` applied.
    #[track_caller]
    pub fn with_profile(self, toml: &str) -> Self {
        Self { router: self.router.with_profile(&parse_profile(toml)).unwrap(), ..self }
    }

    /// Resets `options` to the defaults with `snap_options`.
    pub fn set_snap_options(&mut self, snap_options: SnapOptions) {
        self.options = RouteOptions::default().snapping(snap_options);
    }

    /// Returns the route through `stops`, which has one node name per stop.
    pub fn query_route(&self, stops: &str) -> Result<Route, QueryError> {
        let points: Vec<_> = stops.chars().map(|stop| self.ascii_map.get_position(stop)).collect();
        compute_checked_route(&self.router, &points, &self.options)
    }

    /// Returns the names of `stops` and the nodes between them in travel order, or [`NO_ROUTE`].
    #[track_caller]
    pub fn get_node_path(&self, stops: &str) -> String {
        let route = match self.query_route(stops) {
            Err(error) if error.is_no_route() => return NO_ROUTE.into(),
            result => result.unwrap(),
        };
        let mut node_path = String::from(&stops[..1]);
        for (leg, stop) in route.legs.iter().zip(stops.chars().skip(1)) {
            let mut points: Vec<_> = (leg.edges.iter())
                .flat_map(|edge| edge.geometry.clone().skip(1).map(|index| (edge.way_id, index)))
                .collect();
            points.pop();
            node_path.extend(
                points
                    .into_iter()
                    .map(|(way_id, index)| self.find_node_name(way_id, route.geometry[index])),
            );
            node_path.push(stop);
        }
        node_path
    }

    /// Asserts that each of `paths`, such as `abc cba`, is the route from its first to its last
    /// node.
    #[track_caller]
    pub fn assert_routes(&self, paths: &str) {
        for path in paths.split_whitespace() {
            assert_eq!(
                self.get_node_path(&format!("{}{}", &path[..1], &path[path.len() - 1..])),
                path
            );
        }
    }

    /// Returns the duration of the route through `stops`, in seconds.
    #[track_caller]
    pub fn get_duration_s(&self, stops: &str) -> f64 {
        self.query_route(stops).unwrap().duration_s
    }

    /// Returns the length of the route through `stops`, in metres.
    #[track_caller]
    pub fn get_distance_m(&self, stops: &str) -> f64 {
        self.query_route(stops).unwrap().distance_m
    }

    /// Returns the name of the node of `way_id` at `position`, or `?` if there is none.
    fn find_node_name(&self, way_id: i64, position: LonLat) -> char {
        let osm = &self.ascii_map.osm;
        let is_at_position = |id: &&i64| {
            osm.nodes
                .get(id)
                .is_some_and(|node| sphere::compute_distance_m(node.0, position) < 0.01)
        };
        osm.ways[&way_id].0.iter().find(is_at_position).map_or('?', |&id| char::from(id as u8))
    }
}
