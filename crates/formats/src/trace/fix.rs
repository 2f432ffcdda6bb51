//! A point of a trace, and the field names that all trace formats share.

use wayline_graph::LonLat;

use crate::number::parse_plain_number;

/// The accepted names of a column, property or element, in order of preference.
pub const TIME_NAMES: &[&str] =
    &["time", "timestamp", "time_s", "datetime", "date_time", "unix_time"];
pub const ACCURACY_NAMES: &[&str] =
    &["accuracy", "accuracy_m", "horizontal_accuracy", "horizontalaccuracy", "hacc"];

/// A GPS fix: one measured point of a trace.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fix {
    /// The measured position.
    pub position: LonLat,
    /// The timestamp in seconds.
    pub time_s: Option<f64>,
    /// The horizontal accuracy in metres.
    pub accuracy_m: Option<f64>,
}

/// Parses an accuracy in metres. Returns `None` if `text` is blank.
pub fn parse_accuracy_m(text: &str) -> Result<Option<f64>, String> {
    match parse_plain_number(text.as_bytes()) {
        Some((_, metres)) => Ok(Some(metres)),
        None if text.trim().is_empty() => Ok(None),
        None => Err(format!("the accuracy is {text:?}; give a plain number of metres")),
    }
}
