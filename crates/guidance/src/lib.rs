//! Guidance along a route.
//!
//! | module | job |
//! |---|---|
//! | `steps` | splits a leg into maneuvers |
//! | `text` | phrases a maneuver or a distance, in the languages of `locales` |
//! | `voice`, `banner` | announce and display the next maneuver |
//! | `segments` | annotates each segment of the geometry |
//! | `tracker`, `checkpoints` | follow a stream of positions, and list the stops that remain |
//!
//! This crate is a part of [`wayline`](https://docs.rs/wayline) and has no stable API of its own.

mod banner;
mod checkpoints;
mod segments;
mod steps;
mod text;
mod tracker;
mod voice;

pub use banner::Banner;
pub use checkpoints::{Checkpoint, is_loop, list_checkpoints};
pub use segments::{Segment, build_segments};
pub use steps::{
    Branch, Intersection, Lane, Maneuver, Modifier, Step, StepOptions, Travel, build_steps,
};
pub use text::{Language, Units, UnknownLanguage, format_list};
pub use tracker::{Fix, Progress, Status, Tracker};
pub use voice::VoiceInstruction;
