//! `wayline serve`

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::anyhow;
use clap::builder::RangedU64ValueParser;
use wayline::{Avoid, OpenOptions};
use wayline_server::{AccessOptions, Background, BoundSocket, Limits, Maps, Settings};

use crate::build_args::BuildArgs;
use crate::changes::ChangeArgs;
use crate::file_kind::is_built_map;

const EXAMPLES: &str = "\
Examples:
  wayline serve malta.wayline
  curl 'http://127.0.0.1:5000/route/v1/driving/14.5146,35.8989;14.4256,35.9097?steps=true'
  wayline serve malta.wayline malta.bike.wayline malta.foot.wayline --host 0.0.0.0
  wayline serve malta.wayline --speeds traffic.csv --exclusion toll --exclusion toll,motorway

The map page is at /. SIGHUP reloads the maps, profiles and change files. A new --speeds file is
applied without a signal.
Closures, areas and avoided kinds apply to every map. A vehicle's size applies to the car maps, and so
do speeds if the maps have several modes of travel.";

/// Serve OSRM's HTTP API, and a map page
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Serve {
    /// .wayline files, or inputs of `build` to build in memory first
    #[arg(value_name = "MAP", required = true)]
    maps: Vec<PathBuf>,
    /// The address to listen on; 0.0.0.0 accepts remote connections
    #[arg(long, default_value = "127.0.0.1")]
    host: String,
    /// The port to listen on; 0 selects a free port
    #[arg(long, default_value_t = 5000)]
    port: u16,
    /// Let pages from this origin read replies, or from any with '*'; repeatable [default: loopback origins, or any if --host is not loopback]
    #[arg(long, value_name = "ORIGIN", value_parser = parse_origin)]
    allow_origin: Vec<String>,
    /// Answer requests for this host name, or for any with '*'; repeatable [default: loopback hosts, or any if --host is not loopback]
    #[arg(long, value_name = "NAME", value_parser = parse_host_name)]
    allow_host: Vec<String>,
    /// Also serve this profile under its file's name, on the first map of its mode of travel; repeatable
    #[arg(long, value_name = "FILE.toml")]
    add_profile: Vec<PathBuf>,

    /// Draw the page's map from this raster tile server, which the browser then contacts, such as 'https://tiles.example.org/{z}/{x}/{y}.png'
    #[arg(long, value_name = "URL", requires = "background_attribution")]
    background_tiles: Option<String>,
    /// The credit that the page shows for those tiles
    #[arg(long, value_name = "TEXT", requires = "background_tiles")]
    background_attribution: Option<String>,

    /// Contract each map in advance for exclude=KINDS, which is faster but uses more memory; repeatable
    #[arg(long, value_name = "KINDS", value_parser = parse_avoid_list)]
    exclusion: Vec<Vec<Avoid>>,
    /// Memory-map the files, to share them or to serve more than fits in memory; replace one only by renaming
    #[arg(long)]
    mmap: bool,
    /// Skip the checksums; with --mmap, a map of any size then opens at once
    #[arg(long)]
    no_verify: bool,
    /// Log each request's service, outcome and time
    #[arg(long)]
    log_requests: bool,

    /// The maximum number of coordinates of a route
    #[arg(long, value_name = "N", help_heading = "Limits", default_value_t = Limits::default().max_route_points)]
    max_route_points: usize,
    /// The maximum number of cells of a table
    #[arg(long, value_name = "N", help_heading = "Limits", default_value_t = Limits::default().max_table_cells)]
    max_table_cells: usize,
    /// The maximum size of a reply in MiB, which also bounds a request's memory [default: 128, or more to fit --max-table-cells]
    #[arg(long, value_name = "N", help_heading = "Limits", value_parser = RangedU64ValueParser::<usize>::new().range(1..=1_000_000))]
    max_reply_mb: Option<usize>,
    /// The memory in MiB for routers cached for the changes in requests [default: half the size of the maps, at least 64]
    #[arg(long, value_name = "MB", help_heading = "Limits", value_parser = RangedU64ValueParser::<usize>::new().range(..=1_000_000))]
    cache_memory: Option<usize>,
    /// The maximum number of requests that wait in a queue
    #[arg(long, value_name = "N", help_heading = "Limits", default_value_t = Limits::default().max_queue_length, value_parser = RangedU64ValueParser::<usize>::new().range(..=1_000_000))]
    max_queue: usize,
    /// The maximum time for a request, queueing included
    #[arg(long, value_name = "SECONDS", help_heading = "Limits", default_value_t = Limits::default().timeout.as_secs(), value_parser = clap::value_parser!(u64).range(1..=86_400))]
    timeout: u64,

    #[command(flatten)]
    build_args: BuildArgs,
    #[command(flatten)]
    change_args: ChangeArgs,
}

