//! Compiles and runs every Rust code block of the README and `docs/`, as one test for each page.
//!
//! `build.rs` extracts the blocks. They may use `?`, the imports of [`pages`], the variables of
//! [`Inputs`], and the files that [`write_input_files`] creates.

use std::error::Error;
use std::fmt::Write;
use std::sync::{Mutex, PoisonError};
use std::{env, fs};

use image::{GrayImage, Luma};
use tempfile::TempDir;
use wayline::{BuildOptions, LonLat, Route, Router};
use wayline_tests::HELSINKI;

#[allow(unused, reason = "an example declares variables only to show them")]
mod pages {
    use std::time::{Duration, Instant};

    use wayline::isochrone::*;
    use wayline::matching::*;
    use wayline::trip::*;
    use wayline::*;

    use crate::{Inputs, run_examples};

    include!(concat!(env!("OUT_DIR"), "/doc_examples.rs"));
}

type TestResult = Result<(), Box<dyn Error>>;

/// The variables that an example may use without declaring them, all on the Helsinki sample.
struct Inputs {
    router: Router,
    route: Route,
    from: LonLat,
    to: LonLat,
    points: Vec<LonLat>,
    stops: Vec<LonLat>,
    depots: Vec<LonLat>,
    customers: Vec<LonLat>,
}

/// Runs the `examples` of one page in a new temporary working directory.
fn run_examples(examples: impl FnOnce(Inputs) -> TestResult) {
    // All threads of a process share its working directory.
    static WORKING_DIRECTORY: Mutex<()> = Mutex::new(());
    let _lock = WORKING_DIRECTORY.lock().unwrap_or_else(PoisonError::into_inner);
    let directory = TempDir::new().unwrap();
    env::set_current_dir(&directory).unwrap();

    wayline::build(HELSINKI, "helsinki.wayline", &BuildOptions::default()).unwrap();
    let router = Router::open("helsinki.wayline").unwrap();
    let (from, to) = (LonLat::new(24.9410, 60.1660), LonLat::new(24.9440, 60.1715));
    let route = router.route(from, to).unwrap();
    write_input_files(&route).unwrap();
    let points = vec![from, LonLat::new(24.9490, 60.1670), to];
    let (stops, depots, customers) = (points.clone(), points.clone(), route.geometry.clone());
    examples(Inputs { router, route, from, to, points, stops, depots, customers }).unwrap();
}

/// Writes the files that examples read to the working directory. The GPS trace follows `route`.
fn write_input_files(route: &Route) -> TestResult {
    fs::copy(HELSINKI, "helsinki.osm.pbf")?;
    for directory in ["data", "data/profiles"] {
        fs::create_dir(directory)?;
        for entry in fs::read_dir(format!("{}/../{directory}", env!("CARGO_MANIFEST_DIR")))? {
            let entry = entry?;
            if entry.file_type()?.is_file() {
                fs::copy(entry.path(), format!("{directory}/{}", entry.file_name().display()))?;
            }
        }
    }

    let mut track = String::new();
    for LonLat { lon, lat } in &route.geometry {
        writeln!(track, r#"<trkpt lon="{lon}" lat="{lat}"/>"#)?;
    }
    fs::write("drive.gpx", format!("<gpx><trk><trkseg>{track}</trkseg></trk></gpx>"))?;

    let is_wall = |x, y| x == 320 && y < 300;
    GrayImage::from_fn(640, 400, |x, y| Luma([if is_wall(x, y) { 0 } else { 255 }]))
        .save("office.png")?;
    Ok(())
}
