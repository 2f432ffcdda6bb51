//! The description of a derived router, and its cache key.

use std::sync::Arc;

use wayline::params::ChangeParams;

/// The inputs from which [`Catalog::derive_router`](crate::catalog::Catalog::derive_router)
/// builds a router.
pub struct Derivation {
    /// Equal for derivations that differ only in the order or repetition of their changes.
    pub key: Arc<str>,
    /// The index in the catalog, which is the same after a reload.
    pub map_index: usize,
    /// In request order, because error messages number the areas.
    pub changes: ChangeParams,
}

impl Derivation {
    pub fn new(map_index: usize, changes: ChangeParams) -> Self {
        // Keys use `Debug`, because JSON has the same `null` for an infinite and an absent number.
        let mut canonical = changes.clone();
        canonical.avoid.sort_unstable_by_key(|kind| kind.0.name());
        canonical.avoid.dedup();
        sort_unique(&mut canonical.close_way);
        sort_unique(&mut canonical.close_street);
        let mut areas =
            Vec::from_iter(canonical.avoid_area.drain(..).map(|area| format!("{area:?}")));
        sort_unique(&mut areas);
        Self { key: format!("{map_index} {canonical:?} {areas:?}").into(), map_index, changes }
    }
}

fn sort_unique<T: Ord>(items: &mut Vec<T>) {
    items.sort_unstable();
    items.dedup();
}
