//! Streams a Parquet file, one row group at a time.

use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::Arc;

use parquet::file::metadata::{
    ColumnChunkMetaData, FileMetaData, KeyValue, ParquetMetaData, ParquetMetaDataWriter,
    RowGroupMetaData,
};
use parquet::schema::types::{SchemaDescPtr, SchemaDescriptor, Type, TypePtr};
use rayon::prelude::*;

use super::encoding::encode_chunk;
use super::fields::{PANDAS_METADATA_KEY, format_pandas_metadata};
use super::geometry;
use super::input::{MAGIC, ParquetInput};
use super::values::Values;

/// Writes a Parquet file to a stream, which need not be seekable.
pub struct ParquetWriter<'a> {
    out: &'a mut dyn Write,
    byte_count: i64,
    schema: SchemaDescPtr,
    key_values: Vec<KeyValue>,
    row_groups: Vec<RowGroupMetaData>,
    /// The file whose columns precede the encoded ones.
    input: Option<ParquetInput>,
    next_input_row_group_index: usize,
}

impl<'a> ParquetWriter<'a> {
    /// Starts a file whose columns have `names`, and the types of `columns`.
    pub fn new(
        out: &'a mut dyn Write,
        names: &[impl AsRef<str>],
        columns: &[Values],
    ) -> io::Result<Self> {
        Self::with_input(out, None, names, columns)
    }

    /// Like [`Self::new`], but the columns of `input` come first, and take the first `names`. They
    /// are copied without being decoded, so they keep their types and their row groups.
    pub fn with_input(
        out: &'a mut dyn Write,
        input: Option<ParquetInput>,
        names: &[impl AsRef<str>],
        columns: &[Values],
    ) -> io::Result<Self> {
        let (mut names, mut types, mut key_values) =
            (names.iter().map(AsRef::as_ref), Vec::new(), Vec::new());
        if let Some(input) = &input {
            let input_types = input.get_schema().root_schema().get_fields();
            for (input_type, name) in input_types.iter().zip(&mut names) {
                types.push(rename_type(input_type, name)?);
            }
            let renamed_columns = input_types.iter().zip(&types).filter(|(old, new)| old != new);
            let old_names = Vec::from_iter(renamed_columns.map(|(old, _)| old.name()));
            let entries = [
                (PANDAS_METADATA_KEY, format_pandas_metadata(input, &old_names)),
                (
                    geometry::METADATA_KEY,
                    input.get_metadata(geometry::METADATA_KEY).map(String::from),
                ),
            ];
            key_values.extend(
                entries
                    .into_iter()
                    .filter_map(|(key, json)| Some(KeyValue::new(key.into(), json?))),
            );
        }
        for (values, name) in columns.iter().zip(names) {
            types.push(values.build_type(name)?.into());
            if let Values::Geometries(geometry_type, _) = values {
                let metadata = geometry::format_metadata(name, geometry_type);
                key_values.push(KeyValue::new(geometry::METADATA_KEY.into(), metadata));
            }
        }
        let root = Type::group_type_builder("schema").with_fields(types).build()?;
        out.write_all(&MAGIC)?;
        Ok(Self {
            out,
            byte_count: MAGIC.len() as i64,
            schema: SchemaDescriptor::new(root.into()).into(),
            key_values,
            row_groups: Vec::new(),
            input,
            next_input_row_group_index: 0,
        })
    }

    /// Returns the number of rows that the next row group must have, if an input determines it.
    pub fn get_required_row_count(&self) -> Option<usize> {
        let (_, row_group) =
            self.input.as_ref()?.find_row_group(self.next_input_row_group_index)?;
        Some(row_group.num_rows() as usize)
    }

