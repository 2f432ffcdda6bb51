//! Building a network from a list of weighted edges between named nodes.

mod csv;
mod dimacs;
mod list;
mod roads;
mod scale;

use std::path::PathBuf;

use wayline_graph::{Metric, Monitor, Network, Source, Stage};

pub use list::EdgeList;

use crate::format::Format;
use crate::network;
use crate::{EdgeError, IngestError, Report, Settings};

/// Reads the CSV or DIMACS files at `inputs` into one edge list, with node positions if configured.
pub fn read_edge_list(
    inputs: &[PathBuf],
    settings: &Settings,
    monitor: &Monitor,
) -> Result<EdgeList, IngestError> {
    let mut list = EdgeList::default();
    for (file_index, path) in inputs.iter().enumerate() {
        monitor.report_progress(Stage::ReadingWays, file_index, inputs.len())?;
        match (Format::detect(path), &settings.edges.weight_field, settings.metric) {
            (Format::Dimacs, None, None | Some(Metric::Weight)) => {
                dimacs::read_arcs(path, &mut list)?
            }
            (Format::Dimacs, ..) => {
                return Err(IngestError::Settings(
                    "a DIMACS file has one weight for each arc; omit `metric` and `weight_field`"
                        .into(),
                ));
            }
            _ => csv::read_edges(path, settings, &mut list)?,
        }
    }
    read_positions(settings, monitor, &mut list)?;
    Ok(list)
}

/// Reads node positions into `list` from `settings.edges.nodes`, if it is set. The file must cover
/// every node.
pub fn read_positions(
    settings: &Settings,
    monitor: &Monitor,
    list: &mut EdgeList,
) -> Result<(), IngestError> {
    if let Some(path) = &settings.edges.nodes {
        monitor.report_progress(Stage::ReadingNodes, 0, 1)?;
        match Format::detect(path) {
            Format::Dimacs => dimacs::read_positions(path, list)?,
            _ => csv::read_positions(path, list)?,
        }
        if let Some(name) = list.find_node_without_position() {
            let cause = format!("it has no position for the node {name:?}; add one");
            return Err(IngestError::from_invalid_input(path, cause));
        }
    }
    Ok(())
}

/// Builds the network of `list`. `wrap_error` converts errors that concern the list as a whole.
pub fn build_network(
    mut list: EdgeList,
    settings: &Settings,
    monitor: &Monitor,
    wrap_error: impl Fn(EdgeError) -> IngestError,
) -> Result<(Network<'static>, Report), IngestError> {
    monitor.report_progress(Stage::JoiningRoads, 0, 2)?;
    let ways_read = list.rows.len();
    list.finish(settings.edges.is_undirected).map_err(&wrap_error)?;
    let scale = scale::choose_scale(&list).map_err(&wrap_error)?;
    let (roads, edge_weights) = roads::build_roads(&list, scale)?;
    monitor.report_progress(Stage::JoiningRoads, 1, 2)?;

    let (nodes_read, ways_kept) = (list.node_count(), list.rows.len());
    let mut report = Report {
        nodes_read,
        ways_read,
        ways_kept,
        ways_closed: ways_read - ways_kept,
        ..Report::default()
    };
    report.component_count = network::count_components(&roads);
    let mut metadata = network::create_metadata(&roads, Source::Edges, settings);
    (metadata.metric, metadata.scale) = (Metric::Weight, scale);
    metadata.bbox = metadata.bbox.filter(|_| list.has_positions());
    let mut weights = network::create_base_weights(metadata.mode, edge_weights);
    let search = network::build_node_based_graph(&roads, |edge| weights.is_open(edge));
    weights.turns = network::create_free_turns(&search)?;
    Ok((Network::new(metadata, roads, search, weights), report))
}
