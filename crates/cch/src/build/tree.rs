//! The symbolic elimination: the pivots and the boundary of each cell of a partition.

use wayline_graph::cch::{Cell, CellId, Cells, RunStarts};
use wayline_graph::{Direction, Id, Interrupt, Interrupted, VertexId};

use super::MAX_LEAF_SIZE;
use super::blocks::assign_blocks;
use super::leaves::{ArcGroups, Incidence, LeafBuilder};
use crate::partition::Tree;

/// The limit on (min, +) operations in a customization: a constant, and a term for each arc.
const OPERATION_BUDGET: [u64; 2] = [1 << 33, 8192];
/// The limit on the elements of all frontal matrices and leaves, in the same form.
const ELEMENT_BUDGET: [u64; 2] = [1 << 25, 96];

pub enum BuildError {
    TooDense,
    Interrupted(Interrupted),
}

impl From<Interrupted> for BuildError {
    fn from(reason: Interrupted) -> Self {
        Self::Interrupted(reason)
    }
}

/// A cell that has no parent yet.
struct Root {
    id: CellId,
    /// Sorted by vertex.
    boundary: Vec<Incidence>,
}

/// Appends cells in post-order.
pub struct TreeBuilder<'a> {
    cells: Cells<'static>,
    leaf_builder: LeafBuilder<'a>,
    interrupt: &'a Interrupt,
    /// The number of incoming and outgoing arcs of each vertex in the whole graph.
    degrees: Vec<u32>,
    owners: Vec<CellId>,
    remaining_operations: u64,
    remaining_elements: u64,
}

impl<'a> TreeBuilder<'a> {
    pub fn new(groups: &'a ArcGroups<'a>, interrupt: &'a Interrupt) -> Self {
        let heads = groups.heads;
        let mut degrees: Vec<_> =
            heads.iter_ids().map(|tail| heads.get_range(tail).len() as u32).collect();
        heads.items.iter().for_each(|head| degrees[head.index()] += 1);
        let get_budget = |[base, per_arc]: [u64; 2]| base + per_arc * heads.items.len() as u64;
        Self {
            cells: Cells::default(),
            leaf_builder: LeafBuilder::new(groups),
            interrupt,
            degrees,
            owners: vec![CellId::NONE; heads.len()],
            remaining_operations: get_budget(OPERATION_BUDGET),
            // Half of the range of an offset leaves room for the matrices of leaves.
            remaining_elements: get_budget(ELEMENT_BUDGET).min(u64::from(u32::MAX / 2)),
        }
    }

