//! The metrics that a table of routes has as columns.

use crate::{Info, Metric, Summary};

/// The metrics of a map. An edge list has a cost instead of a duration, and without coordinates no
/// distance.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MetricColumns {
    /// A road map.
    DurationAndDistance,
    /// An edge list with coordinates.
    CostAndDistance,
    /// An edge list without coordinates.
    Cost,
}

impl MetricColumns {
    /// Returns the metrics of the map that `info` describes.
    pub fn from_info(info: &Info) -> Self {
        match info.metric {
            Metric::Weight if info.has_coordinates() => Self::CostAndDistance,
            Metric::Weight => Self::Cost,
            _ => Self::DurationAndDistance,
        }
    }

    /// Returns the function that gives the value of the column `name`.
    pub fn get_accessor(name: &str) -> fn(&Summary) -> f64 {
        match name {
            "distance_m" => |summary| summary.distance_m,
            "duration_s" => |summary| summary.duration_s,
            _ => |summary| summary.cost,
        }
    }

    /// Returns the column names for a batch of pairs.
    pub fn get_batch_names(self) -> &'static [&'static str] {
        match self {
            Self::DurationAndDistance => &["distance_m", "duration_s"],
            Self::CostAndDistance => &["distance_m", "cost"],
            Self::Cost => &["cost"],
        }
    }

    /// Returns the column names for a matrix or a trip.
    pub fn get_matrix_names(self) -> &'static [&'static str] {
        match self {
            Self::DurationAndDistance => &["duration_s", "distance_m"],
            Self::CostAndDistance => &["cost", "distance_m"],
            Self::Cost => &["cost"],
        }
    }
}
