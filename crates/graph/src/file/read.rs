//! Opens a map file, by memory-mapping or by copying it.

use std::fs::File;
use std::io;
use std::path::Path;

use memmap2::Mmap;

use super::copy::copy_to_memory;
use super::error::{FormatError, ReadError};
use super::layout::Header;
use super::validate::{Checksums, locate_sections, verify_sections};
use super::version_1;
use crate::corruption::catch_panic;
use crate::stored::{BadSection, Loader, Stored};
use crate::{Damaged, Index, Map, Network};

self_cell::self_cell! {
    /// A file's bytes, with the [`Map`] that borrows from it.
    pub struct MapFile {
        owner: Mmap,
        #[covariant]
        dependent: Map,
    }
}

impl MapFile {
    /// Memory-maps the file at `path`, which must not be modified in place while it is open.
    pub fn open(path: &Path, checksums: Checksums) -> Result<Self, ReadError> {
        let file = open_file(path)?;
        // SAFETY: the mapping is sound for as long as no one changes the file's bytes. wayline
        // itself only ever replaces a map by renaming a new file over it, which leaves the mapped
        // one alone, and its documentation asks the same of users. The bytes are only viewed as
        // plain integers and floats, through checked indexing.
        #[allow(unsafe_code)]
        let bytes = unsafe { Mmap::map(&file)? };
        if checksums == Checksums::Verify {
            verify_sections(&bytes)?;
        }
        Ok(Self::try_new(bytes, |bytes| load_map(bytes, checksums))?)
    }

    /// Copies the file at `path` into memory, so that later writes to the file have no effect.
    pub fn read(path: &Path, checksums: Checksums) -> Result<Self, ReadError> {
        let bytes = copy_to_memory(&open_file(path)?, checksums)?.make_read_only()?;
        Ok(Self::try_new(bytes, |bytes| load_map(bytes, checksums))?)
    }

    /// The map, which borrows from the file's bytes.
    #[inline]
    pub fn map(&self) -> &Map<'_> {
        self.borrow_dependent()
    }

    /// Whether the file's index version differs from [`Index::VERSION`], so that it must be
    /// rebuilt.
    pub fn needs_index(&self) -> bool {
        self.map().index.version != Index::VERSION
    }

    /// Replaces the map's index with an owned `index`.
    pub fn set_index(&mut self, index: Index<'static>) {
        self.with_dependent_mut(|_, map| map.index = index);
    }

    /// Verifies the section checksums, if they were skipped when the file was opened.
    pub fn verify_checksums(&self) -> Result<(), Damaged> {
        if self.map().is_unchecked {
            verify_sections(self.borrow_owner()).map_err(|_| Damaged)?;
        }
        Ok(())
    }

    /// The header's checksum. It covers the checksums of all sections, so it identifies the file.
    pub fn checksum(&self) -> u32 {
        get_header(self.borrow_owner()).checksum
    }

    /// The format version that the file was written in.
    pub fn format_version(&self) -> u32 {
        get_header(self.borrow_owner()).version
    }

    /// The size of the file, in bytes.
    pub fn size(&self) -> u64 {
        self.borrow_owner().len() as u64
    }
}

fn open_file(path: &Path) -> io::Result<File> {
    let file = File::open(path)?;
    if file.metadata()?.is_dir() { Err(io::ErrorKind::IsADirectory.into()) } else { Ok(file) }
}

/// Borrows the map from `bytes`, whose sections the caller has verified if `checksums` says so.
fn load_map(bytes: &[u8], checksums: Checksums) -> Result<Map<'_>, FormatError> {
    let sections = locate_sections(bytes, bytes.len())?;
    let bodies = sections
        .iter()
        .map(|section| (section.name, &bytes[section.padded_range.start..][..section.len]));
    let loader = Loader { format_version: get_header(bytes).version, sections: bodies.collect() };
    let needs_migration = loader.format_version == 1;
    let index_version = if needs_migration { version_1::INDEX_VERSION } else { Index::VERSION };
    let has_index = loader.get_array("index.version") == Ok(&[index_version]);
    let is_unchecked = checksums == Checksums::Skip && has_index && !needs_migration;
    if checksums == Checksums::Skip && !is_unchecked {
        // Migration and indexing assume an intact network, and take longer than verifying it.
        verify_sections(bytes)?;
    }
    let (network, index) = if needs_migration {
        let migrate = || {
            let network = version_1::migrate_network(&loader)?;
            let index = has_index.then(|| version_1::migrate_index(&loader, &network));
            Ok((network, index))
        };
        catch_panic(true, migrate).unwrap_or_else(|_| Err(BadSection("network".into())))?
    } else {
        (Network::load("network", &loader)?, has_index.then(|| Index::load("index", &loader)))
    };
    let index = index.transpose()?.unwrap_or_default();
    Ok(Map { is_unchecked, ..Map::new(network, index) })
}

/// Returns the header of a validated file.
fn get_header(bytes: &[u8]) -> &Header {
    bytemuck::from_bytes(&bytes[..size_of::<Header>()])
}
