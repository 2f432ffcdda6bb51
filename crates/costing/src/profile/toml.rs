//! Reading a profile from TOML.

use toml::de::{DeTable, DeValue};

use super::document::{Node, Value, validate_depth};
use super::schema::parse_profile;
use super::{Profile, ProfileError};

pub const MAX_FILE_BYTES: usize = 1 << 20;

impl Profile {
    /// Parses the `text` of a profile file.
    ///
    /// It never reads a file: an area that is given as a path is an error.
    pub fn from_toml(name: &str, text: &str) -> Result<Self, ProfileError> {
        parse_document(text)
            .and_then(|root| parse_profile(name, &root, None))
            .map_err(|cause| ProfileError { name_or_path: name.into(), cause })
    }
}

pub fn validate_size(text: &str) -> Result<(), String> {
    match text.len() <= MAX_FILE_BYTES {
        true => Ok(()),
        false => Err(format!("the file is larger than {} MiB", MAX_FILE_BYTES >> 20)),
    }
}

pub fn parse_document(text: &str) -> Result<Node, String> {
    validate_size(text)?;
    let table = DeTable::parse(text).map_err(|error| {
        let message = error.to_string().trim_end().to_owned();
        match error.span().and_then(|span| text.get(span.start..)) {
            Some(rest) if rest.starts_with([':', '@']) => {
                format!(
                    "{message}\na key with \":\" or \"@\" needs quotes, as in \"cycleway:left\""
                )
            }
            _ => message,
        }
    })?;
    let newline_offsets = Vec::from_iter(text.match_indices('\n').map(|(offset, _)| offset));
    convert_value(&DeValue::Table(table.into_inner()), 0, &newline_offsets, 0)
}

/// Converts `value`, which starts at the byte `offset`. An entry of a table starts at its key.
fn convert_value(
    value: &DeValue<'_>,
    offset: usize,
    newline_offsets: &[usize],
    depth: usize,
) -> Result<Node, String> {
    let line = newline_offsets.partition_point(|&newline_offset| newline_offset < offset) + 1;
    validate_depth(depth).map_err(|message| format!("line {line}: {message}"))?;
    let convert_child = |child, offset| convert_value(child, offset, newline_offsets, depth + 1);
    let value = match value {
        DeValue::String(text) => Value::String(text.to_string()),
        DeValue::Integer(integer) => Value::Number(
            i64::from_str_radix(integer.as_str(), integer.radix())
                .map_err(|_| format!("line {line}: the integer does not fit in 64 bits"))?
                as f64,
        ),
        DeValue::Float(float) => Value::Number(float.as_str().parse().unwrap_or(f64::NAN)),
        DeValue::Boolean(boolean) => Value::Boolean(*boolean),
        DeValue::Datetime(datetime) => Value::String(datetime.to_string()),
        DeValue::Array(items) => {
            let items = items.iter().map(|item| convert_child(item.get_ref(), item.span().start));
            Value::List(items.collect::<Result<_, _>>()?)
        }
        DeValue::Table(table) => {
            // In source order, so that the first unknown key is the one reported.
            let mut entries = Vec::from_iter(table.iter());
            entries.sort_by_key(|(key, _)| key.span().start);
            let entries = entries.into_iter().map(|(key, child)| {
                Ok((key.get_ref().to_string(), convert_child(child.get_ref(), key.span().start)?))
            });
            Value::Table(entries.collect::<Result<_, String>>()?)
        }
    };
    Ok(Node { value, line: Some(line) })
}
