//! The geometry within a bounding box, for drawing a map.

mod coast;
mod core_bbox;
mod roads;

pub use coast::{CoastGeometry, clip_coast};
pub use core_bbox::compute_core_bbox;
pub use roads::{Road, iter_roads_within};
