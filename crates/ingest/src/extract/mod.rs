//! Extraction of the OSM objects that a mode of travel needs, in two passes over the inputs.
//!
//! Ways are read first, so that the node pass knows which nodes to keep. Memory use is therefore
//! proportional to the road network, regardless of the files' other contents and their order.

mod countries;
mod id_cursor;
mod inputs;
mod model;
mod nodes;
mod places;
mod relations;
mod revision;
mod routes;
mod squares;
mod tag_list;
mod ways;

use std::path::PathBuf;

use wayline_graph::{Mode, Monitor};

pub use countries::add_country_tags;
pub use model::{Extract, NodeIndex, Nodes, Restriction, RoutableWay, WayKind, WayName};
pub use tag_list::TagList;

use crate::osm::OsmFile;
use crate::{IngestError, Report};
use inputs::Inputs;
use wayline_costing::Profile;

/// Reads and merges the OSM files at `paths`, and adds the object counts to `report`.
pub fn read_extract(
    paths: &[PathBuf],
    profile: &Profile,
    monitor: &Monitor,
    report: &mut Report,
) -> Result<Extract, IngestError> {
    let open_file = |(index, path): (usize, &PathBuf)| OsmFile::open(path, index == 0);
    let files = paths.iter().enumerate().map(open_file).collect::<Result<_, _>>()?;
    let mut inputs = Inputs { files, monitor };
    let way_pass = ways::read_ways(&mut inputs, profile, report)?;
    let nodes::NodePassOutput { nodes, way_nodes, places, coastlines } = nodes::read_nodes(
        &mut inputs,
        [way_pass.way_nodes, way_pass.coastline_nodes],
        way_pass.place_areas,
        &way_pass.locations,
        &Profile::for_mode(profile.mode()),
        report,
    )?;
    let ways::WayPassOutput { ways, way_kinds, names, relations, last_edit_time, .. } = way_pass;
    let relations::Relations { restrictions, groups, bike_routes, .. } = relations;
    let timestamp = inputs.files.iter().filter_map(|file| file.timestamp).min().or(last_edit_time);
    let mut extract = Extract {
        ways,
        way_nodes,
        way_kinds,
        names,
        nodes,
        restrictions,
        places,
        coastlines,
        timestamp,
    };
    routes::add_ferry_durations(&mut extract, &groups);
    routes::add_bike_network_tags(&mut extract, &bike_routes);
    if profile.mode() == Mode::Foot {
        squares::add_crossings(&mut extract, &groups, &monitor.interrupt)?;
    }
    Ok(extract)
}
