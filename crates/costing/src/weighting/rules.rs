//! Finds the rules that apply to an edge.
//!
//! Each distinct value of a key is tested once against all conditions on that key. The result is the
//! set of rules that the value contradicts, so a set of tags takes one union for each key, however
//! many rules there are.

use std::collections::BTreeSet;
use std::ops::BitOr;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use wayline_graph::{
    DirectedEdge, Direction, DirectionalAttributes, EdgeId, Id, Interrupt, Interrupted, MAX_SLOPE,
    Network, Roads, StringId, TagId, TagSetId, TagSets, inherit_corruption_handler,
};

use crate::profile::{Condition, Key, MAX_RULES, Matcher, Profile, Rule};
use crate::tags::{Context, Tags};
use crate::values::{Value, WayFacts, get_context};

/// The number of values of `@slope_percent` above 0.
const SLOPE_STEP_COUNT: f64 = MAX_SLOPE * 1_000.0;

/// A range of slopes that the rules treat alike, in both directions. Class 0 is an unknown slope, and the
/// others are in ascending order.
pub type SlopeClass = u16;

/// The clauses that have a condition which is not met. Bit `2 * i` is the `when` of rule `i`, and the
/// next bit is its `unless`.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct FailedClauses([u64; 2 * MAX_RULES / 64]);

impl FailedClauses {
    fn insert(&mut self, clause: usize) {
        self.0[clause / 64] |= 1 << (clause % 64);
    }

    fn contains(&self, clause: usize) -> bool {
        self.0[clause / 64] >> (clause % 64) & 1 == 1
    }
}

impl BitOr for FailedClauses {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

/// All conditions on one key, each with its clause.
#[derive(Default)]
struct KeyConditions<'a>(Vec<(usize, &'a Matcher)>);

impl KeyConditions<'_> {
    fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Returns the clauses that a value fails. `get_value` is called only if there is a condition.
    fn find_failed_clauses<V: ToString>(&self, get_value: impl FnOnce() -> V) -> FailedClauses {
        let mut failed = FailedClauses::default();
        if !self.is_empty() {
            // Each matcher would otherwise convert the case again.
            let value = get_value().to_string().to_lowercase();
            for (clause, _) in self.0.iter().filter(|(_, matcher)| !matcher.matches(&value)) {
                failed.insert(*clause);
            }
        }
        failed
    }
}

/// A condition on `@area`.
struct AreaCondition {
    clause: usize,
    /// The areas that satisfy it, with one bit for each.
    mask: u64,
    matches_no_area: bool,
}

/// What rules can test about an edge, besides its direction.
pub(super) struct RuleInput<'a> {
    pub tag_set: TagSetId,
    pub tags: &'a Tags<'a>,
    pub name: StringId,
    /// The forward and the backward attributes under the base profile.
    pub attributes: [DirectionalAttributes; 2],
    pub area_mask: u64,
    pub context: Context,
}

/// The rules of a profile, prepared for the tags of one map.
#[derive(Default)]
pub struct RuleIndex<'a> {
    rules: &'a [Rule],
    name: KeyConditions<'a>,
    /// The keys that are computed from the tags.
    computed: Vec<(&'a Key, KeyConditions<'a>)>,
    /// The class of each value of `@slope_percent`, in ascending order. Empty if no rule tests it.
    slope_classes: Vec<SlopeClass>,
    /// For each class, the clauses that it fails forward and backward.
    failed_by_slope: Vec<[FailedClauses; 2]>,
    areas: Vec<AreaCondition>,
    /// For each key that a rule tests, the clauses that its absence fails.
    failed_by_absence: Vec<FailedClauses>,
    /// For each tag with such a key, the index of the key, and the clauses that its value fails.
    failed_by_tag: FxHashMap<TagId, (usize, FailedClauses)>,
}

