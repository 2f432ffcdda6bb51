//! Finds the best common hub of the labels that two upward searches have reached.

use wayline_graph::hierarchy::{Hierarchy, LabelEntry, Rank, UpwardGraph};
use wayline_graph::{Cost, Id};

use super::upward_search::ReachedVertex;

/// The best path through the labelled top levels of the hierarchy.
pub struct HubMatch {
    pub cost: Cost,
    pub hub: Rank,
    /// The labelled vertices at which the forward and the backward search enter those levels.
    pub entry_vertices: [ReachedVertex; 2],
}

/// The minimum costs from the sources to each hub, and from each hub to the targets.
#[derive(Default)]
pub struct HubCosts {
    /// Each value has a generation in its high bits and a cost in its low bits. The generation
    /// decreases with each query, so current values are less than stale ones, and nothing needs to be
    /// cleared.
    costs: Vec<[u64; 2]>,
    generation: u64,
}

/// The number of bits below the generation. They can hold the sum of four costs.
const COST_BITS: u32 = 35;

impl HubCosts {
    /// Returns the best hub between `sources` and `targets`, if the path through it costs less than
    /// `bound`.
    pub fn find_best_hub(
        &mut self,
        hierarchy: &Hierarchy<'_>,
        sources: &[ReachedVertex],
        targets: &[ReachedVertex],
        bound: Cost,
    ) -> Option<HubMatch> {
        let Hierarchy { forward, backward, .. } = hierarchy;
        if self.generation == 0 || self.costs.len() < forward.labels.len() {
            (self.costs, self.generation) =
                (vec![[u64::MAX / 2; 2]; forward.labels.len()], u64::MAX >> (COST_BITS + 2));
        }
        self.generation -= 1;
        let (costs, generation_offset) = (self.costs.as_mut_slice(), self.generation << COST_BITS);
        let add_generation = |cost: Cost| generation_offset + u64::from(cost.0);

        // Lower vertices come first: their labels often dominate those of higher ones, which are then
        // skipped.
        for source in sources.iter().rev().filter(|source| source.cost < bound) {
            let base_cost = add_generation(source.cost);
            if base_cost < costs[source.rank.index()][0] {
                for entry in forward.labels.get(source.rank).map(LabelEntry::from_row) {
                    let stored_cost = &mut costs[entry.hub.index()][0];
                    *stored_cost = (base_cost + u64::from(entry.cost.0)).min(*stored_cost);
                }
            }
        }
        let mut min_cost = if bound == Cost::UNREACHED {
            2 * generation_offset + (1 << (COST_BITS - 1))
        } else {
            generation_offset + add_generation(bound)
        };
        let mut best = None;
        for target in targets.iter().rev().filter(|target| target.cost < bound) {
            let base_cost = add_generation(target.cost);
            if base_cost < costs[target.rank.index()][1] {
                for entry in backward.labels.get(target.rank).map(LabelEntry::from_row) {
                    let ([to_hub, stored_cost], from_hub) =
                        (&mut costs[entry.hub.index()], base_cost + u64::from(entry.cost.0));
                    *stored_cost = from_hub.min(*stored_cost);
                    if *to_hub + from_hub < min_cost {
                        (min_cost, best) = (*to_hub + from_hub, Some((entry.hub, target)));
                    }
                }
            }
        }

        let (hub, target) = best?;
        let is_best_entry_vertex = |source: &&ReachedVertex| {
            let is_best = |entry: LabelEntry| {
                add_generation(source.cost) + u64::from(entry.cost.0) == costs[hub.index()][0]
            };
            LabelEntry::find_hub(&forward.labels.get(source.rank), hub).is_some_and(is_best)
        };
        let source = sources.iter().rev().find(is_best_entry_vertex)?;
        Some(HubMatch {
            cost: Cost::from_saturating(min_cost - 2 * generation_offset),
            hub,
            entry_vertices: [*source, *target],
        })
    }
}

/// Appends to `ranks` the path in the label of `start`, from below `hub` down to `start`.
pub fn append_label_path(
    upward_graph: &UpwardGraph<'_>,
    start: Rank,
    hub: Rank,
    ranks: &mut Vec<Rank>,
) {
    let label = upward_graph.labels.get(start);
    let get_parent = |entry: &LabelEntry| {
        (entry.hub != start).then(|| LabelEntry::from_row(label.get_row(entry.parent)))
    };
    for entry in std::iter::successors(LabelEntry::find_hub(&label, hub), get_parent).skip(1) {
        assert!(
            ranks.last() < Some(&entry.hub),
            "a label entry's parent must be lower in the hierarchy"
        );
        upward_graph.arcs.prefetch(entry.hub);
        ranks.push(entry.hub);
    }
}
