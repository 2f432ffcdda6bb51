//! Random profiles, and random networks with the tags that their rules test.

use std::ops::Range;

use fastrand::Rng;
use serde_json::{Map, Value, json};
use tempfile::TempDir;
use wayline::{BuildOptions, Metric, Mode, Profile, Router};
use wayline_graph::file::{Checksums, MapFile};
use wayline_tests::{OsmData, sphere};

use crate::random_network::RandomNetwork;
use crate::reference::add_random_tags;
use crate::{HELSINKI_CENTRE, create_rng, pick_point_near};

/// A way gets one tag of a row, or none. It keeps any value that it has for the key.
const RULE_TAGS: &[&[&str]] = &[
    &["lit=yes", "lit=no", "lit=Automatic"],
    &["surface=sett", "surface=asphalt", "surface=asphalt;gravel"],
    &["lanes=1", "lanes=2", "lanes=4", "lanes=many"],
    &["ref=A1", "ref=A1;B2", "ref=7"],
    &["name=Mill~Lane", "name=High~Street"],
    &["maxspeed=30", "maxspeed=50", "maxspeed:backward=20"],
    &["access=no", "hazmat=no", "hazmat=destination", "maxaxleload=8"],
];
const ACCESS_LEVELS: [&str; 5] = ["yes", "discouraged", "destination", "private", "no"];
/// Classes that a map of any mode stores completely.
const CLASSES: [&str; 4] = ["residential", "tertiary", "service", "primary"];

/// A random network, built both with a random profile and with the built-in one of its mode.
pub struct ProfileCase<'a> {
    pub random_network: &'a RandomNetwork,
    /// The source of `profile`.
    pub json: Value,
    pub profile: Profile,
    /// The map with the built-in profile and a random metric.
    pub original: Router,
    /// The map with `profile` and `metric` built in.
    pub built: Router,
    /// The file of `built`.
    pub file: MapFile,
    pub metric: Metric,
    pub directory: TempDir,
}

impl ProfileCase<'_> {
    /// Returns `router` with the case's profile and metric, which are applied in random order.
    pub fn apply_to(&self, router: &Router, rng: &mut Rng) -> Router {
        if rng.bool() {
            router.with_profile(&self.profile).unwrap().with_metric(self.metric).unwrap()
        } else {
            router.with_metric(self.metric).unwrap().with_profile(&self.profile).unwrap()
        }
    }
}

