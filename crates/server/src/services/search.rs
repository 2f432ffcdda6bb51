//! `/search`

use serde::Serialize;
use wayline::Router;
use wayline::results::Place;

use crate::budget::Budget;
use crate::error::{ErrorCode, Result};
use crate::request::Request;

#[derive(Serialize)]
struct ReplyFields {
    matches: Vec<Place>,
}

pub fn handle_request(router: &Router, request: &Request, budget: &Budget) -> Result<Vec<u8>> {
    let query = request.query.as_deref().ok_or_else(|| {
        ErrorCode::InvalidOptions
            .with_message("The request has no query; add the name to search for, as query")
    })?;
    let places = router
        .search_with(query, &request.places.to_options(request.coordinates.first().copied()))?;
    budget.serialize_reply(
        1 << 10,
        ReplyFields { matches: places.into_iter().map(Place::from).collect() },
    )
}
