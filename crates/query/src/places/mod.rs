//! The search service: finds places, streets and typed coordinates.

mod coordinate;
mod index;
mod names;
mod streets;

use rustc_hash::FxHashMap;
use wayline_graph::{Coord, EdgeId, LonLat, Network, PlaceKind, Roads, StoredPlace};

pub use index::PlaceIndex;

use crate::QueryError;

/// The maximum number of results of a search.
pub const MAX_SEARCH_RESULTS: usize = 100;
/// The maximum length of a query in characters, which is that of an OSM tag value.
const MAX_QUERY_LENGTH: usize = 255;
/// If nothing matches, only this many comma-separated parts of a query are kept.
const MAX_QUERY_PARTS: usize = 4;
/// The last words of a query, up to this many, may name a settlement.
const MAX_LOCALITY_WORDS: usize = 5;
/// Only this many of the best settlements that match those words are considered.
const MAX_LOCALITIES: usize = 50;

/// A named place, a street or a typed position.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Place {
    /// Its local name, the number of a road, or `LON,LAT`.
    pub name: String,
    /// Its kind.
    pub kind: PlaceKind,
    /// Its position. That of a street is on the street, near its centre.
    pub location: LonLat,
    /// In the result of a search, the name of a larger settlement nearby, to tell equal names apart.
    pub locality: Option<String>,
}

impl From<StoredPlace<'_>> for Place {
    fn from(place: StoredPlace<'_>) -> Self {
        Self {
            name: place.get_name().into(),
            kind: place.kind,
            location: place.position.to_degrees(),
            locality: None,
        }
    }
}

/// The options of a search for places.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlaceOptions {
    near: Option<LonLat>,
    limit: usize,
}

impl Default for PlaceOptions {
    fn default() -> Self {
        Self { near: None, limit: 10 }
    }
}

impl PlaceOptions {
    /// Prefers results near `position`.
    pub fn near(self, position: impl Into<LonLat>) -> Self {
        Self { near: Some(position.into()), ..self }
    }

    /// Sets the maximum number of results, from 1 to [`MAX_SEARCH_RESULTS`]. The default is 10.
    pub fn limit(self, limit: usize) -> Self {
        Self { limit, ..self }
    }

    fn validate(&self, query: &str) -> Result<(), QueryError> {
        let message = if !(1..=MAX_SEARCH_RESULTS).contains(&self.limit) {
            format!("`limit` is {}; give 1 to {MAX_SEARCH_RESULTS}", self.limit)
        } else if let Some(position) = self.near.filter(|position| !position.is_valid()) {
            format!(
                "`near` is {position}; give a longitude within 180 and a latitude within 90 degrees"
            )
        } else if query.chars().nth(MAX_QUERY_LENGTH).is_some() {
            format!(
                "`query` has over {MAX_QUERY_LENGTH} characters; give one name, or a street and its town"
            )
        } else {
            return Ok(());
        };
        Err(QueryError::BadRequest(message))
    }
}

/// Returns the best matches of `query` in `network`, which `index` is of.
pub fn search_places(
    network: &Network<'_>,
    index: &PlaceIndex,
    query: &str,
    options: &PlaceOptions,
) -> Result<Vec<Place>, QueryError> {
    options.validate(query)?;
    let bbox = network.metadata.bbox.ok_or_else(|| {
        QueryError::BadRequest(
            "a network without coordinates has no places; build it with `nodes`".into(),
        )
    })?;
    let search = Search { network, index, near: options.near };
    let positions = select_positions(coordinate::parse_positions(query), bbox);
    if !positions.is_empty() {
        return Ok(positions
            .into_iter()
            .take(options.limit)
            .map(|position| search.describe_position(position))
            .collect());
    }

    // A map has no house numbers or postcodes, and may lack the region or the country after a comma.
    let remove_numbers = |part: &str| {
        Vec::from_iter(part.split(' ').filter(|word| !word.contains(char::is_numeric))).join(" ")
    };
    let parts = Vec::from_iter(query.split(',').map(remove_numbers));
    let shorter_queries =
        (1..=parts.len().min(MAX_QUERY_PARTS)).rev().map(|count| parts[..count].join(" "));
    let mut attempts = [query.to_owned()]
        .into_iter()
        .chain(shorter_queries)
        .map(|query| search.find_candidates(&query));
    let candidates = attempts.find(|candidates| !candidates.is_empty()).unwrap_or_default();
    Ok(select_best(candidates, options.limit)
        .into_iter()
        .map(|candidate| search.describe_candidate(candidate))
        .collect())
}

/// Returns those of the interpretations of a typed position that are within `bbox`, or else the nearest one.
fn select_positions(
    mut positions: Vec<LonLat>,
    [west, south, east, north]: [f64; 4],
) -> Vec<LonLat> {
    let get_distance_m = |position: &LonLat| {
        position.distance_m(LonLat::new(
            position.lon.max(west).min(east),
            position.lat.max(south).min(north),
        ))
    };
    let min_distance_m = positions.iter().map(get_distance_m).fold(f64::INFINITY, f64::min);
    positions.retain(|position| get_distance_m(position) == min_distance_m);
    positions
}

