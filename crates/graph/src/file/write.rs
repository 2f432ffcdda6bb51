//! Serialises a map to the `.wayline` format.

use std::io::{self, Write};

use bytemuck::{Zeroable, bytes_of, cast_slice};

use super::layout::{ALIGNMENT, FORMAT_VERSION, Header, MAGIC, TableEntry, compute_checksum};
use crate::Map;
use crate::stored::{Section, Stored};

/// Writes `map` to `writer` in the `.wayline` format, and returns the number of bytes written.
pub fn write_map(map: &Map<'_>, writer: &mut impl Write) -> io::Result<u64> {
    let mut sections = Vec::new();
    map.network.store("network".into(), &mut sections);
    map.index.store("index".into(), &mut sections);
    let table: Vec<TableEntry> = sections.iter().map(create_table_entry).collect();

    let padded_lengths =
        sections.iter().map(|section| section.bytes.len().next_multiple_of(ALIGNMENT));
    let mut header = Header {
        magic: MAGIC,
        version: FORMAT_VERSION,
        file_len: (size_of::<Header>() + size_of_val(&*table) + padded_lengths.sum::<usize>())
            as u64,
        section_count: table.len() as u32,
        ..Header::zeroed()
    };
    let checksummed_bytes =
        [&bytes_of(&header)[Header::CHECKSUM_START..], cast_slice(&table)].concat();
    header.checksum = compute_checksum(&checksummed_bytes).finalize();

    writer.write_all(bytes_of(&header))?;
    writer.write_all(cast_slice(&table))?;
    for section in &sections {
        writer.write_all(&section.bytes)?;
        writer.write_all(get_padding(section))?;
    }
    Ok(header.file_len)
}

fn create_table_entry(section: &Section<'_>) -> TableEntry {
    let mut checksum = compute_checksum(&section.bytes);
    checksum.update(get_padding(section));
    let mut entry = TableEntry {
        checksum: checksum.finalize(),
        len: section.bytes.len() as u64,
        ..TableEntry::zeroed()
    };
    entry.name[..section.name.len()].copy_from_slice(section.name.as_bytes());
    entry
}

fn get_padding(section: &Section<'_>) -> &'static [u8] {
    let len = section.bytes.len();
    &[0; ALIGNMENT][..len.next_multiple_of(ALIGNMENT) - len]
}
