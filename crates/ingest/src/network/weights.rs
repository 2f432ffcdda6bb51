//! The initial weights of a network: those of the built-in profile, or those that the input gives.

use wayline_costing::Profile;
use wayline_costing::weighting::{Weighting, WeightingError, compute_duration};
use wayline_graph::{
    Access, AttributesId, Centiseconds, Cost, DirectionalAttributes, EdgeId, EdgeWeight, Metadata,
    Mode, Monitor, Network, SearchGraph, TooLarge, TurnWeight, TurnWeights, Weights,
};

use super::way_kinds::WayKinds;
use crate::IngestError;

/// Returns the weights that the built-in profile derives from the tags of `network`.
pub fn compute_built_in_weights(
    network: &Network<'_>,
    monitor: &Monitor,
) -> Result<Weights<'static>, IngestError> {
    let Metadata { mode, metric, .. } = network.metadata;
    let (profile, rtree) = (&Profile::for_mode(mode), &Default::default());
    let (vehicle_overrides, interrupt) = (Default::default(), &monitor.interrupt);
    match (Weighting { network, rtree, profile, vehicle_overrides, metric, interrupt })
        .compute_weights()
    {
        Ok((weights, _)) => Ok(weights),
        Err(WeightingError::TooLarge(cause)) => Err(cause.into()),
        Err(WeightingError::Interrupted(cause)) => Err(cause.into()),
        Err(WeightingError::Invalid(message)) => Err(IngestError::Settings(message)),
    }
}

/// Returns the weights that the fields of a line layer give.
pub fn compute_line_weights(
    network: &Network<'_>,
    kinds: &WayKinds,
) -> Result<Weights<'static>, TooLarge> {
    let roads = &network.roads;
    let compute_weight = |edge: EdgeId| {
        let directions = kinds.get_properties(roads, edge).directions;
        EdgeWeight {
            durations: directions
                .map(|direction| compute_duration(roads.edges[edge].length, direction.speed_kmh())),
            attributes: get_base_attributes_id(
                directions.map(|direction| direction.access != Access::Closed),
            ),
        }
    };
    let edges = roads.iter_edge_ids().map(compute_weight).collect();
    let turns = create_free_turns(&network.search)?;
    Ok(Weights { turns, ..create_base_weights(network.metadata.mode, edges) })
}

/// Returns the id, in [`create_base_weights`], of the attributes with these open directions.
pub fn get_base_attributes_id([forward, backward]: [bool; 2]) -> AttributesId {
    AttributesId(u32::from(forward) | u32::from(backward) << 1)
}

/// Returns the weights of a custom network, whose roads differ only in `edges`, without turns.
pub fn create_base_weights(mode: Mode, edges: Vec<EdgeWeight>) -> Weights<'static> {
    let create_attributes = |open_mask: u32| {
        [1, 2].map(|bit| {
            DirectionalAttributes::with_access(if open_mask & bit != 0 {
                Access::Open
            } else {
                Access::Closed
            })
        })
    };
    Weights {
        edges: edges.into(),
        attributes: (0..4).map(create_attributes).collect(),
        profile_json: Profile::for_mode(mode).to_json().into_bytes().into(),
        ..Weights::default()
    }
}

/// Returns the turns of a custom network, which have no cost.
pub fn create_free_turns(search: &SearchGraph<'_>) -> Result<TurnWeights<'static>, TooLarge> {
    let free_turn = TurnWeight { cost: Cost::ZERO, delay: Centiseconds::ZERO, penalty: Cost::ZERO };
    TurnWeights::new(search, |tail, turns| {
        search.heads.iter_list(tail).for_each(|_| turns.push(free_turn))
    })
}
