//! The notices about rules that match nothing on a map.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use wayline_graph::suggestions::{find_similar_names, format_suggestions};
use wayline_graph::{Interrupt, Interrupted, Network};

use crate::node::iter_matching_rules;
use crate::profile::{Condition, Key, Profile};
use crate::tags::Tags;

/// Returns the index of each of the `unmatched` rules, which match no road, with a message. Includes
/// the rules whose `unless` has a key that no way has, and that resembles a stored key.
pub fn describe_unmatched_rules(
    network: &Network<'_>,
    profile: &Profile,
    unmatched: &[usize],
    interrupt: &Interrupt,
) -> Result<Vec<(usize, String)>, Interrupted> {
    let sets = &network.roads.tags.sets;
    let keys = LazyCell::new(|| {
        let keys = sets.iter_all_tag_ids().map(|tag| sets.get_tag(tag).0).chain(["name"]);
        BTreeSet::from_iter(BTreeSet::from_iter(keys).into_iter().map(str::to_lowercase))
    });
    let find_unknown_key = |conditions: &[Condition]| {
        let key = conditions.iter().find_map(|condition| match &condition.key {
            Key::Tag(key) if !keys.contains(key) => Some(key),
            _ => None,
        })?;
        let similar_keys = find_similar_names(key, keys.iter().map(String::as_str));
        let hint = format_suggestions(
            &similar_keys,
            "check its spelling, and that ways have it, not nodes",
        );
        Some((format!("no way has the key {key}; {hint}"), !similar_keys.is_empty()))
    };
    let mut messages = Vec::new();
    for (index, rule) in profile.rules.iter().enumerate().filter(|(_, rule)| !rule.is_inherited) {
        interrupt.check()?;
        let description = || profile.describe_rule(index);
        if unmatched.contains(&index) {
            let tests_slope = rule.when.iter().any(|condition| condition.key == Key::SlopePercent);
            let default_hint = match network.roads.elevations {
                None if tests_slope => "the map has no slopes; build it with `elevation`",
                _ => "check its values, and that areas have the longitude first",
            };
            let hint = find_unknown_key(&rule.when).map_or(default_hint.into(), |(hint, _)| hint);
            messages.push((index, format!("no road matches {}; {hint}", description())));
        } else if let Some((hint, true)) = find_unknown_key(&rule.unless) {
            messages.push((index, format!("in {}, {hint}", description())));
        }
    }
    messages.extend(describe_unmatched_node_rules(network, profile, interrupt)?);
    Ok(messages)
}

/// Like [`describe_unmatched_rules`], for node rules. Their indices follow those of the other rules.
fn describe_unmatched_node_rules(
    network: &Network<'_>,
    profile: &Profile,
    interrupt: &Interrupt,
) -> Result<Vec<(usize, String)>, Interrupted> {
    let (tags, rules) = (&network.roads.tags, &profile.node_rules);
    let mut unmatched =
        BTreeSet::from_iter((0..rules.len()).filter(|&index| !rules[index].is_inherited));
    let tag_sets = tags
        .junctions
        .iter()
        .map(|node| node.tag_set)
        .chain(tags.inner_nodes.iter().map(|node| node.tag_set));
    for tag_set in BTreeSet::from_iter(tag_sets.take_while(|_| !unmatched.is_empty())) {
        interrupt.check()?;
        let pairs = Vec::from_iter(tags.sets.iter_tags(tag_set));
        iter_matching_rules(profile, &Tags::new(&pairs))
            .for_each(|(index, _)| _ = unmatched.remove(&index));
    }
    let describe = |index| {
        let name = profile.format_rule_name("node rule", rules, index);
        let hint = "check its values; a map stores signals and barriers, and for bikes and walkers kerbs and elevators";
        (profile.rules.len() + index, format!("no node matches {name}: {}; {hint}", rules[index]))
    };
    Ok(unmatched.into_iter().map(describe).collect())
}
