//! Opens a Parquet file, and reports its corruption as an error.

use std::fmt::Display;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use parquet::errors::ParquetError;
use parquet::file::metadata::{
    ColumnChunkMetaData, ParquetMetaData, ParquetMetaDataReader, RowGroupMetaData,
};
use parquet::schema::types::SchemaDescriptor;
use wayline_graph::catch_panic;

use crate::io_error::{PATH_HINT, describe_io_error};

/// The first and the last bytes of a Parquet file.
pub const MAGIC: [u8; 4] = *b"PAR1";

/// An open Parquet file, whose column chunks all lie within it.
#[derive(Clone)]
pub struct ParquetInput {
    pub(super) file: Arc<File>,
    pub(super) byte_count: u64,
    metadata: Arc<ParquetMetaData>,
}

impl ParquetInput {
    pub(super) fn open(path: &Path) -> Result<Self, String> {
        const NOT_SEEKABLE_MESSAGE: &str =
            "Parquet cannot be read from a pipe or a gzip file; pass the path of a .parquet file";
        if path.as_os_str() == "-" || !path.is_file() {
            return Err(NOT_SEEKABLE_MESSAGE.into());
        }
        let describe_error = |cause| describe_io_error(&cause, PATH_HINT);
        let (mut file, mut magic) = (File::open(path).map_err(describe_error)?, [0; 4]);
        file.read_exact(&mut magic).map_err(describe_error)?;
        if magic != MAGIC {
            return Err(NOT_SEEKABLE_MESSAGE.into());
        }
        let byte_count = file.metadata().map_err(describe_error)?.len();
        let metadata = catch_corruption(|| {
            let metadata = ParquetMetaDataReader::new().parse_and_finish(&file)?;
            let is_in_file = |chunk: &ColumnChunkMetaData| {
                let (start, length) = chunk.byte_range();
                start.saturating_add(length) <= byte_count
                    && chunk.data_page_offset().unsigned_abs() <= byte_count
            };
            let is_valid = |row_group: &RowGroupMetaData| {
                row_group.num_rows() >= 0 && row_group.columns().iter().all(is_in_file)
            };
            if metadata.row_groups().iter().all(is_valid) {
                Ok(metadata)
            } else {
                Err(ParquetError::General("a row group lies outside the file".into()))
            }
        })?;
        Ok(Self { file: file.into(), byte_count, metadata: metadata.into() })
    }

    /// Returns the names of the top-level columns.
    pub fn list_column_names(&self) -> Vec<String> {
        let columns = self.get_schema().root_schema().get_fields();
        columns.iter().map(|column| column.name().into()).collect()
    }

    pub(super) fn get_schema(&self) -> &SchemaDescriptor {
        self.metadata.file_metadata().schema_descr()
    }

    pub(super) fn get_row_groups(&self) -> &[RowGroupMetaData] {
        self.metadata.row_groups()
    }

    /// Returns the first row group from `start_index` on that has rows, and its index.
    pub(super) fn find_row_group(&self, start_index: usize) -> Option<(usize, &RowGroupMetaData)> {
        let mut row_groups = (start_index..).zip(self.get_row_groups().get(start_index..)?);
        row_groups.find(|(_, row_group)| row_group.num_rows() > 0)
    }

    /// Returns the value of `key` in the file's key-value metadata.
    pub(super) fn get_metadata(&self, key: &str) -> Option<&str> {
        let entries = self.metadata.file_metadata().key_value_metadata()?;
        entries.iter().find(|entry| entry.key == key)?.value.as_deref()
    }

    /// Like [`Self::get_metadata`], for JSON. A missing or malformed value is `Null`.
    pub(super) fn parse_metadata(&self, key: &str) -> serde_json::Value {
        self.get_metadata(key).and_then(|json| json.parse().ok()).unwrap_or_default()
    }
}

/// Runs `decode`, and converts its error or its panic to a message. The decoders of the `parquet`
/// crate panic on some corrupt input.
pub fn catch_corruption<T>(decode: impl FnOnce() -> Result<T, ParquetError>) -> Result<T, String> {
    let result = catch_panic(true, decode);
    let describe = |cause: &dyn Display| {
        format!("the Parquet file is truncated or corrupt ({cause}); copy or write it again")
    };
    result.map_err(|_| describe(&"a value cannot be decoded"))?.map_err(|error| match error {
        ParquetError::General(cause) | ParquetError::EOF(cause) => describe(&cause),
        ParquetError::External(cause) => describe(&cause),
        error => describe(&error),
    })
}
