//! Generates the inputs of each job's requests.

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use serde_json::{Value, json};
use wayline::{Avoid, Changes, LonLat, Router};
use wayline_benches::sample;
use wayline_graph::file::{Checksums, MapFile};

use crate::setup::{Files, Setup};

/// The number of random points per request, before the unreachable ones are removed.
const SAMPLED_POINT_COUNT: usize = 2_000;

/// What a job's requests consist of.
#[derive(Clone, Copy)]
pub enum Input {
    /// That many random points.
    Points(usize),
    /// Every third position of a random route, up to 100.
    Trace,
    /// A random point whose nearest road has a name.
    NamedRoad,
}

/// The input of one request.
pub struct Case {
    pub points: Vec<LonLat>,
    /// The name and the way of the road that is nearest to the first point.
    pub road_name: String,
    pub way_id: i64,
}

impl Case {
    /// Returns the points as JSON pairs.
    pub fn to_coordinates(&self) -> Value {
        self.points.iter().map(|point| json!([point.lon, point.lat])).collect()
    }
}

pub struct CaseGenerator {
    router: Router,
    /// Points that are mutually reachable in every job.
    points: Vec<LonLat>,
    case_count: usize,
}

impl CaseGenerator {
    pub fn new(files: &Files, case_count: usize) -> Result<Self> {
        let file = MapFile::open(&files.get_map_path(Setup::Plain), Checksums::Skip)?;
        let (roads, rng) = (&file.map().network.roads, &mut Rng::with_seed(1));
        let mut points = sample::generate_positions(roads, SAMPLED_POINT_COUNT * case_count, rng);
        let router = Setup::Plain.open_router(files)?;
        let restricted_routers = [
            router.with_changes(&Changes::default().height_m(4.0).avoid(Avoid::Toll))?,
            Setup::Truck.open_router(files)?,
            Setup::CustomProfile.open_router(files)?,
        ];
        for router in &restricted_routers {
            points = select_connected_points(router, &points);
        }
        Ok(Self { router, points, case_count })
    }

    pub fn generate_cases(&self, input: Input) -> Result<Vec<Case>> {
        let point_count = match input {
            Input::Points(count) => count,
            Input::Trace => 2,
            Input::NamedRoad => 1,
        };
        let mut cases = Vec::new();
        for points in self.points.chunks_exact(point_count) {
            let case = self.create_case(input, points).context("cannot create a request")?;
            if !(matches!(input, Input::NamedRoad) && case.road_name.is_empty()) {
                cases.push(case);
            }
            if cases.len() == self.case_count {
                break;
            }
        }
        ensure!(
            cases.len() == self.case_count,
            "the connected points suffice for {} of {} requests",
            cases.len(),
            self.case_count
        );
        Ok(cases)
    }

    fn create_case(&self, input: Input, points: &[LonLat]) -> Result<Case> {
        let points = match input {
            Input::Trace => {
                let geometry = self.router.route(points[0], points[1])?.geometry;
                geometry.into_iter().step_by(3).take(100).collect()
            }
            Input::Points(_) | Input::NamedRoad => points.to_vec(),
        };
        let waypoint = self.router.nearest(points[0])?;
        Ok(Case { points, road_name: waypoint.name, way_id: waypoint.way_id })
    }
}

/// Returns those of `points` that have routes to and from the best connected of the first 20.
fn select_connected_points(router: &Router, points: &[LonLat]) -> Vec<LonLat> {
    let find_connected_points = |hub, count| {
        let is_connected =
            |&point: &_| router.summary(hub, point).and(router.summary(point, hub)).is_ok();
        Vec::from_iter(points.iter().copied().take(count).filter(is_connected))
    };
    let hub = points.iter().take(20).max_by_key(|&&hub| find_connected_points(hub, 20).len());
    hub.map(|&hub| find_connected_points(hub, points.len())).unwrap_or_default()
}
