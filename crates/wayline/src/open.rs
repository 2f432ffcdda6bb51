//! Opening a map file.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use wayline_graph::file::{Checksums, FormatError, MAGIC, MapFile, ReadError};
use wayline_graph::{IndexKind, Monitor};

use crate::router::{Router, Storage};

/// Options for opening a map. By default the file is copied into memory and verified.
#[derive(Clone, Debug, Default)]
pub struct OpenOptions {
    checksums: Checksums,
    is_mapped: bool,
}

impl OpenOptions {
    /// Sets whether the checksums are verified. The default is `true`.
    ///
    /// Without verification, a corrupt file gives wrong results or a [`Damaged`](crate::Damaged)
    /// error. With [`copy(false)`](Self::copy) as well, a map of any size opens immediately.
    pub fn verify(self, verify: bool) -> Self {
        Self { checksums: if verify { Checksums::Verify } else { Checksums::Skip }, ..self }
    }

    /// Sets whether the file is copied into the process's memory. The default is `true`.
    ///
    /// With `false` it is memory-mapped: processes share it, and it may be larger than memory. It
    /// must then be replaced only by renaming, since overwriting it in place can crash the process.
    pub fn copy(self, is_copied: bool) -> Self {
        Self { is_mapped: !is_copied, ..self }
    }
}

/// An error from opening a map.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum OpenError {
    /// The file cannot be read.
    #[error("cannot open {}: {cause}; check the path and its permissions", path.display())]
    Io {
        /// The path of the file.
        path: PathBuf,
        /// The underlying I/O error.
        cause: io::Error,
    },
    /// The file is corrupt, has a newer format version, or is not a map.
    #[error("cannot open {}: {cause}", path.display())]
    Format {
        /// The path of the file.
        path: PathBuf,
        /// The format error.
        cause: FormatError,
    },
    /// The file was modified while it was being read.
    #[error("cannot open {}: it was modified while it was being read; open it again when it is complete", path.display())]
    Modified {
        /// The path of the file.
        path: PathBuf,
    },
    /// Memory for a copy of the file cannot be allocated.
    #[error("cannot open {}: its {size} bytes do not fit in memory; memory-map it with `mmap` or OpenOptions::copy(false)", path.display())]
    OutOfMemory {
        /// The path of the file.
        path: PathBuf,
        /// The size of the file, in bytes.
        size: u64,
    },
}

/// Returns whether the file at `path` starts with the magic bytes of a `.wayline` file.
pub fn is_map(path: impl AsRef<Path>) -> bool {
    let (path, mut magic) = (path.as_ref(), [0; MAGIC.len()]);
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut magic)).is_ok()
        && magic == MAGIC
}

impl Router {
    /// Reads a `.wayline` file into memory, and verifies its checksums. The file may then be
    /// replaced, overwritten or deleted; the router keeps the map that it read.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, OpenError> {
        Self::open_with(path, &OpenOptions::default())
    }

    /// Like [`Self::open`], with options.
    pub fn open_with(path: impl AsRef<Path>, options: &OpenOptions) -> Result<Self, OpenError> {
        Ok(Self::new(Storage::File(load_map_file(path.as_ref(), options)?)))
    }

    /// Returns the checksum of the map file, or `None` if the router was built or changed in
    /// memory.
    pub fn checksum(&self) -> Option<u32> {
        if let Storage::File(file) = &self.0.storage { Some(file.checksum()) } else { None }
    }
}

fn load_map_file(path: &Path, options: &OpenOptions) -> Result<MapFile, OpenError> {
    let to_format_error = |cause| OpenError::Format { path: path.into(), cause };
    let open_file = if options.is_mapped { MapFile::open } else { MapFile::read };
    let mut file = open_file(path, options.checksums).map_err(|error| match error {
        ReadError::Io(cause) => OpenError::Io { path: path.into(), cause },
        ReadError::Format(cause) => to_format_error(cause),
        ReadError::Modified => OpenError::Modified { path: path.into() },
        ReadError::OutOfMemory { size } => OpenError::OutOfMemory { path: path.into(), size },
    })?;
    if file.needs_index() {
        let index = wayline_prep::build_index(
            &file.map().network,
            None,
            IndexKind::default(),
            &Monitor::default(),
        );
        file.set_index(
            index.map_err(|_| to_format_error(FormatError::BadSection("index".into())))?,
        );
    }
    Ok(file)
}
