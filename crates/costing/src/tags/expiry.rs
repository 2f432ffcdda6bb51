//! Conditions whose dates have all passed, such as those of finished roadworks.

use ::time::{Duration, UtcDateTime};
use opening_hours_syntax::rules::day::{Date, DaySelector, MonthdayRange};

/// The maximum length of a tag's value in OSM.
const MAX_CONDITION_BYTES: usize = 255;
/// A smaller number of four digits is a time of day.
const MIN_YEAR: i32 = 2001;

/// A year, a month and a day. The day may exceed the length of the month.
type Day = (i32, u8, u8);

/// Returns whether every date of `condition`, in the syntax of `opening_hours`, is before
/// `timestamp`. One in another syntax has expired if it has several years, all of them past.
pub fn has_expired(condition: &str, timestamp: i64) -> bool {
    let numbers = condition.split(|character: char| !character.is_ascii_digit());
    let years: Vec<i32> = numbers.filter(|text| text.len() == 4).flat_map(str::parse).collect();
    if years.is_empty() || condition.len() > MAX_CONDITION_BYTES {
        return false;
    }
    // The margin covers every time zone, and hours that extend past midnight.
    let time = UtcDateTime::from_unix_timestamp(timestamp).ok();
    let Some(time) = time.and_then(|time| time.checked_sub(Duration::DAY)) else { return false };
    let today = (time.year(), time.month() as u8, time.day());
    let Ok(expression) = opening_hours_syntax::parse(condition) else {
        return years.len() >= 2 && years.iter().all(|year| (MIN_YEAR..today.0).contains(year));
    };
    let mut last_days = expression.rules.iter().map(|rule| find_last_day(&rule.day_selector));
    last_days.all(|last_day| last_day.is_some_and(|last_day| last_day < today))
}

/// Returns an upper bound on the days of `selector`, or `None` if they recur every year.
fn find_last_day(selector: &DaySelector) -> Option<Day> {
    let last_year = selector.year.iter().map(|years| **years.into_parts().0.end()).max();
    let range_ends: Option<Vec<_>> =
        selector.monthday.iter().map(|range| find_range_end(range, last_year)).collect();
    range_ends?.into_iter().max().or(last_year.map(|year| (year, 12, 31)))
}

fn find_range_end(range: &MonthdayRange, default_year: Option<i32>) -> Option<Day> {
    let (start_year, start, end_year, end) = match range {
        MonthdayRange::Month { range, year } => {
            (*year, (*range.start() as u8, 1), None, (*range.end() as u8, 31))
        }
        MonthdayRange::Date {
            start: (Date::Fixed { year, month, day }, _),
            end: (Date::Fixed { year: end_year, month: end_month, day: end_day }, offset),
        } if *offset == Default::default() => {
            (*year, (*month as u8, *day), *end_year, (*end_month as u8, *end_day))
        }
        MonthdayRange::Date { .. } => return None,
    };
    let start_year = start_year.map(|year| *year).or(default_year);
    let year =
        end_year.map(|year| *year).or(start_year.map(|year| year + i32::from(end < start)))?;
    Some((year, end.0, end.1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_conditions_with_no_later_date_expire() {
        const JUNE_15_2024: i64 = 1_718_452_800;
        let expired = "2018 Mar 05-2018 Apr 20|2024 Mar 05-Jun 13|2023 Nov 01-Feb 28|2023|2024 May|\
                       2020 Jan 01-2020 Feb 01 Mo-Fr 07:00-18:00|2021 May 03; 2022 May 04|\
                       2018 Mar-2018 Apr|2018-03-05 - 2018-04-20|2018 Mar 05 08:00-2018 Apr 20 18:00";
        for condition in expired.split('|') {
            assert!(has_expired(condition, JUNE_15_2024), "{condition}");
        }
        let current = "2024 Mar 05-2024 Jun 15|2023 Nov 01-Jul 01|2024|2024 Jun|2020 Jan 01+|\
                       Mar 05-Apr 20|2018 Mar 05; Su|2025 Jan 01|2018-2030|since 2018|20:00-2018";
        for condition in current.split('|') {
            assert!(!has_expired(condition, JUNE_15_2024), "{condition}");
        }
    }
}
