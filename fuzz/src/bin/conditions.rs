//! Lines of `key=value`, such as `access:conditional=no @ (Mo-Fr)`, in routes with a time.

#![no_main]

use wayline::{BuildOptions, Router};
use wayline_fuzz::{check_error_message, select_profile, town, with_temp_file};

libfuzzer_sys::fuzz_target!(init: wayline_fuzz::allow_caught_panics(), |text: &str| {
    let extract = town::create_extract(&town::format_tags(text.lines()));
    let options = BuildOptions::default().profile(select_profile(text.as_bytes()));
    let result = with_temp_file(extract.as_bytes(), ".osm", |path| Router::build([path], &options));
    check_error_message(result.map(|router| town::check_timed_routes(&router)));
});