impl Serve {
    pub fn run(mut self) -> anyhow::Result<()> {
        let _log_guard = wayline_server::start_logging(self.log_requests);
        let (host, port) = (self.host.as_str(), self.port);
        let socket = BoundSocket::bind(host, port).map_err(|cause| {
            anyhow!("cannot listen on {host} port {port}: {cause}; give another --host or --port")
        })?;
        let limits = Limits {
            max_route_points: self.max_route_points,
            max_table_cells: self.max_table_cells,
            max_reply_bytes: self.max_reply_mb.map_or_else(
                || Limits::get_default_reply_bytes(self.max_table_cells),
                |megabytes| megabytes << 20,
            ),
            max_queue_length: self.max_queue,
            timeout: Duration::from_secs(self.timeout),
        };
        let access =
            AccessOptions { origins: self.allow_origin.clone(), hosts: self.allow_host.clone() };
        let map_sizes = self.maps.iter().filter_map(|path| Some(path.metadata().ok()?.len()));
        let cache_bytes = self.cache_memory.map_or_else(
            || Settings::get_default_cache_bytes(map_sizes.sum()),
            |megabytes| megabytes << 20,
        );
        let (exclusions, speed_paths) =
            (self.exclusion.clone(), self.change_args.take_speed_paths());
        let profile_paths = self.add_profile.clone();
        let background = self.background_tiles.take().zip(self.background_attribution.take());
        let background =
            background.map(|(url, attribution)| Background::new(url, attribution)).transpose()?;
        let settings = Settings {
            background,
            exclusions,
            profile_paths,
            speed_paths,
            cache_bytes,
            limits,
            access,
        };
        wayline_server::serve(socket, settings, move || self.load_maps())
    }

    fn load_maps(&self) -> anyhow::Result<Maps> {
        let options = OpenOptions::default().copy(!self.mmap).verify(!self.no_verify);
        let changes = self.change_args.read()?;
        let routers = self.maps.iter().map(|path| self.build_args.open(path, &options));
        let routers = routers.collect::<Result<Vec<_>, _>>()?;
        let routers = changes.apply_to_all(&routers, &self.maps)?;
        Ok(self.maps.iter().map(|path| get_map_name(path)).zip(routers).collect())
    }
}

/// `malta.bike` for `malta.bike.wayline`, and `malta` for `malta.osm.pbf`.
fn get_map_name(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    stem.strip_suffix(".osm").filter(|_| !is_built_map(path)).unwrap_or(&stem).into()
}

fn parse_avoid_list(list: &str) -> Result<Vec<Avoid>, String> {
    let parse_kind = |name: &str| {
        let list_names = || Vec::from_iter(Avoid::ALL.iter().map(|kind| kind.name())).join(", ");
        Avoid::from_name(name)
            .ok_or_else(|| format!("{name:?} is not a kind of road; choose from {}", list_names()))
    };
    list.split(',').map(parse_kind).collect()
}

/// An origin as browsers send it: a scheme and a host, with no path.
fn parse_origin(text: &str) -> Result<String, &'static str> {
    let origin = text.trim_end_matches('/');
    let is_valid = |(_, authority): (&str, &str)| !authority.contains(['/', '*', ',']);
    if matches!(origin, "*" | "null") || origin.split_once("://").is_some_and(is_valid) {
        return Ok(origin.into());
    }
    Err("give a scheme and a host with no path, such as https://app.example.org, or '*'")
}

fn parse_host_name(text: &str) -> Result<String, &'static str> {
    let has_port = text.rsplit(']').next().is_some_and(|rest| rest.contains(':'));
    if has_port || text.contains(['/', ',']) || (text.contains('*') && text != "*") {
        return Err("give one name with no scheme or port, such as routes.example.org, or '*'");
    }
    Ok(text.into())
}
