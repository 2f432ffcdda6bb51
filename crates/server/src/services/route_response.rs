//! The route object, which `/route`, `/match`, `/trip` and `/loop` share.

use serde::Serialize;
use serde::ser::{SerializeMap, Serializer};
use serde_json::json;
use wayline::results::{Details, collect_details};
use wayline::{Language, Leg, LonLat, Metric, Route, Router, Segment, SpeedLimit, Step};

use super::announcements::SpeedLimitFields;
use super::json::{Array, MapMetadata, round};
use super::line::Line;
use super::step::StepFields;
use crate::budget::Budget;
use crate::error::Result;
use crate::request::{Annotation, Overview, Request};

/// The simplification tolerance as a fraction of the route's extent: about two pixels when the
/// route fills a window.
const OVERVIEW_TOLERANCE: f64 = 0.002;

#[derive(Serialize)]
pub struct RouteFields<'a> {
    distance: f64,
    duration: f64,
    weight: f64,
    weight_name: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    departure_time: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    arrival_time: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    geometry: Option<Line<'a>>,
    legs: Vec<LegFields<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    details: Option<&'a Details>,
    #[serde(rename = "voiceLocale", skip_serializing_if = "Option::is_none")]
    voice_locale: Option<&'static str>,
    #[serde(flatten)]
    elevation: Option<ElevationFields>,
}

/// An unknown value is `null`.
#[derive(Serialize)]
struct ElevationFields {
    ascent_m: Option<f64>,
    descent_m: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    elevations_m: Option<Vec<Option<f64>>>,
}

#[derive(Serialize)]
struct LegFields<'a> {
    distance: f64,
    duration: f64,
    weight: f64,
    summary: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    departure_time: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    arrival_time: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    geometry: Option<Line<'a>>,
    steps: Vec<StepFields<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    annotation: Option<Annotations<'a>>,
}

/// A route with the steps, segments and overview geometry that the request asks for.
pub struct RouteResponse<'a> {
    route: &'a Route,
    request: &'a Request,
    steps: Vec<Vec<Step<'a>>>,
    segments: Vec<Vec<Segment>>,
    speed_limits: Vec<SpeedLimit>,
    language: Language,
    overview: Option<Vec<LonLat>>,
    details: Option<Details>,
}

impl<'a> RouteResponse<'a> {
    pub fn new(
        router: &'a Router,
        route: &'a Route,
        request: &'a Request,
        budget: &Budget,
    ) -> Result<Self> {
        let (mut steps, mut segments) = (Vec::new(), Vec::new());
        let step_options = request.details.to_step_options()?;
        for leg_index in 0..route.legs.len() {
            if request.details.has_steps() || request.instructions {
                budget.check_interrupt()?;
                steps.push(router.leg_steps_with(route, leg_index, &step_options)?);
            }
            if !request.annotations.is_empty() {
                budget.check_interrupt()?;
                segments.push(get_segments(router, route, leg_index)?);
            }
        }
        let overview = match request.overview {
            Overview::Simplified => Some(build_overview(
                route,
                Some(estimate_extent_m(&route.geometry) * OVERVIEW_TOLERANCE),
            )),
            Overview::Full => Some(build_overview(route, None)),
            Overview::None | Overview::ByLegs => None,
        };
        let mut details = collect_details(router, route, &request.details.details)?;
        details.iter_mut().for_each(|details| shift_to_overview(route, details));
        let has_limits = request.annotations.contains(&Annotation::Maxspeed);
        let speed_limits = if has_limits { router.speed_limits(route)? } else { Vec::new() };
        Ok(Self {
            route,
            request,
            steps,
            segments,
            speed_limits,
            language: step_options.get_language(),
            overview,
            details,
        })
    }

