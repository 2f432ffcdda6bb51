//! Uses every Rust name that the README and `docs/` show, in prose and tables too, so that removing
//! or renaming one fails to compile. Each module covers the page of the same name.

mod alternatives;
mod changes;
mod directions;
mod grids;
mod input;
mod isochrones;
mod library;
mod library_errors;
mod library_serde;
mod matching;
mod networks;
mod trips;

use std::sync::LazyLock;

use wayline::{BuildOptions, CancelFlag, Router};
use wayline_tests::HELSINKI;

type TestResult = Result<(), Box<dyn std::error::Error>>;

const FROM: (f64, f64) = (24.9410, 60.1660);
const VIA: (f64, f64) = (24.9490, 60.1670);
const TO: (f64, f64) = (24.9520, 60.1741);

/// The car map of the Helsinki sample.
static ROUTER: LazyLock<Router> =
    LazyLock::new(|| Router::build([HELSINKI], &BuildOptions::default()).unwrap());

fn get_data_path(name: &str) -> String {
    format!("{}/../data/{name}", env!("CARGO_MANIFEST_DIR"))
}

fn create_cancelled_flag() -> CancelFlag {
    let flag = CancelFlag::new();
    flag.cancel();
    flag
}

/// Compiles only if `T` can be cloned and shared between threads.
const fn assert_shareable<T: Clone + Send + Sync>() {}
