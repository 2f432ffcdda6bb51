//! One view of the blocks of a matrix and of nearest targets, for writing either as a table.

use std::ops::Range;

use crate::{Matrix, NearestTargets, Summary};

/// The cells of a range of sources: a [`Matrix`], or [`NearestTargets`].
pub trait MatrixBlock: Sync {
    /// Returns the indices of the sources.
    fn get_sources(&self) -> Range<usize>;
    /// Iterates over the cells of `source`, of which there is at least one, each with its target if it has one.
    fn iter_cells(&self, source: usize) -> impl Iterator<Item = (Option<usize>, Option<Summary>)>;
}

impl MatrixBlock for Matrix {
    fn get_sources(&self) -> Range<usize> {
        self.sources()
    }

    fn iter_cells(&self, source: usize) -> impl Iterator<Item = (Option<usize>, Option<Summary>)> {
        self.targets().map(Some).zip(self.row(source))
    }
}

impl MatrixBlock for NearestTargets {
    fn get_sources(&self) -> Range<usize> {
        self.sources()
    }

    fn iter_cells(&self, source: usize) -> impl Iterator<Item = (Option<usize>, Option<Summary>)> {
        let placeholder = self.row(source).next().is_none().then_some((None, None));
        self.row(source).map(|(target, summary)| (Some(target), Some(summary))).chain(placeholder)
    }
}
