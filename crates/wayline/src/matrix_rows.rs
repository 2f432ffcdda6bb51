//! A matrix that is computed one block of rows at a time.

use std::fmt;
use std::marker::PhantomData;

use wayline_query::{
    Matrix, MatrixRows as BorrowedRows, NearestTargets, QueryError, RouteOptions, Stop, Waypoint,
};

use crate::Router;

self_cell::self_cell! {
    /// The rows own their router, which for a request with a time is not the caller's.
    struct OwnedRows {
        owner: Router,
        #[not_covariant]
        dependent: BorrowedRows,
    }
}

/// An iterator that computes a matrix lazily, one block of rows at a time.
pub struct MatrixRows<'a>(OwnedRows, PhantomData<&'a Router>);

impl<'a> MatrixRows<'a> {
    pub(crate) fn new(
        router: Router,
        [sources, targets]: [&[Stop]; 2],
        options: &RouteOptions,
    ) -> Result<Self, QueryError> {
        let rows = OwnedRows::try_new(router, |router| {
            router.run_query(|_| {
                let (backend, scratch_pool) =
                    (router.get_backend(options)?, &router.0.scratch_pool);
                wayline_query::compute_matrix_rows(backend, sources, targets, options, scratch_pool)
            })
        })?;
        Ok(Self(rows, PhantomData))
    }

    /// Returns the snapped sources and the snapped targets. An individual cell may use a fallback
    /// position instead.
    pub fn waypoints(&self) -> Result<[Vec<Waypoint>; 2], QueryError> {
        self.0.with_dependent(|_, rows| rows.waypoints())
    }

    /// Yields only the `count` nearest targets of each remaining source, in blocks of sources.
    pub fn nearest(
        mut self,
        count: usize,
    ) -> impl Iterator<Item = Result<NearestTargets, QueryError>> + use<'a> {
        let max_rows = ((1 << 16) / count.max(1)).clamp(1, 1 << 13) * rayon::current_num_threads();
        std::iter::from_fn(move || {
            self.0.with_dependent_mut(|_, rows| {
                (!rows.is_finished()).then(|| rows.compute_nearest_block(count, max_rows))
            })
        })
    }

    pub(crate) fn into_nearest(mut self, count: usize) -> Result<NearestTargets, QueryError> {
        self.0.with_dependent_mut(|_, rows| rows.compute_nearest_block(count, usize::MAX))
    }

    /// Computes all remaining rows as one matrix.
    pub fn into_matrix(mut self) -> Result<Matrix, QueryError> {
        self.0.with_dependent_mut(|_, rows| rows.compute_remaining_rows())
    }
}

impl Iterator for MatrixRows<'_> {
    type Item = Result<Matrix, QueryError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.0.with_dependent_mut(|_, rows| rows.next())
    }
}

impl fmt::Debug for MatrixRows<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.with_dependent(|_, rows| rows.fmt(f))
    }
}
