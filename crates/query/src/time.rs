//! The time of a request, and the local times of a result.

use std::fmt;
use std::str::FromStr;
use std::time::{Duration, SystemTime};

use jiff::civil::DateTime;
use jiff::tz::{AmbiguousOffset, Offset, TimeZone};
use jiff::{Timestamp, ZonedDateTime};

use crate::QueryError;

/// The holiday calendars end soon after the last year.
const YEARS: std::ops::RangeInclusive<i16> = 1970..=2070;

/// A time of departure or arrival: an instant, or a local time at that end of the route.
///
/// It parses from `2027-03-02T07:30`, which is local, from `2027-03-02T07:30Z` or
/// `2027-03-02T07:30+01:00`, and from `now`. A [`SystemTime`] or a [`LocalTime`] converts to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RequestTime(TimeKind);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum TimeKind {
    Local(DateTime),
    Instant(Timestamp),
}

impl RequestTime {
    /// Returns the current time.
    pub fn now() -> Self {
        SystemTime::now().into()
    }

    /// Returns the instant in seconds since the Unix epoch. `get_zone` is called only for a local time.
    pub(crate) fn resolve<'a>(
        self,
        get_zone: impl FnOnce() -> Result<&'a TimeZone, QueryError>,
    ) -> Result<i64, QueryError> {
        let time = match self.0 {
            TimeKind::Local(time) => time,
            TimeKind::Instant(instant) => Offset::UTC.to_datetime(instant),
        };
        if !YEARS.contains(&time.year()) {
            let (first, last) = YEARS.into_inner();
            return Err(QueryError::BadRequest(format!(
                "the time {time} is out of range; give a year from {first} to {last}"
            )));
        }
        let zone = if matches!(self.0, TimeKind::Local(_)) { get_zone()? } else { &TimeZone::UTC };
        let name = zone.iana_name().unwrap_or_default();
        let to_instant = |offset: Offset| offset.to_timestamp(time).expect("the year is in range");
        let format_with = |offset| to_instant(offset).display_with_offset(offset);
        Err(QueryError::BadRequest(match zone.to_ambiguous_timestamp(time).offset() {
            AmbiguousOffset::Unambiguous { offset } => return Ok(to_instant(offset).as_second()),
            AmbiguousOffset::Gap { before, after } => format!(
                "the local time {time} does not exist in {name}, because daylight saving time skips it; \
                 give another time, such as {}",
                to_instant(before).display_with_offset(after)
            ),
            AmbiguousOffset::Fold { before, after } => format!(
                "the local time {time} occurs twice in {name}, because daylight saving time ends; \
                 give {} or {}",
                format_with(before),
                format_with(after)
            ),
        }))
    }
}

impl FromStr for RequestTime {
    type Err = QueryError;

    fn from_str(text: &str) -> Result<Self, QueryError> {
        let text = text.trim();
        if text.eq_ignore_ascii_case("now") {
            return Ok(Self::now());
        }
        // As a local time, a date alone would mean midnight, and an offset or a zone would be ignored.
        let kind = match text {
            _ if !text.contains(':') => None,
            _ if text.contains('[') => {
                text.parse().ok().map(|time: ZonedDateTime| TimeKind::Instant(time.into()))
            }
            _ => text.parse().map(TimeKind::Instant).or(text.parse().map(TimeKind::Local)).ok(),
        };
        kind.map(Self).ok_or_else(|| {
            let text = String::from_iter(text.chars().take(64));
            QueryError::BadRequest(format!(
                "{text:?} is not a valid date and time; give a local time such as 2027-03-02T07:30, \
                 one with an offset such as 2027-03-02T07:30+01:00, or now"
            ))
        })
    }
}

impl From<SystemTime> for RequestTime {
    fn from(time: SystemTime) -> Self {
        // `resolve` rejects the replacement for a time that is out of range.
        Self(TimeKind::Instant(time.try_into().unwrap_or(Timestamp::MAX)))
    }
}

impl From<LocalTime> for RequestTime {
    fn from(time: LocalTime) -> Self {
        Self(TimeKind::Instant(time.instant))
    }
}

/// An instant with the offset from UTC at its location, to the second. It displays in RFC 3339, as
/// `2027-03-02T07:30:00+01:00`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LocalTime {
    instant: Timestamp,
    offset: Offset,
}

impl LocalTime {
    pub(crate) fn new(unix_s: i64, zone: &TimeZone) -> Self {
        let instant = Timestamp::from_second(unix_s).unwrap_or(Timestamp::MAX);
        Self { instant, offset: zone.to_offset(instant) }
    }

    /// The number of seconds since the Unix epoch.
    pub fn unix_s(self) -> i64 {
        self.instant.as_second()
    }

    /// The number of seconds by which the local time is ahead of UTC.
    pub fn offset_s(self) -> i32 {
        self.offset.seconds()
    }
}

impl From<LocalTime> for SystemTime {
    fn from(time: LocalTime) -> Self {
        SystemTime::UNIX_EPOCH + Duration::from_secs(time.unix_s().max(0) as u64)
    }
}

impl fmt::Display for LocalTime {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.instant.display_with_offset(self.offset).fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn resolve_in_berlin(text: &str) -> Result<String, String> {
        let zone = TimeZone::get("Europe/Berlin").unwrap();
        let time_s = text.parse().and_then(|time: RequestTime| time.resolve(|| Ok(&zone)));
        time_s
            .map(|time_s| LocalTime::new(time_s, &zone).to_string())
            .map_err(|error| error.to_string())
    }

    #[test]
    fn times_are_local_unless_they_have_an_offset() {
        let texts = "2027-03-02T07:30| 2027-03-02 07:30:00 |2027-03-02t06:30z|2027-03-02T01:30-05:00|\
                     2027-03-02T06:30[Europe/London]|2027-03-02T07:30:00.25+0100";
        for text in texts.split('|') {
            assert_eq!(resolve_in_berlin(text).unwrap(), "2027-03-02T07:30:00+01:00", "{text}");
        }
    }

    #[test]
    fn invalid_times_name_their_cause() {
        let cases = [
            ("2027-03-28T02:30", "does not exist in Europe/Berlin"),
            ("2027-10-31T02:30", "2027-10-31T02:30:00+02:00 or 2027-10-31T02:30:00+01:00"),
            ("9999-12-31T23:59", "out of range"),
            ("2027-03-02", "not a valid date and time"),
            ("2027-02-30T07:30", "not a valid date and time"),
            ("07:30", "not a valid date and time"),
        ];
        for (text, expected) in cases {
            let message = resolve_in_berlin(text).unwrap_err();
            assert!(message.contains(expected), "{message}");
        }
    }
}
