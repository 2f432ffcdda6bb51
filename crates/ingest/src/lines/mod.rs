//! Building a network from GeoJSON line layers.

mod fields;
mod noding;

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use wayline_costing::{DirectionProperties, WayProperties};
use wayline_formats::{LineFeature, read_line_layer};
use wayline_graph::{
    Access, Coord, CsrArray, Interner, Monitor, Network, RoadClass, Source, Stage, TooLarge,
};

use crate::extract::{Extract, Nodes, RoutableWay, WayKind, WayName};
use crate::way_ids::fill_missing_ids;
use crate::{IngestError, Report, Settings, network};
use fields::{Directions, FieldReader, LineAttributes};

/// The maximum `tolerance_m`. Digitising errors are far smaller.
const MAX_TOLERANCE_M: f64 = 1_000.0;

/// Reads the layers at `inputs` into one network. Lines are connected where they share a vertex.
pub fn read_network(
    inputs: &[PathBuf],
    settings: &Settings,
    monitor: &Monitor,
) -> Result<(Network<'static>, Report), IngestError> {
    let (field_reader, tolerance_m) = (FieldReader::new(settings)?, settings.lines.tolerance_m);
    if !(0.0..=MAX_TOLERANCE_M).contains(&tolerance_m) {
        return Err(IngestError::Settings(format!(
            "`tolerance_m` is {tolerance_m:?}; give 0 to {MAX_TOLERANCE_M} metres"
        )));
    }
    let mut features = Vec::new();
    for (file_index, path) in inputs.iter().enumerate() {
        monitor.report_progress(Stage::ReadingWays, file_index, inputs.len())?;
        features.extend(
            read_features(path, &field_reader)
                .map_err(|cause| IngestError::from_invalid_input(path, cause))?,
        );
    }
    field_reader
        .validate(features.iter().map(|feature| &feature.attributes))
        .map_err(|cause| IngestError::from_invalid_input(&inputs[0], cause))?;

    let mut report = Report { ways_read: features.len(), ..Report::default() };
    let ids = fill_missing_ids(features.iter().map(|feature| feature.attributes.id));
    let (mut ways, mut lines) = (Vec::new(), Vec::new());
    let (mut way_kinds, mut names) = (Interner::default(), Interner::default());
    for (id, LineFeature { lines: parts, attributes }) in ids.into_iter().zip(features) {
        if parts.is_empty() {
            report.ways_closed += 1;
            continue;
        }
        let (speed_kmh, directions) =
            field_reader.resolve_speed_and_directions(&attributes, &mut report);
        if directions == Directions::Neither {
            report.ways_closed += 1;
            continue;
        }
        let get_access = |direction| {
            if [Directions::Both, Directions::Only(direction)].contains(&directions) {
                Access::Open
            } else {
                Access::Closed
            }
        };
        let properties = WayProperties {
            class: RoadClass::Road,
            directions: wayline_graph::Direction::BOTH
                .map(|direction| DirectionProperties::new(get_access(direction), speed_kmh, 100)),
            duration: None,
            min_access: wayline_graph::Direction::BOTH.map(get_access),
        };
        let may_be_open = properties.min_access.map(|access| access == Access::Open);
        let kind = WayKind { tags: attributes.tags, properties, may_be_open, is_usable: true };
        let way = RoutableWay {
            id,
            kind_index: way_kinds.intern(kind),
            name_index: names.intern(attributes.name),
            is_synthetic: false,
        };
        ways.extend(parts.iter().map(|_| way));
        lines.extend(parts);
    }

    TooLarge::check_count(
        "vertices",
        lines.iter().map(|line| line.len() + 2).sum(),
        TooLarge::MAX_ID_COUNT,
    )?;
    if tolerance_m > 0.0 {
        noding::close_gaps(&mut lines, tolerance_m, &monitor.interrupt)?;
    }
    let (mut positions, mut way_nodes) = (Interner::default(), CsrArray::default());
    lines.into_iter().for_each(|line| {
        way_nodes
            .push(line.into_iter().map(|vertex| positions.intern(normalize_antimeridian(vertex))))
    });
    let nodes = Nodes::from_positions(positions.into_values());
    report.nodes_read = nodes.ids.len();
    let way_kinds = way_kinds.into_values();
    let names = Vec::from_iter(
        names.into_values().into_iter().map(|text| WayName { text, translations: Vec::new() }),
    );
    let extract = Extract {
        ways,
        way_nodes,
        way_kinds,
        names,
        nodes,
        restrictions: Vec::new(),
        places: Vec::new(),
        coastlines: Vec::new(),
        timestamp: None,
    };
    let network =
        network::build_network(extract, inputs, Source::Lines, settings, monitor, &mut report)?;
    if network.roads.edges.is_empty() {
        let cause = "it has no LineString or MultiLineString of any length that is open to travel; give a layer of lines";
        return Err(IngestError::from_invalid_input(&inputs[0], cause));
    }
    report.component_count = network::count_components(&network.roads);
    Ok((network, report))
}

fn read_features(
    path: &Path,
    field_reader: &FieldReader<'_>,
) -> Result<Vec<LineFeature<LineAttributes>>, String> {
    let features = read_line_layer(path, |feature| field_reader.read_attributes(feature))?;
    validate_ids(&features)?;
    Ok(features)
}

/// Rejects a layer in which the same number is the feature id of one line and the `id` property of
/// another.
fn validate_ids(features: &[LineFeature<LineAttributes>]) -> Result<(), String> {
    let ids = FxHashSet::from_iter(features.iter().filter_map(|feature| feature.attributes.id));
    for (feature_number, feature) in (1..).zip(features) {
        if let Some(id) = feature.attributes.shadowed_id.filter(|id| ids.contains(id)) {
            return Err(format!(
                "feature {feature_number}: its property id is {id}, which is the feature id of another line; \
                 set `id_field` to \"id\" to use the properties, or remove them to use the feature ids"
            ));
        }
    }
    Ok(())
}

/// Maps longitude 180 to -180, so that the halves of a line that GeoJSON splits at the antimeridian
/// share a node.
fn normalize_antimeridian(position: Coord) -> Coord {
    if position.lon == Coord::MAX_LON {
        Coord { lon: -Coord::MAX_LON, ..position }
    } else {
        position
    }
}