    pub fn to_fields(&self, metadata: MapMetadata) -> RouteFields<'_> {
        let &Self { route, request, .. } = self;
        let to_line = |positions| Line(positions, request.geometries);
        let leg = |(index, leg): (usize, &Leg)| {
            let steps = self.steps.get(index).map_or(&[][..], Vec::as_slice);
            let [duration, weight] = metadata.to_duration_and_weight(leg.duration_s, leg.cost);
            LegFields {
                distance: round::<1>(leg.distance_m),
                duration,
                weight,
                summary: build_summary(steps),
                departure_time: leg.departure_time.map(|time| time.to_string()),
                arrival_time: leg.arrival_time.map(|time| time.to_string()),
                geometry: (request.overview == Overview::ByLegs)
                    .then(|| to_line(&route.geometry[leg.geometry.clone()])),
                steps: steps
                    .iter()
                    .map(|step| StepFields::new(step, route, request, metadata))
                    .collect(),
                annotation: self.segments.get(index).map(|segments| Annotations {
                    segments,
                    speed_limits: self
                        .speed_limits
                        .get(leg.geometry.start..leg.geometry.end - 1)
                        .unwrap_or_default(),
                    request,
                    metadata,
                }),
            }
        };
        let [duration, weight] = metadata.to_duration_and_weight(route.duration_s, route.cost);
        RouteFields {
            distance: route.distance_m,
            duration,
            weight,
            weight_name: if metadata.metric == Metric::Time {
                "routability"
            } else {
                metadata.metric.name()
            },
            departure_time: route.departure_time.map(|time| time.to_string()),
            arrival_time: route.arrival_time.map(|time| time.to_string()),
            geometry: self.overview.as_deref().map(to_line),
            legs: route.legs.iter().enumerate().map(leg).collect(),
            details: self.details.as_ref(),
            voice_locale: request.details.voice_instructions.then(|| self.language.tag()),
            elevation: (!route.elevations_m.is_empty()).then(|| ElevationFields {
                ascent_m: route.ascent_m,
                descent_m: route.descent_m,
                elevations_m: match request.overview {
                    Overview::ByLegs => {
                        Some(select_elevations(route, &build_overview(route, None)))
                    }
                    _ => self.overview.as_ref().map(|line| select_elevations(route, line)),
                },
            }),
        }
    }

    /// The estimated serialised size in bytes.
    pub fn estimate_size(&self) -> usize {
        let bytes_per_position = 4 * usize::from(self.request.overview == Overview::Full)
            + 30 * usize::from(!self.steps.is_empty())
            + 8 * self.request.annotations.len().min(7);
        let step_count: usize = self.steps.iter().map(Vec::len).sum();
        let announcement_bytes =
            if self.request.is_for_navigation() { 1_000 * step_count } else { 0 };
        announcement_bytes
            + 512
            + 256 * self.route.waypoints.len()
            + bytes_per_position * self.route.geometry.len()
    }
}

/// Concatenates the legs' geometries, simplified to `tolerance_m` if given. A zero-length leg
/// contributes its position twice, as in its own geometry.
fn build_overview(route: &Route, tolerance_m: Option<f64>) -> Vec<LonLat> {
    let mut line = Vec::new();
    for leg in &route.legs {
        line.pop();
        match (&route.geometry[leg.geometry.clone()], tolerance_m) {
            (&[position], _) => line.extend([position; 2]),
            (positions, Some(tolerance_m)) => {
                line.extend(wayline::simplify(positions, tolerance_m))
            }
            (positions, None) => line.extend(positions),
        }
    }
    line
}

/// Returns the elevation at each position of `line`, which is a result of [`build_overview`].
fn select_elevations(route: &Route, line: &[LonLat]) -> Vec<Option<f64>> {
    let mut points = route.geometry.iter().zip(&route.elevations_m).peekable();
    let find_elevation = |position| {
        while points.next_if(|&(point, _)| point != position).is_some() {}
        *points.peek()?.1
    };
    line.iter().map(find_elevation).collect()
}

/// Converts the indices of `details` to those of [`build_overview`], which repeats the position of
/// each zero-length leg.
fn shift_to_overview(route: &Route, details: &mut Details) {
    let empty_legs = route.legs.iter().filter(|leg| leg.geometry.len() == 1);
    let repeated_indices = Vec::from_iter(empty_legs.map(|leg| leg.geometry.start));
    for (first_index, last_index, _) in details.values_mut().flatten() {
        for index in [first_index, last_index] {
            *index += repeated_indices.partition_point(|repeated| repeated < index);
        }
    }
}

/// Estimates the maximum distance of `line` from its start, from at most 8 samples.
fn estimate_extent_m(line: &[LonLat]) -> f64 {
    let samples = line.iter().rev().step_by(line.len().div_ceil(8));
    samples.map(|&position| line[0].distance_m(position)).fold(0.0, f64::max)
}

