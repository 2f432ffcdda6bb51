"""Times calls from Python for the `batches` benchmark, and prints the seconds as a JSON array."""

import json
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import osrm
import wayline

ROUND_COUNT, CALLS_PER_ROUND = 11, 500


def measure_time(function: Callable[[], object]) -> float:
    """Calls `function` and returns the elapsed seconds."""
    start = time.perf_counter()
    function()
    return time.perf_counter() - start


def time_single_routes(router: Any, osrm_dataset: str, pairs: list[list[float]]) -> list[float]:
    """Returns the median seconds per route with full geometry, for OSRM and then for wayline."""
    engine = osrm.OSRM(storage_config=osrm_dataset, use_shared_memory=False)

    def query_osrm(pair: list[float]) -> float:
        endpoints = [(pair[0], pair[1]), (pair[2], pair[3])]
        response = engine.Route(osrm.RouteParameters(coordinates=endpoints, overview="full"))
        return float(response["routes"][0]["duration"])

    def query_wayline(pair: list[float]) -> float:
        return float(router.route((pair[0], pair[1]), (pair[2], pair[3])).duration_s)

    def time_round(query: Callable[[list[float]], float], index: int) -> float:
        seconds = measure_time(lambda: [query(pair) for pair in pairs[index::ROUND_COUNT]])
        return seconds / CALLS_PER_ROUND

    rounds = [
        (time_round(query_osrm, index), time_round(query_wayline, index))
        for index in range(ROUND_COUNT)
    ]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def main(job: str, map_path: str, pairs_path: str, osrm_dataset: str) -> None:
    router, pairs = wayline.Router(map_path), np.fromfile(pairs_path).reshape(-1, 4)
    # This also pages the map into this process, as it is in the library's benchmark.
    results = router.route_batch(pairs[:100_000, :2], pairs[:100_000, 2:])
    if job == "batch":
        print(json.dumps([measure_time(lambda: router.route_batch(pairs[:, :2], pairs[:, 2:]))]))
    else:
        routable = pairs[:100_000][np.isfinite(results.cost)][: ROUND_COUNT * CALLS_PER_ROUND]
        print(json.dumps(time_single_routes(router, osrm_dataset, routable.tolist())))


if __name__ == "__main__":
    main(*sys.argv[1:])
