//! The cache of routers that are derived for the changes in requests.

mod derivation;
mod shared;
mod store;

pub use derivation::Derivation;
pub use shared::{Lookup, RouterCache, RouterLease};
