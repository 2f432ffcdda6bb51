//! Classifies paths as built maps or build inputs.

use std::path::Path;

/// Returns true if `path` contains a built map, or has the extension `.wayline`.
pub fn is_built_map(path: &Path) -> bool {
    wayline::is_map(path) || path.extension().is_some_and(|extension| extension == "wayline")
}

/// Returns true if `path` has the extension of any input format of `wayline build`.
pub fn has_input_extension(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    has_extract_extension(path)
        || ["geojson", "json", "csv", "tsv", "txt", "edgelist", "edges", "parquet"]
            .iter()
            .any(|format| extension.eq_ignore_ascii_case(format))
}

/// Returns true if `path` has the extension of an OSM, DIMACS or compressed file.
pub fn has_extract_extension(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    ["gz", "bz2", "pbf", "xml", "osm", "osc", "gr", "co"]
        .iter()
        .any(|format| extension.eq_ignore_ascii_case(format))
}
