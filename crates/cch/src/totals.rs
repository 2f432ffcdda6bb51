//! The durations and distances of shortcuts and of upward paths, computed on first use.

use std::sync::RwLock;
use std::sync::atomic::{AtomicU64, Ordering};

use rustc_hash::FxHashMap;
use wayline_graph::{ArcId, Cost, DurationDistance, VertexId, prefetch};
use wayline_search::Seed;

use crate::search_space::{SearchSpace, Step};
use crate::shortcut::{PathFold, Shortcut, ShortcutEvaluator};
use crate::{ArcWeights, Cch};

/// A vertex at which a path may start or end, with the values that this adds to the path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TotalsSeed {
    /// The vertex.
    pub vertex: VertexId,
    /// The added cost.
    pub cost: Cost,
    /// The added duration and distance.
    pub totals: DurationDistance,
}

/// The totals of some shortcuts of one block, by the index of their weight. Matrices use few of them.
///
/// No thread waits for the lock: a value that cannot be read or stored is computed again.
#[derive(Default)]
pub(crate) struct TotalsMemo(RwLock<FxHashMap<u32, DurationDistance>>);

impl TotalsMemo {
    pub fn count_bytes(&self) -> usize {
        let capacity = self.0.try_read().map_or(0, |totals| totals.capacity());
        // A hash table has one control byte for each slot, and fills 7 slots in 8.
        capacity * (size_of::<(u32, DurationDistance)>() + 1) * 8 / 7
    }
}

struct TotalsFold<'a, W>(&'a Cch<'a, W>);

impl<W> TotalsFold<'_, W> {
    #[inline]
    fn get_memo_and_key(&self, shortcut: Shortcut) -> (&TotalsMemo, u32) {
        let cell = &self.0.cells.cells[shortcut.cell];
        (self.0.get_block_state(cell).1, shortcut.get_weight_index(cell) as u32)
    }
}

impl<W: ArcWeights> PathFold for TotalsFold<'_, W> {
    type Value = DurationDistance;

    #[inline]
    fn get_value(&mut self, shortcut: Shortcut) -> Option<DurationDistance> {
        let (memo, key) = self.get_memo_and_key(shortcut);
        memo.0.try_read().ok()?.get(&key).copied()
    }

    fn set_value(&mut self, shortcut: Shortcut, totals: DurationDistance) {
        let (memo, key) = self.get_memo_and_key(shortcut);
        if let Ok(mut memo) = memo.0.try_write() {
            memo.insert(key, totals);
        }
    }

    fn fold_arcs(&mut self, arcs: &[(VertexId, ArcId)]) -> DurationDistance {
        let totals = arcs.iter().map(|&(tail, arc)| self.0.weights.get_arc_totals(tail, arc));
        totals.fold(DurationDistance::ZERO, |sum, totals| sum + totals)
    }

    fn concatenate(
        &mut self,
        first: DurationDistance,
        second: DurationDistance,
    ) -> DurationDistance {
        first + second
    }
}

/// Upward paths from one set of seeds. A shortcut is evaluated only when a path that contains it is
/// requested, which threads may do concurrently.
#[derive(Default)]
pub(crate) struct PathTree {
    /// The parent and the last shortcut of each path. `None` for a path without shortcuts.
    steps: Vec<Option<(u32, Shortcut)>>,
    /// The bits of each path's totals, or [`UNKNOWN_TOTALS`]. Racing threads store equal values.
    totals: Vec<AtomicU64>,
}

/// No totals have these bits, because sums saturate below `u32::MAX`.
const UNKNOWN_TOTALS: u64 = u64::MAX;

/// The buffers for evaluating the paths of a [`PathTree`].
#[derive(Default)]
pub(crate) struct PathEvaluator {
    shortcut_evaluator: ShortcutEvaluator<DurationDistance>,
    pending_steps: Vec<(u32, Shortcut)>,
}

impl PathTree {
    /// Returns the totals of `path`, including its seed's.
    #[inline]
    pub fn get_totals(
        &self,
        cch: &Cch<'_, impl ArcWeights>,
        path: u32,
        evaluator: &mut PathEvaluator,
    ) -> DurationDistance {
        self.load_totals(path).unwrap_or_else(|| self.compute_totals(cch, path, evaluator))
    }

