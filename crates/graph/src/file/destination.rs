//! Resolves an output path, through its symbolic links, to a regular file or a stream.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{self, Path, PathBuf};

/// Linux's limit on the length of a chain of symbolic links.
const MAX_LINK_COUNT: usize = 40;

/// The target of an output path.
pub(super) enum Destination {
    /// A regular file to create or replace. The path contains no symbolic link.
    File(PathBuf),
    /// A device, a pipe or an open file descriptor, which must not be replaced or truncated.
    Stream(PathBuf),
    /// A duplicate of standard output or standard error, which shares its file offset.
    #[cfg_attr(not(unix), allow(dead_code))]
    Inherited(File),
}

impl Destination {
    /// Resolves `path` one link at a time, because `fs::canonicalize` fails on a dangling link, and
    /// follows a descriptor's link to the file that the shell redirected it to.
    pub fn resolve(path: &Path) -> io::Result<Self> {
        let is_stream = match fs::metadata(path) {
            Ok(metadata) if metadata.is_dir() => return Err(ErrorKind::IsADirectory.into()),
            Ok(metadata) => !metadata.is_file(),
            Err(error) if error.kind() == ErrorKind::NotFound => false,
            Err(error) => return Err(error),
        };
        let mut target = path::absolute(path)?;
        for _ in 0..=MAX_LINK_COUNT {
            #[cfg(unix)]
            if let Some(descriptor) = Self::resolve_descriptor(&target)? {
                return Ok(descriptor);
            }
            if target.is_symlink() {
                target = target.with_file_name(fs::read_link(&target)?);
            } else if is_stream {
                return Ok(Self::Stream(path.into()));
            } else {
                return canonicalize_parent(&target).map(Self::File);
            }
        }
        Err(io::Error::other("too many levels of symbolic links; choose another output"))
    }

    /// Returns the open file descriptor that `path` names, if it is in `/proc/PID/fd` or `/dev/fd`.
    #[cfg(unix)]
    fn resolve_descriptor(path: &Path) -> io::Result<Option<Self>> {
        use std::os::fd::AsFd;

        let path = canonicalize_parent(path)?;
        let is_descriptor = path.starts_with("/dev/fd")
            || path.starts_with("/proc")
                && path.parent().is_some_and(|parent| parent.ends_with("fd"));
        if !is_descriptor {
            return Ok(None);
        }
        // A descriptor's link has the access mode of the descriptor.
        if fs::symlink_metadata(&path)?.permissions().readonly() {
            let message =
                "it is a file descriptor that is open for reading only; choose another output";
            return Err(io::Error::new(ErrorKind::PermissionDenied, message));
        }
        let is_current_process = fs::canonicalize("/proc/self")
            .is_ok_and(|process_directory| path.starts_with(process_directory));
        let duplicate = match path.file_name().and_then(|name| name.to_str()) {
            Some("1") if is_current_process => io::stdout().as_fd().try_clone_to_owned()?,
            Some("2") if is_current_process => io::stderr().as_fd().try_clone_to_owned()?,
            _ => return Ok(Some(Self::Stream(path))),
        };
        Ok(Some(Self::Inherited(duplicate.into())))
    }
}

/// Resolves the links in the directory part of the absolute `path`, which need not exist itself.
fn canonicalize_parent(path: &Path) -> io::Result<PathBuf> {
    // `file_name` ignores a trailing separator, which denotes a directory.
    let has_trailing_separator = path.to_string_lossy().ends_with(path::is_separator);
    match path.parent().zip(path.file_name()) {
        Some((parent, name)) if !has_trailing_separator => Ok(fs::canonicalize(parent)?.join(name)),
        _ => Err(ErrorKind::IsADirectory.into()),
    }
}
