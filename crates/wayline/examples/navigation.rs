//! A small navigation backend: live speeds, progress, announcements and reroutes, with a simulated driver.
//!
//! `cargo run -p wayline --example navigation`

use std::error::Error;
use std::sync::RwLock;

use wayline::navigation::{Status, Tracker};
use wayline::{
    BuildOptions, Changes, LonLat, QueryError, Route, RouteOptions, Router, Speed, SpeedTarget,
    StepOptions,
};

/// What all drivers share.
struct Backend {
    base: Router,
    /// The base with the latest speeds. Requests clone it, so an update never blocks them for long.
    current: RwLock<Router>,
}

/// The state of one driver.
struct Session {
    tracker: Tracker,
    /// For each leg and step, the announcements that are still to be spoken, with their distances.
    announcements: Vec<Vec<Vec<(f64, String)>>>,
}

impl Backend {
    fn get_router(&self) -> Router {
        self.current.read().expect("no writer panics").clone()
    }

    /// Replaces the speeds with those of a new feed.
    fn set_speeds(&self, speeds: Vec<Speed>) -> Result<(), Box<dyn Error>> {
        let router = self.base.with_changes(&Changes::default().speeds(speeds))?;
        router.prepare(&Default::default())?;
        *self.current.write().expect("no writer panics") = router;
        Ok(())
    }

    fn start_session(&self, route: Route) -> Result<Session, QueryError> {
        let (router, mut announcements) = (self.get_router(), Vec::new());
        for steps in router.steps_with(&route, &StepOptions::default().voice_instructions(true))? {
            let voices = steps.into_iter().map(|step| step.voice_instructions.into_iter());
            announcements.push(
                voices
                    .map(|voices| voices.map(|voice| (voice.distance_m, voice.text)).collect())
                    .collect(),
            );
        }
        Ok(Session { tracker: router.track(route)?, announcements })
    }

    /// Handles one position of a driver, and returns what to say.
    fn update_session(
        &self,
        session: &mut Session,
        position: LonLat,
    ) -> Result<Option<String>, QueryError> {
        let progress = session.tracker.update(position);
        if progress.status == Status::OffRoute {
            *session = self.start_session(
                self.get_router().reroute(&session.tracker, &RouteOptions::default())?,
            )?;
            return Ok(Some("Rerouting".into()));
        }
        // Of the announcements that are due, only the last is still true.
        let pending = &mut session.announcements[progress.leg_index][progress.step_index];
        let due_count = pending
            .partition_point(|(distance_m, _)| distance_m + 0.1 >= progress.distance_to_maneuver_m);
        Ok(pending.drain(..due_count).next_back().map(|(_, text)| text))
    }

    /// Updates a driver's time of arrival after new speeds, and switches to a better route if there is one.
    fn review_route(&self, session: &mut Session) -> Result<bool, QueryError> {
        let review =
            self.get_router().retime_ahead(&mut session.tracker, &RouteOptions::default())?;
        let Some(route) = review.better_route else { return Ok(false) };
        *session = self.start_session(route)?;
        Ok(true)
    }
}

/// Drives along `positions`, and prints what the driver hears.
fn drive(backend: &Backend, session: &mut Session, positions: &[LonLat]) -> Result<(), QueryError> {
    for &position in positions {
        if let Some(text) = backend.update_session(session, position)? {
            println!("{:4.0} s left: {text}", session.tracker.get_progress().remaining_duration_s);
        }
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let extract = concat!(env!("CARGO_MANIFEST_DIR"), "/../../data/helsinki.osm.pbf");
    let base = Router::build([extract], &BuildOptions::default())?;
    let backend = Backend { current: RwLock::new(base.clone()), base };
    let route = backend.get_router().route((24.9410, 60.1660), (24.9520, 60.1741))?;
    let mut session = backend.start_session(route.clone())?;
    drive(&backend, &mut session, &route.geometry[..5])?;

    let way_ids = route.way_ids();
    let jam = way_ids[way_ids.len() / 2..][..4]
        .iter()
        .map(|&id| Speed { target: SpeedTarget::Way(id, None), kmh: 1.0 });
    backend.set_speeds(jam.collect())?;
    println!("A jam is reported. A better route exists: {}", backend.review_route(&mut session)?);

    // The driver first keeps to the old route, and then follows the advice.
    for position in route.geometry[5..].iter().copied() {
        if backend.update_session(&mut session, position)?.is_some_and(|text| text == "Rerouting") {
            println!("The driver has left the route.");
            break;
        }
    }
    let positions = session.tracker.route().geometry.clone();
    drive(&backend, &mut session, &positions)?;
    assert_eq!(session.tracker.get_progress().status, Status::Arrived);
    Ok(())
}
