//! Routes random pairs in wayline and in OSRM, and prints how much the results differ.

use std::collections::HashMap;
use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use clap::Parser;
use osmpbfreader::{OsmObj, OsmPbfReader};
use serde_json::Value;
use wayline::{BuildOptions, LonLat, Mode, Profile, QueryError, Router};
use wayline_benches::get_base_name;
use wayline_benches::osrm::OsrmArgs;
use wayline_benches::server::Server;

/// The `highway` values on which routes start and end.
const STREET_HIGHWAYS: &[&str] = &[
    "primary",
    "secondary",
    "tertiary",
    "unclassified",
    "residential",
    "living_street",
    "service",
];
/// Additional `highway` values for bike and foot routes.
const PATH_HIGHWAYS: &[&str] = &["cycleway", "path", "footway", "pedestrian", "track"];

/// Routes random pairs in wayline and in OSRM, and prints how much the results differ
#[derive(Parser)]
struct Options {
    #[command(flatten)]
    osrm_args: OsrmArgs,
    /// The profiles to compare
    #[arg(long, value_delimiter = ',', default_value = "car,bike,foot", value_parser = parse_profile)]
    profiles: Vec<Profile>,
    /// The number of pairs for each extract and profile
    #[arg(long, default_value_t = 1000)]
    pairs: usize,
    /// The seed for the random pairs
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Also list each profile's N pairs that differ most in distance
    #[arg(long, value_name = "N", default_value_t = 0)]
    worst: usize,
}

fn parse_profile(name: &str) -> Result<Profile> {
    Profile::named(name).context("unknown profile; expected car, bike or foot")
}

/// A route's distance in metres and duration in seconds.
type RouteMetrics = [f64; 2];
const DISTANCE: usize = 0;
const DURATION: usize = 1;

/// Both engines' results for one pair. `None` means that the engine found no route.
struct Comparison<'a> {
    extract: &'a str,
    endpoints: [LonLat; 2],
    wayline: Option<RouteMetrics>,
    osrm: Option<RouteMetrics>,
}

impl Comparison<'_> {
    /// Returns wayline's difference from OSRM in `metric` ([`DISTANCE`] or [`DURATION`]), in
    /// percent.
    fn compute_difference_percent(&self, metric: usize) -> Option<f64> {
        let (wayline, osrm) = (self.wayline?[metric], self.osrm?[metric]);
        Some(100.0 * (wayline - osrm) / osrm.max(1.0))
    }

    /// Returns the longer distance divided by the shorter, so that a detour by either engine ranks
    /// equally. It is infinite if only OSRM finds a route.
    fn compute_distance_ratio(&self) -> f64 {
        match [self.wayline, self.osrm].map(|metrics| Some(metrics?[DISTANCE].max(1.0))) {
            [Some(wayline), Some(osrm)] => wayline.max(osrm) / wayline.min(osrm),
            [None, Some(_)] => f64::INFINITY,
            [_, None] => 0.0,
        }
    }
}

fn main() -> Result<()> {
    let options = Options::parse();
    let temp_directory = tempfile::tempdir()?;
    let work_directory = options.osrm_args.get_work_directory(temp_directory.path());

    println!(
        "| profile | extract | OSRM routes | we do too | only we do | distance: median gap \
         | 90th percentile | bias | duration: median gap | 90th percentile | bias |"
    );
    println!("|---|---|{}", "--:|".repeat(9));
    let mut worst = Vec::new();
    for profile in &options.profiles {
        let mut profile_comparisons = Vec::new();
        for extract in &options.osrm_args.extracts {
            let comparisons = compare_engines(extract, profile, work_directory, &options)
                .with_context(|| format!("cannot compare on {}", extract.display()))?;
            println!(
                "| {} | {} | {} |",
                profile.name(),
                get_base_name(extract),
                format_summary(&comparisons)
            );
            profile_comparisons.extend(comparisons);
        }
        profile_comparisons
            .sort_by(|a, b| b.compute_distance_ratio().total_cmp(&a.compute_distance_ratio()));
        worst.extend(
            profile_comparisons
                .into_iter()
                .take(options.worst)
                .map(|comparison| (profile.name(), comparison)),
        );
    }

    if !worst.is_empty() {
        println!("\n| profile | extract | from | to | wayline | OSRM |\n{}|", "|---".repeat(6));
    }
    for (profile, Comparison { extract, endpoints, wayline, osrm }) in worst {
        let [from, to] = endpoints.map(format_point);
        let [wayline, osrm] = [wayline, osrm].map(|metrics| {
            metrics.map_or("no route".into(), |[metres, seconds]| {
                format!("{metres:.0} m, {seconds:.0} s")
            })
        });
        println!("| {profile} | {extract} | {from} | {to} | {wayline} | {osrm} |");
    }
    Ok(())
}

