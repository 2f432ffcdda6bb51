//! The decomposition of shortcuts, without stored middle vertices.
//!
//! A shortcut is either a path in one leaf, or two shortcuts through a lower pivot whose costs sum
//! to its own. The lowest such decomposition is chosen. That depends only on the costs, and repeats
//! no arc even if cycles are free or sums saturate.

use wayline_graph::cch::{Cell, CellId, Cells};
use wayline_graph::{ArcId, Direction, VertexId};

use crate::leaf::{LeafSearch, prefetch_arcs};
use crate::min_plus::{UNREACHED, add_costs};
use crate::{ArcWeights, Cch};

/// An element of a line: the shortcut from `pivot` to column `index` (forward), or to `pivot` from
/// row `index` (backward).
#[derive(Clone, Copy)]
pub struct Shortcut {
    pub cell: CellId,
    pub direction: Direction,
    pub pivot: usize,
    pub index: usize,
}

impl Shortcut {
    /// Returns its index in the weights of its block. `cell` is the cell with the id `self.cell`.
    #[inline]
    pub fn get_weight_index(&self, cell: &Cell) -> usize {
        cell.get_line_offset(self.direction, self.pivot) + self.index - self.pivot - 1
    }
}

/// A value of paths that is memoised for shortcuts.
pub trait PathFold {
    type Value: Copy;

    /// Returns the memoised value of `shortcut`.
    fn get_value(&mut self, shortcut: Shortcut) -> Option<Self::Value>;

    /// Memoises the value of `shortcut`.
    fn set_value(&mut self, shortcut: Shortcut, value: Self::Value);

    /// Returns the value of a path of original arcs, each with its tail.
    fn fold_arcs(&mut self, arcs: &[(VertexId, ArcId)]) -> Self::Value;

    /// Returns the value of the concatenation of two paths.
    fn concatenate(&mut self, first: Self::Value, second: Self::Value) -> Self::Value;
}

/// A shortcut whose value waits for that of a half.
enum Frame<V> {
    /// The first half is being evaluated, and this is the second.
    First(Shortcut),
    /// The second half is being evaluated, and this is the value of the first.
    Second(V),
}

/// The buffers for evaluating a [`PathFold`] with values of type `V`.
pub struct ShortcutEvaluator<V> {
    frames: Vec<(Shortcut, Frame<V>)>,
    /// The cells that contain both ends of a shortcut, each with their row and column.
    elements: Vec<(CellId, [usize; 2])>,
    leaf_search: LeafSearch,
    leaf_costs: Vec<u32>,
    leaf_path: Vec<(VertexId, ArcId)>,
}

impl<V> Default for ShortcutEvaluator<V> {
    fn default() -> Self {
        Self {
            frames: Vec::new(),
            elements: Vec::new(),
            leaf_search: LeafSearch::default(),
            leaf_costs: Vec::new(),
            leaf_path: Vec::new(),
        }
    }
}

impl<V: Copy> ShortcutEvaluator<V> {
    /// Returns the value of `shortcut`, whose cost must be finite.
    pub fn fold_shortcut(
        &mut self,
        cch: &Cch<'_, impl ArcWeights>,
        mut shortcut: Shortcut,
        fold: &mut impl PathFold<Value = V>,
    ) -> V {
        // The stack is explicit, because its depth can reach the number of pivots above a leaf.
        self.frames.clear();
        loop {
            let mut value = if let Some(value) = fold.get_value(shortcut) {
                value
            } else if let Some([first, second]) = self.split_shortcut(cch, shortcut) {
                self.frames.push((shortcut, Frame::First(second)));
                shortcut = first;
                continue;
            } else {
                let value = fold.fold_arcs(&self.leaf_path);
                fold.set_value(shortcut, value);
                value
            };
            shortcut = loop {
                match self.frames.pop() {
                    None => return value,
                    Some((parent, Frame::First(second))) => {
                        self.frames.push((parent, Frame::Second(value)));
                        break second;
                    }
                    Some((parent, Frame::Second(first_value))) => {
                        value = fold.concatenate(first_value, value);
                        fold.set_value(parent, value);
                    }
                }
            };
        }
    }

    /// Returns the halves of `shortcut`, or `None` after writing its arcs to `leaf_path`.
    fn split_shortcut(
        &mut self,
        cch: &Cch<'_, impl ArcWeights>,
        shortcut: Shortcut,
    ) -> Option<[Shortcut; 2]> {
        let cell = &cch.cells.cells[shortcut.cell];
        let cost = cch.get_block_weights(cell)[shortcut.get_weight_index(cell)];
        self.collect_elements(cch, shortcut, cost);
        while let Some((id, [row, column])) = self.elements.pop() {
            let cell = &cch.cells.cells[id];
            if cell.is_leaf() {
                if self.find_leaf_path(cch, cell, [row, column], cost) {
                    return None;
                }
            } else if let Some(pivot) =
                find_middle_pivot(cell, cch.get_block_weights(cell), [row, column], cost)
            {
                let halves = [(Direction::Backward, row), (Direction::Forward, column)];
                return Some(halves.map(|(direction, index)| Shortcut {
                    cell: id,
                    direction,
                    pivot,
                    index,
                }));
            }
        }
        panic!("no path has the cost of the shortcut");
    }

