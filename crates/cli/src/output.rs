//! The destination of a command's result.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::bail;
use clap::{Args, ValueEnum};
use wayline::{BuildError, CancelFlag};
use wayline_graph::file::{AtomicFile, is_same_file};

use crate::exit::{UsageError, install_interrupt_handler};
use crate::file_kind::{has_extract_extension, is_built_map};

/// Extensions that imply a format. Writing the default format under one of them would mislead.
const FORMAT_EXTENSIONS: &[&str] = &[
    "json", "geojson", "gpx", "csv", "tsv", "kml", "kmz", "shp", "gpkg", "xls", "xlsx", "html",
    "parquet",
];

/// Writes `line` to standard error. A write error is ignored, because it does not affect the result.
pub fn print_notice(line: impl Display) {
    _ = writeln!(io::stderr(), "{}", crate::text::sanitize_lines(&line.to_string()));
}

/// Prints a notice for each of `messages`.
pub fn print_notes<'a>(messages: impl IntoIterator<Item = &'a String>) {
    messages.into_iter().for_each(|message| print_notice(format_args!("note: {message}")));
}

/// The output arguments of a command. `F` lists its formats, and the first variant is the default.
#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct OutputArgs<F: ValueEnum + Send + Sync + 'static> {
    /// Write atomically to this file instead of standard output (-)
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The output format [default: from the extension of --output, or else the first listed]
    #[arg(long, ignore_case = true)]
    format: Option<F>,
}

impl<F: ValueEnum + Copy + Send + Sync> OutputArgs<F> {
    /// Returns the output format, after checking that the output file is writable and is none of
    /// `inputs`. Call it before any expensive work.
    pub fn validate_and_get_format<'a>(
        &self,
        inputs: impl Iterator<Item = &'a Path>,
    ) -> anyhow::Result<F> {
        let Some(path) = self.get_file_path() else {
            let format = self.format.unwrap_or(F::value_variants()[0]);
            let is_binary =
                format.to_possible_value().is_some_and(|value| value.get_name() == "parquet");
            if is_binary && io::stdout().is_terminal() {
                bail!(UsageError("Parquet is binary; pass -o FILE, or redirect the output".into()));
            }
            return Ok(format);
        };
        check_output_is_not_input(inputs, path)?;
        if is_built_map(path) || has_extract_extension(path) {
            bail!(UsageError(format!(
                "{} is the name of a map or a build input; pass another path to -o",
                path.display()
            )));
        }
        check_writable(path)?;

        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        match self.format.or(F::from_str(&extension, true).ok()) {
            Some(format) => Ok(format),
            None if FORMAT_EXTENSIONS.contains(&extension.as_str()) => {
                bail!(UsageError(format!(
                    "this command does not write .{extension}; choose a format with --format"
                )))
            }
            None => Ok(F::value_variants()[0]),
        }
    }

    /// Calls `write_contents` with a writer for the output file, or for standard output.
    pub fn write(
        &self,
        write_contents: impl FnOnce(&mut dyn Write) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        write_output(self.get_file_path(), write_contents)
    }

    /// Returns a cancel flag, which Ctrl-C sets if the output is a file. Cancelling, instead of being
    /// terminated by the signal, lets the partially written file be removed.
    pub fn create_cancel_flag(&self) -> anyhow::Result<CancelFlag> {
        if self.get_file_path().is_some() {
            install_interrupt_handler()
        } else {
            Ok(CancelFlag::new())
        }
    }

    /// Returns `None` for standard output.
    fn get_file_path(&self) -> Option<&Path> {
        self.output.as_deref().filter(|&path| path != Path::new("-"))
    }
}

/// Fails if `path` cannot be written. Call it before any expensive work.
pub fn check_writable(path: &Path) -> anyhow::Result<()> {
    AtomicFile::check_writable(path).map_err(|cause| convert_write_error(path, cause))
}

/// Calls `write_contents` with a writer that replaces `file` atomically, or with standard output
/// if `file` is `None`.
pub fn write_output(
    file: Option<&Path>,
    write_contents: impl FnOnce(&mut dyn Write) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let try_write = || match file {
        Some(path) => {
            let mut out = BufWriter::new(AtomicFile::create(path)?);
            write_contents(&mut out)?;
            anyhow::Ok(out.into_inner().map_err(io::IntoInnerError::into_error)?.commit()?)
        }
        None => {
            let mut out = BufWriter::new(io::stdout().lock());
            write_contents(&mut out)?;
            Ok(out.flush()?)
        }
    };
    try_write().map_err(|error| match error.downcast() {
        Ok(cause) => convert_write_error(file.unwrap_or("standard output".as_ref()), cause),
        Err(error) => error,
    })
}

/// Fails if `output` is the same file as one of `inputs`.
pub fn check_output_is_not_input<'a>(
    mut inputs: impl Iterator<Item = &'a Path>,
    output: &Path,
) -> anyhow::Result<()> {
    if inputs.any(|input| is_same_file(input, output)) {
        bail!(BuildError::OutputIsInput(output.into()));
    }
    Ok(())
}

fn convert_write_error(path: &Path, cause: io::Error) -> anyhow::Error {
    match cause.kind() {
        // A closed pipe is not a failure. `main` detects it by downcasting to `io::Error`.
        io::ErrorKind::BrokenPipe => cause.into(),
        _ => BuildError::Output { path: path.into(), cause }.into(),
    }
}
