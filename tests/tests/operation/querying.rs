//! Interrupting queries, and running them concurrently.

use std::thread;
use std::time::{Duration, Instant};

use wayline::{
    Algorithm, BuildOptions, CancelFlag, Interrupted, LonLat, QueryError, Route, RouteOptions,
    Router,
};
use wayline_tests::HELSINKI;

fn build_helsinki_router() -> Router {
    Router::build([HELSINKI], &BuildOptions::default()).unwrap()
}

#[test]
fn interrupted_query_does_not_affect_the_next() {
    let (router, cancelled_flag) = (build_helsinki_router(), CancelFlag::new());
    cancelled_flag.cancel();
    for &algorithm in Algorithm::ALL {
        let points = [(24.9384, 60.1699), (24.9510, 60.1750)].map(LonLat::from);
        let query_route =
            |options: RouteOptions| router.route_with(&points, &options.algorithm(algorithm));
        let options = RouteOptions::default;
        let expected = query_route(options()).unwrap();
        assert_eq!(
            query_route(options().cancel(cancelled_flag.clone())),
            Err(Interrupted::Cancelled.into())
        );
        assert_eq!(
            query_route(options().deadline(Instant::now())),
            Err(Interrupted::DeadlinePassed.into())
        );
        let distant_deadline = Instant::now() + Duration::from_secs(86_400);
        assert_eq!(
            query_route(options().cancel(CancelFlag::new()).deadline(distant_deadline)),
            Ok(expected)
        );
    }
}

fn run_sample_queries(router: &Router) -> Vec<Result<Route, QueryError>> {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut pick_point = || LonLat::new(24.936 + rng.f64() * 0.017, 60.165 + rng.f64() * 0.013);
    let options =
        Algorithm::ALL.iter().map(|&algorithm| RouteOptions::default().algorithm(algorithm));
    options
        .cycle()
        .take(200)
        .map(|options| router.route_with(&[pick_point(), pick_point()], &options))
        .collect()
}

#[test]
fn shared_and_cloned_routers_give_equal_results_across_threads() {
    let router = build_helsinki_router();
    let expected = run_sample_queries(&router);
    assert!(expected.iter().flatten().count() > 150);
    thread::scope(|scope| {
        for _ in 0..4 {
            let (clone, expected) = (router.clone(), &expected);
            scope.spawn(move || assert!(run_sample_queries(&clone) == *expected));
            scope.spawn(|| assert!(run_sample_queries(&router) == *expected));
        }
    });
}
