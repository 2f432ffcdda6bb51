//! One time condition, such as `Mo-Fr 07:00-09:00`. It runs far faster than `conditions`.

#![no_main]

// This is private to `wayline-costing`, and only a part of it is used here.
#[allow(dead_code, unused_imports)]
#[path = "../../../crates/costing/src/time/mod.rs"]
mod time;

use std::ops::Range;

use jiff::tz::TimeZone;
use time::{Locale, TimeTerm};
use wayline::LonLat;

/// From 27 to 30 March 2027, which includes a change to summer time and a public holiday.
const SPAN_S: Range<i64> = 1_806_105_600..1_806_364_800;
/// A zone, a country and a position. In the second, the sun barely rises.
const LOCALES: [(&str, &str, LonLat); 2] = [
    ("Europe/Berlin", "DE", LonLat::new(13.4, 52.5)),
    ("Antarctica/McMurdo", "AQ", LonLat::new(166.7, -87.0)),
];

libfuzzer_sys::fuzz_target!(init: wayline_fuzz::allow_caught_panics(), |text: &str| {
    if let Some(term) = TimeTerm::parse(text) {
        let (zone, country, position) = LOCALES[text.len() % LOCALES.len()];
        let locale = Locale { zone: &TimeZone::get(zone).unwrap(), country, position };
        assert!(term.evaluate(locale, &SPAN_S).iter_times().is_sorted());
    }
});