fn compare_engines<'a>(
    extract: &'a Path,
    profile: &Profile,
    work_directory: &Path,
    options: &Options,
) -> Result<Vec<Comparison<'a>>> {
    let Options { osrm_args: OsrmArgs { osrm, .. }, pairs, seed, .. } = options;
    let router = Router::build([extract], &BuildOptions::default().profile(profile.clone()))?;
    let directory = osrm.get_or_build(extract, profile.mode(), work_directory)?;
    let server = osrm.serve(&directory, &[])?;

    let (points, mut rng) =
        (read_street_midpoints(extract, profile.mode())?, fastrand::Rng::with_seed(*seed));
    let compare_random_pair = |_| {
        let endpoints = [(); 2].map(|()| points[rng.usize(..points.len())]);
        let (wayline, osrm) = (query_wayline(&router, endpoints)?, query_osrm(&server, endpoints)?);
        Ok(Comparison { extract: get_base_name(extract), endpoints, wayline, osrm })
    };
    (0..*pairs).map(compare_random_pair).collect()
}

/// Returns the midpoint of each street's middle segment. The points come directly from the extract
/// and ignore access tags, so that they are independent of both engines.
fn read_street_midpoints(extract: &Path, mode: Mode) -> Result<Vec<LonLat>> {
    let is_eligible = |highway: &str| {
        STREET_HIGHWAYS.contains(&highway) || mode != Mode::Car && PATH_HIGHWAYS.contains(&highway)
    };
    let (mut nodes, mut segments) = (HashMap::new(), Vec::new());
    for object in OsmPbfReader::new(File::open(extract)?).iter() {
        match object? {
            OsmObj::Node(node) => _ = nodes.insert(node.id, [node.lon(), node.lat()]),
            OsmObj::Way(way)
                if way.tags.get("highway").is_some_and(|highway| is_eligible(highway)) =>
            {
                let middle = way.nodes.windows(2).nth(way.nodes.len().saturating_sub(1) / 2);
                segments.extend(middle.map(|endpoints| [endpoints[0], endpoints[1]]));
            }
            _ => {}
        }
    }
    let compute_midpoint = |[from, to]: &[_; 2]| {
        let (from, to) = (nodes.get(from)?, nodes.get(to)?);
        // OSRM keeps six decimals.
        let [lon, lat] = [0, 1].map(|axis| ((from[axis] + to[axis]) / 2.0 * 1e6).round() / 1e6);
        Some(LonLat::new(lon, lat))
    };
    let points: Vec<_> = segments.iter().filter_map(compute_midpoint).collect();
    ensure!(!points.is_empty(), "the extract has no streets");
    Ok(points)
}

fn query_wayline(router: &Router, [from, to]: [LonLat; 2]) -> Result<Option<RouteMetrics>> {
    match router.route(from, to) {
        Ok(route) => Ok(Some([route.distance_m, route.duration_s])),
        Err(QueryError::Point { .. }) => Ok(None),
        Err(error) if error.is_no_route() => Ok(None),
        Err(error) => Err(error.into()),
    }
}

fn query_osrm(server: &Server, endpoints: [LonLat; 2]) -> Result<Option<RouteMetrics>> {
    let [from, to] = endpoints.map(format_point);
    let body = server.get(&format!("/route/v1/any/{from};{to}?overview=false"))?;
    let response: Value = serde_json::from_str(&body)?;
    match ["distance", "duration"].map(|key| response["routes"][0][key].as_f64()) {
        [Some(distance), Some(duration)] => Ok(Some([distance, duration])),
        _ if response["code"] == "NoRoute" || response["code"] == "NoSegment" => Ok(None),
        _ => bail!("unexpected OSRM response: {body}"),
    }
}

/// Formats the statistics columns of one table row.
fn format_summary(comparisons: &[Comparison<'_>]) -> String {
    let count_matching =
        |predicate: fn(&&Comparison<'_>) -> bool| comparisons.iter().filter(predicate).count();
    let osrm_count = count_matching(|comparison| comparison.osrm.is_some());
    let both_count =
        count_matching(|comparison| comparison.osrm.is_some() && comparison.wayline.is_some());
    let wayline_only_count = count_matching(|comparison| comparison.wayline.is_some()) - both_count;
    let [distance, duration] = [DISTANCE, DURATION].map(|metric| {
        let iter_differences = || {
            comparisons
                .iter()
                .filter_map(|comparison| comparison.compute_difference_percent(metric))
        };
        let [median, p90] =
            [50, 90].map(|percent| compute_percentile(iter_differences().map(f64::abs), percent));
        format!("{median:.1}% | {p90:.1}% | {:+.1}%", compute_percentile(iter_differences(), 50))
    });
    let routed_percent = 100.0 * both_count as f64 / osrm_count as f64;
    format!("{osrm_count} | {routed_percent:.1}% | {wayline_only_count} | {distance} | {duration}")
}

fn compute_percentile(values: impl Iterator<Item = f64>, percent: usize) -> f64 {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    values.get(values.len() * percent / 100).copied().unwrap_or(f64::NAN)
}

fn format_point(point: LonLat) -> String {
    format!("{:.6},{:.6}", point.lon, point.lat)
}
