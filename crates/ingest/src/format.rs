//! Input format detection. Content takes priority over the extension, because files are often
//! misnamed.

use std::io::Read;
use std::path::Path;

use wayline_formats::{HEAD_BYTES, RECORD_SEPARATOR, open_text};
use wayline_graph::Source;

/// The format of an input file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// OSM data. Also the fallback for unrecognised files, so that the OSM reader reports the error.
    Osm,
    GeoJson,
    Dimacs,
    Csv,
}

impl Format {
    /// Detects the format of `path` from its first [`HEAD_BYTES`] bytes and its extension.
    pub fn detect(path: &Path) -> Self {
        // Only regular files are inspected: reading from a pipe would consume its data.
        let mut head = Vec::new();
        if path.is_file() {
            _ = open_text(path).and_then(|text| text.take(HEAD_BYTES).read_to_end(&mut head));
        }
        let head = String::from_utf8_lossy(&head).to_lowercase();
        let is_problem_line = |line: &str| {
            let tokens = Vec::from_iter(line.split_whitespace().take(3));
            matches!(tokens[..], ["p", "sp", _] | ["p", "aux", "sp"])
        };
        let lowercase_path = path.to_string_lossy().to_lowercase();
        match (
            head.trim_start().chars().next(),
            lowercase_path.trim_end_matches(".gz").rsplit('.').next(),
        ) {
            (None | Some('<'), _) => Self::Osm,
            (Some('{' | RECORD_SEPARATOR), _) | (_, Some("geojson")) => Self::GeoJson,
            (_, Some("csv" | "tsv")) => Self::Csv,
            _ if head.contains('\0') || head.starts_with("bzh") => Self::Osm,
            (_, Some("gr" | "co")) => Self::Dimacs,
            _ if head.lines().any(is_problem_line) => Self::Dimacs,
            (_, Some("txt" | "edgelist" | "edges")) => Self::Csv,
            (_, Some("osm" | "osc" | "pbf" | "xml" | "opl")) => Self::Osm,
            _ if head.contains([',', ';', '\t', '|']) => Self::Csv,
            _ => Self::Osm,
        }
    }

    /// Returns the kind of network that this format describes.
    pub fn to_source(self) -> Source {
        match self {
            Self::Osm => Source::Osm,
            Self::GeoJson => Source::Lines,
            Self::Dimacs | Self::Csv => Source::Edges,
        }
    }
}
