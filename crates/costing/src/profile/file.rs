//! Reading a profile from a file.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytes;

use super::schema::parse_profile;
use super::toml::{MAX_FILE_BYTES, parse_document, validate_size};
use super::{Profile, ProfileError};

impl Profile {
    /// Returns the built-in profile named `name_or_path`, or else reads the file at that path.
    pub fn find(name_or_path: impl AsRef<Path>) -> Result<Self, ProfileError> {
        let path = name_or_path.as_ref();
        path.to_str().and_then(Self::named).map_or_else(|| Self::from_file(path), Ok)
    }

    /// Reads a TOML file that adjusts a built-in profile. Paths in `[areas]` are relative to it.
    ///
    /// ```toml
    /// base = "car"
    /// max_speed = 90       # km/h, on every road
    ///
    /// [speeds]             # km/h, by road class
    /// residential = 20
    ///
    /// [access]             # by road class
    /// track = "yes"
    ///
    /// [[rules]]
    /// when = { surface = ["sett", "cobblestone"] }
    /// cost_factor = 3
    /// ```
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self, ProfileError> {
        let path = path.as_ref();
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        read_text(path)
            .map_err(|error| {
                let names = Self::list_names().join(", ");
                format!("{error}; expected {names} or the path of a TOML file")
            })
            .and_then(|text| parse_profile(&name, &parse_document(&text)?, path.parent()))
            .map_err(|cause| ProfileError { name_or_path: path.display().to_string(), cause })
    }
}

/// Reads at most [`MAX_FILE_BYTES`] of text, in UTF-8 or in UTF-16 with a byte order mark.
fn read_text(path: &Path) -> io::Result<String> {
    let reader = DecodeReaderBytes::new(File::open(path)?);
    let text = io::read_to_string(reader.take(MAX_FILE_BYTES as u64 + 1))?;
    validate_size(&text).map_err(io::Error::other)?;
    Ok(text)
}
