//! Generates the changes and profiles that give a router a custom metric.

use std::fmt::Write;

use anyhow::Result;
use fastrand::Rng;
use wayline::{Avoid, Changes, Interrupt, Mode, Profile, Router, Speed, SpeedTarget};
use wayline_benches::profile::{RULE_COUNT, generate_profile};
use wayline_benches::sample::generate_positions;
use wayline_graph::{Direction, Network};

const MAX_SPEED_COUNT: usize = 100_000;

/// A kind of custom metric.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Variant {
    Speeds,
    Profile,
    /// No motorways by car, and no unpaved roads by bike.
    Exclusion,
}

/// The input from which a router with a custom metric is derived.
pub enum Derivation {
    Changes(Changes),
    Profile(Profile),
}

impl Variant {
    pub fn format_name(self, mode: Mode) -> String {
        match self {
            Self::Speeds => "current speeds".into(),
            Self::Profile => format!("a profile of {RULE_COUNT} rules"),
            Self::Exclusion if mode == Mode::Car => "no motorways".into(),
            Self::Exclusion => "no unpaved roads".into(),
        }
    }

    /// Returns a new input, which is random except for [`Self::Exclusion`].
    pub fn generate(self, network: &Network<'_>, rng: &mut Rng) -> Result<Derivation> {
        let mode = network.metadata.mode;
        Ok(match self {
            Self::Speeds => Derivation::from_speeds(&generate_speeds(network, rng)),
            Self::Profile => {
                let area_centre = generate_positions(&network.roads, 1, rng)[0];
                Derivation::Profile(generate_profile(mode, area_centre, rng)?)
            }
            Self::Exclusion => {
                let avoid = if mode == Mode::Car { Avoid::Motorway } else { Avoid::Unpaved };
                Derivation::Changes(Changes::default().avoid(avoid))
            }
        })
    }
}

impl Derivation {
    pub fn from_speeds(speeds: &[SegmentSpeed]) -> Self {
        let speeds = speeds.iter().map(|&SegmentSpeed { nodes: [from, to], kmh }| Speed {
            target: SpeedTarget::Nodes(from, to),
            kmh,
        });
        Self::Changes(Changes::default().speeds(Vec::from_iter(speeds)))
    }

    pub fn derive_router(&self, router: &Router) -> Result<Router> {
        Ok(match self {
            Self::Changes(changes) => router.with_changes(changes)?,
            Self::Profile(profile) => router.with_profile(profile)?,
        })
    }

    pub fn derive_prepared_router(&self, router: &Router) -> Result<Router> {
        let router = self.derive_router(router)?;
        router.prepare(&Interrupt::default())?;
        Ok(router)
    }
}

/// A whole-number speed between two consecutive OSM nodes.
pub struct SegmentSpeed {
    nodes: [i64; 2],
    kmh: f64,
}

/// Returns speeds for random segments of distinct directed edges. A tenth of them are 1 to 1.5
/// times the original speed, and the rest 0.2 to 1 times.
pub fn generate_speeds(network: &Network<'_>, rng: &mut Rng) -> Vec<SegmentSpeed> {
    let mut speeds = Vec::new();
    network.roads.for_each_edge_with_nodes(|edge, nodes| {
        for direction in Direction::BOTH {
            let (edge, segment) = (edge.directed(direction), rng.usize(..nodes.len() - 1));
            let mut nodes = [nodes[segment], nodes[segment + 1]];
            if direction == Direction::Backward {
                nodes.reverse();
            }
            let factor =
                if rng.u8(..10) == 0 { 1.0 + rng.f64() / 2.0 } else { 0.2 + 0.8 * rng.f64() };
            if !network.is_open(edge) {
                continue;
            }
            let totals = network.get_duration_distance(edge);
            let kmh = (factor * 3.6 * totals.distance.metres() / totals.duration.seconds()).round();
            if (1.0..=Speed::MAX_KMH).contains(&kmh) {
                speeds.push(SegmentSpeed { nodes, kmh });
            }
        }
    });
    rng.shuffle(&mut speeds);
    speeds.truncate(MAX_SPEED_COUNT);
    speeds
}

/// Formats `speeds` as OSRM's segment speed file.
pub fn format_speeds_csv(speeds: &[SegmentSpeed]) -> String {
    speeds.iter().fold(String::new(), |mut csv, SegmentSpeed { nodes: [from, to], kmh }| {
        _ = writeln!(csv, "{from},{to},{kmh}");
        csv
    })
}