impl<'a> RuleIndex<'a> {
    /// Tests each tag of `tag_sets` against the rules of `profile`.
    pub fn new(
        Profile { rules, areas, .. }: &'a Profile,
        tag_sets: &TagSets<'_>,
        interrupt: &Interrupt,
    ) -> Result<Self, Interrupted> {
        let mut index = Self { rules, ..Self::default() };
        let mut keys = FxHashMap::<&str, (usize, KeyConditions<'a>)>::default();
        let mut slope = KeyConditions::default();
        let clauses = rules.iter().flat_map(|rule| [&rule.when, &rule.unless]);
        for (clause, conditions) in clauses.enumerate() {
            for Condition { key, matcher } in conditions {
                let key_count = keys.len();
                let key_conditions = match key {
                    Key::Tag(key) if key == "name" => &mut index.name,
                    Key::Tag(key) => &mut keys.entry(key).or_insert((key_count, <_>::default())).1,
                    Key::SlopePercent => &mut slope,
                    Key::Area => {
                        let bits = (0..).zip(areas).filter(|(_, area)| matcher.matches(&area.name));
                        let mask = bits.map(|(bit, _)| 1 << bit).sum();
                        let matches_no_area = matcher.matches("");
                        index.areas.push(AreaCondition { clause, mask, matches_no_area });
                        continue;
                    }
                    _ => {
                        let key_index = index.computed.iter().position(|entry| entry.0 == key);
                        let key_index = key_index.unwrap_or_else(|| {
                            index.computed.push((key, KeyConditions::default()));
                            index.computed.len() - 1
                        });
                        &mut index.computed[key_index].1
                    }
                };
                key_conditions.0.push((clause, matcher));
            }
        }

        index.classify_slopes(&slope, interrupt)?;
        index.failed_by_absence.resize(keys.len(), FailedClauses::default());
        for (key_index, conditions) in keys.values() {
            index.failed_by_absence[*key_index] = conditions.find_failed_clauses(|| "");
        }
        for tag in tag_sets.iter_all_tag_ids().take_while(|_| !keys.is_empty()) {
            let (key, value) = tag_sets.get_tag(tag);
            if let Some((key_index, conditions)) = keys.get(&*key.to_lowercase()) {
                interrupt.check()?;
                index
                    .failed_by_tag
                    .insert(tag, (*key_index, conditions.find_failed_clauses(|| value)));
            }
        }
        Ok(index)
    }

    fn classify_slopes(
        &mut self,
        conditions: &KeyConditions<'_>,
        interrupt: &Interrupt,
    ) -> Result<(), Interrupted> {
        self.failed_by_slope.push([conditions.find_failed_clauses(|| Value::Absent); 2]);
        let steps = (-SLOPE_STEP_COUNT as i32..=SLOPE_STEP_COUNT as i32)
            .take_while(|_| !conditions.is_empty());
        let test_step = |step| {
            interrupt.check().map(|()| {
                conditions.find_failed_clauses(|| Value::from_slope(f64::from(step) / 1_000.0))
            })
        };
        let results = steps.map(test_step).collect::<Result<Vec<_>, _>>()?;
        for (&forward, &backward) in results.iter().zip(results.iter().rev()) {
            if self.failed_by_slope[1..].last() != Some(&[forward, backward]) {
                self.failed_by_slope.push([forward, backward]);
            }
            self.slope_classes.push((self.failed_by_slope.len() - 1) as SlopeClass);
        }
        Ok(())
    }

    /// Returns the class of a forward `slope`, which is rise over run or NaN.
    #[inline]
    pub(super) fn get_slope_class(&self, slope: f64) -> SlopeClass {
        let index = ((slope * 1_000.0).round() + SLOPE_STEP_COUNT) as usize;
        self.slope_classes.get(index).copied().filter(|_| !slope.is_nan()).unwrap_or(0)
    }

    /// Calls `visit` with the class of each interval of `edge`, or once with 0 if slopes do not matter.
    #[inline]
    pub(super) fn visit_slope_classes(
        &self,
        roads: &Roads<'_>,
        edge: EdgeId,
        mut visit: impl FnMut(SlopeClass),
    ) {
        let has_conditions = !self.slope_classes.is_empty();
        match has_conditions
            .then(|| roads.get_elevation_profile(edge.directed(Direction::Forward)))
            .flatten()
        {
            Some(profile) => {
                profile.iter_slopes().for_each(|slope| visit(self.get_slope_class(slope)))
            }
            None => visit(0),
        }
    }

    /// Returns the indices of the rules that apply to some part of `edge`, which must have the weights of their profile.
    pub fn find_matching_rules(&self, network: &Network<'_>, edge: DirectedEdge) -> Vec<usize> {
        let Network { roads, weights, .. } = network;
        // An edge list has no tags.
        if self.rules.is_empty() {
            return Vec::new();
        }
        let way = roads.edges[edge.edge()].way;
        let pairs = Vec::from_iter(roads.tags.sets.iter_tags(roads.tags.ways.get(way)));
        let input = RuleInput {
            tag_set: roads.tags.ways.get(way),
            tags: &Tags::new(&pairs),
            name: roads.ways.get(way).name,
            attributes: Direction::BOTH
                .map(|direction| *weights.get_attributes(edge.edge().directed(direction))),
            area_mask: weights.areas.get_mask(edge.edge()),
            context: get_context(network),
        };
        let (failed, mut indices) = (self.test_input(roads, &input), BTreeSet::new());
        self.visit_slope_classes(roads, edge.edge(), |class| {
            indices.extend(
                self.iter_matches(&failed, edge.direction(), class).map(|(index, _)| index),
            );
        });
        indices.into_iter().collect()
    }

    /// Returns the clauses that `input` fails forward and backward, whatever its slope.
    pub(super) fn test_input(
        &self,
        roads: &Roads<'_>,
        input: &RuleInput<'_>,
    ) -> [FailedClauses; 2] {
        let mut failed = self.test_tags(&roads.tags.sets, input.tag_set)
            | self.name.find_failed_clauses(|| roads.strings.get(input.name));
        for &AreaCondition { clause, mask, matches_no_area } in &self.areas {
            if input.area_mask & mask == 0 && !(matches_no_area && input.area_mask == 0) {
                failed.insert(clause);
            }
        }
        Direction::BOTH.map(|direction| {
            let attributes = &input.attributes[direction as usize];
            let facts =
                WayFacts { tags: input.tags, direction, attributes, context: input.context };
            let results = self
                .computed
                .iter()
                .map(|(key, conditions)| conditions.find_failed_clauses(|| facts.get_value(key)));
            results.fold(failed, BitOr::bitor)
        })
    }

    /// Yields the rules that apply in `direction` on a slope of `class`, with their indices. `failed` is
    /// the result of [`Self::test_input`].
    pub(super) fn iter_matches(
        &self,
        failed: &[FailedClauses; 2],
        direction: Direction,
        class: SlopeClass,
    ) -> impl Iterator<Item = (usize, &'a Rule)> + use<'a> {
        let failed = failed[direction as usize]
            | self.failed_by_slope[usize::from(class)][direction as usize];
        self.rules.iter().enumerate().filter(move |(index, rule)| {
            !failed.contains(2 * index)
                && (rule.unless.is_empty() || failed.contains(2 * index + 1))
        })
    }

    /// Returns the clauses that the tags in `set`, or their absence, fail.
    fn test_tags(&self, tag_sets: &TagSets<'_>, set: TagSetId) -> FailedClauses {
        let mut failed_by_key = self.failed_by_absence.clone();
        for tag in tag_sets.iter_tag_ids(set) {
            if let Some(&(key_index, failed)) = self.failed_by_tag.get(&tag) {
                failed_by_key[key_index] = failed;
            }
        }
        failed_by_key.into_iter().fold(FailedClauses::default(), BitOr::bitor)
    }

    /// Maps each string of `roads` to the first one that no rule distinguishes from it as a name.
    /// The result is empty if no rule tests names.
    pub(super) fn group_names(
        &self,
        roads: &Roads<'_>,
        interrupt: &Interrupt,
    ) -> Result<Vec<StringId>, Interrupted> {
        let string_count = if self.name.is_empty() { 0 } else { roads.strings.iter_ids().count() };
        let test_name = |index| {
            interrupt.check()?;
            Ok(self.name.find_failed_clauses(|| roads.strings.get(StringId::from_index(index))))
        };
        let results = (0..string_count).into_par_iter().map(inherit_corruption_handler(test_name));
        let results: Vec<_> = results.collect::<Result<_, Interrupted>>()?;
        let mut first_names = FxHashMap::default();
        let names = results.into_iter().zip(roads.strings.iter_ids());
        Ok(names.map(|(failed, name)| *first_names.entry(failed).or_insert(name)).collect())
    }
}
