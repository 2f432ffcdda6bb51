"""Conversion of the results of batches and matrices to data frames. It needs pandas."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import count
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ._native import _find_id_column
from ._points import list_column_names
from .errors import RequestError

if TYPE_CHECKING:
    from .results import IsochroneBatch, Matrix, NearestBatch, NearestTargets, RouteBatch


def convert_matrix(matrix: Matrix[Any], sources: Any, targets: Any) -> pd.DataFrame:
    source_count, target_count = matrix.cost.shape
    ids = {
        "source": _get_ids("sources", sources, source_count).repeat(target_count),
        "target": _get_ids("targets", targets, target_count).take(
            np.tile(np.arange(target_count), source_count)
        ),
    }
    return pd.DataFrame(ids | {name: np.ravel(cells) for name, cells in _get_metrics(matrix)})


def convert_nearest_targets(nearest: NearestTargets, sources: Any, targets: Any) -> pd.DataFrame:
    is_written = nearest.target >= 0
    is_written[:, :1] = True
    target_indices = nearest.target[is_written]
    # The result has no target count, so only a lower bound can be checked.
    min_count = int(target_indices.max(initial=-1)) + 1
    target_count = min_count if targets is None else max(min_count, len(targets))
    target_ids = pd.Series(_get_ids("targets", targets, target_count)).convert_dtypes().array
    ids = {
        "source": _get_ids("sources", sources, len(is_written)).take(np.nonzero(is_written)[0]),
        "target": target_ids.take(target_indices, allow_fill=True),
    }
    return pd.DataFrame(ids | {name: cells[is_written] for name, cells in _get_metrics(nearest)})


def convert_route_batch(batch: RouteBatch, pairs: Any) -> pd.DataFrame:
    columns = {"distance_m": batch.distance_m, "duration_s": batch.duration_s, "cost": batch.cost}
    return _append_columns("pairs", pairs, pd.DataFrame(columns), batch.errors)


def convert_nearest_batch(batch: NearestBatch, points: Any) -> pd.DataFrame:
    columns = {
        "snap_lon": batch.location[:, 0],
        "snap_lat": batch.location[:, 1],
        "snap_distance_m": batch.snap_distance_m,
        "road_name": pd.array(batch.name, "string"),
        "way_id": pd.arrays.IntegerArray(batch.way_id, np.isnan(batch.snap_distance_m)),
        "node_id": pd.arrays.IntegerArray(batch.node_id, batch.node_id == 0),
    }
    return _append_columns("points", points, pd.DataFrame(columns), batch.errors)


def convert_isochrone_batch(batch: IsochroneBatch, points: Any) -> pd.DataFrame:
    import geopandas

    features = list(batch)
    frame = geopandas.GeoDataFrame.from_features(
        features, crs=4326, columns=None if features else ["geometry"]
    )
    if "point" in frame:
        ids = _get_ids("points", points, len(batch.isochrones))
        frame.insert(0, "id", ids.take(frame.pop("point").to_numpy()))
    return frame[[*frame.columns.drop("geometry"), "geometry"]]


def _get_metrics(result: Matrix[Any] | NearestTargets) -> list[tuple[str, Any]]:
    return [(name, getattr(result, name)) for name in ("duration_s", "distance_m", "cost")]


def _get_ids(parameter: str, points: Any, id_count: int) -> Any:
    """Return a pandas array of `id_count` ids: those in `points`, or else the indices from 0."""
    if points is None:
        points = np.arange(id_count)
    elif hasattr(points, "geom_type") and not hasattr(points, "columns"):
        points = points.index
    elif (names := list_column_names(points)) is not None:
        id_index = _find_id_column([str(name) for name in names])
        points = _to_pandas(points).index if id_index is None else points[names[id_index]]
    if np.ndim(points) != 1 or len(points) != id_count:
        raise RequestError(
            f"{parameter} has the shape {np.shape(points)}; pass {id_count} ids, or a data frame"
        )
    return pd.Series(points).array


def _to_pandas(frame: Any) -> pd.DataFrame:
    """Convert a polars data frame or an Arrow table to pandas."""
    return frame if isinstance(frame, pd.DataFrame) else frame.to_pandas()


def _append_columns(
    parameter: str, frame: Any, results: pd.DataFrame, errors: Mapping[int, str]
) -> pd.DataFrame:
    """Return `results` and `error`, after the columns of `frame` if there is one."""
    results["error"] = pd.array([errors.get(row) for row in range(len(results))], "string")
    if frame is None:
        return results
    if list_column_names(frame) is None or len(frame) != len(results):
        raise RequestError(f"{parameter} must be a data frame with {len(results)} rows")
    frame = _to_pandas(frame)
    used_names = {*frame.columns, *results.columns}
    new_names = {
        name: next(new for number in count(2) if (new := f"{name}_{number}") not in used_names)
        for name in results.columns
    }
    return frame.rename(columns=new_names).assign(**{name: results[name].array for name in results})
