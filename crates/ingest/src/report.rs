//! The statistics of a build.

use std::path::PathBuf;

/// Counts of the objects that a build read, kept and skipped. An object that is in several inputs is
/// counted as read once for each.
///
/// In a custom network, each feature or row counts as a way.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// Nodes in the input.
    pub nodes_read: usize,
    /// Ways in the input.
    pub ways_read: usize,
    /// Relations in the input.
    pub relations_read: usize,
    /// The OSM extracts that have no relations, and so no turn restrictions.
    pub inputs_without_relations: Vec<PathBuf>,
    /// The PBF inputs whose last block is full, which is rare in complete files and usual in
    /// truncated ones.
    pub inputs_ending_full: Vec<PathBuf>,
    /// Ways that became edges which the profile may use.
    pub ways_kept: usize,
    /// Roads and paths that the profile may not use. In a custom network: features that are not lines
    /// or are reversible, or rows that are self-loops or closed in both directions.
    pub ways_closed: usize,
    /// Usable ways that reference a node which the input lacks. They are split at that node.
    pub ways_clipped: usize,
    /// Nodes of usable ways that the input lacks.
    pub nodes_missing: usize,
    /// Turn restrictions that apply to the profile.
    pub restrictions_kept: usize,
    /// Turn restrictions on a way that is not in the input, or that the profile cannot use.
    pub restrictions_off_network: usize,
    /// Turn restrictions whose members lack a role, are not connected, or are ambiguous.
    pub restrictions_malformed: usize,
    /// The conditions on ways, nodes and turn restrictions that are about neither the vehicle nor the
    /// purpose of its trip. Nearly all name times.
    pub conditions_read: usize,
    /// The text of each of those that cannot be parsed as times, in ascending order. Such a condition
    /// counts as possible at any time.
    pub conditions_unparsed: Vec<String>,
    /// Lines that were given the default speed, because their speed field has no value.
    pub speeds_defaulted: usize,
    /// Lines that were given the default direction, because their direction field has no known value.
    pub directions_defaulted: usize,
    /// The number of weakly connected components of a custom network.
    pub component_count: usize,
    /// A message for each rule of the profile that matches no road.
    pub unmatched_rules: Vec<String>,
    /// The elevation rasters that cover some of the roads.
    pub elevation_rasters_used: usize,
    /// The edges that those rasters do not cover, or only in part. It is 0 without any rasters.
    pub edges_without_elevation: usize,
    /// A message about those edges, and one for each unusable file in a directory of rasters.
    pub elevation_warnings: Vec<String>,
}

impl Report {
    /// Iterates over the messages that a user should see: about rules, and about elevation.
    pub fn iter_warnings(&self) -> impl Iterator<Item = &String> {
        self.unmatched_rules.iter().chain(&self.elevation_warnings)
    }
}
