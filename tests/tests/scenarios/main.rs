//! Routing rules, tested on small ASCII maps.

mod access;
mod announcements;
mod antimeridian_and_poles;
mod barriers;
mod bike;
mod changes;
mod closed_ways;
mod countries;
mod details;
mod directions;
mod durations;
mod elevation;
mod elevation_files;
mod explain;
mod foot;
mod isochrones;
mod line_rules;
mod loops;
mod metrics;
mod navigation;
mod one_ways;
mod places;
mod presets;
mod profiles;
mod relations;
mod restrictions;
mod road_preference;
mod rules;
mod segment_speeds;
mod small_components;
mod snapping;
mod squares;
mod stops;
mod times;
mod topology;
mod trucks;
mod via_points;
mod via_ways;

use wayline_tests::{AsciiMap, BuiltMap};

/// Returns a street from `a` to `d` with a long detour around its middle way `bmc`, which the
/// caller adds.
fn create_bypass() -> AsciiMap {
    let diagram = "
        a-b-m-c-d
          |   |
          |   |
          |   |
          |   |
          |   |
          |   |
          |   |
          e---f";
    AsciiMap::with_scale(200.0, diagram).add_streets("ab cd befc")
}

/// The directions in which routes use the middle way of [`create_bypass`] instead of the detour.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Traversal {
    Both,
    Forward,
    Backward,
    Neither,
}

fn get_traversal(map: &BuiltMap) -> Traversal {
    match (map.get_node_path("ad").as_str(), map.get_node_path("da").as_str()) {
        ("abmcd", "dcmba") => Traversal::Both,
        ("abmcd", "dcfeba") => Traversal::Forward,
        ("abefcd", "dcmba") => Traversal::Backward,
        ("abefcd", "dcfeba") => Traversal::Neither,
        routes => panic!("routes use neither the middle way nor the detour: {routes:?}"),
    }
}

/// Asserts the [`Traversal`] of the middle way of [`create_bypass`] for each case's tags. The way
/// is a residential street unless the tags start with `highway=`.
#[track_caller]
fn assert_traversals(build_map: fn(&AsciiMap) -> BuiltMap, cases: &[(&str, Traversal)]) {
    for &(tags, expected) in cases {
        let add_way = if tags.starts_with("highway=") {
            AsciiMap::add_ways
        } else {
            AsciiMap::add_tagged_streets
        };
        assert_eq!(
            get_traversal(&build_map(&add_way(create_bypass(), "bmc", tags))),
            expected,
            "{tags}"
        );
    }
}
