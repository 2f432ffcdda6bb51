//! Hub labels, built from the top of the hierarchy downwards until the size budget is used.

use std::cell::RefCell;

use rayon::prelude::*;
use thread_local::ThreadLocal;
use wayline_graph::hierarchy::{LabelEntry, Rank};
use wayline_graph::{Cost, Direction, Id, Interrupted, Monitor, PackedLists, Stage};

use super::record::ContractionRecord;

type Labels = PackedLists<'static, 3, Rank>;

/// The size budget of the labels per search vertex: about a fifth of the file.
const BUDGET_BYTES_PER_VERTEX: usize = 30;
/// The maximum number of labels built between two checks of the budget.
const MAX_BATCH_SIZE: usize = 1024;

/// Builds the forward and backward labels of the vertices that were contracted last.
pub fn build_labels(
    record: &ContractionRecord,
    monitor: &Monitor,
) -> Result<[Labels; 2], Interrupted> {
    let budget_bytes = record.len() * BUDGET_BYTES_PER_VERTEX;
    let (mut labels, builders) =
        ([Labels::default(), Labels::default()], ThreadLocal::<RefCell<LabelBuilder>>::new());

    // A label depends only on those of later rounds, so one round's labels can be built in
    // parallel.
    let batches = record.iter_round_sizes().flat_map(|size| {
        (0..size).step_by(MAX_BATCH_SIZE).map(move |offset| MAX_BATCH_SIZE.min(size - offset))
    });
    for size in batches {
        let used_bytes = labels[0].size_bytes() + labels[1].size_bytes();
        monitor.report_progress(Stage::Labelling, used_bytes, budget_bytes)?;
        if used_bytes >= budget_bytes {
            break;
        }
        let batch = (labels[0].len()..labels[0].len() + size).into_par_iter().map(Rank::from_index);
        let new_labels = batch.fold(<[Labels; 2]>::default, |mut new_labels, rank| {
            let mut builder = builders.get_or_default().borrow_mut();
            for direction in Direction::BOTH {
                new_labels[direction as usize]
                    .push(builder.build_label(record, &labels, direction, rank));
            }
            new_labels
        });
        for new_labels in new_labels.collect::<Vec<_>>() {
            labels
                .iter_mut()
                .zip(&new_labels)
                .for_each(|(labels, new_labels)| labels.append(new_labels));
        }
    }
    Ok(labels)
}

/// One thread's reusable buffers for building labels.
#[derive(Default)]
struct LabelBuilder {
    /// The cost of the cheapest upward path to each hub.
    costs: Vec<Cost>,
    /// The predecessor of each hub on that path.
    parents: Vec<Rank>,
    /// The index of each hub in the new label.
    entry_indices: Vec<u32>,
    /// Whether each hub is the parent of a hub whose upward path is optimal.
    is_known_optimal: Vec<bool>,
    upward_arcs: Vec<(Rank, Cost)>,
    reached_hubs: Vec<Rank>,
    kept_hubs: Vec<Rank>,
    rows: Vec<[u32; 3]>,
}

impl LabelBuilder {
    /// Returns the rows of the label of `rank`: the merged labels of its upward neighbours, pruned.
    fn build_label(
        &mut self,
        record: &ContractionRecord,
        labels: &[Labels; 2],
        direction: Direction,
        rank: Rank,
    ) -> &[[u32; 3]] {
        let Self {
            costs,
            parents,
            entry_indices,
            is_known_optimal,
            upward_arcs,
            reached_hubs,
            kept_hubs,
            rows,
        } = self;
        let (labels, opposite_labels) =
            (&labels[direction as usize], &labels[direction.opposite() as usize]);
        let hub_count = costs.len().max(rank.index() + 1);
        costs.resize(hub_count, Cost::UNREACHED);
        parents.resize(hub_count, Rank(0));
        entry_indices.resize(hub_count, 0);
        is_known_optimal.resize(hub_count, false);

        // Merge lower neighbours first: their labels often dominate higher ones, which are then
        // skipped.
        upward_arcs.clear();
        upward_arcs.extend(
            record
                .get_arcs(direction, record.get_vertex(rank))
                .iter()
                .map(|arc| (record.get_rank(arc.neighbour), arc.cost)),
        );
        upward_arcs.sort_unstable();
        for &(neighbour, arc_cost) in upward_arcs.iter().rev() {
            if costs[neighbour.index()] <= arc_cost {
                continue;
            }
            let label = labels.get(neighbour);
            for LabelEntry { hub, cost, parent } in label.clone().map(LabelEntry::from_row) {
                let best_cost = &mut costs[hub.index()];
                if arc_cost + cost < *best_cost {
                    if *best_cost == Cost::UNREACHED {
                        reached_hubs.push(hub);
                    }
                    *best_cost = arc_cost + cost;
                    parents[hub.index()] = if hub == neighbour {
                        rank
                    } else {
                        LabelEntry::from_row(label.get_row(parent)).hub
                    };
                }
            }
        }

        // Prune a hub if a path up to a higher hub and down again is cheaper than its upward path.
        // Every prefix of an optimal path is optimal, which avoids most of these checks.
        reached_hubs.iter().for_each(|&hub| opposite_labels.prefetch(hub));
        reached_hubs.sort_unstable();
        kept_hubs.clear();
        for &hub in reached_hubs.iter() {
            let get_cost_via =
                |entry: LabelEntry| u64::from(costs[entry.hub.index()].0) + u64::from(entry.cost.0);
            let upward_cost = u64::from(costs[hub.index()].0);
            let is_optimal = std::mem::take(&mut is_known_optimal[hub.index()])
                || opposite_labels
                    .get(hub)
                    .map(LabelEntry::from_row)
                    .all(|entry| get_cost_via(entry) >= upward_cost);
            if is_optimal {
                is_known_optimal[parents[hub.index()].index()] = true;
                entry_indices[hub.index()] = kept_hubs.len() as u32;
                kept_hubs.push(hub);
            }
        }
        (entry_indices[rank.index()], is_known_optimal[rank.index()]) =
            (kept_hubs.len() as u32, false);

        let to_entry = |&hub: &Rank| LabelEntry {
            hub,
            cost: costs[hub.index()],
            parent: entry_indices[parents[hub.index()].index()] as usize,
        };
        let root_entry = LabelEntry { hub: rank, cost: Cost::ZERO, parent: kept_hubs.len() };
        rows.clear();
        rows.extend(kept_hubs.iter().map(to_entry).chain([root_entry]).map(LabelEntry::to_row));
        reached_hubs.drain(..).for_each(|hub| costs[hub.index()] = Cost::UNREACHED);
        rows
    }
}
