//! A whole map: the network, and the index derived from it.

use std::sync::Arc;

use once_cell::race::OnceBox;

use crate::cch::{Cells, StoredMetric};
use crate::components::{find_main_vertices, find_small_component_edges};
use crate::hierarchy::Hierarchy;
use crate::rtree::RTree;
use crate::stored::sections;
use crate::{BitSet, Coord, Direction, EdgeId, Network, VertexId};

/// Everything in a `.wayline` file.
#[derive(Clone, Debug)]
pub struct Map<'a> {
    /// The base sections.
    pub network: Network<'a>,
    /// The derived sections.
    pub index: Index<'a>,
    /// Replaces the parts of `index` that new weights have invalidated.
    pub recomputed: Recomputed,
    /// Whether the arrays come from a file whose checksums were not verified.
    pub is_unchecked: bool,
}

/// Parts of an [`Index`] that few queries need, and so are computed on first use. A part is `None`
/// if the index's own is valid. No thread waits for another, which may not exist in a forked child.
#[derive(Clone, Debug, Default)]
pub struct Recomputed {
    /// Replaces [`Index::small_component_edges`].
    pub small_component_edges: Option<Arc<OnceBox<BitSet<'static, EdgeId>>>>,
    /// Replaces [`Index::main_vertices`].
    pub main_vertices: Option<Arc<OnceBox<Option<BitSet<'static, VertexId>>>>>,
    /// Replaces [`Index::min_cost_per_m`].
    pub min_cost_per_m: Option<Arc<OnceBox<f64>>>,
}

impl<'a> Map<'a> {
    /// Returns the map of an intact `network` and its `index`.
    pub fn new(network: Network<'a>, index: Index<'a>) -> Self {
        Self { network, index, recomputed: Recomputed::default(), is_unchecked: false }
    }

    /// Returns a copy that borrows every array from `self`.
    pub fn to_borrowed(&'a self) -> Self {
        Self {
            network: self.network.to_borrowed(),
            index: self.index.to_borrowed(),
            recomputed: self.recomputed.clone(),
            is_unchecked: self.is_unchecked,
        }
    }

    /// Returns [`Index::small_component_edges`] for the current profile.
    pub fn get_small_component_edges(&self) -> &BitSet<'a, EdgeId> {
        match &self.recomputed.small_component_edges {
            Some(edges) => {
                edges.get_or_init(|| Box::new(find_small_component_edges(&self.network)))
            }
            None => &self.index.small_component_edges,
        }
    }

    /// Returns [`Index::main_vertices`] for the current weights.
    pub fn get_main_vertices(&self) -> Option<&BitSet<'a, VertexId>> {
        match &self.recomputed.main_vertices {
            Some(vertices) => {
                vertices.get_or_init(|| Box::new(find_main_vertices(&self.network))).as_ref()
            }
            None => self.index.main_vertices.as_ref(),
        }
    }

    /// Returns [`Index::min_cost_per_m`] for the current weights.
    pub fn get_min_cost_per_m(&self) -> f64 {
        match &self.recomputed.min_cost_per_m {
            Some(cost) => *cost.get_or_init(|| Box::new(compute_min_cost_per_m(&self.network))),
            None => self.index.min_cost_per_m,
        }
    }
}

sections! {
    /// The derived data that speeds up queries on a [`Network`]. The default is a placeholder for
    /// an index that has not been built.
    #[derive(Default)]
    pub struct Index {
        /// [`Self::VERSION`], or 0 if the index has not been built.
        pub version: u32 = "version",
        /// The spatial index of the edges.
        pub rtree: RTree<'a> = "rtree",
        /// The edges of small strongly connected components.
        pub small_component_edges: BitSet<'a, EdgeId> = "scraps",
        /// The vertices that no vehicle limit cuts off, if the network has such limits.
        pub main_vertices: Option<BitSet<'a, VertexId>> = "main_vertices",
        /// A lower bound on the cost per metre of chord distance, for the A* heuristic.
        pub min_cost_per_m: f64 = "least_cost_per_m",
        /// The contraction hierarchy. It is empty unless it has the network's current costs.
        pub hierarchy: Hierarchy<'a> = "hierarchy",
        /// The customizable hierarchy, for any other costs. A format 1 file has none.
        pub cch: Option<CchIndex<'a>> = "cch",
    }
}

sections! {
    /// A customizable contraction hierarchy. It is empty if the network is too dense for one.
    #[derive(Default)]
    pub struct CchIndex {
        /// The partition, which serves all costs.
        pub cells: Cells<'a> = "cells",
        /// The metric of the file's own costs, from which those of local changes are derived.
        pub metric: StoredMetric<'a> = "metric",
    }
}

/// The hierarchies that a map stores.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::IntoStaticStr)]
#[non_exhaustive]
pub enum IndexKind {
    /// A contraction hierarchy for the built costs, and a customizable one for all others.
    #[default]
    #[strum(serialize = "ch")]
    Hierarchy,
    /// Only the customizable hierarchy: a smaller file and a quicker build, with slower queries.
    #[strum(serialize = "cch")]
    Customizable,
}

impl IndexKind {
    /// `ch` or `cch`.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

impl Index<'_> {
    /// Returns the hierarchies that it has, or `None` if the network is too dense for any.
    pub fn get_kind(&self) -> Option<IndexKind> {
        if self.hierarchy.exists() {
            return Some(IndexKind::Hierarchy);
        }
        self.cch.as_ref().filter(|cch| cch.cells.exists()).map(|_| IndexKind::Customizable)
    }

    /// Incremented whenever the layout or meaning of the derived sections changes. An index of any
    /// other version is rebuilt, so such a change needs no new format version.
    pub const VERSION: u32 = 2;
}

/// Returns the maximum factor that makes chord distance a lower bound on the cost of any path.
pub fn compute_min_cost_per_m(network: &Network<'_>) -> f64 {
    let Network { roads, weights, .. } = network;
    let points = Vec::from_iter(roads.junctions.iter().map(|position| position.to_cartesian()));
    let costs_per_m = roads.edges.iter_entries().flat_map(|(id, edge)| {
        let [start, end] = edge.ends.map(|junction| points[junction.0 as usize]);
        let chord_m = Coord::compute_chord_m(start, end);
        let directed_edges = Direction::BOTH.map(|direction| id.directed(direction)).into_iter();
        directed_edges
            .filter(|&edge| weights.is_open(edge))
            .map(move |edge| f64::from(network.get_travel_cost(edge).0) / chord_m)
    });
    // An edge whose ends have the same position gives no bound.
    costs_per_m.filter(|cost_per_m| cost_per_m.is_finite()).min_by(f64::total_cmp).unwrap_or(0.0)
}
