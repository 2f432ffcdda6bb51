//! Reads lists of points or of node names from a table.

use std::path::{Path, PathBuf};

use wayline_formats::stop_columns::{
    PAIR, PAIR_COLUMN_SETS, PAIR_HEADERLESS_LAYOUTS, STOP, STOP_COLUMN_SETS, StopColumns,
};
use wayline_formats::{RowLocation, Table, TableError};

use crate::{MAX_MATRIX_POINTS, QueryError, Router, Stop};

/// The stops of a CSV file or, with the feature `parquet`, a Parquet file. It has 1 to
/// [`MAX_MATRIX_POINTS`] stops.
#[derive(Clone, Debug)]
pub struct StopList {
    path: PathBuf,
    ids: Vec<String>,
    has_string_ids: bool,
    /// The coordinates and the street of each stop. Empty if `ids` are node names.
    points: Vec<Stop>,
    locations: Vec<RowLocation>,
}

impl StopList {
    /// Reads a file with the columns `lon` and `lat`, and optionally `id` and `street`, or with only
    /// node names. Without an id column, the stops are numbered from 1.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, TableError> {
        let table = Table::open_any(path.as_ref(), &STOP_COLUMN_SETS, &[])?;
        if table.has_column(STOP.lon) != table.has_column(STOP.lat) {
            return Err(table.make_file_error(
                "the file has only one of the columns lon and lat; name its columns id,lon,lat",
            ));
        }
        let [stops] = Self::read_rows(path.as_ref(), table, [STOP])?;
        Ok(stops)
    }

    /// Reads the starts and the ends of a file with the columns `from_lon`, `from_lat`, `to_lon` and
    /// `to_lat`, or `from_node` and `to_node`. An invalid row is an error.
    pub fn read_pairs(path: impl AsRef<Path>) -> Result<[Self; 2], TableError> {
        let table = Table::open_any(path.as_ref(), &*PAIR_COLUMN_SETS, PAIR_HEADERLESS_LAYOUTS)?;
        Self::read_rows(path.as_ref(), table, PAIR)
    }

    fn read_rows<const N: usize, const STOPS_PER_ROW: usize>(
        path: &Path,
        mut table: Table<'_, N>,
        stop_columns: [StopColumns; STOPS_PER_ROW],
    ) -> Result<[Self; STOPS_PER_ROW], TableError> {
        let mut lists = stop_columns.map(|columns| Self {
            path: path.into(),
            ids: Vec::new(),
            has_string_ids: table.is_string_column(columns.id),
            points: Vec::new(),
            locations: Vec::new(),
        });
        while table.read_next_row()? {
            for (list, columns) in lists.iter_mut().zip(stop_columns) {
                list.push_row(&table, columns)?;
            }
        }
        if lists[0].ids.is_empty() {
            let cause = "the file has a header and no points; add a row for each point";
            return Err(table.make_file_error(cause));
        }
        Ok(lists)
    }

    fn push_row<const N: usize>(
        &mut self,
        table: &Table<'_, N>,
        columns: StopColumns,
    ) -> Result<(), TableError> {
        if self.ids.len() == MAX_MATRIX_POINTS {
            return Err(table.make_row_error(format!(
                "the list exceeds the limit of {MAX_MATRIX_POINTS} points; split the file"
            )));
        }
        self.ids.push(if table.has_column(columns.id) {
            table.get_text(columns.id)?.into()
        } else {
            (self.ids.len() + 1).to_string()
        });
        if table.has_column(columns.lon) {
            let stop = Stop::at((table.get_number(columns.lon)?, table.get_number(columns.lat)?));
            self.points.push(stop.street(table.get_text(columns.street)?));
        }
        self.locations.push(table.get_row_location());
        Ok(())
    }

    /// Returns the id of each stop.
    pub fn ids(&self) -> &[String] {
        &self.ids
    }

    /// Returns whether the file declares the ids as strings, which a CSV file cannot do.
    pub fn has_string_ids(&self) -> bool {
        self.has_string_ids
    }

    /// Returns whether the file has coordinates.
    pub fn has_coordinates(&self) -> bool {
        !self.points.is_empty()
    }

    /// Returns the stops as coordinates. If the list or the map has no coordinates, looks up the ids
    /// as node names instead.
    pub fn resolve(&self, router: &Router) -> Result<Vec<Stop>, QueryError> {
        if self.has_coordinates() && router.info().has_coordinates() {
            return Ok(self.points.clone());
        }
        router.nodes(&self.ids)
    }

    /// Formats the path of the file, and the line or row of the stop at `index`.
    pub fn format_file_location(&self, index: usize) -> String {
        format!("{}, {}", self.path.display(), self.locations[index])
    }
}
