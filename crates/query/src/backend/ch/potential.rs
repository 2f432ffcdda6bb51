//! CH-Potentials: exact costs to a target from the hierarchy, as a potential.
//!
//! The cost from a vertex to the target is the minimum, over its upward arcs, of the arc's
//! cost plus the cost from its head. It is computed lazily and memoised. See Strasser and Zeitz, "A
//! Fast and Tight Heuristic for A* in Road Networks".

use wayline_graph::hierarchy::{Hierarchy, LabelEntry, Rank, UpwardGraph};
use wayline_graph::{CompactArray, Cost, Direction, Id, PathMetrics, VertexId, prefetch};

use super::search_space::{SearchSpaceBuilder, UpwardSearchSpace};
use super::upward_search::ReachedVertex;
use crate::SeedWithMetrics;
use crate::small_list::SmallList;
use wayline_search::{Potential, Seed, SettleOrder};

/// The cost that means "no path". Real costs saturate just below it, so they remain lower bounds.
const NO_PATH: u32 = u32::MAX - COST_OFFSET;
/// The states of a rank whose cost is not yet computed. `UNKNOWN` is 0, so zeroed memory needs no
/// initialisation.
const UNKNOWN: u32 = 0;
const PREFETCHED: u32 = 1;
const COST_OFFSET: u32 = 2;

/// The memoised potentials of one search direction, whose memory is reused from one search to the next.
#[derive(Default)]
pub struct ChPotentialCache {
    builder: SearchSpaceBuilder,
    search_space: UpwardSearchSpace,
    /// For each rank, [`UNKNOWN`], [`PREFETCHED`], or its cost to the target plus [`COST_OFFSET`].
    memoised_costs: Vec<u32>,
    touched_ranks: Vec<Rank>,
    /// For each labelled rank, the cost of the downward path from it to the target.
    downward_costs: Vec<u32>,
    /// The ranks that are being prefetched, and the heads of their upward arcs.
    prefetch_ranks: [Vec<Rank>; 2],
}

/// The costs to a set of targets in the hierarchy.
pub struct ChPotential<'a> {
    ranks: &'a CompactArray<'a, Rank, VertexId>,
    upward_graph: &'a UpwardGraph<'a>,
    cache: &'a mut ChPotentialCache,
}

impl<'a> ChPotential<'a> {
    /// Creates a potential for a search in `direction` towards `targets`.
    pub fn new(
        hierarchy: &'a Hierarchy<'a>,
        direction: Direction,
        targets: &[Seed],
        cache: &'a mut ChPotentialCache,
    ) -> Self {
        let (
            upward_graph,
            ChPotentialCache {
                builder,
                search_space,
                memoised_costs,
                touched_ranks,
                downward_costs,
                ..
            },
        ) = (hierarchy.get_upward_graph(direction), &mut *cache);
        touched_ranks.drain(..).for_each(|rank| memoised_costs[rank.index()] = UNKNOWN);
        if memoised_costs.len() < hierarchy.ranks.len() {
            *memoised_costs = vec![UNKNOWN; hierarchy.ranks.len()];
        }
        for vertex in &search_space.vertices {
            downward_costs
                .get_mut(vertex.rank.index())
                .into_iter()
                .for_each(|cost| *cost = NO_PATH);
        }
        downward_costs.resize(upward_graph.labels.len(), NO_PATH);

        let with_metrics = |seed: &Seed| SeedWithMetrics {
            vertex: seed.vertex,
            metrics: PathMetrics { cost: seed.cost, ..PathMetrics::default() },
        };
        builder.build_search_space(
            hierarchy,
            hierarchy.get_upward_graph(direction.opposite()),
            &SmallList::from_iter(targets.iter().map(with_metrics)),
            search_space,
        );
        let unlabelled_count =
            search_space.vertices.partition_point(|vertex| !upward_graph.is_labelled(vertex.rank));
        for vertex in &search_space.vertices[unlabelled_count..] {
            downward_costs[vertex.rank.index()] = vertex.cost.0.min(NO_PATH - 1);
        }

        let mut potential = Self { ranks: &hierarchy.ranks, upward_graph, cache };
        // Highest vertex first, so that each cost is memoised before a lower vertex needs it.
        for index in (0..unlabelled_count).rev() {
            let vertex = potential.cache.search_space.vertices[index];
            potential.compute_cost(vertex.rank, vertex.cost.0.min(NO_PATH - 1));
        }
        potential
    }

