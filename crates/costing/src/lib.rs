//! From OpenStreetMap tags and a profile to the weights of a network.
//!
//! | module | job |
//! |---|---|
//! | [`tags`] | parses tags into facts, one attribute per module |
//! | `time` | evaluates the time terms of conditions |
//! | `country` | has the defaults of each country |
//! | `modes` | has the built-in rules for motor vehicles, bikes and walkers |
//! | `profile` | defines a [`Profile`], and reads one from TOML or JSON |
//! | `way`, `node` | evaluate a profile on the tags of a way or a node |
//! | `values` | gives the value of a rule's key on an edge or a node |
//! | `properties` | has the results of those evaluations |
//! | `turn`, `delays` | compute the time spent at a junction |
//! | [`weighting`] | applies a profile to the stored tags of a whole network |
//!
//! This crate is a part of [`wayline`](https://docs.rs/wayline) and has no stable API of its own.

mod country;
mod delays;
mod modes;
mod node;
mod profile;
mod properties;
pub mod tags;
#[cfg(test)]
mod tests;
mod time;
mod turn;
mod values;
mod way;
pub mod weighting;

pub use country::get_driving_side;
pub use country::speed_limits::MILE_KM;
pub use node::{evaluate_node, is_likely_obstacle, is_stored_for_rules};
pub use profile::{Key, Profile, ProfileError};
pub use properties::{DirectionProperties, NodeProperties, WayProperties};
pub use way::{evaluate_way, get_complete_classes, parse_usable_class};
