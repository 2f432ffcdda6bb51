//! The table of all options: those of the protocol, and the fields of `wayline::params` groups.

use std::sync::LazyLock;

use schemars::JsonSchema;
use serde_json::Value;
use wayline::params::{
    ChangeParams, DetailParams, DwellParams, IsochroneParams, LoopParams, MatchParams,
    OffRoadParams, PlaceParams, SearchParams, SnapParams, TimeParams, TripParams,
};

use super::options::{OptionSpec, Setter, WITH_ROUTES, list_protocol_options};
use super::raw_value::RawValue;
use super::service::Service;
use super::value_type::{self, ValueType};

/// The fields of groups from which no option is derived.
const EXCLUDED_PARAMS: &[&str] = &[
    // The protocol has these under its own name or syntax.
    "accuracy",
    "avoid",
    "avoid_area",
    "bridge_gaps",
    "details",
    "end_at_last",
    "max_snap",
    "open",
    "snap_any",
    "start_at_first",
    "steps",
    // HTTP does not offer these.
    "algorithm",
    "close_edge",
    "heuristic_weight",
    "snap",
    "speeds",
];

/// All services except `match`, which selects its own candidate roads.
const WITH_SNAPPING: &[Service] = &[
    Service::Route,
    Service::Nearest,
    Service::Table,
    Service::Trip,
    Service::Loop,
    Service::Isochrone,
    Service::Explore,
];
const WITH_TIME: &[Service] =
    &[Service::Route, Service::Table, Service::Trip, Service::Loop, Service::Isochrone];

static OPTIONS: LazyLock<Vec<OptionSpec>> = LazyLock::new(|| {
    [
        list_protocol_options(),
        list_params::<ChangeParams>(Service::ROUTING, ListPolicy::Repeatable),
        list_params::<SnapParams>(WITH_SNAPPING, ListPolicy::Single),
        list_params::<OffRoadParams>(&[Service::Route, Service::Table], ListPolicy::Single),
        list_params::<TimeParams>(WITH_TIME, ListPolicy::Single),
        list_params::<DwellParams>(&[Service::Route, Service::Trip], ListPolicy::Single),
        list_params::<SearchParams>(&[Service::Route], ListPolicy::Single),
        list_params::<DetailParams>(WITH_ROUTES, ListPolicy::Single),
        list_params::<IsochroneParams>(&[Service::Isochrone], ListPolicy::Single),
        list_params::<MatchParams>(&[Service::Match], ListPolicy::Single),
        list_params::<TripParams>(&[Service::Trip], ListPolicy::Single),
        list_params::<LoopParams>(&[Service::Loop], ListPolicy::Single),
        list_params::<PlaceParams>(&[Service::Search], ListPolicy::Single),
    ]
    .concat()
});

/// The options that `service` accepts.
pub fn list_options(service: Service) -> impl Iterator<Item = &'static OptionSpec> {
    OPTIONS.iter().filter(move |option| option.services.contains(&service))
}

/// Whether a request may give a list parameter more than once, to extend it.
#[derive(Clone, Copy, PartialEq)]
enum ListPolicy {
    Repeatable,
    Single,
}

/// An option for each field of `T`, with the name, description and type in its schema.
fn list_params<T: JsonSchema>(
    services: &'static [Service],
    list_policy: ListPolicy,
) -> Vec<OptionSpec> {
    let schema = value_type::make_schema::<T>();
    let fields = schema.get("properties").and_then(Value::as_object).expect("a group is a struct");
    let to_option = |(name, field): (&String, &Value)| {
        let (value_type, convert) = select_value_type(field);
        let description = field["description"].as_str().unwrap_or_default();
        OptionSpec {
            name: name.clone().leak(),
            services,
            description: description.to_owned().leak(),
            value_type,
            set: Setter::Param { convert, is_repeatable: list_policy == ListPolicy::Repeatable },
        }
    };
    fields
        .iter()
        .filter(|(name, _)| !EXCLUDED_PARAMS.contains(&name.as_str()))
        .map(to_option)
        .collect()
}

/// The value type of a field with this `schema`, and the function that converts its value to JSON.
fn select_value_type(schema: &Value) -> (ValueType, fn(RawValue<'_>) -> Option<Value>) {
    // The type of an optional field is `[type, "null"]`.
    let field_type = schema["type"].as_str().or(schema["type"][0].as_str());
    match (field_type, schema["items"]["type"].as_str()) {
        (Some("boolean"), _) => {
            (value_type::BOOLEAN, |raw_value| Some(raw_value.parse_bool()?.into()))
        }
        (Some("number"), _) => {
            (value_type::NUMBER, |raw_value| Some(raw_value.parse_number()?.into()))
        }
        (Some("integer"), _) if schema["minimum"] == 0 => {
            (value_type::COUNT, |raw_value| Some(raw_value.parse_integer::<usize>()?.into()))
        }
        (Some("integer"), _) => {
            (value_type::INTEGER, |raw_value| Some(raw_value.parse_integer::<i64>()?.into()))
        }
        (Some("string"), _) => (value_type::STRING, |raw_value| Some(raw_value.as_str()?.into())),
        (_, Some("number")) => (value_type::NUMBERS, |raw_value| {
            Some(raw_value.parse_list(',', RawValue::parse_number)?.into())
        }),
        (_, Some("integer")) => (value_type::INTEGERS, |raw_value| {
            Some(raw_value.parse_list(',', RawValue::parse_integer::<i64>)?.into())
        }),
        // A string may contain any separator, so a URL repeats the option instead.
        (_, Some("string")) => (value_type::STRINGS, |raw_value| {
            let single = raw_value.as_str().map(|text| vec![text]);
            Some(single.or_else(|| raw_value.parse_list(',', RawValue::as_str))?.into())
        }),
        _ => unreachable!("no URL syntax is defined for a parameter with the schema {schema}"),
    }
}
