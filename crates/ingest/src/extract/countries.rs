//! The country, the time zone and the driving side of each way, from boundaries that are compiled in.

use std::sync::LazyLock;

use country_boundaries::{BOUNDARIES_ODBL_180X90, CountryBoundaries, LatLon};
use rayon::prelude::*;
use tzf_rs::EmbeddedFinder;
use wayline_costing::get_driving_side;
use wayline_costing::tags::derived;
use wayline_graph::{Coord, DrivingSide, Interner, TimeZones};

use super::model::Extract;

static BOUNDARIES: LazyLock<CountryBoundaries> = LazyLock::new(|| {
    CountryBoundaries::from_reader(BOUNDARIES_ODBL_180X90).expect("the crate's own data is valid")
});

static TIME_ZONES: LazyLock<EmbeddedFinder> = LazyLock::new(EmbeddedFinder::new);

/// The ISO 3166 codes of a position.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Territory {
    country: &'static str,
    region: Option<&'static str>,
}

/// Adds the derived tags of each way's country and time zone. Returns the driving side of the map: `fixed_side`,
/// which then applies to every way, or else that of most ways.
pub fn add_country_tags(extract: &mut Extract, fixed_side: Option<DrivingSide>) -> DrivingSide {
    let locate_way = |way: usize| {
        let nodes = &extract.way_nodes[way];
        // The boundaries omit the sea, which the middle of a bridge or a ferry may be in.
        let candidates =
            [nodes.get(nodes.len() / 2), nodes.first(), nodes.last()].into_iter().flatten();
        let mut positions = candidates.filter_map(|&node| extract.nodes.get_position(node));
        let on_land =
            positions.clone().find_map(|position| Some((position, find_territory(position)?)));
        let position = on_land.map(|(position, _)| position).or(positions.next());
        (on_land.map(|(_, territory)| territory), position.map(find_time_zone))
    };
    let (territories, time_zones): (Vec<_>, Vec<_>) =
        (0..extract.ways.len()).into_par_iter().map(locate_way).unzip();

    // Each combination of a kind, a territory and a time zone, with its first way and the number of its ways.
    let (mut combinations, mut first_ways, mut way_counts) =
        (Interner::default(), Vec::new(), Vec::new());
    let mut combination_indices = Vec::with_capacity(territories.len());
    for (way, territory) in territories.iter().enumerate() {
        let index = combinations.intern((extract.ways[way].kind_index, *territory, time_zones[way]))
            as usize;
        if index == first_ways.len() {
            first_ways.push(way);
            way_counts.push(0);
        }
        way_counts[index] += 1;
        combination_indices.push(index);
    }

    let find_side = |&way: &usize| {
        let tagged_side = extract.get_kind(way).tags.iter().find_map(|tag| match tag {
            ("driving_side", "left") => Some(DrivingSide::Left),
            ("driving_side", "right") => Some(DrivingSide::Right),
            _ => None,
        });
        fixed_side
            .or(tagged_side)
            .or(territories[way].map(|territory| get_driving_side(territory.country)))
    };
    let sides = Vec::from_iter(first_ways.iter().map(find_side));
    let count_ways = |side| -> usize {
        sides
            .iter()
            .zip(&way_counts)
            .filter(|(other, _)| **other == Some(side))
            .map(|(_, count)| count)
            .sum()
    };
    let is_left = count_ways(DrivingSide::Left) > count_ways(DrivingSide::Right);
    let map_side = if is_left { DrivingSide::Left } else { DrivingSide::Right };

    let add_kind = |(&way, side): (&usize, Option<DrivingSide>)| {
        let tags = [
            territories[way].map(|territory| (derived::COUNTRY, territory.country)),
            territories[way].and_then(|territory| Some((derived::REGION, territory.region?))),
            time_zones[way].map(|name| (TimeZones::TAG_KEY, name)),
            (side == Some(map_side.opposite())).then_some((derived::OPPOSITE_DRIVING_SIDE, "yes")),
        ];
        extract.add_kind(way, tags.into_iter().flatten())
    };
    let kind_indices = Vec::from_iter(first_ways.iter().zip(sides).map(add_kind));
    for (way, index) in extract.ways.iter_mut().zip(combination_indices) {
        way.kind_index = kind_indices[index];
    }
    fixed_side.unwrap_or(map_side)
}

fn find_time_zone(position: Coord) -> &'static str {
    let position = position.to_degrees();
    match TIME_ZONES.get_tz_name(position.lon, position.lat) {
        "" => "Etc/UTC",
        name => name,
    }
}

fn find_territory(position: Coord) -> Option<Territory> {
    let position = position.to_degrees();
    // The smallest area comes first: a region, its country, and then any union such as `EU`.
    let ids = BOUNDARIES.ids(LatLon::new(position.lat, position.lon).ok()?);
    let country = ids.iter().copied().find(|id| id.len() == 2)?;
    let is_region = |id: &&str| id.strip_prefix(country).is_some_and(|rest| rest.starts_with('-'));
    Some(Territory { country, region: ids.into_iter().find(is_region) })
}
