//! Decodes the values of a column as text.

use std::io::{self, Write};

use csv::ByteRecord;
use parquet::basic::{ConvertedType, LogicalType, TimeUnit, Type as PhysicalType};
use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::data_type::DataType;
use parquet::errors::{ParquetError, Result};
use parquet::schema::types::ColumnDescriptor;
use time::OffsetDateTime;

use super::geometry::decode_point;

const NANOSECONDS_PER_DAY: i128 = 86_400_000_000_000;

/// The interpretation of a column's physical values.
#[derive(Clone, Copy, PartialEq)]
pub enum TextFormat {
    /// A boolean, a float, or a signed integer.
    Plain,
    String,
    Unsigned,
    Decimal {
        scale: usize,
    },
    Date,
    Time {
        nanoseconds_per_unit: i128,
    },
    Timestamp {
        nanoseconds_per_unit: i128,
        is_utc: bool,
    },
    Uuid,
    Hexadecimal,
    /// The x (0) or y (1) of a WKB point.
    Coordinate {
        axis: usize,
    },
}

impl TextFormat {
    /// Returns the format for the type of `column`.
    pub fn from_column(column: &ColumnDescriptor) -> Self {
        use ConvertedType::*;
        let to_nanoseconds = |unit: &TimeUnit| match unit {
            TimeUnit::MILLIS => 1_000_000,
            TimeUnit::MICROS => 1_000,
            TimeUnit::NANOS => 1,
        };
        let make_timestamp =
            |nanoseconds_per_unit, is_utc| Self::Timestamp { nanoseconds_per_unit, is_utc };
        match (column.logical_type_ref(), column.converted_type()) {
            (Some(LogicalType::Timestamp(timestamp)), _) => {
                make_timestamp(to_nanoseconds(&timestamp.unit), timestamp.is_adjusted_to_u_t_c)
            }
            (Some(LogicalType::Time(time)), _) => {
                Self::Time { nanoseconds_per_unit: to_nanoseconds(&time.unit) }
            }
            (Some(LogicalType::Uuid), _) => Self::Uuid,
            (_, TIMESTAMP_MILLIS) => make_timestamp(1_000_000, true),
            (_, TIMESTAMP_MICROS) => make_timestamp(1_000, true),
            (_, UTF8 | ENUM | JSON) => Self::String,
            (_, UINT_32 | UINT_64) => Self::Unsigned,
            (_, DECIMAL) => Self::Decimal { scale: column.type_scale().clamp(0, 76) as usize },
            (_, DATE) => Self::Date,
            _ => match column.physical_type() {
                PhysicalType::INT96 => make_timestamp(1_000, false),
                PhysicalType::BYTE_ARRAY | PhysicalType::FIXED_LEN_BYTE_ARRAY => Self::Hexadecimal,
                _ => Self::Plain,
            },
        }
    }

    fn write_integer(self, out: &mut Vec<u8>, value: i128) -> io::Result<()> {
        let (nanoseconds, suffix) = match self {
            Self::Decimal { scale: scale @ 1.. } => {
                let digits = format!("{:01$}", value.unsigned_abs(), scale + 1);
                let (whole, fraction) = digits.split_at(digits.len() - scale);
                return write!(out, "{}{whole}.{fraction}", if value < 0 { "-" } else { "" });
            }
            Self::Date => (value * NANOSECONDS_PER_DAY, ""),
            Self::Time { nanoseconds_per_unit } => (value * nanoseconds_per_unit, ""),
            Self::Timestamp { nanoseconds_per_unit, is_utc } => {
                (value * nanoseconds_per_unit, if is_utc { "Z" } else { "" })
            }
            _ => return write!(out, "{value}"),
        };
        let Ok(date_time) = OffsetDateTime::from_unix_timestamp_nanos(nanoseconds) else {
            return write!(out, "{value}");
        };
        match self {
            Self::Date => return write!(out, "{}", date_time.date()),
            Self::Timestamp { .. } => write!(out, "{}T", date_time.date())?,
            _ => {}
        }
        let (hour, minute, second, nanosecond) = date_time.to_hms_nano();
        let fraction = format!(".{nanosecond:09}");
        let fraction = fraction.trim_end_matches('0').trim_end_matches('.');
        write!(out, "{hour:02}:{minute:02}:{second:02}{fraction}{suffix}")
    }

