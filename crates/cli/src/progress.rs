//! Progress bars. They are drawn only on a terminal, and are cleared when dropped.

use std::path::Path;

use indicatif::{ProgressBar, ProgressStyle};
use wayline::BuildOptions;

use crate::out_of_memory::MemoryGuard;

/// The length of a build's bar, to which the completed fraction is scaled.
const BUILD_BAR_LENGTH: usize = 1000;

pub fn create_bar(label: &'static str, length: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg:14} {bar:40} {percent:>3}%  {elapsed}");
    ProgressBar::new(length as u64)
        .with_style(style.expect("the template is valid"))
        .with_message(label)
}

/// Creates a bar for the bytes read from `path`. For a pipe or a gzip file, whose length is unknown,
/// it shows only the byte count.
pub fn create_file_bar(path: &Path) -> ProgressBar {
    let metadata = path.metadata().ok().filter(|metadata| {
        metadata.is_file() && path.extension().is_none_or(|extension| extension != "gz")
    });
    metadata.map(|metadata| create_bar("rows", metadata.len() as usize)).unwrap_or_else(|| {
        let style = ProgressStyle::with_template("rows           {decimal_bytes} read  {elapsed}");
        ProgressBar::no_length().with_style(style.expect("the template is valid"))
    })
}

/// Calls `build` with `options`, extended by a callback that updates a progress bar, and reports running out
/// of memory.
pub fn run_with_progress<T>(options: BuildOptions, build: impl FnOnce(&BuildOptions) -> T) -> T {
    let _guard = MemoryGuard::new();
    let bar = create_bar("", BUILD_BAR_LENGTH);
    build(&options.on_progress(move |progress| {
        bar.set_message(progress.stage.description());
        bar.set_position((progress.fraction * BUILD_BAR_LENGTH as f64) as u64);
    }))
}
