//! The steps of a `/route`.

use std::borrow::Cow;

use serde::Serialize;
use serde::ser::{SerializeStruct, Serializer};
use wayline::{Banner, Intersection, Lane, Modifier, Route, Step, VoiceInstruction, format_list};

use super::announcements::{BannerFields, VoiceFields};
use super::json::{Array, MapMetadata, to_json_position};
use super::line::Line;
use crate::request::Request;

#[derive(Serialize)]
pub struct StepFields<'a> {
    maneuver: ManeuverFields,
    name: &'a str,
    #[serde(rename = "ref", skip_serializing_if = "str::is_empty")]
    reference: Cow<'a, str>,
    #[serde(skip_serializing_if = "str::is_empty")]
    destinations: Cow<'a, str>,
    #[serde(skip_serializing_if = "str::is_empty")]
    exits: Cow<'a, str>,
    #[serde(skip_serializing_if = "str::is_empty")]
    rotary_name: &'a str,
    mode: &'static str,
    driving_side: &'static str,
    distance: f64,
    duration: f64,
    weight: f64,
    geometry: Line<'a>,
    #[serde(serialize_with = "serialize_intersections")]
    intersections: &'a [Intersection],
    #[serde(
        rename = "voiceInstructions",
        skip_serializing_if = "Option::is_none",
        serialize_with = "serialize_voices"
    )]
    voices: Option<&'a [VoiceInstruction]>,
    #[serde(
        rename = "bannerInstructions",
        skip_serializing_if = "Option::is_none",
        serialize_with = "serialize_banners"
    )]
    banners: Option<&'a [Banner]>,
}

#[derive(Serialize)]
struct ManeuverFields {
    r#type: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    modifier: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    exit: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    instruction: Option<String>,
    location: [f64; 2],
    bearing_before: u16,
    bearing_after: u16,
}

impl<'a> StepFields<'a> {
    pub fn new(
        step: &'a Step<'a>,
        route: &'a Route,
        request: &Request,
        metadata: MapMetadata,
    ) -> Self {
        let line = &route.geometry[step.geometry.clone()];
        let [duration, weight] = metadata.to_duration_and_weight(step.duration_s, step.cost);
        Self {
            maneuver: ManeuverFields {
                r#type: step.maneuver.name(),
                modifier: step.modifier.map(Modifier::name),
                exit: step.exit,
                instruction: request.has_instructions().then(|| step.format_instruction()),
                location: to_json_position(line[0]),
                bearing_before: step.bearing_before,
                bearing_after: step.bearing_after,
            },
            name: step.name,
            reference: format_list(step.reference, "; "),
            destinations: format_list(step.destinations, ", "),
            exits: format_list(step.exit_number, "; "),
            rotary_name: step.rotary_name,
            mode: step.travel.name(),
            driving_side: step.driving_side.name(),
            distance: step.distance_m,
            duration,
            weight,
            geometry: Line(line, request.geometries),
            intersections: &step.intersections,
            voices: request.details.voice_instructions.then_some(&step.voice_instructions),
            banners: request.details.banner_instructions.then_some(&step.banners),
        }
    }
}

fn serialize_voices<S: Serializer>(
    voices: &Option<&[VoiceInstruction]>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(voices.unwrap_or_default().iter().map(VoiceFields::from))
}

fn serialize_banners<S: Serializer>(
    banners: &Option<&[Banner]>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(banners.unwrap_or_default().iter().map(BannerFields::from))
}

fn serialize_intersections<S: Serializer>(
    intersections: &[Intersection],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(intersections.iter().map(IntersectionFields))
}

struct IntersectionFields<'a>(&'a Intersection);

impl Serialize for IntersectionFields<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (&Self(intersection), branches) = (self, self.0.branches().iter());
        let mut object = serializer.serialize_struct("Intersection", 7)?;
        object.serialize_field("location", &to_json_position(intersection.location))?;
        object
            .serialize_field("bearings", &Array(branches.clone().map(|branch| branch.bearing)))?;
        object.serialize_field("entry", &Array(branches.map(|branch| branch.is_open)))?;
        if let Some(index) = &intersection.arrival_index {
            object.serialize_field("in", index)?;
        }
        if let Some(index) = &intersection.departure_index {
            object.serialize_field("out", index)?;
        }
        if intersection.classes().next().is_some() {
            object.serialize_field("classes", &Array(intersection.classes()))?;
        }
        if !intersection.lanes.is_empty() {
            object
                .serialize_field("lanes", &Array(intersection.lanes.iter().map(LaneFields::new)))?;
        }
        object.end()
    }
}

#[derive(Serialize)]
struct LaneFields {
    indications: Vec<&'static str>,
    valid: bool,
}

impl LaneFields {
    fn new(lane: &Lane) -> Self {
        let names = lane.arrows.iter().map(|arrow| arrow.name());
        let indications = names.chain(lane.arrows.is_empty().then_some("none")).collect();
        Self { indications, valid: lane.is_valid }
    }
}
