//! Random conditions and weekly speeds, with a plain model of what they mean.

use std::collections::BTreeMap;
use std::ops::Range;
use std::time::{Duration, SystemTime};

use fastrand::Rng;
use wayline::{Direction, LonLat, RequestTime, SpeedTarget, WeeklyCurve, WeeklySpeeds};
use wayline_tests::OsmData;

use crate::random_network::RandomNetwork;

/// In Iceland, local time is UTC all year.
pub const ORIGIN: LonLat = LonLat::new(-21.0, 64.3);
/// Monday, 1 March 2027, at 00:00. The model's times are seconds since then.
const MONDAY_S: u64 = 1_803_859_200;
/// Conditions change in these minutes of each day.
pub const BUSY_MINUTES: Range<u32> = 470..490;

/// A conditional tag, where `W` is its time window, and the tags that it equals outside and inside that.
type Condition = (&'static str, [&'static str; 2]);

const WAY_CONDITIONS: &[Condition] = &[
    ("access:conditional=no@W", ["", "access=no"]),
    ("access=no access:conditional=yes@W", ["access=no", "access=yes"]),
    ("oneway:conditional=yes@W", ["", "oneway=yes"]),
    ("oneway=yes oneway:conditional=-1@W", ["oneway=yes", "oneway=-1"]),
    ("maxspeed=50 maxspeed:conditional=100@W", ["maxspeed=50", "maxspeed=100"]),
    ("maxspeed=50 maxspeed:conditional=10@W", ["maxspeed=50", "maxspeed=10"]),
    ("motor_vehicle:conditional=no@(W~AND~weight<3)", ["", "motor_vehicle=no"]),
];
const NODE_CONDITION: Condition =
    ("barrier=gate access:conditional=no@W", ["barrier=gate", "barrier=gate access=no"]);

pub fn to_system_time(time_s: f64) -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::from_secs_f64(MONDAY_S as f64 + time_s)
}

pub fn to_request_time(time_s: f64) -> RequestTime {
    to_system_time(time_s).into()
}

/// The tags that an object has outside and inside its window.
struct TimedTags {
    minutes: Range<u32>,
    tags: [String; 2],
}

impl TimedTags {
    /// Adds a random window of `condition` to `tags`.
    fn add_to(tags: &mut String, (condition, equivalents): Condition, rng: &mut Rng) -> Self {
        let start = rng.u32(BUSY_MINUTES);
        let minutes = start..rng.u32(start + 1..=BUSY_MINUTES.end);
        let [start, end] = [minutes.start, minutes.end]
            .map(|minute| format!("{:02}:{:02}", minute / 60, minute % 60));
        let timed_tags =
            Self { minutes, tags: equivalents.map(|equivalent| format!("{equivalent} {tags}")) };
        *tags = format!("{} {tags}", condition.replace('W', &format!("{start}-{end}")));
        timed_tags
    }

    fn get_tags(&self, time_s: f64) -> &String {
        &self.tags[usize::from(self.minutes.contains(&((time_s / 60.0) as u32 % 1440)))]
    }
}

/// A network with conditions on ways, nodes and turn restrictions.
pub struct TimedNetwork {
    pub network: RandomNetwork,
    /// The conditions of ways, nodes and relations, by id.
    conditions: [BTreeMap<i64, TimedTags>; 3],
}

