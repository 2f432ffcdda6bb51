//! The profiles that are compiled in, which all others adjust.

use wayline_graph::{Mode, Size};

use crate::delays::Delays;
use crate::modes::{ClassTable, bike, car, foot};

/// The defaults of a built-in profile.
#[derive(Debug, PartialEq)]
pub struct Base {
    pub name: &'static str,
    pub mode: Mode,
    pub classes: ClassTable,
    pub delays: Delays,
    pub size: Size,
}

impl Base {
    pub const ALL: &[&Self] = &[&Self::CAR, &Self::TRUCK, &Self::BIKE, &Self::FOOT];

    /// A compact car.
    pub const CAR: Self = Self {
        name: "car",
        mode: Mode::Car,
        classes: car::CLASS_DEFAULTS,
        delays: Delays::CAR,
        size: create_size([150, 180, 450], 1_500),
    };
    /// The largest standard semi-trailer truck in Europe.
    pub const TRUCK: Self = Self {
        name: "truck",
        mode: Mode::Car,
        classes: car::TRUCK_CLASS_DEFAULTS,
        delays: Delays::TRUCK,
        size: create_size([400, 255, 1_650], 40_000),
    };
    pub const BIKE: Self = Self {
        name: "bike",
        mode: Mode::Bike,
        classes: bike::CLASS_DEFAULTS,
        delays: Delays::BIKE,
        size: create_size([0; 3], 0),
    };
    pub const FOOT: Self = Self {
        name: "foot",
        mode: Mode::Foot,
        classes: foot::CLASS_DEFAULTS,
        delays: Delays::FOOT,
        size: create_size([0; 3], 0),
    };
}

const fn create_size([height_cm, width_cm, length_cm]: [u32; 3], weight_kg: u32) -> Size {
    Size { height_cm, width_cm, length_cm, weight_kg, axle_load_kg: 0 }
}
