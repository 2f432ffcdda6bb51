//! Routers with changes.

use std::sync::Arc;

use wayline_graph::hierarchy::Hierarchy;
use wayline_graph::{Interrupt, Monitor};
use wayline_prep::PrepError;
use wayline_query::changes::{self, AppliedChanges, ChangeError, Changes, Unmatched};

use crate::Router;
use crate::layers::Layers;
use crate::metric::LazyMetric;

impl Router {
    /// Returns a router with `changes` applied in addition to any existing ones. `self` is not
    /// modified.
    ///
    /// The new router shares the map, and is as cheap to clone. Its results are exact, and its
    /// queries nearly as fast: the first one [prepares](Self::prepare) it.
    ///
    /// ```
    /// # use wayline::{Avoid, BuildOptions, Changes, Router};
    /// # let router = Router::build(["../../data/helsinki.osm.pbf"], &BuildOptions::default())?;
    /// let (from, to) = ((24.9384, 60.1699), (24.9520, 60.1741));
    /// let changes = Changes::default().close_street("Kaisaniemenkatu").avoid(Avoid::Unpaved).height_m(3.8);
    /// let detour = router.with_changes(&changes)?.route(from, to)?;
    /// assert!(detour.cost > router.route(from, to)?.cost);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn with_changes(&self, changes: &Changes) -> Result<Self, ChangeError> {
        self.with_changes_until(changes, &Interrupt::default())
    }

    /// Like [`Self::with_changes`], but fails with [`ChangeError::Interrupted`] once the deadline
    /// of `interrupt` has passed or its flag is set.
    pub fn with_changes_until(
        &self,
        changes: &Changes,
        interrupt: &Interrupt,
    ) -> Result<Self, ChangeError> {
        let network = &self.map().network;
        let vehicle = changes::resolve_vehicle(network, changes)?;
        let vehicle_layers = (vehicle != network.weights.vehicle_overrides)
            .then(|| self.get_vehicle_layers(vehicle, interrupt))
            .transpose()?;
        let mut layers = self.clone_layers();
        if let Some(vehicle_layers) = &vehicle_layers {
            layers = vehicle_layers.apply(layers);
        }
        let AppliedChanges { overlay, speeds, live_speeds, weekly_speeds, dirty_edges, unmatched } =
            self.run_query(|map| {
                let Some(vehicle_layers) = &vehicle_layers else {
                    return changes::apply_changes(map, changes, interrupt);
                };
                let mut applied = changes::apply_changes(&layers.to_map(), changes, interrupt)?;
                applied.dirty_edges.insert_all(&vehicle_layers.changed_edges);
                Ok(applied)
            })?;
        layers.overlay = Some(Arc::new(overlay));
        layers.weekly_speeds = weekly_speeds.map(Arc::new).or(layers.weekly_speeds);
        if let Some(mut live_speeds) = live_speeds {
            layers
                .live_speeds
                .iter()
                .for_each(|earlier| live_speeds.edges.insert_all(&earlier.edges));
            layers.live_speeds = Some(Arc::new(live_speeds));
        }
        if let Some(speeds) = speeds {
            layers.speeds = Some(Arc::new(speeds));
            layers.recomputed.min_cost_per_m = Some(Arc::default());
        }
        let metric = (!dirty_edges.is_empty()).then(|| LazyMetric::derive_from(self, dirty_edges));
        if metric.is_some() {
            layers.hierarchy = Some(Arc::default());
        }
        Ok(self.derive(layers, metric, unmatched))
    }

    /// Returns, for each of `routers`, the subset of `changes` to pass to its
    /// [`Self::with_changes`].
    ///
    /// Closures and areas apply to every map, and are errors only if they are valid for none.
    /// Avoided road kinds apply to all OSM maps, and vehicle dimensions to OSM car maps. Speeds
    /// apply to all maps if these share one mode of travel, and otherwise to the car maps; if there
    /// is no car map, they are an error.
    pub fn distribute_changes(
        routers: &[Self],
        changes: &Changes,
    ) -> Result<Vec<Changes>, ChangeError> {
        let maps = Vec::from_iter(routers.iter().map(Self::map));
        let distribute = || changes::distribute_changes(&maps, changes);
        // `catch_corruption` of any unverified map catches corruption in all of them.
        maps.iter()
            .find(|map| map.is_unchecked)
            .map_or_else(distribute, |map| map.catch_corruption(distribute))
    }

    /// Returns the speeds and areas of the last [`Self::with_changes`] call, or the rules of the
    /// last [`Self::with_profile`] call, that matched no road.
    pub fn unmatched(&self) -> &Unmatched {
        &self.0.unmatched
    }

    /// Whether the map's contraction hierarchy lacks this router's changes or profile.
    pub(crate) fn is_contractible(&self) -> bool {
        !self.map().index.hierarchy.exists() && self.get_root().map().index.hierarchy.exists()
    }

    /// Returns a router whose hierarchy includes the changes, or a clone if this one's does.
    pub(crate) fn contract_changes(&self, monitor: &Monitor) -> Result<Self, PrepError> {
        if !self.is_contractible() {
            return Ok(self.clone());
        }
        // The stored contraction order suits the stored profile, and may be very bad for another.
        let has_stored_profile =
            self.0.storage.get_layers().is_none_or(|layers| layers.weights.is_none());
        self.add_hierarchy(
            has_stored_profile.then_some(&self.get_root().map().index.hierarchy),
            monitor,
        )
    }

    /// Returns a router with at least the hierarchies of `kind`, or by default those of its map.
    #[cfg(feature = "build")]
    pub(crate) fn with_index(
        &self,
        kind: Option<crate::IndexKind>,
        monitor: &Monitor,
    ) -> Result<Self, PrepError> {
        use crate::IndexKind::{Customizable, Hierarchy};
        match (kind, self.get_root().map().index.get_kind()) {
            (Some(Customizable), _) => Ok(self.clone()),
            (Some(Hierarchy), Some(Customizable)) => self.add_hierarchy(None, monitor),
            _ => self.contract_changes(monitor),
        }
    }

    fn add_hierarchy(
        &self,
        order: Option<&Hierarchy<'_>>,
        monitor: &Monitor,
    ) -> Result<Self, PrepError> {
        let hierarchy = wayline_prep::build_hierarchy(&self.map().network, order, monitor)?;
        Ok(self.derive(
            Layers { hierarchy: Some(Arc::new(hierarchy)), ..self.clone_layers() },
            None,
            self.0.unmatched.clone(),
        ))
    }
}
