//! GeoJSON polygons, as avoided areas of a small map.

#![no_main]

use std::sync::LazyLock;

use wayline::{Changes, Profile, RouteOptions, Router};
use wayline_fuzz::{check_error_message, town};

static ROUTER: LazyLock<Router> = LazyLock::new(|| town::build_router(Profile::car()));

libfuzzer_sys::fuzz_target!(|text: &str| {
    check_error_message(wayline::parse_areas(text).map(|areas| {
        let result =
            ROUTER.with_changes(&areas.into_iter().fold(Changes::default(), Changes::avoid_area));
        check_error_message(result.map(|it| town::check_routes(&it, &RouteOptions::default())));
    }));
});
