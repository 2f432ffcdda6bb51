import pickle
from datetime import datetime, timedelta, timezone

import numpy as np
import pytest
import wayline

DEPOT = (4.405, 50.805)
CORNER = (4.41, 50.805)  # 351 m along way 11.
FARM = (4.415, 50.8)  # Beyond way 12, which closes at night.
NOON = "2027-03-02T12:00"


@pytest.fixture(scope="module")
def timed_router(data_directory, tmp_path_factory):
    directory = tmp_path_factory.mktemp("times")
    text = (data_directory.parent / "crates/cli/tests/program/depot.osm").read_text()
    condition = 'k="access:conditional" v="no @ (22:00-06:00)"'
    (directory / "depot.osm").write_text(text.replace('k="maxweight" v="7.5"', condition))
    wayline.build(directory / "depot.osm", directory / "depot.wayline")
    return wayline.Router(directory / "depot.wayline")


def test_route_has_aware_times(timed_router):
    expected = datetime(2027, 3, 2, 11, tzinfo=timezone.utc)
    for time in [NOON, expected, datetime.fromisoformat(NOON), np.datetime64(NOON)]:
        route = timed_router.route(DEPOT, FARM, via=[CORNER], dwell=600, depart_at=time)
        assert route.departure_time == expected
        assert route.departure_time.utcoffset() == timedelta(hours=1)
        assert route.legs[1].departure_time - route.legs[0].arrival_time == timedelta(minutes=10)
    assert timed_router.route(DEPOT, FARM).arrival_time is None
    assert timed_router.trip([DEPOT, FARM], arrive_by=NOON).route.arrival_time == expected


def test_errors_name_their_cause(timed_router):
    with pytest.raises(wayline.NoRouteError, match="at this time"):
        timed_router.route(DEPOT, FARM, arrive_by="2027-03-02T23:00")
    with pytest.raises(wayline.RequestError, match="occurs twice"):
        timed_router.route_batch([DEPOT], [FARM], depart_at="2027-10-31T02:30")
    with pytest.raises(wayline.ChangeError, match="168"):
        timed_router.with_changes(weekly_speeds={11: [30] * 24})


def test_weekly_speeds_survive_pickling(timed_router):
    speeds = np.full((7, 24), np.nan)
    speeds[1] = 5
    router = pickle.loads(pickle.dumps(timed_router.with_changes(weekly_speeds={11: speeds})))
    for time, expected_s in [(NOON, 253), ("2027-03-03T12:00", 51)]:
        assert round(router.route(DEPOT, CORNER, depart_at=time).duration_s) == expected_s
        assert (
            round(router.matrix([DEPOT], [CORNER], depart_at=time).duration_s[0, 0]) == expected_s
        )
