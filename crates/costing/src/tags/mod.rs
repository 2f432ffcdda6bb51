//! Parsers of OSM tags, one attribute per module.
//!
//! They return facts, such as a speed limit or a surface. A [`Profile`](crate::Profile) derives
//! speeds and costs from those.

pub(crate) mod access;
pub(crate) mod barrier;
pub(crate) mod class;
mod conditional;
mod context;
pub mod derived;
pub(crate) mod dimensions;
pub(crate) mod duration;
mod expiry;
pub(crate) mod hazards;
mod keys;
pub(crate) mod limits;
pub(crate) mod maxspeed;
pub(crate) mod oneway;
pub(crate) mod restriction;
pub(crate) mod signs;
pub(crate) mod surface;
mod syntax;
pub(crate) mod timed;
mod units;
mod view;

pub use class::parse_road_class;
pub use context::Context;
pub use duration::parse_duration_s;
pub use keys::is_stored_key;
pub use limits::VehicleAccess;
pub use maxspeed::{NO_SPEED_LIMIT, parse_speed_kmh};
pub use restriction::{RestrictionRule, RestrictionRules, TurnKind};
pub use signs::{
    Signs, is_mini_roundabout, iter_translated_names, parse_exit_sign, parse_name, sanitize_text,
};
pub use timed::ResolvedTags;
pub use view::Tags;
