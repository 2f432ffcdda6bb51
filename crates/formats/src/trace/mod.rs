//! Reads GPS traces from GPX, GeoJSON or CSV.

mod csv;
mod fix;
mod geojson;
mod gpx;
mod time;
mod time_outliers;

use std::io::Read;
use std::path::{Path, PathBuf};

pub use fix::Fix;
pub use time::parse_time_s;

use crate::TableError;
use crate::io_error::describe_io_error;
use crate::text::TextInput;

/// Maximum size in bytes of a GPX or GeoJSON file. It fits the longest trace, with receiver
/// extensions.
const MAX_BYTES: u64 = 128 << 20;

/// An error in reading a trace file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TraceError {
    /// The file cannot be read, or is invalid GPX or GeoJSON.
    #[error("cannot read {}: {cause}", path.display())]
    Document {
        /// The path of the file.
        path: PathBuf,
        /// The cause and the hint.
        cause: String,
    },
    /// The file is invalid CSV.
    #[error(transparent)]
    Table(#[from] TableError),
}

/// Reads the trace at `path`, or standard input for `-`. More than `max_points` points is an error.
pub fn read_trace(path: &Path, max_points: usize) -> Result<Vec<Fix>, TraceError> {
    let make_error = |cause| TraceError::Document { path: path.into(), cause };
    let input = TextInput::open_table(path, "GPX, GeoJSON or CSV").map_err(make_error)?;
    let mut fixes = match choose_parser(path, &input.head) {
        Some(parse) => read_document(input).and_then(|text| parse(&text)).map_err(make_error)?,
        None => csv::read_fixes(path, input, max_points + 1)?,
    };
    if fixes.len() > max_points {
        return Err(make_error(format!(
            "the trace has more than {max_points} points; split or downsample it"
        )));
    }
    time_outliers::clear_outlier_times(&mut fixes);
    Ok(fixes)
}

type Parser = fn(&str) -> Result<Vec<Fix>, String>;

/// Returns the parser for GPX or GeoJSON, by the first character or else the extension; `None` for CSV.
fn choose_parser(path: &Path, head: &[u8]) -> Option<Parser> {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    match (head.iter().find(|byte| byte.is_ascii_graphic()), extension.to_str()) {
        (Some(b'<'), _) => Some(gpx::parse),
        (Some(b'{'), _) | (_, Some("geojson" | "json")) => Some(geojson::parse),
        (_, Some("gpx")) => Some(gpx::parse),
        _ => None,
    }
}

fn read_document(input: TextInput) -> Result<String, String> {
    let mut bytes = Vec::new();
    let read_result = input.into_reader().take(MAX_BYTES + 1).read_to_end(&mut bytes);
    if read_result.map_err(|cause| describe_io_error(&cause, "download or copy it again"))? as u64
        > MAX_BYTES
    {
        return Err(format!("the file is larger than {} MiB; split it", MAX_BYTES >> 20));
    }
    // Only numbers and times are read, so names may be in any encoding.
    Ok(String::from_utf8_lossy(&bytes).trim_end_matches('\x1a').into())
}
