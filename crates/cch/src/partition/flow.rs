//! An incremental maximum flow between two growing sets of terminals.

use std::hint::select_unpredictable;
use std::iter::zip;

use super::budget::{Abort, Budget};
use super::graph::{Arc, Graph};
use super::projection::Order;

/// Work is charged in batches, because the budget is shared between threads.
const WORK_BATCH_SIZE: usize = 1 << 16;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Label {
    Free,
    /// A source, or a node that the current phase has reached.
    Source,
    Sink,
}

/// The terminals at one end of the order.
#[derive(Default)]
struct Terminals {
    nodes: Vec<u32>,
    /// No residual arc leads from this prefix of `nodes` to a node outside `nodes`.
    closed_count: usize,
    /// The number of nodes consumed from this end of the order.
    cursor: usize,
}

pub(super) struct Flow<'a> {
    graph: &'a Graph,
    order: &'a Order,
    /// Whether the sources are at the end of `order`, instead of its start.
    is_reversed: bool,
    sources: Terminals,
    sinks: Terminals,
    labels: Vec<Label>,
    residuals: Vec<u32>,
    /// The arc from each reached node back to its parent in the search tree.
    parent_arcs: Vec<u32>,
    /// The arcs to the nodes that a search has reached but not visited.
    stack: Vec<Arc>,
    /// The arcs scanned since the last charge to the budget.
    work: usize,
    pub value: u32,
}

impl<'a> Flow<'a> {
    /// A zero flow between the initial terminals of `order`.
    pub fn new(graph: &'a Graph, order: &'a Order) -> Self {
        let (node_count, terminal_count) = (graph.nodes.len(), order.terminal_count);
        let mut labels = vec![Label::Free; node_count];
        let mut create_terminals = |initial_nodes: &[u32], label| {
            initial_nodes.iter().for_each(|&node| labels[node as usize] = label);
            let mut nodes = Vec::with_capacity(node_count);
            nodes.extend_from_slice(initial_nodes);
            Terminals { nodes, closed_count: 0, cursor: terminal_count }
        };
        Self {
            graph,
            order,
            is_reversed: false,
            sources: create_terminals(&order.nodes[..terminal_count], Label::Source),
            sinks: create_terminals(&order.nodes[node_count - terminal_count..], Label::Sink),
            labels,
            residuals: graph.capacities.clone(),
            parent_arcs: vec![0; node_count],
            stack: vec![Arc::default(); node_count],
            work: 0,
            value: 0,
        }
    }

    /// The sources. After [`Self::maximize`], they are one side of a minimum cut.
    pub fn get_sources(&self) -> &[u32] {
        &self.sources.nodes
    }

    /// Turns up to `count` further free nodes into sources, from their half of the order. Returns
    /// whether there were any.
    pub fn add_sources(&mut self, count: usize) -> bool {
        let (node_count, sources) = (self.labels.len(), &mut self.sources);
        sources.closed_count = sources.nodes.len();
        while sources.nodes.len() < sources.closed_count + count && sources.cursor < node_count / 2
        {
            let rank =
                if self.is_reversed { node_count - 1 - sources.cursor } else { sources.cursor };
            let node = self.order.nodes[rank];
            sources.cursor += 1;
            if self.labels[node as usize] == Label::Free {
                self.labels[node as usize] = Label::Source;
                sources.nodes.push(node);
            }
        }
        sources.nodes.len() > sources.closed_count
    }

    /// Keeps the first `source_count` sources, then exchanges the sources and the sinks.
    pub fn reverse(&mut self, source_count: usize) {
        self.truncate_sources(source_count);
        std::mem::swap(&mut self.sources, &mut self.sinks);
        self.is_reversed = !self.is_reversed;
        for label in &mut self.labels {
            *label = match *label {
                Label::Free => Label::Free,
                Label::Source => Label::Sink,
                Label::Sink => Label::Source,
            };
        }
        for (residual, capacity) in self.residuals.iter_mut().zip(&self.graph.capacities) {
            *residual = 2 * capacity - *residual;
        }
    }

