//! The roads, places and coast within a bounding box, for drawing a map.

use wayline_graph::{BoundingBox, Damaged, RoadClass};
use wayline_query::render::{self, CoastGeometry, Road};

use crate::places::{Place, PlaceKind};
use crate::{QueryError, Router};

impl Router {
    /// Returns the roads in or near `bbox` whose class passes `class_filter`. `bbox` is west,
    /// south, east and north, in degrees.
    ///
    /// A corrupt map gives an empty list, so use [`Self::for_each_road_within`] on a map that was
    /// opened without verification.
    pub fn roads_within(
        &self,
        bbox: [f64; 4],
        class_filter: impl Fn(RoadClass) -> bool,
    ) -> Vec<Road<'_>> {
        let collect_roads = |map| Ok(render::iter_roads_within(map, bbox, class_filter).collect());
        self.run_query::<_, Damaged>(collect_roads).unwrap_or_default()
    }

    /// Calls `visit` with each road of [`Self::roads_within`], and stops at its first error. Fails
    /// with [`QueryError::Damaged`] if the map is corrupt.
    pub fn for_each_road_within<'a>(
        &'a self,
        bbox: [f64; 4],
        class_filter: impl Fn(RoadClass) -> bool,
        visit: impl FnMut(Road<'a>) -> Result<(), QueryError>,
    ) -> Result<(), QueryError> {
        self.run_query(|map| render::iter_roads_within(map, bbox, class_filter).try_for_each(visit))
    }

    /// Returns the places within `bbox` whose kind passes `kind_filter`, the most important first.
    pub fn places_within(
        &self,
        bbox: [f64; 4],
        kind_filter: impl Fn(PlaceKind) -> bool,
    ) -> Result<Vec<Place>, QueryError> {
        self.run_query(|map| {
            let places = map
                .network
                .places
                .iter()
                .flat_map(|places| places.iter_within(BoundingBox::from_degrees(bbox)));
            Ok(places.filter(|place| kind_filter(place.kind)).map(Place::from).collect())
        })
    }

    /// Returns the sea and the coastlines within `bbox`, simplified by up to `tolerance_m`.
    pub fn coast_within(
        &self,
        bbox: [f64; 4],
        tolerance_m: f64,
    ) -> Result<CoastGeometry, QueryError> {
        self.run_query(|map| {
            Ok(map
                .network
                .coast
                .as_ref()
                .map(|coast| render::clip_coast(coast, bbox, tolerance_m))
                .unwrap_or_default())
        })
    }

    /// Returns the west, south, east and north bounds of nearly all roads other than ferries: the area to
    /// show first.
    pub fn core_bbox(&self) -> Result<[f64; 4], QueryError> {
        self.run_query(|map| Ok(render::compute_core_bbox(&map.network)))
    }
}
