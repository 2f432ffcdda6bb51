//! The base sections of a map. The submodules have the methods that combine several sections.

mod costs;
mod fractions;
mod topology;

use crate::stored::sections;
use crate::{
    Coast, Coord, CurrentSpeeds, DirectedEdge, DrivingSide, EdgeCurves, Flags, LonLat, Lookup,
    Metadata, Overlay, Places, Roads, SearchGraph, Source, Weights,
};

sections! {
    /// The road network. The rest of a map can be derived from it.
    pub struct Network {
        /// The build settings.
        pub metadata: Metadata = "metadata",
        /// The road graph.
        pub roads: Roads<'a> = "roads",
        /// The search graph.
        pub search: SearchGraph<'a> = "search",
        /// The weights under the current profile and metric.
        pub weights: Weights<'a> = "weights",
        /// The weights that the input gave, if they do not come from tags and a profile has replaced
        /// them in `weights`.
        pub base_weights: Option<Weights<'a>> = "base_weights",
        /// The closures and avoided roads, on top of `weights`.
        pub overlay: Overlay<'a> = "overlay",
        /// The current speeds, on top of `weights`.
        pub speeds: CurrentSpeeds<'a> = "speeds",
        /// The weekly speeds, if any.
        pub weekly_speeds: Option<EdgeCurves<'a>> = "weekly_speeds",
        /// The named places, if the input has any.
        pub places: Option<Places<'a>> = "places",
        /// The coastlines, if the input has any.
        pub coast: Option<Coast<'a>> = "coast",
        /// The time of the input data in seconds since the Unix epoch, if it is known.
        pub timestamp: Option<i64> = "timestamp",
        /// Finds the ways and nodes of `roads` by id or by name. It is not stored.
        pub lookup: Lookup = "lookup",
    }
}

impl<'a> Network<'a> {
    /// Returns a network without changes, places, coastlines or a timestamp.
    pub fn new(
        metadata: Metadata,
        roads: Roads<'a>,
        search: SearchGraph<'a>,
        weights: Weights<'a>,
    ) -> Self {
        let (base_weights, overlay, speeds, weekly_speeds, timestamp, lookup) = Default::default();
        Self {
            metadata,
            roads,
            search,
            weights,
            base_weights,
            overlay,
            speeds,
            weekly_speeds,
            places: None,
            coast: None,
            timestamp,
            lookup,
        }
    }

    /// Returns the weights that profiles adjust, or `None` if profiles compute weights from tags.
    pub fn get_base_weights(&self) -> Option<&Weights<'a>> {
        let has_osm_tags =
            self.metadata.source == Source::Osm && self.roads.tags.complete_classes.is_some();
        (!has_osm_tags).then(|| self.base_weights.as_ref().unwrap_or(&self.weights))
    }

    /// Returns the side of `edge` that traffic keeps to.
    pub fn get_driving_side(&self, edge: DirectedEdge) -> DrivingSide {
        let (side, flags) = (self.metadata.driving_side, self.weights.get_attributes(edge).flags);
        if flags.contains(Flags::OPPOSITE_DRIVING_SIDE) { side.opposite() } else { side }
    }

    /// Converts `position` to degrees, or to NaN if the network has no coordinates.
    #[inline]
    pub fn to_degrees(&self, position: Coord) -> LonLat {
        if self.metadata.bbox.is_some() {
            position.to_degrees()
        } else {
            LonLat::new(f64::NAN, f64::NAN)
        }
    }
}
