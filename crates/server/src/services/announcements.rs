//! Voice instructions, banners and speed limits, as the Mapbox Directions API writes them.

use serde::Serialize;
use serde::ser::{SerializeMap, Serializer};
use wayline::{Banner, Lane, Modifier, SpeedLimit, VoiceInstruction};

use super::json::Array;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct VoiceFields<'a> {
    distance_along_geometry: f64,
    announcement: &'a str,
    ssml_announcement: String,
}

impl<'a> From<&'a VoiceInstruction> for VoiceFields<'a> {
    fn from(voice: &'a VoiceInstruction) -> Self {
        Self {
            distance_along_geometry: voice.distance_m,
            announcement: &voice.text,
            ssml_announcement: voice.to_ssml(),
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct BannerFields<'a> {
    distance_along_geometry: f64,
    primary: BannerText<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    secondary: Option<BannerText<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sub: Option<BannerText<'a>>,
}

#[derive(Default, Serialize)]
struct BannerText<'a> {
    text: &'a str,
    components: Vec<Component<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    r#type: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    modifier: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    degrees: Option<u16>,
    #[serde(skip_serializing_if = "Option::is_none")]
    driving_side: Option<&'static str>,
}

enum Component<'a> {
    /// The type and the text.
    Text(&'static str, &'a str),
    Lane(&'a Lane),
}

impl Serialize for Component<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (kind, text) =
            if let Self::Text(kind, text) = *self { (kind, text) } else { ("lane", "") };
        let mut object = serializer.serialize_map(None)?;
        object.serialize_entry("type", kind)?;
        object.serialize_entry("text", text)?;
        if let Self::Lane(lane) = self {
            // A lane with no arrow leads straight on.
            let arrows =
                lane.arrows.iter().chain(lane.arrows.is_empty().then_some(&Modifier::Straight));
            object.serialize_entry("directions", &Array(arrows.map(|arrow| arrow.name())))?;
            object.serialize_entry("active", &lane.is_valid)?;
            if lane.is_valid {
                object.serialize_entry(
                    "active_direction",
                    lane.active_arrow.unwrap_or(Modifier::Straight).name(),
                )?;
            }
        }
        object.end()
    }
}

impl<'a> From<&'a Banner> for BannerFields<'a> {
    fn from(banner: &'a Banner) -> Self {
        let Banner { text, secondary_text, exit_number, lanes, .. } = banner;
        let exit = (!exit_number.is_empty()).then_some(Component::Text("exit-number", exit_number));
        Self {
            distance_along_geometry: banner.distance_m,
            primary: BannerText {
                text,
                components: exit.into_iter().chain([Component::Text("text", text)]).collect(),
                r#type: Some(banner.maneuver.name()),
                // Clients draw no arrow without a modifier.
                modifier: Some(banner.modifier.unwrap_or(Modifier::Straight).name()),
                degrees: banner.roundabout_degrees,
                driving_side: Some(banner.driving_side.name()),
            },
            secondary: (!secondary_text.is_empty()).then(|| BannerText {
                text: secondary_text,
                components: vec![Component::Text("text", secondary_text)],
                ..BannerText::default()
            }),
            sub: (!lanes.is_empty()).then(|| BannerText {
                components: lanes.iter().map(Component::Lane).collect(),
                ..BannerText::default()
            }),
        }
    }
}

#[derive(Clone, Copy, Serialize)]
#[serde(untagged)]
pub enum SpeedLimitFields {
    Known { speed: u16, unit: &'static str },
    Unknown { unknown: bool },
    Unlimited { none: bool },
}

impl From<SpeedLimit> for SpeedLimitFields {
    fn from(limit: SpeedLimit) -> Self {
        match limit {
            SpeedLimit::Unknown => Self::Unknown { unknown: true },
            SpeedLimit::Unlimited => Self::Unlimited { none: true },
            SpeedLimit::Kmh(speed) => Self::Known { speed, unit: "km/h" },
            SpeedLimit::Mph(speed) => Self::Known { speed, unit: "mph" },
        }
    }
}
