"""Times one job of the `interfaces` benchmark, which the JSON file in the first argument describes.

Prints a JSON array with a row for each request: its seconds, and the count and the sum of the
numbers that the job selects from its result.
"""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import wayline


def open_router(map_path: str, option: list[str] | None) -> Any:
    """Opens the map, and applies `option`: `profile` or `speeds`, and its value."""
    router = wayline.Router(map_path)
    if option is None:
        return router
    name, value = option
    return router.with_profile(value) if name == "profile" else router.with_changes(speeds=value)


def list_latitudes(results: list[Any]) -> list[float]:
    """Returns the latitude of each position of the isochrones in `results`."""
    features = [feature for result in results for feature in json.loads(result.geojson)["features"]]
    polygons = [polygon for feature in features for polygon in feature["geometry"]["coordinates"]]
    return [position[1] for polygon in polygons for ring in polygon for position in ring]


def measure_call(call: Callable[..., object], case: dict[str, Any]) -> tuple[object, float]:
    """Returns the result of `call` for `case`, and the elapsed seconds."""
    start = time.perf_counter()
    result = call(**case)
    return result, time.perf_counter() - start


def main(job_path: str) -> None:
    job = json.loads(Path(job_path).read_bytes())
    scope = {"router": open_router(job["map"], job["option"]), "list_latitudes": list_latitudes}
    call = eval(f"lambda points, road_name, way_id: {job['call']}", scope)
    select_numbers = eval(f"lambda result: {job['numbers']}", scope)
    for case in job["cases"]:
        call(**case)
    rows = []
    for result, seconds in [measure_call(call, case) for case in job["cases"]]:
        numbers = np.array(select_numbers(result), dtype=float, ndmin=1)
        numbers = numbers[np.isfinite(numbers)]
        rows.append((seconds, numbers.size, numbers.sum()))
    print(json.dumps(rows))


if __name__ == "__main__":
    main(*sys.argv[1:])
