//! Routes on hills, against the terrain itself and against Dijkstra's algorithm.

use wayline::{LonLat, Profile, RouteOptions};
use wayline_tests::{Terrain, assert_near, compute_checked_route};

use crate::create_rng;
use crate::random_network::RandomNetwork;

const ORIGIN: LonLat = LonLat::new(10.0, 0.0);

#[test]
fn on_a_plane_every_position_has_its_elevation() {
    let terrain = Terrain::new(ORIGIN, |east_m, north_m| 900.0 + 0.07 * east_m - 0.04 * north_m);
    let get_expected_m =
        |at: &LonLat| 900.0 + (0.07 * (at.lon - ORIGIN.lon) - 0.04 * at.lat) * 111_195.08;
    for (seed, profile) in (0..).zip([Profile::car(), Profile::bike(), Profile::foot()]) {
        let rng = &mut create_rng(seed);
        let mut network = RandomNetwork::random(rng, ORIGIN);
        network.osm.ways.values_mut().for_each(|(_, tags)| *tags = "highway=residential".into());
        let (router, mut route_count) = (network.osm.build(&terrain.to_options(profile)).0, 0);
        for _ in 0..100 {
            let Ok(route) = router
                .route_with(&[(); 3].map(|()| network.pick_point(rng)), &RouteOptions::default())
            else {
                continue;
            };
            let expected_m = Vec::from_iter(route.geometry.iter().map(get_expected_m));
            assert_eq!(route.elevations_m.len(), expected_m.len());
            // A bend may lie between two samples, which are up to 40 m apart.
            route
                .elevations_m
                .iter()
                .zip(&expected_m)
                .for_each(|(actual, &expected)| assert_near(actual.unwrap(), expected, 2.0));
            let [ascent_m, descent_m] = [route.ascent_m, route.descent_m].map(Option::unwrap);
            assert_near(
                ascent_m - descent_m,
                route.elevations_m.last().unwrap().unwrap() - route.elevations_m[0].unwrap(),
                0.03,
            );
            let expected_ascent_m: f64 =
                expected_m.windows(2).map(|ends| (ends[1] - ends[0]).max(0.0)).sum();
            let expected_range = 0.6 * expected_ascent_m - 2.0..expected_ascent_m + 0.5;
            assert!(expected_range.contains(&ascent_m), "{ascent_m} {expected_ascent_m}");
            route_count += 1;
        }
        assert!(route_count > 20, "{route_count}");
    }
}

#[test]
fn on_hills_an_applied_profile_equals_a_built_one_and_dijkstra() {
    let terrain = Terrain::new(ORIGIN, |east_m, north_m| {
        15.0 * (east_m / 90.0).sin() * (north_m / 130.0).cos()
    });
    let (options, mut route_count) = (RouteOptions::default(), 0);
    for (seed, profile) in (0..9).zip(
        [Profile::road_bike(), Profile::mountain_bike(), Profile::wheelchair()].into_iter().cycle(),
    ) {
        let rng = &mut create_rng(seed);
        let network = RandomNetwork::random(rng, ORIGIN);
        let [built, base] = [profile.clone(), Profile::for_mode(profile.mode())]
            .map(|profile| network.osm.build(&terrain.to_options(profile)).0);
        let applied = base.with_profile(&profile).unwrap();
        for _ in 0..40 {
            let points = [(); 2].map(|()| network.pick_point(rng));
            let costs = [&built, &applied].map(|router| {
                compute_checked_route(router, &points, &options).ok().map(|route| route.cost)
            });
            assert_eq!(costs[0], costs[1]);
            route_count += usize::from(costs[0].is_some());
        }
    }
    assert!(route_count > 200, "{route_count}");
}