impl TimedNetwork {
    /// Without `has_penalties`, no road is restricted to some trips.
    pub fn random(rng: &mut Rng, has_penalties: bool) -> Self {
        let (mut network, mut conditions) =
            (RandomNetwork::random(rng, ORIGIN), <[BTreeMap<_, _>; 3]>::default());
        let OsmData { nodes, ways, relations } = &mut network.osm;
        for (&id, (_, tags)) in ways.iter_mut() {
            if !has_penalties {
                *tags = tags.replace("access=destination", "").replace("access=private", "");
            }
            if tags.starts_with("highway=residential")
                && !tags.contains("oneway")
                && !tags.contains("access")
            {
                let destination = ("access:conditional=destination@W", ["", "access=destination"]);
                let choices =
                    WAY_CONDITIONS.iter().copied().chain(has_penalties.then_some(destination));
                let condition = rng.choice(Vec::from_iter(choices)).unwrap();
                conditions[0].insert(id, TimedTags::add_to(tags, condition, rng));
            }
        }
        for (&id, (_, tags)) in nodes {
            if tags.contains("private") && !has_penalties || tags.is_empty() && rng.u8(..15) == 0 {
                tags.clear();
                conditions[1].insert(id, TimedTags::add_to(tags, NODE_CONDITION, rng));
            }
        }
        // The build ignores an `only_*` restriction onto a road that is closed without a time.
        let opens_at_times = |&(kind, id, _): &(&str, i64, _)| {
            kind == "way" && ["=yes@", "=-1@"].iter().any(|suffix| ways[&id].1.contains(suffix))
        };
        relations.retain(|_, (members, tags)| {
            !tags.contains("only") || !members.iter().any(opens_at_times)
        });
        for (&id, (_, tags)) in relations.iter_mut().filter(|(id, _)| *id % 2 == 0) {
            let condition = match tags.contains("only") {
                true => (
                    "restriction:conditional=only_straight_on@W",
                    ["restriction=none", "restriction=only_straight_on"],
                ),
                false => (
                    "restriction:conditional=no_straight_on@W",
                    ["restriction=none", "restriction=no_straight_on"],
                ),
            };
            *tags = "type=restriction".into();
            conditions[2].insert(id, TimedTags::add_to(tags, condition, rng));
        }
        Self { network, conditions }
    }

    /// Returns the data without conditions, as it is at `time_s`.
    pub fn get_osm_at(&self, time_s: f64) -> OsmData {
        let (mut osm, [ways, nodes, relations]) = (self.network.osm.clone(), &self.conditions);
        ways.iter().for_each(|(id, timed)| {
            osm.ways.get_mut(id).unwrap().1.clone_from(timed.get_tags(time_s))
        });
        nodes.iter().for_each(|(id, timed)| {
            osm.nodes.get_mut(id).unwrap().1.clone_from(timed.get_tags(time_s))
        });
        relations.iter().for_each(|(id, timed)| {
            osm.relations.get_mut(id).unwrap().1.clone_from(timed.get_tags(time_s))
        });
        osm
    }

    /// Returns the tags at `time_s` of the way (`kind` is 0), node (1) or relation (2) with `id`, if it
    /// has a condition.
    pub fn get_tags_at(&self, kind: usize, id: i64, time_s: f64) -> &str {
        self.conditions[kind].get(&id).map_or("", |timed| timed.get_tags(time_s))
    }
}

/// Returns a curve between `max_kmh` and a tenth of it, which lacks some hours if `has_gaps`.
pub fn create_curve(rng: &mut Rng, max_kmh: f64, has_gaps: bool) -> WeeklyCurve {
    let get_kmh = |_| (!has_gaps || rng.u8(..4) > 0).then(|| max_kmh * (0.1 + 0.9 * rng.f64()));
    WeeklyCurve::from_hours((0..168).map(get_kmh)).unwrap()
}

/// Returns random speeds for most ways of `osm`, and for some of their node pairs.
pub fn create_weekly_speeds(rng: &mut Rng, osm: &OsmData, max_kmh: f64) -> WeeklySpeeds {
    let mut speeds = WeeklySpeeds::default();
    for (&id, (nodes, _)) in &osm.ways {
        let targets = [
            SpeedTarget::Way(id, None),
            SpeedTarget::Way(id, Some(Direction::Backward)),
            SpeedTarget::Nodes(nodes[0], nodes[1]),
        ];
        for target in targets {
            if rng.bool() {
                let has_gaps = rng.bool();
                speeds.insert(target, &create_curve(rng, max_kmh, has_gaps));
            }
        }
    }
    speeds
}

/// Returns the time that `distance_m` takes from `start_s` under `curve`, in steps of 0.1 s.
pub fn simulate_travel_s(curve: &WeeklyCurve, distance_m: f64, start_s: f64) -> f64 {
    let (mut time_s, mut remaining_m) = (start_s, distance_m);
    loop {
        let hours = (time_s + 0.05) / 3600.0 - 0.5 + 168.0;
        let [before, after] =
            [0, 1].map(|step| curve.get_kmh((hours as usize + step) % 168).unwrap());
        let speed = (before + (after - before) * hours.fract()) / 3.6;
        if remaining_m <= speed * 0.1 {
            return time_s + remaining_m / speed - start_s;
        }
        (time_s, remaining_m) = (time_s + 0.1, remaining_m - speed * 0.1);
    }
}
