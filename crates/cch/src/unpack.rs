//! Unpacks shortcuts into original arcs, through a bounded cache.
//!
//! The cache is a DAG of paths, in which a shortcut refers to its halves. So the arcs of a leaf path
//! are stored once, however many shortcuts contain it.

use rustc_hash::FxHashMap;
use wayline_graph::{ArcId, VertexId, prefetch};

use crate::shortcut::{PathFold, Shortcut, ShortcutEvaluator};
use crate::{ArcWeights, Cch};

/// The number of cached shortcuts that fill a hash table of 2^18 slots, less a margin for one path.
const MAX_SHORTCUT_COUNT: usize = 220_000;
const MIN_SHORTCUT_COUNT: usize = 3_000;
/// The header of a node that is a concatenation.
const PAIR_HEADER: u32 = u32::MAX;

/// The halves of a generation, and an index into the weights of all blocks.
type ShortcutKey = [u32; 3];

/// One thread's unpacked shortcuts, for any number of metrics.
#[derive(Default)]
pub struct Unpacker {
    cache: PathCache,
    evaluator: ShortcutEvaluator<u32>,
    pending_nodes: Vec<u32>,
}

#[derive(Default)]
struct PathCache {
    node_offsets: FxHashMap<ShortcutKey, u32>,
    /// Each node is [`PAIR_HEADER`] and the offsets of two nodes, or a count and that many arcs.
    nodes: Vec<u32>,
}

impl Unpacker {
    /// Appends the arcs of `shortcut` to `arcs`, in travel order.
    pub fn unpack_shortcut(
        &mut self,
        cch: &Cch<'_, impl ArcWeights>,
        shortcut: Shortcut,
        arcs: &mut Vec<ArcId>,
    ) {
        let capacity = (cch.cells.vertices.len() / 4).clamp(MIN_SHORTCUT_COUNT, MAX_SHORTCUT_COUNT);
        if self.cache.node_offsets.len() > capacity || self.cache.nodes.len() > 8 * capacity {
            self.cache.node_offsets.clear();
            self.cache.nodes.clear();
        }
        let root = self.evaluator.fold_shortcut(
            cch,
            shortcut,
            &mut CacheFold { cch, cache: &mut self.cache },
        );

        let (nodes, max_len) = (&self.cache.nodes, arcs.len() + cch.cells.leaves.len());
        self.pending_nodes.clear();
        self.pending_nodes.push(root);
        while let Some(offset) = self.pending_nodes.pop() {
            let (header, body) = (nodes[offset as usize], &nodes[offset as usize + 1..]);
            if header == PAIR_HEADER {
                prefetch(nodes, body[1] as usize);
                self.pending_nodes.extend([body[1], body[0]]);
            } else {
                arcs.extend_from_slice(bytemuck::cast_slice(&body[..header as usize]));
                assert!(
                    header > 0 && arcs.len() <= max_len,
                    "a shortcut must be a path of distinct arcs"
                );
            }
        }
    }
}

struct CacheFold<'a, W> {
    cch: &'a Cch<'a, W>,
    cache: &'a mut PathCache,
}

impl<W> CacheFold<'_, W> {
    #[inline]
    fn get_key(&self, shortcut: Shortcut) -> ShortcutKey {
        let cell = &self.cch.cells.cells[shortcut.cell];
        let generation = self.cch.get_block_state(cell).0.0;
        let block_start = self.cch.cells.get_weight_range(cell.block as usize).start;
        [
            generation as u32,
            (generation >> 32) as u32,
            (block_start + shortcut.get_weight_index(cell)) as u32,
        ]
    }
}

impl<W> PathFold for CacheFold<'_, W> {
    /// The offset of a node.
    type Value = u32;

    fn get_value(&mut self, shortcut: Shortcut) -> Option<u32> {
        self.cache.node_offsets.get(&self.get_key(shortcut)).copied()
    }

    fn set_value(&mut self, shortcut: Shortcut, offset: u32) {
        self.cache.node_offsets.insert(self.get_key(shortcut), offset);
    }

    fn fold_arcs(&mut self, arcs: &[(VertexId, ArcId)]) -> u32 {
        let offset = self.cache.nodes.len() as u32;
        self.cache.nodes.push(arcs.len() as u32);
        self.cache.nodes.extend(arcs.iter().map(|(_, arc)| arc.0));
        offset
    }

    fn concatenate(&mut self, first: u32, second: u32) -> u32 {
        let offset = self.cache.nodes.len() as u32;
        self.cache.nodes.extend([PAIR_HEADER, first, second]);
        offset
    }
}
