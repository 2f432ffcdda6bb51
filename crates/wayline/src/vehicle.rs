//! The weights of a router for another vehicle.
//!
//! They take a pass over the map, and callers often give the same vehicle with each query, so a
//! router keeps those of the last one.

use std::sync::{Arc, Mutex};

use wayline_graph::{BitSet, CurrentSpeeds, DirectedEdge, Interrupt, Recomputed, Vehicle, Weights};

use crate::layers::Layers;
use crate::{ChangeError, Router};

/// The layers that depend on the vehicle. Unlike [`Layers`], they have no reference to the root
/// router, which can therefore own them.
pub struct VehicleLayers {
    overrides: Vehicle,
    weights: Option<Arc<Weights<'static>>>,
    speeds: Option<Arc<CurrentSpeeds<'static>>>,
    recomputed: Recomputed,
    /// The edges whose costs differ from those of the router that they were computed for.
    pub changed_edges: BitSet<'static, DirectedEdge>,
}

impl VehicleLayers {
    /// Returns `layers` with these in place.
    pub fn apply(&self, layers: Layers) -> Layers {
        Layers {
            weights: self.weights.clone(),
            speeds: self.speeds.clone(),
            recomputed: self.recomputed.clone(),
            ..layers
        }
    }
}

/// It is only ever locked with `try_lock`, because a forked process may inherit it locked.
pub type VehicleCache = Mutex<Option<Arc<VehicleLayers>>>;

impl Router {
    /// Returns this router's layers for its profile's vehicle with `overrides`.
    pub(crate) fn get_vehicle_layers(
        &self,
        overrides: Vehicle,
        interrupt: &Interrupt,
    ) -> Result<Arc<VehicleLayers>, ChangeError> {
        let cached = self.0.last_vehicle.try_lock().ok().and_then(|cache| cache.clone());
        if let Some(cached) = cached.filter(|cached| cached.overrides == overrides) {
            return Ok(cached);
        }
        let metric = self.map().network.metadata.metric;
        let (layers, _) = self.reweight(None, metric, overrides, interrupt)?;
        let changed_edges = self.run_query(|map| {
            Ok::<_, ChangeError>(map.network.find_changed_edges(&layers.to_map().network))
        })?;
        let Layers { weights, speeds, recomputed, .. } = layers;
        let result =
            Arc::new(VehicleLayers { overrides, weights, speeds, recomputed, changed_edges });
        if let Ok(mut cache) = self.0.last_vehicle.try_lock() {
            *cache = Some(result.clone());
        }
        Ok(result)
    }
}
