//! The syntax that many tags share: value tables, lists, direction suffixes and units.

use wayline_graph::Direction;

use super::view::Tags;

/// Pairs each parsed value with the strings that denote it.
pub type ValueTable<'a, V> = &'a [(V, &'a [&'a str])];

/// Returns the value of the first row of `table` that lists `text`.
pub fn lookup_value<V: Copy>(table: ValueTable<'_, V>, text: &str) -> Option<V> {
    table.iter().find(|(_, texts)| texts.contains(&text)).map(|&(value, _)| value)
}

/// Splits a `;`-separated value into its trimmed items.
pub fn split_list(value: &str) -> impl Iterator<Item = &str> {
    value.split(';').map(str::trim)
}

/// Returns the key suffix that restricts a tag to one `direction` of a way.
pub fn get_direction_suffix(direction: Direction) -> &'static str {
    match direction {
        Direction::Forward => ":forward",
        Direction::Backward => ":backward",
    }
}

/// Returns the value of `key` with the suffix of `direction`, and then that of plain `key`.
pub fn get_directional_values<'a>(
    tags: &Tags<'a>,
    key: &str,
    direction: Direction,
) -> impl Iterator<Item = &'a str> + use<'a> {
    tags.get_joined([key, get_direction_suffix(direction)]).into_iter().chain(tags.get(key))
}

/// Splits `text` into its leading number, with a decimal point or comma, and the trimmed rest.
pub fn split_leading_number(text: &str) -> Option<(f64, &str)> {
    let is_numeric = |character: char| character.is_ascii_digit() || matches!(character, '.' | ',');
    let (digits, rest) =
        text.split_at(text.find(|character| !is_numeric(character)).unwrap_or(text.len()));
    let number = digits.parse().or_else(|_| digits.replace(',', ".").parse()).ok()?;
    Some((number, rest.trim()))
}

/// Splits `text` before its first digit, which separates a unit from the next number in `h 15`.
pub fn split_before_digit(text: &str) -> (&str, &str) {
    text.split_at(text.find(|character: char| character.is_ascii_digit()).unwrap_or(text.len()))
}
