//! `*:conditional` values, such as `no @ (Mo-Fr 07:00-09:00); destination @ (weight > 7.5)`.

use wayline_graph::{LimitKind, Mode};

use super::context::Context;
use super::expiry::has_expired;
use super::units::parse_size;

/// The term that always holds, which only [`ResolvedTags`](super::ResolvedTags) writes.
pub const ALWAYS: &str = "\0";
/// The purposes of a trip that starts or ends on the road.
const DESTINATION_WORDS: &[&str] = &["destination", "delivery", "customers", "customer", "loading"];
/// A term with one of these words is about other traffic.
const OTHER_TRAFFIC_WORDS: &[&str] =
    &["wheels", "draught", "trailer", "caravan", "disabled", "emergency", "agricultural"];

/// When a condition holds for a traveller.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Validity {
    Always,
    /// At some times, or in circumstances that are unknown, such as `wet`.
    Sometimes,
    /// On a trip that starts or ends there.
    ForDestination,
}

/// Yields the value and the condition of each `value @ condition` clause in `text`.
pub fn split_clauses(text: &str) -> impl Iterator<Item = (&str, &str)> {
    // A `;` belongs to a condition if it is within parentheses, or if a time rule follows it.
    let mut depth = 0;
    let separators = text.char_indices().filter(move |&(index, character)| {
        depth += i32::from(character == '(') - i32::from(character == ')');
        let continues_times = || {
            let item = text[index + 1..].split(';').next().unwrap_or_default().trim_start();
            let is_time = item
                .starts_with(|first: char| first.is_ascii_digit() || first.is_ascii_uppercase());
            is_time && !item.contains('@') && !text[..index].ends_with(')')
        };
        character == ';' && depth <= 0 && !continues_times()
    });
    let mut start = 0;
    let ends = separators.map(|(index, _)| index).chain([text.len()]);
    let clauses = ends.map(move |end| &text[std::mem::replace(&mut start, end + 1)..end]);
    let pairs = clauses.filter_map(|clause| clause.split_once('@'));
    pairs.map(|(value, condition)| (value.trim(), condition))
}

/// Yields the terms of `condition` that are joined by `AND`, without enclosing parentheses.
pub fn split_terms(condition: &str) -> impl Iterator<Item = &str> {
    let terms = condition.split(" AND ").flat_map(|term| term.split(" and "));
    terms.map(|term| {
        // The parentheses of an offset, as in `(sunset-01:00)-sunrise`, belong to the term.
        let inner = term.trim_start_matches([' ', '(', ')']).trim_end_matches([' ', '(', ')', ';']);
        let start = term.len() - term.trim_start_matches([' ', '(', ')']).len();
        let opens = inner.find(['(', ')']).is_some_and(|index| inner[index..].starts_with(')'));
        let closes = inner.rfind(['(', ')']).is_some_and(|index| inner[index..].starts_with('('));
        let range = start.saturating_sub(opens.into())..start + inner.len() + usize::from(closes);
        term.get(range).unwrap_or(inner)
    })
}

/// Returns whether `term` is about neither the vehicle nor the purpose of its trip.
pub fn is_circumstance(term: &str) -> bool {
    evaluate_term(term, &Context::new(Mode::Car)) == Some(Validity::Sometimes)
}

/// Yields the value and the validity of each clause in `text` that can hold in `context`.
pub fn evaluate_clauses<'a>(
    text: Option<&'a str>,
    context: &Context,
) -> impl Iterator<Item = (&'a str, Validity)> {
    let clauses = text.into_iter().flat_map(split_clauses);
    clauses.filter_map(|(value, condition)| Some((value, evaluate_condition(condition, context)?)))
}

/// Evaluates terms that are joined by `AND`. Returns `None` if the condition never holds.
fn evaluate_condition(condition: &str, context: &Context) -> Option<Validity> {
    split_terms(condition).try_fold(Validity::Always, |validity, term| {
        match (validity, evaluate_term(term, context)?) {
            (Validity::Always, other) | (other, Validity::Always) => Some(other),
            // No route can rely on an exemption for deliveries that holds only at some times.
            (first, second) => (first == second).then_some(first),
        }
    })
}

