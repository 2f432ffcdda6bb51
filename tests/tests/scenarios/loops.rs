//! Round trips of a given length.

use wayline::loops::LoopOptions;
use wayline::{BuildOptions, LonLat, Profile, QueryError, Route, RouteOptions, Router};
use wayline_tests::{AsciiMap, OsmData, sphere};

const CENTRE: LonLat = LonLat::new(10.0, 50.0);

/// Returns a grid of streets 150 m apart around [`CENTRE`], of which every fifth has `tags`.
fn build_grid(profile: Profile, tags: &str) -> Router {
    const SIDE: i64 = 31;
    let (mut osm, mut rng) = (OsmData::default(), fastrand::Rng::with_seed(0));
    for index in 0..SIDE * SIDE {
        let [east_m, north_m] = [index % SIDE, index / SIDE]
            .map(|index| (index - SIDE / 2) as f64 * 150.0 + rng.f64() * 40.0);
        let node = osm.add_node(sphere::offset_point(CENTRE, east_m, north_m), "");
        for (step, has_neighbour) in [(1, index % SIDE > 0), (SIDE, index >= SIDE)] {
            let tags = if rng.u8(..5) == 0 { tags } else { "" };
            has_neighbour.then(|| {
                osm.add_way(vec![node - step, node], &format!("highway=residential {tags}"))
            });
        }
    }
    osm.build(&BuildOptions::default().profile(profile)).0
}

fn find_loop(router: &Router, options: LoopOptions) -> Result<Route, QueryError> {
    router.loop_route_with(CENTRE, &options, &RouteOptions::default())
}

#[test]
fn loops_have_their_length_and_differ_by_seed() {
    for profile in [Profile::car(), Profile::bike(), Profile::foot()] {
        let router = build_grid(profile, "access=destination");
        let routes = Vec::from_iter(
            (0..20).map(|seed| find_loop(&router, LoopOptions::new(6_000.0).seed(seed)).unwrap()),
        );
        for (index, route) in routes.iter().enumerate() {
            assert!((5_400.0..=6_600.0).contains(&route.distance_m), "{}", route.distance_m);
            assert_eq!(
                (route.geometry.first(), route.legs.len(), route.waypoints.len()),
                (route.geometry.last(), 1, 2)
            );
            assert!(routes[..index].iter().all(|other| other.geometry != route.geometry));
            let way_ids = route.way_ids();
            assert!(
                std::collections::HashSet::<&i64>::from_iter(&way_ids).len() * 100
                    > way_ids.len() * 85
            );
            let access = router.details(route, "access").unwrap();
            assert!(
                access.iter().filter(|part| part.value == wayline::Value::Absent).count() == 1,
                "{access:?}"
            );
            assert_eq!(router.steps(route).unwrap().len(), 1);
        }
        assert_eq!(find_loop(&router, LoopOptions::new(6_000.0)).as_ref(), Ok(&routes[0]));
    }
}

#[test]
fn a_loop_lies_in_the_direction_of_its_heading() {
    let router = build_grid(Profile::bike(), "oneway=yes");
    for heading in [0.0, 90.0, 225.0] {
        let route = find_loop(&router, LoopOptions::new(5_000.0).heading(heading)).unwrap();
        let farthest = route
            .geometry
            .iter()
            .max_by(|a, b| CENTRE.distance_m(**a).total_cmp(&CENTRE.distance_m(**b)));
        assert!(
            (CENTRE.bearing(*farthest.unwrap()) - heading).to_radians().cos() > 0.5,
            "{heading}"
        );
    }
}

#[test]
fn impossible_loops_are_errors() {
    let router = AsciiMap::new("a-b").add_streets("ab").anchor_at('a', CENTRE).build_foot().router;
    assert_eq!(find_loop(&router, LoopOptions::new(50_000.0)), Err(QueryError::NoLoop));
    assert!(matches!(
        router.loop_route((0.0, 0.0), 1_000.0),
        Err(QueryError::Point { index: 0, .. })
    ));
    for options in
        [LoopOptions::new(15.0), LoopOptions::new(f64::NAN), LoopOptions::new(500.0).heading(400.0)]
    {
        assert!(matches!(find_loop(&router, options), Err(QueryError::BadRequest(_))));
    }
}

#[test]
fn a_ring_without_junctions_is_a_loop() {
    let map =
        AsciiMap::with_scale(100.0, "a-1--b\n\n\n\n\nd----c").add_ways("abcda", "highway=path");
    for start in ['a', '1'] {
        let route = map.build_foot().router.loop_route(map.get_position(start), 2_000.0).unwrap();
        assert_eq!(route.distance_m.round(), 2_000.0);
    }
}
