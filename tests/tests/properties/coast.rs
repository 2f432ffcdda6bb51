//! The sea of random islands, against the islands' own outlines.

use std::f64::consts::TAU;

use fastrand::Rng;
use wayline::{BuildOptions, LonLat, Router};
use wayline_tests::OsmData;

use crate::create_rng;

const CENTRE: LonLat = LonLat::new(14.0, 36.0);

/// Returns a counterclockwise ring at 0.8 to 1 times `radius` degrees from `centre`.
fn create_island(rng: &mut Rng, centre: LonLat, radius: f64) -> Vec<LonLat> {
    let get_point = |index: u32| {
        let (angle, radius) = (f64::from(index) * TAU / 400.0, radius * (0.8 + 0.2 * rng.f64()));
        LonLat::new(centre.lon + radius * angle.cos(), centre.lat + radius * angle.sin())
    };
    (0..400).map(get_point).collect()
}

/// Returns whether `point` is inside an odd number of `rings`.
fn is_enclosed(rings: &[Vec<LonLat>], point: LonLat) -> bool {
    let sides = rings.iter().flat_map(|ring| ring.iter().zip(ring.iter().cycle().skip(1)));
    let crosses_ray = |(start, end): &(&LonLat, &LonLat)| {
        (start.lat > point.lat) != (end.lat > point.lat)
            && point.lon
                < start.lon
                    + (end.lon - start.lon) * (point.lat - start.lat) / (end.lat - start.lat)
    };
    sides.filter(crosses_ray).count() % 2 == 1
}

/// Builds a map with `roads`, and with `coastlines` as ways of three segments in a random order.
fn build_map(rng: &mut Rng, coastlines: &[Vec<LonLat>], roads: &[[LonLat; 2]]) -> Router {
    let mut osm = OsmData::default();
    let mut ways = Vec::from_iter(coastlines.iter().flat_map(|line| line.windows(4).step_by(3)));
    rng.shuffle(&mut ways);
    let roads = roads.iter().map(|road| (&road[..], "highway=residential"));
    for (points, tags) in ways.into_iter().map(|way| (way, "natural=coastline")).chain(roads) {
        let nodes = points.iter().map(|&point| osm.add_node(point, "")).collect();
        osm.add_way(nodes, tags);
    }
    osm.build(&BuildOptions::default()).0
}

fn create_road(start: LonLat) -> [LonLat; 2] {
    [start, LonLat::new(start.lon + 0.001, start.lat)]
}

#[test]
fn sea_in_any_box_is_outside_the_islands() {
    for seed in 0..8 {
        let rng = &mut create_rng(seed);
        let islet_centre = LonLat::new(CENTRE.lon + 0.15, CENTRE.lat);
        let islands = [create_island(rng, CENTRE, 0.1), create_island(rng, islet_centre, 0.02)];
        // Each outline lacks its last segment. In odd cases, the extract has only the eastern coast of the larger.
        let mut coastlines = islands.clone();
        if seed % 2 == 1 {
            coastlines[0] = [&islands[0][300..], &islands[0][..102]].concat();
        }
        let router =
            build_map(rng, &coastlines, &[create_road(LonLat::new(CENTRE.lon + 0.01, CENTRE.lat))]);

        let mut mismatch_count = 0;
        for _ in 0..500 {
            let point = LonLat::new(
                CENTRE.lon + 0.01 + 0.2 * rng.f64(),
                CENTRE.lat + 0.2 * (rng.f64() - 0.5),
            );
            let [west, south, east, north] = [(); 4].map(|()| 1e-4 + 0.3 * rng.f64().powi(4));
            let coast = router
                .coast_within(
                    [point.lon - west, point.lat - south, point.lon + east, point.lat + north],
                    0.0,
                )
                .unwrap();
            mismatch_count +=
                usize::from(is_enclosed(&coast.sea, point) == is_enclosed(&islands, point));
        }
        // The stored coastline is simplified by 2 m.
        assert!(mismatch_count <= 1, "{mismatch_count}");
    }
}

#[test]
fn coastline_that_would_flood_roads_is_only_a_line() {
    let rng = &mut create_rng(0);
    let island = create_island(rng, CENTRE, 0.1);
    let router = build_map(
        rng,
        &[island],
        &[CENTRE, LonLat::new(CENTRE.lon + 0.3, CENTRE.lat)].map(create_road),
    );
    let coast = router.coast_within([13.0, 35.0, 15.0, 37.0], 10.0).unwrap();
    assert!(coast.sea.is_empty() && !coast.coastlines.is_empty());
}
