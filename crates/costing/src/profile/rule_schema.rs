//! Validates `[[rules]]` and `[[node_rules]]`.

use std::collections::HashMap;

use super::document::{DUPLICATE_KEY, Field, MAX_TEXT_CHARS, Value, parse_optional, suggest_name};
use super::matcher::parse_plain_number;
use super::schema::{list_class_names, parse_access, parse_speed_kmh};
use super::{Condition, Effects, Key, MAX_RULES, Matcher, NamedArea, Rule};

/// The maximum number of keys in one `when` or `unless`.
const MAX_CONDITIONS: usize = 32;
/// The maximum number of values in all rules. A range counts as one, and a boolean as two.
const MAX_VALUES: usize = 10_000;

/// What a list of rules applies to.
#[derive(Clone, Copy, PartialEq)]
pub enum RuleTarget {
    Way,
    Node,
}

/// Appends the rules in `list` to `rules`, which has those of the base.
pub fn parse_rules(
    list: &Field<'_>,
    target: RuleTarget,
    areas: &[NamedArea],
    rules: &mut Vec<Rule>,
) -> Result<(), String> {
    if !matches!(list.node.value, Value::List(_)) {
        let header = if target == RuleTarget::Way { "[[rules]]" } else { "[[node_rules]]" };
        return Err(list.format_value_error(format_args!(
            "expected a list (in TOML, start each rule with {header})"
        )));
    }
    let rule_count = rules.len() + list.iter_items().len();
    if rule_count > MAX_RULES {
        let inherited = if rules.is_empty() { "" } else { ", with those of the base" };
        return Err(list.format_error(format_args!(
            "there are {rule_count} rules{inherited}; the limit is {MAX_RULES}"
        )));
    }
    let area_names = areas.iter().map(|area| area.name.to_lowercase()).collect();
    let mut parser = RuleParser { target, area_names, value_count: 0 };
    list.iter_items().try_for_each(|table| parser.parse_rule(&table).map(|rule| rules.push(rule)))
}

struct RuleParser {
    target: RuleTarget,
    /// In lower case.
    area_names: Vec<String>,
    value_count: usize,
}

impl RuleParser {
    fn parse_rule(&mut self, table: &Field<'_>) -> Result<Rule, String> {
        let effect_keys: &[&str] = match self.target {
            RuleTarget::Way => {
                &["speed_kmh", "max_speed_kmh", "speed_factor", "cost_factor", "access"]
            }
            RuleTarget::Node => &["delay_s", "access"],
        };
        let fields =
            table.parse_table("key or effect", &[&["when", "unless"], effect_keys].concat())?;
        let when = parse_optional(&fields, "when", |field| self.parse_conditions(field))?;
        let unless = parse_optional(&fields, "unless", |field| self.parse_conditions(field))?;
        let effects = Effects {
            speed_kmh: parse_optional(&fields, "speed_kmh", parse_speed_kmh)?,
            max_speed_kmh: parse_optional(&fields, "max_speed_kmh", parse_speed_kmh)?,
            speed_factor: parse_optional(&fields, "speed_factor", |field| {
                field.parse_in_range(0.001..=100.0, "")
            })?,
            cost_factor: parse_optional(&fields, "cost_factor", |field| {
                field.parse_number(|factor| factor > 0.0, "a finite number above 0")
            })?,
            delay_s: parse_optional(&fields, "delay_s", |field| {
                field.parse_in_range(0.0..=3_600.0, " seconds")
            })?,
            access: parse_optional(&fields, "access", parse_access)?,
        };
        if effects == Effects::default() {
            let keys = effect_keys.join(", ");
            return Err(
                table.format_error(format_args!("the rule has no effect; add one of {keys}"))
            );
        }
        let (when, unless) = (when.unwrap_or_default(), unless.unwrap_or_default());
        Ok(Rule { when, unless, effects, line: table.node.line, is_inherited: false })
    }

    fn parse_conditions(&mut self, table: &Field<'_>) -> Result<Vec<Condition>, String> {
        let entries = table.get_entries()?;
        if entries.len() > MAX_CONDITIONS {
            let key_count = entries.len();
            return Err(table.format_error(format_args!(
                "there are {key_count} keys; the limit is {MAX_CONDITIONS}"
            )));
        }
        let mut conditions = Vec::<Condition>::new();
        for (name, node) in entries {
            let field = table.create_child(name, node);
            let key = Key::parse(name).map_err(|message| field.format_error(message))?;
            if self.target == RuleTarget::Node && !key.applies_to_nodes() {
                return Err(field.format_error("a node does not have this key; use a tag other than name, @width_m or @kerb_height_m"));
            }
            if conditions.iter().any(|condition| condition.key == key) {
                return Err(field.format_error(DUPLICATE_KEY));
            }
            let matcher = self.parse_matcher(&key, &field)?;
            conditions.push(Condition { key, matcher });
        }
        conditions.sort_by_cached_key(|condition| condition.key.to_string());
        Ok(conditions)
    }