/// Returns the names of the two roads with the longest duration in a leg, in travel order.
fn build_summary(steps: &[Step<'_>]) -> String {
    let get_duration =
        |step: &Step<'_>| if step.duration_s.is_nan() { step.cost } else { step.duration_s };
    let mut roads = Vec::new();
    for (order, step) in steps.iter().enumerate() {
        let name = if step.name.is_empty() { step.reference } else { step.name };
        roads.extend((!name.is_empty()).then_some((name, order, get_duration(step))));
    }
    roads.sort_unstable_by_key(|&(name, order, _)| (name, order));
    roads.dedup_by(|later, first| (later.0 == first.0).then(|| first.2 += later.2).is_some());
    roads.sort_by(|left, right| right.2.total_cmp(&left.2));
    roads.truncate(2);
    roads.sort_unstable_by_key(|road| road.1);
    Vec::from_iter(roads.into_iter().map(|road| road.0)).join(", ")
}

/// The segments of a leg: one fewer than the positions that the reply has for it.
fn get_segments(router: &Router, route: &Route, leg_index: usize) -> Result<Vec<Segment>> {
    let mut segments = router.leg_segments(route, leg_index)?;
    if segments.is_empty() {
        let waypoint = &route.waypoints[route.legs[leg_index].waypoints[0]];
        let mut zero_length_segment = Segment::default();
        (zero_length_segment.way_id, zero_length_segment.nodes) =
            (waypoint.way_id, router.nodes_beside(waypoint)?);
        segments.push(zero_length_segment);
    }
    Ok(segments)
}

struct Annotations<'a> {
    segments: &'a [Segment],
    /// Empty for a leg of no length, which has one segment.
    speed_limits: &'a [SpeedLimit],
    request: &'a Request,
    metadata: MapMetadata,
}

impl Serialize for Annotations<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let &Self { segments, speed_limits, request, metadata } = self;
        let requested = &request.annotations;
        let mut object = serializer.serialize_map(None)?;
        type Getter = fn(&Segment, MapMetadata) -> f64;
        let getters: [(_, _, Getter); 4] = [
            (Annotation::Distance, "distance", |segment, _| round::<2>(segment.distance_m)),
            (Annotation::Duration, "duration", |segment, metadata| {
                metadata.to_duration_and_weight(segment.duration_s, segment.cost)[0]
            }),
            (Annotation::Weight, "weight", |segment, metadata| {
                metadata.to_duration_and_weight(segment.duration_s, segment.cost)[1]
            }),
            (Annotation::Speed, "speed", |segment, _| {
                let duration =
                    if segment.duration_s.is_nan() { segment.cost } else { segment.duration_s };
                if duration > 0.0 { round::<1>(segment.distance_m / duration) } else { 0.0 }
            }),
        ];
        for (_, name, get_value) in
            getters.into_iter().filter(|(annotation, ..)| requested.contains(annotation))
        {
            object.serialize_entry(
                name,
                &Array(segments.iter().map(|segment| get_value(segment, metadata))),
            )?;
        }
        if requested.contains(&Annotation::Nodes) {
            let last = segments.last().map(|segment| segment.nodes[1]);
            object.serialize_entry(
                "nodes",
                &Array(segments.iter().map(|segment| segment.nodes[0]).chain(last)),
            )?;
        }
        if requested.contains(&Annotation::Ways) {
            object
                .serialize_entry("ways", &Array(segments.iter().map(|segment| segment.way_id)))?;
        }
        if requested.contains(&Annotation::Maxspeed) {
            let limits =
                speed_limits.iter().copied().chain([SpeedLimit::Unknown]).take(segments.len());
            object.serialize_entry("maxspeed", &Array(limits.map(SpeedLimitFields::from)))?;
        }
        if requested.contains(&Annotation::Datasources) {
            let sources = segments.iter().map(|segment| u8::from(segment.has_current_speed));
            let name_count = 1 + usize::from(sources.clone().max().unwrap_or(0));
            object.serialize_entry("datasources", &Array(sources))?;
            let names = &["profile", "speeds"][..name_count];
            // Ferrostar accepts only arrays here.
            if !request.is_for_navigation() {
                object.serialize_entry("metadata", &json!({"datasource_names": names}))?;
            }
        }
        object.end()
    }
}
