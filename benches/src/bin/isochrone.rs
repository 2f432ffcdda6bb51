//! Times isochrones against Valhalla, and checks their polygons against matrices.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Parser;
use fastrand::Rng;
use geo::{ChamberlainDuquetteArea, Intersects, LineString, MultiPolygon, Point, Polygon};
use serde_json::{Value, json};
use wayline::isochrone::{IsochroneOptions, Isochrones, Shape, Unit};
use wayline::{BuildOptions, LonLat, Profile, RouteOptions, Router, Summary};
use wayline_benches::timing::{format_duration, measure_time};
use wayline_benches::valhalla::{Valhalla, ValhallaWorker};
use wayline_benches::{get_base_name, sample};
use wayline_graph::file::{Checksums, MapFile};

/// The number of random road points in the reference matrix.
const ROAD_POINT_COUNT: usize = 60_000;
/// The maximum number of points tested on each side of one isochrone's boundary.
const MAX_TEST_POINTS: usize = 300;
/// The range of the outside test points, as multiples of the limit. Points further out are too
/// easy.
const OUTSIDE_RATIO_RANGE: std::ops::Range<f64> = 1.2..1.3;

/// Times isochrones against Valhalla, and checks their polygons against matrices
#[derive(Parser)]
struct Options {
    /// OSM extracts, in PBF
    #[arg(required = true)]
    extracts: Vec<PathBuf>,
    /// The number of random centres
    #[arg(long, default_value_t = 20)]
    centres: usize,
    /// Keep Valhalla's tiles in this directory
    #[arg(long, value_name = "DIR")]
    work: Option<PathBuf>,
    /// Also check the polygons for the bike and foot profiles
    #[arg(long)]
    all_profiles: bool,
    #[command(flatten)]
    valhalla: Valhalla,
}

fn main() -> Result<()> {
    let Options { extracts, centres, work, all_profiles, valhalla } = Options::parse();
    let mut accuracy_rows = Vec::new();
    println!("| extract | minutes | wayline | Valhalla | ratio | km² | Valhalla's km² |");
    println!("|---|--:|--:|--:|--:|--:|--:|");
    for extract in &extracts {
        let temp_directory = tempfile::tempdir()?;
        let create_bench = |profile| Bench::new(extract, profile, temp_directory.path(), centres);
        let (car, work_directory) =
            (create_bench(Profile::car())?, work.as_deref().unwrap_or(temp_directory.path()));
        let mut worker = valhalla.start(extract, &work_directory.join(get_base_name(extract)))?;
        for minutes in [10.0, 60.0] {
            car.compare_with_valhalla(&mut worker, minutes)?;
        }
        accuracy_rows
            .extend(car.check_accuracy(false)?.into_iter().chain(car.check_accuracy(true)?));
        for profile in [Profile::bike(), Profile::foot()].into_iter().filter(|_| all_profiles) {
            accuracy_rows.extend(create_bench(profile)?.check_accuracy(false)?);
        }
    }
    println!("\n| extract | profile | limit | within, and inside | beyond, and outside |");
    println!("|---|---|---|--:|--:|\n{}", accuracy_rows.join("\n"));
    Ok(())
}

struct Bench<'a> {
    extract: &'a Path,
    router: Router,
    centres: Vec<LonLat>,
    road_points: Vec<LonLat>,
}

impl<'a> Bench<'a> {
    fn new(extract: &'a Path, profile: Profile, directory: &Path, centres: usize) -> Result<Self> {
        let path = directory.join("map.wayline");
        wayline::build(extract, &path, &BuildOptions::default().profile(profile))?;
        let (router, file) = (Router::open(&path)?, MapFile::open(&path, Checksums::Verify)?);
        let (roads, rng) = (&file.map().network.roads, &mut Rng::with_seed(1));
        let (centres, points) = (
            sample::generate_positions(roads, centres, rng),
            sample::generate_positions(roads, ROAD_POINT_COUNT, rng),
        );
        let snapped = router.snap_batch(&points, &RouteOptions::default());
        let road_points = snapped.into_iter().flatten().map(|waypoint| waypoint.location).collect();
        Ok(Self { extract, router, centres, road_points })
    }

