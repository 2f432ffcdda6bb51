//! Parses numbers and ids in the formats that spreadsheets and data frames write.

use std::borrow::Cow;

/// Parses `field` as a number with a decimal point or comma and no thousands separators. Returns
/// its text, normalised to a decimal point and an ASCII sign, and its value.
#[inline]
pub fn parse_plain_number(field: &[u8]) -> Option<(Cow<'_, str>, f64)> {
    let text = str::from_utf8(field).ok()?.trim();
    text.parse().map(|number| (text.into(), number)).ok().or_else(|| {
        let text = text.replace(',', ".").replace('−', "-");
        let number = text.parse().ok()?;
        Some((text.into(), number))
    })
}

/// Parses an integer id, also in the forms `7.0` of data frames and `way/7` of OSM exports.
#[inline]
pub fn parse_id(text: &str) -> Option<i64> {
    let text = text.strip_prefix("way/").unwrap_or(text);
    text.strip_suffix(".0").unwrap_or(text).parse().ok()
}