/// Calls `check` with a case for each mode and metric on the random network of each of `seeds`.
pub fn for_each_profile_case(seeds: Range<u64>, mut check: impl FnMut(&mut Rng, &ProfileCase<'_>)) {
    const METRICS: [Metric; 2] = [Metric::Time, Metric::Distance];
    for seed in seeds {
        let rng = &mut create_rng(seed);
        let mut random_network = RandomNetwork::random(rng, HELSINKI_CENTRE);
        add_random_tags(&mut random_network.osm, rng);
        add_rule_tags(&mut random_network.osm, rng);
        let random_network = &random_network;
        for mode in [Mode::Car, Mode::Bike, Mode::Foot] {
            let options = BuildOptions::default().metric(METRICS[rng.usize(..2)]);
            let (original, ..) =
                random_network.osm.build(&options.profile(Profile::for_mode(mode)));
            for metric in METRICS {
                let json = generate_profile(rng, mode);
                println!("{metric:?} {json}");
                let profile = Profile::from_json("random", &json.to_string()).unwrap();
                if let Err(error) = original.with_profile(&profile) {
                    assert!(error.to_string().contains("closes every road"), "{error}");
                    continue;
                }
                let options = BuildOptions::default().profile(profile.clone()).metric(metric);
                let (built, _, directory) = random_network.osm.build(&options);
                let path = directory.path().join(OsmData::MAP_FILE_NAME);
                let (file, original) =
                    (MapFile::open(&path, Checksums::Verify).unwrap(), original.clone());
                let case = ProfileCase {
                    random_network,
                    json,
                    profile,
                    original,
                    built,
                    file,
                    metric,
                    directory,
                };
                check(rng, &case);
            }
        }
    }
}

fn add_rule_tags(osm: &mut OsmData, rng: &mut Rng) {
    for (_, tags) in osm.ways.values_mut() {
        for row in RULE_TAGS {
            let tag = row[rng.usize(..row.len())];
            if rng.u8(..3) == 0 && !tags.contains(&tag[..=tag.find('=').unwrap()]) {
                *tags = format!("{tags} {tag}");
            }
        }
    }
}

/// Returns an object with a random subset of `entries`, each with probability `1 / odds`.
fn pick_entries(
    rng: &mut Rng,
    odds: u8,
    entries: impl IntoIterator<Item = (&'static str, Value)>,
) -> Map<String, Value> {
    let entries = entries.into_iter().filter(|_| rng.u8(..odds) == 0);
    entries.map(|(key, value)| (key.into(), value)).collect()
}

fn generate_profile(rng: &mut Rng, mode: Mode) -> Value {
    let speeds = CLASSES.map(|class| (class, json!(rng.u8(3..90))));
    let access = CLASSES.map(|class| (class, json!(rng.choice(ACCESS_LEVELS))));
    let turns = ["traffic_signals_s", "u_turn_s", "right_angle_s", "across_traffic_s"]
        .map(|key| (key, json!(rng.choice([0, 0, 7, 90]))));
    let turns = turns.into_iter().take(if mode == Mode::Foot { 1 } else { 4 });
    let vehicle = [
        ("height_m", json!(rng.choice([2.5, 3.8]))),
        ("weight_t", json!(rng.choice([3, 7, 18]))),
        ("axle_load_t", json!(9)),
        ("hazmat", json!(true)),
    ];
    let vehicle = vehicle.into_iter().filter(|_| mode == Mode::Car);
    let settings = [
        ("max_speed", json!(rng.u8(3..60))),
        ("distance_cost_s_per_km", json!(rng.u16(1..500))),
        ("speeds", pick_entries(rng, 2, speeds).into()),
        ("access", pick_entries(rng, 3, access).into()),
        ("turns", pick_entries(rng, 2, turns).into()),
        ("vehicle", pick_entries(rng, 2, vehicle).into()),
    ];
    let mut profile = Value::from(pick_entries(rng, 2, settings));
    profile["base"] = mode.name().into();
    profile["areas"] = json!({ "park": generate_ring(rng), "zone": generate_ring(rng) });
    // More than 32 rules need several words in the rule index.
    let rule_count = if rng.u8(..8) == 0 { 40 } else { rng.usize(..7) };
    profile["rules"] = (0..rule_count).map(|_| generate_rule(rng)).collect();
    profile
}

fn generate_ring(rng: &mut Rng) -> Value {
    let centre = pick_point_near(rng, HELSINKI_CENTRE, 250.0);
    let offsets_m = [(170.0, 10.0), (20.0, 140.0), (-150.0, 30.0), (0.0, -110.0)];
    let corners = offsets_m.map(|(east_m, north_m)| sphere::offset_point(centre, east_m, north_m));
    corners.iter().map(|corner| json!([corner.lon, corner.lat])).collect()
}

fn generate_rule(rng: &mut Rng) -> Value {
    let mut rule = Map::new();
    while rule.is_empty() {
        let effects = [
            ("speed_kmh", json!(rng.u8(2..120))),
            ("max_speed_kmh", json!(rng.u8(2..60))),
            ("speed_factor", json!(rng.choice([0.5, 0.8, 1.3, 2.0]))),
            ("cost_factor", json!(rng.choice([0.05, 0.7, 1.5, 8.0]))),
            ("access", json!(rng.choice(ACCESS_LEVELS))),
        ];
        rule = pick_entries(rng, 4, effects);
    }
    for (clause, odds) in [("when", 5), ("unless", 12)] {
        let conditions = generate_conditions(rng, odds);
        rule.extend((!conditions.is_empty()).then(|| (clause.into(), conditions.into())));
    }
    rule.into()
}

fn generate_conditions(rng: &mut Rng, odds: u8) -> Map<String, Value> {
    let candidates = [
        ("lit", json!(["yes", "", ["no", "automatic"]])),
        ("surface", json!(["gravel", ["sett", "mud", ""], "asphalt"])),
        ("lanes", json!([{ "min": 2 }, { "min": 1, "max": 2 }, "many"])),
        ("ref", json!(["B2", "a1", "", { "max": 9 }])),
        ("name", json!(["High Street", "mill lane", ""])),
        ("highway", json!([["residential", "footway"], ""])),
        ("@maxspeed_kmh", json!([{ "max": 30 }, { "min": 30 }, ""])),
        ("@class", json!([["residential", "ferry"], ["service", "cycleway", "tertiary"]])),
        ("@area", json!(["park", "zone", ["park", "zone"]])),
    ];
    let conditions = candidates
        .map(|(key, values)| (key, rng.choice(values.as_array().unwrap()).unwrap().clone()));
    pick_entries(rng, odds, conditions)
}
