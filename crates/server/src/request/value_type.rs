//! The types of option values, as error messages and the OpenAPI document describe them.

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, json_schema};

#[derive(Clone, Copy)]
pub struct ValueType {
    /// Completes the error message "NAME must be ...".
    pub description: &'static str,
    pub schema: fn() -> Schema,
}

pub const BOOLEAN: ValueType = ValueType { description: "a boolean", schema: make_schema::<bool> };
pub const NUMBER: ValueType = ValueType { description: "a number", schema: make_schema::<f64> };
pub const INTEGER: ValueType = ValueType { description: "an integer", schema: make_schema::<i64> };
pub const COUNT: ValueType = ValueType { description: "a count", schema: make_schema::<i64> };
pub const STRING: ValueType = ValueType { description: "a string", schema: make_schema::<String> };
pub const NUMBERS: ValueType =
    ValueType { description: "a ,-list of numbers", schema: make_schema::<Vec<f64>> };
pub const INTEGERS: ValueType =
    ValueType { description: "a ,-list of integers", schema: make_schema::<Vec<i64>> };
pub const STRINGS: ValueType = ValueType {
    description: "a string, or in a body an array of strings",
    schema: || json_schema!({"type": ["string", "array"], "items": make_schema::<String>()}),
};
pub const INDICES: ValueType = ValueType {
    description: "all, or a ;-list of indices",
    schema: || json_schema!({"oneOf": [{"const": "all"}, make_schema::<Vec<i64>>()]}),
};

/// The schema of `T` with no references, so that it can be embedded in another document.
pub fn make_schema<T: JsonSchema>() -> Schema {
    let settings = SchemaSettings::default().with(|settings| settings.inline_subschemas = true);
    settings.into_generator().subschema_for::<T>()
}

pub fn make_array(items: Schema) -> Schema {
    json_schema!({"type": "array", "items": items})
}

pub fn make_enum<T: Copy + Into<&'static str>>(variants: &[T]) -> Schema {
    json_schema!({"enum": Vec::from_iter(variants.iter().map(|&variant| variant.into()))})
}
