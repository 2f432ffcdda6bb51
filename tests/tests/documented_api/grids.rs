use std::time::Instant;

use wayline::grid::{self, Cells, Grid, Moves, PathError, PathOptions, Rectangle};

use crate::{TestResult, assert_shareable, create_cancelled_flag, get_data_path};

const _: () = assert_shareable::<Grid>();

#[test]
fn grids_load_from_files_and_memory() -> TestResult {
    let file = get_data_path("two-walls.csv");
    let options = PathOptions::default().moves(Moves::Four);
    let path: grid::Path = grid::read(&file)?.path_with([0, 0], [4, 4], &options)?;
    assert_eq!((path.cost, path.cells.len(), path.optimal), (8.0, 9, true));
    assert_eq!(path.algorithm.name(), "jps");
    assert_eq!(grid::read_as(&file, Cells::Costs)?.path([0, 0], [4, 4])?.cost, 0.0);

    assert_eq!(Grid::from_costs(2, 1, [1.0, 3.0])?.path([0, 0], [1, 0])?.cost, 2.0);
    let grid = Grid::from_costs(3, 1, [Some(1.0), Some(3.0), None])?;
    let mut settled_count = 0;
    let path = grid.path_observed([0, 0], [1, 0], &options, |_| settled_count += 1)?;
    assert_eq!(settled_count, path.settled);
    Ok(())
}

#[test]
fn path_errors_report_their_cause() -> TestResult {
    let grid = Grid::from_walls(4, 1, &[false, false, false, true])?;
    let find_path = |options| grid.path_with([0, 0], [2, 0], &options);
    let options = PathOptions::default;
    let blocked_options = options().avoid(Rectangle::new([1, 0], [1, 0]));
    assert!(matches!(find_path(blocked_options), Err(PathError::NoRoute { .. })));
    assert!(matches!(find_path(options().heuristic_weight(-1.0)), Err(PathError::BadRequest(_))));
    for interrupted_options in
        [options().cancel(create_cancelled_flag()), options().deadline(Instant::now())]
    {
        assert!(matches!(find_path(interrupted_options), Err(PathError::Interrupted(_))));
    }
    assert!(matches!(grid.with_clearance(1.0)?.path([0, 0], [2, 0]), Err(PathError::End { .. })));
    Ok(())
}
