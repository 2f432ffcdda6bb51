//! The times at which a condition holds.

mod holidays;
mod term;

pub(crate) use term::{Locale, TimeTerm, Truth};
