//! A customizable contraction hierarchy (CCH) for any digraph. Only `network` knows about roads.
//!
//! [`build_cells`] partitions a graph once. A [`CchMetric`] then makes any arc costs fast to query.
//! [`wayline_graph::cch`] defines the terms: cell, pivot, entry, exit, line and block.
//!
//! | module | job |
//! |---|---|
//! | `partition` | nested bisection of the junctions |
//! | `build` | the cells of a partition |
//! | `customize` | the weights of all blocks, or of those that a change affects |
//! | `weights` | the interface to the weights of the original arcs |
//! | `metric` | copy-on-write storage of the weights |
//! | `stored` | the blocks that a file stores, and the others on first use |
//! | `min_plus` | saturating (min, +) arithmetic, scalar and SIMD |
//! | `leaf` | searches on the original arcs of a leaf |
//! | `search_space` | the upward search from a set of seeds to the root |
//! | `shortcut` | the decomposition of shortcuts, which `unpack` and `totals` share |
//! | `unpack` | the arcs of shortcuts, cached for each thread |
//! | `totals` | the durations and distances of shortcuts, memoised in the metric |
//! | `query` | point-to-point queries |
//! | `potential`, `via_candidates` | exact costs between a set of seeds and any vertex |
//! | `buckets` | many-to-many queries |
//! | `network` | the topology and the arc weights of a road network |
//!
//! See Dibbelt, Strasser and Wagner, "Customizable Contraction Hierarchies", and Liu, "The
//! Multifrontal Method for Sparse Matrix Solution".
//!
//! This crate is a part of [`wayline`](https://docs.rs/wayline) and has no stable API of its own.

mod buckets;
mod build;
mod customize;
mod leaf;
mod metric;
mod min_plus;
mod network;
mod partition;
mod potential;
mod query;
mod search_space;
mod shortcut;
mod stored;
mod totals;
mod unpack;
mod via_candidates;
mod weights;

pub use buckets::{CchBucketScan, CchBuckets};
pub use build::{Topology, build_cells, build_cells_with_leaf_size};
pub use customize::UpdatePlan;
pub use metric::{Cch, CchMetric};
pub use network::build_network_cells;
pub use potential::{CchPotential, CchPotentialCache};
pub use query::CchQuery;
pub use totals::TotalsSeed;
pub use via_candidates::find_via_candidates;
pub use weights::ArcWeights;