    /// Prefetches the totals of `path`.
    #[inline]
    pub fn prefetch_totals(&self, path: u32) {
        prefetch(&self.totals, path as usize);
    }

    #[inline]
    fn load_totals(&self, path: u32) -> Option<DurationDistance> {
        let bits = self.totals[path as usize].load(Ordering::Relaxed);
        (bits != UNKNOWN_TOTALS).then(|| bytemuck::cast(bits))
    }

    fn compute_totals(
        &self,
        cch: &Cch<'_, impl ArcWeights>,
        mut path: u32,
        PathEvaluator { shortcut_evaluator, pending_steps }: &mut PathEvaluator,
    ) -> DurationDistance {
        pending_steps.clear();
        let mut sum = loop {
            if let Some(totals) = self.load_totals(path) {
                break totals;
            }
            let (parent, shortcut) =
                self.steps[path as usize].expect("a path without shortcuts has totals");
            pending_steps.push((std::mem::replace(&mut path, parent), shortcut));
        };
        for &(path, shortcut) in pending_steps.iter().rev() {
            sum = sum + shortcut_evaluator.fold_shortcut(cch, shortcut, &mut TotalsFold(cch));
            self.totals[path as usize].store(bytemuck::cast(sum), Ordering::Relaxed);
        }
        sum
    }

    fn push_path(&mut self, step: Option<(u32, Shortcut)>, totals_bits: u64) -> u32 {
        self.steps.push(step);
        self.totals.push(AtomicU64::new(totals_bits));
        self.steps.len() as u32 - 1
    }
}

/// Copies paths from a search space to a [`PathTree`].
#[derive(Default)]
pub(crate) struct PathTreeBuilder {
    pub tree: PathTree,
    /// The seeds in the form that a search takes.
    pub seeds: Vec<Seed>,
    seed_totals: Vec<DurationDistance>,
    /// The path of each label that is in the tree.
    label_paths: Vec<Option<u32>>,
    pending_steps: Vec<(usize, Step)>,
}

impl PathTreeBuilder {
    /// Prepares for a search from `seeds`.
    pub fn reset(&mut self, seeds: &[TotalsSeed]) {
        self.seeds.clear();
        self.seeds
            .extend(seeds.iter().map(|&TotalsSeed { vertex, cost, .. }| Seed { vertex, cost }));
        self.seed_totals.clear();
        self.seed_totals.extend(seeds.iter().map(|seed| seed.totals));
        self.label_paths.clear();
        self.tree.steps.clear();
        self.tree.totals.clear();
    }

    /// Returns the path to the reached `label` of `space`, and adds it to the tree if necessary.
    #[inline]
    pub fn get_path(
        &mut self,
        cch: &Cch<'_, impl ArcWeights>,
        space: &SearchSpace,
        label: usize,
    ) -> u32 {
        match self.label_paths.get(label) {
            Some(&Some(path)) => path,
            _ => self.add_path(cch, space, label),
        }
    }

    fn add_path(
        &mut self,
        cch: &Cch<'_, impl ArcWeights>,
        space: &SearchSpace,
        label: usize,
    ) -> u32 {
        self.label_paths.resize(space.count_labels(), None);
        self.pending_steps.clear();
        let mut path = 0;
        for (step_label, step) in space.iter_steps(label) {
            if let Some(known_path) = self.label_paths[step_label] {
                path = known_path;
                break;
            }
            self.pending_steps.push((step_label, step));
        }
        for &(step_label, step) in self.pending_steps.iter().rev() {
            path = match step {
                Step::Seed(index) => {
                    self.tree.push_path(None, bytemuck::cast(self.seed_totals[index]))
                }
                Step::Arc(leaf, arc) => {
                    let vertices = cch.cells.get_vertices(&cch.cells.cells[leaf]);
                    let (tail, arc) = arc.resolve(vertices, &cch.weights);
                    let totals = self.tree.load_totals(path).expect("arcs precede all shortcuts")
                        + cch.weights.get_arc_totals(tail, arc);
                    self.tree.push_path(None, bytemuck::cast(totals))
                }
                Step::Shortcut(shortcut) => {
                    self.tree.push_path(Some((path, shortcut)), UNKNOWN_TOTALS)
                }
            };
            self.label_paths[step_label] = Some(path);
        }
        self.label_paths[label] = Some(path);
        path
    }
}
