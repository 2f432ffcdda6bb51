//! Replies for navigation apps, and Ferrostar as their client.

use std::sync::Arc;
use std::time::SystemTime;

use ferrostar::deviation_detection::RouteDeviationTracking;
use ferrostar::models::{GeographicCoordinate, Route, UserLocation, Waypoint, WaypointKind};
use ferrostar::navigation_controller::create_navigator;
use ferrostar::navigation_controller::models::{
    CourseFiltering, NavigationControllerConfig, TripState, WaypointAdvanceMode,
};
use ferrostar::navigation_controller::step_advance::conditions::DistanceToEndOfStepCondition;
use ferrostar::routing_adapters::graphhopper::GraphHopperVoiceUnits;
use ferrostar::routing_adapters::{RouteAdapter, RouteRequest, WellKnownRouteProvider};
use ferrostar::simulation::{
    LocationBias, advance_location_simulation, location_simulation_from_route,
};
use serde_json::json;
use wayline::LonLat;

use super::{A, B, Server, build_city_map};

/// Requests a route through `points` with Ferrostar's stock adapter. Returns `None` if there is none.
fn request_route(server: &Server, profile: &str, points: &[GeographicCoordinate]) -> Option<Route> {
    let adapter =
        RouteAdapter::from_well_known_route_provider(WellKnownRouteProvider::GraphHopper {
            endpoint_url: "/navigate".into(),
            profile: profile.into(),
            locale: "de-DE".into(),
            voice_units: GraphHopperVoiceUnits::Metric,
            options_json: None,
        })
        .unwrap();
    let location = UserLocation {
        coordinates: points[0],
        horizontal_accuracy: 5.0,
        course_over_ground: None,
        timestamp: SystemTime::now(),
        speed: None,
    };
    let waypoints = points[1..].iter().map(|&coordinate| Waypoint {
        coordinate,
        kind: WaypointKind::Break,
        properties: None,
    });
    let Ok(RouteRequest::HttpPost { url, body, .. }) =
        adapter.generate_request(location, waypoints.collect())
    else {
        panic!("expected a POST")
    };
    let response = server.post(&url, str::from_utf8(&body).unwrap());
    (response.parse_json()["code"] != "NoRoute")
        .then(|| adapter.parse_response(response.body).unwrap().remove(0))
}

/// Drives `route` in Ferrostar's simulator, and asserts that it arrives without leaving the route.
fn simulate_route(route: Route) {
    let mut simulation =
        location_simulation_from_route(&route, Some(5.0), LocationBias::None).unwrap();
    let (update_count, destination) = (
        route.distance as usize + route.geometry.len() + route.steps.len(),
        route.geometry[route.geometry.len() - 1],
    );
    let condition =
        Arc::new(DistanceToEndOfStepCondition { distance: 5, minimum_horizontal_accuracy: 0 });
    let config = NavigationControllerConfig {
        waypoint_advance: WaypointAdvanceMode::WaypointWithinRange(20.0),
        route_deviation_tracking: RouteDeviationTracking::StaticThreshold {
            minimum_horizontal_accuracy: 0,
            max_acceptable_deviation: 10.0,
        },
        snapped_location_course_filtering: CourseFiltering::Raw,
        step_advance_condition: condition.clone(),
        arrival_step_advance_condition: condition,
    };
    let navigator = create_navigator(route, config, false);
    let mut state = navigator.get_initial_state(simulation.current_location);
    for _ in 0..update_count {
        simulation = advance_location_simulation(&simulation);
        state = navigator.update_user_location(simulation.current_location, state);
        match state.trip_state() {
            TripState::Navigating { deviation, .. } => {
                assert!(!deviation.is_completely_off_route(), "{deviation:?}")
            }
            TripState::Complete { .. } => {
                let positions = [simulation.current_location.coordinates, destination]
                    .map(|point| LonLat::new(point.lng, point.lat));
                return assert!(positions[0].distance_m(positions[1]) < 10.0, "{positions:?}");
            }
            TripState::Idle { .. } => panic!("the trip has not started"),
        }
    }
    panic!("the trip has not ended");
}

#[test]
fn ferrostar_parses_and_drives_100_routes() {
    let (cli, mut rng) = (build_city_map(), fastrand::Rng::with_seed(1));
    cli.run_command("build city.osm.pbf --profile foot --output walk.wayline", 0);
    let server = Server::start(&cli, "city.wayline walk.wayline");
    let mut pick_point = || GeographicCoordinate {
        lng: 24.937 + 0.015 * rng.f64(),
        lat: 60.165 + 0.009 * rng.f64(),
    };
    let routes = (0..200).filter_map(|index| {
        let points = Vec::from_iter((0..if index % 5 == 0 { 3 } else { 2 }).map(|_| pick_point()));
        request_route(&server, if index % 4 == 0 { "foot" } else { "car" }, &points)
    });
    let mut route_count = 0;
    for route in routes.take(100) {
        let step = &route.steps[0];
        assert!(
            !step.instruction.contains("TODO")
                && !step.spoken_instructions.is_empty()
                && !step.visual_instructions.is_empty()
        );
        assert_eq!(step.annotations.as_ref().unwrap().len(), step.geometry.len() - 1);
        simulate_route(route);
        route_count += 1;
    }
    assert_eq!(route_count, 100);
}

#[test]
fn voice_and_banners_equal_those_of_the_cli() {
    let cli = build_city_map();
    let server = Server::start(&cli, "city.wayline");
    let route = server.get_route("voice_instructions=true&banner_instructions=true&language=fr&voice_units=imperial&annotations=maxspeed");
    let expected = cli.get_json(&format!("route city.wayline --from {A} --to {B} --voice-instructions --banner-instructions --language fr --units imperial --format json"));
    let (leg, expected_steps) =
        (&route["legs"][0], expected["legs"][0]["steps"].as_array().unwrap());
    for (index, expected) in expected_steps.iter().enumerate() {
        let step = &leg["steps"][index];
        assert_eq!(step["maneuver"]["instruction"], expected["instruction"]);
        assert_eq!(
            step["voiceInstructions"][0]["ssmlAnnouncement"],
            expected["voice_instructions"][0]["ssml"]
        );
        assert_eq!(
            step["bannerInstructions"][0]["primary"]["text"],
            expected["banner_instructions"][0]["text"]
        );
    }
    assert!(leg.to_string().contains(" pieds, ") && route["voiceLocale"] == "fr");
    let [limits, distances] =
        ["maxspeed", "distance"].map(|name| leg["annotation"][name].as_array().unwrap());
    assert!(
        limits.len() == distances.len() && limits.contains(&json!({"speed": 30, "unit": "km/h"}))
    );
}

#[test]
fn unknown_language_lists_the_known_ones() {
    let cli = build_city_map();
    let response =
        Server::start(&cli, "city.wayline").get(&format!("/route/v1/car/{A};{B}?language=fi"));
    let message = response.parse_json()["message"].to_string();
    assert!(response.status == 400 && message.contains("de, en, es"), "{message}");
}
