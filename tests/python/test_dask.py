"""`wayline.dask`, tested on a local cluster of worker processes."""

import os
import signal

import dask
import dask.dataframe
import distributed
import numpy as np
import pandas
import pytest
import wayline.dask


@pytest.fixture(scope="module")
def client():
    options = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "dashboard_address": "127.0.0.1:0",
        "host": "127.0.0.1",
    }
    with distributed.LocalCluster(**options) as cluster, distributed.Client(cluster) as client:
        yield client


def test_tiled_matrix_equals_the_untiled_matrix(client, router, generate_points):
    sources, targets = generate_points(70), [tuple(point) for point in generate_points(45)]
    options = {"height": 4.5, "snap": "node"}
    lazy_matrix = wayline.dask.matrix(router, sources, targets, chunks=(30, 20), **options)
    assert lazy_matrix.duration_s.chunks == ((30, 30, 10), (20, 20, 5))
    expected = router.matrix(sources, targets, **options)
    actual = dask.compute(lazy_matrix.distance_m, lazy_matrix.duration_s, lazy_matrix.cost)
    np.testing.assert_array_equal(actual, [expected.distance_m, expected.duration_s, expected.cost])


def test_point_error_reports_the_index_in_the_full_matrix(client, router, generate_points):
    valid_points, invalid_points = generate_points(50), generate_points(50)
    invalid_points[37] = invalid_points[37][::-1]
    for role, endpoints in [
        ("source", (invalid_points, valid_points)),
        ("target", (valid_points, invalid_points)),
    ]:
        with pytest.raises(wayline.PointError, match=f"^{role} 38 ") as caught:
            wayline.dask.matrix(router, *endpoints, chunks=(30, 20)).cost.compute()
        assert (caught.value.role, caught.value.index) == (role, 37)


def test_dataframe_is_routed_by_partition(client, router, generate_points):
    sources, targets = generate_points(200), generate_points(200)
    targets[7] = np.nan
    frame = pandas.DataFrame(
        np.hstack([sources, targets]), columns=["from_lon", "from_lat", "to_lon", "to_lat"]
    )
    actual = wayline.dask.route_batch(
        router, dask.dataframe.from_pandas(frame, npartitions=5)
    ).compute()
    expected = router.route_batch(sources, targets)
    np.testing.assert_array_equal(actual.duration_s, expected.duration_s)
    assert actual.error.dropna().to_dict() == expected.errors and 7 in expected.errors


def test_matrix_is_complete_after_a_worker_is_killed(client, router, generate_points, tmp_path):
    def kill_worker_once(tile, block_id=None):
        if block_id == (4, 4) and not (tmp_path / "died").exists():
            (tmp_path / "died").touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return tile

    sources = generate_points(400)
    lazy_matrix = wayline.dask.matrix(router, sources, chunks=50).duration_s
    actual = lazy_matrix.map_blocks(kill_worker_once, dtype=float).compute()
    assert (tmp_path / "died").exists()
    np.testing.assert_array_equal(actual, router.matrix(sources).duration_s)
