//! The instruction of a step: an action, and clauses for the road, the destinations and the bike.

use std::borrow::Cow;
use std::fmt;

use fluent_bundle::FluentValue;
use fluent_bundle::types::{FluentNumber, FluentNumberOptions, FluentNumberType};
use strum::IntoStaticStr;

use super::language::Language;
use super::template::{Phrase, Slot, capitalize};
use crate::steps::{Maneuver, Modifier, Step, Travel};

const MAX_SPOKEN_DESTINATIONS: usize = 2;
const COMPASS_POINTS: [&str; 8] =
    ["north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest"];
/// An instruction does not add the word "roundabout" to a name that contains one of these.
const ROUNDABOUT_WORDS: [&str; 16] = [
    "roundabout",
    "circle",
    "circus",
    "rotary",
    "gyratory",
    "interchange",
    "cylchfan",
    "kreisel",
    "kreisverkehr",
    "rond-point",
    "giratoire",
    "rotond",
    "rotunda",
    "rotatoria",
    "rotatória",
    "glorieta",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Side {
    Left,
    Right,
    None,
}

impl From<Side> for FluentValue<'static> {
    fn from(side: Side) -> Self {
        <&str>::from(side).into()
    }
}

impl From<Option<Modifier>> for Side {
    fn from(modifier: Option<Modifier>) -> Self {
        use Modifier::*;
        match modifier {
            Some(SlightLeft | Left | SharpLeft) => Self::Left,
            Some(SlightRight | Right | SharpRight) => Self::Right,
            _ => Self::None,
        }
    }
}

/// What is in the third slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Label {
    None,
    Plain,
    /// A name with one of [`ROUNDABOUT_WORDS`].
    Titled,
}

/// The inputs that determine the template of a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StepPhrase {
    maneuver: Maneuver,
    modifier: Option<Modifier>,
    /// The number of a roundabout's exit, or on departure the index in [`COMPASS_POINTS`].
    number: Option<u16>,
    /// The previous travel mode and this one.
    travel: [Travel; 2],
    has_road: bool,
    stays_on_road: bool,
    has_destinations: bool,
    label: Label,
}

impl StepPhrase {
    pub(super) fn create_template(self, language: Language) -> String {
        let wrap = |id, action: String, variable: &[_]| {
            language.format(id, &[&[("action", action.into())], variable].concat())
        };
        let (mut text, preposition) = self.format_action(language);
        let [previous, travel] = self.travel;
        if self.maneuver == Maneuver::Arrive {
            return text;
        }
        if previous.is_carried() && previous != travel {
            text = wrap("alight", text, &[("travel", previous.name().into())]);
        }
        if self.has_road {
            let stays = self.stays_on_road
                && preposition == "onto"
                && matches!(self.maneuver, Maneuver::Turn | Maneuver::Fork);
            text = wrap(
                if stays { "stay-on" } else { preposition },
                text,
                &[("road", Slot::First.into())],
            );
        }
        if self.has_destinations {
            text = wrap("towards", text, &[("destinations", Slot::Second.into())]);
        }
        match self.travel {
            [_, Travel::PushingBike] => wrap("pushing", text, &[]),
            [Travel::PushingBike, Travel::Cycling] if self.maneuver != Maneuver::Notification => {
                wrap("riding", text, &[])
            }
            _ => text,
        }
    }