    /// Augments the flow to a maximum, and adds every node that the sources can reach to them.
    /// Returns false as soon as the value exceeds `max_value`.
    ///
    /// As in the Pothen-Fan matching algorithm, the searches of one phase skip the nodes from which
    /// an earlier search backtracked. The last phase finds no path, and so skips none wrongly.
    pub fn maximize(&mut self, max_value: u32, budget: &Budget) -> Result<bool, Abort> {
        let mut pending = self.sources.nodes[self.sources.closed_count..].to_vec();
        pending.retain(|&source| self.is_on_frontier(source));
        while !pending.is_empty() && self.value <= max_value {
            // The numbers of exhausted and of all sources before the phase's first augmentation.
            let mut checkpoint = None;
            for (index, &source) in pending.iter().enumerate() {
                while self.value <= max_value {
                    if self.work >= WORK_BATCH_SIZE {
                        budget.charge_work(std::mem::take(&mut self.work))?;
                    }
                    let source_count = self.sources.nodes.len();
                    let Some(sink_arc) = self.find_path(source) else { break };
                    self.augment_path(source, sink_arc);
                    checkpoint.get_or_insert((index, source_count));
                }
            }
            let Some((exhausted_count, source_count)) = checkpoint else { break };
            pending.drain(..exhausted_count);
            self.truncate_sources(source_count);
        }
        budget.charge_work(std::mem::take(&mut self.work))?;
        Ok(self.value <= max_value)
    }

    fn is_on_frontier(&self, source: u32) -> bool {
        let arcs = &self.graph.arcs[self.graph.get_arc_range(source)];
        arcs.iter().any(|arc| self.labels[arc.head as usize] != Label::Source)
    }

    fn truncate_sources(&mut self, count: usize) {
        self.sources.nodes.drain(count..).for_each(|node| self.labels[node as usize] = Label::Free);
    }

    /// Searches depth first from `source`, and adds the visited nodes to the sources. Returns a
    /// residual arc into a sink. Following the order finds most paths without exploring the cell.
    fn find_path(&mut self, source: u32) -> Option<Arc> {
        let key_mask = if self.is_reversed { u32::MAX } else { 0 };
        let (labels, stack) = (&mut self.labels[..], &mut self.stack[..]);
        let (mut node, mut stack_length) = (source, 0);
        loop {
            let range = self.graph.get_arc_range(node);
            self.work += range.len();
            // The highest key among the new neighbours, then that neighbour's index in `stack`.
            // Without a new neighbour, the index is that of the top.
            let mut best = (stack_length as u64).saturating_sub(1);
            for (&arc, &residual) in zip(&self.graph.arcs[range.clone()], &self.residuals[range]) {
                let label = labels[arc.head as usize];
                let reached_label = select_unpredictable(residual > 0, label, Label::Source);
                if reached_label == Label::Sink {
                    stack[..stack_length]
                        .iter()
                        .for_each(|arc| labels[arc.head as usize] = Label::Free);
                    return Some(arc);
                }
                // A branch on `is_new` would be mispredicted about half of the time.
                let is_new = reached_label == Label::Free;
                let key = self.order.keys[arc.head as usize] ^ key_mask;
                let candidate = (u64::from(key) << 32) | stack_length as u64;
                best = best.max(select_unpredictable(is_new, candidate, 0));
                labels[arc.head as usize] = select_unpredictable(is_new, Label::Source, label);
                stack[stack_length] = arc;
                stack_length += usize::from(is_new);
            }
            stack_length = stack_length.checked_sub(1)?;
            let top = stack[stack_length];
            let arc = std::mem::replace(&mut stack[best as u32 as usize], top);
            node = arc.head;
            self.parent_arcs[node as usize] = arc.reverse;
            self.sources.nodes.push(node);
        }
    }

    /// Saturates the path from `source` through `sink_arc`, and frees its nodes for other searches.
    fn augment_path(&mut self, source: u32, sink_arc: Arc) {
        // The search's stack is no longer in use, and holds the path's arcs instead.
        let (mut path_length, mut backward, mut bottleneck) = (0, sink_arc.reverse, u32::MAX);
        loop {
            let arc = self.graph.arcs[backward as usize];
            self.stack[path_length] = arc;
            path_length += 1;
            bottleneck = bottleneck.min(self.residuals[arc.reverse as usize]);
            if arc.head == source {
                break;
            }
            self.labels[arc.head as usize] = Label::Free;
            backward = self.parent_arcs[arc.head as usize];
        }
        for &Arc { reverse: forward, .. } in &self.stack[..path_length] {
            self.residuals[forward as usize] -= bottleneck;
            self.residuals[self.graph.arcs[forward as usize].reverse as usize] += bottleneck;
        }
        self.value += bottleneck;
    }
}
