//! Building maps from input files and edge lists, and saving them.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use wayline_costing::Profile;
use wayline_graph::file::{self, AtomicFile};
use wayline_graph::rtree::RTree;
use wayline_graph::{
    BitSet, CancelFlag, CchIndex, Damaged, DrivingSide, IndexKind, Interrupted, Map, Metric,
    Monitor, Network, Progress, Stage, TooLarge,
};
use wayline_ingest::{EdgeList, EdgeOptions, IngestError, LineOptions, Report, Settings};
use wayline_prep::PrepError;

use crate::profile::apply_profile;
use crate::router::{InMemoryMap, Storage};
use crate::{ChangeError, Info, Router};

/// Options for building a map. The default is the car profile with the time metric.
///
/// ```
/// use wayline::{BuildOptions, Metric, Profile, Router};
///
/// let options = BuildOptions::default()
///     .profile(Profile::bike())
///     .metric(Metric::Distance)
///     .on_progress(|progress| eprintln!("{}", progress.stage.description()));
/// let router = Router::build(["../../data/helsinki.osm.pbf"], &options)?;
/// assert_eq!(router.info().profile, "bike");
/// # Ok::<(), wayline::BuildError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct BuildOptions {
    settings: Settings,
    index: Option<IndexKind>,
    monitor: Monitor,
}

impl BuildOptions {
    /// Sets the profile, which defines the mode of travel, access rules and speeds.
    pub fn profile(mut self, profile: Profile) -> Self {
        self.settings.profile = profile;
        self
    }

    /// Sets the metric that routes minimise.
    pub fn metric(mut self, metric: Metric) -> Self {
        self.settings.metric = Some(metric);
        self
    }

    /// Sets the driving side of every road. By default each road has that of its country.
    pub fn driving_side(mut self, side: DrivingSide) -> Self {
        self.settings.driving_side = Some(side);
        self
    }

    /// Adds an elevation model: an SRTM tile, a GeoTIFF file, or a directory of them. Routes then have
    /// elevations, and bikes and walkers follow the slopes.
    pub fn elevation(mut self, path: impl Into<PathBuf>) -> Self {
        self.settings.elevation.push(path.into());
        self
    }

    /// Sets the hierarchies to store. By default a build stores both, and [`Router::save`] those of its map.
    pub fn index(mut self, kind: IndexKind) -> Self {
        self.index = Some(kind);
        self
    }

    /// Sets how GeoJSON lines are read.
    pub fn lines(mut self, options: LineOptions) -> Self {
        self.settings.lines = options;
        self
    }

    /// Sets how an edge list is read.
    pub fn edges(mut self, options: EdgeOptions) -> Self {
        self.settings.edges = options;
        self
    }

    /// Makes the build fail with [`BuildError::Interrupted`] once `deadline` has passed.
    pub fn deadline(mut self, deadline: Instant) -> Self {
        self.monitor.interrupt.deadline = Some(deadline);
        self
    }

    /// Makes the build fail with [`BuildError::Interrupted`] once `flag` is set.
    pub fn cancel(mut self, flag: CancelFlag) -> Self {
        self.monitor.interrupt.cancel = Some(flag);
        self
    }

    /// Calls `listener` with progress updates, from any of the build's threads.
    pub fn on_progress(mut self, listener: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        self.monitor.listener = Some(Arc::new(listener));
        self
    }
}

/// The result of a successful build.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BuildSummary {
    /// Statistics of the input that was read, kept and skipped.
    pub report: Report,
    /// The metadata of the map.
    pub info: Info,
    /// The size of the file, in bytes.
    pub bytes: u64,
}

