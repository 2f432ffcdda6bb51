//! The contraction hierarchy, with hub labels for its highest vertices.
//!
//! For every shortest path of the search graph, the hierarchy has an up-down path of equal cost. So
//! a query runs an upward search from each end, and finds the cheapest meeting vertex.

use wayline_search::define_ids;

use crate::stored::sections;
use crate::{
    Array, CompactArray, Cost, Direction, Id, PackedLists, PackedPath, PathMetrics, Rows,
    ShortcutChildren, VertexId,
};

define_ids! {
    /// A vertex's id in the hierarchy. An upward arc always leads to a smaller rank.
    Rank,
}

sections! {
    /// A contraction hierarchy of a search graph. The default is empty.
    #[derive(Default)]
    pub struct Hierarchy {
        /// The rank of each vertex.
        pub ranks: CompactArray<'a, Rank, VertexId> = "ranks",
        /// The vertex of each rank.
        pub vertices: CompactArray<'a, VertexId, Rank> = "vertices",
        /// The graph for an upward search from a source, in the direction of the arcs.
        pub forward: UpwardGraph<'a> = "forward",
        /// The graph for an upward search from a target, against the direction of the arcs.
        pub backward: UpwardGraph<'a> = "backward",
        /// The children of each shortcut that is too long for an inline [`PackedPath`].
        pub shortcut_children: Array<'a, ShortcutChildren> = "pairs",
    }
}

impl Hierarchy<'_> {
    /// The maximum vertex count of a hierarchy.
    pub const MAX_VERTICES: usize = VertexId::MAX_COUNT;

    /// Whether the hierarchy was built. It is not for a custom network that is too dense to
    /// contract, or with [`IndexKind::Customizable`](crate::IndexKind).
    #[inline]
    pub fn exists(&self) -> bool {
        !self.ranks.is_empty()
    }

    /// Returns the upward graph for a search in `direction`.
    #[inline]
    pub fn get_upward_graph(&self, direction: Direction) -> &UpwardGraph<'_> {
        match direction {
            Direction::Forward => &self.forward,
            Direction::Backward => &self.backward,
        }
    }
}

sections! {
    /// The upward arcs and hub labels for one search direction.
    #[derive(Default)]
    pub struct UpwardGraph {
        /// The [`UpwardArc`]s from each vertex to higher ones.
        pub arcs: PackedLists<'a, 5, Rank> = "steps",
        /// The hub label of each of the smallest ranks: its precomputed upward search space, as
        /// [`LabelEntry`] rows sorted by hub.
        pub labels: PackedLists<'a, 3, Rank> = "labels",
    }
}

impl UpwardGraph<'_> {
    /// Whether `rank` has a label.
    #[inline]
    pub fn is_labelled(&self, rank: Rank) -> bool {
        rank.index() < self.labels.len()
    }

    /// Prefetches the offset of the label of `rank`, or of its arcs if it has no label.
    #[inline]
    pub fn prefetch_offset(&self, rank: Rank) {
        if self.is_labelled(rank) {
            self.labels.prefetch_offset(rank)
        } else {
            self.arcs.prefetch_offset(rank)
        }
    }

    /// Prefetches the label of `rank`, or its arcs if it has no label.
    #[inline]
    pub fn prefetch(&self, rank: Rank) {
        if self.is_labelled(rank) { self.labels.prefetch(rank) } else { self.arcs.prefetch(rank) }
    }

    /// Iterates over the upward arcs of `rank`.
    #[inline(always)]
    pub fn iter_arcs(&self, rank: Rank) -> impl Iterator<Item = UpwardArc> {
        self.arcs.get(rank).map(move |row| UpwardArc::from_row(rank, row))
    }

    /// Returns the arc from `lower` to `higher`. Panics if there is none.
    #[inline]
    pub fn get_arc(&self, lower: Rank, higher: Rank) -> UpwardArc {
        let (rows, head_code) = (self.arcs.get(lower), UpwardArc::encode_head(lower, higher));
        let index = rows
            .clone()
            .position(|row| row[0] == head_code)
            .expect("no upward arc from lower to higher");
        UpwardArc::from_row(lower, rows.get_row(index))
    }
}

/// An original arc or a shortcut, in the adjacency list of its lower vertex.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct UpwardArc {
    /// The higher vertex.
    pub head: Rank,
    /// The cost, duration and distance.
    pub metrics: PathMetrics,
    /// The original arcs that it represents, in travel order.
    pub path: PackedPath,
}

impl UpwardArc {
    /// Encodes the arc as a row of the adjacency list of `tail`.
    #[inline]
    pub fn to_row(self, tail: Rank) -> [u32; 5] {
        let PathMetrics { cost, penalty, secondary_metric } = self.metrics;
        [Self::encode_head(tail, self.head), cost.0, self.path.0, penalty, secondary_metric]
    }

    /// Encodes `head` as its offset from rank 0 or from `tail`, whichever is smaller, because it is
    /// usually near one of them. The lowest bit is 1 for an offset from `tail`.
    #[inline]
    fn encode_head(tail: Rank, head: Rank) -> u32 {
        (head.0 << 1).min((tail.0.wrapping_sub(head.0) << 1) | 1)
    }

    #[inline(always)]
    fn from_row(tail: Rank, [head_code, cost, path, penalty, secondary_metric]: [u32; 5]) -> Self {
        let head = Rank(if head_code & 1 == 0 {
            head_code >> 1
        } else {
            tail.0.wrapping_sub(head_code >> 1)
        });
        assert!(head < tail, "an upward arc's head must have a smaller rank than its tail");
        Self {
            head,
            metrics: PathMetrics { cost: Cost(cost), penalty, secondary_metric },
            path: PackedPath(path),
        }
    }
}

/// A hub that a labelled vertex reaches by an upward shortest path.
///
/// The entries of a label form a tree whose root, the last entry, is the vertex itself. So the path
/// to a hub can be reconstructed from the label alone, which the query already has in cache.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LabelEntry {
    /// The hub.
    pub hub: Rank,
    /// The cost of the upward path to the hub.
    pub cost: Cost,
    /// The index in the label of the previous hub on that path.
    pub parent: usize,
}

impl LabelEntry {
    /// Encodes the entry as a row of a label.
    pub fn to_row(self) -> [u32; 3] {
        [self.hub.0, self.cost.0, self.parent as u32]
    }

    /// The inverse of [`Self::to_row`].
    #[inline(always)]
    pub fn from_row([hub, cost, parent]: [u32; 3]) -> Self {
        Self { hub: Rank(hub), cost: Cost(cost), parent: parent as usize }
    }

    /// Finds the entry for `hub` in `label` by binary search.
    #[inline]
    pub fn find_hub(label: &Rows<'_, 3>, hub: Rank) -> Option<Self> {
        let (mut start, mut count) = (0, label.len());
        while count > 1 {
            let half = count / 2;
            start += if label.get_row(start + half)[0] <= hub.0 { half } else { 0 };
            count -= half;
        }
        Some(Self::from_row(label.get_row(start))).filter(|entry| entry.hub == hub)
    }
}
