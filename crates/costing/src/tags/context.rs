//! The traveller and the date for which tags are interpreted.

use wayline_graph::{LimitKind, Mode, Vehicle};

/// What the meaning of a tag depends on, besides the other tags.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Context {
    /// The mode of travel.
    pub mode: Mode,
    /// The vehicle. It is the default unless `mode` is [`Mode::Car`].
    pub vehicle: Vehicle,
    /// The time of the data in seconds since the Unix epoch. Without it, no condition expires.
    pub timestamp: Option<i64>,
}

impl Context {
    /// Returns the context of `mode` with a vehicle that fits every road, and no timestamp.
    pub fn new(mode: Mode) -> Self {
        Self { mode, vehicle: Vehicle::default(), timestamp: None }
    }

    /// Yields the context of `mode` with no size and, for cars, that of the largest vehicle.
    pub fn list_smallest_and_largest(mode: Mode) -> impl Iterator<Item = Self> + Clone {
        let [metres, tonnes] = [Vehicle::MAX_METRES, Vehicle::MAX_TONNES].map(Some);
        let vehicle = Vehicle::new([metres, metres, metres, tonnes, tonnes], true);
        let largest = (mode == Mode::Car).then(|| Self { vehicle, ..Self::new(mode) });
        [Self::new(mode)].into_iter().chain(largest)
    }

    /// Returns this context for `mode`, with a vehicle that fits every road.
    pub(crate) fn to_unlimited(self, mode: Mode) -> Self {
        Self { timestamp: self.timestamp, ..Self::new(mode) }
    }

    /// Returns the vehicle's value for a limit of `kind`, in centimetres or kilograms. It is 0 for a
    /// kind that has no value, such as a ban.
    pub(crate) fn get_vehicle_size(&self, kind: LimitKind) -> u32 {
        let size = self.vehicle.size;
        match kind {
            LimitKind::Height => size.height_cm,
            LimitKind::Width => size.width_cm,
            LimitKind::Length => size.length_cm,
            LimitKind::Weight => size.weight_kg,
            LimitKind::AxleLoad => size.estimate_axle_load_kg(),
            _ => 0,
        }
    }

    /// Returns the access keys that name this traveller, the most specific first.
    pub(crate) fn get_access_keys(&self) -> &'static [&'static str] {
        match self.mode {
            Mode::Car if self.vehicle.is_heavy() => &["hgv", "motor_vehicle", "vehicle", "access"],
            Mode::Car => &["motorcar", "motor_vehicle", "vehicle", "access"],
            Mode::Bike => &["bicycle", "vehicle", "access"],
            Mode::Foot => &["foot", "access"],
        }
    }
}
