//! Search memory that is reused between the queries on one grid.

use std::sync::{Mutex, MutexGuard};

use wayline_search::{AStarSearch, ArcId, FloatCost};

use crate::occupancy::OccupancyGrid;

/// The scratch buffers of one grid that no query is using.
#[derive(Default)]
pub struct ScratchPool(Mutex<Vec<Scratch>>);

impl ScratchPool {
    /// Never blocks: in a forked process, the thread that holds the lock may no longer exist.
    pub fn try_lock(&self) -> Option<MutexGuard<'_, Vec<Scratch>>> {
        self.0.try_lock().ok()
    }
}

/// The working memory of one query.
#[derive(Default)]
pub struct Scratch {
    pub search: Box<AStarSearch<FloatCost>>,
    pub arcs: Vec<ArcId>,
    /// A copy of the grid's occupancy, in which a query closes its avoided rectangles while it runs.
    pub occupancy_copy: Option<OccupancyGrid>,
}
