//! A profile as JSON and as TOML, applied to a small map of its mode.

#![no_main]

use std::sync::LazyLock;

use wayline::{Profile, RouteOptions, Router};
use wayline_fuzz::{check_error_message, town};

static ROUTERS: LazyLock<[Router; 3]> =
    LazyLock::new(|| [Profile::car(), Profile::bike(), Profile::foot()].map(town::build_router));

libfuzzer_sys::fuzz_target!(|text: &str| {
    for result in [Profile::from_json("fuzz", text), Profile::from_toml("fuzz", text)] {
        check_error_message(result.map(|profile| check_profile(&profile)));
    }
});

fn check_profile(profile: &Profile) {
    // A map stores its profile as JSON.
    assert_eq!(&Profile::from_json("fuzz", &profile.to_json()).unwrap(), profile);
    for router in ROUTERS.iter() {
        check_error_message(router.with_profile(profile).map(|router| {
            town::check_routes(&router, &RouteOptions::default());
            check_error_message(router.explain(2));
        }));
    }
}
