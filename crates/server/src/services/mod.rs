//! The services: cost estimation of a request, and computation of its JSON reply.

mod announcements;
mod explore;
pub mod grid;
mod isochrone;
mod json;
mod line;
mod matching;
mod nearest;
pub mod roads;
mod route;
mod route_response;
mod search;
mod step;
mod table;
mod trip;
mod waypoint;

use wayline::params::IsochroneParams;
use wayline::{Info, LonLat, Router, UnmatchedRule};

use crate::budget::Budget;
use crate::error::Result;
use crate::limits::Limits;
use crate::request::{Annotation, Overview, Request, Service};

/// The estimated run time of a [`Job`], which selects its worker pool.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum CostClass {
    /// Less than a round trip to another thread, so it runs on the I/O thread.
    Inline,
    /// Up to about a millisecond.
    Small,
    /// Milliseconds.
    Medium,
    /// Seconds.
    Large,
}

impl CostClass {
    /// The reply size at which a job of this class is stopped. A job of a class below `Large`
    /// then runs again in that class, so a wrong estimate cannot block the smaller jobs.
    pub fn get_max_reply_bytes(self, limits: &Limits) -> usize {
        match self {
            Self::Inline | Self::Small => limits.max_reply_bytes.min(4 << 20),
            Self::Medium => limits.max_reply_bytes.min(16 << 20),
            Self::Large => limits.max_reply_bytes,
        }
    }
}

/// A validated request.
pub struct Job {
    pub cost_class: CostClass,
    request: Request,
    metadata: json::MapMetadata,
}

impl Job {
    pub fn new(mut request: Request, info: &Info) -> Self {
        let &Info { mode, metric, bbox, .. } = info;
        let metric = request.metric.unwrap_or(metric);
        // Details are indexed by the positions of the full geometry.
        if !request.details.details.is_empty() && request.overview == Overview::Simplified {
            request.overview = Overview::Full;
        }
        // MapLibre fails on speed limits without distances.
        if request.annotations.contains(&Annotation::Maxspeed) {
            request.annotations.push(Annotation::Distance);
        }
        Self {
            cost_class: Self::estimate_cost_class(&request, bbox),
            request,
            metadata: json::MapMetadata { mode, metric },
        }
    }

    fn estimate_cost_class(request: &Request, [west, south, ..]: [f64; 4]) -> CostClass {
        let (point_count, [row_count, column_count]) =
            (request.coordinates.len(), request.table_size());
        let work_estimate = match request.service {
            Service::Nearest => point_count * request.number.unwrap_or(1),
            Service::Route | Service::Explore | Service::Search => point_count,
            // Each kilometre between two points takes about as long as one more point.
            Service::Match => {
                let gaps = request.coordinates.windows(2).map(|pair| pair[0].distance_m(pair[1]));
                point_count + (gaps.sum::<f64>() / 1e3) as usize
            }
            Service::Trip => point_count * point_count,
            Service::Loop => (request.loop_params.distance.unwrap_or_default() / 1e3) as usize,
            // Roughly the radius in kilometres of one isochrone with the area of them all.
            Service::Isochrone => {
                let IsochroneParams { minutes, metres, cost, roads, .. } = &request.isochrone;
                let lengths_km = metres.iter().chain(cost).map(|limit| limit / 1e3);
                let radii_km = minutes.iter().copied().chain(lengths_km);
                let area = radii_km.map(|radius_km| radius_km * radius_km).sum::<f64>();
                (if *roads { 4.0 * area } else { area }).sqrt() as usize
            }
            Service::Table => (row_count * column_count).max(20 * (row_count + column_count)),
        };
        match (request.service, work_estimate) {
            _ if request.has_expensive_snap(LonLat::new(west, south)) => CostClass::Large,
            (Service::Nearest, ..=10) if !request.explains_ways => CostClass::Inline,
            (Service::Route, ..=10) if request.alternatives == 0 && !request.time.is_set() => {
                CostClass::Small
            }
            (Service::Nearest | Service::Search, _)
            | (Service::Route, ..=50)
            | (Service::Match, ..=1_000)
            | (Service::Isochrone, ..=40)
            | (Service::Loop, ..=100)
            | (Service::Table | Service::Trip, ..=20_000) => CostClass::Medium,
            _ => CostClass::Large,
        }
    }

    /// Runs the query and returns the JSON reply.
    pub fn run(&self, router: &Router, mut budget: Budget) -> Result<Vec<u8>> {
        let &Self { ref request, metadata, .. } = self;
        let snapping = request.snapping.to_options();
        budget.options = request.search.apply(budget.options.snapping(snapping));
        budget.options = request.time.apply(request.off_road.apply(budget.options))?;
        if let Some(continues_straight) = request.continue_straight {
            budget.options = budget.options.turn_at_via_points(!continues_straight);
        }
        let reply = match request.service {
            Service::Route => route::handle_request(router, request, &budget, metadata),
            Service::Nearest => nearest::handle_request(router, request, &snapping, &budget),
            Service::Table => table::handle_request(router, request, &budget, metadata),
            Service::Match => matching::handle_request(router, request, &budget, metadata),
            Service::Trip => trip::handle_request(router, request, &budget, metadata),
            Service::Loop => route::handle_loop_request(router, request, &budget, metadata),
            Service::Isochrone => isochrone::handle_request(router, request, &budget),
            Service::Search => search::handle_request(router, request, &budget),
            Service::Explore => explore::handle_request(router, request, &budget),
        };
        Ok(append_warnings(
            reply?,
            if request.has_profile { &router.unmatched().rules } else { &[] },
        ))
    }
}

/// Adds the `warnings` of a request's own profile to `reply`, which is a JSON object.
fn append_warnings(mut reply: Vec<u8>, rules: &[UnmatchedRule]) -> Vec<u8> {
    if !rules.is_empty() {
        let warnings = serde_json::Value::from_iter(rules.iter().map(|rule| &*rule.message));
        reply.pop();
        reply.extend(format!(r#","warnings":{warnings}}}"#).bytes());
    }
    reply
}
