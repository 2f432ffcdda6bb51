//! Atomic replacement of an output file.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use atomic_write_file::AtomicWriteFile;

use super::destination::Destination;

/// The usual file name limit of 255 bytes, minus the 8 that the temporary file's name adds.
const MAX_NAME_BYTES: usize = 247;

/// An output file that replaces its destination only on commit. Until then it is unnamed, where the
/// system supports that, so that even a killed process leaves no partial file.
#[derive(Debug)]
pub enum AtomicFile {
    /// A regular file.
    Pending(AtomicWriteFile),
    /// A device, a pipe or an open file descriptor, which is written directly.
    Stream(File),
}

impl AtomicFile {
    /// Opens a file that will replace `path`, or its target if `path` is a symbolic link.
    pub fn create(path: &Path) -> io::Result<Self> {
        match Destination::resolve(path)? {
            Destination::File(path) => open_pending(&path).map(Self::Pending),
            Destination::Stream(path) => File::options().append(true).open(path).map(Self::Stream),
            Destination::Inherited(file) => Ok(Self::Stream(file)),
        }
    }

    /// Returns the error that writing to `path` would give, without leaving a file. Call it before
    /// a long computation.
    pub fn check_writable(path: &Path) -> io::Result<()> {
        match Destination::resolve(path)? {
            Destination::File(path) => open_pending(&path).map(drop),
            // Opening a pipe and closing it again would send its reader an end of file.
            Destination::Stream(_) | Destination::Inherited(_) => Ok(()),
        }
    }

    /// Syncs the file to disk, and renames it to its destination.
    pub fn commit(self) -> io::Result<()> {
        if let Self::Pending(file) = self { file.commit() } else { Ok(()) }
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Pending(file) => file.write(bytes),
            Self::Stream(file) => file.write(bytes),
        }
    }

    /// Does nothing, because both variants are unbuffered.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Checks the preconditions of the commit first, so that it does not fail after the data is
/// written.
fn open_pending(path: &Path) -> io::Result<AtomicWriteFile> {
    let name_bytes = path.file_name().unwrap_or_default().len();
    if cfg!(unix) && name_bytes > MAX_NAME_BYTES {
        let message = format!("its name has {name_bytes} bytes; shorten it to {MAX_NAME_BYTES}");
        return Err(io::Error::new(ErrorKind::InvalidFilename, message));
    }
    if cfg!(target_os = "linux") && !Path::new("/proc/self/fd").exists() {
        return Err(io::Error::new(ErrorKind::Unsupported, "atomic writes need /proc; mount it"));
    }
    AtomicWriteFile::open(path)
}

/// Whether two paths name one existing regular file, through any symbolic or hard links.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    #[cfg(unix)]
    let get_file_id = |path| {
        use std::os::unix::fs::MetadataExt;
        fs::metadata(path).map(|metadata| (metadata.dev(), metadata.ino()))
    };
    #[cfg(not(unix))]
    let get_file_id = fs::canonicalize::<&Path>;
    a.is_file() && matches!((get_file_id(a), get_file_id(b)), (Ok(a), Ok(b)) if a == b)
}
