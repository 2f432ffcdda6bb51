//! Elevation, loops and built-in profiles.

use super::Server;
use crate::elevation::build_hilly_map;

#[test]
fn elevations_follow_the_overview_of_routes_and_loops() {
    let server = Server::start(&build_hilly_map(), "hills.wayline");
    let targets = [
        "/route/v1/bike/24.9410,60.1660;24.9520,60.1741?steps=false",
        "/loop/v1/road-bike/24.944,60.170?distance=2000&seed=1&heading=90",
    ];
    for (target, overview) in
        targets.iter().flat_map(|target| [(target, "full"), (target, "simplified")])
    {
        let route = &server.get_ok(&format!("{target}&geometries=geojson&overview={overview}"))["routes"]
            [0];
        let [positions, elevations] = [&route["geometry"]["coordinates"], &route["elevations_m"]]
            .map(|value| value.as_array().unwrap());
        assert!(positions.len() == elevations.len() && route["ascent_m"].is_number());
        for (position, elevation) in positions.iter().zip(elevations) {
            let expected_m = 3_600.0 * (position[1].as_f64().unwrap() - 60.0);
            assert!(
                (elevation.as_f64().unwrap() - expected_m).abs() < 2.0,
                "{position} {elevation}"
            );
        }
    }
    assert_eq!(server.get("/loop/v1/bike/24.944,60.170").parse_json()["code"], "InvalidOptions");
    assert_eq!(server.get("/profiles/tandem").parse_json()["code"], "InvalidUrl");
}
