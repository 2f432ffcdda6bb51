//! Routers with another profile or metric than the map was built with.

use std::sync::Arc;

use wayline_costing::Profile;
use wayline_costing::weighting::{
    Weighting, WeightingError, check_profile, describe_unmatched_rules, parse_current_profile,
};
use wayline_graph::rtree::RTree;
use wayline_graph::{
    CurrentSpeeds, Interrupt, Metadata, Metric, Network, Recomputed, Source, Vehicle, Weights,
    get_metric_scale,
};
use wayline_query::changes::{self, ChangeError, Unmatched, UnmatchedRule};

use crate::Router;
use crate::layers::Layers;
use crate::metric::LazyMetric;

impl Router {
    /// Returns a router that uses `profile`, which must be for the map's mode of travel. It replaces
    /// the current profile, and keeps the metric and any changes. `self` is not modified.
    ///
    /// The routes are those of a map that was built with `profile`. [`Self::unmatched`] lists the
    /// rules that match no road.
    ///
    /// ```
    /// # use wayline::{BuildOptions, Profile, Router};
    /// # let router = Router::build(["../../data/helsinki.osm.pbf"], &BuildOptions::default())?;
    /// let json = r#"{"base": "car", "rules": [{"when": {"surface": "sett"}, "cost_factor": 3}]}"#;
    /// let smooth = router.with_profile(&Profile::from_json("smooth", json)?)?;
    /// let (from, to) = ((24.9384, 60.1699), (24.9520, 60.1741));
    /// assert!(smooth.route(from, to)?.cost >= router.route(from, to)?.cost);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn with_profile(&self, profile: &Profile) -> Result<Self, ChangeError> {
        self.with_profile_until(Some(profile), None, &Interrupt::default())
    }

    /// Returns a router whose routes minimise `metric`, with the same profile and changes.
    pub fn with_metric(&self, metric: Metric) -> Result<Self, ChangeError> {
        self.with_profile_until(None, Some(metric), &Interrupt::default())
    }

    /// Sets the `profile`, the `metric` or both, in one pass over the map. Fails with
    /// [`ChangeError::Interrupted`] once the deadline of `interrupt` has passed or its flag is set.
    pub fn with_profile_until(
        &self,
        profile: Option<&Profile>,
        metric: Option<Metric>,
        interrupt: &Interrupt,
    ) -> Result<Self, ChangeError> {
        let Network { metadata, weights, .. } = &self.map().network;
        let metric = metric.unwrap_or(metadata.metric);
        let is_current = |profile: &Profile| profile.to_json().as_bytes() == &*weights.profile_json;
        if metric == metadata.metric && profile.is_none_or(is_current) {
            return Ok(profile
                .map_or_else(|| self.clone(), |profile| self.with_profile_name(profile.name())));
        }

        let (mut layers, unmatched) =
            self.reweight(profile, metric, weights.vehicle_overrides, interrupt)?;
        layers.hierarchy = Some(Arc::default());
        Ok(self.derive(layers, Some(LazyMetric::default()), unmatched))
    }

    /// Returns this router's layers with new weights. Their hierarchy is still the old one.
    pub(crate) fn reweight(
        &self,
        profile: Option<&Profile>,
        metric: Metric,
        vehicle_overrides: Vehicle,
        interrupt: &Interrupt,
    ) -> Result<(Layers, Unmatched), ChangeError> {
        let applied = self.run_query(|map| {
            apply_profile(
                &map.network,
                &map.index.rtree,
                profile,
                metric,
                vehicle_overrides,
                interrupt,
            )
        })?;
        let small_component_edges = if applied.has_same_open_edges {
            self.map().recomputed.small_component_edges.clone()
        } else {
            Some(Arc::default())
        };
        let layers = Layers {
            metadata: applied.metadata,
            weights: Some(Arc::new(applied.weights)),
            speeds: Some(Arc::new(applied.speeds)),
            recomputed: Recomputed {
                small_component_edges,
                main_vertices: Some(Arc::default()),
                min_cost_per_m: Some(Arc::default()),
            },
            ..self.clone_layers()
        };
        Ok((layers, applied.unmatched))
    }
}

/// The parts of a network that a profile, a vehicle and a metric determine.
pub(crate) struct AppliedProfile {
    pub metadata: Metadata,
    pub weights: Weights<'static>,
    pub speeds: CurrentSpeeds<'static>,
    pub unmatched: Unmatched,
    pub has_same_open_edges: bool,
}

/// Applies `metric`, `vehicle_overrides`, and `new_profile` or else the current one, to `network`.
/// Builds use this too, so a profile has the same effect whenever it is applied.
pub(crate) fn apply_profile(
    network: &Network<'_>,
    rtree: &RTree<'_>,
    new_profile: Option<&Profile>,
    metric: Metric,
    vehicle_overrides: Vehicle,
    interrupt: &Interrupt,
) -> Result<AppliedProfile, ChangeError> {
    let profile = &match new_profile {
        Some(profile) => check_profile(network, profile)
            .map(|()| profile.clone())
            .map_err(ChangeError::Invalid)?,
        None => parse_current_profile(network).map_err(ChangeError::Invalid)?,
    };
    if metric == Metric::Weight || network.metadata.source == Source::Edges {
        let message =
            "an edge list always minimises its weights, and no other map has any; omit `metric`";
        return Err(ChangeError::Invalid(message.into()));
    }
    let weighting = Weighting { network, rtree, profile, vehicle_overrides, metric, interrupt };
    let (mut weights, unmatched_rules) =
        weighting.compute_weights().map_err(|error| match error {
            WeightingError::Interrupted(cause) => cause.into(),
            error => ChangeError::Invalid(error.to_string()),
        })?;
    if new_profile.is_none() && network.weights.profile_json.is_empty() {
        // The weights still include a profile that format 1 did not store.
        weights.profile_json = <_>::default();
    }
    if weights.unusable_edges.len() == network.roads.edges.len() {
        let name = profile.name();
        return Err(ChangeError::Invalid(format!(
            "the profile {name} closes every road of the map; check its rules and [access]"
        )));
    }

    let metadata = Metadata {
        profile: new_profile.map_or(&*network.metadata.profile, Profile::name).into(),
        metric,
        scale: get_metric_scale(metric),
        ..network.metadata
    };
    let reweighted = Network {
        metadata: metadata.clone(),
        weights: weights.to_borrowed(),
        ..network.to_borrowed()
    };
    let speeds = changes::reapply_speeds(&reweighted, interrupt)?;
    drop(reweighted);

    let mut unmatched = Unmatched::default();
    let messages = describe_unmatched_rules(network, profile, &unmatched_rules, interrupt)?;
    unmatched
        .rules
        .extend(messages.into_iter().map(|(index, message)| UnmatchedRule { index, message }));
    // Node rules can close turns.
    let has_same_open_edges = weights.has_same_open_edges(&network.weights)
        && (new_profile.is_none()
            || !profile.has_node_rules()
                && parse_current_profile(network).is_ok_and(|current| !current.has_node_rules()));
    Ok(AppliedProfile { metadata, weights, speeds, unmatched, has_same_open_edges })
}
