//! Instruction text.
//!
//! Fluent formats each distinct kind of phrase once, as a template with slots for the names in it. Filling
//! a template is many times faster than Fluent, and never interprets a name.

mod distance;
mod language;
mod phrase;
mod template;

pub use distance::{Units, round_distance};
pub use language::{Language, UnknownLanguage};
pub use phrase::format_list;
pub use template::{Phrase, capitalize};
