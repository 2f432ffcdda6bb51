//! Synthetic weekly speeds with rush hours.

use fastrand::Rng;
use wayline::{Direction, RoadClass, SpeedTarget, WeeklyCurve, WeeklySpeeds};
use wayline_graph::Network;

/// There is a curve for each pair of a shape and a free speed.
const SHAPE_COUNT: usize = 100;
const FREE_SPEEDS_KMH: [f64; 10] = [15.0, 25.0, 35.0, 45.0, 55.0, 65.0, 75.0, 85.0, 95.0, 105.0];

/// Returns a curve that falls from `free_kmh` by 15% to 55% around 08:00 and 17:30 on weekdays.
fn generate_curve(rng: &mut Rng, free_kmh: f64) -> WeeklyCurve {
    let peaks = [8.0, 17.5].map(|hour| (hour + rng.f64() - 0.5, 0.15 + 0.4 * rng.f64()));
    let get_kmh = |hour_of_week: usize| {
        let time = (hour_of_week % 24) as f64 + 0.5;
        let get_slowdown =
            |(peak, depth): (f64, f64)| depth * (-((time - peak) / 1.5).powi(2)).exp();
        let weekend_factor = if hour_of_week < 5 * 24 { 1.0 } else { 0.2 };
        Some(free_kmh * (1.0 - weekend_factor * peaks.map(get_slowdown).iter().sum::<f64>()))
    };
    WeeklyCurve::from_hours((0..7 * 24).map(get_kmh)).expect("the speeds are in range")
}

/// Gives each direction of each way whose class passes `class_filter` a random one of 1,000 curves,
/// with about the profile's speed at night.
pub fn generate_speeds(
    Network { roads, weights, .. }: &Network<'_>,
    class_filter: impl Fn(RoadClass) -> bool,
    rng: &mut Rng,
) -> WeeklySpeeds {
    let curves = FREE_SPEEDS_KMH
        .map(|free_kmh| Vec::from_iter((0..SHAPE_COUNT).map(|_| generate_curve(rng, free_kmh))));
    let (mut speeds, mut last_way) = (WeeklySpeeds::default(), None);
    for (id, edge) in roads.edges.iter_entries() {
        let is_new_way = last_way.replace(edge.way) != Some(edge.way);
        for direction in Direction::BOTH.into_iter().filter(|_| is_new_way) {
            let variant = weights.get_variant(id.directed(direction));
            if class_filter(variant.attributes.class()) {
                let kmh = 3.6 * edge.length.metres() / variant.duration.seconds().max(0.01);
                let level = FREE_SPEEDS_KMH.partition_point(|free_kmh| free_kmh + 5.0 < kmh);
                let curve = &curves[level.min(curves.len() - 1)][rng.usize(..SHAPE_COUNT)];
                speeds.insert(
                    SpeedTarget::Way(roads.ways.get(edge.way).osm_id, Some(direction)),
                    curve,
                );
            }
        }
    }
    speeds
}

pub fn is_major_road(class: RoadClass) -> bool {
    use RoadClass::*;
    matches!(class, Motorway | Trunk | Primary | Secondary | Tertiary)
        || matches!(class, MotorwayLink | TrunkLink | PrimaryLink | SecondaryLink | TertiaryLink)
}
