//! The bounding box that a map shows first.

use wayline_graph::{BoundingBox, Coord, Direction, EdgeId, Network};

/// Returns the west, south, east and north bounds of nearly all roads other than ferries.
pub fn compute_core_bbox(Network { roads, weights, .. }: &Network<'_>) -> [f64; 4] {
    const SAMPLE_COUNT: usize = 4_000;
    /// One point in this many is omitted on each side, such as the port at the far end of a ferry.
    const OUTLIER_RATIO: usize = 400;
    let is_ferry = |&edge: &EdgeId| {
        weights.get_attributes(edge.directed(Direction::Forward)).class().is_ferry_or_shuttle()
    };
    let samples = roads.iter_edge_ids().step_by(roads.edges.len().div_ceil(SAMPLE_COUNT).max(1));
    let has_only_ferries = samples.clone().all(|edge| is_ferry(&edge));
    let points = samples
        .filter(|edge| has_only_ferries || !is_ferry(edge))
        .flat_map(|edge| roads.edges[edge].ends)
        .map(|end| roads.junctions[end]);
    let mut points = Vec::from_iter(points);
    // A box cannot wrap around the antimeridian, so it covers the side that has more roads.
    if points.iter().all(|point| point.lon.abs() > Coord::MAX_LON / 2) {
        let is_eastern = 2 * points.iter().filter(|point| point.lon > 0).count() > points.len();
        points.retain(|point| (point.lon > 0) == is_eastern);
    }
    let (lons, lats): (Vec<_>, Vec<_>) = points.iter().map(|point| (point.lon, point.lat)).unzip();
    let [[west, east], [south, north]] = [lons, lats].map(|mut values| {
        values.sort_unstable();
        let outlier_count = values.len() / OUTLIER_RATIO;
        [values.get(outlier_count), values.iter().nth_back(outlier_count)]
            .map(|value| *value.unwrap_or(&0))
    });
    BoundingBox { min: Coord { lon: west, lat: south }, max: Coord { lon: east, lat: north } }
        .to_degrees()
}
