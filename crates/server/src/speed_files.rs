//! The speeds files: reading them, and detecting new versions.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::ensure;
use wayline::Speed;

/// The metadata that identifies one version of a regular file.
#[derive(Clone, Copy, PartialEq)]
struct FileVersion {
    size: u64,
    modified: SystemTime,
    /// The inode and its change time, which detect a replacement that preserves `modified`.
    #[cfg(unix)]
    inode: (u64, i64, i64),
}

impl FileVersion {
    /// Returns `None` for a missing file, and for a pipe, which cannot be read twice.
    fn read(path: &Path) -> Option<Self> {
        #[cfg(unix)]
        use std::os::unix::fs::MetadataExt;
        let metadata = path.metadata().ok().filter(|metadata| metadata.is_file())?;
        Some(Self {
            size: metadata.len(),
            modified: metadata.modified().ok()?,
            #[cfg(unix)]
            inode: (metadata.ino(), metadata.ctime(), metadata.ctime_nsec()),
        })
    }
}

/// The contents of the last usable version of a speeds file.
pub struct SpeedFile {
    pub speeds: Vec<Speed>,
    pub skipped_row_count: usize,
    pub modified: SystemTime,
    path: PathBuf,
    /// The last version that was read, usable or not.
    read_version: Option<FileVersion>,
    polled_version: Option<FileVersion>,
}

impl SpeedFile {
    /// Reads `path`, and logs its invalid rows.
    pub fn read(path: &Path) -> anyhow::Result<Self> {
        let version = FileVersion::read(path);
        let (speeds, skipped) = wayline_formats::read_valid_speeds(path)?;
        if skipped.count > 0 {
            tracing::warn!("invalid rows skipped in {}: {}", path.display(), skipped.count);
            skipped.first_errors.iter().for_each(|error| tracing::warn!("{error}"));
        } else if speeds.is_empty() {
            tracing::warn!("{} has no speeds", path.display());
        }
        Ok(Self {
            speeds,
            skipped_row_count: skipped.count,
            modified: version.map_or_else(SystemTime::now, |version| version.modified),
            path: path.into(),
            read_version: version,
            polled_version: version,
        })
    }

    /// Reads a new version that is unchanged since the previous call. Returns whether it did.
    pub fn poll(&mut self) -> anyhow::Result<bool> {
        let version = FileVersion::read(&self.path);
        let previous_version = std::mem::replace(&mut self.polled_version, version);
        if version.is_none() && previous_version.is_some() {
            tracing::warn!("{} is missing; keeping its speeds", self.path.display());
        }
        if version.is_none() || version != previous_version || version == self.read_version {
            return Ok(false);
        }
        self.read_version = version;
        // A shell redirection truncates the file long before its command writes to it.
        ensure!(
            version.is_some_and(|version| version.size > 0),
            "{} has 0 bytes; write only a header to clear its speeds",
            self.path.display()
        );
        let result = Self::read(&self.path);
        if FileVersion::read(&self.path) != version {
            return Ok(false);
        }
        *self = result?;
        Ok(true)
    }
}
