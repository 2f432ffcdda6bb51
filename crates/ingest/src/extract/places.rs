//! The nodes and areas that name a place, such as a town.

use rustc_hash::FxHashMap;
use wayline_costing::tags::{Tags, iter_translated_names, sanitize_text};
use wayline_graph::{BoundingBox, Coord, NamedPlace};

use super::revision::Revision;
use crate::osm::{Node, Origin};

const OTHER_NAME_KEYS: [&str; 5] =
    ["alt_name", "int_name", "loc_name", "official_name", "short_name"];

/// One occurrence of a node that is a place, or that may replace one.
pub struct PlaceCopy {
    id: i64,
    revision: Revision,
    place: Option<NamedPlace>,
}

impl PlaceCopy {
    #[inline]
    pub fn from_node(&Node { id, version, status, position, ref tags }: &Node<'_>) -> Option<Self> {
        let place =
            position.filter(|_| !tags.is_empty()).and_then(|position| parse_place(tags, position));
        let is_edit = status.is_deleted || status.origin != Origin::Extract;
        (place.is_some() || is_edit).then(|| Self {
            id,
            revision: Revision::new(version, status, tags.is_empty()),
            place,
        })
    }
}

/// Returns the places among the newest of `copies`, which are in input order.
pub fn select_newest_places(mut copies: Vec<PlaceCopy>) -> Vec<NamedPlace> {
    copies.sort_by_key(|copy| copy.id);
    let select_newest = |copies: &mut [PlaceCopy]| {
        let newest = copies.iter_mut().reduce(|earlier, copy| {
            if copy.revision.supersedes(earlier.revision) { copy } else { earlier }
        });
        newest?.place.take()
    };
    copies.chunk_by_mut(|left, right| left.id == right.id).filter_map(select_newest).collect()
}

/// A way or a relation that is a place.
pub struct PlaceArea {
    /// Its position is not set yet.
    pub place: NamedPlace,
    /// The ids of some nodes of its outline, or of its member ways until those are read.
    pub ids: Vec<i64>,
}

impl PlaceArea {
    pub fn parse(tags: &Tags<'_>, list_ids: impl FnOnce() -> Vec<i64>) -> Option<Self> {
        Some(Self { place: parse_place(tags, Coord::default())?, ids: list_ids() })
    }
}

/// Returns enough of the `nodes` of an outline to estimate its bounds.
pub fn sample_outline(nodes: &[i64]) -> Vec<i64> {
    nodes.iter().copied().step_by(nodes.len().div_ceil(16).max(1)).collect()
}

/// Adds each of `areas` to `places`, at the centre of its bounds, unless a place there has its name.
pub fn add_area_places(
    places: &mut Vec<NamedPlace>,
    areas: Vec<PlaceArea>,
    mut find_position: impl FnMut(&i64) -> Option<Coord>,
) {
    let mut positions_by_name = FxHashMap::<String, Vec<Coord>>::default();
    for place in places.iter().filter(|_| !areas.is_empty()) {
        positions_by_name.entry(place.names[0].clone()).or_default().push(place.position);
    }
    for PlaceArea { place, ids } in areas {
        let bounds @ BoundingBox { min, max } =
            BoundingBox::from_points(ids.iter().filter_map(&mut find_position));
        let namesakes = positions_by_name.entry(place.names[0].clone()).or_default();
        if bounds != BoundingBox::EMPTY
            && !namesakes
                .iter()
                .any(|&position| bounds.intersects(&BoundingBox::from_point(position)))
        {
            let position = Coord { lon: min.lon.midpoint(max.lon), lat: min.lat.midpoint(max.lat) };
            namesakes.push(position);
            places.push(NamedPlace { position, ..place });
        }
    }
}

fn parse_place(tags: &Tags<'_>, position: Coord) -> Option<NamedPlace> {
    let kind = tags.get("place")?.parse().ok()?;
    let name = sanitize_text(Some(tags.get("name").filter(|name| !name.is_empty())?));
    let lists = OTHER_NAME_KEYS.into_iter().filter_map(|key| tags.get(key));
    let mut names = Vec::from_iter(
        lists.flat_map(|list| list.split(';')).map(|name| sanitize_text(Some(name.trim()))),
    );
    names.extend(iter_translated_names(tags).map(|(_, name)| name));
    names.sort_unstable();
    names.dedup();
    names.retain(|other| *other != name && !other.is_empty());
    names.insert(0, name);
    let population = tags.get("population").and_then(|text| text.parse().ok()).unwrap_or(0);
    Some(NamedPlace { position, kind, population, names })
}