fn evaluate_term(term: &str, context: &Context) -> Option<Validity> {
    let has_word = |words: &[&str]| words.iter().any(|word| term.contains(word));
    // A list of comparisons holds if any of them does.
    let comparisons: Option<Vec<_>> =
        term.split(';').map(|item| compare_size(item, context)).collect();
    let has_number = term.contains(|character: char| character.is_ascii_digit());
    let is_met = match comparisons.map(|results| results.contains(&true)) {
        Some(is_met) => is_met,
        None if term == ALWAYS => true,
        None if has_word(DESTINATION_WORDS) && !has_number => {
            return Some(Validity::ForDestination);
        }
        None if term.contains("hazmat") => context.vehicle.has_hazmat != 0,
        None if term.contains("hgv") => context.vehicle.is_heavy(),
        None if has_word(OTHER_TRAFFIC_WORDS) => false,
        // A comparison that cannot be parsed is assumed to be about large vehicles.
        None if has_word(&["weight", "axleload", "length", "width", "height"]) => {
            return context.vehicle.is_heavy().then_some(Validity::Sometimes);
        }
        None if context.timestamp.is_some_and(|now| has_expired(term, now)) => false,
        None => return Some(Validity::Sometimes),
    };
    is_met.then_some(Validity::Always)
}

/// Evaluates a term such as `weight > 7.5`, or returns `None` if `term` is not of that form.
fn compare_size(term: &str, context: &Context) -> Option<bool> {
    const OPERATOR_CHARACTERS: [char; 3] = ['<', '>', '='];
    let (property, rest) = term.split_at(term.find(OPERATOR_CHARACTERS)?);
    let operand = rest.trim_start_matches(OPERATOR_CHARACTERS);
    let (operator, operand) = (&rest[..rest.len() - operand.len()], operand.trim());
    let kind = match property.trim().trim_start_matches("max") {
        "height" => LimitKind::Height,
        "width" => LimitKind::Width,
        "length" => LimitKind::Length,
        "weight" | "weightrating" | "gcweightrating" => LimitKind::Weight,
        "axleload" => LimitKind::AxleLoad,
        _ => return None,
    };
    let ordering = context.get_vehicle_size(kind).cmp(&parse_size(kind, operand)?);
    Some(operator.contains(['<', '=', '>'][(ordering as i8 + 1) as usize]))
}

#[cfg(test)]
mod tests {
    use wayline_graph::Vehicle;

    use super::Validity::*;
    use super::*;

    #[test]
    fn clauses_and_terms_keep_their_own_separators() {
        let text =
            "no @ Mo 07:00-09:00; Sa; yes @ ((sunrise+01:00)-(sunset-01:00) AND (weight<3));";
        let clauses = split_clauses(text)
            .map(|(value, condition)| (value, Vec::from_iter(split_terms(condition))));
        let expected = [
            ("no", vec!["Mo 07:00-09:00; Sa"]),
            ("yes", vec!["(sunrise+01:00)-(sunset-01:00)", "weight<3"]),
        ];
        assert_eq!(Vec::from_iter(clauses), expected);
    }

    #[test]
    fn conditions_are_evaluated_for_the_vehicle() {
        let vehicle = Vehicle::new([Some(3.5), None, Some(10.0), Some(12.0), None], false);
        let context = Context { vehicle, ..Context::new(Mode::Car) };
        let cases = [
            ("(Mo 07:00-09:00; Sa 10:00-12:00)", Some(Sometimes)),
            ("weight>7.5", Some(Always)),
            ("(weight > 12)", None),
            ("weight>=12 t", Some(Always)),
            ("weightrating<7,5", None),
            ("(length>8 AND height<=3.5)", Some(Always)),
            ("axleload>7", Some(Always)),
            ("(22:00-06:00) AND (weight>7.5)", Some(Sometimes)),
            ("(22:00-06:00 AND length>12)", None),
            ("(destination; delivery)", Some(ForDestination)),
            ("delivery AND weight<18", Some(ForDestination)),
            ("delivery AND 06:00-11:00", None),
            ("(weight>18; length>8)", Some(Always)),
            ("(Mo-Fr 07:00-19:00 \"except loading\")", Some(Sometimes)),
            ("hgv", Some(Always)),
            ("hazmat", None),
            ("trailer", None),
            ("weight>heavy", Some(Sometimes)),
        ];
        for (condition, expected) in cases {
            let text = format!("yes @ disabled; no @ {condition}");
            let actual = Vec::from_iter(evaluate_clauses(Some(&text), &context));
            assert_eq!(
                actual,
                Vec::from_iter(expected.map(|validity| ("no", validity))),
                "{condition}"
            );
        }
    }
}
