//! Contracts vertices in parallel rounds, in ascending order of importance.

use std::cell::{RefCell, RefMut};

use rayon::prelude::*;
use thread_local::ThreadLocal;
use wayline_graph::{
    Id, Monitor, PackedPath, ShortcutChildren, Stage, TooLarge, VertexId, release_free_memory,
};

use super::core_graph::{CONTRACTED, CoreArc, CoreGraph};
use super::record::{ContractionRecord, RecordedArc};
use super::witness::{LANE_COUNT, WitnessLimits, WitnessSearch, iter_masked_arcs};
use crate::PrepError;

/// The percentage of the remaining vertices, by priority, that are eligible in one round.
const ELIGIBLE_PERCENT: usize = 40;
/// The limits for simulated contraction: priorities need only an approximate shortcut count.
/// Tighter limits make labels a third longer, and looser ones gain little.
const SIMULATION_LIMITS: WitnessLimits = WitnessLimits { max_hops: 2, max_scanned_arcs: 1_000 };
/// The limits for the actual contraction.
const CONTRACTION_LIMITS: WitnessLimits = WitnessLimits { max_hops: 5, max_scanned_arcs: 1_000 };
/// The weights of the edge quotient and the hop quotient in the priority, where one level counts 1.
const EDGE_QUOTIENT_WEIGHT: f32 = 6.0;
const HOP_QUOTIENT_WEIGHT: f32 = 4.0;
/// A vertex whose in-degree times out-degree exceeds this is ordered last, without a simulation.
const MAX_NEIGHBOUR_PAIRS: usize = 1 << 20;

/// A smaller core graph frees too little memory in a round to be worth releasing.
const MIN_RELEASE_VERTEX_COUNT: usize = 1 << 17;

/// The priority terms of an uncontracted vertex.
#[derive(Clone, Copy)]
struct Candidate {
    id: VertexId,
    /// One more than the highest level among its contracted neighbours.
    level: u32,
    /// The result of [`compute_edge_quotient`]: how much contracting it would enlarge the graph.
    edge_quotient: f32,
    /// Whether its arcs have changed since `edge_quotient` was computed.
    is_stale: bool,
}

impl Candidate {
    /// Lower values are contracted first. A hash breaks ties, so that a regular graph is contracted
    /// uniformly.
    fn get_priority(&self) -> u64 {
        let importance = self.level as f32 + self.edge_quotient;
        u64::from(importance.to_bits()) << 32 | u64::from(self.id.0.wrapping_mul(0x9e37_79b1))
    }
}

/// The state between rounds. `candidates` is indexed by the vertex ids of `graph`.
struct Contraction {
    graph: CoreGraph,
    candidates: Vec<Candidate>,
    /// Whether priorities are updated as the graph changes. False if a previous order is reused.
    is_adaptive: bool,
    searches: ThreadLocal<RefCell<WitnessSearch>>,
    record: ContractionRecord,
}

/// Contracts every vertex: by ascending `levels` if present, and otherwise by heuristic priority.
/// Returns `None` if the heuristic would scan more than `scan_budget` arcs.
pub fn contract_all(
    graph: CoreGraph,
    levels: Option<Vec<u32>>,
    mut scan_budget: u64,
    monitor: &Monitor,
) -> Result<Option<ContractionRecord>, PrepError> {
    release_free_memory();
    let vertex_count = graph.count_vertices();
    let mut contraction = Contraction {
        graph,
        candidates: (0..vertex_count)
            .map(VertexId::from_index)
            .map(|id| Candidate {
                id,
                level: levels.as_ref().map_or(0, |levels| levels[id.index()]),
                edge_quotient: 0.0,
                is_stale: true,
            })
            .collect(),
        is_adaptive: levels.is_none(),
        searches: ThreadLocal::new(),
        record: ContractionRecord::new(vertex_count),
    };
    while !contraction.candidates.is_empty() {
        monitor.report_progress(Stage::Contracting, contraction.record.len(), vertex_count)?;
        if contraction.is_adaptive {
            let Some(remaining_budget) =
                scan_budget.checked_sub(contraction.estimate_scanned_arcs())
            else {
                return Ok(None);
            };
            scan_budget = remaining_budget;
            contraction.update_priorities();
        }
        contraction.contract_round(&contraction.select_independent_set())?;
        if contraction.candidates.len() >= MIN_RELEASE_VERTEX_COUNT {
            release_free_memory();
        }
    }
    Ok(Some(contraction.record))
}

