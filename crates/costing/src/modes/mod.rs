//! The built-in rules of each travel mode.
//!
//! Each mode has a table of defaults by road class, and an `evaluate_direction` function that
//! adjusts those defaults by the tags of a way.

pub mod bike;
pub mod car;
mod class_rule;
mod directed_way;
pub mod foot;

pub use class_rule::{ClassRule, ClassTable};
pub use directed_way::DirectedWay;