    /// Returns the action, and the message that adds the road to it.
    fn format_action(self, language: Language) -> (String, &'static str) {
        use Maneuver::*;
        let (travel, direction) =
            (self.travel[1], self.modifier.unwrap_or(Modifier::Straight).name().replace(' ', "-"));
        let variables = [
            ("side", Side::from(self.modifier).into()),
            ("direction", direction.into()),
            ("travel", travel.name().into()),
            ("compass", COMPASS_POINTS[usize::from(self.number.unwrap_or(0)) % 8].into()),
            ("number", Slot::Third.into()),
            ("name", Slot::Third.into()),
        ];
        let format = |id| language.format(id, &variables);
        let format_with = |id, name, text: String| {
            language.format(id, &[&variables[..], &[(name, text.into())]].concat())
        };
        match (self.maneuver, self.number) {
            (Arrive, _) => (format("arrive"), "on"),
            _ if travel.is_carried() => (format("board"), "named"),
            (Depart, _) => (format("depart"), "on"),
            (Turn, _) => (format("turn"), "onto"),
            (Continue, _) => (format("turn"), "stay-on"),
            (NewName, _) => (format("new-name"), "along"),
            (Notification, _) => (format("change-mode"), "on"),
            (EndOfRoad, _) => (format_with("end-of-road", "action", format("turn")), "onto"),
            (Fork, _) => (format("fork"), "onto"),
            (Merge, _) => (format("merge"), "onto"),
            (OnRamp, _) => (format("on-ramp"), "onto"),
            (OffRamp, _) if self.label == Label::None => (format("off-ramp"), "onto"),
            (OffRamp, _) => (format("off-ramp-numbered"), "onto"),
            (Roundabout | Rotary, None) => (format("enter-roundabout"), "onto"),
            (Roundabout | Rotary, Some(exit)) => {
                let options =
                    FluentNumberOptions { r#type: FluentNumberType::Ordinal, ..Default::default() };
                let numbers = [
                    ("exit", exit.into()),
                    ("ordinal", FluentNumber::new(exit.into(), options).into()),
                ];
                let id =
                    ["roundabout", "roundabout-named", "roundabout-titled"][self.label as usize];
                (format_with(id, "ordinal", language.format("ordinal", &numbers)), "onto")
            }
            (ExitRoundabout | ExitRotary, _) => (format("leave-roundabout"), "onto"),
        }
    }
}

impl Step<'_> {
    /// Returns the instruction for speech, starting in lower case. It omits what takes too long to say.
    pub(crate) fn format_spoken_clause(&self) -> String {
        let (road, destinations) = (self.format_road(), self.format_destinations());
        let road = if self.name.is_empty() || road.is_empty() {
            road
        } else {
            format_list(self.name, "/")
        };
        let end = destinations.match_indices(", ").nth(MAX_SPOKEN_DESTINATIONS - 1);
        self.format_clause(
            &road,
            &destinations[..end.map_or(destinations.len(), |(index, _)| index)],
        )
    }

    fn format_clause(&self, road: &str, destinations: &str) -> String {
        let label = if self.maneuver == Maneuver::OffRamp {
            format_list(self.exit_number, "/")
        } else {
            self.rotary_name.into()
        };
        let is_titled = || {
            let name = self.rotary_name.to_lowercase();
            ROUNDABOUT_WORDS.iter().any(|word| name.contains(word))
        };
        let is_unfinished_roundabout = self.maneuver == Maneuver::Roundabout && self.exit.is_none();
        let phrase = StepPhrase {
            maneuver: self.maneuver,
            modifier: self.modifier,
            number: match self.maneuver {
                Maneuver::Depart => Some((self.bearing_after + 22) / 45 % 8),
                _ => self.exit.map(|exit| exit as u16),
            },
            travel: [self.text_context.previous_travel_mode, self.travel],
            has_road: !road.is_empty() && !is_unfinished_roundabout,
            stays_on_road: self.text_context.stays_on_road,
            has_destinations: !destinations.is_empty() && !is_unfinished_roundabout,
            label: if label.is_empty() {
                Label::None
            } else if is_titled() {
                Label::Titled
            } else {
                Label::Plain
            },
        };
        Phrase::Step(phrase).format(self.text_context.language, &[road, destinations, &label])
    }

