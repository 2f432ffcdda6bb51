//! The speed of a walker or a cyclist on a slope.

use bytemuck::{Pod, Zeroable};

/// The weight of a rider and a bike of 90 kg, in newtons.
const WEIGHT_N: f64 = 90.0 * 9.81;
const ROLLING_RESISTANCE: f64 = 0.006;
/// Half the density of air times a drag area of 0.5 m², in kg/m.
const DRAG_FACTOR: f64 = 0.5 * 1.225 * 0.5;
/// The slope from which a rider adds all of the climbing power.
const FULL_EFFORT_SLOPE: f64 = 0.04;
/// A rider brakes at this multiple of the level speed, which reflects the surface and the traffic.
const MAX_DESCENT_FACTOR: f64 = 2.0;
const MAX_DESCENT_KMH: f64 = 50.0;

/// How the speed on a road follows its slope. The default leaves every speed unchanged.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct SlopeModel {
    /// The speed on level ground, or 0 if the slope has no effect.
    pub level_kmh: f32,
    /// The legal or the profile's limit, which may be infinite.
    pub max_kmh: f32,
    /// The power that a rider adds on a climb, or 0 on foot.
    pub climbing_power_w: f32,
}

impl SlopeModel {
    /// Whether the slope affects the speed.
    #[inline]
    pub fn is_active(&self) -> bool {
        self.level_kmh > 0.0
    }

    /// Returns the speed on `slope`, which is rise over run or NaN, as a multiple of the level speed.
    #[inline]
    pub fn compute_speed_factor(&self, slope: f64) -> f64 {
        if !self.is_active() || slope.is_nan() || slope == 0.0 {
            return 1.0;
        }
        let max_factor = f64::from(self.max_kmh / self.level_kmh).max(1.0);
        let factor = if self.climbing_power_w > 0.0 {
            self.compute_riding_factor(slope)
        } else {
            // Tobler's hiking function, relative to its value on level ground.
            (-3.5 * ((slope + 0.05).abs() - 0.05)).exp()
        };
        factor.min(max_factor)
    }

    /// Solves the steady-state power balance of Martin et al. (1998), in still air.
    fn compute_riding_factor(&self, slope: f64) -> f64 {
        let (level_kmh, level_m_per_s) =
            (f64::from(self.level_kmh), f64::from(self.level_kmh) / 3.6);
        let get_force_n =
            |slope: f64| WEIGHT_N * (ROLLING_RESISTANCE + slope) / (1.0 + slope * slope).sqrt();
        let get_power_w =
            |force_n: f64, speed: f64| (force_n + DRAG_FACTOR * speed * speed) * speed;
        let power_w = get_power_w(get_force_n(0.0), level_m_per_s)
            + f64::from(self.climbing_power_w) * (slope / FULL_EFFORT_SLOPE).clamp(0.0, 1.0);
        let max_factor = if slope > 0.0 {
            1.0
        } else {
            (MAX_DESCENT_KMH / level_kmh).clamp(1.0, MAX_DESCENT_FACTOR)
        };

        // The power is convex in the speed, so Newton's method descends to the root from the cap.
        let (force_n, mut speed) = (get_force_n(slope), level_m_per_s * max_factor);
        while let excess_w = get_power_w(force_n, speed) - power_w
            && excess_w > 1e-4 * power_w
        {
            speed -= excess_w / (force_n + 3.0 * DRAG_FACTOR * speed * speed);
        }
        speed / level_m_per_s
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn compute_kmh(level_kmh: f32, climbing_power_w: f32, slope: f64) -> f64 {
        let model = SlopeModel { level_kmh, max_kmh: f32::INFINITY, climbing_power_w };
        f64::from(level_kmh) * model.compute_speed_factor(slope)
    }

    #[test]
    fn speeds_are_those_of_the_models() {
        let cases = [
            (5.037, 0.0, -0.05, 6.0),
            (5.037, 0.0, 0.2, 2.5),
            (16.0, 75.0, 0.08, 5.9),
            (16.0, 75.0, -0.01, 22.2),
            (16.0, 75.0, -0.1, 32.0),
            (30.0, 75.0, -0.1, 50.0),
            (16.0, 75.0, f64::NAN, 16.0),
        ];
        for (level_kmh, power_w, slope, expected_kmh) in cases {
            let kmh = compute_kmh(level_kmh, power_w, slope);
            assert!((kmh - expected_kmh).abs() < 0.1, "{kmh} km/h at {slope}");
        }
    }

    #[test]
    fn a_steeper_climb_is_never_faster() {
        for level_kmh in [0.1, 4.0, 16.0, 25.0, 300.0] {
            let speeds = (-100..=100)
                .map(|percent| compute_kmh(level_kmh, 75.0, f64::from(percent) / 100.0));
            let speeds = Vec::from_iter(speeds);
            assert!(speeds.is_sorted_by(|a, b| *a >= b * 0.999 && *b > 0.0), "{speeds:?}");
        }
    }
}
