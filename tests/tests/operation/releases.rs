//! Compatibility with map files from earlier releases. `fixtures/README.md` says how they were
//! built.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use wayline::{
    Algorithm, BuildOptions, LonLat, Metric, OpenOptions, Route, RouteOptions, Router, Stop,
};
use wayline_graph::file::{self, Checksums, MapFile};
use wayline_graph::{Index, Map};
use wayline_tests::{assert_near, parse_profile};

const FIXTURE_NAMES: [&str; 9] =
    ["lorry", "foot", "georgia", "bike", "shortest", "van", "traffic", "lines", "rounded"];

fn get_fixture_path(name: &str, extension: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/v1").join(name).with_extension(extension)
}

fn open_fixture(name: &str) -> Router {
    Router::open(get_fixture_path(name, "wayline")).unwrap()
}

/// Returns the route between the two endpoints at the start of `line`, and its own line.
fn compute_route(router: &Router, line: &str, options: &RouteOptions) -> (Route, String) {
    let endpoints = Vec::from_iter(line.split(' ').take(2));
    let stops = Vec::from_iter(endpoints.iter().map(|text| match text.split_once(',') {
        Some((lon, lat)) => Stop::at(LonLat::new(lon.parse().unwrap(), lat.parse().unwrap())),
        None => router.node(text).unwrap(),
    }));
    let route = router.route_with(&stops, options).unwrap();
    let mut line = format!("{} {}", endpoints.join(" "), route.cost);
    if router.info().has_coordinates() {
        let (point_count, street) = (route.geometry.len(), &route.waypoints[1].name);
        line += &format!(" {} {point_count} {street:?}", route.distance_m);
    }
    line += &format!(" {:?}", route.way_ids());
    (route, line)
}

fn read_recorded_lines(name: &str) -> Vec<String> {
    let text = fs::read_to_string(get_fixture_path(name, "txt")).unwrap();
    assert!(text.lines().count() >= 10);
    text.lines().map(String::from).collect()
}

/// Asserts that `router` returns the routes recorded for the fixture `name`.
fn assert_recorded_routes(router: &Router, name: &str) {
    for line in read_recorded_lines(name) {
        for algorithm in [Algorithm::Hierarchy, Algorithm::AStar] {
            let options = RouteOptions::default().algorithm(algorithm);
            assert_eq!(compute_route(router, &line, &options).1, line, "{name}, {algorithm:?}");
        }
    }
}

/// Returns the routes of `router` between the recorded endpoints of the fixture `name`.
fn compute_routes(router: &Router, name: &str) -> Vec<Route> {
    let lines = read_recorded_lines(name);
    lines.iter().map(|line| compute_route(router, line, &RouteOptions::default()).0).collect()
}

fn save_and_open(router: &Router) -> Router {
    let directory = TempDir::new().unwrap();
    let path = directory.path().join("saved.wayline");
    router.save(&path, &BuildOptions::default()).unwrap();
    Router::open(path).unwrap()
}

#[test]
fn version_1_files_give_their_recorded_routes() {
    for name in FIXTURE_NAMES {
        let router = open_fixture(name);
        let saved = save_and_open(&router);
        assert_eq!([&router, &saved].map(|router| router.info().format_version), [1, 2]);
        assert_recorded_routes(&router, name);
        assert_recorded_routes(&saved, name);
    }
}

#[test]
fn version_1_files_accept_another_metric_and_the_original_one_again() {
    for name in ["lorry", "foot", "bike", "shortest", "van", "traffic", "lines"] {
        let original = open_fixture(name);
        let metric = original.info().metric;
        let other_metric = if metric == Metric::Time { Metric::Distance } else { Metric::Time };
        let changed = save_and_open(&original.with_metric(other_metric).unwrap());
        let restored = changed.with_metric(metric).unwrap();
        let [before, after, restored] =
            [original, changed, restored].map(|router| compute_routes(&router, name));
        for (before, restored) in before.iter().zip(&restored) {
            assert_near(restored.cost, before.cost, 1e-6);
        }
        let get_total = |routes: &[Route]| -> f64 {
            let get_value = |route: &Route| match other_metric {
                Metric::Time => route.duration_s,
                _ => route.distance_m,
            };
            routes.iter().map(get_value).sum()
        };
        assert!(get_total(&after) <= get_total(&before), "{name}");
        assert_ne!(after[0].cost, before[0].cost, "{name}");
    }
}

