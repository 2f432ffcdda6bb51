"""Profiles on a built map, details along a route, and explanations."""

import json
import multiprocessing
import pickle

import numpy as np
import pytest
import shapely
import wayline
import wayline.dask

A, B = (24.941, 60.166), (24.952, 60.1741)
SLOW = {"base": "car", "rules": [{"when": {"surface": ["sett", "cobblestone"]}, "speed_kmh": 5}]}
SLOW_TOML = """base = "car"
rules = [{ when = { surface = ["sett", "cobblestone"] }, speed_kmh = 5 }]
"""
UNMATCHED = {"base": "car", "rules": [{"when": {"surfce": "sett"}, "cost_factor": 2}]}
ZONE = shapely.box(24.93, 60.16, 24.945, 60.18)


def test_every_form_of_a_profile_gives_the_same_route(
    router, helsinki_map, data_directory, tmp_path
):
    extract, path = data_directory / "helsinki.osm.pbf", tmp_path / "slow.toml"
    path.write_text(SLOW_TOML)
    assert wayline.build(extract, tmp_path / "slow.wayline", profile=SLOW).rule_count == 1
    built = wayline.Router(tmp_path / "slow.wayline")
    expected = built.route(A, B).cost
    assert expected > router.route(A, B).cost == built.with_profile("car").route(A, B).cost
    for profile in [SLOW, path, str(path)]:
        assert router.with_profile(profile).route(A, B).cost == expected
        assert router.route(A, B, profile=profile).cost == expected
        assert router.matrix([A], [B], profile=profile).cost[0, 0] == expected
        assert wayline.Router(helsinki_map, profile=profile).route(A, B).cost == expected
    assert wayline.Router(extract, profile=SLOW).route(A, B).cost == expected


def test_metric_changes_and_keeps_the_profile(router, data_directory):
    shortest = router.with_profile(SLOW).with_profile(metric="distance")
    built = wayline.Router(data_directory / "helsinki.osm.pbf", profile=SLOW, metric="distance")
    assert (shortest.info.metric, shortest.info.rule_count) == ("distance", 1)
    assert shortest.route(A, B).cost == built.route(A, B).cost


def test_dict_may_contain_numpy_values_sets_and_polygons(router):
    rule = {"when": {"@area": {"zone"}}, "cost_factor": np.float32(2)}
    zoned = router.with_profile({"base": "car", "areas": {"zone": ZONE}, "rules": [rule]})
    parts = zoned.route(A, B, details="@area").details["@area"]
    assert (parts[0][2], parts[-1][2]) == ("zone", None)


def test_vehicle_option_overrides_the_profile_in_either_order(router):
    profile = {"base": "car", "vehicle": {"height_m": 4, "width_m": 2.5}}
    changes = {"height": 3, "axle_load": 8, "hazmat": True}
    expected = wayline.Vehicle(3, 2.5, 4.5, 1.5, 8, True)
    assert router.with_profile(profile).with_changes(**changes).info.vehicle == expected
    assert router.with_changes(**changes).with_profile(profile).info.vehicle == expected


def test_pickle_does_not_need_the_files_of_a_profile(helsinki_map, tmp_path):
    profile_path, area_path = tmp_path / "zoned.toml", tmp_path / "zone.geojson"
    area_path.write_text(json.dumps(ZONE.__geo_interface__))
    profile_path.write_text(
        'base = "car"\nareas = { zone = "zone.geojson" }\n'
        'rules = [{ when = { "@area" = "zone" }, speed_factor = 0.3 }]'
    )
    router = wayline.Router(helsinki_map, profile=profile_path)
    router = router.with_changes(close_street="Kaisaniemenkatu").with_profile(metric="distance")
    profile_path.unlink()
    area_path.unlink()
    restored = pickle.loads(pickle.dumps(router))
    assert restored.info == router.info
    assert restored.info.profile == "zoned"
    assert restored.info.changes.closed_edges > 0
    assert restored.route(A, B).duration_s == router.route(A, B).duration_s


def compute_costs(router):
    return router.route(A, B).cost, router.route(A, B, profile=SLOW, height=3).cost


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_forked_child_can_apply_a_profile(router):
    slow = router.with_profile(SLOW)
    expected = compute_costs(slow)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(compute_costs, [slow]).get(120) == expected


def test_dask_accepts_a_profile(router):
    options = {"profile": SLOW, "close_street": "Kaisaniemenkatu"}
    costs = wayline.dask.matrix(router, [A, B], chunks=1, **options).cost.compute()
    np.testing.assert_array_equal(costs, router.matrix([A, B], **options).cost)


def test_unmatched_rule_causes_one_warning(router, helsinki_map, data_directory, tmp_path):
    extract = data_directory / "helsinki.osm.pbf"
    calls = [
        lambda: router.with_profile(UNMATCHED).with_changes(height=3),
        lambda: wayline.Router(helsinki_map, profile=UNMATCHED),
        lambda: wayline.Router(extract, profile=UNMATCHED),
        lambda: wayline.build(extract, tmp_path / "map.wayline", profile=UNMATCHED),
    ]
    for call in calls:
        with pytest.warns(UserWarning, match="no road matches rule 1") as caught:
            call()
        assert len(caught) == 1


@pytest.mark.parametrize(
    ("arguments", "exception", "pattern"),
    [
        ({"profile": "bike"}, wayline.ProfileError, "a car map"),
        ({"profile": "missing.toml"}, wayline.ProfileError, "missing.toml"),
        ({"profile": {"base": "car", "rule": []}}, wayline.ProfileError, "rules"),
        ({"profile": {"base": "car", "max_speed": np.nan}}, wayline.ProfileError, "JSON"),
        ({"profile": {"base": object()}}, TypeError, "argument 'profile'"),
        ({"profile": 3}, TypeError, "argument 'profile'"),
        ({"metric": "speed"}, wayline.RequestError, "time, distance"),
    ],
)
def test_invalid_profile_or_metric_is_rejected(router, arguments, exception, pattern):
    with pytest.raises(exception, match=pattern):
        router.with_profile(**arguments)


def test_details_cover_the_geometry_of_routes_trips_and_matchings(router):
    keys = ["surface", "@maxspeed_kmh"]
    route = router.route(A, B, details=keys)
    trip = router.trip([A, B], details=keys)
    [matching] = router.match(route.geometry.coordinates, details=",".join(keys)).matchings
    for result in [route, trip.route, matching.route]:
        assert set(result.details) == set(keys)
        for parts in result.details.values():
            assert (parts[0][0], parts[-1][1]) == (0, len(result.geometry.coordinates) - 1)
    assert int in {type(value) for _, _, value in route.details["@maxspeed_kmh"]}
    assert route.__geo_interface__["properties"]["details"] == route.details
    assert router.route(A, B).details == {}
    with pytest.raises(wayline.RequestError, match="@class"):
        router.route(A, (0, 0), details="@clas")


def test_explain_shows_tags_rules_and_changes(router):
    way_id = router.nearest(A).way_id
    profile = {"base": "car", "rules": [{"cost_factor": 2}]}
    way = router.explain(way_id, profile=profile)
    assert "highway" in way.tags
    forward = way.sections[0].forward
    assert (forward.access, len(forward.rules)) == ("yes", 1)
    assert forward.cost == 2 * router.explain(way_id).sections[0].forward.cost
    closed = router.explain(way_id, close_way=way_id).sections[0].forward
    assert closed == wayline.Traversal("no", None, None, None, [], ["closure"])
    with pytest.raises(wayline.RequestError, match="-7"):
        router.explain(-7)
