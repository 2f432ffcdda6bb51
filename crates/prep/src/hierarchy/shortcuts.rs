//! The final path and metrics of each shortcut.

use rayon::prelude::*;
use wayline_graph::{ArcId, Digraph, Id, PackedPath, PathMetrics, ShortcutChildren, VertexId};

use super::record::ContractionRecord;

/// Compacts the shortcut children, and sums the metrics of shortcuts.
pub struct ShortcutTable<'a, T> {
    graph: &'a Digraph<'a>,
    get_arc_metrics: T,
    /// The children of the long shortcuts in the hierarchy. Those of the many shortcuts that were
    /// replaced by cheaper ones are dropped.
    pub children: Vec<ShortcutChildren>,
    /// The metrics of each shortcut, parallel to `children`.
    shortcut_metrics: Vec<PathMetrics>,
}

impl<'a, T: Fn(VertexId, ArcId) -> PathMetrics + Sync> ShortcutTable<'a, T> {
    /// Takes the children of `record`, and renumbers its paths to refer to the new table.
    pub fn new(record: &mut ContractionRecord, graph: &'a Digraph<'a>, get_arc_metrics: T) -> Self {
        // The children of an upward arc are upward arcs too, so one pass finds every entry in use.
        let children = std::mem::take(&mut record.children);
        let mut is_used = vec![false; children.len()];
        record
            .iter_paths_mut()
            .filter_map(|path| path.as_children_index())
            .for_each(|index| is_used[index] = true);
        let used_shortcuts: Vec<_> = children
            .iter()
            .zip(&is_used)
            .filter_map(|(shortcut, is_used)| is_used.then_some(shortcut))
            .collect();
        let final_indices = is_used.iter().scan(0, |next_index, &is_used| {
            Some(std::mem::replace(next_index, *next_index + u32::from(is_used)))
        });
        let final_indices = Vec::from_iter(final_indices);
        let renumber_path = |path: PackedPath| {
            path.as_children_index().map_or(path, |index| {
                PackedPath::from_children_index(final_indices[index] as usize)
            })
        };
        record.iter_paths_mut().for_each(|path| *path = renumber_path(*path));
        let mut table =
            Self { graph, get_arc_metrics, children: Vec::new(), shortcut_metrics: Vec::new() };

        // Sum the inline halves in parallel. The other halves are added afterwards, in dependency
        // order.
        let get_inline_metrics = |tail, half: PackedPath| {
            if half.as_children_index().is_none() {
                table.sum_inline_metrics(tail, half)
            } else {
                PathMetrics::default()
            }
        };
        let mut shortcut_metrics: Vec<PathMetrics> = used_shortcuts
            .par_iter()
            .map(|(tail, shortcut)| {
                get_inline_metrics(*tail, shortcut.halves[0])
                    + get_inline_metrics(shortcut.middle, shortcut.halves[1])
            })
            .collect();
        table.children = used_shortcuts
            .iter()
            .map(|(_, shortcut)| ShortcutChildren {
                halves: shortcut.halves.map(renumber_path),
                ..*shortcut
            })
            .collect();
        for (index, shortcut) in table.children.iter().enumerate() {
            for half in shortcut.halves.into_iter().filter_map(PackedPath::as_children_index) {
                shortcut_metrics[index] = shortcut_metrics[index] + shortcut_metrics[half];
            }
        }
        Self { shortcut_metrics, ..table }
    }

    /// Returns the metrics of `path`, which starts at `tail`.
    #[inline]
    pub fn get_metrics(&self, tail: VertexId, path: PackedPath) -> PathMetrics {
        path.as_children_index().map_or_else(
            || self.sum_inline_metrics(tail, path),
            |index| self.shortcut_metrics[index],
        )
    }

    /// Returns the sum of the metrics of the arcs of the inline `path` that starts at `vertex`.
    #[inline]
    fn sum_inline_metrics(&self, mut vertex: VertexId, mut path: PackedPath) -> PathMetrics {
        let mut metrics = PathMetrics::default();
        while path != PackedPath::EMPTY {
            let arc = path.pop_arc(self.graph, vertex);
            metrics = metrics + (self.get_arc_metrics)(vertex, arc);
            vertex = self.graph.items.get(arc.index());
        }
        metrics
    }
}
