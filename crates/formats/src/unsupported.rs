//! Detects common file formats that wayline does not read, to name them in error messages.

/// Returns an error that names the format if `head`, the start of a file, is in an unsupported one.
/// `expected_formats` lists the formats that the caller reads.
pub fn reject_unsupported_format(head: &[u8], expected_formats: &str) -> Result<(), String> {
    identify_format(head).map_or(Ok(()), |format| {
        let scope = if is_parquet(head) { " for this input" } else { "" };
        Err(format!(
            "the file is {format}, which wayline does not read{scope}; save it as {expected_formats}"
        ))
    })
}

/// Returns whether `head` starts with Parquet's magic number and the first field of a Thrift struct.
pub fn is_parquet(head: &[u8]) -> bool {
    head.starts_with(b"PAR1\x15")
}

/// Returns the name of the unsupported format whose signature `head` matches.
fn identify_format(head: &[u8]) -> Option<&'static str> {
    let contains = |text: &str| head.windows(text.len()).any(|window| window == text.as_bytes());
    Some(match head.trim_ascii_start() {
        // A ZIP archive stores the names of its entries uncompressed.
        [b'P', b'K', 3, 4, ..] => match () {
            () if contains("opendocument.spreadsheet") => "an OpenDocument spreadsheet (ods)",
            () if contains(".kml") => "KMZ",
            () if contains("xl/") => "an Excel workbook (xlsx)",
            () => "a ZIP archive",
        },
        [0xd0, 0xcf, 0x11, 0xe0, ..] => "an Excel workbook (xls) or another Office document",
        [0, 0, 0x27, 0x0a, ..] => "a shapefile",
        [b'I', b'I', b'*', 0, ..] | [b'M', b'M', 0, b'*', ..] => "a TIFF image",
        [b'<', ..] if contains("<kml") => "KML",
        [b'<', ..] if contains("<TrainingCenterDatabase") => "TCX",
        _ if head.starts_with(b"SQLite format 3\0") => "a GeoPackage or another SQLite database",
        _ if is_parquet(head) => "Parquet",
        _ if head.starts_with(b"PARE") && head.contains(&0) => "encrypted Parquet",
        _ if matches!(head, [12 | 14, _, _, _, _, _, _, _, b'.', b'F', b'I', b'T', ..]) => "FIT",
        _ => return None,
    })
}
