//! The size and cargo of a caller's vehicle.

use wayline_graph::{Mode, Network, Vehicle};

use super::ChangeError;

/// The vehicle that a caller describes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct VehicleRequest {
    pub height_m: Option<f64>,
    pub width_m: Option<f64>,
    pub length_m: Option<f64>,
    pub weight_t: Option<f64>,
    pub axle_load_t: Option<f64>,
    pub has_hazmat: bool,
}

impl VehicleRequest {
    /// Converts the values, or fails if one is out of range or `network` lacks its limits.
    pub fn to_vehicle(self, network: &Network<'_>) -> Result<Vehicle, ChangeError> {
        let (metres, tonnes) = (("metres", Vehicle::MAX_METRES), ("tonnes", Vehicle::MAX_TONNES));
        let values = [
            ("height", self.height_m, metres),
            ("width", self.width_m, metres),
            ("length", self.length_m, metres),
            ("weight", self.weight_t, tonnes),
            ("axle load", self.axle_load_t, tonnes),
        ];
        for (name, value, (unit, max_value)) in values {
            if let Some(size) = value.filter(|&size| !(size > 0.0 && size <= max_value)) {
                return Err(ChangeError::Invalid(format!(
                    "the vehicle's {name} is {size:?}; give it in {unit}, above 0 and up to {max_value}"
                )));
            }
        }
        if self != Self::default() && network.metadata.mode != Mode::Car {
            let mode = network.metadata.mode.name();
            return Err(ChangeError::Invalid(format!(
                "a vehicle's size needs a car map, and this is a {mode} map; omit the size"
            )));
        }
        if (self.axle_load_t.is_some() || self.has_hazmat) && network.get_base_weights().is_some() {
            return Err(ChangeError::Invalid(
                "`axle_load` and `hazmat` need tags, and the map is from file format 1, which has few; \
                 build it again from its extract"
                    .into(),
            ));
        }
        Ok(Vehicle::new(values.map(|(_, value, _)| value), self.has_hazmat))
    }
}
