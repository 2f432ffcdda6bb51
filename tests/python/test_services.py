"""Alternatives, isochrones, map matching and trips."""

import itertools

import geopandas
import numpy as np
import pandas
import pytest
import shapely
import wayline

A, B, C = (24.941, 60.166), (24.952, 60.1741), (24.949, 60.167)


def test_alternatives_are_sorted_by_cost(router, generate_points):
    pairs = zip(generate_points(20), generate_points(20), strict=True)
    routes = [
        router.route(*pair, alternatives=3)
        for pair in pairs
        if not router.route_batch(*zip(pair)).errors
    ]
    costs = [[route.cost for route in [best, *best.alternatives]] for best in routes]
    assert all(row == sorted(row) for row in costs) and max(map(len, costs)) > 1
    with pytest.raises(wayline.RequestError, match="via points"):
        router.route(A, B, via=[C], alternatives=1)


def test_isochrones_are_valid_and_nested(router):
    isochrones = router.isochrone(A, minutes=[1, 2])
    inner, outer = map(shapely.geometry.shape, isochrones)
    assert (
        inner.is_valid
        and inner.contains(shapely.Point(isochrones.waypoint.location))
        and inner.area < outer.area
    )
    assert geopandas.GeoDataFrame.from_features(isochrones).minutes.tolist() == [1, 2]
    roads = geopandas.GeoDataFrame.from_features(
        router.isochrone(A, metres=300, inbound=True, roads=True)
    )
    assert isochrones.waypoint.way_id in roads.way_id.tolist()
    with pytest.raises(wayline.RequestError, match="one of minutes"):
        router.isochrone(A)


def test_matching_a_route_geometry_returns_its_ways(router, tmp_path):
    route = router.route(A, B)
    coordinates = route.geometry.coordinates
    times = pandas.date_range("2027-01-01", periods=len(coordinates), freq="10s")
    pandas.DataFrame({"lon": coordinates[:, 0], "lat": coordinates[:, 1]}).to_csv(
        tmp_path / "trace.csv"
    )
    for trace, options in [
        (coordinates, {"times": times, "accuracy": 3}),
        (
            route.geometry,
            {"times": times.tz_localize("UTC"), "accuracy": np.full(len(coordinates), 3)},
        ),
        (tmp_path / "trace.csv", {"steps": True}),
    ]:
        matched = router.match(trace, **options)
        assert matched.matchings[0].route.way_ids.tolist() == route.way_ids.tolist()
        assert len(matched.points) == len(coordinates)
    assert geopandas.GeoDataFrame.from_features(matched).confidence[0] > 0.5
    with pytest.raises(wayline.MatchError, match="backwards"):
        router.match(coordinates, times=times[::-1])


def test_trip_has_the_minimum_cost_order(router):
    rng = np.random.default_rng(0)
    sources, targets = np.indices((6, 6)).reshape(2, -1)
    network = wayline.Router.from_edges(sources, targets, rng.integers(1, 99, 36))
    costs = network.matrix(range(6)).cost
    min_cost = min(costs[order[:-1], order[1:]].sum() for order in itertools.permutations(range(6)))
    assert network.trip(range(6), open=True).route.cost == min_cost
    assert router.trip([A, B, C], open=True, start_at_first=True).order == [0, 2, 1]
    with pytest.raises(wayline.UnreachableStopError) as caught:
        wayline.Router.from_edges("abb", "bac").trip(["a", "b", "c"])
    assert caught.value.index == 2
