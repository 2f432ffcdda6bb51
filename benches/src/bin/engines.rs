//! Builds and serves extracts for cars with wayline and with OSRM, and compares time, memory and
//! size.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use serde_json::Value;
use wayline::{LonLat, Mode};
use wayline_benches::osrm::Osrm;
use wayline_benches::process::{WaylineBinary, run_command};
use wayline_benches::timing::{compute_median, format_bytes, format_duration, time_interleaved};
use wayline_benches::{get_base_name, sample};
use wayline_graph::file::{Checksums, MapFile};

const POINT_COUNT: usize = 1_000;
const REPETITIONS: [(); 7] = [(); 7];

/// Builds and serves extracts for cars with wayline and with OSRM, and compares time, memory and
/// size
#[derive(Parser)]
struct Options {
    /// OSM extracts, in PBF
    #[arg(required = true)]
    extracts: Vec<PathBuf>,
    #[command(flatten)]
    osrm: Osrm,
}

fn main() -> Result<()> {
    let (Options { extracts, osrm }, wayline) =
        (Options::parse(), WaylineBinary::find_or_compile()?);
    println!("| extract | job | OSRM | wayline | OSRM / wayline |\n|---|---|--:|--:|--:|");
    for extract in &extracts {
        let temp_directory = tempfile::tempdir()?;
        let (map, osrm_directory) =
            (temp_directory.path().join("map.wayline"), temp_directory.path().join("osrm"));
        let bench = Bench { osrm: &osrm, wayline: &wayline, extract, map, osrm_directory };
        bench.compare_builds()?;
        bench.compare_queries()?;
    }
    Ok(())
}

struct Bench<'a> {
    osrm: &'a Osrm,
    wayline: &'a WaylineBinary,
    extract: &'a Path,
    map: PathBuf,
    /// The directory of OSRM's default build.
    osrm_directory: PathBuf,
}

