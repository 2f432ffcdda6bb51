//! The delays of each built-in profile at turns, traffic signals and barriers.

use crate::profile::Profile;

/// The average delays of one profile, in seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Delays {
    /// The upper bound for a turn by its angle. A 90° turn takes half of it.
    pub max_turn_s: f64,
    /// Added for a turn by more than 120°.
    pub sharp_turn_s: f64,
    /// Added for a turn across oncoming traffic.
    pub oncoming_traffic_s: f64,
    /// For a U-turn, instead of the delays above.
    pub u_turn_s: f64,
    /// For passing traffic signals.
    pub traffic_signals_s: f64,
    /// For opening a gate.
    pub gate_s: f64,
    /// For getting off a bike to push it.
    pub dismount_s: f64,
}

impl Delays {
    pub const CAR: Self = Self {
        max_turn_s: 7.5,
        sharp_turn_s: 0.0,
        oncoming_traffic_s: 2.5,
        u_turn_s: 30.0,
        traffic_signals_s: 4.0,
        gate_s: 30.0,
        dismount_s: 0.0,
    };
    pub const TRUCK: Self = Self {
        max_turn_s: 20.0,
        sharp_turn_s: 45.0,
        oncoming_traffic_s: 5.0,
        u_turn_s: 300.0,
        traffic_signals_s: 6.0,
        ..Self::CAR
    };
    pub const BIKE: Self = Self {
        max_turn_s: 4.0,
        sharp_turn_s: 0.0,
        oncoming_traffic_s: 3.0,
        u_turn_s: 10.0,
        traffic_signals_s: 6.0,
        gate_s: 5.0,
        dismount_s: 10.0,
    };
    pub const FOOT: Self = Self {
        max_turn_s: 0.0,
        sharp_turn_s: 0.0,
        oncoming_traffic_s: 0.0,
        u_turn_s: 0.0,
        traffic_signals_s: 6.0,
        gate_s: 0.0,
        dismount_s: 0.0,
    };

    /// Returns the delays of the base of `profile`, with its `[turns]` applied.
    pub fn for_profile(profile: &Profile) -> Self {
        let (defaults, turns) = (profile.base.delays, &profile.turns);
        Self {
            max_turn_s: turns.right_angle_s.map_or(defaults.max_turn_s, |seconds| 2.0 * seconds),
            oncoming_traffic_s: turns.across_traffic_s.unwrap_or(defaults.oncoming_traffic_s),
            u_turn_s: turns.u_turn_s.unwrap_or(defaults.u_turn_s),
            traffic_signals_s: turns.traffic_signals_s.unwrap_or(defaults.traffic_signals_s),
            ..defaults
        }
    }
}
