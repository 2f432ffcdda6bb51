//! Speeds by hour of the week, as callers give them.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Direction, Speed, SpeedTarget};

/// The number of hours in a week.
pub const HOURS_PER_WEEK: usize = 7 * 24;
const UNITS_PER_KMH: f64 = 100.0;

/// The speeds of one road in the hours of a week, in its local time. The default has none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct WeeklyCurve([u16; HOURS_PER_WEEK]);

impl Default for WeeklyCurve {
    fn default() -> Self {
        Self::zeroed()
    }
}

/// A day, hour or speed of a [`WeeklyCurve`] that is out of range.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct WeeklySpeedError(String);

impl WeeklyCurve {
    /// Creates a curve from the speeds in km/h of up to 168 hours, which start at Monday 00:00.
    pub fn from_hours(
        speeds: impl IntoIterator<Item = Option<f64>>,
    ) -> Result<Self, WeeklySpeedError> {
        let mut curve = Self::default();
        for (hour, kmh) in speeds.into_iter().enumerate() {
            kmh.into_iter().try_for_each(|kmh| curve.set(hour / 24, hour % 24, kmh))?;
        }
        Ok(curve)
    }

    /// Sets the speed in `hour`, from 0 to 23, of `day`, from 0 for Monday to 6 for Sunday.
    pub fn set(&mut self, day: usize, hour: usize, kmh: f64) -> Result<(), WeeklySpeedError> {
        let message = match (day, hour) {
            (7.., _) => format!("the day is {day}; give 0 for Monday to 6 for Sunday"),
            (_, 24..) => format!("the hour is {hour}; give 0 to 23"),
            _ if kmh > 0.0 && kmh <= Speed::MAX_KMH => {
                self.0[day * 24 + hour] = (kmh.max(Speed::MIN_KMH) * UNITS_PER_KMH).round() as u16;
                return Ok(());
            }
            _ => format!(
                "the weekly speed is {kmh:?}; give above 0 and up to {} km/h, or omit an hour that has no data",
                Speed::MAX_KMH
            ),
        };
        Err(WeeklySpeedError(message))
    }

    /// Returns the speed in km/h in the hour that starts `hour_of_week` hours after Monday 00:00.
    #[inline]
    pub fn get_kmh(&self, hour_of_week: usize) -> Option<f64> {
        let units = *self.0.get(hour_of_week)?;
        (units != 0).then(|| f64::from(units) * (1.0 / UNITS_PER_KMH))
    }

    /// Returns the maximum speed in km/h, and whether any hour has no speed.
    pub fn summarize(&self) -> (f64, bool) {
        let (min, max) =
            self.0.iter().fold((u16::MAX, 0), |(min, max), &it| (min.min(it), max.max(it)));
        (f64::from(max) * (1.0 / UNITS_PER_KMH), min == 0)
    }

    /// Returns this curve, with the speeds of `default` in the hours that have none.
    pub fn or(&self, default: &Self) -> Self {
        Self(std::array::from_fn(|hour| match self.0[hour] {
            0 => default.0[hour],
            units => units,
        }))
    }
}

/// The [`WeeklyCurve`]s of ways and node pairs. Equal curves share their memory.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct WeeklySpeeds {
    /// A way has one entry for each direction.
    targets: FxHashMap<SpeedTarget, Arc<WeeklyCurve>>,
    curves: FxHashSet<Arc<WeeklyCurve>>,
}

impl WeeklySpeeds {
    /// Gives `target` the speeds of `curve`. It keeps its earlier speeds in the other hours.
    pub fn insert(&mut self, target: SpeedTarget, curve: &WeeklyCurve) {
        if let SpeedTarget::Way(id, None) = target {
            let targets = Direction::BOTH.map(|direction| SpeedTarget::Way(id, Some(direction)));
            return targets.into_iter().for_each(|target| self.insert(target, curve));
        }
        let entry = self.targets.entry(target);
        let mut merged = *curve;
        if let Entry::Occupied(entry) = &entry {
            merged = curve.or(entry.get());
            // Input that is sorted by hour passes through many curves, which must not accumulate.
            if Arc::strong_count(entry.get()) == 2 {
                self.curves.remove(entry.get());
            }
        }
        let shared = self.curves.get(&merged).cloned().unwrap_or_else(|| Arc::new(merged));
        self.curves.insert(shared.clone());
        entry.insert_entry(shared);
    }

    /// Whether no road has speeds.
    pub fn is_empty(&self) -> bool {
        self.targets.is_empty()
    }

    /// Returns the curve of a node pair, or of one direction of a way.
    pub fn get(&self, target: SpeedTarget) -> Option<&WeeklyCurve> {
        self.targets.get(&target).map(Arc::as_ref)
    }

    /// Iterates over the node pairs and the directions of ways, in no particular order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (SpeedTarget, &WeeklyCurve)> + Clone {
        self.targets.iter().map(|(&target, curve)| (target, &**curve))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_curves_are_stored_once_in_any_order_of_insertion() {
        let mut speeds = WeeklySpeeds::default();
        for (hour, way) in (0..24).flat_map(|hour| (0..100).map(move |way| (hour, way))) {
            let mut curve = WeeklyCurve::default();
            curve.set(1, hour, 20.0 + (way % 3) as f64).unwrap();
            speeds.insert(SpeedTarget::Way(way, None), &curve);
        }
        assert_eq!((speeds.targets.len(), speeds.curves.len()), (200, 3));
        let curve = speeds.get(SpeedTarget::Way(4, Some(Direction::Backward))).unwrap();
        assert_eq!(
            [23, 24, 47, 48].map(|hour| curve.get_kmh(hour)),
            [None, Some(21.0), Some(21.0), None]
        );
    }
}
