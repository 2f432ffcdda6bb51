//! `wayline._native`: the Python bindings. This crate only converts arguments and results;
//! `python/wayline` has the result classes, the exceptions and the type stubs.

#![cfg(feature = "extension")]

mod batch;
mod build;
mod changes;
mod columns;
mod deserializer;
mod errors;
mod executor;
mod fork;
mod grid;
mod history;
mod keywords;
mod options;
mod pickling;
mod points;
mod profile;
mod query;
mod results;
mod router;
mod stop;

#[pyo3::pymodule]
mod _native {
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        build::build, columns::find_id_column, columns::find_pair_columns,
        columns::find_point_columns, grid::Grid, pickling::restore_router,
        profile::get_profile_toml, router::Router, stop::StopObject,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_init]
    fn initialize(module: &Bound<'_, PyModule>) -> PyResult<()> {
        crate::fork::initialize_statics(module.py())
    }
}
