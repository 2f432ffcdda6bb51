//! Building the road graph from ways, and the search graph from the road graph.

mod automaton;
mod restrictions;
mod roads;
mod search_graph;
mod way_kinds;
mod weights;

use std::path::PathBuf;

use rayon::prelude::*;
use wayline_costing::get_complete_classes;
use wayline_costing::weighting::count_time_conditions;
use wayline_graph::{
    Array, BoundingBox, DirectedEdge, DrivingSide, GraphKind, Id, Metadata, Mode, Monitor, Network,
    Places, Roads, Source, Stage, UnionFind, Weights, release_free_memory,
};

pub use roads::{MAX_EDGES, build_outgoing_edges, compute_morton_code};
pub use search_graph::build_node_based_graph;
pub use weights::{create_base_weights, create_free_turns, get_base_attributes_id};

use crate::coast::build_coast;
use crate::elevation::{ElevationSources, compute_elevations};
use crate::extract::{Extract, add_country_tags};
use crate::{IngestError, Report, Settings};
use way_kinds::WayKinds;

/// Builds the network of `extract`, weighted by the built-in profile of its mode, and adds the way
/// and restriction counts to `report`. `inputs` is used only in errors.
pub fn build_network(
    mut extract: Extract,
    inputs: &[PathBuf],
    source: Source,
    settings: &Settings,
    monitor: &Monitor,
    report: &mut Report,
) -> Result<Network<'static>, IngestError> {
    monitor.report_progress(Stage::JoiningRoads, 0, 3)?;
    release_free_memory();
    let driving_side = add_country_tags(&mut extract, settings.driving_side);
    let (mut roads, indices, restriction_tags) = roads::build_roads(&mut extract, report)?;
    let Extract { way_kinds: kinds, restrictions, places, coastlines, timestamp, .. } = { extract };
    release_free_memory();
    let kinds = WayKinds { kinds, indices };
    let land_edges = roads
        .iter_edge_ids()
        .filter(|&edge| !kinds.get_properties(&roads, edge).class.is_ferry_or_shuttle());
    let land_points =
        land_edges.flat_map(|edge| roads.edges[edge].ends).map(|end| roads.junctions[end]);
    let (places, coast) = (Places::new(places)?, build_coast(&{ coastlines }, land_points));
    let rasters = ElevationSources::open(&settings.elevation)?;
    if !rasters.is_empty() && !roads.edges.is_empty() {
        let attributes =
            Vec::from_iter(kinds.kinds.iter().map(|kind| kind.properties.to_attributes()[0]));
        let get_attributes =
            |edge| attributes[kinds.indices[roads.edges[edge].way.index()] as usize];
        roads.elevations =
            Some(compute_elevations(&roads, get_attributes, &rasters, &monitor.interrupt, report)?);
    }
    monitor.report_progress(Stage::JoiningRoads, 1, 3)?;

    let metadata = Metadata { driving_side, ..create_metadata(&roads, source, settings) };
    let search = match metadata.graph_kind {
        GraphKind::NodeBased => {
            build_node_based_graph(&roads, |edge| kinds.may_be_open(&roads, edge))
        }
        GraphKind::EdgeBased => {
            let make_limit_error =
                |cause| IngestError::TurnLimitExceeded { inputs: inputs.into(), cause };
            let restriction_paths = restrictions::resolve_restrictions(
                &roads,
                &kinds,
                &restrictions,
                &restriction_tags,
                report,
            )
            .map_err(make_limit_error)?;
            let automaton = automaton::Automaton::new(&restriction_paths)?;
            search_graph::check_size(&roads, &automaton).map_err(make_limit_error)?;
            roads.bearings = compute_bearings(&roads, &kinds);
            search_graph::build_edge_based_graph(&roads, &kinds, &automaton)?
        }
    };
    monitor.report_progress(Stage::JoiningRoads, 2, 3)?;

    let mut network = Network {
        places,
        coast,
        timestamp,
        ..Network::new(metadata, roads, search, Weights::default())
    };
    network.weights = if source == Source::Osm {
        let (count, unparsed) = count_time_conditions(&network);
        report.conditions_read = count;
        report.conditions_unparsed = unparsed.into_iter().map(Into::into).collect();
        network.roads.tags.complete_classes = Some(get_complete_classes(&settings.profile));
        weights::compute_built_in_weights(&network, monitor)?
    } else {
        weights::compute_line_weights(&network, &kinds)?
    };
    Ok(network)
}

/// Returns the initial bearing of each directed edge, in hundredths of a degree.
fn compute_bearings(roads: &Roads<'_>, kinds: &WayKinds) -> Array<'static, u16, DirectedEdge> {
    let edges = (0..roads.edges.len() * 2).into_par_iter().map(DirectedEdge::from_index);
    let bearings = edges.map(|edge| (kinds.compute_bearing(roads, edge) * 100.0).round() as u16);
    bearings.collect::<Vec<_>>().into()
}

/// Returns the metadata of `roads` under the built-in profile of its mode.
pub fn create_metadata(roads: &Roads<'_>, source: Source, settings: &Settings) -> Metadata {
    let (mode, metric) = (settings.profile.mode(), settings.metric.unwrap_or_default());
    let edge_bounds = roads
        .iter_edge_ids()
        .map(|edge| BoundingBox::from_points(roads.get_shape(edge).iter_points()));
    let has_turn_costs = source == Source::Osm && mode != Mode::Foot;
    Metadata {
        source,
        profile: mode.name().into(),
        mode,
        metric,
        scale: wayline_graph::get_metric_scale(metric),
        driving_side: settings.driving_side.unwrap_or(DrivingSide::Right),
        graph_kind: if has_turn_costs { GraphKind::EdgeBased } else { GraphKind::NodeBased },
        bbox: Some(edge_bounds.fold(BoundingBox::EMPTY, BoundingBox::union).to_degrees()),
    }
}

/// Returns the number of weakly connected components of `roads`.
pub fn count_components(roads: &Roads<'_>) -> usize {
    let mut components = UnionFind::new(roads.junctions.len());
    roads.junctions.len()
        - roads.edges.iter().filter(|edge| components.union(edge.ends.map(|end| end.0))).count()
}
