//! Gives the roads their elevations.
//!
//! | module | job |
//! |---|---|
//! | `positions` | lists the positions to sample: the junctions, and equal intervals along edges |
//! | `sources` | finds the rasters, and samples them |
//! | `smoothing` | removes noise along the network, and levels bridges, tunnels and ferries |
//! | `solver` | solves the linear systems of the smoothing |

mod positions;
mod smoothing;
mod solver;
mod sources;

use wayline_graph::{DirectionalAttributes, EdgeId, Elevations, Flags, Interrupt, Roads};

use crate::{IngestError, Report};
use positions::SampleLayout;
pub use sources::ElevationSources;

/// Returns the elevations of `roads`, and adds their coverage to `report`.
pub fn compute_elevations(
    roads: &Roads<'_>,
    get_attributes: impl Fn(EdgeId) -> DirectionalAttributes + Sync,
    sources: &ElevationSources,
    interrupt: &Interrupt,
    report: &mut Report,
) -> Result<Elevations<'static>, IngestError> {
    let is_off_ground = |edge| {
        let attributes = get_attributes(edge);
        attributes.class().is_ferry_or_shuttle()
            || [Flags::BRIDGE, Flags::TUNNEL, Flags::UNDERGROUND]
                .iter()
                .any(|&flag| attributes.flags.contains(flag))
    };
    let layout = SampleLayout::new(roads, is_off_ground);
    let mut samples = sources.sample(&layout.list_positions(roads), interrupt, report)?;
    smoothing::smooth(
        roads,
        &layout,
        |edge| get_attributes(edge).class(),
        &mut samples,
        interrupt,
    )?;

    let elevations_m = &samples.elevations_m;
    let is_incomplete =
        |&edge: &EdgeId| layout.iter_indices(roads, edge).any(|index| elevations_m[index].is_nan());
    report.edges_without_elevation = roads.iter_edge_ids().filter(is_incomplete).count();
    if report.edges_without_elevation > 0 {
        let (count, total) = (report.edges_without_elevation, roads.edges.len());
        let example = roads.iter_edge_ids().find(is_incomplete).expect("one was counted");
        report.elevation_warnings.push(format!(
            "{count} of {total} edges have no elevation, such as way {} at {}; routes on them have no \
             ascent, and level speeds; add files that cover them",
            roads.get_way(example).osm_id,
            roads.junctions[roads.edges[example].ends[0]].to_degrees(),
        ));
    }
    let edges = roads
        .edges
        .iter_entries()
        .map(|(id, edge)| (edge, &elevations_m[layout.get_inner_range(id)]));
    Ok(Elevations::new(elevations_m[..roads.junctions.len()].to_vec(), edges))
}
