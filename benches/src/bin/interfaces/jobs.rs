//! The queries, each expressed for every interface.

use anyhow::Result;
use wayline::isochrone::{IsochroneOptions, Unit};
use wayline::places::PlaceOptions;
use wayline::{Avoid, Changes, RequestTime, RouteOptions, Router, StepOptions};

use crate::cases::{Case, Input};
use crate::digest::{LATITUDES_PATH, Output};
use crate::setup::Setup;

/// The number of a case's first points that are also the targets of a search for facilities.
pub const FACILITY_COUNT: usize = 100;

/// One query. Each interface selects the same numbers from its result, for comparison.
pub struct Job {
    pub name: &'static str,
    pub setup: Setup,
    pub input: Input,
    pub library: fn(&Router, &Case) -> Result<Output>,
    pub python: PythonCall,
    /// `None` if the HTTP API has no such service.
    pub json: Option<JsonCall>,
    pub command: CommandCall,
}

/// Two Python expressions.
pub struct PythonCall {
    /// It can use `router` and the fields of [`Case`].
    pub call: &'static str,
    /// It can use `result`.
    pub numbers: &'static str,
}

/// A request of the HTTP API and of the C library.
pub struct JsonCall {
    pub service: &'static str,
    /// The body's entries other than `coordinates`, with the placeholder `{road_name}`.
    pub options: &'static str,
    /// JSON paths in the reply.
    pub numbers: &'static str,
}

/// A run of the program.
pub struct CommandCall {
    /// The subcommand and the arguments after the map. The placeholders are `{0}` and `{1}` for
    /// single points, `{points}` and `{facilities}` for files, `{road_name}` and `{way_id}`.
    pub arguments: &'static str,
    /// JSON paths in the output, or the name of a CSV column.
    pub numbers: &'static str,
}

const ROUTE_JOB: Job = Job {
    name: "Route",
    setup: Setup::Plain,
    input: Input::Points(2),
    library: |router, Case { points, .. }| {
        Ok(Output::from_numbers([router.route(points[0], points[1])?.duration_s]))
    },
    python: PythonCall { call: "router.route(*points)", numbers: "result.duration_s" },
    json: Some(JsonCall {
        service: "route",
        options: r#""overview": "full""#,
        numbers: "routes/0/duration",
    }),
    command: CommandCall {
        arguments: "route --from {0} --to {1} --format json",
        numbers: "duration_s",
    },
};

const MATRIX_JOB: Job = Job {
    name: "100 x 100 matrix",
    setup: Setup::Plain,
    input: Input::Points(100),
    library: |router, Case { points, .. }| Ok(Output::Matrix(router.matrix(points, points)?)),
    python: PythonCall { call: "router.matrix(points)", numbers: "result.duration_s" },
    json: Some(JsonCall {
        service: "table",
        options: r#""annotations": ["duration", "distance"]"#,
        numbers: "durations/*/*",
    }),
    command: CommandCall { arguments: "matrix --sources {points}", numbers: "duration_s" },
};

