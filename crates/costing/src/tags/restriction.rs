//! The tags of turn restriction relations.

use wayline_graph::Mode;

use super::conditional::{Validity, evaluate_clauses, split_clauses};
use super::context::Context;
use super::syntax::{ValueTable, lookup_value, split_list};
use super::view::Tags;

/// One `restriction` value, such as `no_left_turn`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RestrictionRule {
    /// True for `only_*`, which prohibits all other turns, and false for `no_*`.
    pub is_mandatory: bool,
    /// The turn that the value names. It disambiguates members that match several paths.
    pub turn: TurnKind,
}

impl RestrictionRule {
    /// Returns the number that identifies this rule in a file.
    pub fn to_code(self) -> u16 {
        (self.turn as u16) << 1 | u16::from(self.is_mandatory)
    }
}

/// The turn that a `restriction` value names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TurnKind {
    /// `*_left_turn`.
    Left,
    /// `*_right_turn`.
    Right,
    /// `*_straight_on`.
    Straight,
    /// `*_u_turn`.
    UTurn,
    /// `no_entry`, `no_exit` or an unrecognised turn.
    Any,
}

const TURN_KINDS: ValueTable<TurnKind> = &[
    (TurnKind::Left, &["left_turn"]),
    (TurnKind::Right, &["right_turn"]),
    (TurnKind::Straight, &["straight_on"]),
    (TurnKind::UTurn, &["u_turn"]),
];

/// The rules of a restriction for all travellers of one mode.
#[derive(Clone, Debug)]
pub struct RestrictionRules {
    /// Each rule that applies to some vehicle at some time. Empty if the restriction has no valid value.
    pub rules: Vec<RestrictionRule>,
    /// Whether the applicable rules depend on the vehicle or on the time.
    pub is_conditional: bool,
}

impl RestrictionRules {
    /// Returns `None` unless a relation with `tags` is a restriction that can apply to `mode`.
    pub fn parse(tags: &Tags<'_>, mode: Mode) -> Option<Self> {
        let list_all_clauses = |text: Option<_>| {
            let clauses = text.into_iter().flat_map(split_clauses);
            clauses.map(|(value, _)| (value, Validity::Sometimes)).collect()
        };
        let values_by_context = Vec::from_iter(
            Context::list_smallest_and_largest(mode)
                .map(|context| find_values(tags, &context, list_all_clauses)),
        );
        let is_conditional = values_by_context.iter().any(|values| *values != values_by_context[0])
            || tags.iter().any(|(key, _)| key.ends_with(":conditional"));
        let mut rules = Vec::new();
        let values = values_by_context.into_iter().flatten().reduce(|a, b| [a, b].concat())?;
        for rule in values.into_iter().filter_map(parse_rule) {
            rules.extend((!rules.contains(&rule)).then_some(rule));
        }
        Some(Self { rules, is_conditional })
    }
}

/// Returns the rules of a restriction that apply to the traveller in `context`. A timed rule counts as
/// permanent.
pub(crate) fn find_applicable_rules(tags: &Tags<'_>, context: &Context) -> Vec<RestrictionRule> {
    let values = find_values(tags, context, |text| evaluate_clauses(text, context).collect());
    values.into_iter().flatten().filter_map(parse_rule).collect()
}

/// Returns the `restriction` values for `context`. `list_clauses` evaluates a conditional tag.
fn find_values<'a>(
    tags: &Tags<'a>,
    context: &Context,
    list_clauses: impl Fn(Option<&'a str>) -> Vec<(&'a str, Validity)>,
) -> Option<Vec<&'a str>> {
    // All access keys but the last, `access`, name a vehicle type. Pedestrians are exempt.
    let (_, own_types) =
        context.get_access_keys().split_last().filter(|_| context.mode != Mode::Foot)?;
    let is_exempt = tags.get("except").is_some_and(|list| {
        list.split([';', ',']).any(|vehicle| own_types.contains(&vehicle.trim()))
    });
    // A restriction for cars applies to heavier vehicles too, but an exemption does not.
    let mut types = own_types.to_vec();
    if is_exempt {
        types.truncate(1);
    } else if context.vehicle.is_heavy() {
        types.splice(1..1, ["goods", "motorcar"]);
    }
    if context.vehicle.has_hazmat != 0 {
        types.insert(0, "hazmat");
    }
    let type_applies = match tags.get("type")?.strip_prefix("restriction")? {
        "" => true,
        suffix => types.contains(&suffix.strip_prefix(':')?),
    };

    let generic_suffix = (type_applies && !is_exempt).then_some(["", ""]);
    let mut values = Vec::new();
    for [colon, vehicle] in types.iter().map(|&vehicle| [":", vehicle]).chain(generic_suffix) {
        let mut permanent_value = tags.get_joined(["restriction", colon, vehicle]);
        for clause in list_clauses(tags.get_joined(["restriction", colon, vehicle, ":conditional"]))
        {
            match clause {
                (value, Validity::Always) => permanent_value = Some(value),
                (value, Validity::Sometimes) => values.push(value),
                (_, Validity::ForDestination) => {}
            }
        }
        if let Some(value) = permanent_value {
            values.extend(split_list(value));
            break;
        }
    }
    // These values may require a stop, but prohibit no turn.
    values.retain(|value| {
        !value.ends_with("_on_red") && !["none", "give_way", "stop"].contains(value)
    });
    // A restriction for other vehicles is skipped. One without any `restriction` key is malformed,
    // and is returned so that the build can report it.
    (!values.is_empty() || !tags.has_key_prefix("restriction")).then_some(values)
}

fn parse_rule(value: &str) -> Option<RestrictionRule> {
    let (is_mandatory, turn) = match value.split_once('_')? {
        ("only", turn) => (true, turn),
        ("no", turn) => (false, turn),
        _ => return None,
    };
    Some(RestrictionRule {
        is_mandatory,
        turn: lookup_value(TURN_KINDS, turn).unwrap_or(TurnKind::Any),
    })
}
