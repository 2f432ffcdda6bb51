//! Distributes one set of changes over several maps. The result does not depend on their order.

use wayline_graph::{Map, Metadata, Mode, Source};

use super::{ChangeError, Changes, areas, closures};

/// Returns, for each of `maps`, the subset of `changes` that applies to it.
pub fn distribute_changes(
    maps: &[&Map<'_>],
    changes: &Changes,
) -> Result<Vec<Changes>, ChangeError> {
    let networks = Vec::from_iter(maps.iter().map(|map| &map.network));
    closures::validate_closures(&networks, changes)?;
    areas::validate_axis_order(
        &Vec::from_iter(maps.iter().map(|map| &map.index.rtree)),
        &changes.areas,
    )?;

    let all_metadata = Vec::from_iter(networks.iter().map(|network| &network.metadata));
    let is_osm = |map: &Metadata| map.source == Source::Osm;
    let is_osm_car = |map: &Metadata| is_osm(map) && map.mode == Mode::Car;
    let supports_speeds = |map: &Metadata| map.source != Source::Edges;
    // One mode's speeds would be wrong for another, and traffic feeds are for cars.
    let modes =
        Vec::from_iter(all_metadata.iter().filter(|map| supports_speeds(map)).map(|map| map.mode));
    let is_single_mode = modes.windows(2).all(|pair| pair[0] == pair[1]);
    if changes.has_any_speeds() && !is_single_mode && !modes.contains(&Mode::Car) {
        return Err(ChangeError::Invalid(
            "the speeds could be for the bike maps or for the foot maps; build them into the map \
             that they are for"
                .into(),
        ));
    }
    let accepts_speeds =
        |map: &Metadata| supports_speeds(map) && (is_single_mode || map.mode == Mode::Car);

    let select_changes = |map: &&Metadata| {
        // A change that no map supports is kept, so that applying it reports the error.
        let is_only_for_other_maps = |is_supported: &dyn Fn(&Metadata) -> bool| {
            !is_supported(map) && all_metadata.iter().any(|other| is_supported(other))
        };
        let mut subset = Changes { is_distributed: true, ..changes.clone() };
        if is_only_for_other_maps(&is_osm) {
            subset.avoided.clear();
        }
        if is_only_for_other_maps(&is_osm_car) {
            subset.vehicle = Default::default();
        }
        if is_only_for_other_maps(&accepts_speeds) {
            subset.speeds.clear();
            subset.weekly_speeds = None;
        }
        subset
    };
    Ok(all_metadata.iter().map(select_changes).collect())
}
