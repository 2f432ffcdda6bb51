//! Times single routes with changes, from coordinates to geometry.

use anyhow::{Result, ensure};
use serde_json::Value;
use wayline::{Changes, Interrupt, Profile, QueryError, Router};
use wayline_benches::sample::create_square;
use wayline_benches::timing::{compute_mean, compute_median, format_duration, measure_time};

use crate::bench::{Bench, Timing};
use crate::cases::{CHECKED_REQUEST_COUNT, RouteCase, check_against_dijkstra, generate_cases};
use crate::valhalla_request::{
    add_avoided_area, add_exclusion, build_route_request, use_truck_costing,
};
use crate::variant::Variant;

/// The number of requests that one engine runs before the other does.
const REQUESTS_PER_ROUND: usize = 20;
const WARM_UP_ROUTE_COUNT: usize = 2_000;

/// Times requests that share one prepared router, as in a server.
pub fn time_repeated_requests(bench: &mut Bench<'_>) -> Result<()> {
    let exclusion = Variant::Exclusion.generate(bench.network, &mut bench.rng)?;
    let job = format!("{}, repeated", Variant::Exclusion.format_name(bench.network.metadata.mode));
    time_shared_router(
        bench,
        &job,
        |router| exclusion.derive_prepared_router(router),
        add_exclusion,
    )
}

/// The same for the truck profile, applied to the car map.
pub fn time_truck_routes(bench: &mut Bench<'_>) -> Result<()> {
    let derive_router = |router: &Router| {
        let router = router.with_profile(&Profile::truck())?;
        router.prepare(&Interrupt::default())?;
        Ok(router)
    };
    time_shared_router(bench, "truck", derive_router, use_truck_costing)
}

fn time_shared_router(
    bench: &mut Bench<'_>,
    job: &str,
    derive_router: impl FnOnce(&Router) -> Result<Router>,
    modify_request: fn(Value) -> Value,
) -> Result<()> {
    let (router, prepare_s) = measure_time(|| derive_router(&bench.router));
    let router = router?;
    for &[from, to] in bench.generate_positions(2 * WARM_UP_ROUTE_COUNT).as_chunks().0 {
        _ = router.route(from, to);
    }
    let notes = format!(
        "one router, prepared in {} and warmed by {WARM_UP_ROUTE_COUNT} other routes",
        format_duration(prepare_s)
    );
    compare_routes(bench, job, &notes, |_| Ok(router.clone()), |request, _| modify_request(request))
}

/// Times requests that each derive their own router.
pub fn time_first_requests(bench: &mut Bench<'_>) -> Result<()> {
    let exclusion = Variant::Exclusion.generate(bench.network, &mut bench.rng)?;
    let (name, router) =
        (Variant::Exclusion.format_name(bench.network.metadata.mode), bench.router.clone());
    compare_routes(
        bench,
        &format!("{name}, the first request"),
        "each request derives, queries and drops a router",
        |_| exclusion.derive_router(&router),
        |request, _| add_exclusion(request),
    )
}

/// Times requests that each avoid a square halfway along their plain route.
pub fn time_avoided_squares(bench: &mut Bench<'_>) -> Result<()> {
    let router = bench.router.clone();
    compare_routes(
        bench,
        "a new 2 km square on the route",
        "each request derives, queries and drops a router",
        |case| Ok(router.with_changes(&Changes::default().avoid_area(case.create_middle_square()))?),
        |request, case| add_avoided_area(request, case.create_middle_square()),
    )
}

/// Prints the mean time of each engine, over new cases for which both find a route. wayline's time
/// includes `create_router`.
fn compare_routes(
    bench: &mut Bench<'_>,
    job: &str,
    notes: &str,
    create_router: impl Fn(&RouteCase) -> Result<Router>,
    modify_request: impl Fn(Value, &RouteCase) -> Value,
) -> Result<()> {
    let cases = generate_cases(bench, bench.pair_count)?;
    let [mut wayline_times, mut valhalla_times, mut distance_errors] = [const { Vec::new() }; 3];
    for cases in cases.chunks(REQUESTS_PER_ROUND) {
        let results = Vec::from_iter(cases.iter().map(
            |case @ RouteCase { endpoints: [from, to], .. }| {
                measure_time(|| {
                    anyhow::Ok(create_router(case)?.route(*from, *to).map(|route| route.distance_m))
                })
            },
        ));
        for (case, (result, wayline_s)) in cases.iter().zip(results) {
            let Ok(distance_m) = result? else { continue };
            if let Some(valhalla) = &mut bench.valhalla {
                let request = build_route_request(bench.network.metadata.mode, &case.endpoints);
                let (response, valhalla_s) =
                    valhalla.send_request("route", &modify_request(request, case))?;
                let Some(valhalla_km) = response["trip"]["summary"]["length"].as_f64() else {
                    continue;
                };
                valhalla_times.push(valhalla_s);
                distance_errors.push((distance_m / 1000.0 / valhalla_km - 1.0).abs());
            }
            wayline_times.push(wayline_s);
        }
    }
    let (route_count, case_count) = (wayline_times.len(), cases.len());
    ensure!(route_count * 2 > case_count, "only {route_count} of {case_count} pairs have a route");
    if bench.valhalla.is_some() {
        let error = compute_median(distance_errors);
        ensure!(
            error < 0.2,
            "the median relative difference from Valhalla's distance is {error:.2}"
        );
    }
    for case in cases.iter().take(CHECKED_REQUEST_COUNT) {
        check_against_dijkstra(&create_router(case)?, case.endpoints)?;
    }
    let valhalla_timing = Timing::on_one_thread(compute_mean(&valhalla_times));
    bench.print_row(
        job,
        Timing::on_current_pool(compute_mean(&wayline_times)),
        bench.valhalla.as_ref().map(|_| ("Valhalla", valhalla_timing)),
        &format!("mean of {route_count}; {notes}; map data warm"),
    );
    Ok(())
}

/// Times requests whose target is enclosed by an avoided ring, against those with one closed way.
pub fn time_unreachable_targets(bench: &mut Bench<'_>) -> Result<()> {
    let (mut unreachable_times, mut detour_times) = (Vec::new(), Vec::new());
    for RouteCase { endpoints: [from, to], middle_way_id, .. } in
        generate_cases(bench, bench.pair_count)?
    {
        let time_request = |changes| {
            measure_time(|| anyhow::Ok(bench.router.with_changes(&changes)?.route(from, to)))
        };
        let [outer, inner] =
            [700.0, 600.0].map(|side_m| create_square(to, side_m).to_polygon().into_inner().0);
        let ring = geo::Polygon::new(outer, vec![inner]);
        let (result, seconds) = time_request(Changes::default().avoid_area(ring));
        if let Err(QueryError::NoRoute { .. }) = result? {
            unreachable_times.push(seconds);
        }
        let (result, seconds) = time_request(Changes::default().close_way(middle_way_id));
        if result?.is_ok() {
            detour_times.push(seconds);
        }
    }
    bench.print_row(
        "no route to an enclosed target",
        Timing::on_current_pool(compute_mean(&unreachable_times)),
        Some(("wayline, around one closure", Timing::on_current_pool(compute_mean(&detour_times)))),
        &format!(
            "mean of {}; each request derives, queries and drops a router",
            unreachable_times.len()
        ),
    );
    Ok(())
}