    /// Fills `elements` with the cells that may have a path of this `cost`, each before its children.
    fn collect_elements(
        &mut self,
        cch: &Cch<'_, impl ArcWeights>,
        Shortcut { cell, direction, pivot, index }: Shortcut,
        cost: u32,
    ) {
        let cells = cch.cells;
        self.elements.clear();
        self.elements.push((
            cell,
            if direction == Direction::Forward { [pivot, index] } else { [index, pivot] },
        ));
        let mut next_index = 0;
        while let Some(&(id, [row, column])) = self.elements.get(next_index) {
            next_index += 1;
            if cells.cells[id].is_leaf() {
                continue;
            }
            self.elements.extend(cells.get_children(id).into_iter().filter_map(|child_id| {
                let child = &cells.cells[child_id];
                let entry = find_boundary_position(cells, child, Direction::Backward, row)?;
                let exit = find_boundary_position(cells, child, Direction::Forward, column)?;
                // The root of a block keeps its entry-to-exit matrix.
                let matrix_index = entry * child.get_boundary_count(Direction::Forward) + exit;
                let may_match = child.block == cells.cells[id].block
                    || cch.get_block_weights(child)[matrix_index] == cost;
                let get_index =
                    |direction, position| cells.get_boundary_index(child, direction, position);
                may_match.then(|| {
                    let row = get_index(Direction::Backward, entry);
                    (child_id, [row, get_index(Direction::Forward, exit)])
                })
            }));
        }
    }

    /// If a shortest path in `leaf` from `entry` to `exit` has this `cost`, writes it to `leaf_path`.
    fn find_leaf_path(
        &mut self,
        cch: &Cch<'_, impl ArcWeights>,
        leaf: &Cell,
        [entry, exit]: [usize; 2],
        cost: u32,
    ) -> bool {
        let vertices = cch.cells.get_vertices(leaf);
        prefetch_arcs(cch.cells, leaf, &cch.weights);
        self.leaf_search.load_arcs(cch.cells, leaf, &cch.weights);
        self.leaf_costs.clear();
        self.leaf_costs.resize(vertices.len(), UNREACHED);
        self.leaf_costs[exit] = 0;
        // The parent arcs of a backward search are in travel order.
        self.leaf_search.run_until(Direction::Backward, &mut self.leaf_costs, Some((entry, cost)));
        if self.leaf_costs[entry] != cost {
            return false;
        }
        self.leaf_path.clear();
        let mut index = entry;
        while let Some(arc) = self.leaf_search.get_parent_arc(index) {
            assert!(self.leaf_path.len() < vertices.len(), "parent arcs must be acyclic");
            self.leaf_path.push(arc.resolve(vertices, &cch.weights));
            index = arc.head.into();
        }
        true
    }
}

/// Returns the first pivot of `cell` through which the path from `row` to `column` has this `cost`.
fn find_middle_pivot(
    cell: &Cell,
    weights: &[u32],
    [row, column]: [usize; 2],
    cost: u32,
) -> Option<usize> {
    let [column_count, row_count] = Direction::BOTH.map(|direction| cell.get_size(direction));
    let mut forward_offset = cell.get_line_offset(Direction::Forward, 0);
    let mut backward_offset = cell.get_line_offset(Direction::Backward, 0);
    (0..row.min(column).min(cell.vertex_count.into())).find(|&pivot| {
        let first = weights[backward_offset + row - pivot - 1];
        let second = weights[forward_offset + column - pivot - 1];
        forward_offset += column_count - pivot - 1;
        backward_offset += row_count - pivot - 1;
        add_costs(first, second) == cost
    })
}

/// Returns the index in `child` of its parent's column (forward) or row (backward) `parent_index`.
#[inline]
pub fn find_child_index(
    cells: &Cells<'_>,
    child: CellId,
    direction: Direction,
    parent_index: usize,
) -> Option<usize> {
    let child = &cells.cells[child];
    let position = find_boundary_position(cells, child, direction, parent_index)?;
    Some(cells.get_boundary_index(child, direction, position))
}

/// Like [`find_child_index`], but returns the position among the exits or entries of `child`.
#[inline]
fn find_boundary_position(
    cells: &Cells<'_>,
    child: &Cell,
    direction: Direction,
    parent_index: usize,
) -> Option<usize> {
    let parent_indices = cells.get_parent_indices(child, direction);
    parent_indices.iter().position(|&index| usize::from(index) == parent_index)
}
