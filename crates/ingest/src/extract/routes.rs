//! The tags that ways get from the route relations that contain them.

use rustc_hash::FxHashMap;
use wayline_costing::tags::derived;
use wayline_graph::{Coord, RoadClass};

use super::model::Extract;
use super::relations::{BIKE_NETWORKS, WayGroup};

/// Divides the duration of each ferry route among its ways, by length. A way's own `duration`
/// is subtracted first, and a route that the extract has only in part gives none.
pub fn add_ferry_durations(extract: &mut Extract, groups: &[WayGroup]) {
    for group in groups.iter().filter(|group| group.is_ferry() && group.kind.is_usable) {
        let measure_way = |&id: &i64| {
            let way = extract.find_way(id)?;
            let positions =
                extract.way_nodes[way].iter().map(|&node| extract.nodes.get_position(node));
            Some((way, Coord::compute_length_m(positions.collect::<Option<Vec<_>>>()?)))
        };
        let ways: Option<Vec<_>> = group.way_ids.iter().map(measure_way).collect();
        let Some((mut ways, duration_s)) = ways.zip(group.duration_s) else { continue };
        ways.retain(|&(way, _)| extract.get_kind(way).properties.class == RoadClass::Ferry);
        let get_own_duration = |way| extract.get_kind(way).properties.duration;
        let own_durations = ways.iter().filter_map(|&(way, _)| get_own_duration(way));
        let duration_s = duration_s - own_durations.map(|duration| duration.seconds()).sum::<f64>();
        ways.retain(|&(way, _)| get_own_duration(way).is_none() && duration_s > 0.0);
        let total_m: f64 = ways.iter().map(|(_, length_m)| length_m).sum();
        for (way, length_m) in ways {
            let duration = format!("{:.0} s", (duration_s * length_m / total_m).max(1.0));
            extract.ways[way].kind_index = extract.add_kind(way, [("duration", &*duration)]);
        }
    }
}

/// Adds `@bike_network` to the members of `routes`, and to ways with a tag such as `lcn=yes`.
pub fn add_bike_network_tags(extract: &mut Extract, routes: &[(Vec<i64>, usize)]) {
    let to_mask = |(key, value): (&str, &str)| {
        let network = BIKE_NETWORKS.iter().position(|&name| name == key && name != "mtb");
        network.filter(|_| value == "yes").map_or(0, |network| 1 << network)
    };
    let kind_masks: Vec<u8> =
        extract.way_kinds.iter().map(|kind| kind.tags.iter().map(to_mask).sum()).collect();
    let mut masks =
        Vec::from_iter(extract.ways.iter().map(|way| kind_masks[way.kind_index as usize]));
    for (way_ids, network) in routes {
        way_ids
            .iter()
            .filter_map(|&id| extract.find_way(id))
            .for_each(|way| masks[way] |= 1 << network);
    }

    let mut kind_indices = FxHashMap::default();
    for (way, mask) in masks.into_iter().enumerate().filter(|&(_, mask)| mask != 0) {
        let kind_index =
            kind_indices.entry((extract.ways[way].kind_index, mask)).or_insert_with(|| {
                let networks = (0..).zip(BIKE_NETWORKS).filter(|(bit, _)| mask >> bit & 1 == 1);
                let list = Vec::from_iter(networks.map(|(_, name)| name)).join(";");
                extract.add_kind(way, [(derived::BIKE_NETWORK, &*list)])
            });
        extract.ways[way].kind_index = *kind_index;
    }
}