impl Bench<'_> {
    fn print_row(
        &self,
        job: &str,
        [osrm_value, wayline_value]: [f64; 2],
        format_value: fn(f64) -> String,
    ) {
        println!(
            "| {} | {job} | {} | {} | {:.2}x |",
            get_base_name(self.extract),
            format_value(osrm_value),
            format_value(wayline_value),
            osrm_value / wayline_value
        );
    }

    fn compare_builds(&self) -> Result<()> {
        let Self { osrm, wayline, extract, map, osrm_directory } = self;
        let (no_exclusions_profile, no_exclusions_directory) =
            (osrm_directory.with_file_name("plain.lua"), osrm_directory.with_file_name("plain"));
        osrm.write_profile_without_exclusions(&no_exclusions_profile)?;

        // wayline's build is short enough for one slowdown to distort it, so it runs before,
        // between and after OSRM's.
        let (mut wayline_usages, mut osrm_builds) =
            (vec![wayline.build(extract, map, &[])?], Vec::new());
        for (variant, profile, osrm_directory) in [
            ("", osrm.get_profile_path(Mode::Car), osrm_directory),
            (", no exclusions", no_exclusions_profile, &no_exclusions_directory),
        ] {
            osrm_builds.push((
                variant,
                osrm.build(extract, &profile, osrm_directory)?,
                osrm.get_dataset_bytes(osrm_directory)?,
            ));
            wayline_usages.push(wayline.build(extract, map, &[])?);
        }
        for (variant, usage, bytes) in osrm_builds {
            self.print_row(
                &format!("build{variant}"),
                [usage.seconds, compute_median(wayline_usages.iter().map(|usage| usage.seconds))],
                format_duration,
            );
            self.print_row(
                &format!("peak memory{variant}"),
                [
                    usage.peak_bytes,
                    compute_median(wayline_usages.iter().map(|usage| usage.peak_bytes)),
                ],
                format_bytes,
            );
            self.print_row(
                &format!("file size{variant}"),
                [bytes, map.metadata()?.len()].map(|size| size as f64),
                format_bytes,
            );
        }
        Ok(())
    }

    fn compare_queries(&self) -> Result<()> {
        let Self { osrm, wayline, map, osrm_directory, .. } = self;
        let file = MapFile::open(map, Checksums::Verify)?;
        let points = sample::generate_positions(
            &file.map().network.roads,
            POINT_COUNT,
            &mut fastrand::Rng::with_seed(1),
        );
        let coordinates = Vec::from_iter(points.iter().map(LonLat::to_string));
        let stops_path = map.with_file_name("stops.csv");
        fs::write(&stops_path, format!("lon,lat\n{}", coordinates.join("\n")))?;

        let server = osrm.serve(osrm_directory, &["--max-table-size", &POINT_COUNT.to_string()])?;
        let table_request = format!(
            "/table/v1/car/{}?annotations=duration,distance&skip_waypoints=true",
            coordinates.join(";")
        );
        let mut matrix_command = wayline.create_command("matrix", map);
        matrix_command.arg("--sources").arg(&stops_path);
        let (mut osrm_table, mut wayline_csv) = (Ok(String::new()), Ok(Vec::new()));
        let times = time_interleaved(
            &REPETITIONS,
            [&mut |()| osrm_table = server.get(&table_request), &mut |()| {
                wayline_csv = run_command(&mut matrix_command)
            }],
        );
        let cell_index =
            check_tables(&serde_json::from_str(&osrm_table?)?, &String::from_utf8(wayline_csv?)?)?;
        self.print_row("1,000 x 1,000 matrix", times, format_duration);
        drop(server);

        let endpoints =
            [&coordinates[cell_index / POINT_COUNT], &coordinates[cell_index % POINT_COUNT]];
        let request = format!("/route/v1/car/{};{}?overview=full", endpoints[0], endpoints[1]);
        let mut route = wayline.create_command("route", map);
        route.args(["--from", endpoints[0], "--to", endpoints[1], "--format", "json"]);
        // The servers are stopped after the measurement, so that shutdown is not timed.
        let (mut servers, mut routes) = (Vec::new(), Vec::new());
        let start_and_query_osrm = || {
            osrm.serve(osrm_directory, &[]).and_then(|server| Ok((server.get(&request)?, server)))
        };
        let times = time_interleaved(
            &REPETITIONS,
            [&mut |()| servers.push(start_and_query_osrm()), &mut |()| {
                routes.push(run_command(&mut route))
            }],
        );
        for (server, route) in servers.into_iter().zip(routes) {
            ensure!(
                server?.0.contains("geometry") && !route?.is_empty(),
                "OSRM or wayline returned no route for the first request"
            );
        }
        self.print_row("start to first answer", times, format_duration);
        Ok(())
    }
}

/// Checks that the median difference between both matrices' distances is under 5%, which allows for
/// the different profiles. Returns the index of an off-diagonal cell for which both have a route.
fn check_tables(osrm_table: &Value, wayline_table: &str) -> Result<usize> {
    let osrm_table = osrm_table["distances"]
        .as_array()
        .context("OSRM returned no table")?
        .iter()
        .filter_map(Value::as_array)
        .flatten();
    let wayline_table = Vec::from_iter(
        wayline_table.lines().skip(1).map(|row| row.rsplit(',').next()?.parse::<f64>().ok()),
    );
    ensure!(
        wayline_table.len() == POINT_COUNT * POINT_COUNT,
        "the matrix has {} cells, expected {POINT_COUNT} x {POINT_COUNT}",
        wayline_table.len()
    );
    let compute_relative_error = |(osrm_m, wayline_m): (&Value, Option<f64>)| {
        Some((wayline_m? / osrm_m.as_f64().filter(|&distance| distance > 0.0)? - 1.0).abs())
    };
    let relative_errors = Vec::from_iter(osrm_table.zip(wayline_table).map(compute_relative_error));
    let first_index = relative_errors
        .iter()
        .position(Option::is_some)
        .context("no cell has a route in both matrices")?;
    let median_error = compute_median(relative_errors.into_iter().flatten());
    ensure!(
        median_error < 0.05,
        "the distances differ by a median of {:.1}%",
        median_error * 100.0
    );
    Ok(first_index)
}
