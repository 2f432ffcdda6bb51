//! Validates the header, the section table and the checksums of a file.

use std::ops::Range;

use bytemuck::{pod_read_unaligned, try_cast_slice};
use crc32fast::Hasher;

use super::error::FormatError;
use super::layout::{ALIGNMENT, FORMAT_VERSION, Header, MAGIC, TableEntry, compute_checksum};

/// Which checksums are verified when a file is opened.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Checksums {
    /// Verify every byte.
    #[default]
    Verify,
    /// Verify only the header and the section table.
    Skip,
}

/// The byte range of a section in the file, and its expected checksum.
pub(super) struct SectionLocation<'a> {
    pub name: &'a str,
    pub len: usize,
    checksum: u32,
    pub padded_range: Range<usize>,
}

impl SectionLocation<'_> {
    /// Compares the `actual` checksum of the padded range with the table's.
    pub fn verify(&self, actual: Hasher) -> Result<(), FormatError> {
        if actual.finalize() == self.checksum {
            Ok(())
        } else {
            Err(FormatError::BadChecksum(format!("section {}", self.name)))
        }
    }
}

/// Verifies the checksum of every section of the file in `bytes`.
pub(super) fn verify_sections(bytes: &[u8]) -> Result<(), FormatError> {
    let sections = locate_sections(bytes, bytes.len())?;
    sections.iter().try_for_each(|section| {
        section.verify(compute_checksum(&bytes[section.padded_range.clone()]))
    })
}

/// Validates the header at the start of `bytes`, for a file of `file_len` bytes.
pub(super) fn parse_header(bytes: &[u8], file_len: u64) -> Result<Header, FormatError> {
    if !bytes.starts_with(&MAGIC) {
        return Err(FormatError::NotAMap);
    }
    let to_length_error = |expected| FormatError::WrongLength { found: file_len, expected };
    let header = bytes.get(..size_of::<Header>()).map(pod_read_unaligned);
    let header: Header = header.ok_or_else(|| to_length_error(size_of::<Header>() as u64))?;
    match header.version {
        0 => Err(FormatError::BadChecksum("header".into())),
        found if found > FORMAT_VERSION => Err(FormatError::TooNew { found }),
        _ if header.file_len != file_len => Err(to_length_error(header.file_len)),
        _ => Ok(header),
    }
}

/// Validates the header and the section table at the start of `bytes`, for a file of `file_len`
/// bytes, and returns the location of each section.
pub(super) fn locate_sections(
    bytes: &[u8],
    file_len: usize,
) -> Result<Vec<SectionLocation<'_>>, FormatError> {
    let header = parse_header(bytes, file_len as u64)?;
    let mut offset = header.table_end();
    let table: &[TableEntry] = bytes
        .get(..offset)
        .filter(|prefix| {
            compute_checksum(&prefix[Header::CHECKSUM_START..]).finalize() == header.checksum
        })
        .and_then(|prefix| try_cast_slice(&prefix[size_of::<Header>()..]).ok())
        .ok_or_else(|| FormatError::BadChecksum("header".into()))?;
    let sections = table.iter().map(|entry| {
        let name = str::from_utf8(&entry.name).unwrap_or_default().trim_end_matches('\0');
        let end = usize::try_from(entry.len)
            .ok()
            .and_then(|len| offset.checked_add(len.checked_next_multiple_of(ALIGNMENT)?))
            .filter(|&end| end <= file_len)
            .ok_or_else(|| FormatError::BadSection(name.into()))?;
        let padded_range = std::mem::replace(&mut offset, end)..end;
        let (len, checksum) = (entry.len as usize, entry.checksum);
        Ok(SectionLocation { name, len, checksum, padded_range })
    });
    sections.collect()
}
