//! Evaluating a profile on the tags of a node.

use rustc_hash::FxHashMap;
use wayline_graph::{Access, Centiseconds, Limit, Mode, Roads, TagSetId};

use crate::delays::Delays;
use crate::profile::{Condition, Profile, Rule};
use crate::properties::NodeProperties;
use crate::tags::barrier::{is_gate, parse_node_access, parse_pushing_access};
use crate::tags::signs::parse_traffic_signals;
use crate::tags::{Context, Tags, VehicleAccess};
use crate::values::get_node_value;

/// Returns the properties of a node. They are the default if it neither restricts nor delays travel.
pub fn evaluate_node(profile: &Profile, context: &Context, tags: &Tags<'_>) -> NodeProperties {
    let (mode, delays) = (context.mode, Delays::for_profile(profile));
    let (mut access, mut limit) = (parse_node_access(tags, context), Limit::NONE);
    let mut barrier_delay_s = if is_gate(tags) { delays.gate_s } else { 0.0 };
    // A cyclist dismounts if that gives less restricted access.
    if mode == Mode::Bike && parse_pushing_access(tags, context) < access {
        access = parse_pushing_access(tags, context);
        barrier_delay_s += delays.dismount_s;
    }
    if mode == Mode::Car {
        let general_access = parse_node_access(tags, &context.to_unlimited(mode));
        let mut vehicle_access = VehicleAccess::parse(tags, None, context);
        vehicle_access.restrict_by_access(access, general_access);
        if access.min(general_access) != Access::Closed {
            (access, limit) = (access.max(vehicle_access.access), vehicle_access.limit);
        }
    }
    for (_, rule) in iter_matching_rules(profile, tags) {
        barrier_delay_s += rule.effects.delay_s.unwrap_or_default();
        // No rule lifts a limit on the vehicle.
        access = rule.effects.access.filter(|_| limit == Limit::NONE).unwrap_or(access);
    }
    NodeProperties {
        access,
        delays: parse_traffic_signals(tags, mode).map(|has_signals| {
            let signal_delay_s = if has_signals { delays.traffic_signals_s } else { 0.0 };
            Centiseconds::from_seconds(barrier_delay_s + signal_delay_s)
        }),
        limit,
        is_barrier: access != Access::Open || barrier_delay_s > 0.0,
    }
}

/// Returns whether a map of `mode` stores a node for node rules, even if it has no effect on
/// the base profile.
pub fn is_stored_for_rules(mode: Mode, tags: &Tags<'_>) -> bool {
    let keys = ["barrier", "kerb", "kerb:height", "wheelchair", "ford", "step_count", "door"];
    mode != Mode::Car
        && (keys.iter().any(|key| tags.get(key).is_some())
            || tags.has_value("highway", &["elevator", "steps"]))
}

/// Returns whether ways are split at such a node, so that a route can end just before it.
pub fn is_likely_obstacle(tags: &Tags<'_>) -> bool {
    !tags.has_value("kerb", &["lowered", "flush", "no"])
        && !tags.has_value("wheelchair", &["yes", "designated"])
        || tags.has_value("wheelchair", &["no"])
}

/// Yields the node rules of `profile` that apply to `tags`, with their indices.
pub(crate) fn iter_matching_rules<'a>(
    profile: &'a Profile,
    tags: &'a Tags<'_>,
) -> impl Iterator<Item = (usize, &'a Rule)> {
    let is_met = |Condition { key, matcher }: &Condition| {
        matcher.matches(&get_node_value(key, tags).to_string())
    };
    let applies = move |rule: &Rule| {
        rule.when.iter().all(is_met) && (rule.unless.is_empty() || !rule.unless.iter().all(is_met))
    };
    profile.node_rules.iter().enumerate().filter(move |(_, rule)| applies(rule))
}

/// Yields the properties of a node for each of `tag_sets`, and evaluates each distinct set once.
pub(crate) fn evaluate_stored_nodes(
    profile: &Profile,
    context: Context,
    roads: &Roads<'_>,
    tag_sets: impl Iterator<Item = TagSetId>,
) -> impl Iterator<Item = NodeProperties> {
    let mut results = FxHashMap::default();
    tag_sets.map(move |tag_set| {
        *results.entry(tag_set).or_insert_with(|| {
            let pairs = Vec::from_iter(roads.tags.sets.iter_tags(tag_set));
            evaluate_node(profile, &context, &Tags::new(&pairs))
        })
    })
}
