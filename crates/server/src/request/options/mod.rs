//! The options whose names or syntax are specific to HTTP, most of them from OSRM's protocol.

mod common;
mod routes;
mod services;

use schemars::json_schema;

pub use common::COORDINATES;

use super::parsed::{Annotation, Request};
use super::raw_value::RawValue;
use super::service::Service;
use super::value_type::{ValueType, make_enum};

#[derive(Clone)]
pub struct OptionSpec {
    pub name: &'static str,
    pub services: &'static [Service],
    pub description: &'static str,
    pub value_type: ValueType,
    pub(super) set: Setter,
}

/// How an option's value is stored. Both functions return `None` for a value of the wrong type.
#[derive(Clone, Copy)]
pub(super) enum Setter {
    /// Sets a field of the request.
    Field(fn(&mut Request, RawValue<'_>) -> Option<()>),
    /// Converts the value to JSON, from which a group of `wayline::params` is then deserialized.
    Param { convert: fn(RawValue<'_>) -> Option<serde_json::Value>, is_repeatable: bool },
}

pub(super) const WITH_ROUTES: &[Service] =
    &[Service::Route, Service::Match, Service::Trip, Service::Loop];
const TRIP: &[Service] = &[Service::Trip];

/// Returns all options of the protocol.
pub(super) fn list_protocol_options() -> Vec<OptionSpec> {
    [common::OPTIONS, routes::OPTIONS, services::OPTIONS].concat()
}

/// Stores `value` in `field`, or returns `None` if parsing failed.
fn store<T>(field: &mut T, value: Option<T>) -> Option<()> {
    value.map(|value| *field = value)
}

/// Parses a list of indices. The inner `None` means `all`.
fn parse_indices(raw_value: RawValue<'_>) -> Option<Option<Vec<usize>>> {
    raw_value
        .parse_choice(&[("all", ())])
        .map(|()| None)
        .or_else(|| raw_value.parse_list(';', RawValue::parse_integer).map(Some))
}

/// Parses a list from `choices`. `true` selects all of them that OSRM has.
fn parse_annotations(raw_value: RawValue<'_>, choices: &[Annotation]) -> Option<Vec<Annotation>> {
    match raw_value.parse_bool() {
        Some(selects_all) => Some(
            choices
                .iter()
                .copied()
                .filter(|&choice| {
                    selects_all && !matches!(choice, Annotation::Ways | Annotation::Maxspeed)
                })
                .collect(),
        ),
        None => raw_value.parse_list(',', |item| {
            item.as_str()?.parse().ok().filter(|choice| choices.contains(choice))
        }),
    }
}

fn make_annotations_schema(choices: &[Annotation]) -> schemars::Schema {
    json_schema!({"type": ["boolean", "array"], "items": make_enum(choices)})
}