#[derive(Clone, Copy)]
struct Candidate {
    entry: usize,
    score: f64,
}

/// Returns the `count` best of `candidates` that have distinct entries, in order.
fn select_best(candidates: Vec<Candidate>, count: usize) -> Vec<Candidate> {
    let mut best_by_entry = FxHashMap::<usize, Candidate>::default();
    for candidate in candidates {
        let best = best_by_entry.entry(candidate.entry).or_insert(candidate);
        if candidate.score > best.score {
            *best = candidate;
        }
    }
    let mut candidates = Vec::from_iter(best_by_entry.into_values());
    let compare = |left: &Candidate, right: &Candidate| {
        right.score.total_cmp(&left.score).then(left.entry.cmp(&right.entry))
    };
    if candidates.len() > count {
        candidates.select_nth_unstable_by(count, compare);
        candidates.truncate(count);
    }
    candidates.sort_unstable_by(compare);
    candidates
}

struct Search<'a> {
    network: &'a Network<'a>,
    index: &'a PlaceIndex,
    near: Option<LonLat>,
}

impl Search<'_> {
    /// Returns the entries whose name matches `query`, or whose name and settlement do in that order.
    fn find_candidates(&self, query: &str) -> Vec<Candidate> {
        let folded_query = names::fold_text(query);
        let words = &Vec::from_iter(folded_query.split_whitespace());
        if words.is_empty() {
            return Vec::new();
        }
        let (entries, mut candidates) =
            (&self.index.entries, Vec::from_iter(self.match_name(words)));
        for split_index in (1..words.len()).rev().take(MAX_LOCALITY_WORDS) {
            let (name_words, locality_words) = words.split_at(split_index);
            let localities = self
                .match_name(locality_words)
                .filter(|locality| index::get_radius_m(entries[locality.entry].kind) > 0.0);
            let localities = select_best(localities.collect(), MAX_LOCALITIES);
            if localities.is_empty() {
                continue;
            }
            for candidate in self.match_name(name_words) {
                let position = entries[candidate.entry].position.to_degrees();
                candidates.extend(
                    localities
                        .iter()
                        .filter(|locality| locality.entry != candidate.entry)
                        .filter_map(|locality| {
                            let distance = entries[locality.entry].get_relative_distance(position);
                            let score = candidate.score + 0.3 * (locality.score - 1.7 - distance);
                            (distance <= 1.0).then_some(Candidate { score, ..candidate })
                        }),
                );
            }
        }
        candidates
    }

    fn match_name<'s>(&'s self, words: &'s [&str]) -> impl Iterator<Item = Candidate> {
        self.index.names.find(words).map(|(owner, name_score)| {
            let entry = &self.index.entries[owner.entry as usize];
            let distance_km =
                self.near.map_or(0.0, |near| near.distance_m(entry.position.to_degrees()) / 1e3);
            let name_score = if owner.is_other_name { 0.9 * name_score - 0.1 } else { name_score };
            let score = name_score + f64::from(entry.importance) - 0.1 * distance_km.ln_1p();
            Candidate { entry: owner.entry as usize, score }
        })
    }

    fn describe_position(&self, location: LonLat) -> Place {
        let position = Coord::from_degrees(location);
        let locality =
            self.find_locality(position, f32::MIN).map(|index| self.get_place(index).name);
        Place {
            name: position.to_degrees().to_string(),
            kind: PlaceKind::Coordinate,
            location: position.to_degrees(),
            locality,
        }
    }

    fn describe_candidate(&self, candidate: Candidate) -> Place {
        let (roads, entry) = (&self.network.roads, &self.index.entries[candidate.entry]);
        let place = match entry.street {
            Some((name, edge)) => Place {
                name: roads.strings.get(name).into(),
                kind: entry.kind,
                location: get_middle(roads, edge),
                locality: None,
            },
            None => self.get_place(candidate.entry),
        };
        let is_major_place =
            matches!(entry.kind, PlaceKind::City | PlaceKind::Town | PlaceKind::Island);
        let locality =
            self.find_locality(entry.position, entry.importance).filter(|_| !is_major_place);
        let locality =
            locality.map(|index| self.get_place(index).name).filter(|name| *name != place.name);
        Place { locality, ..place }
    }

    /// Returns the nearest settlement, relative to its size, that is clearly more important than `importance`.
    fn find_locality(&self, position: Coord, importance: f32) -> Option<usize> {
        let localities = self
            .index
            .iter_localities(position)
            .filter(|&(index, _)| self.index.entries[index].importance > importance + 0.1);
        localities.min_by(|left, right| left.1.total_cmp(&right.1)).map(|(index, _)| index)
    }

    fn get_place(&self, index: usize) -> Place {
        self.network.places.as_ref().expect("the entry is a place").get(index).into()
    }
}

/// Returns the middle of the middle segment of `edge`, which is on no other road.
fn get_middle(roads: &Roads<'_>, edge: EdgeId) -> LonLat {
    let shape = roads.get_shape(edge);
    let index = shape.segment_count() / 2;
    shape.get_point(index).interpolate(shape.get_point(index + 1), 0.5).to_degrees()
}
