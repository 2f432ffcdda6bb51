//! Spoken instructions, timed by the speed of each step.

use crate::steps::{Maneuver, Step, Travel};
use crate::text::{Language, Phrase, Units, capitalize, round_distance};
use crate::tracker::ARRIVAL_RADIUS_M;

/// The seconds before a maneuver at which it is announced early, in advance, and for the last time.
const EARLY_LEAD_TIME_S: f64 = 75.0;
pub(crate) const ADVANCE_LEAD_TIME_S: f64 = 30.0;
const LAST_LEAD_TIME_S: f64 = 7.0;
/// A maneuver is announced early above this speed, which is about 70 km/h.
const MIN_EARLY_SPEED_M_PER_S: f64 = 19.0;
/// The minimum time between two announcements, in which the first is spoken.
const MIN_GAP_S: f64 = 8.0;
/// A maneuver that follows another within this time is announced with it.
const MAX_CHAIN_S: f64 = 12.0;

/// An announcement during a [`Step`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct VoiceInstruction {
    /// The distance before the end of the step at which to speak, in metres.
    pub distance_m: f64,
    /// The sentence.
    pub text: String,
}

impl VoiceInstruction {
    /// Returns the sentence as an SSML document. No part of it becomes markup.
    pub fn to_ssml(&self) -> String {
        let mut ssml = String::with_capacity(self.text.len() + 32) + "<speak>";
        let mut rest = self.text.as_str();
        while let Some(index) = rest.bytes().position(|byte| matches!(byte, b'&' | b'<' | b'>')) {
            ssml.push_str(&rest[..index]);
            ssml.push_str(match rest.as_bytes()[index] {
                b'&' => "&amp;",
                b'<' => "&lt;",
                _ => "&gt;",
            });
            rest = &rest[index + 1..];
        }
        ssml + rest + "</speak>"
    }
}

/// Sets the announcements of the `steps` of one leg. Each step announces the maneuver of the next.
pub fn add_voice_instructions(steps: &mut [Step<'_>], units: Units, is_last_leg: bool) {
    let (language, side) = (steps[0].text_context.language, steps[steps.len() - 1].modifier.into());
    let clauses = Vec::from_iter(steps.iter().map(|step| match step.maneuver {
        Maneuver::Arrive => Phrase::Approach(is_last_leg, side).format(language, &[]),
        _ => step.format_spoken_clause(),
    }));
    for index in 0..steps.len() - 1 {
        let mut announcer = Announcer {
            steps: &steps[index..],
            clauses: &clauses[index..],
            language,
            units,
            instructions: Vec::with_capacity(3),
        };
        announcer.announce_maneuver();
        if index + 2 == steps.len() {
            let distance_m = ARRIVAL_RADIUS_M.min(steps[index].distance_m / 2.0);
            announcer.push(distance_m, Phrase::Arrived(is_last_leg, side).format(language, &[]));
        }
        steps[index].voice_instructions = announcer.instructions;
    }
}

/// Collects the announcements during the first of `steps`.
struct Announcer<'a> {
    steps: &'a [Step<'a>],
    clauses: &'a [String],
    language: Language,
    units: Units,
    instructions: Vec<VoiceInstruction>,
}

impl Announcer<'_> {
    fn announce_maneuver(&mut self) {
        let (step, next, clauses) = (&self.steps[0], &self.steps[1], self.clauses);
        let (speed, is_departure) = (step.get_speed_m_per_s(), step.maneuver == Maneuver::Depart);
        let (last_m, gap_m) =
            ((LAST_LEAD_TIME_S * speed).max(get_min_lead_m(step.travel)), MIN_GAP_S * speed);
        if is_departure && step.distance_m < last_m + gap_m {
            return self.push(step.distance_m, self.join_clauses(&clauses[0], &clauses[1]));
        }
        // The entry's announcement has named the exit, and is still being spoken.
        if is_roundabout_exit(next) && step.duration_s < MIN_GAP_S {
            return;
        }

        // The distances of the early and the advance announcement. The latter may move to the step's start.
        let max_m = step.distance_m - if is_departure { gap_m } else { 0.0 };
        let [early_m, advance_m] = [EARLY_LEAD_TIME_S, ADVANCE_LEAD_TIME_S]
            .map(|seconds| round_distance(seconds * speed, self.units).to_metres());
        let early_m = (speed >= MIN_EARLY_SPEED_M_PER_S && early_m <= max_m).then_some(early_m);
        let mut distances_m = early_m
            .into_iter()
            .chain([advance_m.min(max_m)])
            .filter(|&distance_m| needs_preparation(next) && distance_m >= last_m + gap_m)
            .peekable();

        let silence_m = step.distance_m - distances_m.peek().unwrap_or(&last_m);
        let continuation = (silence_m > EARLY_LEAD_TIME_S * speed).then(|| {
            Phrase::ContinueFor(round_distance(step.distance_m, self.units))
                .format(self.language, &[])
        });
        match continuation {
            Some(text) if is_departure => {
                self.push(step.distance_m, self.join_clauses(&clauses[0], &text))
            }
            Some(text) => self.push(step.distance_m, text),
            None if is_departure => self.push(step.distance_m, clauses[0].clone()),
            None => {}
        }
        for distance_m in distances_m {
            let phrase = Phrase::InDistance(round_distance(distance_m, self.units));
            self.push(distance_m, phrase.format(self.language, &[&clauses[1]]));
        }
        if next.maneuver != Maneuver::Arrive {
            let text = self.find_chained_step().map_or_else(
                || clauses[1].clone(),
                |index| self.join_clauses(&clauses[1], &clauses[index]),
            );
            self.push(last_m.min(step.distance_m), text);
        }
    }

    /// Returns the index of a step that follows the next maneuver too soon for its own announcement.
    fn find_chained_step(&self) -> Option<usize> {
        let index = 2 + usize::from(is_roundabout_exit(&self.steps[2]));
        let gap_s: f64 = self.steps[1..index].iter().map(|step| step.duration_s).sum();
        (gap_s < MAX_CHAIN_S && needs_preparation(&self.steps[index])).then_some(index)
    }

    fn join_clauses(&self, first: &str, second: &str) -> String {
        Phrase::Then.format(self.language, &[first, second])
    }

    fn push(&mut self, distance_m: f64, text: String) {
        let distance_m = f64::from((distance_m * 10.0) as u32) / 10.0;
        self.instructions.push(VoiceInstruction { distance_m, text: capitalize(text) });
    }
}

fn is_roundabout_exit(step: &Step<'_>) -> bool {
    matches!(step.maneuver, Maneuver::ExitRoundabout | Maneuver::ExitRotary)
}

fn needs_preparation(step: &Step<'_>) -> bool {
    step.maneuver != Maneuver::NewName && !is_roundabout_exit(step)
}

/// Returns the minimum distance for the last announcement, which exceeds the error of a position.
fn get_min_lead_m(travel: Travel) -> f64 {
    match travel {
        Travel::Walking | Travel::PushingBike => 15.0,
        Travel::Cycling => 25.0,
        _ => 40.0,
    }
}
