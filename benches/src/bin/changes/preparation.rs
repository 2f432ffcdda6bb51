//! Times the derivation of routers whose costs change all over the map.

use std::fs;
use std::path::PathBuf;

use anyhow::Result;
use wayline::{Interrupt, Router};
use wayline_benches::osrm::Osrm;
use wayline_benches::timing::{compute_median, format_duration, measure_time, time_interleaved};

use crate::bench::{Bench, Timing};
use crate::cases::{CHECKED_REQUEST_COUNT, check_against_dijkstra, generate_cases};
use crate::variant::{Derivation, Variant, format_speeds_csv, generate_speeds};

const ROUND_COUNT: usize = 9;
/// OSRM takes seconds, so it runs only in every third round.
const OSRM_ROUND_INTERVAL: usize = 3;
const ROUTE_COUNT: usize = 2_200;

/// Times `with_profile` alone, against `build_s`.
pub fn time_weights(bench: &mut Bench<'_>, build_s: f64) -> Result<()> {
    let (mut times, mut unmatched_count) = (Vec::new(), 0);
    for _ in 0..ROUND_COUNT {
        let profile = Variant::Profile.generate(bench.network, &mut bench.rng)?;
        let (router, seconds) = measure_time(|| profile.derive_router(&bench.router));
        unmatched_count = router?.unmatched().rules.len();
        times.push(seconds);
    }
    let notes = format!(
        "median of {ROUND_COUNT} new profiles, the first {}; {unmatched_count} rules match no road",
        format_duration(times[0])
    );
    bench.print_row(
        &format!("weights of {}", Variant::Profile.format_name(bench.network.metadata.mode)),
        Timing::on_current_pool(compute_median(times)),
        Some(("wayline's build", Timing::on_current_pool(build_s))),
        &notes,
    );
    Ok(())
}

/// Times deriving and preparing a router, against `osrm-customize` on the build in `osrm_build`.
///
/// OSRM gets speeds for either `variant`. That favours it: a new profile would also need
/// `osrm-extract` and `osrm-partition`.
pub fn time_preparation(
    bench: &mut Bench<'_>,
    variant: Variant,
    osrm_build: Option<(Osrm, PathBuf)>,
) -> Result<()> {
    let [mut total_times, mut prepare_times, mut osrm_times] = [const { Vec::new() }; 3];
    let (mut router, mut speed_count) = (bench.router.clone(), 0);
    for round in 0..ROUND_COUNT {
        let speeds = generate_speeds(bench.network, &mut bench.rng);
        speed_count = speeds.len();
        let derivation = match variant {
            Variant::Speeds => Derivation::from_speeds(&speeds),
            _ => variant.generate(bench.network, &mut bench.rng)?,
        };
        let (derived_router, derive_s) = measure_time(|| derivation.derive_router(&bench.router));
        let derived_router = derived_router?;
        let (result, prepare_s) = measure_time(|| derived_router.prepare(&Interrupt::default()));
        result?;
        total_times.push(derive_s + prepare_s);
        prepare_times.push(prepare_s);
        router = derived_router;

        if let Some((osrm, directory)) =
            osrm_build.as_ref().filter(|_| round % OSRM_ROUND_INTERVAL == 0)
        {
            let file = tempfile::NamedTempFile::new()?;
            fs::write(&file, format_speeds_csv(&speeds))?;
            osrm_times.push(osrm.time_customization(
                directory,
                file.path(),
                rayon::current_num_threads(),
            )?);
        }
    }
    let name = match variant {
        Variant::Speeds => format!("{speed_count} speeds"),
        _ => variant.format_name(bench.network.metadata.mode),
    };
    let notes = format!(
        "median of {ROUND_COUNT} new inputs, the first {}; `prepare` is {}; \
         wayline works in memory, and OSRM from {speed_count} speeds in a file to files",
        format_duration(total_times[0]),
        format_duration(compute_median(prepare_times))
    );
    bench.print_row(
        &format!("{name} to a full-speed router"),
        Timing::on_current_pool(compute_median(total_times)),
        osrm_build
            .map(|_| ("`osrm-customize`", Timing::on_current_pool(compute_median(osrm_times)))),
        &notes,
    );
    time_routes(bench, &router)
}

/// Times routes on `router`, which has had no queries, against the plain router.
fn time_routes(bench: &mut Bench<'_>, router: &Router) -> Result<()> {
    // Each side has its own pairs, so that neither loads the other's geometry into the CPU cache.
    let points = bench.generate_positions(4 * ROUTE_COUNT);
    let [custom_s, plain_s] = time_interleaved(
        points.as_chunks::<4>().0,
        [&mut |points| _ = router.route(points[0], points[1]), &mut |points| {
            _ = bench.router.route(points[2], points[3])
        }],
    );
    for case in generate_cases(bench, CHECKED_REQUEST_COUNT)? {
        check_against_dijkstra(router, case.endpoints)?;
    }
    bench.print_row(
        "a route on that router",
        Timing::on_one_thread(custom_s),
        Some(("plain", Timing::on_one_thread(plain_s))),
        &format!("its first {ROUTE_COUNT} routes, as the median of rounds"),
    );
    Ok(())
}
