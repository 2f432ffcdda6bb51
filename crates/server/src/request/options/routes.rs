//! The options of the services that return routes.

use schemars::json_schema;
use strum::VariantArray;
use wayline::Units;
use wayline::params::Named;

use super::Setter::Field;
use super::{
    OptionSpec, TRIP, WITH_ROUTES, make_annotations_schema, parse_annotations, parse_indices, store,
};
use crate::request::parsed::{Annotation, Geometries, Overview};
use crate::request::service::Service;
use crate::request::value_type::{BOOLEAN, INDICES, ValueType, make_enum, make_schema};

const ROUTE_AND_MATCH: &[Service] = &[Service::Route, Service::Match];

pub const OPTIONS: &[OptionSpec] = &[
    OptionSpec {
        name: "details",
        services: WITH_ROUTES,
        description: "Adds the values of these tags or derived keys along the full geometry, which then replaces a simplified one.",
        value_type: ValueType {
            description: "a ,-list of keys",
            schema: make_schema::<Vec<String>>,
        },
        set: Field(|request, raw_value| {
            store(
                &mut request.details.details,
                raw_value.parse_list(',', |key| Some(key.as_str()?.into())),
            )
        }),
    },
    OptionSpec {
        name: "steps",
        services: WITH_ROUTES,
        description: "Adds turn-by-turn steps.",
        value_type: BOOLEAN,
        set: Field(|request, raw_value| store(&mut request.details.steps, raw_value.parse_bool())),
    },
    OptionSpec {
        name: "instructions",
        services: WITH_ROUTES,
        description: "Adds steps, each with a sentence as its maneuver's instruction.",
        value_type: BOOLEAN,
        set: Field(|request, raw_value| store(&mut request.instructions, raw_value.parse_bool())),
    },
    OptionSpec {
        name: "voice_units",
        services: WITH_ROUTES,
        description: "The same as units.",
        value_type: ValueType {
            description: "metric or imperial",
            schema: make_schema::<Named<Units>>,
        },
        set: Field(|request, raw_value| {
            store(&mut request.details.units, raw_value.as_str()?.parse().ok().map(Some))
        }),
    },
    OptionSpec {
        name: "geometries",
        services: &[Service::Route, Service::Match, Service::Trip, Service::Loop, Service::Explore],
        description: "The encoding of geometries.",
        value_type: ValueType {
            description: "polyline, polyline6 or geojson",
            schema: || make_enum(Geometries::VARIANTS),
        },
        set: Field(|request, raw_value| {
            store(&mut request.geometries, raw_value.as_str()?.parse().ok())
        }),
    },
    OptionSpec {
        name: "overview",
        services: WITH_ROUTES,
        description: "The level of detail of the route's geometry.",
        value_type: ValueType {
            description: "simplified, full, false or by_legs",
            schema: || json_schema!({"enum": ["simplified", "full", "false", false, "by_legs"]}),
        },
        set: Field(|request, raw_value| {
            let omitted = (raw_value.parse_bool() == Some(false)).then_some(Overview::None);
            store(&mut request.overview, omitted.or_else(|| raw_value.as_str()?.parse().ok()))
        }),
    },
    OptionSpec {
        name: "annotations",
        services: WITH_ROUTES,
        description: "The attributes to return for each segment of the full geometry. True selects all except ways and maxspeed.",
        value_type: ValueType {
            description: "a boolean, or a ,-list from distance, duration, speed, weight, nodes, datasources, ways and maxspeed",
            schema: || make_annotations_schema(Annotation::VARIANTS),
        },
        set: Field(|request, raw_value| {
            store(&mut request.annotations, parse_annotations(raw_value, Annotation::VARIANTS))
        }),
    },
    OptionSpec {
        name: "alternatives",
        services: ROUTE_AND_MATCH,
        description: "The maximum number of alternative routes, between two points. True is 1. Has no effect on match.",
        value_type: ValueType {
            description: "a boolean or a count",
            schema: || json_schema!({"type": ["boolean", "integer"]}),
        },
        set: Field(|request, raw_value| {
            store(
                &mut request.alternatives,
                raw_value.parse_bool().map(usize::from).or(raw_value.parse_integer()),
            )
        }),
    },
    OptionSpec {
        name: "continue_straight",
        services: WITH_ROUTES,
        description: "Forbids U-turns at via points or stops. By default a car turns at a via point only in a dead end. Has no effect on match.",
        value_type: ValueType {
            description: "a boolean or default",
            schema: || json_schema!({"enum": [true, false, "default"]}),
        },
        set: Field(|request, raw_value| {
            store(
                &mut request.continue_straight,
                raw_value.parse_bool().map(Some).or(raw_value.parse_choice(&[("default", None)])),
            )
        }),
    },
    OptionSpec {
        name: "waypoints",
        services: ROUTE_AND_MATCH,
        description: "The coordinates at which legs start and end.",
        value_type: INDICES,
        set: Field(|request, raw_value| store(&mut request.waypoints, parse_indices(raw_value))),
    },
    OptionSpec {
        name: "waypoints",
        services: TRIP,
        description: "Has no effect: every stop ends a leg.",
        value_type: INDICES,
        set: Field(|_, raw_value| parse_indices(raw_value).map(drop)),
    },
];
