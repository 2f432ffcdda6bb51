//! The tree that TOML and JSON are parsed into, and typed access with errors that give the location.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::RangeInclusive;

use wayline_graph::suggestions::{find_similar_names, format_suggestions};

/// OSM's limit on the number of characters in a key or value.
pub const MAX_TEXT_CHARS: usize = 255;
/// Bounds recursion. A GeoJSON feature collection in `[areas]` has a depth of 10.
const MAX_DEPTH: usize = 20;

/// A value, and its line if the source is TOML.
pub struct Node {
    pub value: Value,
    pub line: Option<usize>,
}

pub enum Value {
    Null,
    Boolean(bool),
    Number(f64),
    String(String),
    List(Vec<Node>),
    Table(Vec<(String, Node)>),
}

/// A node with its path from the root, such as `rules[2].cost_factor`.
pub struct Field<'a> {
    pub node: &'a Node,
    path: String,
}

/// The fields of a table, by trimmed lower-case key.
pub type Fields<'a> = BTreeMap<String, Field<'a>>;

impl<'a> Field<'a> {
    pub fn from_root(node: &'a Node) -> Self {
        Self { node, path: String::new() }
    }

    /// Prefixes `message` with the line and the path.
    pub fn format_error(&self, message: impl Display) -> String {
        match self.path.is_empty() {
            true => message.to_string(),
            false => format!("{}: {message}", self.format_location()),
        }
    }

    /// Returns an error that gives the location and the value, followed by `hint`.
    pub fn format_value_error(&self, hint: impl Display) -> String {
        let value = match &self.node.value {
            Value::Null => "null".into(),
            Value::Boolean(boolean) => boolean.to_string(),
            Value::Number(number) => format!("{number:?}").trim_end_matches(".0").into(),
            Value::String(text) => format!("{:?}", truncate_text(text)),
            Value::List(items) if items.is_empty() => "an empty list".into(),
            Value::List(_) => "a list".into(),
            Value::Table(_) => "a table".into(),
        };
        format!("{} is {value}; {hint}", self.format_location())
    }

    fn format_location(&self) -> String {
        let path = if self.path.is_empty() { "the document" } else { &self.path };
        self.node.line.map_or_else(|| path.into(), |line| format!("line {line}: {path}"))
    }

    /// Returns the field for `node`, which is the entry `key` of this table.
    pub fn create_child(&self, key: &str, node: &'a Node) -> Self {
        let separator = if self.path.is_empty() { "" } else { "." };
        Self {
            node,
            path: format!("{}{separator}{}", self.path, truncate_text(key).escape_debug()),
        }
    }

    /// Yields the items of a list, or nothing for another type.
    pub fn iter_items(&self) -> impl ExactSizeIterator<Item = Field<'a>> {
        let items = if let Value::List(items) = &self.node.value { &items[..] } else { &[] };
        let items = items.iter().enumerate();
        items.map(|(index, node)| Self { node, path: format!("{}[{index}]", self.path) })
    }

    /// Returns the entries of a table, with their keys as written.
    pub fn get_entries(&self) -> Result<&'a [(String, Node)], String> {
        match &self.node.value {
            Value::Table(entries) => Ok(entries),
            _ => Err(self.format_value_error("expected a table of keys and values")),
        }
    }

    /// Parses a table whose keys are in `valid_keys`. An entry that is null counts as absent.
    /// `noun` names the kind of key in an error.
    pub fn parse_table(&self, noun: &str, valid_keys: &[&str]) -> Result<Fields<'a>, String> {
        let mut fields = Fields::new();
        for (key, node) in self.get_entries()? {
            let (field, key) = (self.create_child(key, node), key.trim().to_lowercase());
            if !valid_keys.contains(&key.as_str()) {
                let hint = suggest_name(&key, valid_keys);
                return Err(field.format_error(format_args!("unknown {noun}; {hint}")));
            }
            if fields.contains_key(&key) {
                return Err(field.format_error(DUPLICATE_KEY));
            }
            if !matches!(node.value, Value::Null) {
                fields.insert(key, field);
            }
        }
        Ok(fields)
    }

    /// Parses a finite number that satisfies `is_valid`, which `expected` describes.
    pub fn parse_number(
        &self,
        is_valid: impl Fn(f64) -> bool,
        expected: impl Display,
    ) -> Result<f64, String> {
        match self.node.value {
            // Adding zero converts -0 to 0, so equal profiles have equal JSON.
            Value::Number(number) if number.is_finite() && is_valid(number) => Ok(number + 0.0),
            Value::String(_) => {
                Err(self.format_value_error(format_args!("expected {expected}, without quotes")))
            }
            _ => Err(self.format_value_error(format_args!("expected {expected}"))),
        }
    }

    /// Parses a number in `range`. `suffix` follows the range in an error.
    pub fn parse_in_range(&self, range: RangeInclusive<f64>, suffix: &str) -> Result<f64, String> {
        let expected = format!("{} to {}{suffix}", range.start(), range.end());
        self.parse_number(|number| range.contains(&number), expected)
    }

    /// Converts a string, trimmed and in lower case, with `parse`. An error suggests `valid_names`.
    pub fn parse_name<T>(
        &self,
        parse: impl Fn(&str) -> Option<T>,
        valid_names: &[&str],
    ) -> Result<T, String> {
        let name = match &self.node.value {
            Value::String(name) => name.trim().to_lowercase(),
            _ => String::new(),
        };
        parse(&name).ok_or_else(|| self.format_value_error(suggest_name(&name, valid_names)))
    }
}

/// The error for keys that differ only in letter case or surrounding spaces.
pub const DUPLICATE_KEY: &str = "duplicate key; keys are compared in any letter case";

/// Applies `parse` to the field `key`, if it is present.
pub fn parse_optional<'a, T>(
    fields: &Fields<'a>,
    key: &str,
    parse: impl FnOnce(&Field<'a>) -> Result<T, String>,
) -> Result<Option<T>, String> {
    fields.get(key).map(parse).transpose()
}

/// Returns a hint with the nearest of `valid_names`, or with all of them if none is similar.
pub fn suggest_name(name: &str, valid_names: &[&str]) -> String {
    let mut similar_names = find_similar_names(name, valid_names.iter().copied());
    similar_names.truncate(1);
    format_suggestions(&similar_names, &format!("expected one of {}", valid_names.join(", ")))
}

/// Returns an error if `depth` exceeds [`MAX_DEPTH`].
pub fn validate_depth(depth: usize) -> Result<(), String> {
    match depth <= MAX_DEPTH {
        true => Ok(()),
        false => Err(format!("lists and tables are nested more than {MAX_DEPTH} levels deep")),
    }
}

/// Shortens `text` for an error message.
fn truncate_text(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.into(),
    }
}
