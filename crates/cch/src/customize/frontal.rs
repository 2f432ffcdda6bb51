//! Gaussian elimination of a cell's pivots in the (min, +) semiring.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u32x8};
use wayline_graph::Direction;
use wayline_graph::cch::{Cell, Cells};

use crate::min_plus::{Arithmetic, Chunk, LANES, Narrow, Saturating};

/// One chunk of columns, in the rows of [`LANES`] consecutive pivots.
type Tile = [Chunk; LANES];

/// The frontal matrix of an inner cell.
#[derive(Default)]
pub struct FrontalMatrix {
    /// The elements in row-major order.
    chunks: Vec<Chunk>,
    chunks_per_row: usize,
    /// The rows of the pivots that are being eliminated, to the right of their diagonal tile.
    panel: Vec<Tile>,
}

impl FrontalMatrix {
    /// Replaces the entry-to-exit matrices of `children` at the end of `matrix_stack` with that of
    /// `cell`, and writes the lines of `cell` to `block_weights`.
    pub fn customize_cell(
        &mut self,
        cells: &Cells<'_>,
        cell: &Cell,
        children: [&Cell; 2],
        matrix_stack: &mut Vec<u32>,
        block_weights: &mut [u32],
    ) {
        let start =
            matrix_stack.len() - children[0].get_matrix_len() - children[1].get_matrix_len();
        let lines = &mut block_weights[cell.data_offset as usize..][..cell.data_len as usize];
        dispatch!(Level::new(), simd => {
            let (inputs, pivot_count) = (&matrix_stack[start..], usize::from(cell.vertex_count));
            if Narrow::is_sufficient(inputs.iter().copied(), pivot_count + 1) {
                self.assemble::<Narrow>(cells, cell, children, inputs);
                self.eliminate::<_, Narrow>(simd, pivot_count);
                Narrow::normalize(bytemuck::cast_slice_mut(&mut self.chunks));
            } else {
                self.assemble::<Saturating>(cells, cell, children, inputs);
                self.eliminate::<_, Saturating>(simd, pivot_count);
            }
        });
        matrix_stack.truncate(start);
        self.write_results(cell, lines, matrix_stack);
    }

    /// Initialises the matrix from `inputs`, the concatenated matrices of `children`.
    #[inline(always)]
    fn assemble<A: Arithmetic>(
        &mut self,
        cells: &Cells<'_>,
        cell: &Cell,
        children: [&Cell; 2],
        mut inputs: &[u32],
    ) {
        self.chunks_per_row = cell.get_size(Direction::Forward).div_ceil(LANES).max(1);
        self.chunks.clear();
        let chunk_count = cell.get_size(Direction::Backward) * self.chunks_per_row;
        self.chunks.resize(chunk_count, Chunk([A::INFINITY; LANES]));
        let elements: &mut [u32] = bytemuck::cast_slice_mut(&mut self.chunks);
        let stride = self.chunks_per_row * LANES;
        for child in children {
            let columns = cells.get_parent_indices(child, Direction::Forward);
            for &row in cells.get_parent_indices(child, Direction::Backward) {
                let row = &mut elements[usize::from(row) * stride..][..stride];
                let costs;
                (costs, inputs) = inputs.split_at(columns.len());
                for (&column, &cost) in columns.iter().zip(costs) {
                    row[usize::from(column)] = row[usize::from(column)].min(cost);
                }
            }
        }
    }

