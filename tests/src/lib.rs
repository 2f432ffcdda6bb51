//! Fixtures and assertions shared by the end-to-end tests. Every map is built from OSM data to a
//! file, which is then opened as a [`Router`](wayline::Router).
//!
//! ```
//! use wayline_tests::AsciiMap;
//!
//! let ascii_map = AsciiMap::new("
//!     a-1-b---c
//!         |   |
//!         d---e")
//!     .add_streets("abc ced")
//!     .add_tagged_streets("bd", "oneway=yes");
//! assert_eq!(ascii_map.build_car().get_node_path("d1"), "decb1");
//! ascii_map.build_foot().assert_routes("1bd db1");
//! ```

mod ascii_map;
mod built_map;
mod invariants;
mod osm;
pub mod sphere;
mod terrain;

pub use ascii_map::AsciiMap;
pub use built_map::{BuiltMap, NO_ROUTE};
pub use invariants::compute_checked_route;
pub use osm::OsmData;
pub use terrain::{Terrain, write_geotiff};
use wayline::{BuildOptions, Metric, Profile};

/// The path of the sample OSM extract in the repository.
pub const HELSINKI: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../data/helsinki.osm.pbf");

/// Returns the build options for every combination of built-in profile and metric.
pub fn iter_build_options() -> impl Iterator<Item = BuildOptions> {
    [Profile::car(), Profile::bike(), Profile::foot()].into_iter().flat_map(|profile| {
        let options = BuildOptions::default().profile(profile);
        [Metric::Time, Metric::Distance].map(|metric| options.clone().metric(metric))
    })
}

/// Parses a profile named `test` from `toml`.
#[track_caller]
pub fn parse_profile(toml: &str) -> Profile {
    Profile::from_toml("test", toml).unwrap()
}

/// Asserts that `actual` is within `tolerance` of `expected`.
#[track_caller]
pub fn assert_near(actual: f64, expected: f64, tolerance: f64) {
    assert!(
        (actual - expected).abs() <= tolerance,
        "{actual} is not within {tolerance} of {expected}"
    );
}