    /// Prints the mean time and area of each engine. Both use one thread and write GeoJSON. The
    /// first pass is a warm-up.
    fn compare_with_valhalla(&self, valhalla: &mut ValhallaWorker, minutes: f64) -> Result<()> {
        let (mut sums, mut count) = ([0.0; 4], 0.0);
        for is_warm in [false, true] {
            for &centre in &self.centres {
                let request = json!({
                    "locations": [{"lon": centre.lon, "lat": centre.lat}],
                    "costing": "auto",
                    "contours": [{"time": minutes}],
                    "polygons": true,
                });
                let (valhalla_response, valhalla_s) =
                    valhalla.send_request("isochrone", &request)?;
                let (wayline_geojson, wayline_s) = measure_time(|| {
                    self.router
                        .isochrones(centre, &[minutes * 60.0])
                        .map(|isochrones| isochrones.to_geojson())
                });
                if is_warm && !valhalla_response.is_null() {
                    let areas = [
                        compute_area_km2(&serde_json::from_str(&wayline_geojson?)?)?,
                        compute_area_km2(&valhalla_response)?,
                    ];
                    let measurements = [wayline_s, valhalla_s, areas[0], areas[1]];
                    sums.iter_mut().zip(measurements).for_each(|(sum, value)| *sum += value);
                    count += 1.0;
                }
            }
        }
        ensure!(count > 0.0, "Valhalla failed every request on {}", self.extract.display());
        let [wayline_s, valhalla_s, wayline_km2, valhalla_km2] = sums.map(|sum| sum / count);
        println!(
            "| {} | {minutes} | {} | {} | {:.1}x | {wayline_km2:.0} | {valhalla_km2:.0} |",
            get_base_name(self.extract),
            format_duration(wayline_s),
            format_duration(valhalla_s),
            valhalla_s / wayline_s
        );
        Ok(())
    }

    /// Returns a table row for each limit, with the percentage of test points that the polygons
    /// classify as the matrix does.
    fn check_accuracy(&self, is_inbound: bool) -> Result<Vec<String>> {
        let Self { router, centres, road_points, .. } = self;
        let endpoints = if is_inbound { [road_points, centres] } else { [centres, road_points] };
        let matrix = router.matrix(endpoints[0], endpoints[1])?;
        let get_cell = |centre, point| {
            if is_inbound { matrix.get(point, centre) } else { matrix.get(centre, point) }
        };
        let check_limit = |(label, unit, limit): (&str, Unit, f64)| {
            let options = IsochroneOptions::new(unit, [limit]).inbound(is_inbound);
            let get_metric = |summary: Summary| {
                if unit == Unit::Seconds { summary.duration_s } else { summary.distance_m }
            };
            let mut counts = [[0, 0]; 2];
            for (index, &centre) in centres.iter().enumerate() {
                let isochrones =
                    router.isochrones_with(centre, &options, &RouteOptions::default())?;
                for (side, ratio_range) in [0.0..1.0, OUTSIDE_RATIO_RANGE].into_iter().enumerate() {
                    let is_on_side = |&point: &usize| {
                        get_cell(index, point).is_some_and(|summary| {
                            ratio_range.contains(&(get_metric(summary) / limit))
                        })
                    };
                    for point in (0..road_points.len()).filter(is_on_side).take(MAX_TEST_POINTS) {
                        let is_inside =
                            get_polygons(&isochrones).intersects(&Point::from(road_points[point]));
                        counts[side][0] += u32::from(is_inside == (side == 0));
                        counts[side][1] += 1;
                    }
                }
            }
            let [inside, outside] = counts.map(|[correct_count, total_count]| match total_count {
                0 => "none".into(),
                _ => format!(
                    "{:.1}% of {total_count}",
                    100.0 * f64::from(correct_count) / f64::from(total_count)
                ),
            });
            let (map, profile) = (get_base_name(self.extract), router.info().profile);
            let direction = if is_inbound { "to" } else { "from" };
            Ok(format!("| {map} | {profile} | {label} {direction} | {inside} | {outside} |"))
        };
        let limits = [
            ("3 min", Unit::Seconds, 180.0),
            ("10 min", Unit::Seconds, 600.0),
            ("60 min", Unit::Seconds, 3600.0),
            ("5 km", Unit::Metres, 5000.0),
        ];
        limits.into_iter().map(check_limit).collect()
    }
}

fn get_polygons(isochrones: &Isochrones) -> &MultiPolygon {
    match &isochrones.contours[0].shape {
        Shape::Polygons(polygons) => polygons,
        Shape::Roads(_) => unreachable!("the default shape is polygons"),
    }
}

/// Returns the area in km² within the exterior rings of the first feature of `collection`.
fn compute_area_km2(collection: &Value) -> Result<f64> {
    let geometry = &collection["features"][0]["geometry"];
    let coordinates = &geometry["coordinates"];
    let parts =
        if geometry["type"] == "Polygon" { json!([coordinates]) } else { coordinates.clone() };
    let parts: Vec<Vec<Vec<[f64; 2]>>> = serde_json::from_value(parts)?;
    let exterior_rings = parts.into_iter().filter_map(|rings| rings.into_iter().next());
    let compute_ring_area =
        |ring| Polygon::new(LineString::from(ring), vec![]).chamberlain_duquette_unsigned_area();
    Ok(exterior_rings.map(compute_ring_area).sum::<f64>() / 1e6)
}
