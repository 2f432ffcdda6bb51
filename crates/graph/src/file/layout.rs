//! The file header, the section table, and their checksums.

use bytemuck::{Pod, Zeroable};
use crc32fast::Hasher;
use rayon::prelude::*;

/// The first bytes of every `.wayline` file.
pub const MAGIC: [u8; 8] = *b"WAYLINE\0";
/// The version of the format that this build writes.
pub const FORMAT_VERSION: u32 = 2;
/// Every section starts on a cache line, and is padded with zeros to the next one.
pub(super) const ALIGNMENT: usize = 64;
/// The size of one parallel job of reading or checksumming.
pub(super) const CHUNK_BYTES: usize = 4 << 20;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Header {
    pub magic: [u8; 8],
    pub version: u32,
    /// The CRC-32 of the bytes from the end of this field to the first section.
    pub checksum: u32,
    pub file_len: u64,
    pub section_count: u32,
    pub reserved: [u8; 36],
}

impl Header {
    /// The offset of the first byte that [`Self::checksum`] covers.
    pub const CHECKSUM_START: usize = std::mem::offset_of!(Self, file_len);

    /// The offset of the first section.
    pub fn table_end(&self) -> usize {
        let table_len = (self.section_count as usize).saturating_mul(size_of::<TableEntry>());
        table_len.saturating_add(size_of::<Self>())
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct TableEntry {
    /// The section name in ASCII, padded with zeros.
    pub name: [u8; 52],
    /// The CRC-32 of the section and its padding.
    pub checksum: u32,
    /// The length in bytes, without padding. A section starts where the previous one's padding
    /// ends.
    pub len: u64,
}

const _: () = assert!(size_of::<Header>() == ALIGNMENT && size_of::<TableEntry>() == ALIGNMENT);

/// Returns a CRC-32 hasher that has consumed `bytes`, in parallel if they exceed one chunk.
pub(super) fn compute_checksum(bytes: &[u8]) -> Hasher {
    let hash_chunk = |chunk: &[u8]| {
        let mut hasher = Hasher::new();
        hasher.update(chunk);
        hasher
    };
    if bytes.len() <= CHUNK_BYTES {
        return hash_chunk(bytes);
    }
    bytes.par_chunks(CHUNK_BYTES).map(hash_chunk).reduce(Hasher::new, combine_checksums)
}

/// Returns the checksum of the concatenation of two byte ranges.
pub(super) fn combine_checksums(mut first: Hasher, second: Hasher) -> Hasher {
    first.combine(&second);
    first
}