impl Contraction {
    /// Estimates the arcs that the next round scans: each batch of sources searches forward from
    /// the sources and backward from every target.
    fn estimate_scanned_arcs(&self) -> u64 {
        let graph = &self.graph;
        let estimate_for_vertex = |(vertex, _)| {
            let (incoming, outgoing) =
                (&graph.incoming[vertex as u32], &graph.outgoing[vertex as u32]);
            let pair_count = incoming.len() * outgoing.len();
            if pair_count > MAX_NEIGHBOUR_PAIRS {
                0
            } else {
                (pair_count + incoming.len() * LANE_COUNT) as u64
            }
        };
        let stale_candidates =
            self.candidates.par_iter().enumerate().filter(|(_, candidate)| candidate.is_stale);
        let mean_degree = graph.count_arcs() as f64 / self.candidates.len() as f64;
        (stale_candidates.map(estimate_for_vertex).sum::<u64>() as f64 * mean_degree) as u64
            / LANE_COUNT as u64
            + graph.count_arcs() as u64
    }

    /// Recomputes the edge quotient of every stale candidate.
    fn update_priorities(&mut self) {
        let Self { graph, candidates, searches, .. } = self;
        let vertex_count = candidates.len();
        let stale_candidates =
            candidates.par_iter_mut().enumerate().filter(|(_, candidate)| candidate.is_stale);
        stale_candidates.for_each_init(
            || borrow_search(searches, vertex_count),
            |search, (vertex, candidate)| {
                (candidate.edge_quotient, candidate.is_stale) =
                    (compute_edge_quotient(graph, vertex as u32, search), false);
            },
        );
    }

    /// Returns whether each vertex is eligible and has a lower priority than all its neighbours.
    fn select_independent_set(&self) -> Vec<bool> {
        let sample = self.candidates.iter().step_by(self.candidates.len().div_ceil(1024));
        let mut sample: Vec<u64> = sample.map(Candidate::get_priority).collect();
        let index = sample.len() * ELIGIBLE_PERCENT / 100;
        let threshold = *sample.select_nth_unstable(index).1;

        let is_local_minimum = |(vertex, candidate): (usize, &Candidate)| {
            let priority = candidate.get_priority();
            let has_higher_priority =
                |neighbour: u32| self.candidates[neighbour as usize].get_priority() > priority;
            priority <= threshold
                && self.graph.iter_neighbours(vertex as u32).all(has_higher_priority)
        };
        self.candidates.par_iter().enumerate().map(is_local_minimum).collect()
    }

    /// Contracts the vertices marked in `is_selected`, records them, and rebuilds the core graph.
    fn contract_round(&mut self, is_selected: &[bool]) -> Result<(), TooLarge> {
        let (mut round, mut kept_vertices) = (Vec::new(), Vec::with_capacity(is_selected.len()));
        let assign_new_id = |(vertex, &is_selected)| {
            if is_selected { &mut round } else { &mut kept_vertices }.push(vertex);
            if is_selected { CONTRACTED } else { kept_vertices.len() as u32 - 1 }
        };
        let new_ids: Vec<u32> = (0..).zip(is_selected).map(assign_new_id).collect();

        let Self { graph, candidates, is_adaptive, searches, record } = self;
        let find_batch_shortcuts = |search: &mut RefMut<'_, WitnessSearch>, vertices: &[u32]| {
            let (mut shortcuts, mut children) = (Vec::new(), Vec::new());
            for &vertex in vertices {
                // Treat the round as if its vertices were contracted sequentially, in id order.
                let is_contracted = |other: u32| (other <= vertex) & is_selected[other as usize];
                search.find_shortcuts(
                    graph,
                    vertex,
                    CONTRACTION_LIMITS,
                    is_contracted,
                    |sources, lane_mask, out_arc| {
                        for in_arc in iter_masked_arcs(sources, lane_mask) {
                            let path = in_arc.path.try_concat(out_arc.path).unwrap_or_else(|| {
                                let new_children = ShortcutChildren {
                                    halves: [in_arc.path, out_arc.path],
                                    middle: candidates[vertex as usize].id,
                                };
                                children
                                    .push((candidates[in_arc.neighbour as usize].id, new_children));
                                PackedPath::from_children_index(children.len() - 1)
                            });
                            let (cost, hop_count) = (
                                in_arc.cost + out_arc.cost,
                                in_arc.hop_count.saturating_add(out_arc.hop_count),
                            );
                            let arc = CoreArc {
                                neighbour: new_ids[out_arc.neighbour as usize],
                                cost,
                                hop_count,
                                path,
                            };
                            shortcuts.push((new_ids[in_arc.neighbour as usize], arc));
                        }
                    },
                );
            }
            (shortcuts, children)
        };
        let batches = round.par_chunks((round.len() / 256).clamp(1, 256));
        let mut batches: Vec<_> = batches
            .map_init(|| borrow_search(searches, is_selected.len()), find_batch_shortcuts)
            .collect();

