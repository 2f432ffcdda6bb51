//! The options of every routing service: the points, their snapping, and the costs.

use geo::CoordsIter;
use schemars::json_schema;
use wayline::params::Named;
use wayline::{Approach, Avoid, Metric};

use super::Setter::Field;
use super::{OptionSpec, store};
use crate::request::parsed::ProfileText;
use crate::request::raw_value::RawValue;
use crate::request::service::Service;
use crate::request::value_type::{BOOLEAN, STRING, ValueType, make_array, make_schema};

pub const COORDINATES: OptionSpec = OptionSpec {
    name: "coordinates",
    services: Service::ROUTING,
    description: "The input coordinates, as longitude and latitude.",
    value_type: ValueType {
        description: "a ;-list of lon,lat, or polyline(...) or polyline6(...)",
        schema: || json_schema!({"oneOf": [make_schema::<String>(), make_schema::<Vec<Vec<f64>>>()]}),
    },
    set: Field(|request, raw_value| store(&mut request.coordinates, raw_value.parse_positions())),
};

pub const OPTIONS: &[OptionSpec] = &[
    OptionSpec {
        name: "radiuses",
        services: Service::ROUTING,
        description: "The maximum snapping distance of each point. The default is 5,000 m. For match, the standard deviation of each GPS position.",
        value_type: ValueType {
            description: "a ;-list of metres, or unlimited or -1",
            schema: || {
                make_array(
                    json_schema!({"oneOf": [{"type": ["number", "null"]}, {"const": "unlimited"}]}),
                )
            },
        },
        set: Field(|request, raw_value| {
            let parse_radius = |value: RawValue<'_>| {
                let is_unlimited =
                    value.as_str() == Some("unlimited") || value.parse_number() == Some(-1.0);
                if is_unlimited { Some(f64::INFINITY) } else { value.parse_non_negative() }
            };
            store(&mut request.radiuses, raw_value.parse_per_point(parse_radius).map(Some))
        }),
    },
    OptionSpec {
        name: "bearings",
        services: Service::ROUTING,
        description: "The heading at each point and its tolerance, in degrees.",
        value_type: ValueType {
            description: "a ;-list of heading,tolerance",
            schema: make_schema::<Vec<Option<Vec<f64>>>>,
        },
        set: Field(|request, raw_value| {
            store(
                &mut request.bearings,
                raw_value
                    .parse_per_point(|entry| entry.parse_pair(RawValue::parse_non_negative))
                    .map(Some),
            )
        }),
    },
    OptionSpec {
        name: "approaches",
        services: Service::ROUTING,
        description: "The side of the road on which each point must lie.",
        value_type: ValueType {
            description: "a ;-list of unrestricted, curb or opposite",
            schema: || {
                make_array(json_schema!({"enum": ["unrestricted", "curb", "opposite", null]}))
            },
        },
        set: Field(|request, raw_value| {
            let sides = [
                ("unrestricted", None),
                ("curb", Some(Approach::Curb)),
                ("opposite", Some(Approach::Opposite)),
            ];
            store(
                &mut request.approaches,
                raw_value.parse_per_point(|entry| entry.parse_choice(&sides)).map(Some),
            )
        }),
    },
    OptionSpec {
        name: "streets",
        services: &[
            Service::Route,
            Service::Table,
            Service::Trip,
            Service::Loop,
            Service::Isochrone,
        ],
        description: "The street of each point, which it prefers to a nearer road.",
        value_type: ValueType {
            description: "a ;-list of names",
            schema: make_schema::<Vec<Option<String>>>,
        },
        set: Field(|request, raw_value| {
            store(
                &mut request.streets,
                raw_value.parse_per_point(|entry| Some(entry.as_str()?.into())).map(Some),
            )
        }),
    },
    OptionSpec {
        name: "hints",
        services: Service::ROUTING,
        description: "Has no effect.",
        value_type: ValueType {
            description: "a ;-list of texts",
            schema: make_schema::<Vec<Option<String>>>,
        },
        set: Field(|request, raw_value| {
            store(
                &mut request.hints,
                raw_value.parse_per_point(|entry| entry.as_str().map(drop)).map(Some),
            )
        }),
    },
    OptionSpec {
        name: "generate_hints",
        services: Service::ROUTING,
        description: "Whether waypoints have a hint, as they do by default. It is empty.",
        value_type: BOOLEAN,
        set: Field(|request, raw_value| {
            store(&mut request.omits_hints, raw_value.parse_bool().map(|generate| !generate))
        }),
    },
    OptionSpec {
        name: "skip_waypoints",
        services: Service::ROUTING,
        description: "Omits waypoints, sources and destinations.",
        value_type: BOOLEAN,
        set: Field(|request, raw_value| store(&mut request.skip_waypoints, raw_value.parse_bool())),
    },
    OptionSpec {
        name: "format",
        services: Service::ROUTING,
        description: "The format of the reply.",
        value_type: ValueType { description: "json", schema: || json_schema!({"const": "json"}) },
        set: Field(|_, raw_value| raw_value.parse_choice(&[("json", ())])),
    },
    OptionSpec {
        name: "snapping",
        services: Service::ROUTING,
        description: "With any, a point snaps to the nearest road, even a ferry, or a motorway or tunnel near a street.",
        value_type: ValueType {
            description: "default or any",
            schema: || json_schema!({"enum": ["default", "any"]}),
        },
        set: Field(|request, raw_value| {
            store(
                &mut request.snapping.snap_any,
                raw_value.parse_choice(&[("default", false), ("any", true)]),
            )
        }),
    },
    OptionSpec {
        name: "exclude",
        services: Service::ROUTING,
        description: "The kinds of road to avoid.",
        value_type: ValueType {
            description: "a ,-list from toll, motorway, ferry, unpaved, tunnel and steps",
            schema: make_schema::<Vec<Named<Avoid>>>,
        },
        set: Field(|request, raw_value| {
            let kinds = &mut request.changes.avoid;
            for kind in
                raw_value.parse_list(',', |item| Avoid::from_name(item.as_str()?).map(Named))?
            {
                kinds.extend((!kinds.contains(&kind)).then_some(kind));
            }
            Some(())
        }),
    },
    OptionSpec {
        name: "avoid_area",
        services: Service::ROUTING,
        description: "An area to avoid. Repeat it for several.",
        value_type: ValueType {
            description: "a ring in the form of the coordinates, or in a body GeoJSON with polygons alone",
            schema: || json_schema!({"type": ["object", "array", "string"]}),
        },
        set: Field(|request, raw_value| {
            let areas = raw_value.parse_areas()?;
            request.area_point_count += areas.iter().map(CoordsIter::coords_count).sum::<usize>();
            request.areas.extend(areas);
            Some(())
        }),
    },
    OptionSpec {
        name: "profile",
        services: Service::ROUTING,
        description: "In a body: a profile for the map's mode of travel, with the schema of a profile file.",
        value_type: ValueType {
            description: "an object with the keys of a profile file, in a POST body",
            schema: || json_schema!({"type": "object", "required": ["base"]}),
        },
        set: Field(|request, raw_value| {
            let RawValue::Json(value @ serde_json::Value::Object(_)) = raw_value else {
                return None;
            };
            store(&mut request.profile, Some(Some(ProfileText::Json(value.to_string()))))
        }),
    },
    OptionSpec {
        name: "profile_toml",
        services: Service::ROUTING,
        description: "Like profile, as the text of a profile file.",
        value_type: STRING,
        set: Field(|request, raw_value| {
            store(&mut request.profile, Some(Some(ProfileText::Toml(raw_value.as_str()?.into()))))
        }),
    },
    OptionSpec {
        name: "metric",
        services: Service::ROUTING,
        description: "What routes minimise. The default is the map's metric.",
        value_type: ValueType {
            description: "time or distance",
            schema: make_schema::<Named<Metric>>,
        },
        set: Field(|request, raw_value| {
            store(
                &mut request.metric,
                Some(Some(raw_value.as_str()?.parse::<Named<Metric>>().ok()?.0)),
            )
        }),
    },
];
