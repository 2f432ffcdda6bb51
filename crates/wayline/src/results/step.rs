//! Steps, with their voice instructions and banners.

use serde::{Deserialize, Serialize};

use super::{get_nan, is_nan, to_array};

/// The serializable form of [`crate::Step`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Step {
    /// The instruction, as a sentence.
    pub instruction: String,
    /// The type of maneuver.
    pub maneuver: String,
    /// The direction of the maneuver.
    pub modifier: Option<String>,
    /// The ordinal of the roundabout exit.
    pub exit: Option<u32>,
    /// The position of the maneuver.
    pub location: [f64; 2],
    /// The name of the road.
    pub name: String,
    /// The reference number of the road.
    #[serde(rename = "ref")]
    pub reference: String,
    /// The signposted destinations.
    pub destinations: String,
    /// The signposted exit number.
    pub exit_number: String,
    /// The mode of travel.
    pub travel: String,
    /// The distance in metres to the next maneuver.
    #[serde(default = "get_nan", skip_serializing_if = "is_nan")]
    pub distance_m: f64,
    /// The duration in seconds to the next maneuver.
    #[serde(default = "get_nan", skip_serializing_if = "is_nan")]
    pub duration_s: f64,
    /// The announcements of the next maneuver, if they were requested.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub voice_instructions: Vec<VoiceInstruction>,
    /// The displays of the next maneuver, if they were requested.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub banner_instructions: Vec<Banner>,
}

impl Step {
    pub(super) fn new(step: &crate::Step<'_>, route: &crate::Route) -> Self {
        Self {
            instruction: step.format_instruction(),
            maneuver: step.maneuver.name().into(),
            modifier: step.modifier.map(|modifier| modifier.name().into()),
            exit: step.exit,
            location: to_array(&route.geometry[step.geometry.start]),
            name: step.name.into(),
            reference: step.reference.into(),
            destinations: step.destinations.into(),
            exit_number: step.exit_number.into(),
            travel: step.travel.name().into(),
            distance_m: step.distance_m,
            duration_s: step.duration_s,
            voice_instructions: step.voice_instructions.iter().map(Into::into).collect(),
            banner_instructions: step.banners.iter().map(Into::into).collect(),
        }
    }
}

/// The serializable form of [`crate::VoiceInstruction`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct VoiceInstruction {
    /// The distance in metres before the end of the step at which to speak.
    pub distance_m: f64,
    /// The sentence.
    pub text: String,
    /// The sentence as an SSML document.
    pub ssml: String,
}

impl From<&crate::VoiceInstruction> for VoiceInstruction {
    fn from(voice: &crate::VoiceInstruction) -> Self {
        Self { distance_m: voice.distance_m, text: voice.text.clone(), ssml: voice.to_ssml() }
    }
}

/// The serializable form of [`crate::Banner`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Banner {
    /// The distance in metres before the end of the step from which to show it.
    pub distance_m: f64,
    /// The main text.
    pub text: String,
    /// The destinations, if `text` is a road that has any.
    pub secondary_text: String,
    /// The type of the next maneuver.
    pub maneuver: String,
    /// Its direction.
    pub modifier: Option<String>,
    /// The angle around a roundabout to its exit.
    pub roundabout_degrees: Option<u16>,
    /// The side of the road that traffic keeps to.
    pub driving_side: String,
    /// The signposted exit number.
    pub exit_number: String,
    /// The lanes, from left to right.
    pub lanes: Vec<Lane>,
}

impl From<&crate::Banner> for Banner {
    fn from(banner: &crate::Banner) -> Self {
        let convert_lane = |lane: &crate::Lane| Lane {
            arrows: lane.arrows.iter().map(|arrow| arrow.name().into()).collect(),
            is_valid: lane.is_valid,
        };
        Self {
            distance_m: banner.distance_m,
            text: banner.text.clone(),
            secondary_text: banner.secondary_text.clone(),
            maneuver: banner.maneuver.name().into(),
            modifier: banner.modifier.map(|modifier| modifier.name().into()),
            roundabout_degrees: banner.roundabout_degrees,
            driving_side: banner.driving_side.name().into(),
            exit_number: banner.exit_number.clone(),
            lanes: banner.lanes.iter().map(convert_lane).collect(),
        }
    }
}

/// The serializable form of [`crate::Lane`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Lane {
    /// The directions of its arrows.
    pub arrows: Vec<String>,
    /// Whether it follows the route.
    pub is_valid: bool,
}
