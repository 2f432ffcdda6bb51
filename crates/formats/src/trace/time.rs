//! Parses the timestamp of a trace point.

use time::format_description::well_known::Iso8601;
use time::{OffsetDateTime, PrimitiveDateTime, Time};

/// Numbers from this value on are milliseconds. As seconds it is in the year 5138, and as
/// milliseconds in 1973.
const MILLISECONDS_THRESHOLD: f64 = 1e11;

/// Parses `text` as seconds since the Unix epoch, or since midnight if it has no date. Returns
/// `None` if it is blank. A time with no zone is UTC.
pub fn parse_time_s(text: &str) -> Result<Option<f64>, String> {
    let text = text.trim();
    if text.is_empty() {
        return Ok(None);
    }
    if let Some((_, number)) = crate::parse_plain_number(text.as_bytes()) {
        return Ok(Some(if number < MILLISECONDS_THRESHOLD { number } else { number / 1e3 }));
    }
    // Normalise the format of databases and GDAL, `2024/05/01 08:30:00 +02`, to ISO 8601.
    let iso_text =
        text.trim_end_matches("UTC").replace('/', "-").replacen(' ', "T", 1).replace(' ', "");
    let since_epoch = OffsetDateTime::parse(&iso_text, &Iso8601::PARSING)
        .or_else(|_| {
            PrimitiveDateTime::parse(&iso_text, &Iso8601::PARSING)
                .map(|date_time| date_time.assume_utc())
        })
        .map(|date_time| date_time - OffsetDateTime::UNIX_EPOCH);
    let since_midnight =
        |_| Time::parse(&iso_text, &Iso8601::PARSING).map(|time| time - Time::MIDNIGHT);
    match since_epoch.or_else(since_midnight) {
        Ok(elapsed) => Ok(Some(elapsed.as_seconds_f64())),
        Err(_) => {
            Err(format!("the time is {text:?}; give seconds, or write it as 2024-05-01T08:30:00Z"))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn common_timestamp_formats_parse_to_same_value() {
        for text in [
            "1714552200",
            "1714552200000",
            "1714552200,0",
            "2024-05-01T08:30:00Z",
            "2024-05-01T10:30:00.000+02:00",
            "2024-05-01 08:30:00",
            "2024-05-01 08:30",
            "2024-05-01 08:30:00 UTC",
            "2024/05/01 10:30:00+02",
        ] {
            assert_eq!(parse_time_s(text), Ok(Some(1_714_552_200.0)), "{text}");
        }
        assert_eq!(parse_time_s("08:30:01.5"), Ok(Some(30_601.5)));
        assert!(parse_time_s("05/01/2024 08:30").is_err());
    }
}
