//! Computes the [`Weights`] of a network from its stored tags, a profile, a vehicle and a metric.
//!
//! | module | job |
//! |---|---|
//! | `check` | rejects a profile that needs data which the map lacks |
//! | `unmatched` | describes the rules that match nothing |
//! | `rules` | finds the rules that apply to a set of tags |
//! | `evaluation` | evaluates the profile once for each distinct kind of edge |
//! | `edges` | expands those results over all edges, with their slopes and inner nodes |
//! | `conditional_turns` | finds the turn restrictions that bind the vehicle |
//! | `restricted_areas`, `turns` | derive the weights of turns from those of edges |
//! | `time_terms`, `conditions` | evaluate the edges and turns that depend on the time, for each state of their terms |

mod check;
mod conditional_turns;
mod conditions;
mod edges;
mod evaluation;
mod restricted_areas;
mod rules;
mod time_terms;
mod turns;
mod unmatched;

use wayline_graph::area::{AreaError, AreaSearch, collect_sides};
use wayline_graph::rtree::RTree;
use wayline_graph::{
    BitSet, Interrupt, Interrupted, Limit, Metric, NamedAreas, Network, Source, TooLarge,
    TurnWeight, Vehicle, Weights,
};

pub use check::{check_key, check_profile};
pub use edges::compute_duration;
pub use rules::RuleIndex;
pub use time_terms::count_time_conditions;
pub use unmatched::describe_unmatched_rules;

use crate::profile::Profile;
use crate::tags::Context;
pub use crate::values::{Value, get_edge_value};

/// The top speed of a heavy goods vehicle whose profile sets none: that of its speed limiter.
const HGV_TOP_SPEED_KMH: f64 = 90.0;

/// The reason that weights cannot be computed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum WeightingError {
    /// An area of the profile is invalid or too complex.
    #[error("{0}")]
    Invalid(String),
    /// The weights do not fit the file format.
    #[error(transparent)]
    TooLarge(#[from] TooLarge),
    /// The deadline passed, or the call was cancelled.
    #[error(transparent)]
    Interrupted(#[from] Interrupted),
}

/// The inputs from which weights are computed, at build time and at query time alike.
#[derive(Clone, Copy)]
pub struct Weighting<'a> {
    /// The roads and the search graph. Its current weights only save work.
    /// Its base weights, if it has those, take the place of tags.
    pub network: &'a Network<'a>,
    /// The spatial index of the roads, which only a profile with areas needs.
    pub rtree: &'a RTree<'a>,
    /// A profile that passes [`check_profile`].
    pub profile: &'a Profile,
    /// The values that replace those of the profile's vehicle.
    pub vehicle_overrides: Vehicle,
    /// The quantity that routes minimise.
    pub metric: Metric,
    /// The deadline and the cancel flag.
    pub interrupt: &'a Interrupt,
}

impl Weighting<'_> {
    /// Returns the weights, and the indices of the rules that match no road. Runs in the current
    /// rayon pool.
    pub fn compute_weights(&self) -> Result<(Weights<'static>, Vec<usize>), WeightingError> {
        let (profile, vehicle) = (self.profile, self.get_context().vehicle);
        // Base weights have only durations, from which the delays of nodes cannot be separated.
        let has_limiter = vehicle.is_heavy() && self.network.get_base_weights().is_none();
        let mut weights = Weights {
            // A second is 100 cost units, and a kilometre 10,000 decimetres.
            cost_per_decimetre: profile.distance_cost_s_per_km / 100.0,
            max_speed_kmh: profile.max_speed_kmh.or(has_limiter.then_some(HGV_TOP_SPEED_KMH)),
            vehicle_overrides: self.vehicle_overrides,
            vehicle,
            profile_json: profile.to_json().into_bytes().into(),
            areas: self.find_area_edges()?,
            ..Weights::default()
        };
        let unmatched_rules = edges::set_edge_weights(self, &mut weights)?;
        self.interrupt.check()?;
        turns::set_turn_weights(self, &mut weights)?;
        weights.has_limits = weights.turns.table.contains(&TurnWeight::LIMITED)
            || weights.attributes.as_flattened().iter().any(|edge| edge.limit != Limit::NONE);
        Ok((weights, unmatched_rules))
    }

    fn get_context(&self) -> Context {
        let Network { metadata, timestamp, .. } = self.network;
        // The properties of a line layer are not OSM tags, and set no limits.
        let vehicle = match metadata.source {
            Source::Osm => self.vehicle_overrides.or(self.profile.get_vehicle()),
            _ => Vehicle::default(),
        };
        Context { mode: metadata.mode, vehicle, timestamp: *timestamp }
    }

    fn find_area_edges(&self) -> Result<NamedAreas<'static>, WeightingError> {
        let mut search = AreaSearch::new(&self.network.roads, self.rtree, self.interrupt);
        let mut areas = Vec::new();
        for area in &self.profile.areas {
            let mut edges = BitSet::default();
            search.start_union();
            let result = area.polygons.iter().try_for_each(|polygon| {
                search.visit_edges(&collect_sides(polygon)?, |edge| edges.insert(edge)).map(drop)
            });
            result.map_err(|error| match error {
                AreaError::Interrupted(cause) => cause.into(),
                AreaError::Invalid(cause) => {
                    WeightingError::Invalid(format!("the profile's area {:?} {cause}", area.name))
                }
            })?;
            areas.push((area.name.as_str(), edges));
        }
        Ok(NamedAreas::new(&areas)?)
    }
}

/// Returns the profile of the weights of `network`. If format 1 did not store it, the base weights
/// include its effects.
pub fn parse_current_profile(network: &Network<'_>) -> Result<Profile, String> {
    match String::from_utf8_lossy(&network.weights.profile_json) {
        json if json.is_empty() => Ok(Profile::for_mode(network.metadata.mode)),
        json => {
            Profile::from_json(&network.metadata.profile, &json).map_err(|error| error.to_string())
        }
    }
}
