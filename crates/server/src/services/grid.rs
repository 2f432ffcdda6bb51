//! `/grid`: the cells that each algorithm settles on a grid given in the request body.

use serde::{Deserialize, Serialize};
use wayline::grid::{Algorithm, Grid, Moves, PathError, PathOptions};

use crate::budget::Budget;
use crate::error::{ApiError, ErrorCode, Result};
use crate::limits::MAX_GRID_CELLS;

pub const NAME: &str = "grid";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Request {
    costs: Vec<Vec<Option<f64>>>,
    from: [u32; 2],
    to: [u32; 2],
    moves: Option<u8>,
}

#[derive(Serialize)]
struct Reply {
    trials: Vec<Trial>,
}

/// The result of one algorithm. `explored` is filled even if there is no path.
#[derive(Serialize)]
struct Trial {
    algorithm: &'static str,
    cost: Option<f64>,
    path: Vec<[u32; 2]>,
    settled: usize,
    explored: Vec<[u32; 2]>,
}

/// Parses `body`, runs each applicable algorithm, and returns the JSON reply.
pub fn handle_request(body: &[u8], budget: &Budget) -> Result<Vec<u8>> {
    let Request { costs, from, to, moves } =
        serde_json::from_slice(body).map_err(to_parse_error)?;
    let moves = match moves {
        Some(4) => Moves::Four,
        Some(8) | None => Moves::Eight,
        Some(other) => return Err(to_value_error(format!("moves is {other}; give 4 or 8"))),
    };
    let grid = build_grid(&costs)?;
    let options = PathOptions::default().moves(moves).interrupt(budget.options.interrupt().clone());
    let run_trial = |&algorithm: &Algorithm| {
        let (options, mut explored) = (options.clone().algorithm(algorithm), Vec::new());
        let (cost, cells) =
            match grid.path_observed(from, to, &options, |cell| explored.push(cell.into())) {
                Ok(path) => (Some(path.cost), path.cells),
                Err(PathError::NoRoute { .. }) => (None, Vec::new()),
                Err(PathError::Interrupted(_)) => return Err(ApiError::timeout()),
                Err(error) => return Err(to_value_error(error)),
            };
        let path = cells.into_iter().map(Into::into).collect();
        Ok(Trial { algorithm: algorithm.name(), cost, path, settled: explored.len(), explored })
    };
    let is_applicable =
        |&&algorithm: &&Algorithm| algorithm != Algorithm::JumpPoint || grid.is_uniform();
    let trials =
        Algorithm::ALL.iter().filter(is_applicable).map(run_trial).collect::<Result<_>>()?;
    budget.serialize_reply(1 << 16, Reply { trials })
}

fn build_grid(rows: &[Vec<Option<f64>>]) -> Result<Grid> {
    ApiError::check_limit("grid cells", rows.iter().map(Vec::len).sum(), MAX_GRID_CELLS)?;
    let width = rows.first().map_or(0, Vec::len);
    if let Some(y) = rows.iter().position(|row| row.len() != width) {
        return Err(to_value_error(format!(
            "rows 0 and {y} differ in length; pad short rows with null (a wall)"
        )));
    }
    Grid::from_costs(width, rows.len(), rows.iter().flatten().copied()).map_err(to_value_error)
}

fn to_value_error(cause: impl ToString) -> ApiError {
    ErrorCode::InvalidValue.with_message(cause.to_string())
}

fn to_parse_error(cause: serde_json::Error) -> ApiError {
    // Truncate `cause`, which may quote client input of any length.
    let (cause, example) =
        (cause.to_string(), r#"{"costs":[[1,null],[1,1]],"from":[0,0],"to":[1,1]}"#);
    ErrorCode::InvalidQuery
        .with_message(format!("The body is malformed: {cause:.200}; POST one like {example}"))
}
