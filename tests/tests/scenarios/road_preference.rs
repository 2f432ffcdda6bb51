//! The roads that a stop prefers to the nearest one.

use wayline::{PointError, QueryError, RouteOptions, SnapOptions, Stop};
use wayline_tests::AsciiMap;

/// Returns way 1 with `tags`, which is 0, 5 and 10 m from the points 1 to 3, and 25 m from way 2.
fn create_parallel_roads(tags: &str) -> AsciiMap {
    let diagram = "
        a-------1-------------------------b
                2
                3


        c---------------------------------d";
    let ascii_map = AsciiMap::with_scale(5.0, diagram).add_ways("ab", &format!("{tags} oneway=no"));
    ascii_map.add_tagged_streets("cd", "name=St~Mary's~Road").add_streets("bd")
}

fn find_way_id(ascii_map: &AsciiMap, stop: Stop, options: &RouteOptions) -> i64 {
    let stops = [stop, ascii_map.get_position('d').into()];
    ascii_map.build_car().router.route_with(&stops, options).unwrap().waypoints[0].way_id
}

#[test]
fn point_beside_a_motorway_or_above_a_tunnel_goes_to_a_street() {
    let cases = [
        ("highway=primary", [1, 1, 1]),
        ("highway=motorway", [1, 1, 2]),
        ("highway=trunk motorroad=yes", [1, 1, 2]),
        ("highway=primary tunnel=yes", [1, 2, 2]),
        ("highway=service service=parking_aisle level=-1", [1, 2, 2]),
    ];
    for (tags, expected) in cases {
        let ascii_map = create_parallel_roads(tags);
        let find_way = |name| {
            find_way_id(&ascii_map, ascii_map.get_position(name).into(), &RouteOptions::default())
        };
        assert_eq!(['1', '2', '3'].map(find_way), expected, "{tags}");
    }
}

#[test]
fn point_with_a_heading_along_a_motorway_stays() {
    let ascii_map = create_parallel_roads("highway=motorway");
    let (stop, options) = (Stop::at(ascii_map.get_position('3')), RouteOptions::default());
    assert_eq!(find_way_id(&ascii_map, stop, &options.clone().heading(90.0)), 1);
    assert_eq!(find_way_id(&ascii_map, stop.bearing(90.0, 20.0), &options), 1);
    assert_eq!(find_way_id(&ascii_map, stop, &options.clone().heading(0.0)), 2);
    assert_eq!(
        find_way_id(
            &ascii_map,
            stop,
            &options.snapping(SnapOptions::default().prefer_streets(false))
        ),
        1
    );
}

#[test]
fn stop_prefers_its_own_street() {
    let ascii_map = create_parallel_roads("highway=residential");
    let find_way = |name| {
        find_way_id(
            &ascii_map,
            Stop::at(ascii_map.get_position('1')).street(name),
            &RouteOptions::default(),
        )
    };
    assert_eq!(
        ["St Mary's Road", " st. marys road", "High Street", ""].map(find_way),
        [2, 2, 1, 1]
    );
}

#[test]
fn route_ends_on_a_ferry_only_if_the_option_allows_it() {
    let ascii_map = AsciiMap::with_scale(1_000.0, "ab-1----2------cd")
        .add_streets("ab cd")
        .add_ways("bc", "route=ferry");
    let mut map = ascii_map.build_car();
    assert_eq!(map.query_route("a1").unwrap().waypoints[1].node_id, Some('b' as i64));
    let error = map.query_route("a2").unwrap_err();
    assert!(
        matches!(error, QueryError::Point { cause: PointError::OffMap { .. }, .. }),
        "{error:?}"
    );
    map.set_snap_options(SnapOptions::default().allow_ferries(true));
    assert_eq!(map.query_route("a2").unwrap().waypoints[1].way_id, 3);
}
