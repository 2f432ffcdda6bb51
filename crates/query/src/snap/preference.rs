//! The roads that a stop prefers to the nearest one: its own street, and any street to a motorway,
//! a tunnel or a ferry.

use wayline_graph::{Direction, DirectionalAttributes, EdgeId, Flags, RoadClass};

use super::point::SnappedPoint;
use super::snapper::Snapper;
use crate::Stop;
use crate::stop::StreetKey;

/// The maximum distance to a stop's own street, beyond that to the nearest road.
const MAX_STREET_EXTRA_DISTANCE_M: f64 = 250.0;
/// A point this near to the centre line of a motorway is on it.
const MOTORWAY_HALF_WIDTH_M: f64 = 7.0;
/// The same for a tunnel, above which there may be houses.
const TUNNEL_HALF_WIDTH_M: f64 = 3.0;

impl Snapper<'_> {
    /// Returns the point of `stop` as if the map had no closures or limits.
    pub(super) fn snap_to_preferred_road(&self, stop: &Stop) -> Option<SnappedPoint> {
        let (limit_m, roads) = (self.get_limit_m(stop), &self.map.network.roads);
        // Few points need the filter, and it would read the attributes of every candidate.
        let mut nearest = self.find_nearest_point(stop, limit_m, |_| true)?;
        if !self.passes_ferry_filter(nearest.edge) {
            nearest =
                self.find_nearest_point(stop, limit_m, |edge| self.passes_ferry_filter(edge))?;
        }
        let on_own_street = stop.street.and_then(|street| {
            self.find_replacement(&nearest, stop, MAX_STREET_EXTRA_DISTANCE_M, |edge| {
                StreetKey::new(roads.strings.get(roads.get_way(edge).name)) == Some(street)
                    && self.passes_ferry_filter(edge)
            })
        });
        on_own_street.or(Some(self.prefer_street(nearest, stop, |_| true)))
    }

    /// Returns `point`, or if `stop` is only beside or above its road, a nearby point on a street
    /// that passes `edge_filter`.
    pub(super) fn prefer_street(
        &self,
        point: SnappedPoint,
        stop: &Stop,
        edge_filter: impl Fn(EdgeId) -> bool,
    ) -> SnappedPoint {
        let half_width_m = get_half_width_m(self.get_attributes(point.edge));
        if half_width_m.is_none_or(|half_width_m| point.distance_m <= half_width_m)
            || stop.bearing.is_some()
            || !self.options.prefer_streets
        {
            return point;
        }
        // The nearer a point is to the road, the more likely it is an inexact position on it.
        let extra_distance_m = (50.0 + 4.0 * point.distance_m).min(500.0);
        let is_candidate = |edge| is_street(self.get_attributes(edge)) && edge_filter(edge);
        self.find_replacement(&point, stop, extra_distance_m, is_candidate).unwrap_or(point)
    }

    /// Returns false if `edge` is a ferry or shuttle train and `options.allow_ferries` is false.
    pub(super) fn passes_ferry_filter(&self, edge: EdgeId) -> bool {
        self.options.allow_ferries || !self.get_attributes(edge).class().is_ferry_or_shuttle()
    }

    pub(super) fn get_attributes(&self, edge: EdgeId) -> &DirectionalAttributes {
        self.map.network.weights.get_attributes(edge.directed(Direction::Forward))
    }
}

/// Returns whether a road gives access to the land beside it.
pub fn is_street(attributes: &DirectionalAttributes) -> bool {
    get_half_width_m(attributes).is_none() && !attributes.class().is_ferry_or_shuttle()
}

/// Returns the half width of a motorway or an underground road, and `None` for any other.
fn get_half_width_m(attributes: &DirectionalAttributes) -> Option<f64> {
    let has_flag = |flag| attributes.flags.contains(flag);
    let is_motorway = matches!(attributes.class(), RoadClass::Motorway | RoadClass::MotorwayLink);
    if has_flag(Flags::TUNNEL) || has_flag(Flags::UNDERGROUND) {
        Some(TUNNEL_HALF_WIDTH_M)
    } else {
        (is_motorway || has_flag(Flags::MOTORROAD)).then_some(MOTORWAY_HALF_WIDTH_M)
    }
}
