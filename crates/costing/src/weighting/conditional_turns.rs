//! Finds the turns that restrictions prohibit for one vehicle, among those that the graph has.

use rustc_hash::FxHashMap;
use wayline_graph::{ArcId, ConditionalTurn, Network, TurnWeight};

use crate::tags::restriction::find_applicable_rules;
use crate::tags::{Context, RestrictionRule, Tags};

/// The rules of a restriction that bind one vehicle, and those that bind even the smallest.
pub type BindingRules = [Vec<RestrictionRule>; 2];

pub fn find_binding_rules(tags: &Tags<'_>, context: Context) -> BindingRules {
    [context, context.to_unlimited(context.mode)]
        .map(|context| find_applicable_rules(tags, &context))
}

/// Returns the weight of each prohibited turn.
pub fn find_prohibited_turns(
    network: &Network<'_>,
    context: Context,
) -> FxHashMap<ArcId, TurnWeight> {
    let mut rules_by_tags = FxHashMap::default();
    for turn in network.search.conditional_turns.iter() {
        rules_by_tags.entry(turn.tag_set).or_insert_with(|| {
            let pairs = Vec::from_iter(network.roads.tags.sets.iter_tags(turn.tag_set));
            find_binding_rules(&Tags::new(&pairs), context)
        });
    }
    let to_entry = |turns: &[ConditionalTurn]| {
        let restrictions = turns.iter().map(|turn| (turn, &rules_by_tags[&turn.tag_set]));
        Some((turns[0].arc, find_prohibition(restrictions)?))
    };
    network.search.conditional_turns.chunk_by(|a, b| a.arc == b.arc).filter_map(to_entry).collect()
}

/// If the `restrictions` of one arc prohibit it, returns [`TurnWeight::LIMITED`] if smaller vehicles may
/// make the turn, and otherwise [`TurnWeight::CLOSED`].
pub fn find_prohibition<'a>(
    restrictions: impl Iterator<Item = (&'a ConditionalTurn, &'a BindingRules)> + Clone,
) -> Option<TurnWeight> {
    let is_prohibited = |vehicle_index: usize| {
        let mut binding_rules = restrictions.clone().filter_map(|(turn, rules)| {
            let rule = rules[vehicle_index].iter().find(|rule| rule.to_code() == turn.rule_code)?;
            Some((rule, turn.is_required != 0))
        });
        // Two `only_*` rules on one approach permit either turn.
        let is_required = binding_rules.clone().any(|(_, is_required)| is_required);
        binding_rules.any(|(rule, _)| !(is_required && rule.is_mandatory))
    };
    is_prohibited(0)
        .then(|| if is_prohibited(1) { TurnWeight::CLOSED } else { TurnWeight::LIMITED })
}
