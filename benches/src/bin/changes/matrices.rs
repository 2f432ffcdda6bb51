//! Times matrices that avoid an area.

use anyhow::{Result, ensure};
use geo::Intersects;
use wayline::{Changes, LonLat, Matrix, Router};
use wayline_benches::timing::{compute_mean, measure_time};

use crate::bench::{Bench, Timing};
use crate::cases::{compute_dijkstra_cost, generate_cases};
use crate::valhalla_request::{add_avoided_area, build_matrix_request};

const MATRIX_COUNT: usize = 5;
const MATRIX_SIZE: usize = 50;
/// The number of cells of each matrix that are checked against Dijkstra's algorithm.
const CHECKED_CELL_COUNT: usize = 2;

/// Times matrices of new points, which each avoid a square on the route of their first cell.
pub fn time_avoided_squares(bench: &mut Bench<'_>) -> Result<()> {
    let (mut wayline_times, mut valhalla_times) = (Vec::new(), Vec::new());
    for _ in 0..MATRIX_COUNT {
        let mut cases = generate_cases(bench, 2 * MATRIX_SIZE)?;
        let area = cases[0].create_middle_square();
        let is_inside = |point: &LonLat| area.intersects(&geo::Point::new(point.lon, point.lat));
        cases.retain(|case| !case.endpoints.iter().any(is_inside));
        ensure!(cases.len() >= MATRIX_SIZE, "only {} pairs are outside the square", cases.len());
        let [sources, targets] = [0, 1].map(|side| {
            Vec::from_iter(cases[..MATRIX_SIZE].iter().map(|case| case.endpoints[side]))
        });

        let changes = Changes::default().avoid_area(area);
        let (matrix, seconds) = measure_time(|| {
            anyhow::Ok(bench.router.with_changes(&changes)?.matrix(&sources, &targets)?)
        });
        wayline_times.push(seconds);
        check_matrix(&bench.router.with_changes(&changes)?, &matrix?, &sources, &targets)?;
        if let Some(valhalla) = &mut bench.valhalla {
            let request = build_matrix_request(bench.network.metadata.mode, &sources, &targets);
            let (response, seconds) =
                valhalla.send_request("matrix", &add_avoided_area(request, area))?;
            ensure!(!response.is_null(), "Valhalla returned no matrix");
            valhalla_times.push(seconds);
        }
    }
    let valhalla_timing = Timing::on_one_thread(compute_mean(&valhalla_times));
    bench.print_row(
        &format!("{MATRIX_SIZE} x {MATRIX_SIZE} with a new 2 km square"),
        Timing::on_current_pool(compute_mean(&wayline_times)),
        bench.valhalla.as_ref().map(|_| ("Valhalla", valhalla_timing)),
        &format!(
            "mean of {MATRIX_COUNT}; each derives, queries and drops a router; \
             later ones reuse the plain metric's caches; map data warm"
        ),
    );
    Ok(())
}

/// Checks the first diagonal cells of `matrix` against Dijkstra's algorithm on `router`.
pub fn check_matrix(
    router: &Router,
    matrix: &Matrix,
    sources: &[LonLat],
    targets: &[LonLat],
) -> Result<()> {
    for index in 0..CHECKED_CELL_COUNT {
        let actual = matrix.get(index, index).map(|summary| summary.cost);
        let expected = compute_dijkstra_cost(router, [sources[index], targets[index]]);
        ensure!(
            actual == expected,
            "the cost of cell ({index}, {index}) is {actual:?}; Dijkstra's is {expected:?}"
        );
    }
    Ok(())
}