/// An error from building, contracting or saving a map. An existing output file is unchanged.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BuildError {
    /// The list of inputs is empty.
    #[error("the list of inputs is empty; pass at least one OSM extract or custom network file")]
    NoInput,
    /// An input cannot be read, or contains no routable road.
    #[error(transparent)]
    Input(IngestError),
    /// The output path is also an input path.
    #[error("{} is both an input and the output; choose another output", .0.display())]
    OutputIsInput(PathBuf),
    /// The output cannot be written.
    #[error("cannot write {}: {cause}{}", path.display(), format_hint(cause))]
    Output {
        /// The output path.
        path: PathBuf,
        /// The underlying I/O error.
        cause: io::Error,
    },
    /// The map exceeds a limit of the file format.
    #[error(transparent)]
    TooLarge(#[from] TooLarge),
    /// The deadline passed, or the cancel flag was set.
    #[error(transparent)]
    Interrupted(#[from] Interrupted),
    /// The map to contract or save was opened without verification, and is corrupt.
    #[error(transparent)]
    Damaged(#[from] Damaged),
}

/// Builds the map of an OSM extract, GeoJSON lines, a CSV edge list or a DIMACS graph, and writes
/// it to `output`.
///
/// The same input and options always produce the same bytes. The file is written atomically.
pub fn build(
    input: impl AsRef<Path>,
    output: impl AsRef<Path>,
    options: &BuildOptions,
) -> Result<BuildSummary, BuildError> {
    build_merged([input], output, options)
}

/// Like [`build()`], with several inputs of one format. Extracts may overlap, and OSM change files
/// may follow them.
pub fn build_merged(
    inputs: impl IntoIterator<Item = impl AsRef<Path>>,
    output: impl AsRef<Path>,
    options: &BuildOptions,
) -> Result<BuildSummary, BuildError> {
    let (inputs, output) = (collect_paths(inputs), output.as_ref());
    reject_input_as_output(list_input_files(&inputs, options), output)?;
    // Check that the output is writable before the slow build. A missing input is the more likely
    // mistake, so it is reported first.
    if inputs.iter().all(|input| input.exists()) {
        AtomicFile::check_writable(output).map_err(to_output_error(output))?;
    }

    let (map, report) = build_map(&inputs, options)?;
    let bytes = write_map(&map, output, &options.monitor)?;
    Ok(BuildSummary { report, info: Info::from_map(&map), bytes })
}

impl Router {
    /// Builds a map from one or more inputs in memory, without writing a file.
    pub fn build(
        inputs: impl IntoIterator<Item = impl AsRef<Path>>,
        options: &BuildOptions,
    ) -> Result<Self, BuildError> {
        let inputs = collect_paths(inputs);
        let (map, report) = build_map(&inputs, options)?;
        let input_paths =
            list_input_files(&inputs, options).flat_map(std::path::absolute).collect();
        Ok(Self::new(Storage::Memory(
            InMemoryMap { map, report: Some(report), input_paths }.into(),
        )))
    }

    /// Returns the input statistics, if [`Self::build`] returned this router.
    pub fn report(&self) -> Option<&Report> {
        if let Storage::Memory(in_memory) = &self.0.storage {
            in_memory.report.as_ref()
        } else {
            None
        }
    }

    /// Builds the map of `edges` in memory.
    ///
    /// ```
    /// # use wayline::{BuildOptions, EdgeList, Router};
    /// let mut edges = EdgeList::default();
    /// edges.add("dock", "aisle 1", 0.1)?;
    /// edges.add("aisle 1", "aisle 2", 0.2)?;
    /// let router = Router::from_edges(edges, &BuildOptions::default())?;
    /// let route = router.route(router.node("dock")?, router.node("aisle 2")?)?;
    /// assert_eq!((route.cost, router.node_names(&route)?), (0.3, vec!["dock", "aisle 1", "aisle 2"]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn from_edges(edges: EdgeList, options: &BuildOptions) -> Result<Self, BuildError> {
        let BuildOptions { settings, monitor, .. } = options;
        let network = wayline_ingest::build_from_edges(edges, settings, monitor)
            .map_err(convert_ingest_error)?;
        let in_memory = InMemoryMap {
            map: index_network(network, None, options)?,
            report: None,
            input_paths: Vec::new(),
        };
        Ok(Self::new(Storage::Memory(in_memory.into())))
    }

    /// Rebuilds the contraction hierarchy for this router's [changes](Self::with_changes). It takes
    /// most of the time of a build. The returned router gives the same results, as fast as the map.
    /// A map that has only the customizable hierarchy is returned as it is.
    ///
    /// Only the deadline, the cancel flag and the progress listener of `options` apply.
    ///
    /// ```
    /// # use wayline::{Algorithm, BuildOptions, Changes, Router};
    /// # let router = Router::build(["../../data/helsinki.osm.pbf"], &BuildOptions::default())?;
    /// let lorries = router.with_changes(&Changes::default().weight_t(18.0))?;
    /// let lorries = lorries.contract(&BuildOptions::default())?;
    /// let route = lorries.route((24.9384, 60.1699), (24.9520, 60.1741))?;
    /// assert_eq!(route.algorithm, Algorithm::Hierarchy);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn contract(&self, options: &BuildOptions) -> Result<Self, BuildError> {
        if self.is_contractible() {
            self.verify_checksums()?;
        }
        self.contract_changes(&options.monitor).map_err(convert_prep_error)
    }

    /// Writes the map with its changes [contracted](Self::contract), and returns the file size in
    /// bytes. The file is written atomically. Fails if `output` is an input of [`Self::build`].
    pub fn save(
        &self,
        output: impl AsRef<Path>,
        options: &BuildOptions,
    ) -> Result<u64, BuildError> {
        let output = output.as_ref();
        if let Storage::Memory(in_memory) = &self.get_root().0.storage {
            reject_input_as_output(&in_memory.input_paths, output)?;
        }
        AtomicFile::check_writable(output).map_err(to_output_error(output))?;
        self.verify_checksums()?;
        let router =
            self.with_index(options.index, &options.monitor).map_err(convert_prep_error)?;
        let mut map = router.map().to_borrowed();
        if options.index == Some(IndexKind::Customizable) {
            map.index.hierarchy = Default::default();
        }
        map.index.small_component_edges = router.map().get_small_component_edges().to_static();
        map.index.main_vertices = router.map().get_main_vertices().map(BitSet::to_static);
        map.index.min_cost_per_m = router.map().get_min_cost_per_m();
        map.index.cch = Some(router.get_cch(&options.monitor.interrupt)?.map_or_else(
            CchIndex::default,
            |cch| CchIndex { cells: cch.cells.to_borrowed(), metric: cch.to_stored() },
        ));
        write_map(&map, output, &options.monitor)
    }
}

