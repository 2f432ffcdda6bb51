//! The public and school holidays of a country.

use std::sync::Arc;

use opening_hours::ContextHolidays;
use opening_hours::localization::Country;
use opening_hours_syntax::rules::day::HolidayKind;

/// Returns the holidays of all of `country`, and those of any part of it. The calendars do not name
/// the part.
pub fn load_holidays(country: &str) -> [ContextHolidays; 2] {
    let Ok(country) = country.parse::<Country>() else { return Default::default() };
    let (national, regional) = (country.holidays(), country.holidays_regional());
    let [public, school] = [HolidayKind::Public, HolidayKind::School].map(|kind| {
        let mut days = national.get_for_kind(kind).clone();
        regional.get_for_kind(kind).iter().for_each(|day| _ = days.insert(day));
        Arc::new(days)
    });
    [national, ContextHolidays::new(public, school)]
}
