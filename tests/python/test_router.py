"""`wayline.Router`: routes, batches, changes, errors and pickling."""

import json
import os
import pickle
import signal
import subprocess
import threading

import geopandas
import numpy as np
import pandas
import pytest
import shapely
import wayline

A, B, C = (24.941, 60.166), (24.952, 60.1741), (24.949, 60.167)
AVOIDED_AREA = shapely.box(24.9465, 60.1715, 24.9495, 60.1735)


def test_route_equals_the_cli_route(router, helsinki_map):
    command = [os.environ["WAYLINE"], "route", helsinki_map, "--format", "json", "--steps"]
    for option, (lon, lat) in [("--from", A), ("--via", C), ("--to", B)]:
        command += [option, f"{lon},{lat}"]
    expected = json.loads(subprocess.check_output(command))
    route = router.route(A, B, via=C, steps=True)
    for name in ["distance_m", "duration_s", "cost", "algorithm", "settled", "optimal"]:
        assert getattr(route, name) == expected[name]
    assert route.geometry.__geo_interface__ == expected["geometry"]
    assert route.way_ids.tolist() == expected["way_ids"]
    for step, fields in zip(route.legs[1].steps, expected["legs"][1]["steps"], strict=True):
        assert {name: getattr(step, name) for name in fields} == {
            **fields,
            "location": tuple(fields["location"]),
        }
    assert [waypoint.name for waypoint in route.waypoints] == [
        waypoint["name"] for waypoint in expected["waypoints"]
    ]


def test_points_are_accepted_in_all_supported_types(router):
    expected_cost = router.route(A, B).cost
    for point_type in [list, np.array, shapely.Point]:
        assert router.route(point_type(A), point_type(B)).cost == expected_cost
    shapes = [shapely.Point(A), shapely.Point(B)]
    frame = geopandas.GeoDataFrame(
        {"lon": [A[0], B[0]], "lat": [A[1], B[1]]}, geometry=shapes, crs=4326
    )
    table = frame[["lon", "lat"]]
    unaligned = np.frombuffer(b"." + np.array([A, B]).tobytes(), offset=1).reshape(2, 2)
    assert router.matrix(unaligned).cost[0, 1] == expected_cost
    for point_collection in [
        [A, B],
        np.asfortranarray([A, B]),
        shapes,
        np.array(shapes),
        frame,
        frame.geometry,
        table,
    ]:
        assert router.matrix(point_collection).cost[0, 1] == expected_cost
    for invalid_points, cause in [
        (frame.to_crs(3067), "to_crs"),
        (frame[["lat", "lon"]], "first"),
        (np.zeros((2, 3)), "N x 2"),
    ]:
        with pytest.raises(wayline.RequestError, match=cause):
            router.matrix(invalid_points)
    node_ids = [router.nearest(point, snap="node").node_id for point in (A, B)]
    assert (
        router.route(*node_ids).cost
        == router.matrix(np.array(node_ids)).cost[0, 1]
        == router.route(A, B, snap="node").cost
    )


def test_geometries_convert_to_shapely_and_geopandas(router):
    route = router.route(A, B)
    line = shapely.geometry.shape(route)
    assert (
        line
        == shapely.geometry.shape(route.geometry)
        == shapely.LineString(np.asarray(route.geometry))
    )
    assert geopandas.GeoDataFrame.from_features([route]).distance_m[0] == route.distance_m
    assert shapely.geometry.shape(router.nearest(A)).coords[0] == line.coords[0]
    assert pickle.loads(pickle.dumps(route)).waypoints == route.waypoints


def test_batches_and_matrices_agree_with_routes(router, generate_points):
    sources, targets = generate_points(30), generate_points(30)
    batch, matrix = router.route_batch(sources, targets), router.matrix(sources, targets[:20])
    assert matrix.duration_s.shape == (30, 20)
    np.testing.assert_array_equal(np.diag(matrix.cost), batch.cost[:20])
    for row in range(30):
        if row in batch.errors:
            assert np.isnan(batch.duration_s[row]) and batch.errors[row] == "no route"
        else:
            assert batch.distance_m[row] == router.route(sources[row], targets[row]).distance_m
    assert router.matrix([], targets).cost.shape == (0, 30)

    node_id = router.nearest(A, snap="node").node_id
    for partly_invalid_sources in [
        [node_id, 7, None],
        pandas.Series([node_id, 7, None]),
        pandas.DataFrame([A, ("?", 1), (pandas.NA, 1)]),
    ]:
        assert list(router.route_batch(partly_invalid_sources, [B] * 3).errors) == [1, 2]

    snapped = router.nearest_batch([A, A[::-1]])
    assert tuple(snapped.location[0]) == router.nearest(A, 3)[0].location
    assert np.isnan(snapped.snap_distance_m[1]) and "swapped" in snapped.errors[1]


