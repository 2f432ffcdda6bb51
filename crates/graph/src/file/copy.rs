//! Copies a map file into the process's private memory.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::ops::Range;

use crc32fast::Hasher;
use memmap2::MmapMut;
use rayon::prelude::*;

use super::error::ReadError;
use super::layout::{CHUNK_BYTES, Header, combine_checksums};
use super::validate::{Checksums, locate_sections, parse_header};

/// The size of one read: small enough to be checksummed while it is still in the cache.
const BLOCK_BYTES: usize = 256 << 10;

/// Reads `file` into an anonymous mapping. Fails if the file is modified during the read.
pub(super) fn copy_to_memory(file: &File, checksums: Checksums) -> Result<MmapMut, ReadError> {
    detect_modification(file, |size| {
        // Validate the header first, so that no memory is allocated for a large file that is not a
        // map.
        let mut header = [0; size_of::<Header>()];
        let header = &mut header[..size.min(size_of::<Header>() as u64) as usize];
        read_exact_at(file, header, 0)?;
        let table_end = parse_header(header, size)?.table_end();

        let bytes = usize::try_from(size).ok().and_then(|size| MmapMut::map_anon(size).ok());
        let mut bytes = bytes.ok_or(ReadError::OutOfMemory { size })?;
        // Huge pages save most page faults here, and most TLB misses in queries.
        #[cfg(target_os = "linux")]
        let _ = bytes.advise(memmap2::Advice::HugePage);

        let file_len = bytes.len();
        let (header_and_table, body) = bytes.split_at_mut(table_end.min(file_len));
        read_exact_at(file, header_and_table, 0)?;
        for section in locate_sections(header_and_table, file_len)? {
            let Range { start, end } = section.padded_range;
            let buffer = &mut body[start - table_end..end - table_end];
            let checksum = read_range(file, buffer, start, checksums)?;
            if checksums == Checksums::Verify {
                section.verify(checksum)?;
            }
        }
        Ok(bytes)
    })
}

/// Calls `read` with the size of `file`. If the file is modified during the call, returns
/// [`ReadError::Modified`] instead of the result, because that is the cause of any other error.
fn detect_modification<T>(
    file: &File,
    read: impl FnOnce(u64) -> Result<T, ReadError>,
) -> Result<T, ReadError> {
    // Use mtime, because ctime also advances when another file is renamed over this one.
    let get_version = || file.metadata().map(|metadata| (metadata.len(), metadata.modified().ok()));
    let version = get_version()?;
    match read(version.0) {
        Err(ReadError::Io(error)) if error.kind() == ErrorKind::UnexpectedEof => {
            Err(ReadError::Modified)
        }
        _ if get_version()? != version => Err(ReadError::Modified),
        result => result,
    }
}

/// Fills `buffer` from `offset`, in parallel if it is large. Returns its checksum, which is empty
/// with [`Checksums::Skip`].
fn read_range(
    file: &File,
    buffer: &mut [u8],
    offset: usize,
    checksums: Checksums,
) -> io::Result<Hasher> {
    let read_chunk = |(index, chunk): (usize, &mut [u8])| {
        let mut hasher = Hasher::new();
        let block_offsets = (offset + index * CHUNK_BYTES..).step_by(BLOCK_BYTES);
        for (block, block_offset) in chunk.chunks_mut(BLOCK_BYTES).zip(block_offsets) {
            read_exact_at(file, block, block_offset as u64)?;
            if checksums == Checksums::Verify {
                hasher.update(block);
            }
        }
        Ok(hasher)
    };
    if buffer.len() <= CHUNK_BYTES {
        return read_chunk((0, buffer));
    }
    let hashers = buffer.par_chunks_mut(CHUNK_BYTES).enumerate().map(read_chunk);
    hashers.try_reduce(Hasher::new, |first, second| Ok(combine_checksums(first, second)))
}

#[cfg(unix)]
fn read_exact_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, buffer, offset)
}

/// On Windows, a read of a regular file is short only at its end.
#[cfg(windows)]
fn read_exact_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
    let byte_count = std::os::windows::fs::FileExt::seek_read(file, buffer, offset)?;
    if byte_count == buffer.len() { Ok(()) } else { Err(ErrorKind::UnexpectedEof.into()) }
}

#[cfg(test)]
mod tests {
    use std::io::Write;
    use std::time::SystemTime;

    use super::*;

    #[test]
    fn parallel_read_returns_bytes_and_checksum_of_range() {
        let mut bytes = vec![0; 2 * CHUNK_BYTES + BLOCK_BYTES + 100];
        fastrand::Rng::with_seed(1).fill(&mut bytes);
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(&bytes).unwrap();

        let mut buffer = vec![0; bytes.len() - 64];
        let checksum = read_range(&file, &mut buffer, 64, Checksums::Verify).unwrap();
        assert!(buffer == bytes[64..]);
        assert_eq!(checksum.finalize(), crc32fast::hash(&bytes[64..]));
    }

    #[test]
    fn modification_during_read_is_reported() {
        let modifications: [fn(&File) -> io::Result<()>; 3] = [
            |file| file.set_len(10),
            |file| file.set_len(200),
            |file| file.set_modified(SystemTime::UNIX_EPOCH),
        ];
        for modify in modifications {
            let file = tempfile::tempfile().unwrap();
            file.set_len(100).unwrap();
            let result = detect_modification(&file, |_| {
                modify(&file)?;
                Ok(read_exact_at(&file, &mut [0; 100], 0)?)
            });
            assert!(matches!(result, Err(ReadError::Modified)), "{result:?}");
        }
    }
}