fn write_map(map: &Map<'_>, output: &Path, monitor: &Monitor) -> Result<u64, BuildError> {
    monitor.report_progress(Stage::Writing, 0, 2)?;
    let mut file = AtomicFile::create(output).map_err(to_output_error(output))?;
    let bytes = file::write_map(map, &mut file).map_err(to_output_error(output))?;
    monitor.report_progress(Stage::Writing, 1, 2)?;
    file.commit().map_err(to_output_error(output))?;
    Ok(bytes)
}

fn list_input_files<'a>(
    inputs: &'a [PathBuf],
    options: &'a BuildOptions,
) -> impl Iterator<Item = &'a PathBuf> {
    inputs.iter().chain(&options.settings.edges.nodes).chain(&options.settings.elevation)
}

fn reject_input_as_output<'a>(
    inputs: impl IntoIterator<Item = &'a PathBuf>,
    output: &Path,
) -> Result<(), BuildError> {
    if inputs.into_iter().any(|input| file::is_same_file(input, output)) {
        return Err(BuildError::OutputIsInput(output.into()));
    }
    Ok(())
}

/// Returns the hint to append to `cause`. It is empty for a custom error, which has its own.
fn format_hint(cause: &io::Error) -> &'static str {
    match cause.get_ref() {
        Some(_) => "",
        None => "; check the directory, its permissions and its free space",
    }
}

fn to_output_error(output: &Path) -> impl Fn(io::Error) -> BuildError {
    |cause| BuildError::Output { path: output.into(), cause }
}

fn convert_prep_error(error: PrepError) -> BuildError {
    match error {
        PrepError::TooLarge(cause) => cause.into(),
        PrepError::Interrupted(cause) => cause.into(),
    }
}

fn collect_paths(inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Vec<PathBuf> {
    inputs.into_iter().map(|input| input.as_ref().into()).collect()
}

fn build_map(
    inputs: &[PathBuf],
    options: &BuildOptions,
) -> Result<(Map<'static>, Report), BuildError> {
    if inputs.is_empty() {
        return Err(BuildError::NoInput);
    }
    let BuildOptions { settings, monitor, .. } = options;
    let (mut network, mut report) =
        wayline_ingest::read_network(inputs, settings, monitor).map_err(convert_ingest_error)?;
    network.metadata.profile = settings.profile.name().into();
    // Base weights are those of level ground.
    let has_base_weights = network.get_base_weights().is_some();
    if settings.profile.is_mode_default()
        && !(has_base_weights && network.roads.elevations.is_some())
    {
        return Ok((index_network(network, None, options)?, report));
    }

    let (rtree, metric) = (wayline_prep::build_rtree(&network), network.metadata.metric);
    let applied = apply_profile(
        &network,
        &rtree,
        Some(&settings.profile),
        metric,
        Default::default(),
        &monitor.interrupt,
    );
    let applied = applied.map_err(|error| match error {
        ChangeError::Interrupted(cause) => cause.into(),
        error => BuildError::Input(IngestError::Settings(error.to_string())),
    })?;
    network.base_weights =
        Some(std::mem::replace(&mut network.weights, applied.weights)).filter(|_| has_base_weights);
    report.unmatched_rules = applied.unmatched.rules.into_iter().map(|rule| rule.message).collect();
    Ok((index_network(network, Some(rtree), options)?, report))
}

fn index_network(
    network: Network<'static>,
    rtree: Option<RTree<'static>>,
    BuildOptions { index, monitor, .. }: &BuildOptions,
) -> Result<Map<'static>, BuildError> {
    let index = wayline_prep::build_index(&network, rtree, index.unwrap_or_default(), monitor)
        .map_err(convert_prep_error)?;
    Ok(Map::new(network, index))
}

fn convert_ingest_error(error: IngestError) -> BuildError {
    match error {
        IngestError::TooLarge(cause) => cause.into(),
        IngestError::Interrupted(cause) => cause.into(),
        error => BuildError::Input(error),
    }
}
