"""Nearest targets, isochrones of many points, off-road distances and progress bars."""

import geopandas
import numpy as np
import pytest
import shapely
import wayline


def test_nearest_targets_are_the_cheapest_cells(router, generate_points):
    homes, shops = generate_points(600), generate_points(20)
    nearest = router.matrix(homes, shops, nearest=3, snap_speed=5)
    matrix = router.matrix(homes, shops, snap_speed=5)
    # The order ignores access penalties, which are multiples of 100,000 s.
    assert not (nearest.cost % 1e5 > np.sort(matrix.cost)[:, :3] + 1e-6).any()
    np.testing.assert_array_equal(np.take_along_axis(matrix.cost, nearest.target, 1), nearest.cost)


def test_missing_nearest_targets_are_padded():
    router = wayline.Router.from_edges(["a", "b"], ["b", "c"])
    nearest = router.matrix(["a", "c"], ["b"], nearest=2)
    assert nearest.target.tolist() == [[0, -1], [-1, -1]]
    assert np.isnan(nearest.cost).tolist() == [[False, True], [True, True]]


def test_no_route_with_snap_speed_is_shorter_than_the_straight_line(router, generate_points):
    starts = generate_points(300)
    ends = starts + [0, 0.0003]
    straight_m = np.radians(0.0003) * 6_371_008.8
    assert (router.route_batch(starts, ends).distance_m < straight_m - 1).any()
    assert not (router.route_batch(starts, ends, snap_speed=5).distance_m < straight_m - 1).any()


def test_merged_isochrones_are_the_union_of_the_separate_ones(router, generate_points):
    points = [*generate_points(80), (0, 0)]
    separate = router.isochrone_batch(points, metres=[60, 120])
    assert list(separate.errors) == [80] and separate.isochrones[80] is None
    assert separate.isochrones[7].geojson == router.isochrone(points[7], metres=[60, 120]).geojson

    frame = geopandas.GeoDataFrame.from_features(separate)
    assert frame.point.tolist() == sorted([*range(80)] * 2)
    merged = router.isochrone_batch(points, metres=[60, 120], merge=True)
    for feature, (_, group) in zip(merged, frame.groupby("distance_m"), strict=True):
        shape = shapely.geometry.shape(feature["geometry"])
        assert shape.is_valid
        assert shape.symmetric_difference(group.union_all()).area < 0.002 * shape.area
    with pytest.raises(wayline.RequestError, match="omit `roads`"):
        router.isochrone_batch(points, metres=60, roads=True, merge=True)


def test_progress_bar_reaches_its_total_and_is_closed(router, generate_points):
    events = []

    class Bar:
        def __init__(self, total):
            self.total, self.count = total, 0

        def update(self, count):
            self.count += count

        def close(self):
            events.append((self.total, self.count))

    points = generate_points(7)
    router.matrix(points, progress=Bar)
    router.matrix(points, nearest=1, progress=Bar)
    router.route_batch(points, points, progress=Bar)
    router.nearest_batch(points, progress=Bar)
    router.isochrone_batch(points, minutes=1, progress=Bar)
    assert events == [(7, 7)] * 5


def test_polygons_are_rejected_with_a_remedy(router):
    buildings = geopandas.GeoSeries([shapely.Point(24.94, 60.17).buffer(0.001)], crs=4326)
    with pytest.raises(wayline.RequestError, match=r"Polygon.*representative_point\(\)"):
        router.matrix(buildings)


def test_map_without_a_contraction_hierarchy(router, data_directory):
    small = wayline.Router(data_directory / "helsinki.osm.pbf", index="cch")
    assert (small.info.index, router.info.index) == ("cch", "ch")
    points = (24.9410, 60.1660), (24.9520, 60.1741)
    assert small.route(*points).cost == router.route(*points).cost
