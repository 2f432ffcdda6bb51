//! Contraction hierarchy queries: search upward from both ends, find the best meeting vertex, and
//! unpack the shortcuts.

mod buckets;
mod hub_labels;
mod nearest;
mod potential;
mod search_space;
mod unpack;
mod upward_search;
mod via_candidates;

use std::cmp::Ordering;

use wayline_graph::hierarchy::{Hierarchy, Rank, UpwardArc};
use wayline_graph::{ArcId, Cost, Digraph, Direction, PathMetrics, VertexId};

use crate::SeedWithMetrics;
pub use buckets::{BucketScan, Buckets, LANES};
use hub_labels::HubCosts;
pub(crate) use nearest::{NearestList, NearestQuery, NearestScan, TargetPath};
pub(crate) use potential::{ChPotential, ChPotentialCache};
use unpack::{PackedSegment, Unpacker};
use upward_search::{ReachedVertex, UpwardSearch};
pub(crate) use via_candidates::find_via_candidates;
use wayline_search::{SearchResult, Seed};

/// The state of a point-to-point query, whose memory is reused from one query to the next.
#[derive(Default)]
pub struct ChQuery {
    upward_searches: [UpwardSearch; 2],
    hub_costs: HubCosts,
    /// The two halves of the best packed path: the ranks from its highest vertex down to the source,
    /// and down to the target.
    packed_path_halves: [Vec<Rank>; 2],
    unpacker: Unpacker,
    /// The total number of vertices that all queries have reached.
    pub settled_count: usize,
}

impl ChQuery {
    /// Finds a shortest path through `graph`, and writes its arcs to `arcs`.
    pub fn find_path(
        &mut self,
        hierarchy: &Hierarchy<'_>,
        graph: &Digraph<'_>,
        sources: &[Seed],
        targets: &[Seed],
        arcs: &mut Vec<ArcId>,
    ) -> Option<SearchResult> {
        arcs.clear();
        let result =
            self.find_packed_path(hierarchy, sources.iter().copied(), targets.iter().copied())?;
        self.packed_path_halves
            .iter()
            .flatten()
            .for_each(|&rank| hierarchy.vertices.prefetch(rank));
        let segments = iter_packed_arcs(hierarchy, &self.packed_path_halves).map(|(start, arc)| {
            PackedSegment { start: hierarchy.vertices.get(start), path: arc.path }
        });
        self.unpacker.unpack(graph, &hierarchy.shortcut_children, segments, arcs);
        Some(result)
    }

    /// Yields the vertices that the last query reached, each with its search direction and its cost.
    pub(crate) fn iter_reached_vertices(
        &self,
        hierarchy: &Hierarchy<'_>,
    ) -> impl Iterator<Item = (Direction, VertexId, Cost)> {
        self.upward_searches.iter().zip(Direction::BOTH).flat_map(move |(search, side)| {
            search
                .settled
                .iter()
                .chain(&search.queue)
                .map(move |vertex| (side, hierarchy.vertices.get(vertex.rank), vertex.cost))
        })
    }

    /// Returns the cost of a shortest path.
    pub(crate) fn find_cost(
        &mut self,
        hierarchy: &Hierarchy<'_>,
        sources: &[Seed],
        targets: &[Seed],
    ) -> Option<Cost> {
        Some(
            self.find_packed_path(hierarchy, sources.iter().copied(), targets.iter().copied())?
                .cost,
        )
    }

    /// Returns the metrics of a shortest path, without unpacking it.
    pub fn find_metrics(
        &mut self,
        hierarchy: &Hierarchy<'_>,
        sources: &[SeedWithMetrics],
        targets: &[SeedWithMetrics],
    ) -> Option<PathMetrics> {
        let result = self.find_packed_path(
            hierarchy,
            sources.iter().map(SeedWithMetrics::to_seed),
            targets.iter().map(SeedWithMetrics::to_seed),
        )?;
        let seed_metrics = sources[result.source].metrics + targets[result.target].metrics;
        Some(PathMetrics {
            cost: result.cost,
            ..iter_packed_arcs(hierarchy, &self.packed_path_halves)
                .fold(seed_metrics, |sum, (_, arc)| sum + arc.metrics)
        })
    }

    /// Finds a shortest path, and stores it in `packed_path_halves`.
    fn find_packed_path(
        &mut self,
        hierarchy: &Hierarchy<'_>,
        sources: impl Iterator<Item = Seed>,
        targets: impl Iterator<Item = Seed>,
    ) -> Option<SearchResult> {
        let Hierarchy { forward, backward, .. } = hierarchy;
        let Self {
            upward_searches: [from_source, from_target], hub_costs, packed_path_halves, ..
        } = self;
        from_source.initialize(hierarchy, forward, sources);
        from_target.initialize(hierarchy, backward, targets);
        // The two searches alternate, so that one works while the other waits for its prefetches.
        while from_source.settle_next(forward) | from_target.settle_next(backward) {}
        self.settled_count += from_source.settled.len()
            + from_source.queue.len()
            + from_target.settled.len()
            + from_target.queue.len();

        let unlabelled_meeting = find_best_meeting(&from_source.settled, &from_target.settled);
        let bound = unlabelled_meeting.map_or(Cost::UNREACHED, |(cost, _)| cost);
        let hub_match =
            hub_costs.find_best_hub(hierarchy, &from_source.queue, &from_target.queue, bound);
        let (cost, ends) = hub_match
            .as_ref()
            .map(|hub_match| (hub_match.cost, hub_match.entry_vertices))
            .or(unlabelled_meeting)?;

        let [source, target] = [(0, forward, from_source), (1, backward, from_target)].map(
            |(side, upward_graph, search)| {
                let (half, end) = (&mut packed_path_halves[side], ends[side]);
                half.clear();
                half.push(hub_match.as_ref().map_or(end.rank, |hub_match| hub_match.hub));
                if hub_match.is_some() {
                    hub_labels::append_label_path(upward_graph, end.rank, half[0], half);
                }
                search.append_path_to_seed(end, half)
            },
        );
        Some(SearchResult { cost, source, target })
    }
}

/// Yields the arcs of the packed path from source to target, each with the rank at which travel on it
/// starts.
fn iter_packed_arcs(
    hierarchy: &Hierarchy<'_>,
    [from_source, from_target]: &[Vec<Rank>; 2],
) -> impl Iterator<Item = (Rank, UpwardArc)> {
    let from_source = from_source
        .windows(2)
        .rev()
        .map(|ends| (ends[1], hierarchy.forward.get_arc(ends[1], ends[0])));
    from_source.chain(
        from_target.windows(2).map(|ends| (ends[0], hierarchy.backward.get_arc(ends[1], ends[0]))),
    )
}

/// Returns the vertex in both lists with the minimum total cost. The lists are sorted by descending
/// rank.
fn find_best_meeting(
    mut from_source: &[ReachedVertex],
    mut from_target: &[ReachedVertex],
) -> Option<(Cost, [ReachedVertex; 2])> {
    let mut best: Option<(Cost, _)> = None;
    while let ([from, source_rest @ ..], [to, target_rest @ ..]) = (from_source, from_target) {
        match from.rank.cmp(&to.rank) {
            Ordering::Greater => from_source = source_rest,
            Ordering::Less => from_target = target_rest,
            Ordering::Equal => {
                if best.is_none_or(|(cost, _)| from.cost + to.cost < cost) {
                    best = Some((from.cost + to.cost, [*from, *to]));
                }
                (from_source, from_target) = (source_rest, target_rest);
            }
        }
    }
    best
}
