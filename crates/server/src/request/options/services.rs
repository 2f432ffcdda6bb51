//! The options that only one of `nearest`, `table`, `match`, `trip` and `search` has.

use schemars::json_schema;

use super::Setter::Field;
use super::{OptionSpec, TRIP, make_annotations_schema, parse_annotations, parse_indices, store};
use crate::request::parsed::Annotation;
use crate::request::raw_value::RawValue;
use crate::request::service::Service;
use crate::request::value_type::{BOOLEAN, COUNT, INDICES, NUMBER, STRING, ValueType, make_schema};

const MATCH: &[Service] = &[Service::Match];
const TABLE: &[Service] = &[Service::Table];
const TABLE_ANNOTATIONS: &[Annotation] = &[Annotation::Duration, Annotation::Distance];

pub const OPTIONS: &[OptionSpec] = &[
    OptionSpec {
        name: "query",
        services: &[Service::Search],
        description: "A name or its start, optionally followed by a town; or a coordinate.",
        value_type: STRING,
        set: Field(|request, raw_value| {
            store(&mut request.query, Some(Some(raw_value.as_str()?.into())))
        }),
    },
    OptionSpec {
        name: "explain",
        services: &[Service::Nearest],
        description: "Adds the tags, rules, access, speed and cost of each waypoint's way.",
        value_type: BOOLEAN,
        set: Field(|request, raw_value| store(&mut request.explains_ways, raw_value.parse_bool())),
    },
    OptionSpec {
        name: "number",
        services: &[Service::Nearest],
        description: "The number of nearest roads to return. The default is 1.",
        value_type: COUNT,
        set: Field(|request, raw_value| {
            store(&mut request.number, raw_value.parse_integer().map(Some))
        }),
    },
    OptionSpec {
        name: "sources",
        services: TABLE,
        description: "The coordinates of the rows.",
        value_type: INDICES,
        set: Field(|request, raw_value| store(&mut request.sources, parse_indices(raw_value))),
    },
    OptionSpec {
        name: "destinations",
        services: TABLE,
        description: "The coordinates of the columns.",
        value_type: INDICES,
        set: Field(|request, raw_value| store(&mut request.destinations, parse_indices(raw_value))),
    },
    OptionSpec {
        name: "annotations",
        services: TABLE,
        description: "The matrices to return. The default is duration.",
        value_type: ValueType {
            description: "a ,-list from duration and distance",
            schema: || make_annotations_schema(TABLE_ANNOTATIONS),
        },
        set: Field(|request, raw_value| {
            store(&mut request.annotations, parse_annotations(raw_value, TABLE_ANNOTATIONS))
        }),
    },
    OptionSpec {
        name: "fallback_speed",
        services: TABLE,
        description: "Fills cells with no route from the straight-line distance, at this speed in m/s.",
        value_type: NUMBER,
        set: Field(|request, raw_value| {
            store(&mut request.fallback_speed, raw_value.parse_number().map(Some))
        }),
    },
    OptionSpec {
        name: "fallback_coordinate",
        services: TABLE,
        description: "The coordinates between which fallback_speed measures the straight-line distance.",
        value_type: ValueType {
            description: "input or snapped",
            schema: || json_schema!({"enum": ["input", "snapped"]}),
        },
        set: Field(|request, raw_value| {
            store(
                &mut request.falls_back_from_snapped,
                raw_value.parse_choice(&[("input", false), ("snapped", true)]),
            )
        }),
    },
    OptionSpec {
        name: "scale_factor",
        services: TABLE,
        description: "Multiplies the durations.",
        value_type: NUMBER,
        set: Field(|request, raw_value| {
            store(&mut request.scale_factor, raw_value.parse_number().map(Some))
        }),
    },
    OptionSpec {
        name: "timestamps",
        services: MATCH,
        description: "The time of each point, in seconds.",
        value_type: ValueType {
            description: "a ;-list of seconds",
            schema: make_schema::<Vec<Option<f64>>>,
        },
        set: Field(|request, raw_value| {
            store(
                &mut request.timestamps,
                raw_value.parse_per_point(RawValue::parse_number).map(Some),
            )
        }),
    },
    OptionSpec {
        name: "gaps",
        services: MATCH,
        description: "Whether a long gap between timestamps starts a new matching.",
        value_type: ValueType {
            description: "split or ignore",
            schema: || json_schema!({"enum": ["split", "ignore"]}),
        },
        set: Field(|request, raw_value| {
            store(
                &mut request.matching.bridge_gaps,
                raw_value.parse_choice(&[("split", false), ("ignore", true)]),
            )
        }),
    },
    OptionSpec {
        name: "tidy",
        services: MATCH,
        description: "Has no effect: traces need no preprocessing.",
        value_type: BOOLEAN,
        set: Field(|_, raw_value| raw_value.parse_bool().map(drop)),
    },
    OptionSpec {
        name: "roundtrip",
        services: TRIP,
        description: "Whether the trip returns to its start, as it does by default.",
        value_type: BOOLEAN,
        set: Field(|request, raw_value| {
            raw_value.parse_bool().map(|is_round_trip| request.trip.open = !is_round_trip)
        }),
    },
    OptionSpec {
        name: "source",
        services: TRIP,
        description: "Where the trip starts.",
        value_type: ValueType {
            description: "any or first",
            schema: || json_schema!({"enum": ["any", "first"]}),
        },
        set: Field(|request, raw_value| {
            raw_value
                .parse_choice(&[("any", false), ("first", true)])
                .map(|is_fixed| request.trip.start_at_first = is_fixed)
        }),
    },
    OptionSpec {
        name: "destination",
        services: TRIP,
        description: "Where the trip ends.",
        value_type: ValueType {
            description: "any or last",
            schema: || json_schema!({"enum": ["any", "last"]}),
        },
        set: Field(|request, raw_value| {
            raw_value
                .parse_choice(&[("any", false), ("last", true)])
                .map(|is_fixed| request.trip.end_at_last = is_fixed)
        }),
    },
];