        let shortcut_count: usize = batches.iter().map(|(shortcuts, _)| shortcuts.len()).sum();
        TooLarge::check_count(
            "shortcuts",
            record.arc_count() + graph.count_arcs() + shortcut_count,
            TooLarge::MAX_ID_COUNT,
        )?;
        for (shortcuts, children) in &mut batches {
            TooLarge::check_count(
                "long shortcuts",
                record.children.len() + children.len(),
                PackedPath::MAX_CHILDREN_COUNT,
            )?;
            for (_, CoreArc { path, .. }) in shortcuts {
                *path = path.as_children_index().map_or(*path, |index| {
                    PackedPath::from_children_index(record.children.len() + index)
                });
            }
            record.children.append(children);
        }

        let get_vertex_id = |vertex: u32| candidates[vertex as usize].id;
        record.push_round(
            &Vec::from_iter(round.iter().copied().map(get_vertex_id)),
            |direction, index| {
                graph.get_arcs(direction, round[index]).iter().map(|arc| RecordedArc {
                    neighbour: get_vertex_id(arc.neighbour),
                    cost: arc.cost,
                    path: arc.path,
                })
            },
        );
        for &vertex in round.iter().filter(|_| *is_adaptive) {
            let level = candidates[vertex as usize].level + 1;
            for neighbour in graph.iter_neighbours(vertex) {
                let neighbour = &mut candidates[neighbour as usize];
                (neighbour.level, neighbour.is_stale) = (neighbour.level.max(level), true);
            }
        }

        graph.rebuild(
            &kept_vertices,
            &new_ids,
            batches.iter().flat_map(|(shortcuts, _)| shortcuts).copied(),
        );
        kept_vertices
            .iter()
            .enumerate()
            .for_each(|(new_id, &old_id)| candidates[new_id] = candidates[old_id as usize]);
        candidates.truncate(kept_vertices.len());
        candidates.shrink_to_fit();
        Ok(())
    }
}

/// Borrows the calling thread's witness search, which is created on first use.
fn borrow_search(
    searches: &ThreadLocal<RefCell<WitnessSearch>>,
    vertex_count: usize,
) -> RefMut<'_, WitnessSearch> {
    searches.get_or(|| RefCell::new(WitnessSearch::new(vertex_count))).borrow_mut()
}

/// Simulates contracting `vertex`, and returns the weighted sum of two ratios: shortcuts added to
/// arcs removed, and the same ratio in original arcs (hops).
fn compute_edge_quotient(graph: &CoreGraph, vertex: u32, search: &mut WitnessSearch) -> f32 {
    let (incoming, outgoing) = (&graph.incoming[vertex], &graph.outgoing[vertex]);
    match incoming.len() * outgoing.len() {
        0 => return 0.0,
        pair_count if pair_count > MAX_NEIGHBOUR_PAIRS => return pair_count as f32,
        _ => {}
    }
    let (mut shortcut_count, mut added_hops) = (0, 0);
    search.find_shortcuts(
        graph,
        vertex,
        SIMULATION_LIMITS,
        |other| other == vertex,
        |sources, lane_mask, out_arc| {
            for in_arc in iter_masked_arcs(sources, lane_mask) {
                shortcut_count += 1;
                added_hops += u64::from(in_arc.hop_count) + u64::from(out_arc.hop_count);
            }
        },
    );
    let removed_hops: u64 =
        incoming.iter().chain(outgoing).map(|arc| u64::from(arc.hop_count)).sum();
    EDGE_QUOTIENT_WEIGHT * shortcut_count as f32 / (incoming.len() + outgoing.len()) as f32
        + HOP_QUOTIENT_WEIGHT * added_hops as f32 / removed_hops as f32
}
