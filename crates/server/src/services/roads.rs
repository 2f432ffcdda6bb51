//! The roads, places and coast of a Web Mercator tile, for the page.

use std::f64::consts::{PI, TAU};

use serde::Serialize;
use wayline::places::PlaceKind;
use wayline::{LonLat, Road, RoadClass, Router};

use crate::budget::Budget;
use crate::error::{ErrorCode, Result};

/// The width of a tile in pixels. Tile coordinates have two units per pixel.
const TILE_PIXELS: f64 = 512.0;
const TILE_UNITS: f64 = 2.0 * TILE_PIXELS;
/// The buffer around a tile in which roads are included, as a fraction of its width.
const MARGIN_FRACTION: f64 = 0.04;
const EQUATOR_LENGTH_M: f64 = 40_030_000.0;
const MAX_ZOOM: u8 = 22;
/// The minimum zoom at which roads include their names and way ids.
const MIN_NAME_ZOOM: u8 = 13;
/// More labels than this do not fit in a tile.
const MAX_PLACES: usize = 200;

#[derive(Clone, Copy)]
pub struct Tile {
    zoom: u8,
    x: f64,
    y: f64,
}

#[derive(Serialize)]
struct ReplyFields<'a> {
    /// Each road's class, delta-encoded points (east, south), name and way id.
    roads: Vec<(&'static str, Vec<i32>, &'a str, i64)>,
    /// Rings to fill together under the even-odd rule, encoded as the roads are.
    sea: Vec<Vec<i32>>,
    coastlines: Vec<Vec<i32>>,
    /// Each place's name, kind and point, the most important first.
    places: Vec<(String, &'static str, i32, i32)>,
}

impl Tile {
    pub fn new(zoom: u8, x: u32, y: u32) -> Result<Self> {
        if zoom > MAX_ZOOM || x.max(y) >> zoom != 0 {
            return Err(ErrorCode::InvalidUrl.with_message(format!("There is no tile {zoom}/{x}/{y}; give a zoom up to {MAX_ZOOM}, and x and y below 2^zoom")));
        }
        Ok(Self { zoom, x: x.into(), y: y.into() })
    }

    /// Whether the tile may cover a whole country.
    pub fn is_large(self) -> bool {
        self.zoom < 7
    }

    pub fn build_reply(self, router: &Router, budget: &Budget) -> Result<Vec<u8>> {
        let [south_west, north_east] =
            [[-MARGIN_FRACTION, 1.0 + MARGIN_FRACTION], [1.0 + MARGIN_FRACTION, -MARGIN_FRACTION]]
                .map(|offset| self.unproject(offset));
        let bbox =
            [south_west.lon.max(-180.0), south_west.lat, north_east.lon.min(180.0), north_east.lat];
        // A custom network has no road classes to filter by.
        let is_custom_network = router.source() != wayline::Source::Osm;
        let is_shown = |class| is_custom_network || self.zoom >= get_min_zoom(class);
        let pixel_m = EQUATOR_LENGTH_M * south_west.lat.to_radians().cos()
            / self.tiles_per_axis()
            / TILE_PIXELS;
        let (mut roads, mut position_count) = (Vec::new(), 0);
        router.for_each_road_within(
            bbox,
            is_shown,
            |Road { class, name, way_id, line, .. }| {
                let deltas = self.encode_deltas(&wayline::simplify(&line, pixel_m / 2.0));
                let (name, way_id) =
                    if self.zoom >= MIN_NAME_ZOOM { (name, way_id) } else { ("", 0) };
                if deltas.len() > 2 {
                    position_count += deltas.len() / 2;
                    roads.push((class.name(), deltas, name, way_id));
                }
                budget.options.check_progress(position_count)
            },
        )?;
        let coast = router.coast_within(bbox, pixel_m / 2.0)?;
        let [sea, coastlines] = [coast.sea, coast.coastlines].map(|lines| {
            lines
                .iter()
                .map(|line| self.encode_deltas(line))
                .filter(|deltas| deltas.len() > 2)
                .collect()
        });
        let places = router.places_within(bbox, |kind| self.zoom >= get_min_place_zoom(kind))?;
        let places = places.into_iter().filter_map(|place| {
            let [x, y] = self.project(place.location);
            let is_inside =
                [x, y].iter().all(|coordinate| (0..TILE_UNITS as i32).contains(coordinate));
            is_inside.then(|| (place.name, place.kind.name(), x, y))
        });
        let places = places.take(MAX_PLACES).collect();
        budget.serialize_reply(1 << 16, ReplyFields { roads, sea, coastlines, places })
    }

    /// The number of tiles along each axis at this zoom.
    fn tiles_per_axis(self) -> f64 {
        f64::from(1u32 << self.zoom)
    }

    /// Returns the position at an offset from the north-west corner, in fractions of the tile
    /// width.
    fn unproject(self, [east, south]: [f64; 2]) -> LonLat {
        let (x, y) =
            ((self.x + east) / self.tiles_per_axis(), (self.y + south) / self.tiles_per_axis());
        LonLat::new(x * 360.0 - 180.0, (PI - y * TAU).sinh().atan().to_degrees())
    }

    /// Projects `position` to tile units.
    fn project(self, position: LonLat) -> [i32; 2] {
        // A road that crosses the antimeridian stays on this tile's side of it.
        let x = (position.lon + 180.0) / 360.0 - self.x / self.tiles_per_axis();
        let x = if self.zoom > 1 { x - x.round() } else { x };
        let y = 0.5 - position.lat.clamp(-89.0, 89.0).to_radians().tan().asinh() / TAU;
        [x * self.tiles_per_axis(), y * self.tiles_per_axis() - self.y]
            .map(|coordinate| (coordinate * TILE_UNITS).round().clamp(-1e9, 1e9) as i32)
    }

    /// Projects `line`, as differences between consecutive distinct points.
    fn encode_deltas(self, line: &[LonLat]) -> Vec<i32> {
        let (mut deltas, mut previous) = (Vec::new(), [0; 2]);
        for point in line.iter().map(|&position| self.project(position)) {
            if point != previous || deltas.is_empty() {
                deltas.extend([point[0] - previous[0], point[1] - previous[1]]);
            }
            previous = point;
        }
        deltas
    }
}

fn get_min_zoom(class: RoadClass) -> u8 {
    use RoadClass::*;
    match class {
        Motorway | Trunk => 0,
        Primary | Ferry | ShuttleTrain => 6,
        Secondary => 8,
        Tertiary | MotorwayLink | TrunkLink => 9,
        PrimaryLink | SecondaryLink | TertiaryLink | Unclassified | Residential | Road => 11,
        LivingStreet | Pedestrian | Busway | Cycleway | Track => 12,
        _ => 13,
    }
}

fn get_min_place_zoom(kind: PlaceKind) -> u8 {
    use PlaceKind::*;
    match kind {
        City => 0,
        Town => 7,
        Island => 9,
        Borough | Village => 10,
        Suburb => 11,
        Quarter | Hamlet => 13,
        Neighbourhood | Islet => 14,
        _ => 15,
    }
}
