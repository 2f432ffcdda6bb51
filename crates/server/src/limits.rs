//! Limits on a single request, and on the server's total load.

use std::time::Duration;

/// The limits that an operator may set.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// The maximum number of coordinates of a route.
    pub max_route_points: usize,
    /// The maximum number of cells of a table.
    pub max_table_cells: usize,
    /// The maximum size of a reply before compression. It also bounds a request's working memory.
    pub max_reply_bytes: usize,
    /// The maximum number of requests that wait for a thread, in each queue.
    pub max_queue_length: usize,
    /// The maximum time for a request, queueing included.
    pub timeout: Duration,
}

impl Limits {
    /// The reply limit that fits a table of `table_cells` with every annotation: at least 128 MiB.
    pub fn get_default_reply_bytes(table_cells: usize) -> usize {
        table_cells.saturating_mul(32).max(128 << 20)
    }
}

impl Default for Limits {
    fn default() -> Self {
        let max_table_cells = 4_000_000;
        Self {
            max_route_points: 500,
            max_table_cells,
            max_reply_bytes: Self::get_default_reply_bytes(max_table_cells),
            max_queue_length: 256,
            timeout: Duration::from_secs(30),
        }
    }
}

pub const MAX_TABLE_POINTS: usize = 50_000;
pub const MAX_NEAREST_POINTS: usize = 10;
pub const MAX_NEAREST_RESULTS: usize = 100;
pub const MAX_TRACE_POINTS: usize = 10_000;
pub const MAX_ALTERNATIVES: usize = wayline::alternatives::MAX_ALTERNATIVES;
pub const MAX_AREA_POINTS: usize = 50_000;
/// Closed ways and closed streets combined.
pub const MAX_CLOSURES: usize = 10_000;
pub const MAX_GRID_CELLS: usize = 1 << 16;

pub const MAX_BODY_BYTES: usize = 4 << 20;
/// The maximum number of ways that one `nearest` request explains.
pub const MAX_EXPLAINED_WAYS: usize = 100;
/// JSON values in a body. A value may take two bytes in the body, but hundreds in memory.
pub const MAX_BODY_VALUES: usize = 1_000_000;
/// The total size of all buffered request bodies.
pub const MAX_TOTAL_BODY_BYTES: usize = 256 << 20;
/// The total size of all replies that clients have not read yet.
pub const MAX_TOTAL_REPLY_BYTES: usize = 512 << 20;
pub const MAX_CONNECTIONS: usize = 10_000;
/// The timeout for receiving a request's headers or body, and for each write of a reply.
pub const CLIENT_IO_TIMEOUT: Duration = Duration::from_secs(75);