#[test]
fn version_1_files_accept_rules_on_implied_tags() {
    // Way 46 is a part of High Street, a primary road with the ref B1.
    for name in ["bike", "shortest"] {
        let original = open_fixture(name);
        let base = original.info().mode.name();
        let get_cost =
            |router: &Router| router.explain(46).unwrap().sections[0].forward.cost.unwrap();
        for condition in ["highway = 'primary'", "name = 'High Street'", "ref = 'B1'"] {
            let toml = format!(
                "base = '{base}'\nrules = [{{ when = {{ {condition} }}, cost_factor = 3 }}]"
            );
            let router = original.with_profile(&parse_profile(&toml)).unwrap();
            assert_near(get_cost(&router), 3.0 * get_cost(&original), 1e-6);
            let [before, after] = [&original, &router].map(|router| compute_routes(router, name));
            assert!(before.iter().zip(&after).all(|(before, after)| before.cost <= after.cost));

            let restored =
                save_and_open(&router).with_profile(&parse_profile(&format!("base = '{base}'")));
            assert_recorded_routes(&save_and_open(&restored.unwrap()), name);
        }
    }
}

#[test]
fn version_1_line_layers_accept_max_speed() {
    let original = open_fixture("lines");
    let toml = format!("base = '{}'\nmax_speed = 3.6", original.info().mode.name());
    for route in compute_routes(&original.with_profile(&parse_profile(&toml)).unwrap(), "lines") {
        assert!(route.duration_s > route.distance_m - 0.5, "{route:?}");
    }
}

#[test]
fn settings_that_version_1_files_lack_the_tags_for_are_errors() {
    let (shortest, van) = (open_fixture("shortest"), open_fixture("van"));
    let cases = [
        (&shortest, "rules = [{ when = { surface = 'sett' }, cost_factor = 2 }]"),
        (&shortest, "rules = [{ unless = { '@maxspeed_kmh' = { max = 30 } }, cost_factor = 2 }]"),
        (&shortest, "rules = [{ when = { highway = 'service' }, access = 'yes' }]"),
        (&shortest, "rules = [{ when = { highway = 'service' }, speed_factor = 0.5 }]"),
        (&shortest, "max_speed = 30"),
        (&shortest, "[speeds]\nprimary = 30"),
        (&shortest, "[turns]\nu_turn_s = 9"),
        (&shortest, "[vehicle]\nhazmat = true"),
        (&open_fixture("lines"), "rules = [{ when = { kmh = { max = 30 } }, cost_factor = 2 }]"),
        // The effects of a built-in profile file cannot be removed.
        (&van, ""),
        (&van.with_metric(Metric::Distance).unwrap(), ""),
    ];
    for (router, settings) in cases {
        for router in [router, &save_and_open(router)] {
            let profile = parse_profile(&format!("base = 'car'\n{settings}"));
            let message = router.with_profile(&profile).unwrap_err().to_string();
            assert!(message.contains("build it again"), "{message}");
        }
    }
}

#[test]
fn derived_sections_of_an_unknown_version_are_rebuilt() {
    let directory = TempDir::new().unwrap();
    let [unknown_version_path, resaved_path] =
        ["unknown-version", "resaved"].map(|name| directory.path().join(name));
    for name in FIXTURE_NAMES {
        let file = MapFile::open(&get_fixture_path(name, "wayline"), Checksums::Verify).unwrap();
        // This index is unusable, so routes are correct only if it is rebuilt.
        let index = Index { version: Index::VERSION + 1, min_cost_per_m: 1e9, ..Index::default() };
        let map = Map { index, ..file.map().to_borrowed() };
        file::write_map(&map, &mut File::create(&unknown_version_path).unwrap()).unwrap();

        for verify in [true, false] {
            let router =
                Router::open_with(&unknown_version_path, &OpenOptions::default().verify(verify))
                    .unwrap();
            assert_recorded_routes(&router, name);
            router.save(&resaved_path, &BuildOptions::default()).unwrap();
        }
        assert!(!MapFile::open(&resaved_path, Checksums::Verify).unwrap().needs_index());
        assert_recorded_routes(&Router::open(&resaved_path).unwrap(), name);
    }
}
