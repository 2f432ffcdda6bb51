//! Panics that a query converts to `QueryError::Damaged` do not reach the application's panic hook,
//! and all others do. The hook is global, so this test runs in its own process.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::{fs, panic, thread};

use wayline::{BuildOptions, Changes, OpenOptions, QueryError, RouteOptions, Router};
use wayline_tests::HELSINKI;

static HOOK_CALL_COUNT: AtomicUsize = AtomicUsize::new(0);

#[test]
fn only_guarded_panics_bypass_the_panic_hook() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("map.wayline");
    wayline::build(HELSINKI, &path, &BuildOptions::default()).unwrap();
    let (original_bytes, verified_router) =
        (fs::read(&path).unwrap(), Router::open(&path).unwrap());
    let points = Vec::from_iter((0..300).map(|index| (24.94 + f64::from(index) * 4e-5, 60.17)));

    let default_hook = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        HOOK_CALL_COUNT.fetch_add(1, Relaxed);
        default_hook(info);
    }));

    let mut error_count = 0;
    for start in (0..original_bytes.len()).step_by(original_bytes.len() / 40) {
        let mut bytes = original_bytes.clone();
        bytes[start..].iter_mut().take(original_bytes.len() / 40).for_each(|byte| *byte = 0xfe);
        fs::write(&path, bytes).unwrap();
        let Ok(router) = Router::open_with(&path, &OpenOptions::default().verify(false)) else {
            continue;
        };
        let changed_router =
            router.with_changes(&Changes::default().close_street("Kaisaniemenkatu"));
        for router in [&router].into_iter().chain(&changed_router) {
            let route = router.route(points[0], points[299]).map(drop);
            let matrix = router.matrix(&points, &points[..20]).map(drop);
            let is_damaged = |result: &_| matches!(result, Err(QueryError::Damaged(_)));
            error_count += [route, matrix].into_iter().filter(is_damaged).count();
        }
    }
    assert!(error_count > 10, "{error_count} errors");
    assert_eq!(HOOK_CALL_COUNT.load(Relaxed), 0);

    assert!(panic::catch_unwind(|| panic!("outside a guard")).is_err());
    assert!(
        panic::catch_unwind(|| rayon::broadcast(|context| assert_ne!(context.index(), 0))).is_err()
    );
    let options = RouteOptions::default().algorithm(wayline::Algorithm::Dijkstra);
    let query =
        move || verified_router.route_observed(&points, &options, |_| panic!("on a checked map"));
    assert!(thread::spawn(query).join().is_err());
    assert_eq!(HOOK_CALL_COUNT.load(Relaxed), 3);
}
