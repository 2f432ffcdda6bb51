import pickle

import pytest
import wayline

DEPOT = (4.405, 50.805)
FARM = (4.415, 50.8)  # Beyond the weight limit of way 12.
HOUSE = (4.405, 50.7994)  # Nearer to the motorway, way 14, than to way 10.
CORNER = (4.4005, 50.8002)  # Nearer to way 10 than to way 11, the Noordstraat.


@pytest.fixture(scope="module")
def depot_router(data_directory):
    return wayline.Router(data_directory.parent / "crates/cli/tests/program/depot.osm")


def test_limit_is_named_unless_the_route_stops_at_it(depot_router):
    truck = depot_router.with_profile("truck")
    with pytest.raises(wayline.NoRouteError, match="way 12"):
        truck.route(DEPOT, FARM)
    assert truck.route(DEPOT, FARM, stop_at_limits=True).waypoints[1].node_id == 5
    trip = truck.trip([DEPOT, FARM, HOUSE], skip_unreachable=True)
    assert (trip.order, trip.skipped) == ([0, 2], [1])


def test_stop_prefers_streets_and_its_own_street(depot_router):
    def get_end_way(end, **options):
        return depot_router.route(DEPOT, end, **options).waypoints[1].way_id

    assert [get_end_way(HOUSE), get_end_way(HOUSE, snap_any=True)] == [10, 14]
    shop = pickle.loads(pickle.dumps(wayline.Stop(CORNER, street="Noordstraat")))
    assert [get_end_way(CORNER), get_end_way(shop)] == [10, 11]
    expected_m = depot_router.route(DEPOT, shop).distance_m
    assert depot_router.matrix([DEPOT], [shop]).distance_m[0, 0] == pytest.approx(expected_m)


def test_approach_and_turning_options_lengthen_a_route(depot_router):
    def get_distance_m(end, **options):
        return depot_router.route(DEPOT, end, **options).distance_m

    point = (4.404, 50.8051)
    assert get_distance_m(point, approach="curb") < 80
    assert get_distance_m(wayline.Stop(point, approach="opposite")) > 500
    assert get_distance_m(DEPOT, via=[point], turn_at_via_points=True) < 150
    assert get_distance_m(DEPOT, via=[point]) > 500
