use wayline::RouteOptions;
use wayline::isochrone::{IsochroneOptions, Isochrones, Unit};

use crate::{FROM, ROUTER, TestResult};

#[test]
fn each_limit_has_one_contour() -> TestResult {
    assert_eq!(ROUTER.isochrones(FROM, &[60.0])?.contours.len(), 1);
    let options = IsochroneOptions::new(Unit::Seconds, [30.0, 60.0]).inbound(true);
    let isochrones: Isochrones =
        ROUTER.isochrones_with(FROM, &options, &RouteOptions::default())?;
    assert_eq!(isochrones.contours.len(), 2);
    assert_eq!(isochrones.to_geojson().matches("MultiPolygon").count(), 2);
    Ok(())
}
