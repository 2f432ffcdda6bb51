//! The columns requested from a table, and access to their values in a row.

use csv::ByteRecord;

use crate::number::parse_plain_number;

/// The specification of a column to find in a header.
#[derive(Clone, Copy, Debug)]
pub struct Column<'a> {
    /// The accepted header names, in lower case and in order of preference.
    pub names: &'a [&'a str],
    /// Whether it is an error if the column is missing.
    pub is_required: bool,
    /// Whether the column is numeric, and so is used to infer the file's decimal separator.
    pub is_numeric: bool,
}

impl<'a> Column<'a> {
    /// A point's longitude.
    pub const LON: Self =
        Self::required(&["lon", "lng", "longitude", "long", "stop_lon", "x"]).numeric();
    /// A point's latitude.
    pub const LAT: Self = Self::required(&["lat", "latitude", "stop_lat", "y"]).numeric();
    /// The name of a node.
    pub const NODE: Self =
        Self::required(&["id", "node", "node_id", "osmid", "name", "city", "label"]);

    /// The node at which an edge or a route starts.
    pub const SOURCE: Self = Self::required(&[
        "source",
        "from",
        "source_id",
        "from_id",
        "from_node",
        "source_node",
        "start_node",
        "src",
        "origin",
        "start",
        "node1",
        "node_1",
        "fnode",
        "tail",
        "u",
    ]);
    /// The node at which an edge or a route ends.
    pub const TARGET: Self = Self::required(&[
        "target",
        "to",
        "target_id",
        "to_id",
        "to_node",
        "target_node",
        "end_node",
        "dst",
        "dest",
        "destination",
        "end",
        "node2",
        "node_2",
        "tnode",
        "head",
        "v",
    ]);
    /// A placeholder that matches no header name.
    pub const ABSENT: Self = Self::optional(&[]);

    /// Returns a column that the file must have.
    pub const fn required(names: &'a [&'a str]) -> Self {
        Self { names, is_required: true, is_numeric: false }
    }

    /// Returns a column that the file may omit.
    pub const fn optional(names: &'a [&'a str]) -> Self {
        Self { names, is_required: false, is_numeric: false }
    }

    /// Marks this column as numeric.
    pub const fn numeric(self) -> Self {
        Self { is_numeric: true, ..self }
    }

    /// Returns the indices in `normalized_header` of the first of `self.names` that occurs in it.
    fn find_field_indices(&self, normalized_header: &[String]) -> Vec<usize> {
        let find_name = |name: &&str| {
            let indices = 0..normalized_header.len();
            Vec::from_iter(indices.filter(|&index| normalized_header[index] == *name))
        };
        self.names.iter().map(find_name).find(|indices| !indices.is_empty()).unwrap_or_default()
    }
}

/// Returns `name` in the form of [`Column::names`]: unquoted, in lower case and with underscores.
pub fn normalize_column_name(name: &str) -> String {
    name.trim().trim_matches('"').to_lowercase().replace([' ', '-'], "_")
}

/// Maps `N` requested columns, identified by index, to the fields of a file. Error messages give
/// the cause and a hint.
#[derive(Clone, Copy)]
pub struct ColumnMapping<'a, const N: usize> {
    pub(super) requested: [Column<'a>; N],
    pub(super) field_indices: [Option<usize>; N],
}

impl<'a, const N: usize> ColumnMapping<'a, N> {
    /// Returns the mapping of the first of `column_sets` whose required columns are all in `header`.
    /// Fails if `header` has one of that set's columns twice.
    pub fn find(
        header: &[impl AsRef<str>],
        column_sets: &[[Column<'a>; N]],
    ) -> Result<Option<Self>, String> {
        let header = Vec::from_iter(header.iter().map(|name| normalize_column_name(name.as_ref())));
        let is_satisfied =
            |column: &Column| !column.is_required || !column.find_field_indices(&header).is_empty();
        let Some(&requested) = column_sets.iter().find(|columns| columns.iter().all(is_satisfied))
        else {
            return Ok(None);
        };
        let mut field_indices = [None; N];
        for (column, field_index) in requested.iter().zip(&mut field_indices) {
            let indices = column.find_field_indices(&header);
            if indices.len() > 1 {
                let name = column.names[0];
                return Err(format!("the header has two columns for {name}; remove or rename one"));
            }
            *field_index = indices.first().copied();
        }
        Ok(Some(Self { requested, field_indices }))
    }

    /// Returns whether the field at `field_index` is that of a numeric column.
    pub fn is_numeric_field(&self, field_index: usize) -> bool {
        let mut columns = self.requested.iter().zip(self.field_indices);
        columns.any(|(column, index)| column.is_numeric && index == Some(field_index))
    }

    /// Returns the field index of `column`, if the file has it.
    pub fn get_field_index(&self, column: usize) -> Option<usize> {
        self.field_indices[column]
    }

    /// Returns the trimmed text of `row` in `column`; empty if the field is missing.
    pub fn get_text<'r>(&self, row: &'r ByteRecord, column: usize) -> Result<&'r str, String> {
        let field = self.field_indices[column].and_then(|index| row.get(index));
        str::from_utf8(field.unwrap_or_default()).map(str::trim).map_err(|_| {
            format!("{} is not UTF-8 text; save the file as CSV UTF-8", self.get_name(column))
        })
    }

    /// Parses the number of `row` in `column`, with a decimal point or comma. Thousands separators
    /// are not accepted, which suits coordinates.
    pub fn get_number(&self, row: &ByteRecord, column: usize) -> Result<f64, String> {
        self.parse_number(self.get_text(row, column)?, column)
    }

    pub(super) fn parse_number(&self, text: &str, column: usize) -> Result<f64, String> {
        parse_plain_number(text.as_bytes()).map(|(_, number)| number).ok_or_else(|| {
            format!("{} is {text:?}; give a plain number, such as 24.94", self.get_name(column))
        })
    }

    pub(super) fn get_name(&self, column: usize) -> &str {
        self.requested[column].names[0]
    }
}
