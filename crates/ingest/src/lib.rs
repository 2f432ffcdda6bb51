//! Builds a [`Network`] from OpenStreetMap files, line layers or edge lists.
//!
//! | module | responsibility |
//! |---|---|
//! | `osm` | parses PBF and XML into a stream of OSM objects |
//! | `extract` | merges the files, and keeps the objects that some profile of the mode can use |
//! | `network` | builds the road graph and the search graph from an extract |
//! | `elevation` | samples elevation models along the roads, and smooths the result |
//! | `coast` | closes the coastlines into rings that enclose the sea |
//! | `lines` | converts a GeoJSON layer to an extract, and builds its network |
//! | `edges` | builds a network from a weighted edge list in CSV or DIMACS format |
//!
//! This crate is a part of [`wayline`](https://docs.rs/wayline) and has no stable API of its own.

mod coast;
mod edges;
mod elevation;
mod error;
mod extract;
mod format;
mod lines;
mod network;
mod osm;
mod report;
mod settings;
mod way_ids;

use std::path::PathBuf;

use wayline_graph::{Monitor, Network, Source};

use format::Format;

pub use edges::EdgeList;
pub use error::{EdgeError, IngestError, InputError};
pub use report::Report;
pub use settings::{EdgeOptions, LineOptions, Settings};

/// Reads `inputs` into one network. They must be all OSM data, all GeoJSON, or all edge lists.
///
/// The network has every road that the profile of `settings` can use, and the weights of its base.
pub fn read_network(
    inputs: &[PathBuf],
    settings: &Settings,
    monitor: &Monitor,
) -> Result<(Network<'static>, Report), IngestError> {
    let sources = Vec::from_iter(inputs.iter().map(|path| Format::detect(path).to_source()));
    let source = sources.first().copied().unwrap_or(Source::Osm);
    // A missing or unrecognised file counts as OSM. Report it first, rather than as a format
    // mismatch.
    for (index, path) in
        inputs.iter().enumerate().filter(|&(index, _)| sources[index] == Source::Osm)
    {
        osm::OsmFile::open(path, index == 0)?;
    }
    if let Some(mismatch_index) = sources.iter().position(|&other| other != source) {
        let cause = format!(
            "it is a different kind of data from {}; build a separate map from each",
            inputs[0].display()
        );
        return Err(IngestError::from_invalid_input(&inputs[mismatch_index], cause));
    }
    settings.validate(source)?;
    // Report an unusable raster before the slow part of the build.
    elevation::ElevationSources::open(&settings.elevation)?;
    match source {
        Source::Lines => lines::read_network(inputs, settings, monitor),
        Source::Edges => {
            let wrap_error = |cause| IngestError::from_invalid_input(&inputs[0], cause);
            edges::build_network(
                edges::read_edge_list(inputs, settings, monitor)?,
                settings,
                monitor,
                wrap_error,
            )
        }
        _ => read_osm(inputs, settings, monitor),
    }
}

/// Builds a network from an in-memory edge `list`.
pub fn build_from_edges(
    mut list: EdgeList,
    settings: &Settings,
    monitor: &Monitor,
) -> Result<Network<'static>, IngestError> {
    settings.validate(Source::Edges)?;
    edges::read_positions(settings, monitor, &mut list)?;
    Ok(edges::build_network(list, settings, monitor, IngestError::Edges)?.0)
}

/// Reads OSM `inputs` into one network: an extract, then any other extracts and change files.
pub fn read_osm(
    inputs: &[PathBuf],
    settings: &Settings,
    monitor: &Monitor,
) -> Result<(Network<'static>, Report), IngestError> {
    let mut report = Report::default();
    let extract = extract::read_extract(inputs, &settings.profile, monitor, &mut report)?;
    let network =
        network::build_network(extract, inputs, Source::Osm, settings, monitor, &mut report)?;
    // A rule may open a road that the base profile closes.
    if network.roads.edges.is_empty() || report.ways_kept + settings.profile.rule_count() == 0 {
        return Err(IngestError::NoRoads {
            inputs: inputs.to_vec(),
            profile: settings.profile.name().into(),
            report: Box::new(report),
        });
    }
    Ok((network, report))
}
