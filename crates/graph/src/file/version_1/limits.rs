//! The vehicle limits of format 1, and the vehicle that a file may have stored.

use bytemuck::{Pod, Zeroable};

use crate::{
    Access, AttributesId, DirectionalAttributes, JunctionId, JunctionLimit, Limit, LimitKind,
    Network, Size, TooLarge, TurnWeight, TurnWeights, Vehicle, Weights,
};

/// The limits of a road, or the size of a vehicle. Zero means unlimited, or unknown.
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct LimitsRecord {
    weight_kg: u32,
    height_width_length_cm: [u16; 3],
    hgv_access: u16,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct JunctionLimitsRecord {
    pub junction: JunctionId,
    pub limits: LimitsRecord,
}

impl LimitsRecord {
    pub fn is_empty(self) -> bool {
        self == Self::zeroed()
    }

    /// Returns the tags that imply these limits, with `suffix` appended to each key.
    pub fn to_tags(self, suffix: &str) -> Vec<[String; 2]> {
        let keys = ["maxheight", "maxwidth", "maxlength", "maxweight"].into_iter();
        let sizes = keys.zip(["cm", "cm", "cm", "kg"]).zip(self.list_sizes());
        let tags = sizes
            .filter(|&(_, (_, value))| value > 0)
            .map(|((key, unit), (_, value))| [format!("{key}{suffix}"), format!("{value} {unit}")]);
        let hgv_tag = [format!("hgv{suffix}"), self.get_hgv_access().name().into()];
        tags.chain((self.hgv_access > 0).then_some(hgv_tag)).collect()
    }

    fn list_sizes(self) -> [(LimitKind, u32); 4] {
        use LimitKind::*;
        let [height, width, length] = self.height_width_length_cm.map(u32::from);
        [(Height, height), (Width, width), (Length, length), (Weight, self.weight_kg)]
    }

    fn get_hgv_access(self) -> Access {
        Access::from_byte(self.hgv_access as u8)
    }

    fn to_vehicle(self) -> Vehicle {
        let [height_cm, width_cm, length_cm, weight_kg] = self.list_sizes().map(|(_, value)| value);
        let size = Size { height_cm, width_cm, length_cm, weight_kg, axle_load_kg: 0 };
        Vehicle { size, has_hazmat: 0 }
    }

    /// Returns the access of `vehicle` under these limits, and the limit that closes the road.
    fn check_vehicle(self, vehicle: Self) -> (Access, Limit) {
        let mut sizes = self.list_sizes().into_iter().zip(vehicle.list_sizes());
        let exceeded = sizes.find(|&((_, limit), (_, value))| (1..value).contains(&limit));
        match (exceeded, self.get_hgv_access()) {
            (Some(((kind, limit), _)), _) => (Access::Closed, Limit::new(kind, limit)),
            _ if !vehicle.to_vehicle().is_heavy() => (Access::Open, Limit::NONE),
            (None, Access::Closed) => (Access::Closed, Limit::new(LimitKind::Access, 0)),
            (None, access) => (access, Limit::NONE),
        }
    }
}

/// Returns the weights of `network` for `vehicle`, with exactly the costs that format 1 gave it.
/// `edge_limits` has an item for each pair of attributes.
pub fn apply_vehicle<'a>(
    network: &Network<'a>,
    vehicle: LimitsRecord,
    edge_limits: impl Iterator<Item = [LimitsRecord; 2]>,
    junction_limits: &[JunctionLimitsRecord],
) -> Result<Weights<'a>, TooLarge> {
    let Network { roads, search, weights: base, .. } = network;
    let mut weights = Weights { has_limits: true, ..base.clone() };
    (weights.vehicle, weights.vehicle_overrides) = (vehicle.to_vehicle(), vehicle.to_vehicle());
    let restrict = |attributes: DirectionalAttributes, limits: LimitsRecord| match limits
        .check_vehicle(vehicle)
    {
        (access, limit) if access > attributes.access() => {
            DirectionalAttributes { access: access as u8, limit, ..attributes }
        }
        _ => attributes,
    };
    weights.attributes = ((0..).map(AttributesId).zip(edge_limits))
        .map(|(id, limits)| [0, 1].map(|side| restrict(base.attributes[id][side], limits[side])))
        .collect();
    weights.junction_limits = (junction_limits.iter())
        .map(|record| (record.junction, record.limits.check_vehicle(vehicle).1))
        .filter(|&(_, limit)| limit != Limit::NONE)
        .map(|(junction, limit)| JunctionLimit { junction, limit })
        .collect();

    let get_node_access = |junction| {
        let index = junction_limits.binary_search_by_key(&junction, |record| record.junction);
        index.map_or(Access::Open, |index| junction_limits[index].limits.check_vehicle(vehicle).0)
    };
    weights.turns = TurnWeights::new(search, |tail, turns| {
        for (arc, head) in search.iter_outgoing_arcs(tail) {
            let [edge, next] = [tail, head].map(|vertex| search.get_edge(vertex));
            let [access, mut next_access] =
                [edge, next].map(|edge| weights.get_attributes(edge).access());
            if next != edge.reversed() {
                next_access = next_access.max(get_node_access(roads.get_end(edge)));
            }
            let mut turn = *base.turns.get(arc);
            if access.max(next_access) == Access::Closed {
                turn = TurnWeight::LIMITED;
            } else if next_access > base.get_attributes(next).access() {
                let penalty = access.get_entry_penalty(next_access);
                (turn.cost, turn.penalty) = (turn.cost + penalty, turn.penalty + penalty);
            }
            turns.push(turn);
        }
    })?;
    Ok(weights)
}
