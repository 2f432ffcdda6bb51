//! A CSV file as current speeds and as weekly speeds, applied to a small map.

#![no_main]

use std::sync::LazyLock;

use wayline::{Changes, Profile, RouteOptions, Router};
use wayline_formats::{read_speeds, read_valid_speeds, read_weekly_speeds};
use wayline_fuzz::{check_error_message, town, with_temp_file};

static ROUTER: LazyLock<Router> = LazyLock::new(|| town::build_router(Profile::car()));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (strict, lenient, weekly) = with_temp_file(bytes, ".csv", |path| {
        (read_speeds(path), read_valid_speeds(path), read_weekly_speeds(path))
    });
    check_error_message(strict.map(|speeds| {
        let (valid_speeds, skipped) = lenient.as_ref().unwrap();
        assert_eq!((valid_speeds, skipped.count), (&speeds, 0));
    }));
    check_error_message(lenient.map(|(speeds, _)| {
        let result = ROUTER.with_changes(&Changes::default().speeds(speeds));
        check_error_message(result.map(|it| town::check_routes(&it, &RouteOptions::default())));
    }));
    check_error_message(weekly.map(|speeds| {
        let result = ROUTER.with_changes(&Changes::default().weekly_speeds(speeds));
        check_error_message(result.map(|router| town::check_timed_routes(&router)));
    }));
});