    /// Returns the cells of `tree`, which partitions the junctions if there are any arcs.
    pub fn build(mut self, tree: Option<&Tree>) -> Result<Cells<'static>, BuildError> {
        let connected = tree.map(|tree| self.add_subtree(tree)).transpose()?.flatten();
        // With an owner for every vertex, queries need no special case.
        let vertices = (0..self.degrees.len()).map(VertexId::from_index);
        let isolated: Vec<_> =
            vertices.filter(|vertex| self.degrees[vertex.index()] == 0).collect();
        let isolated = self.add_isolated_vertices(&isolated)?;
        self.join_roots([connected, isolated])?;
        self.encode_owners();
        assign_blocks(&mut self.cells);
        Ok(self.cells)
    }

    /// Returns `None` if `tree` has no arcs.
    fn add_subtree(&mut self, tree: &Tree) -> Result<Option<Root>, BuildError> {
        match tree {
            Tree::Leaf(junctions) => {
                self.interrupt.check()?;
                self.leaf_builder.collect_vertices(junctions);
                self.add_leaf(junctions)
            }
            Tree::Pair(children) => {
                let roots = [self.add_subtree(&children[0])?, self.add_subtree(&children[1])?];
                self.join_roots(roots)
            }
        }
    }

    fn add_isolated_vertices(&mut self, vertices: &[VertexId]) -> Result<Option<Root>, BuildError> {
        if vertices.len() > MAX_LEAF_SIZE as usize {
            let (left, right) = vertices.split_at(vertices.len() / 2);
            let roots = [self.add_isolated_vertices(left)?, self.add_isolated_vertices(right)?];
            return self.join_roots(roots);
        }
        let incidences = vertices.iter().map(|&vertex| Incidence { vertex, arc_counts: [0; 2] });
        self.leaf_builder.vertices = incidences.collect();
        self.add_leaf(&[])
    }

    /// Adds the current leaf of `leaf_builder`, unless it is empty.
    fn add_leaf(&mut self, junctions: &[u32]) -> Result<Option<Root>, BuildError> {
        let vertices = self.leaf_builder.vertices.clone();
        if vertices.is_empty() {
            return Ok(None);
        }
        let mut boundary = self.assign_owner(&vertices).1;
        boundary.sort_unstable_by_key(|incidence| incidence.vertex);
        let leaves = self.cells.leaves.to_mut();
        let data_offset = leaves.len();
        for direction in Direction::BOTH {
            leaves.extend(
                iter_boundary(&boundary, direction)
                    .map(|vertex| self.leaf_builder.get_index(vertex)),
            );
        }
        self.leaf_builder.append_heads(junctions, leaves);
        let cell = Cell {
            left_child: CellId::NONE,
            data_offset: data_offset as u32,
            data_len: (leaves.len() - data_offset) as u32,
            tail_count: self.leaf_builder.count_tails() as u16,
            ..Cell::default()
        };
        self.push_cell(cell, &vertices, boundary).map(Some)
    }

    /// Adds the parent of `roots` if there are two, and returns the remaining root.
    fn join_roots(&mut self, roots: [Option<Root>; 2]) -> Result<Option<Root>, BuildError> {
        let children = match roots {
            [Some(left), Some(right)] => [left, right],
            [left, right] => return Ok(left.or(right)),
        };
        let mut vertices = [&children[0].boundary[..], &children[1].boundary].concat();
        vertices.sort_by_key(|incidence| incidence.vertex);
        vertices.dedup_by(|next, kept| {
            let is_shared = next.vertex == kept.vertex;
            if is_shared {
                kept.arc_counts = [0, 1].map(|side| kept.arc_counts[side] + next.arc_counts[side]);
            }
            is_shared
        });
        if vertices.len() > u16::MAX.into() {
            return Err(BuildError::TooDense);
        }
        let (pivots, boundary) = self.assign_owner(&vertices);
        let boundaries =
            Direction::BOTH.map(|direction| Vec::from_iter(iter_boundary(&boundary, direction)));
        let id = CellId::from_index(self.cells.cells.len());
        for child in &children {
            let cell = &mut self.cells.cells.to_mut()[child.id.index()];
            (cell.parent, cell.boundary_offset) = (id, self.cells.parent_indices.len() as u32);
            for (direction, parent_boundary) in Direction::BOTH.into_iter().zip(&boundaries) {
                let get_index = |vertex| {
                    let pivot = pivots.binary_search_by_key(&vertex, |pivot| pivot.vertex);
                    pivot.unwrap_or_else(|_| {
                        pivots.len() + parent_boundary.partition_point(|&other| other < vertex)
                    }) as u16
                };
                self.cells
                    .parent_indices
                    .to_mut()
                    .extend(iter_boundary(&child.boundary, direction).map(get_index));
            }
        }
        let cell = Cell { left_child: children[0].id, ..Cell::default() };
        self.push_cell(cell, &pivots, boundary).map(Some)
    }

    /// Splits the `vertices` of the next cell into those that it owns, and its boundary.
    fn assign_owner(&mut self, vertices: &[Incidence]) -> (Vec<Incidence>, Vec<Incidence>) {
        let (owned, boundary): (Vec<Incidence>, _) = vertices.iter().partition(|incidence| {
            incidence.arc_counts.iter().sum::<u32>() == self.degrees[incidence.vertex.index()]
        });
        let id = CellId::from_index(self.cells.cells.len());
        owned.iter().for_each(|incidence| self.owners[incidence.vertex.index()] = id);
        (owned, boundary)
    }

    /// Completes `cell`, and charges it to the budgets.
    fn push_cell(
        &mut self,
        mut cell: Cell,
        vertices: &[Incidence],
        boundary: Vec<Incidence>,
    ) -> Result<Root, BuildError> {
        cell.parent = CellId::NONE;
        cell.vertex_offset = self.cells.vertices.len() as u32;
        cell.vertex_count = vertices.len() as u16;
        cell.boundary_counts =
            Direction::BOTH.map(|direction| iter_boundary(&boundary, direction).count() as u16);
        let element_count = if cell.is_leaf() {
            u64::from(cell.data_len)
        } else {
            Direction::BOTH.iter().map(|&direction| cell.get_size(direction) as u64).product()
        };
        let charge = |budget: u64, amount| budget.checked_sub(amount).ok_or(BuildError::TooDense);
        self.remaining_elements = charge(self.remaining_elements, element_count)?;
        if !cell.is_leaf() {
            self.remaining_operations =
                charge(self.remaining_operations, element_count * vertices.len() as u64)?;
        }
        self.cells.vertices.to_mut().extend(vertices.iter().map(|incidence| incidence.vertex));
        self.cells.cells.to_mut().push(cell);
        Ok(Root { id: CellId::from_index(self.cells.cells.len() - 1), boundary })
    }

    /// Stores `owners` in run-length encoding.
    fn encode_owners(&mut self) {
        let mut run_owners = Vec::new();
        for owners in self.owners.chunks(32) {
            let mut starts = RunStarts { bits: 0, previous_count: run_owners.len() as u32 };
            for (bit, owner) in owners.iter().enumerate() {
                if run_owners.last() != Some(owner) {
                    starts.bits |= 1 << bit;
                    run_owners.push(*owner);
                }
            }
            self.cells.run_starts.to_mut().push(starts);
        }
        self.cells.run_owners = run_owners.into_iter().collect();
    }
}

/// Iterates over the exits (forward) or entries (backward) in `boundary`.
fn iter_boundary(boundary: &[Incidence], direction: Direction) -> impl Iterator<Item = VertexId> {
    let incidences = boundary.iter().filter(move |incidence| incidence.is_boundary_for(direction));
    incidences.map(|incidence| incidence.vertex)
}
