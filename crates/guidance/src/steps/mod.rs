//! Turn-by-turn directions.
//!
//! A [`StepBuilder`] visits each junction of a leg. `classify` decides whether the junction needs an
//! instruction, and `collapse` merges instructions that are too close together. Each remaining
//! instruction starts a step.

mod builder;
mod classify;
mod collapse;
mod junction;
mod lanes;
mod road_info;
mod roundabout;
mod step;
mod turn_instruction;

use wayline_graph::{Metric, Network};
use wayline_query::{Leg, LegEdge, Route};

use crate::segments::compute_edge_cost;
use crate::{Language, Units, banner, voice};
use builder::StepBuilder;
use junction::round_bearing;
use road_info::RoadInfo;
use step::TextContext;
pub use step::{Branch, Intersection, Lane, Maneuver, Modifier, Step, Travel};
use turn_instruction::TurnInstruction;

/// The maximum number of instructions searched for the road that an unnamed ramp leads to.
const MAX_RAMP_LOOKAHEAD: usize = 5;

/// The language of steps, and the parts that navigation apps need.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct StepOptions {
    language: Option<Language>,
    units: Units,
    has_voice_instructions: bool,
    has_banners: bool,
}

impl StepOptions {
    /// Sets the language of instructions, and of the roads that have a name in it. By default, instructions
    /// are in English, and roads have their local names.
    pub fn language(self, language: Language) -> Self {
        Self { language: Some(language), ..self }
    }

    /// Sets the units of spoken distances. The default is metric.
    pub fn units(self, units: Units) -> Self {
        Self { units, ..self }
    }

    /// Fills [`Step::voice_instructions`].
    pub fn voice_instructions(self, is_enabled: bool) -> Self {
        Self { has_voice_instructions: is_enabled, ..self }
    }

    /// Fills [`Step::banners`].
    pub fn banners(self, is_enabled: bool) -> Self {
        Self { has_banners: is_enabled, ..self }
    }

    /// Returns the language of instructions.
    pub fn get_language(&self) -> Language {
        self.language.unwrap_or_default()
    }
}

/// Returns the steps of `leg`, which must belong to `route`. The first is a departure and the last an
/// arrival.
pub fn build_steps<'a>(
    network: &'a Network<'a>,
    route: &Route,
    leg: &Leg,
    options: &StepOptions,
) -> Vec<Step<'a>> {
    let StepBuilder { instructions, intersections, .. } =
        StepBuilder::from_leg(network, route, leg);
    let (intersection_count, mut intersections) = (intersections.len(), intersections.into_iter());
    let get_string = |id| network.roads.strings.get(id);
    let name_language = options.language.and_then(|language| language.tag().split('-').next());
    let get_name = |road: &RoadInfo| {
        let translation = name_language
            .and_then(|language| network.roads.find_translated_name(road.way, language));
        get_string(translation.unwrap_or(road.name))
    };
    let build_step = |(index, instruction): (usize, &TurnInstruction)| {
        let (edge_end, intersection_end) = instructions
            .get(index + 1)
            .map_or((instruction.edge_index, intersection_count), |next| {
                (next.edge_index, next.intersection_index)
            });
        let edges = &leg.edges[instruction.edge_index..edge_end];
        // Except under the weight metric, every value is a multiple of 0.01, and so is the exact sum.
        let sum_over_edges = |get_value: &dyn Fn(&LegEdge) -> f64| {
            let sum = edges.iter().fold(0.0, |sum, edge| sum + get_value(edge));
            if network.metadata.metric == Metric::Weight {
                sum
            } else {
                (sum * 100.0).round() / 100.0
            }
        };
        let mut intersections = Vec::from_iter(
            intersections.by_ref().take(intersection_end - instruction.intersection_index),
        );
        let driving_side = network.get_driving_side(instruction.to.edge);
        if let Some(turn) =
            instruction.modifier.filter(|_| instruction.maneuver != Maneuver::NewName)
        {
            lanes::mark_valid_lanes(&mut intersections[0].lanes, turn, driving_side);
        }
        let is_unnamed_ramp = instruction.to.is_ramp() && !instruction.to.has_name_or_reference();
        let ramp_end = instructions[index..]
            .iter()
            .take(MAX_RAMP_LOOKAHEAD)
            .find(|later| !later.to.is_ramp() || later.to.has_name_or_reference());
        Step {
            maneuver: instruction.maneuver,
            modifier: instruction.modifier,
            exit: instruction.exit_ordinal,
            driving_side,
            bearing_before: round_bearing(instruction.bearings[0]),
            bearing_after: round_bearing(instruction.bearings[1]),
            name: get_name(&instruction.to),
            reference: get_string(instruction.to.reference),
            destinations: if instruction.maneuver == Maneuver::Arrive {
                ""
            } else {
                get_string(instruction.destinations)
            },
            exit_number: get_string(instruction.exit_number),
            rotary_name: instruction.rotary.as_ref().map_or("", get_name),
            travel: instruction.to.travel_mode,
            distance_m: sum_over_edges(&|edge| edge.distance_m),
            duration_s: sum_over_edges(&|edge| edge.duration_s),
            cost: sum_over_edges(&|edge| compute_edge_cost(network, edge, edge.turn_s)),
            geometry: match (edges.first(), edges.last()) {
                (Some(first), Some(last)) => first.geometry.start..last.geometry.end,
                _ => leg.geometry.end - 1..leg.geometry.end,
            },
            intersections,
            voice_instructions: Vec::new(),
            banners: Vec::new(),
            text_context: TextContext {
                language: options.get_language(),
                roundabout_angle: instruction.roundabout_angle,
                previous_travel_mode: instruction.from.travel_mode,
                stays_on_road: instruction.from.has_same_name_or_reference(&instruction.to),
                ramp_target: ramp_end
                    .filter(|_| is_unnamed_ramp)
                    .map_or([""; 2], |later| [get_name(&later.to), get_string(later.to.reference)]),
            },
        }
    };
    let mut steps = Vec::from_iter(instructions.iter().enumerate().map(build_step));
    if options.has_voice_instructions {
        voice::add_voice_instructions(
            &mut steps,
            options.units,
            leg.waypoints[1] + 1 == route.waypoints.len(),
        );
    }
    if options.has_banners {
        banner::add_banners(&mut steps);
    }
    steps
}
