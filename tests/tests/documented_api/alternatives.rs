use wayline::RouteOptions;

use crate::{FROM, ROUTER, TO, TestResult};

#[test]
fn optimal_route_is_first() -> TestResult {
    let routes = ROUTER.alternatives(FROM, TO, 2, &RouteOptions::default())?;
    assert_eq!(routes[0].cost, ROUTER.route(FROM, TO)?.cost);
    assert!(routes[0].optimal && routes[1..].iter().all(|route| !route.optimal));
    Ok(())
}