    /// The upward search space of the targets.
    pub(super) fn get_search_space(&self) -> &[ReachedVertex] {
        &self.cache.search_space.vertices
    }

    /// Prefetches the data that the costs of `ranks` need, by a breadth-first upward traversal that
    /// stops at known costs. The caller must then request the cost of each of `ranks`.
    pub(super) fn prefetch_costs(&mut self, ranks: impl Iterator<Item = Rank>) {
        let (
            upward_graph,
            ChPotentialCache {
                memoised_costs, prefetch_ranks: [prefetch_ranks, next_ranks], ..
            },
        ) = (self.upward_graph, &mut *self.cache);
        prefetch_ranks.clear();
        prefetch_ranks.extend(ranks);
        while !prefetch_ranks.is_empty() {
            for &rank in prefetch_ranks.iter() {
                prefetch(memoised_costs, rank.index());
                upward_graph.prefetch_offset(rank);
            }
            prefetch_ranks.retain(|rank| {
                let state = &mut memoised_costs[rank.index()];
                std::mem::replace(state, PREFETCHED.max(*state)) == UNKNOWN
            });
            prefetch_ranks.iter().for_each(|&rank| upward_graph.prefetch(rank));
            next_ranks.clear();
            for &rank in prefetch_ranks.iter().filter(|&&rank| !upward_graph.is_labelled(rank)) {
                next_ranks.extend(upward_graph.iter_arcs(rank).map(|arc| arc.head));
            }
            std::mem::swap(prefetch_ranks, next_ranks);
        }
    }

    #[inline]
    pub(super) fn estimate_cost_by_rank(&mut self, rank: Rank) -> Cost {
        match self.get_cost(rank) {
            NO_PATH => Cost::UNREACHED,
            cost => Cost(cost),
        }
    }

    #[inline]
    fn get_cost(&mut self, rank: Rank) -> u32 {
        self.cache.memoised_costs[rank.index()]
            .checked_sub(COST_OFFSET)
            .unwrap_or_else(|| self.compute_cost(rank, NO_PATH))
    }

    /// Computes and memoises the cost from `rank` to the target, given the cost of its own downward
    /// path.
    fn compute_cost(&mut self, rank: Rank, downward_cost: u32) -> u32 {
        let add_costs = |first_cost: Cost, remaining_cost: u32| {
            remaining_cost.saturating_add(first_cost.0).min(remaining_cost.max(NO_PATH - 1))
        };
        let (upward_graph, mut min_cost) = (self.upward_graph, downward_cost);
        if upward_graph.is_labelled(rank) {
            for entry in upward_graph.labels.get(rank).map(LabelEntry::from_row) {
                min_cost = min_cost
                    .min(add_costs(entry.cost, self.cache.downward_costs[entry.hub.index()]));
            }
        } else {
            for arc in upward_graph.iter_arcs(rank) {
                min_cost = min_cost.min(add_costs(arc.metrics.cost, self.get_cost(arc.head)));
            }
        }
        self.cache.memoised_costs[rank.index()] = min_cost + COST_OFFSET;
        self.cache.touched_ranks.push(rank);
        min_cost
    }
}

impl Potential for ChPotential<'_> {
    const SETTLE_ORDER: SettleOrder = SettleOrder::Batched;

    fn prefetch_estimates(&mut self, vertices: &[VertexId]) {
        let ranks = self.ranks;
        self.prefetch_costs(vertices.iter().map(|&vertex| ranks.get(vertex)));
    }

    #[inline]
    fn estimate_cost(&mut self, vertex: VertexId) -> Cost {
        self.estimate_cost_by_rank(self.ranks.get(vertex))
    }
}
