//! Times matrices, alternatives and map matching on custom metrics, against the plain router.

use anyhow::{Result, ensure};
use wayline::{LonLat, RouteOptions, Router};
use wayline_benches::timing::{compute_median, measure_time};

use crate::bench::{Bench, Timing};
use crate::cases::generate_cases;
use crate::matrices::check_matrix;
use crate::variant::Variant;

const VARIANTS: [Variant; 2] = [Variant::Profile, Variant::Exclusion];
/// An even number, so that each side runs first equally often.
const ROUND_COUNT: usize = 10;
const MATRIX_SIZE: usize = 1_000;
const TRACE_POINT_COUNT: usize = 100;
const TRACE_SPACING_M: f64 = 150.0;
/// The maximum error of each coordinate of a trace point in degrees, which is about 10 m.
const MAX_TRACE_ERROR: f64 = 1e-4;

/// The seconds per request of each round, and the total result count, of one side.
#[derive(Default)]
struct Samples {
    times: Vec<f64>,
    result_count: usize,
}

/// The samples of a custom and of the plain router, in that order.
#[derive(Default)]
struct Comparison([Samples; 2]);

impl Comparison {
    /// Times `run_request`, which returns its result count, on both `routers` for all `requests`.
    fn run_round<R>(
        &mut self,
        routers: [&Router; 2],
        requests: &[R],
        run_request: impl Fn(&Router, &R) -> usize,
    ) {
        // The side that runs second finds the roads in the CPU cache, so the order alternates.
        let first_side = self.0[0].times.len() % 2;
        for side in [first_side, 1 - first_side] {
            let (result_count, seconds) = measure_time(|| {
                requests.iter().map(|request| run_request(routers[side], request)).sum::<usize>()
            });
            self.0[side].times.push(seconds / requests.len() as f64);
            self.0[side].result_count += result_count;
        }
    }

    fn print_row(
        self,
        bench: &Bench<'_>,
        job: &str,
        create_timing: fn(f64) -> Timing,
        notes: &str,
    ) -> Result<()> {
        let [custom_count, plain_count] = self.0.each_ref().map(|samples| samples.result_count);
        // Failed requests are fast, and would distort the ratio.
        ensure!(
            custom_count * 2 > plain_count,
            "{job}: {custom_count} results, and {plain_count} plain ones"
        );
        let [custom, plain] = self.0.map(|samples| create_timing(compute_median(samples.times)));
        let notes = format!(
            "{:.2} times the plain time; median of {ROUND_COUNT} rounds of new inputs; {notes}; \
             {custom_count} results, and {plain_count} plain ones",
            custom.seconds / plain.seconds
        );
        bench.print_row(job, custom, Some(("plain", plain)), &notes);
        Ok(())
    }
}

fn create_router(bench: &mut Bench<'_>, variant: Variant) -> Result<Router> {
    variant.generate(bench.network, &mut bench.rng)?.derive_prepared_router(&bench.router)
}

/// Times the first matrix of a prepared router, and later ones, because a metric caches the
/// durations and distances of its shortcuts.
pub fn time_matrices(bench: &mut Bench<'_>) -> Result<()> {
    let count_routable_rows = |router: &Router, [sources, targets]: &[Vec<LonLat>; 2]| {
        router.matrix(sources, targets).map_or(0, |matrix| {
            (0..MATRIX_SIZE).filter(|&index| matrix.get(index, index).is_some()).count()
        })
    };
    let generate_request =
        |bench: &mut Bench<'_>| [(); 2].map(|()| bench.generate_positions(MATRIX_SIZE));
    for variant in VARIANTS {
        let name = variant.format_name(bench.network.metadata.mode);
        let (mut first, mut later) = (Comparison::default(), Comparison::default());
        let mut router = bench.router.clone();
        for _ in 0..ROUND_COUNT {
            router = create_router(bench, variant)?;
            let request = generate_request(bench);
            first.run_round([&router, &bench.router], &[request], count_routable_rows);
        }
        for _ in 0..ROUND_COUNT {
            let request = generate_request(bench);
            later.run_round([&router, &bench.router], &[request], count_routable_rows);
        }
        let [sources, targets] = generate_request(bench);
        check_matrix(&router, &router.matrix(&sources, &targets)?, &sources, &targets)?;
        for (comparison, position, notes) in [
            (first, "the first", "a new prepared router in each round"),
            (later, "later ones", "one router, warmed by the earlier rounds"),
        ] {
            let job = format!("1,000 x 1,000, {name}, {position}");
            comparison.print_row(bench, &job, Timing::on_current_pool, notes)?;
        }
    }
    Ok(())
}

pub fn time_alternatives(bench: &mut Bench<'_>) -> Result<()> {
    compare_requests(
        bench,
        "three alternatives",
        |_, _, endpoints| Some(endpoints),
        |router, &[from, to]| {
            router
                .alternatives(from, to, 3, &RouteOptions::default())
                .map_or(0, |routes| routes.len())
        },
    )
}

pub fn time_matching(bench: &mut Bench<'_>) -> Result<()> {
    let job = format!("a trace of up to {TRACE_POINT_COUNT} points");
    compare_requests(bench, &job, simulate_trace, |router, trace| {
        router.match_trace(trace).map_or(0, |matched| matched.points.iter().flatten().count())
    })
}

/// Prints a row for each variant. `create_request` gets the custom router and a routable pair.
fn compare_requests<R>(
    bench: &mut Bench<'_>,
    job: &str,
    create_request: impl Fn(&mut Bench<'_>, &Router, [LonLat; 2]) -> Option<R>,
    run_request: impl Fn(&Router, &R) -> usize,
) -> Result<()> {
    for variant in VARIANTS {
        let (router, mut comparison) = (create_router(bench, variant)?, Comparison::default());
        let cases = generate_cases(bench, bench.pair_count.max(2 * ROUND_COUNT))?;
        let requests = Vec::from_iter(
            cases.iter().filter_map(|case| create_request(bench, &router, case.endpoints)),
        );
        ensure!(requests.len() >= ROUND_COUNT, "only {} pairs have a route", requests.len());
        for requests in requests.chunks(requests.len() / ROUND_COUNT).take(ROUND_COUNT) {
            comparison.run_round([&router, &bench.router], requests, &run_request);
        }
        let job = format!("{job}, {}", variant.format_name(bench.network.metadata.mode));
        comparison.print_row(bench, &job, Timing::on_one_thread, "one prepared router")?;
    }
    Ok(())
}

/// Returns noisy points along the start of the route between two points.
fn simulate_trace(
    bench: &mut Bench<'_>,
    router: &Router,
    [from, to]: [LonLat; 2],
) -> Option<Vec<LonLat>> {
    let mut points = router.route(from, to).ok()?.geometry;
    points.dedup_by(|point, previous| point.distance_m(*previous) < TRACE_SPACING_M);
    points.truncate(TRACE_POINT_COUNT);
    for degrees in points.iter_mut().flat_map(|LonLat { lon, lat }| [lon, lat]) {
        *degrees += (2.0 * bench.rng.f64() - 1.0) * MAX_TRACE_ERROR;
    }
    Some(points)
}
