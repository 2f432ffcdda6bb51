//! The in-memory index of a map's places and streets.

use rstar::RTree;
use rstar::primitives::GeomWithData;
use wayline_graph::{
    Coord, Edge, EdgeId, LonLat, Network, PlaceKind, Places, StoredPlace, StringId,
};

use super::names::{NameList, fold_text};
use super::streets::{Street, list_streets};

/// The largest result of [`get_radius_m`].
const MAX_RADIUS_M: f64 = 15_000.0;

/// The names of a map's places and streets, prepared for searches.
pub struct PlaceIndex {
    pub(super) entries: Vec<Entry>,
    pub(super) names: NameList<NameOwner>,
    /// The entries that have a radius, in Cartesian coordinates.
    localities: RTree<GeomWithData<[f64; 3], usize>>,
}

/// A place or a street. Those of places come first, and have the index of their place.
pub(super) struct Entry {
    pub position: Coord,
    pub kind: PlaceKind,
    /// From 0 for an alley to 1 for a metropolis.
    pub importance: f32,
    /// The name of a street, and its central edge.
    pub street: Option<(StringId, EdgeId)>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct NameOwner {
    pub entry: u32,
    /// Whether the name is an alternative or a translation.
    pub is_other_name: bool,
}

impl PlaceIndex {
    /// Indexes `network`. It uses no thread pool, whose workers could all be waiting for this index.
    pub fn new(network: &Network<'_>) -> Self {
        let roads = &network.roads;
        let places = Vec::from_iter(network.places.iter().flat_map(Places::iter));
        let describe_place = |place: &StoredPlace<'_>| {
            let entry = Entry {
                position: place.position,
                kind: place.kind,
                importance: get_importance(place),
                street: None,
            };
            (entry, fold_names(place.get_name(), place.iter_other_names()))
        };
        let describe_street = |Street { name, edge, length_m }| {
            let Edge { ends, way, .. } = roads.edges[edge];
            let translations =
                roads.iter_translated_names(way).filter(|_| roads.ways.get(way).name == name);
            let importance = ((length_m / 50.0).log10() / 10.0).clamp(0.0, 0.3) as f32;
            let entry = Entry {
                position: roads.junctions[ends[0]],
                kind: PlaceKind::Street,
                importance,
                street: Some((name, edge)),
            };
            (
                entry,
                fold_names(
                    roads.strings.get(name),
                    translations.map(|entry| roads.strings.get(entry.name)),
                ),
            )
        };
        let streets = list_streets(network).into_iter().map(describe_street);
        let (mut entries, mut names) = (Vec::new(), NameList::default());
        for (entry, folded_names) in places.iter().map(describe_place).chain(streets) {
            for (index, name) in folded_names.iter().enumerate() {
                names.push(
                    name,
                    NameOwner { entry: entries.len() as u32, is_other_name: index > 0 },
                );
            }
            entries.push(entry);
        }
        let localities =
            places.iter().enumerate().filter(|(_, place)| get_radius_m(place.kind) > 0.0);
        let localities = localities
            .map(|(index, place)| GeomWithData::new(place.position.to_cartesian(), index));
        Self { entries, names, localities: RTree::bulk_load(localities.collect()) }
    }

    /// Yields each settlement whose radius covers `position`, with the distance as a fraction of that radius.
    pub(super) fn iter_localities(&self, position: Coord) -> impl Iterator<Item = (usize, f64)> {
        let point = position.to_cartesian();
        let candidates = self.localities.locate_within_distance(point, MAX_RADIUS_M * MAX_RADIUS_M);
        candidates
            .map(move |locality| {
                (
                    locality.data,
                    Coord::compute_chord_m(point, *locality.geom())
                        / get_radius_m(self.entries[locality.data].kind),
                )
            })
            .filter(|&(_, fraction)| fraction <= 1.0)
    }
}

impl Entry {
    /// Returns the distance to `position` as a fraction of this place's radius.
    pub fn get_relative_distance(&self, position: LonLat) -> f64 {
        self.position.to_degrees().distance_m(position) / get_radius_m(self.kind)
    }
}

/// Returns the folded `name`, followed by those of `other_names` that fold differently, and abbreviations.
fn fold_names<'a>(name: &str, other_names: impl Iterator<Item = &'a str>) -> Vec<String> {
    let (name, mut names) = (fold_text(name), Vec::from_iter(other_names.map(fold_text)));
    let abbreviate =
        |name: &String| name.contains(" saint ").then(|| name.replace(" saint ", " st "));
    names.extend(Vec::from_iter(names.iter().chain([&name]).filter_map(abbreviate)));
    names.sort_unstable();
    names.dedup();
    names.retain(|other| *other != name);
    names.insert(0, name);
    names
}

fn get_importance(place: &StoredPlace<'_>) -> f32 {
    use PlaceKind::*;
    let base = match place.kind {
        City => 0.85,
        Town => 0.7,
        Island | Borough | Village | Suburb => 0.55,
        Quarter | Hamlet | Neighbourhood => 0.35,
        _ => 0.2,
    };
    base + (place.population.max(1) as f32).log10().min(7.5) / 50.0
}

/// Returns how far from its node an address may name a place. A map has no boundaries.
pub(super) fn get_radius_m(kind: PlaceKind) -> f64 {
    use PlaceKind::*;
    match kind {
        City => MAX_RADIUS_M,
        Town => 6_000.0,
        Borough | Village => 4_000.0,
        Suburb => 2_500.0,
        Quarter | Hamlet => 1_200.0,
        _ => 0.0,
    }
}
