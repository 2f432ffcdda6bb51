//! The buffered values of an output column.

use std::sync::Arc;

use parquet::basic::{LogicalType, Repetition, Type as PhysicalType};
use parquet::errors::Result;
use parquet::schema::types::Type;

/// The ids of a list of points.
pub enum Ids {
    /// They are written as 64-bit integers.
    Integers(Vec<i64>),
    /// They are written as strings.
    Strings(Vec<String>),
}

/// The values of one column in one row group.
#[derive(Clone)]
pub enum Values {
    /// NaN is written as null.
    Floats(Vec<f64>),
    /// 64-bit integers.
    Integers(Vec<Option<i64>>),
    /// UTF-8 strings.
    Strings(Vec<Option<String>>),
    /// The GeoParquet name of a geometry type, and geometries of that type as WKB.
    Geometries(&'static str, Vec<Vec<u8>>),
    /// Ids, and each row's index into them, or [`Values::NULL_INDEX`].
    Ids(Arc<Ids>, Vec<u32>),
}

impl Values {
    /// The index of a row without an id.
    pub const NULL_INDEX: u32 = u32::MAX;

    /// Removes all rows.
    pub fn clear(&mut self) {
        match self {
            Self::Floats(values) => values.clear(),
            Self::Integers(values) => values.clear(),
            Self::Strings(values) => values.clear(),
            Self::Geometries(_, values) => values.clear(),
            Self::Ids(_, indices) => indices.clear(),
        }
    }

    pub(super) fn count_rows(&self) -> usize {
        match self {
            Self::Floats(values) => values.len(),
            Self::Integers(values) => values.len(),
            Self::Strings(values) => values.len(),
            Self::Geometries(_, values) => values.len(),
            Self::Ids(_, indices) => indices.len(),
        }
    }

    /// Returns the schema of a nullable column with values of this type.
    pub(super) fn build_type(&self, column_name: &str) -> Result<Type> {
        let (physical_type, logical_type) = match self {
            Self::Floats(_) => (PhysicalType::DOUBLE, None),
            Self::Integers(_) => (PhysicalType::INT64, None),
            Self::Ids(ids, _) if matches!(**ids, Ids::Integers(_)) => (PhysicalType::INT64, None),
            Self::Strings(_) | Self::Ids(..) => {
                (PhysicalType::BYTE_ARRAY, Some(LogicalType::String))
            }
            Self::Geometries(..) => (PhysicalType::BYTE_ARRAY, None),
        };
        Type::primitive_type_builder(column_name, physical_type)
            .with_repetition(Repetition::OPTIONAL)
            .with_logical_type(logical_type)
            .build()
    }
}