pub const JOBS: &[Job] = &[
    Job {
        name: "Nearest",
        setup: Setup::Plain,
        input: Input::Points(1),
        library: |router, Case { points, .. }| {
            Ok(Output::from_numbers([router.nearest(points[0])?.way_id as f64]))
        },
        python: PythonCall { call: "router.nearest(points[0])", numbers: "result.way_id" },
        json: Some(JsonCall { service: "nearest", options: "", numbers: "waypoints/0/way_id" }),
        command: CommandCall { arguments: "nearest {0} --format json", numbers: "0/way_id" },
    },
    ROUTE_JOB,
    Job {
        name: "Route with steps",
        setup: Setup::Plain,
        input: Input::Points(2),
        library: |router, Case { points, .. }| {
            let legs = router.steps(&router.route(points[0], points[1])?)?;
            Ok(Output::from_numbers(legs[0].iter().map(|step| step.distance_m)))
        },
        python: PythonCall {
            call: "router.route(*points, steps=True)",
            numbers: "[step.distance_m for step in result.legs[0].steps]",
        },
        json: Some(JsonCall {
            service: "route",
            options: r#""steps": true"#,
            numbers: "routes/0/legs/0/steps/*/distance",
        }),
        command: CommandCall {
            arguments: "route --from {0} --to {1} --format json --steps",
            numbers: "legs/0/steps/*/distance_m",
        },
    },
    Job {
        name: "Route with voice and banners",
        setup: Setup::Plain,
        input: Input::Points(2),
        library: |router, Case { points, .. }| {
            let route = router.route(points[0], points[1])?;
            let options = StepOptions::default().voice_instructions(true).banners(true);
            let legs = router.steps_with(&route, &options)?;
            let announcements = legs[0].iter().flat_map(|step| &step.voice_instructions);
            Ok(Output::from_numbers(announcements.map(|voice| voice.distance_m)))
        },
        python: PythonCall {
            call: "router.route(*points, voice_instructions=True, banner_instructions=True)",
            numbers: "[it.distance_m for step in result.legs[0].steps for it in step.voice_instructions]",
        },
        json: Some(JsonCall {
            service: "route",
            options: r#""voice_instructions": true, "banner_instructions": true"#,
            numbers: "routes/0/legs/0/steps/*/voiceInstructions/*/distanceAlongGeometry",
        }),
        command: CommandCall {
            arguments: "route --from {0} --to {1} --format json --voice-instructions --banner-instructions",
            numbers: "legs/0/steps/*/voice_instructions/*/distance_m",
        },
    },
    Job {
        name: "Route with details",
        setup: Setup::Plain,
        input: Input::Points(2),
        library: |router, Case { points, .. }| {
            let parts = router.details(&router.route(points[0], points[1])?, "surface")?;
            Ok(Output::from_numbers(parts.iter().map(|part| part.last_index as f64)))
        },
        python: PythonCall {
            call: "router.route(*points, details=['surface'])",
            numbers: "[part[1] for part in result.details['surface']]",
        },
        json: Some(JsonCall {
            service: "route",
            options: r#""details": ["surface"]"#,
            numbers: "routes/0/details/surface/*/1",
        }),
        command: CommandCall {
            arguments: "route --from {0} --to {1} --format json --details surface",
            numbers: "details/surface/*/1",
        },
    },
    Job {
        name: "Route with elevation",
        setup: Setup::Elevation,
        input: Input::Points(2),
        library: |router, Case { points, .. }| {
            let route = router.route(points[0], points[1])?;
            Ok(Output::from_numbers(route.ascent_m.into_iter().chain(route.descent_m)))
        },
        python: PythonCall {
            call: "router.route(*points)",
            numbers: "[result.ascent_m, result.descent_m]",
        },
        json: Some(JsonCall {
            service: "route",
            options: r#""overview": "full""#,
            numbers: "routes/0/ascent_m routes/0/descent_m",
        }),
        command: CommandCall {
            arguments: "route --from {0} --to {1} --format json",
            numbers: "ascent_m descent_m",
        },
    },
    Job {
        name: "Route with a height and no tolls",
        setup: Setup::Plain,
        input: Input::Points(2),
        library: |router, Case { points, .. }| {
            let changes = Changes::default().height_m(4.0).avoid(Avoid::Toll);
            let route = router.with_changes(&changes)?.route(points[0], points[1])?;
            Ok(Output::from_numbers([route.duration_s]))
        },
        python: PythonCall {
            call: "router.route(*points, height=4, avoid='toll')",
            numbers: "result.duration_s",
        },
        json: Some(JsonCall {
            service: "route",
            options: r#""height": 4, "exclude": ["toll"]"#,
            numbers: "routes/0/duration",
        }),
        command: CommandCall {
            arguments: "route --from {0} --to {1} --format json --height 4 --avoid toll",
            numbers: "duration_s",
        },
    },
    Job { name: "Route with a custom profile", setup: Setup::CustomProfile, ..ROUTE_JOB },
    Job { name: "Route for a truck", setup: Setup::Truck, ..ROUTE_JOB },
    Job { name: "Route with current speeds", setup: Setup::CurrentSpeeds, ..ROUTE_JOB },
    Job {
        name: "Route with a departure time",
        setup: Setup::WeeklySpeeds,
        input: Input::Points(2),
        library: |router, Case { points, .. }| {
            let time: RequestTime = "2027-03-02T08:00".parse()?;
            let route = router.route_with(points, &RouteOptions::default().depart_at(time))?;
            Ok(Output::from_numbers([route.duration_s]))
        },
        python: PythonCall {
            call: "router.route(*points, depart_at='2027-03-02T08:00')",
            numbers: "result.duration_s",
        },
        json: Some(JsonCall {
            service: "route",
            options: r#""overview": "full", "depart_at": "2027-03-02T08:00""#,
            numbers: "routes/0/duration",
        }),
        command: CommandCall {
            arguments: "route --from {0} --to {1} --format json --depart-at 2027-03-02T08:00",
            numbers: "duration_s",
        },
    },
    Job {
        name: "Three alternatives",
        setup: Setup::Plain,
        input: Input::Points(2),
        library: |router, Case { points, .. }| {
            let routes = router.alternatives(points[0], points[1], 3, &RouteOptions::default())?;
            Ok(Output::from_numbers(routes.iter().map(|route| route.duration_s)))
        },
        python: PythonCall {
            call: "router.route(*points, alternatives=3)",
            numbers: "[route.duration_s for route in [result, *result.alternatives]]",
        },
        json: Some(JsonCall {
            service: "route",
            options: r#""alternatives": 3"#,
            numbers: "routes/*/duration",
        }),
        command: CommandCall {
            arguments: "route --from {0} --to {1} --format json --alternatives 3",
            numbers: "duration_s alternatives/*/duration_s",
        },
    },
    Job {
        name: "Loop of 15 km",
        setup: Setup::Plain,
        input: Input::Points(1),
        library: |router, Case { points, .. }| {
            Ok(Output::from_numbers([router.loop_route(points[0], 15_000.0)?.distance_m]))
        },
        python: PythonCall { call: "router.loop(points[0], 15_000)", numbers: "result.distance_m" },
        json: Some(JsonCall {
            service: "loop",
            options: r#""distance": 15000"#,
            numbers: "routes/0/distance",
        }),
        command: CommandCall {
            arguments: "loop --from {0} --distance 15000 --format json",
            numbers: "distance_m",
        },
    },
    Job {
        name: "Search by name",
        setup: Setup::Plain,
        input: Input::NamedRoad,
        library: |router, Case { points, road_name, .. }| {
            let places = router.search_with(road_name, &PlaceOptions::default().near(points[0]))?;
            Ok(Output::from_numbers(places.iter().map(|place| place.location.lat)))
        },
        python: PythonCall {
            call: "router.search(road_name, near=points[0])",
            numbers: "[place.location[1] for place in result]",
        },
        json: Some(JsonCall {
            service: "search",
            options: r#""query": {road_name}"#,
            numbers: "matches/*/location/1",
        }),
        command: CommandCall {
            arguments: "search {road_name} --near {0} --format json",
            numbers: "*/location/1",
        },
    },
    Job {
        name: "Explain",
        setup: Setup::Plain,
        input: Input::Points(1),
        library: |router, Case { way_id, .. }| {
            let sections = router.explain(*way_id)?.sections;
            Ok(Output::from_numbers(sections.iter().filter_map(|section| section.length_m)))
        },
        python: PythonCall {
            call: "router.explain(way_id)",
            numbers: "[section.length_m for section in result.sections]",
        },
        json: Some(JsonCall {
            service: "nearest",
            options: r#""explain": true"#,
            numbers: "ways/0/sections/*/length_m",
        }),
        command: CommandCall {
            arguments: "explain --way {way_id} --format json",
            numbers: "sections/*/length_m",
        },
    },
    Job {
        name: "Isochrone of 10 minutes",
        setup: Setup::Plain,
        input: Input::Points(1),
        library: |router, Case { points, .. }| {
            Ok(Output::Isochrones(vec![router.isochrones(points[0], &[600.0])?]))
        },
        python: PythonCall {
            call: "router.isochrone(points[0], minutes=[10])",
            numbers: "list_latitudes([result])",
        },
        json: Some(JsonCall {
            service: "isochrone",
            options: r#""minutes": [10]"#,
            numbers: LATITUDES_PATH,
        }),
        command: CommandCall {
            arguments: "isochrone --from {0} --minutes 10",
            numbers: LATITUDES_PATH,
        },
    },
    Job {
        name: "100 isochrones of 5 minutes",
        setup: Setup::Plain,
        input: Input::Points(100),
        library: |router, Case { points, .. }| {
            let limits = IsochroneOptions::new(Unit::Seconds, [300.0]);
            let results = router.isochrones_batch(points, &limits, &RouteOptions::default());
            Ok(Output::Isochrones(results.into_iter().collect::<Result<_, _>>()?))
        },
        python: PythonCall {
            call: "router.isochrone_batch(points, minutes=[5])",
            numbers: "list_latitudes(result.isochrones)",
        },
        json: None,
        command: CommandCall {
            arguments: "isochrone --points {points} --minutes 5",
            numbers: LATITUDES_PATH,
        },
    },
    Job {
        name: "A trace of 100 points",
        setup: Setup::Plain,
        input: Input::Trace,
        library: |router, Case { points, .. }| {
            let matchings = router.match_trace(points)?.matchings;
            Ok(Output::from_numbers(matchings.iter().map(|matching| matching.route.distance_m)))
        },
        python: PythonCall {
            call: "router.match(points)",
            numbers: "[matching.route.distance_m for matching in result.matchings]",
        },
        json: Some(JsonCall { service: "match", options: "", numbers: "matchings/*/distance" }),
        command: CommandCall {
            arguments: "match {points} --format json",
            numbers: "matchings/*/distance_m",
        },
    },
    Job {
        name: "Trip of 100 stops",
        setup: Setup::Plain,
        input: Input::Points(100),
        library: |router, Case { points, .. }| {
            Ok(Output::from_numbers([router.trip(points)?.route.duration_s]))
        },
        python: PythonCall { call: "router.trip(points)", numbers: "result.route.duration_s" },
        json: Some(JsonCall {
            service: "trip",
            options: r#""source": "first""#,
            numbers: "trips/0/duration",
        }),
        command: CommandCall {
            arguments: "trip --stops {points} --format json",
            numbers: "duration_s",
        },
    },
    MATRIX_JOB,
    Job { name: "1,000 x 1,000 matrix", input: Input::Points(1_000), ..MATRIX_JOB },
    Job {
        name: "Nearest 3 of 100 facilities, for 1,000 points",
        setup: Setup::Plain,
        input: Input::Points(1_000),
        library: |router, Case { points, .. }| {
            let (facilities, options) = (&points[..FACILITY_COUNT], RouteOptions::default());
            let nearest = router.nearest_targets(points, facilities, 3, &options)?;
            let cells = nearest.sources().flat_map(|source| nearest.row(source));
            Ok(Output::from_numbers(cells.map(|(_, cell)| cell.duration_s)))
        },
        python: PythonCall {
            call: "router.matrix(points, points[:100], nearest=3)",
            numbers: "result.duration_s",
        },
        json: None,
        command: CommandCall {
            arguments: "matrix --sources {points} --targets {facilities} --nearest 3",
            numbers: "duration_s",
        },
    },
];
