//! Messages for I/O errors.

use std::io;

/// The hint for a file that cannot be opened.
pub const PATH_HINT: &str = "check the path and its permissions";

/// Returns the message of `error` with the hint for its kind, or else with `default_hint`.
pub fn describe_io_error(error: &io::Error, default_hint: &str) -> String {
    match error.kind() {
        io::ErrorKind::FileTooLarge => {
            format!("{error}; if the file is trusted, decompress it first")
        }
        io::ErrorKind::OutOfMemory => {
            "the file does not fit in memory; free memory, or use a smaller file".into()
        }
        _ => format!("{error}; {default_hint}"),
    }
}
