//! Finds the columns of a data frame by the command line's rules for names.

use pyo3::prelude::*;
use wayline_formats::stop_columns::{PAIR, PAIR_COLUMN_SETS, STOP, STOP_COLUMN_SETS, StopColumns};
use wayline_formats::{Column, ColumnMapping};

use crate::errors::exceptions;

/// Return the index in `header` of the id, or `None`.
#[pyfunction(name = "_find_id_column")]
pub fn find_id_column(header: Vec<String>) -> PyResult<Option<usize>> {
    let mapping = find_mapping(&header, &[[STOP_COLUMN_SETS[0][STOP.id]]])?;
    Ok(mapping.and_then(|mapping| mapping.get_field_index(0)))
}

/// Return the indices in `header` of the longitude and the latitude, or `None`.
#[pyfunction(name = "_find_point_columns")]
pub fn find_point_columns(header: Vec<String>) -> PyResult<Option<Vec<usize>>> {
    Ok(find_stop_columns(&header, &STOP_COLUMN_SETS[..1], [STOP])?.map(|[indices]| indices))
}

/// Return the indices in `header` of the start's columns and of the end's, or `None`. Each has a
/// longitude and a latitude, or a node.
#[pyfunction(name = "_find_pair_columns")]
pub fn find_pair_columns(header: Vec<String>) -> PyResult<Option<[Vec<usize>; 2]>> {
    find_stop_columns(&header, &*PAIR_COLUMN_SETS, PAIR)
}

fn find_stop_columns<const N: usize, const STOPS_PER_ROW: usize>(
    header: &[String],
    column_sets: &[[Column; N]],
    stops: [StopColumns; STOPS_PER_ROW],
) -> PyResult<Option<[Vec<usize>; STOPS_PER_ROW]>> {
    Ok(find_mapping(header, column_sets)?.map(|mapping| {
        stops.map(|stop| {
            let has_coordinates = mapping.get_field_index(stop.lon).is_some();
            let columns: &[usize] =
                if has_coordinates { &[stop.lon, stop.lat] } else { &[stop.id] };
            columns.iter().filter_map(|&column| mapping.get_field_index(column)).collect()
        })
    }))
}

fn find_mapping<'a, const N: usize>(
    header: &[String],
    column_sets: &[[Column<'a>; N]],
) -> PyResult<Option<ColumnMapping<'a, N>>> {
    ColumnMapping::find(header, column_sets).map_err(exceptions::RequestError::new_err)
}
