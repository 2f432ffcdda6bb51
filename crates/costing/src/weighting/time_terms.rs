//! The time terms in a map's tags, and the combinations in which they hold.

use std::ops::Range;

use rustc_hash::FxHashMap;
use wayline_graph::{
    Centiseconds, EdgeId, Interner, LonLat, Network, Roads, Schedule, TagSetId, TagSets, TimeZones,
};

use crate::tags::timed::iter_circumstances;
use crate::tags::{ResolvedTags, derived};
use crate::time::{Locale, TimeTerm, Truth};

/// Sun times are computed for a grid of this many cells per degree, which is within a minute of the
/// true ones except near the poles.
const SUN_CELLS_PER_DEGREE: f64 = 4.0;

/// The conditions of a map that are about neither the vehicle nor the purpose of its trip.
#[derive(Default)]
pub(super) struct ParsedTerms<'a> {
    /// Each distinct term, which is `None` if it cannot be parsed.
    terms: FxHashMap<&'a str, Option<TimeTerm>>,
    /// The terms of each tag set that has any.
    sets: FxHashMap<TagSetId, Vec<&'a str>>,
}

impl<'a> ParsedTerms<'a> {
    pub fn new(tag_sets: &'a TagSets<'a>) -> Self {
        let mut parsed = Self::default();
        let terms_by_tag: FxHashMap<_, _> = (tag_sets.iter_all_tag_ids())
            .map(|tag| (tag, Vec::from_iter(iter_circumstances(tag_sets.get_tag(tag)))))
            .filter(|(_, terms)| !terms.is_empty())
            .collect();
        for &text in terms_by_tag.values().flatten() {
            parsed.terms.entry(text).or_insert_with(|| TimeTerm::parse(text));
        }
        for set in tag_sets.iter_set_ids().take_while(|_| !terms_by_tag.is_empty()) {
            for terms in tag_sets.iter_tag_ids(set).filter_map(|tag| terms_by_tag.get(&tag)) {
                parsed.sets.entry(set).or_default().extend(terms);
            }
        }
        parsed
    }

    pub fn is_empty(&self) -> bool {
        self.sets.is_empty()
    }

    /// Yields the text of each term of `set`, and the term if it was parsed.
    pub fn iter_terms(&self, set: TagSetId) -> impl Iterator<Item = (&'a str, Option<&TimeTerm>)> {
        let texts = self.sets.get(&set).into_iter().flatten();
        texts.map(|&text| (text, self.terms[text].as_ref()))
    }
}

/// The tags of one way, node or restriction that has time terms.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct TimedTags<'a> {
    pub tag_set: TagSetId,
    /// The text of each term, and the index of its schedule.
    pub terms: Vec<(&'a str, usize)>,
}

/// Evaluates each term once for each locale in which it occurs.
pub(super) struct TermSchedules<'a> {
    roads: &'a Roads<'a>,
    parsed: &'a ParsedTerms<'a>,
    zones: &'a TimeZones,
    span: Range<i64>,
    /// The index in `schedules` for a term, a zone, a country and a cell of the grid of sun times.
    indices: FxHashMap<(&'a str, usize, &'a str, [i16; 2]), usize>,
    schedules: Vec<Schedule<Truth>>,
}

impl<'a> TermSchedules<'a> {
    pub fn new(
        roads: &'a Roads<'a>,
        parsed: &'a ParsedTerms<'a>,
        zones: &'a TimeZones,
        span: Range<i64>,
    ) -> Self {
        Self { roads, parsed, zones, span, indices: FxHashMap::default(), schedules: Vec::new() }
    }

    /// Returns the terms of `tag_set` in the locale of `edge`, or `None` if it has no time terms.
    pub fn localize(&mut self, tag_set: TagSetId, edge: EdgeId) -> Option<TimedTags<'a>> {
        let (roads, mut terms) = (self.roads, Vec::new());
        for (text, term) in self.parsed.iter_terms(tag_set) {
            let Some(term) = term else { continue };
            let mut way_tags =
                roads.tags.sets.iter_tags(roads.tags.ways.get(roads.edges[edge].way));
            let (_, country) =
                way_tags.find(|&(key, _)| key == derived::COUNTRY).unwrap_or_default();
            let LonLat { lon, lat } = roads.junctions[roads.edges[edge].ends[0]].to_degrees();
            let cell = [lon, lat].map(|degrees| (degrees * SUN_CELLS_PER_DEGREE).round() as i16);
            let cell = if term.has_sun_times { cell } else { [0; 2] };
            let zone_index = self.zones.get_index(roads, edge);
            let index =
                *self.indices.entry((text, zone_index, country, cell)).or_insert_with(|| {
                    let [lon, lat] = cell.map(|index| f64::from(index) / SUN_CELLS_PER_DEGREE);
                    let (zone, position) = (&self.zones.zones[zone_index], LonLat::new(lon, lat));
                    self.schedules
                        .push(term.evaluate(Locale { zone, country, position }, &self.span));
                    self.schedules.len() - 1
                });
            terms.push((text, index));
        }
        (!terms.is_empty()).then_some(TimedTags { tag_set, terms })
    }

    /// Returns the tags as they are at `time`.
    pub fn resolve(&self, tags: &TimedTags<'a>, time: Centiseconds) -> ResolvedTags<'a> {
        ResolvedTags::new(self.roads.tags.sets.iter_tags(tags.tag_set), |text| {
            let term = tags.terms.iter().find(|&&(other, _)| other == text);
            term.map_or(Truth::Unknown, |&(_, index)| self.schedules[index].get(time))
        })
    }

    /// Numbers the distinct combinations of the values of the schedules at `indices`. Returns the
    /// schedule of those numbers, and a time at which each occurs.
    pub fn combine(&self, indices: &[usize]) -> (Schedule<u32>, Vec<Centiseconds>) {
        let schedules = indices.iter().map(|&index| &self.schedules[index]);
        let mut times = Vec::from_iter(schedules.clone().flat_map(Schedule::iter_times));
        times.sort_unstable();
        let (mut combinations, mut sample_times) = (Interner::default(), Vec::new());
        let steps = times.into_iter().map(|time| {
            let truths = Vec::from_iter(schedules.clone().map(|schedule| schedule.get(time)));
            let number = combinations.intern(truths);
            sample_times.extend((number as usize == sample_times.len()).then_some(time));
            (time, number)
        });
        (Schedule::new(steps.collect()), sample_times)
    }
}

/// Returns the number of terms on the ways, nodes and turn restrictions of a map that are about neither
/// the vehicle nor the purpose of its trip, and the sorted text of each one that cannot be parsed.
pub fn count_time_conditions<'a>(network: &'a Network<'a>) -> (usize, Vec<&'a str>) {
    let tags = &network.roads.tags;
    let parsed = ParsedTerms::new(&tags.sets);
    let mut restrictions =
        Vec::from_iter(network.search.conditional_turns.iter().map(|turn| turn.tag_set));
    restrictions.dedup();
    let sets =
        tags.ways.iter().chain(tags.junctions.iter().map(|node| node.tag_set)).chain(restrictions);
    let terms = Vec::from_iter(sets.flat_map(|set| parsed.iter_terms(set)));
    let mut unparsed =
        Vec::from_iter(terms.iter().filter(|(_, term)| term.is_none()).map(|&(text, _)| text));
    unparsed.sort_unstable();
    (terms.len(), unparsed)
}
