//! The weights that conditional tags give to edges and turns over a span of time.
//!
//! A time is the number of centiseconds since the start of that span.

use std::hash::Hash;
use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;

use crate::{ArcId, BitSet, Centiseconds, DirectedEdge, DirectionalAttributes, Id, TurnWeight};

/// A step function of time.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Schedule<T>(Vec<(Centiseconds, T)>);

impl<T: Copy + PartialEq> Schedule<T> {
    /// Creates a schedule from the start time and the value of each step. The times must ascend from 0.
    pub fn new(mut steps: Vec<(Centiseconds, T)>) -> Self {
        steps.dedup_by(|next, step| next.1 == step.1);
        Self(steps)
    }

    /// Returns the value at `time`.
    #[inline]
    pub fn get(&self, time: Centiseconds) -> T {
        self.0[self.find_step(time)].1
    }

    /// Iterates over the start times of the steps.
    pub fn iter_times(&self) -> impl Iterator<Item = Centiseconds> {
        self.0.iter().map(|&(time, _)| time)
    }

    fn iter_values(&self, period: &RangeInclusive<Centiseconds>) -> impl Iterator<Item = T> {
        let steps = &self.0[self.find_step(*period.start())..=self.find_step(*period.end())];
        steps.iter().map(|&(_, value)| value)
    }

    #[inline]
    fn find_step(&self, time: Centiseconds) -> usize {
        self.0.partition_point(|&(start, _)| start <= time) - 1
    }
}

/// The weight of a directed edge while a certain set of conditions holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct EdgeVariant {
    /// The duration at the profile's speed.
    pub duration: Centiseconds,
    /// The attributes.
    pub attributes: DirectionalAttributes,
}

impl EdgeVariant {
    /// Returns a variant that is as open, fast and cheap as the better of the two in each respect.
    pub fn min(self, other: Self) -> Self {
        let (left, right) = (self.attributes, other.attributes);
        let attributes = DirectionalAttributes {
            cost_factor_percent: left.cost_factor_percent.min(right.cost_factor_percent),
            rule_cost_factor: left.rule_cost_factor.min(right.rule_cost_factor),
            vehicle_max_kmh: left.vehicle_max_kmh.max(right.vehicle_max_kmh),
            ..std::cmp::min_by_key(left, right, |attributes| {
                (attributes.access, !attributes.is_open_to_any_vehicle())
            })
        };
        Self { duration: self.duration.min(other.duration), attributes }
    }
}

/// The values over time of the few ids whose value depends on the time.
#[derive(Debug)]
pub struct Variants<I, T> {
    /// The keys of `entries`, which saves most searches a hash lookup.
    ids: BitSet<'static, I>,
    /// For each id, the index of its schedule, and that of its first value.
    entries: FxHashMap<I, [u32; 2]>,
    /// Each gives an offset from an id's first value. Ids with the same conditions share one.
    schedules: Vec<Schedule<u32>>,
    values: Vec<T>,
}

impl<I, T> Default for Variants<I, T> {
    fn default() -> Self {
        let (ids, entries, schedules, values) = Default::default();
        Self { ids, entries, schedules, values }
    }
}

impl<I: Id + Eq + Hash, T: Copy> Variants<I, T> {
    /// Adds a schedule of indices into the values of an id, and returns its index.
    pub fn add_schedule(&mut self, schedule: Schedule<u32>) -> u32 {
        self.schedules.push(schedule);
        self.schedules.len() as u32 - 1
    }

    /// Sets the `values` of `id`, among which the schedule at `schedule_index` selects.
    pub fn insert(&mut self, id: I, schedule_index: u32, values: &[T]) {
        self.ids.insert(id);
        self.entries.insert(id, [schedule_index, self.values.len() as u32]);
        self.values.extend(values);
    }

    /// The ids that have values.
    pub fn ids(&self) -> &BitSet<'static, I> {
        &self.ids
    }

    /// Returns the value of `id` at `time`, if it has values.
    #[inline(always)]
    pub fn get(&self, id: I, time: Centiseconds) -> Option<&T> {
        self.ids.contains(id).then(|| self.look_up(id, time))
    }

    #[cold]
    fn look_up(&self, id: I, time: Centiseconds) -> &T {
        let [schedule, first_value] = self.entries[&id];
        &self.values[(first_value + self.schedules[schedule as usize].get(time)) as usize]
    }

    /// Combines the values that `id` has during `period`, if it has values.
    pub fn reduce(
        &self,
        id: I,
        period: &RangeInclusive<Centiseconds>,
        combine: impl Fn(T, T) -> T,
    ) -> Option<T> {
        let [schedule, first_value] = self.ids.contains(id).then(|| self.entries[&id])?;
        let offsets = self.schedules[schedule as usize].iter_values(period);
        offsets.map(|offset| self.values[(first_value + offset) as usize]).reduce(combine)
    }

    fn iter_times(&self) -> impl Iterator<Item = Centiseconds> {
        let schedule_indices: BitSet<'_, usize> =
            self.entries.values().map(|&[schedule, _]| schedule as usize).collect();
        let schedules = self.schedules.iter().enumerate();
        let used = schedules.filter(move |&(index, _)| schedule_indices.contains(index));
        used.flat_map(|(_, schedule)| schedule.iter_times())
    }
}

/// The edges and turns whose weights at some time differ from those without a time.
#[derive(Debug, Default)]
pub struct Conditions {
    /// The weight of an edge, by the time at which it is entered.
    pub edges: Variants<DirectedEdge, EdgeVariant>,
    /// The weight of a turn, by the time at which its junction is reached. A route may leave an edge
    /// that has closed since it entered.
    pub turns: Variants<ArcId, TurnWeight>,
}

impl Conditions {
    /// Whether no weight depends on the time.
    pub fn is_empty(&self) -> bool {
        self.edges.ids.is_empty() && self.turns.ids.is_empty()
    }

    /// Returns the times at which any weight may change, in ascending order.
    pub fn list_breakpoints(&self) -> Vec<Centiseconds> {
        let mut times = Vec::from_iter(self.edges.iter_times().chain(self.turns.iter_times()));
        times.sort_unstable();
        times.dedup();
        times
    }
}
