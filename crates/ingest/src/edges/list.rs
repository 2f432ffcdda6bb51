//! The in-memory edge list.

use wayline_graph::{Coord, Interner, LonLat, TooLarge};

use crate::EdgeError;
use crate::network::MAX_EDGES;
use crate::way_ids::fill_missing_ids;

/// The maximum edge weight, small enough that no sum of weights overflows an `f64`.
const MAX_WEIGHT: f64 = 1e100;

/// Weighted edges between named nodes, from which a map can be built.
#[derive(Clone, Debug, Default)]
pub struct EdgeList {
    node_indices: Interner<Box<str>>,
    pub(super) names: Vec<Box<str>>,
    /// The position of each node. The vector ends at the last node that has one.
    pub(super) positions: Vec<Option<Coord>>,
    pub(super) rows: Vec<Row>,
    pub(super) street_names: Interner<Box<str>>,
}

/// One input edge.
#[derive(Clone, Copy, Debug)]
pub struct Row {
    /// The indices of the source and target nodes.
    pub ends: [u32; 2],
    /// The forward and backward weights. `None` means that the direction is closed.
    pub weights: [Option<f64>; 2],
    pub id: Option<i64>,
    /// An index into [`EdgeList::street_names`].
    pub street_name: Option<u32>,
}

impl EdgeList {
    /// Adds a directed edge from `source` to `target`. Its id is its 1-based index in the list.
    pub fn add(&mut self, source: &str, target: &str, weight: f64) -> Result<(), EdgeError> {
        let ends = [self.intern_node(source)?, self.intern_node(target)?];
        self.push(Row { ends, weights: [Some(weight), None], id: None, street_name: None })
    }

    /// Sets the `position` of the node `name`. If any node has a position, all nodes must have one.
    pub fn set_position(
        &mut self,
        name: &str,
        position: impl Into<LonLat>,
    ) -> Result<(), EdgeError> {
        let position = position.into();
        if !position.is_valid() {
            return Err(EdgeError(format!(
                "the node {name:?} is at {position}, which is not a longitude and a latitude; \
                 give WGS 84 degrees in that order, or no coordinates"
            )));
        }
        let (node, position) = (self.intern_node(name)? as usize, Coord::from_degrees(position));
        self.positions.resize(self.positions.len().max(node + 1), None);
        if *self.positions[node].get_or_insert(position) != position {
            return Err(EdgeError(format!("the node {name:?} has two positions; remove one")));
        }
        Ok(())
    }

    /// Returns the index of the node `name`, and adds the node if it is new.
    pub(super) fn intern_node(&mut self, name: &str) -> Result<u32, EdgeError> {
        let name = name.trim();
        if name.is_empty() {
            return Err(EdgeError("a node has no name; give it one".into()));
        }
        let node_index = self.node_indices.intern_str(name);
        if node_index as usize == self.names.len() {
            TooLarge::check_count("nodes", self.names.len() + 1, MAX_EDGES)?;
            self.names.push(name.into());
        }
        Ok(node_index)
    }

    /// Validates the weights of `row`, and appends it.
    pub(super) fn push(&mut self, mut row: Row) -> Result<(), EdgeError> {
        for weight in row.weights.iter_mut().flatten() {
            if !(0.0..=MAX_WEIGHT).contains(weight) {
                let [from, to] = row.ends.map(|end| &self.names[end as usize]);
                let reason = if *weight < 0.0 { "negative" } else { "not a usable number" };
                return Err(EdgeError(format!(
                    "the weight {weight:?} between {from:?} and {to:?} is {reason}; \
                     give 0 to {MAX_WEIGHT:?}, or omit the edge"
                )));
            }
            // Spreadsheets sometimes write a negative zero.
            *weight = weight.abs();
        }
        TooLarge::check_count("edges", self.rows.len() + 1, MAX_EDGES)?;
        self.rows.push(row);
        Ok(())
    }

    pub(super) fn node_count(&self) -> usize {
        self.names.len()
    }

    pub(super) fn has_positions(&self) -> bool {
        !self.positions.is_empty()
    }

    /// Returns the name of the first node that has no position.
    pub(super) fn find_node_without_position(&self) -> Option<&str> {
        let lacks_position = |&node: &usize| self.positions.get(node).is_none_or(Option::is_none);
        (0..self.node_count()).find(lacks_position).map(|node| &*self.names[node])
    }

    /// Assigns missing ids, applies `is_undirected`, and removes self-loops and rows that are closed
    /// in both directions. Fails if no edge remains, or if only some nodes have positions.
    pub(super) fn finish(&mut self, is_undirected: bool) -> Result<(), EdgeError> {
        let ids = fill_missing_ids(self.rows.iter().map(|row| row.id));
        for (row, id) in self.rows.iter_mut().zip(ids) {
            row.id = Some(id);
            if is_undirected {
                row.weights = [row.weights.into_iter().flatten().reduce(f64::min); 2];
            }
        }
        self.rows.retain(|row| row.ends[0] != row.ends[1] && row.weights != [None; 2]);
        match self.find_node_without_position().filter(|_| self.has_positions()) {
            Some(name) => Err(EdgeError(format!("the node {name:?} has no position; give it one"))),
            None if self.rows.is_empty() => {
                Err(EdgeError("it has no edge from one node to another; add some".into()))
            }
            None => Ok(()),
        }
    }
}
