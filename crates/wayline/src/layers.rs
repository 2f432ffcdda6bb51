//! The parts of a map that a derived router replaces. It borrows the rest from its root: the router
//! that opened or built the map.
//!
//! Each large part is shared separately, so a router keeps alive only the parts that it uses, however
//! many routers it was derived through.

use std::sync::Arc;

use wayline_graph::hierarchy::Hierarchy;
use wayline_graph::{CurrentSpeeds, EdgeCurves, Map, Metadata, Overlay, Recomputed, Weights};
use wayline_query::timed::LiveSpeeds;

use crate::Router;

/// The replaced parts. `None` means the root's.
#[derive(Clone)]
pub struct Layers {
    pub root: Router,
    pub metadata: Metadata,
    pub weights: Option<Arc<Weights<'static>>>,
    pub overlay: Option<Arc<Overlay<'static>>>,
    pub speeds: Option<Arc<CurrentSpeeds<'static>>>,
    pub live_speeds: Option<Arc<LiveSpeeds>>,
    pub weekly_speeds: Option<Arc<EdgeCurves<'static>>>,
    /// It is empty if no contraction hierarchy has the current costs.
    pub hierarchy: Option<Arc<Hierarchy<'static>>>,
    pub recomputed: Recomputed,
}

self_cell::self_cell! {
    /// A map that borrows from its layers.
    pub struct DerivedMap {
        owner: Layers,
        #[covariant]
        dependent: Map,
    }
}

impl Layers {
    /// Returns layers that replace nothing of `root`.
    pub fn from_root(root: &Router) -> Self {
        Self {
            root: root.clone(),
            metadata: root.map().network.metadata.clone(),
            weights: None,
            overlay: None,
            speeds: None,
            live_speeds: None,
            weekly_speeds: None,
            hierarchy: None,
            recomputed: Recomputed::default(),
        }
    }

    /// Returns the size of the overlay, weights and speeds that are not shared with `parent`.
    pub fn count_unshared_bytes(&self, parent: Option<&Self>) -> usize {
        fn get_unshared<'a, T>(
            part: &'a Option<Arc<T>>,
            parent: Option<&Option<Arc<T>>>,
        ) -> Option<&'a T> {
            let parent = parent.and_then(Option::as_ref);
            part.as_ref()
                .filter(|part| parent.is_none_or(|parent| !Arc::ptr_eq(part, parent)))
                .map(Arc::as_ref)
        }
        self.overlay.as_deref().map_or(0, Overlay::size_bytes)
            + get_unshared(&self.weekly_speeds, parent.map(|parent| &parent.weekly_speeds))
                .map_or(0, EdgeCurves::size_bytes)
            + get_unshared(&self.weights, parent.map(|parent| &parent.weights))
                .map_or(0, Weights::size_bytes)
            + get_unshared(&self.speeds, parent.map(|parent| &parent.speeds))
                .map_or(0, CurrentSpeeds::size_bytes)
    }

    /// Returns the root's map with these layers in place.
    pub fn to_map(&self) -> Map<'_> {
        let root = self.root.map();
        let mut map = Map { recomputed: self.recomputed.clone(), ..root.to_borrowed() };
        let network = &mut map.network;
        network.metadata = self.metadata.clone();
        if let Some(overlay) = &self.overlay {
            network.overlay = overlay.to_borrowed();
        }
        if let Some(speeds) = &self.weekly_speeds {
            network.weekly_speeds = Some(speeds.to_borrowed());
        }
        if let Some(weights) = &self.weights {
            network.base_weights = root.network.get_base_weights().map(Weights::to_borrowed);
            network.weights = weights.to_borrowed();
        }
        if let Some(speeds) = &self.speeds {
            network.speeds = speeds.to_borrowed();
        }
        if let Some(hierarchy) = &self.hierarchy {
            map.index.hierarchy = hierarchy.to_borrowed();
        }
        map
    }
}