    fn write_bytes(self, out: &mut Vec<u8>, bytes: &[u8]) -> io::Result<()> {
        match self {
            Self::String => out.write_all(bytes),
            Self::Coordinate { axis } => match decode_point(bytes) {
                Some(point) => write_float(out, point[axis]),
                None => out.write_all(b"not a point"),
            },
            Self::Decimal { .. } if (1..=16).contains(&bytes.len()) => {
                // Big-endian two's complement, which is sign-extended.
                let sign = i128::from(bytes[0].cast_signed() >> 7);
                let value = bytes.iter().fold(sign, |value, &byte| value << 8 | i128::from(byte));
                self.write_integer(out, value)
            }
            _ => bytes.iter().enumerate().try_for_each(|(index, byte)| {
                let has_hyphen = self == Self::Uuid && matches!(index, 4 | 6 | 8 | 10);
                write!(out, "{}{byte:02x}", if has_hyphen { "-" } else { "" })
            }),
        }
    }
}

/// Writes the shortest text that parses to `value`, or nothing for NaN.
fn write_float(
    out: &mut Vec<u8>,
    value: impl Copy + Into<f64> + std::fmt::Display,
) -> io::Result<()> {
    if value.into().is_nan() { Ok(()) } else { write!(out, "{value}") }
}

/// Decodes one column of one row group.
pub struct TextDecoder {
    pub reader: ColumnReader,
    pub format: TextFormat,
    /// The definition level of a value that is not null.
    pub max_level: i16,
}

impl TextDecoder {
    /// Appends the text of each of the next `row_count` values to `texts`. That of null is empty.
    pub fn decode_rows(&mut self, row_count: usize, texts: &mut ByteRecord) -> Result<()> {
        let (format, block) = (self.format, Block { row_count, max_level: self.max_level, texts });
        let is_unsigned = format == TextFormat::Unsigned;
        match &mut self.reader {
            ColumnReader::BoolColumnReader(reader) => {
                block.decode(reader, |out, value| write!(out, "{value}"))
            }
            ColumnReader::Int32ColumnReader(reader) => block.decode(reader, |out, &value| {
                let value = if is_unsigned { value.cast_unsigned().into() } else { value.into() };
                format.write_integer(out, value)
            }),
            ColumnReader::Int64ColumnReader(reader) => block.decode(reader, |out, &value| {
                let value = if is_unsigned { value.cast_unsigned().into() } else { value.into() };
                format.write_integer(out, value)
            }),
            ColumnReader::Int96ColumnReader(reader) => block
                .decode(reader, |out, value| format.write_integer(out, value.to_micros().into())),
            ColumnReader::FloatColumnReader(reader) => {
                block.decode(reader, |out, &value| write_float(out, value))
            }
            ColumnReader::DoubleColumnReader(reader) => {
                block.decode(reader, |out, &value| write_float(out, value))
            }
            ColumnReader::ByteArrayColumnReader(reader) => {
                block.decode(reader, |out, value| format.write_bytes(out, value.data()))
            }
            ColumnReader::FixedLenByteArrayColumnReader(reader) => {
                block.decode(reader, |out, value| format.write_bytes(out, value.data()))
            }
        }
    }
}

/// The arguments of [`TextDecoder::decode_rows`] that do not depend on the physical type.
struct Block<'a> {
    row_count: usize,
    max_level: i16,
    texts: &'a mut ByteRecord,
}

impl Block<'_> {
    fn decode<T: DataType>(
        self,
        reader: &mut ColumnReaderImpl<T>,
        write_value: impl Fn(&mut Vec<u8>, &T::T) -> io::Result<()>,
    ) -> Result<()> {
        let (mut levels, mut values, mut text) = (Vec::new(), Vec::new(), Vec::new());
        let (row_count, ..) =
            reader.read_records(self.row_count, Some(&mut levels), None, &mut values)?;
        if row_count != self.row_count {
            return Err(ParquetError::EOF("a column has fewer rows than its row group".into()));
        }
        // A required column has no levels.
        levels.resize(row_count, self.max_level);
        let mut values = values.iter();
        for level in levels {
            text.clear();
            if level == self.max_level
                && let Some(value) = values.next()
            {
                write_value(&mut text, value)?;
            }
            self.texts.push_field(&text);
        }
        Ok(())
    }
}
