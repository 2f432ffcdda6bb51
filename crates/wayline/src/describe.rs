//! Details that are computed on request: steps, segments and node ids.

use wayline_graph::Network;
use wayline_guidance::{Segment, Step, StepOptions};
use wayline_query::retime::{has_current_durations, retime_route};
use wayline_query::{Leg, QueryError, Route, SegmentId, Waypoint};

use crate::Router;
use crate::validate::create_wrong_map_error;

impl Router {
    /// Returns the turn-by-turn steps of each leg of `route`, which must be from this map. Their durations
    /// are this router's, unless the route has a time.
    ///
    /// ```
    /// # use wayline::{BuildOptions, Maneuver, Router};
    /// # let router = Router::build(["../../data/helsinki.osm.pbf"], &BuildOptions::default())?;
    /// let route = router.route((24.9384, 60.1699), (24.9510, 60.1750))?;
    /// let legs = router.steps(&route)?;
    /// for step in &legs[0] {
    ///     println!("{step}, for {} m", step.distance_m);
    /// }
    /// assert_eq!(legs[0][0].maneuver, Maneuver::Depart);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn steps(&self, route: &Route) -> Result<Vec<Vec<Step<'_>>>, QueryError> {
        self.steps_with(route, &StepOptions::default())
    }

    /// Like [`Self::steps`], with a language, voice instructions or banners.
    pub fn steps_with(
        &self,
        route: &Route,
        options: &StepOptions,
    ) -> Result<Vec<Vec<Step<'_>>>, QueryError> {
        (0..route.legs.len())
            .map(|leg_index| self.leg_steps_with(route, leg_index, options))
            .collect()
    }

    /// Like [`Self::steps`], for the leg at `leg_index` only.
    pub fn leg_steps(&self, route: &Route, leg_index: usize) -> Result<Vec<Step<'_>>, QueryError> {
        self.leg_steps_with(route, leg_index, &StepOptions::default())
    }

    /// Like [`Self::steps_with`], for the leg at `leg_index` only.
    pub fn leg_steps_with(
        &self,
        route: &Route,
        leg_index: usize,
        options: &StepOptions,
    ) -> Result<Vec<Step<'_>>, QueryError> {
        self.describe_leg(route, leg_index, |network, route, leg| {
            wayline_guidance::build_steps(network, route, leg, options)
        })
    }

    /// Returns, for each leg of `route`, one segment per pair of consecutive positions in its
    /// geometry. `route` must be from this map.
    pub fn segments(&self, route: &Route) -> Result<Vec<Vec<Segment>>, QueryError> {
        (0..route.legs.len()).map(|leg_index| self.leg_segments(route, leg_index)).collect()
    }

    /// Like [`Self::segments`], for the leg at `leg_index` only.
    pub fn leg_segments(
        &self,
        route: &Route,
        leg_index: usize,
    ) -> Result<Vec<Segment>, QueryError> {
        self.describe_leg(route, leg_index, wayline_guidance::build_segments)
    }

    /// Returns the OSM ids of the nodes before and after `waypoint`, in way order. `waypoint` must
    /// be from this map.
    pub fn nodes_beside(&self, waypoint: &Waypoint) -> Result<[i64; 2], QueryError> {
        let SegmentId { edge, index: segment_index } = waypoint.into();
        self.run_query(|map| {
            self.validate_way(edge, waypoint.way_id)?;
            let mut nodes = map.network.roads.iter_node_ids(edge).skip(segment_index);
            nodes.next().zip(nodes.next()).map(<[i64; 2]>::from).ok_or_else(create_wrong_map_error)
        })
    }

    fn describe_leg<'a, T>(
        &'a self,
        route: &Route,
        leg_index: usize,
        describe: impl Fn(&'a Network<'a>, &Route, &Leg) -> T,
    ) -> Result<T, QueryError> {
        if self.map().network.metadata.bbox.is_none() {
            let message = "a network without coordinates has no directions; build it with `nodes`";
            return Err(QueryError::BadRequest(message.into()));
        }
        let leg_count = route.legs.len();
        let leg = route.legs.get(leg_index).ok_or_else(|| {
            QueryError::BadRequest(format!(
                "leg_index is {leg_index}; the route has {leg_count} legs"
            ))
        })?;
        self.run_query(|map| {
            self.validate_leg(route, leg)?;
            // A route with a time keeps the durations of that time.
            if route.departure_time.is_some() || has_current_durations(&map.network, leg) {
                return Ok(describe(&map.network, route, leg));
            }
            self.validate_route(route)?;
            let mut route = route.clone();
            retime_route(&map.network, None, &mut route, 0.0);
            Ok(describe(&map.network, &route, &route.legs[leg_index]))
        })
    }
}