    /// Eliminates [`LANES`] pivots at a time, so that each element is loaded and stored once for
    /// all of them.
    #[inline(always)]
    fn eliminate<S: Simd, A: Arithmetic>(&mut self, simd: S, pivot_count: usize) {
        let infinite_tile = [Chunk([A::INFINITY; LANES]); LANES];
        let lane_indices = u32x8::from_fn(simd, |lane| lane as u32);
        for group in 0..pivot_count.div_ceil(LANES) {
            let group_size = (pivot_count - group * LANES).min(LANES);
            let (pivot_rows, later_rows) = self.chunks[group * LANES * self.chunks_per_row..]
                .split_at_mut(group_size * self.chunks_per_row);
            self.panel.clear();
            self.panel.resize(self.chunks_per_row - group - 1, infinite_tile);

            // The costs between the group's pivots, over any increasing sequence of them. This
            // transitive closure removes the dependency between the pivots of one row.
            let mut closure = infinite_tile;
            for (pivot, row) in pivot_rows.chunks_exact_mut(self.chunks_per_row).enumerate() {
                update_row::<S, A>(simd, &mut row[group..], &closure, &self.panel);
                for (tile, chunk) in self.panel.iter_mut().zip(&row[group + 1..]) {
                    tile[pivot] = *chunk;
                }
                let is_later = lane_indices.simd_gt(pivot as u32);
                let line = is_later.select(row[group].load(simd), u32x8::splat(simd, A::INFINITY));
                for earlier in &mut closure[..pivot] {
                    let costs = A::add(line, u32x8::splat(simd, earlier.0[pivot]));
                    costs.min(earlier.load(simd)).store_array(&mut earlier.0);
                }
                line.store_array(&mut closure[pivot].0);
            }
            for row in later_rows.chunks_exact_mut(self.chunks_per_row) {
                update_row::<S, A>(simd, &mut row[group..], &closure, &self.panel);
            }
        }
    }

    /// Copies the pivots' rows and columns to `lines`, and appends the remainder to `matrix`.
    fn write_results(&self, cell: &Cell, mut lines: &mut [u32], matrix: &mut Vec<u32>) {
        let (elements, stride): (&[u32], _) =
            (bytemuck::cast_slice(&self.chunks), self.chunks_per_row * LANES);
        let [column_count, row_count] = Direction::BOTH.map(|direction| cell.get_size(direction));
        let pivot_count = usize::from(cell.vertex_count);
        for (index, row) in elements.chunks_exact(stride).enumerate() {
            if index < pivot_count {
                let line;
                (line, lines) = lines.split_at_mut(column_count - index - 1);
                line.copy_from_slice(&row[index + 1..column_count]);
            } else {
                matrix.extend_from_slice(&row[pivot_count..column_count]);
            }
        }
        for pivot in 0..pivot_count {
            let line;
            (line, lines) = lines.split_at_mut(row_count - pivot - 1);
            let mut index = pivot * stride + pivot;
            for weight in line {
                index += stride;
                *weight = elements[index];
            }
        }
    }
}

/// Relaxes `row` over the paths through one group of pivots, whose columns are its first chunk.
#[inline(always)]
fn update_row<S: Simd, A: Arithmetic>(simd: S, row: &mut [Chunk], closure: &Tile, panel: &[Tile]) {
    let Some((factors, chunks)) = row.split_first_mut() else { return };
    if factors.load(simd).simd_eq(A::INFINITY).all_true() {
        return;
    }
    let initial_factors = splat_lanes(simd, factors);
    relax_chunk::<S, A>(simd, factors, &initial_factors, closure);
    let factors = splat_lanes(simd, factors);
    for (chunk, tile) in chunks.iter_mut().zip(panel) {
        relax_chunk::<S, A>(simd, chunk, &factors, tile);
    }
}

#[inline(always)]
fn splat_lanes<S: Simd>(simd: S, chunk: &Chunk) -> [u32x8<S>; LANES] {
    let mut vectors = [u32x8::splat(simd, 0); LANES];
    for (vector, &value) in vectors.iter_mut().zip(&chunk.0) {
        *vector = u32x8::splat(simd, value);
    }
    vectors
}

#[inline(always)]
fn relax_chunk<S: Simd, A: Arithmetic>(
    simd: S,
    chunk: &mut Chunk,
    factors: &[u32x8<S>; LANES],
    tile: &Tile,
) {
    let mut costs = chunk.load(simd);
    for (pivot_row, &factor) in tile.iter().zip(factors) {
        costs = costs.min(A::add(pivot_row.load(simd), factor));
    }
    costs.store_array(&mut chunk.0);
}
