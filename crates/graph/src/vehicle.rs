//! The size and cargo of a vehicle, and the limits that roads set on them.

use bytemuck::{Pod, Zeroable};
use strum::VariantArray;

use crate::stored::Record;

/// A vehicle of more than this many kilograms is a heavy goods vehicle.
const HGV_THRESHOLD_KG: u32 = 3_500;
/// The legal maximum load of a driven axle in most of Europe.
const MAX_USUAL_AXLE_LOAD_KG: u32 = 11_500;

/// The dimensions and weights of a vehicle. Zero means unknown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C)]
pub struct Size {
    /// Height in centimetres.
    pub height_cm: u32,
    /// Width in centimetres.
    pub width_cm: u32,
    /// Length in centimetres.
    pub length_cm: u32,
    /// Weight in kilograms.
    pub weight_kg: u32,
    /// The load on one axle, in kilograms.
    pub axle_load_kg: u32,
}

impl Size {
    /// Returns the axle load, or else an estimate from the weight: 64% of it on two axles, and more
    /// axles as the law requires.
    pub fn estimate_axle_load_kg(&self) -> u32 {
        match self.axle_load_kg {
            0 => (self.weight_kg / 25 * 16).min(MAX_USUAL_AXLE_LOAD_KG).max(self.weight_kg / 4),
            axle_load_kg => axle_load_kg,
        }
    }
}

/// The vehicle that routes are for. The default fits every road.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Vehicle {
    /// Its dimensions and weights.
    pub size: Size,
    /// 1 if it carries hazardous materials, and otherwise 0.
    pub has_hazmat: u32,
}

impl Record for Vehicle {}

impl Vehicle {
    /// The maximum dimension: above any road vehicle's, but low enough to reject centimetres.
    pub const MAX_METRES: f64 = 100.0;
    /// The maximum weight, which is low enough to reject kilograms.
    pub const MAX_TONNES: f64 = 1_000.0;

    /// Converts height, width and length in metres, and weight and axle load in tonnes.
    pub fn new(values: [Option<f64>; 5], has_hazmat: bool) -> Self {
        let scales = [100.0, 100.0, 100.0, 1_000.0, 1_000.0];
        // The epsilon stops 3.8 m, which is inexact as a float, from rounding up to 381 cm.
        let size: [u32; 5] = std::array::from_fn(|index| {
            values[index].map_or(0, |value| (value * scales[index] - 1e-6).ceil().max(1.0) as u32)
        });
        Self { size: bytemuck::cast(size), has_hazmat: has_hazmat.into() }
    }

    /// Whether the law for heavy goods vehicles applies to it.
    pub fn is_heavy(&self) -> bool {
        self.size.weight_kg > HGV_THRESHOLD_KG
    }

    /// Returns the greater of each value of the two vehicles.
    pub fn max(self, other: Self) -> Self {
        self.combine(other, u32::max)
    }

    /// Returns this vehicle, with each unknown value taken from `default`.
    pub fn or(self, default: Self) -> Self {
        self.combine(default, |value, default| if value > 0 { value } else { default })
    }

    fn combine(self, other: Self, select: impl Fn(u32, u32) -> u32) -> Self {
        let [values, other_values]: [[u32; 6]; 2] = bytemuck::cast([self, other]);
        let selected: [u32; 6] =
            std::array::from_fn(|index| select(values[index], other_values[index]));
        bytemuck::cast(selected)
    }
}

/// The reason that a road is closed to one vehicle, and open to others.
// Files store a kind as its discriminant, so add new variants last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, VariantArray)]
#[non_exhaustive]
pub enum LimitKind {
    /// A maximum height.
    Height = 1,
    /// A maximum width.
    Width,
    /// A maximum length.
    Length,
    /// A maximum weight.
    Weight,
    /// A maximum axle load.
    AxleLoad,
    /// A ban on hazardous materials.
    Hazmat,
    /// A ban on heavy goods vehicles, or one with a condition on size or weight.
    Access,
    /// A turn restriction for such vehicles.
    Turn,
}

/// The limit that closes a road or a node to a vehicle. The default is none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C)]
pub struct Limit {
    kind: u32,
    /// The maximum in centimetres or kilograms, or 0 if the kind has none.
    pub max_value: u32,
}

impl Limit {
    /// No limit.
    pub const NONE: Self = bytemuck::zeroed();

    /// Returns a limit of `kind`.
    pub fn new(kind: LimitKind, max_value: u32) -> Self {
        Self { kind: kind as u32, max_value }
    }

    /// The kind, or `None` if there is no limit.
    #[inline]
    pub fn kind(self) -> Option<LimitKind> {
        LimitKind::VARIANTS.get((self.kind as usize).wrapping_sub(1)).copied()
    }
}
