use wayline::RouteOptions;
use wayline::trip::{Trip, TripOptions};

use crate::{FROM, ROUTER, TO, TestResult, VIA};

#[test]
fn open_trip_has_one_leg_less_than_a_round_trip() -> TestResult {
    let stops = [FROM, TO, VIA];
    assert_eq!(ROUTER.trip(&stops)?.route.legs.len(), 3);
    let options = TripOptions::default().round(false).start_at_first(true);
    let trip: Trip = ROUTER.trip_with(&stops, &options, &RouteOptions::default())?;
    assert_eq!((trip.order, trip.route.legs.len(), trip.optimal), (vec![0, 2, 1], 2, true));
    Ok(())
}
