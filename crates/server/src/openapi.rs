//! The OpenAPI document. Its parameters are generated from the request parser's option table.

use serde_json::{Map, Value, json};
use strum::VariantArray;

use crate::request::options::{COORDINATES, OptionSpec};
use crate::request::{Service, list_options};

pub fn build_document() -> Value {
    let mut document: Value =
        serde_json::from_str(include_str!("openapi.json")).expect("openapi.json is valid JSON");
    document["info"]["version"] = env!("CARGO_PKG_VERSION").into();
    for &service in Service::VARIANTS {
        let name = service.name();
        let profile = json!({"$ref": "#/components/parameters/profile"});
        let responses = json!({
            "200": {"$ref": format!("#/components/responses/{name}")},
            "default": {"$ref": "#/components/responses/error"},
        });

        let build_get = |operation_id: &str, coordinates: Option<Value>| {
            let options = list_options(service).map(|option| build_parameter(option, "query"));
            let parameters =
                Value::from_iter([profile.clone()].into_iter().chain(coordinates).chain(options));
            json!({"operationId": operation_id, "parameters": parameters, "responses": responses})
        };
        document["paths"][format!("/{name}/v1/{{profile}}/{{coordinates}}")]["get"] =
            build_get(name, Some(build_parameter(&COORDINATES, "path")));

        let properties = Map::from_iter(
            [&COORDINATES].into_iter().chain(list_options(service)).map(build_property),
        );
        let required = if service.requires_coordinates() { "coordinates" } else { "query" };
        let schema = json!({"type": "object", "required": [required], "additionalProperties": false, "properties": properties});
        let operations = &mut document["paths"][format!("/{name}/v1/{{profile}}")];
        operations["post"] = json!({
            "operationId": format!("{name}_post"),
            "parameters": [profile],
            "requestBody": {"required": true, "content": {"application/json": {"schema": schema}}},
            "responses": responses,
        });
        if !service.requires_coordinates() {
            operations["get"] = build_get(&format!("{name}_anywhere"), None);
        }
    }
    document
}

fn build_parameter(option: &OptionSpec, location: &str) -> Value {
    // OpenAPI has no parameter style with `;` as the separator, so lists are declared as strings.
    let schema = build_schema(option);
    let is_scalar = schema["enum"].is_array()
        || matches!(schema["type"].as_str(), Some("boolean" | "number" | "integer"));
    json!({
        "name": option.name,
        "in": location,
        "required": location == "path",
        "description": format!("{} Give {}.", option.description, option.value_type.description),
        "schema": if is_scalar { schema } else { json!({"type": "string"}) },
    })
}

fn build_property(option: &OptionSpec) -> (String, Value) {
    let mut schema = build_schema(option);
    schema["description"] = option.description.into();
    (option.name.into(), schema)
}

fn build_schema(option: &OptionSpec) -> Value {
    (option.value_type.schema)().into()
}