    /// Writes a row group, unless it is empty. `columns` have equal lengths, and the types with
    /// which the file was started.
    pub fn write_row_group(&mut self, columns: &[Values]) -> io::Result<()> {
        let row_count = columns[0].count_rows();
        if row_count == 0 {
            return Ok(());
        }
        assert_eq!(self.get_required_row_count().unwrap_or(row_count), row_count);
        let mut chunks = self.copy_input_row_group()?;
        let descriptors = &self.schema.columns()[chunks.len()..];
        let encoded_chunks: Vec<_> = (descriptors.par_iter().zip(columns))
            .map(|(descriptor, values)| encode_chunk(descriptor.clone(), values))
            .collect();
        for encoded_chunk in encoded_chunks {
            let (bytes, chunk) = encoded_chunk?;
            self.out.write_all(&bytes)?;
            chunks.push(self.register_chunk(&chunk, chunks.len())?);
        }
        let row_group = RowGroupMetaData::builder(self.schema.clone())
            .set_num_rows(row_count as i64)
            .set_total_byte_size(
                chunks
                    .iter()
                    .map(ColumnChunkMetaData::uncompressed_size)
                    .fold(0, i64::saturating_add),
            )
            .set_column_metadata(chunks);
        self.row_groups.push(row_group.build()?);
        Ok(())
    }

    /// Writes the footer.
    pub fn finish(self) -> io::Result<()> {
        let row_count = self.row_groups.iter().map(RowGroupMetaData::num_rows).sum();
        let created_by = concat!("wayline version ", env!("CARGO_PKG_VERSION")).to_owned();
        let key_values = Some(self.key_values).filter(|key_values| !key_values.is_empty());
        let file = FileMetaData::new(1, row_count, Some(created_by), key_values, self.schema, None);
        // The buffer keeps the kind of an I/O error, which the crate would wrap.
        let mut footer = Vec::new();
        ParquetMetaDataWriter::new(&mut footer, &ParquetMetaData::new(file, self.row_groups))
            .finish()?;
        self.out.write_all(&footer)
    }

    /// Copies the chunks of the input's next row group, and returns their new metadata.
    fn copy_input_row_group(&mut self) -> io::Result<Vec<ColumnChunkMetaData>> {
        let (input, mut chunks) = (self.input.clone(), Vec::new());
        if let Some(input) = &input
            && let Some((index, row_group)) = input.find_row_group(self.next_input_row_group_index)
        {
            self.next_input_row_group_index = index + 1;
            for chunk in row_group.columns() {
                let ((start, length), mut file) = (chunk.byte_range(), &*input.file);
                file.seek(SeekFrom::Start(start))?;
                if io::copy(&mut file.take(length), self.out)? != length {
                    return Err(io::Error::other("the input was truncated while it was read"));
                }
                chunks.push(self.register_chunk(chunk, chunks.len())?);
            }
        }
        Ok(chunks)
    }

    /// Counts the bytes of `chunk`, which was just written, and returns its metadata in this file.
    fn register_chunk(
        &mut self,
        chunk: &ColumnChunkMetaData,
        column_index: usize,
    ) -> io::Result<ColumnChunkMetaData> {
        let shift = self.byte_count - chunk.byte_range().0 as i64;
        self.byte_count += chunk.compressed_size();
        Ok(ColumnChunkMetaData::builder(self.schema.column(column_index))
            .set_num_values(chunk.num_values())
            .set_encodings_mask(*chunk.encodings_mask())
            .set_compression_codec(chunk.compression_codec())
            .set_total_compressed_size(chunk.compressed_size())
            .set_total_uncompressed_size(chunk.uncompressed_size())
            .set_dictionary_page_offset(chunk.dictionary_page_offset().map(|start| start + shift))
            .set_data_page_offset(chunk.data_page_offset() + shift)
            .build()?)
    }
}

fn rename_type(column: &TypePtr, name: &str) -> parquet::errors::Result<TypePtr> {
    let info = column.get_basic_info();
    let logical_type = info.logical_type_ref().cloned();
    match **column {
        _ if column.name() == name => return Ok(column.clone()),
        Type::PrimitiveType { physical_type, type_length, scale, precision, .. } => {
            Type::primitive_type_builder(name, physical_type)
                .with_repetition(info.repetition())
                .with_converted_type(info.converted_type())
                .with_logical_type(logical_type)
                .with_length(type_length)
                .with_scale(scale)
                .with_precision(precision)
                .build()
        }
        Type::GroupType { ref fields, .. } => Type::group_type_builder(name)
            .with_repetition(info.repetition())
            .with_converted_type(info.converted_type())
            .with_logical_type(logical_type)
            .with_fields(fields.clone())
            .build(),
    }
    .map(Arc::new)
}
