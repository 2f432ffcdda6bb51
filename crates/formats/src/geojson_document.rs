//! Parses a whole GeoJSON document in memory, for areas and traces.

use geojson::GeoJson;

/// Maximum number of JSON values. A value can take two bytes of text but over 100 bytes of memory.
const MAX_VALUES: usize = 3_000_000;

/// Parses `text` as GeoJSON. The error message ends with a hint, which for a syntax error is
/// `hint`.
pub fn parse_geojson(text: &str, hint: &str) -> Result<GeoJson, String> {
    // Each value is preceded by `,`, `[` or `{`, so their count is an upper bound.
    if text.bytes().filter(|byte| b",[{".contains(byte)).count() > MAX_VALUES {
        return Err(format!(
            "the GeoJSON has more than {MAX_VALUES} JSON values, which is the limit; simplify it, or remove its properties"
        ));
    }
    text.parse().map_err(|cause| format!("{cause}; {hint}"))
}