def test_changes_are_accepted_as_keyword_arguments(router, tmp_path):
    baseline_route = router.route(A, B)
    way_id = int(baseline_route.way_ids[len(baseline_route.way_ids) // 2])
    (tmp_path / "speeds.csv").write_text(f"way_id,speed_kmh\n{way_id},0\n")
    closures = [
        {"close_way": way_id},
        {"close_way": np.array([way_id])},
        {"speeds": {way_id: 0}},
        {"speeds": tmp_path / "speeds.csv"},
    ]
    for changes in closures:
        assert way_id not in router.route(A, B, **changes).way_ids
    assert AVOIDED_AREA.intersects(shapely.geometry.shape(baseline_route))
    for area in [
        AVOIDED_AREA,
        [AVOIDED_AREA],
        AVOIDED_AREA.__geo_interface__,
        geopandas.GeoSeries([AVOIDED_AREA]),
    ]:
        assert not AVOIDED_AREA.intersects(
            shapely.geometry.shape(router.route(A, B, avoid_area=area))
        )
    changed_router = router.with_changes(
        close_street="Kaisaniemenkatu", avoid=["tunnel"], height=3.8
    )
    assert (
        changed_router.route(A, B).cost
        == changed_router.contract().route(A, B, algorithm="ch").cost
        > baseline_route.cost
    )
    with pytest.warns(UserWarning, match="matched no road"):
        router.route(A, B, speeds={1: 30})


def test_each_error_raises_its_specific_exception_type(router, tmp_path):
    with pytest.raises(wayline.PointError, match="swapped") as caught:
        router.matrix([A], [B, B[::-1]])
    unpickled_error = pickle.loads(pickle.dumps(caught.value))
    assert (unpickled_error.role, unpickled_error.index, str(unpickled_error)) == (
        "target",
        1,
        str(caught.value),
    )
    for error_type, cause, call in [
        (wayline.OpenError, "none.wayline", lambda: wayline.Router("none.wayline")),
        (wayline.BuildError, "none.pbf", lambda: wayline.build("none.pbf", tmp_path / "a.wayline")),
        (
            wayline.ChangeError,
            "did you mean",
            lambda: router.route(A, B, close_street="Kaisaniemen"),
        ),
        (wayline.RequestError, "choose from", lambda: router.route(A, B, avoid="tolls")),
        (wayline.RequestError, "heading", lambda: router.route_batch([A], [B], heading=400)),
        (wayline.RequestError, "as many", lambda: router.route_batch([A], [B, C])),
        (wayline.UnknownNodeError, "OSM id", lambda: router.route(A, 7)),
        (TypeError, "hieght", lambda: router.route(A, B, hieght=3)),
        (TypeError, "'height'", lambda: router.route(A, B, height="tall")),
        (TypeError, "route_batch", lambda: router.route([A, B, C], B)),
    ]:
        with pytest.raises(error_type, match=cause):
            call()


def test_router_pickles_as_its_path_and_checksum(data_directory, tmp_path):
    path = tmp_path / "map.wayline"
    wayline.build(data_directory / "helsinki.osm.pbf", path)
    router = (
        wayline.Router(path)
        .with_changes(avoid_area=AVOIDED_AREA)
        .contract()
        .with_changes(weight=18)
    )
    pickled = pickle.dumps(router)
    assert len(pickled) < 1000
    assert pickle.loads(pickled).route(A, B).cost == router.route(A, B).cost
    wayline.build(data_directory / "helsinki.osm.pbf", path, profile="foot")
    with pytest.raises(wayline.OpenError, match="different map"):
        pickle.loads(pickled)
    with pytest.raises(TypeError, match="save it"):
        pickle.dumps(wayline.Router(data_directory / "georgia-roads.csv"))


@pytest.fixture
def default_sigint_handler():
    """A shell starts background jobs with SIGINT ignored."""
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, previous)


@pytest.mark.usefixtures("default_sigint_handler")
def test_sigint_interrupts_a_batch_that_releases_the_gil(router, generate_points):
    # The batch would take many minutes. The timer thread runs only if the batch releases the GIL.
    sources, targets = generate_points(5_000_000), generate_points(5_000_000)
    threading.Timer(1, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        router.route_batch(sources, targets, algorithm="dijkstra")
    assert router.route_batch([A], [B]).cost[0] == router.route(A, B).cost


def test_keywords_accept_numpy_values_and_iterables(router):
    way_ids = router.route(A, B).way_ids[3:5]
    expected = router.route(A, B, close_way=way_ids.tolist(), height=3.0).cost
    assert expected > router.route(A, B).cost
    for close_way in [way_ids, set(way_ids), iter(way_ids)]:
        assert router.route(A, B, close_way=close_way, height=np.float32(3)).cost == expected
    with pytest.raises(wayline.RequestError, match="'snap'.*choose from road, node"):
        router.route(A, B, snap="edge")