    pub(crate) fn format_road(&self) -> Cow<'_, str> {
        // An exit that is tagged like its motorway must not seem to lead onto it.
        let is_misleading = self.maneuver == Maneuver::OffRamp && self.text_context.stays_on_road;
        if is_misleading { "".into() } else { format_road([self.name, self.reference]) }
    }

    /// Returns the signposted destinations, or else the road that a ramp leads to.
    pub(crate) fn format_destinations(&self) -> Cow<'_, str> {
        if self.destinations.is_empty() {
            format_road(self.text_context.ramp_target)
        } else {
            format_list(self.destinations, ", ")
        }
    }

    /// Returns the instruction in the step's language, as `Display` writes it.
    pub fn format_instruction(&self) -> String {
        capitalize(self.format_clause(&self.format_road(), &self.format_destinations()))
    }
}

impl fmt::Display for Step<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.format_instruction())
    }
}

/// Formats a road as `name (reference)`, or as whichever of the two is not empty.
fn format_road([name, reference]: [&str; 2]) -> Cow<'_, str> {
    match [name, reference].map(|values| format_list(values, "/")) {
        [names, references] if names.is_empty() => references,
        [names, references] if references.is_empty() || names == references => names,
        [names, references] => [&names, " (", &references, ")"].concat().into(),
    }
}

/// Joins the semicolon-separated OSM `values` with `separator`.
pub fn format_list<'a>(values: &'a str, separator: &str) -> Cow<'a, str> {
    if values.contains(';') {
        Vec::from_iter(values.split(';').map(str::trim)).join(separator).into()
    } else {
        values.into()
    }
}

#[cfg(test)]
mod tests {
    use strum::VariantArray;

    use super::*;
    use crate::text::{Units, round_distance};

    /// Returns a phrase for each combination that selects another message or variant.
    fn list_phrases() -> Vec<Phrase> {
        let mut phrases = vec![Phrase::Then];
        for (&maneuver, &modifier) in Maneuver::VARIANTS.iter().flat_map(|maneuver| {
            Modifier::VARIANTS.iter().map(move |modifier| (maneuver, modifier))
        }) {
            let plain = StepPhrase {
                maneuver,
                modifier: Some(modifier),
                number: None,
                travel: [Travel::Driving; 2],
                has_road: true,
                stays_on_road: false,
                has_destinations: true,
                label: Label::None,
            };
            let numbered = (0..12).flat_map(|number| {
                [Label::None, Label::Plain, Label::Titled].map(|label| StepPhrase {
                    number: Some(number),
                    label,
                    stays_on_road: true,
                    ..plain
                })
            });
            let modes = Travel::VARIANTS.iter().flat_map(|&from| {
                Travel::VARIANTS.iter().map(move |&to| StepPhrase { travel: [from, to], ..plain })
            });
            phrases.extend(numbered.chain(modes).map(Phrase::Step));
        }
        for (metres, units) in [100.0, 1_000.0, 1_600.0, 9_000.0]
            .into_iter()
            .flat_map(|metres| [(metres, Units::Metric), (metres, Units::Imperial)])
        {
            phrases.extend(
                [Phrase::InDistance, Phrase::ContinueFor]
                    .map(|create| create(round_distance(metres, units))),
            );
        }
        for side in [Side::Left, Side::Right, Side::None] {
            phrases.extend([false, true].into_iter().flat_map(|is_last| {
                [Phrase::Approach(is_last, side), Phrase::Arrived(is_last, side)]
            }));
        }
        phrases
    }

    #[test]
    fn every_maneuver_has_a_sentence_in_every_language() {
        const TEXTS: [&str; 3] = ["{ROAD}", "$TOWN", "\u{1}7"];
        assert!(Language::iter_all().count() >= 7);
        for phrase in list_phrases() {
            let english = phrase.format(Language::default(), &TEXTS);
            for language in Language::iter_all().filter(|&language| language != Language::default())
            {
                let text = phrase.format(language, &TEXTS);
                assert!(
                    text != english && !text.contains("  ") && text.trim() == text,
                    "{language:?}: {text}"
                );
                assert_eq!(
                    TEXTS.map(|slot_text| text.contains(slot_text)),
                    TEXTS.map(|slot_text| english.contains(slot_text)),
                    "{language:?}: {text}"
                );
            }
        }
    }
}