    fn parse_matcher(&mut self, key: &Key, field: &Field<'_>) -> Result<Matcher, String> {
        let mut values = HashMap::new();
        match &field.node.value {
            Value::Table(_) => {
                self.count_value(field)?;
                return parse_range(key, field);
            }
            Value::List(items) if items.is_empty() => {
                return Err(
                    field.format_value_error("add a value, or use \"\" to match an absent tag")
                );
            }
            Value::List(_) => field
                .iter_items()
                .try_for_each(|item| self.insert_value(key, &item, &mut values))?,
            _ => self.insert_value(key, field, &mut values)?,
        }
        Ok(Matcher::Values(values))
    }

    /// Adds the strings that the scalar `field` stands for to `values`.
    fn insert_value(
        &mut self,
        key: &Key,
        field: &Field<'_>,
        values: &mut HashMap<String, usize>,
    ) -> Result<(), String> {
        let texts = match &field.node.value {
            Value::String(text) if key.is_numeric() && parse_plain_number(text).is_some() => {
                Vec::from_iter(parse_plain_number(text).map(|number| (number + 0.0).to_string()))
            }
            Value::String(text) => vec![text.trim().to_lowercase()],
            Value::Number(number) if number.is_finite() => vec![(number + 0.0).to_string()],
            Value::Boolean(true) => vec!["yes".into(), "true".into()],
            Value::Boolean(false) => vec!["no".into(), "false".into()],
            _ => {
                return Err(field.format_value_error(
                    "expected a string, a finite number or a boolean (\"\" matches an absent tag)",
                ));
            }
        };
        for text in texts {
            self.count_value(field)?;
            self.validate_value(key, &text).map_err(|hint| field.format_value_error(hint))?;
            let index = values.len();
            values.entry(text).or_insert(index);
        }
        Ok(())
    }

    /// Returns a hint if `key` can never have the value `text`.
    fn validate_value(&self, key: &Key, text: &str) -> Result<(), String> {
        if text.chars().count() > MAX_TEXT_CHARS {
            return Err(format!("expected at most {MAX_TEXT_CHARS} characters"));
        }
        let (noun, valid_names) = match key {
            Key::Tag(_) => return Ok(()),
            Key::MaxspeedKmh | Key::EstimatedMaxspeedKmh if matches!(text, "" | "none") => {
                return Ok(());
            }
            Key::MaxspeedKmh | Key::EstimatedMaxspeedKmh => {
                let hint = "expected a number in km/h, a range such as { max = 30 }, or \"\"";
                return parse_plain_number(text).map(drop).ok_or_else(|| hint.into());
            }
            Key::SlopePercent
            | Key::InclinePercent
            | Key::WidthM
            | Key::KerbHeightM
            | Key::MtbScale => {
                let is_valid = text.is_empty() || parse_plain_number(text).is_some();
                return is_valid.then_some(()).ok_or_else(|| {
                    "expected a number, a range such as { min = 6 }, or \"\"".into()
                });
            }
            Key::Pushed => ("yes or no", vec!["yes", "no", "true", "false"]),
            Key::Area if text.is_empty() => return Ok(()),
            Key::Area if self.area_names.is_empty() => {
                return Err("define that name in [areas]".into());
            }
            Key::Area => {
                ("a name in [areas]", self.area_names.iter().map(String::as_str).collect())
            }
            Key::Class => ("a road class", list_class_names()),
        };
        match valid_names.contains(&text) {
            true => Ok(()),
            false => Err(format!("that is not {noun}; {}", suggest_name(text, &valid_names))),
        }
    }

    fn count_value(&mut self, field: &Field<'_>) -> Result<(), String> {
        self.value_count += 1;
        match self.value_count <= MAX_VALUES {
            true => Ok(()),
            false => Err(field.format_error(format_args!(
                "the rules exceed the limit of {MAX_VALUES} values in total"
            ))),
        }
    }
}

fn parse_range(key: &Key, table: &Field<'_>) -> Result<Matcher, String> {
    if !key.is_numeric() && !matches!(key, Key::Tag(_)) {
        return Err(table.format_value_error("expected a name or a list of names"));
    }
    // TOML parses the unquoted key `a.b` as a table `a` with the key `b`.
    let fields = table.parse_table("key of a range", &["min", "max"]).map_err(|message| {
        format!("{message} (a tag key with a dot needs quotes, and OSM keys use colons, as in \"cycleway:left\")")
    })?;
    let parse_bound =
        |key| parse_optional(&fields, key, |field| field.parse_number(|_| true, "a finite number"));
    match (parse_bound("min")?, parse_bound("max")?) {
        (None, None) => Err(table.format_error("the range is empty; set min, max or both")),
        (Some(min), Some(max)) if min > max => {
            Err(table
                .format_error(format_args!("min is {min} and max is {max}; expected min <= max")))
        }
        (min, max) => Ok(Matcher::Range { min, max }),
    }
}
