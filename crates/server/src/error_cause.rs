//! The machine-readable cause of an error, from which a client can write its own message.

use serde::Serialize;
use wayline::{LimitKind, PointError, VehicleLimit};

/// A cause that is more specific than an error's code. `coordinate` and `leg` are 0-based indices.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(tag = "type")]
pub enum ErrorCause {
    InvalidCoordinate {
        coordinate: usize,
    },
    SwappedCoordinate {
        coordinate: usize,
    },
    /// `distance` is that to the nearest road in metres. If it is unknown, it is infinite, and serialized as null.
    OffMap {
        coordinate: usize,
        distance: f64,
    },
    InAvoidedArea {
        coordinate: usize,
    },
    OnClosedRoad {
        coordinate: usize,
    },
    /// `max_value` is in metres or tonnes.
    VehicleLimit {
        coordinate: usize,
        limit: &'static str,
        max_value: Option<f64>,
    },
    NoRoute {
        leg: usize,
    },
    ClosedAtTime {
        leg: usize,
    },
    InvalidProfile,
    Overflow,
}

impl ErrorCause {
    pub fn from_point_error(coordinate: usize, error: PointError) -> Option<Self> {
        Some(match error {
            PointError::Invalid => Self::InvalidCoordinate { coordinate },
            PointError::Swapped => Self::SwappedCoordinate { coordinate },
            PointError::OffMap { distance_m, .. } => {
                Self::OffMap { coordinate, distance: (distance_m * 10.0).round() / 10.0 }
            }
            PointError::InAvoidedArea => Self::InAvoidedArea { coordinate },
            PointError::OnClosedRoad { .. } => Self::OnClosedRoad { coordinate },
            _ => return None,
        })
    }

    pub fn from_vehicle_limit(
        coordinate: usize,
        VehicleLimit { kind, max_value, .. }: VehicleLimit,
    ) -> Self {
        let limit = match kind {
            LimitKind::Height => "height",
            LimitKind::Width => "width",
            LimitKind::Length => "length",
            LimitKind::Weight => "weight",
            LimitKind::AxleLoad => "axle_load",
            LimitKind::Hazmat => "hazmat",
            LimitKind::Turn => "turn",
            _ => "access",
        };
        Self::VehicleLimit { coordinate, limit, max_value }
    }
}
