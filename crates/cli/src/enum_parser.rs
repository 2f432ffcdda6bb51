//! Parses an argument as a variant of one of the library's enums.

use clap::builder::{PossibleValuesParser, TypedValueParser};

/// Creates a clap parser that accepts the name of any of `values`, as returned by `get_name`.
pub fn create_enum_parser<T: Copy + Send + Sync>(
    values: &'static [T],
    get_name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(values.iter().map(|&value| get_name(value))).map(move |input| {
        *values
            .iter()
            .find(|&&value| get_name(value).eq_ignore_ascii_case(&input))
            .expect("clap accepts only the possible values")
    })
}
