//! Generates realistic profiles with 50 rules.

use anyhow::{Result, ensure};
use fastrand::Rng;
use serde_json::{Value, json};
use wayline::{LonLat, Mode, Profile};

use crate::sample::create_square;

/// The number of rules in a generated profile.
pub const RULE_COUNT: usize = 50;
/// The side length of the profile's area in metres, which is that of a city centre.
const AREA_SIDE_M: f64 = 4_000.0;

/// Returns a profile for `mode` with an area around `area_centre`. Its factors are random, so that
/// no two profiles have the same costs.
pub fn generate_profile(mode: Mode, area_centre: LonLat, rng: &mut Rng) -> Result<Profile> {
    let mut rules: Vec<Value> = serde_json::from_str(include_str!("../rules.json"))?;
    ensure!(rules.len() == RULE_COUNT, "expected {RULE_COUNT} rules, found {}", rules.len());
    for rule in &mut rules {
        for key in ["cost_factor", "speed_factor"] {
            if let Some(factor) = rule[key].as_f64() {
                rule[key] = json!(factor * (0.9 + 0.2 * rng.f64()));
            }
        }
    }
    let area = create_square(area_centre, AREA_SIDE_M).to_polygon();
    let ring = Vec::from_iter(area.exterior().coords().map(|coord| coord.x_y()));
    let document = json!({"base": mode.name(), "areas": {"centre": ring}, "rules": rules});
    Ok(Profile::from_json("rules", &document.to_string())?)
}

/// Parses the value of a `--profile` option.
pub fn parse_mode(name: &str) -> Result<Mode, String> {
    let mode = [Mode::Car, Mode::Bike].into_iter().find(|mode| mode.name() == name);
    mode.ok_or_else(|| "expected car or bike".into())
}
