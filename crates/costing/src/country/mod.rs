//! The traffic law of each country, which applies where no tag says otherwise.
//!
//! Countries are ISO 3166-1 codes.

pub mod access;
mod driving_side;
pub mod speed_limits;

pub use driving_side::get_driving_side;
