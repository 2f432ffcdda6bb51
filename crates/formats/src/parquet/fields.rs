//! Maps the schema of a Parquet file to the fields of a flat table.

use super::geometry::{self, DEFAULT_COLUMN_NAMES};
use super::input::ParquetInput;
use super::text::TextFormat;
use crate::table::{Column, normalize_column_name};

/// The key of the metadata in which pandas describes a data frame's index and types.
pub const PANDAS_METADATA_KEY: &str = "pandas";

/// Returns the pandas metadata of `input` without `omitted_columns`. Their types would otherwise apply to new
/// columns of the same names.
pub fn format_pandas_metadata(input: &ParquetInput, omitted_columns: &[&str]) -> Option<String> {
    let mut metadata = input.parse_metadata(PANDAS_METADATA_KEY);
    let is_kept = |name: &serde_json::Value| {
        name.as_str().is_none_or(|name| !omitted_columns.contains(&name))
    };
    metadata.get_mut("columns")?.as_array_mut()?.retain(|column| is_kept(&column["field_name"]));
    metadata.get_mut("index_columns")?.as_array_mut()?.retain(is_kept);
    Some(metadata.to_string())
}

/// The origin of a field's values.
#[derive(Clone, Copy)]
pub enum FieldSource {
    /// The leaf column at an index.
    Column(usize, TextFormat),
    /// A list or a map, which has no text.
    Repeated,
    /// A named `RangeIndex`, which pandas stores only in its metadata.
    Range { start: i64, step: i64 },
}

/// The fields of a file. A struct has one for each member, and a column of points has two.
#[derive(Default)]
pub struct Fields {
    pub names: Vec<String>,
    pub sources: Vec<FieldSource>,
    /// The reason why a geometry column gives no coordinates, if one does not.
    pub geometry_error: Option<String>,
}

impl Fields {
    pub fn new(input: &ParquetInput) -> Self {
        let mut fields = Self::default();
        let pandas_metadata = input.parse_metadata(PANDAS_METADATA_KEY);
        for index in pandas_metadata["index_columns"].as_array().into_iter().flatten() {
            if let (Some(name), Some(start), Some(step)) =
                (index["name"].as_str(), index["start"].as_i64(), index["step"].as_i64())
            {
                fields.push(name.into(), FieldSource::Range { start, step });
            }
        }

        let (columns, metadata) =
            (input.get_schema().columns(), input.parse_metadata(geometry::METADATA_KEY));
        let point_checks = Vec::from_iter(
            columns.iter().map(|column| geometry::check_point_column(column, &metadata)),
        );
        let has_one_geometry = point_checks.iter().flatten().count() == 1;
        // `x` and `y` may be projected, so a geometry takes precedence over them.
        let has_column = |Column { names, .. }| {
            let mut own_names =
                columns.iter().map(|column| normalize_column_name(&column.path().string()));
            own_names.any(|name| name.len() > 1 && names.contains(&name.as_str()))
        };
        let mut has_coordinates = has_column(Column::LON) && has_column(Column::LAT);
        for (column_index, (column, point_check)) in columns.iter().zip(point_checks).enumerate() {
            let name = column.path().string();
            if column.max_rep_level() > 0 {
                fields.push(column.path().parts()[0].clone(), FieldSource::Repeated);
            } else if point_check == Some(Ok(())) {
                let is_main = !has_coordinates
                    && (has_one_geometry || DEFAULT_COLUMN_NAMES.contains(&name.as_str()));
                has_coordinates |= is_main;
                for (axis, axis_name) in ["lon", "lat"].into_iter().enumerate() {
                    fields.push(
                        if is_main { axis_name.into() } else { format!("{name}_{axis_name}") },
                        FieldSource::Column(column_index, TextFormat::Coordinate { axis }),
                    );
                }
            } else {
                fields.geometry_error = fields.geometry_error.or(point_check.and_then(Result::err));
                fields
                    .push(name, FieldSource::Column(column_index, TextFormat::from_column(column)));
            }
        }
        fields
    }

    fn push(&mut self, name: String, source: FieldSource) {
        self.names.push(name);
        self.sources.push(source);
    }
}
