//! Compiles a caller's [`Changes`] into an [`Overlay`] and [`CurrentSpeeds`].

mod areas;
mod builder;
mod closures;
mod distribute;
mod durations;
mod request;
mod speeds;
mod vehicle;
mod weekly;

use std::time::SystemTime;

use jiff::Timestamp;
use wayline_graph::{
    BitSet, CurrentSpeeds, DirectedEdge, DirectionalAttributes, EdgeCurves, Id, Interrupt,
    Interrupted, Map, Network, Overlay, Source, TimeZones, Vehicle,
};

pub use areas::MAX_AREA_POINTS;
pub(crate) use areas::is_in_avoided_area;
use builder::OverlayBuilder;
pub use distribute::distribute_changes;
pub use request::{Avoid, ChangeError, Changes, Unmatched, UnmatchedRule};
use vehicle::VehicleRequest;

use crate::timed::LiveSpeeds;

/// The parts of a network that [`apply_changes`] replaces.
pub struct AppliedChanges {
    /// The new overlay.
    pub overlay: Overlay<'static>,
    /// The new speeds, or `None` if they are unchanged.
    pub speeds: Option<CurrentSpeeds<'static>>,
    /// The edges that got a current speed, and its time.
    pub live_speeds: Option<LiveSpeeds>,
    /// The new weekly speeds, or `None` if they are unchanged.
    pub weekly_speeds: Option<EdgeCurves<'static>>,
    /// The edges whose arcs may have a new cost or duration.
    pub dirty_edges: BitSet<'static, DirectedEdge>,
    /// The entries that matched no road.
    pub unmatched: Unmatched,
}

/// Adds `changes` to the existing changes of `map`, whose weights must be for the vehicle that
/// [`resolve_vehicle`] returned.
pub fn apply_changes(
    Map { network, index, .. }: &Map<'_>,
    changes: &Changes,
    interrupt: &Interrupt,
) -> Result<AppliedChanges, ChangeError> {
    interrupt.check()?;
    let (mut builder, mut unmatched) =
        (OverlayBuilder::new(network, interrupt), Unmatched::default());
    closures::close_roads(&mut builder, changes)?;

    let is_avoided = |attributes: &DirectionalAttributes| {
        changes.avoided.iter().any(|kind| kind.applies_to(attributes))
    };
    builder.for_each_edge(is_avoided, OverlayBuilder::avoid_edge)?;

    if !changes.is_distributed {
        areas::validate_axis_order(&[&index.rtree], &changes.areas)?;
    }
    unmatched.areas = areas::close_areas(&mut builder, &index.rtree, &changes.areas)?;

    let (mut speeds, mut live_speeds, mut weekly_speeds) = (None, None, None);
    if changes.has_speeds() {
        let speeds::ResolvedSpeeds { entries, new_edges: edges, unmatched: indices } =
            speeds::resolve_speeds(&mut builder, &changes.speeds)?;
        unmatched.speeds = indices;
        let time = Timestamp::try_from(changes.speeds_time.unwrap_or_else(SystemTime::now));
        live_speeds =
            Some(LiveSpeeds { edges, time_s: time.unwrap_or(Timestamp::MAX).as_second() });
        let speeds = speeds.insert(durations::compute_current_speeds(network, entries, interrupt)?);
        for edge in speeds.entries.iter().chain(&*network.speeds.entries).map(|entry| entry.edge) {
            let duration = speeds.durations.get(edge.index()).copied();
            if duration.unwrap_or(network.weights.get_duration(edge)) != network.get_duration(edge)
            {
                builder.dirty_edges.insert(edge);
            }
        }
    }
    if let Some(speeds) = &changes.weekly_speeds {
        let curves;
        (curves, unmatched.weekly_speeds) =
            weekly::resolve_weekly_speeds(network, speeds, interrupt)?;
        weekly_speeds = Some(curves);
    }
    let OverlayBuilder { overlay, dirty_edges, .. } = builder;
    Ok(AppliedChanges { overlay, speeds, live_speeds, weekly_speeds, dirty_edges, unmatched })
}

/// Returns the vehicle overrides of `network` with those of `changes` added.
pub fn resolve_vehicle(network: &Network<'_>, changes: &Changes) -> Result<Vehicle, ChangeError> {
    validate_changes(network, changes)?;
    Ok(changes.vehicle.to_vehicle(network)?.max(network.weights.vehicle_overrides))
}

/// Returns the speeds of `network`, recomputed for its weights, which are new.
pub fn reapply_speeds(
    network: &Network<'_>,
    interrupt: &Interrupt,
) -> Result<CurrentSpeeds<'static>, Interrupted> {
    let entries = network.speeds.entries.to_vec();
    durations::compute_current_speeds(network, entries, interrupt)
}

/// Rejects changes for which a custom network lacks the data. Ignoring one would return routes that
/// only appear to respect it.
fn validate_changes(network: &Network<'_>, changes: &Changes) -> Result<(), ChangeError> {
    let (source, has_vehicle) =
        (network.metadata.source, changes.vehicle != VehicleRequest::default());
    if changes.weekly_speeds.is_some() && source != Source::Edges {
        TimeZones::new(&network.roads).map_err(ChangeError::Invalid)?;
    }
    let checks = [
        (source != Source::Osm && !changes.avoided.is_empty(), "no kinds of road to avoid"),
        (source != Source::Osm && has_vehicle, "no limits on vehicles"),
        (source == Source::Edges && changes.has_any_speeds(), "weights, and no speeds"),
        (
            network.metadata.bbox.is_none() && !changes.areas.is_empty(),
            "no coordinates to intersect with an area",
        ),
    ];
    checks.into_iter().find(|&(is_unsupported, _)| is_unsupported).map_or(
        Ok(()),
        |(_, limitation)| {
            Err(ChangeError::Invalid(format!(
                "this custom network has {limitation}; close its edges instead"
            )))
        },
    )
}
