"""Distributed matrices and batches with Dask. Install `wayline[dask]`.

A router is sent to the workers as its path and checksum, so each worker needs the same file at that
path.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import dask.array as da
import numpy as np
from dask.delayed import Delayed, delayed

from ._native import Router
from ._points import convert_points
from .errors import PointError
from .results import Floats, Matrix

if TYPE_CHECKING:
    import dask.dataframe as dd
    import pandas as pd
    from numpy.typing import NDArray

    from ._types import Points

__all__ = ["matrix", "route_batch"]


def matrix(
    router: Router,
    sources: Points,
    targets: Points | None = None,
    *,
    chunks: int | tuple[int, int] = 2000,
    **options: Any,
) -> Matrix[da.Array]:
    """Return `Router.matrix` as lazy arrays, in tiles of `chunks` sources by targets.

    Arrays that are computed together share their tasks. `options` are those of `Router.matrix`.
    """
    height, width = chunks if isinstance(chunks, tuple) else (chunks, chunks)
    source_points = convert_points(sources)
    rows = _chunk_points(source_points, height)
    columns = _chunk_points(source_points if targets is None else convert_points(targets), width)
    router_task, options = _create_router_task(router, options)
    tiles = da.blockwise(
        _compute_tile, "aij",
        rows, "ix"[: rows.ndim],
        columns, "jy"[: columns.ndim],
        _create_indices(rows), "i",
        _create_indices(columns), "j",
        router_task, None,
        options=options,
        new_axes={"a": 3},
        concatenate=True,
        meta=np.empty((0, 0, 0)),
        token="wayline-matrix",
    )  # fmt: skip
    return Matrix(tiles[0], tiles[1], tiles[2])


def route_batch(
    router: Router,
    frame: dd.DataFrame,
    start: tuple[str, str] | str = ("from_lon", "from_lat"),
    end: tuple[str, str] | str = ("to_lon", "to_lat"),
    **options: Any,
) -> dd.DataFrame:
    """Route each row of `frame`, adding the columns `distance_m`, `duration_s`, `cost`, `error`.

    An existing column with one of those names gets the suffix `_2`.

    `start` and `end` each name two columns for a point, or one for a node. `options` are those of
    `Router.route_batch`.
    """
    point_columns = [names if isinstance(names, str) else list(names) for names in (start, end)]
    meta = _route_partition(frame._meta, router, point_columns, {})
    router_task, options = _create_router_task(router, options)
    routed: dd.DataFrame = frame.map_partitions(
        _route_partition, router_task, point_columns, options, meta=meta
    )
    return routed


def _chunk_points(points: Floats | list[Any], size: int) -> da.Array:
    array = np.fromiter(points, object) if isinstance(points, list) else points
    chunked: da.Array = da.from_array(array, chunks=(size, -1)[: array.ndim])
    return chunked


def _create_indices(points: da.Array) -> da.Array:
    """Return the index of each point, with the same chunks as `points`."""
    indices: da.Array = da.arange(len(points), chunks=points.chunks[:1])
    return indices


def _create_router_task(router: Router, options: dict[str, Any]) -> tuple[Delayed, dict[str, Any]]:
    """Return one task for the router, so that a worker opens it once, and the per-query options.

    A profile and changes are applied here, so their files are read and validated immediately.
    """
    query_keywords = {"snap", "max_snap", "heading", "algorithm", "heuristic_weight"}
    changes = {name: value for name, value in options.items() if name not in query_keywords}
    profile = {name: changes.pop(name) for name in ("profile", "metric") if name in changes}
    router = router.with_profile(**profile) if profile else router
    router = router.with_changes(**changes) if changes else router
    restore, state = router.__reduce__()
    router_task: Delayed = delayed(_OpaqueCall(restore, state), pure=True)()
    return router_task, {name: value for name, value in options.items() if name in query_keywords}


class _OpaqueCall:
    """A call whose arguments Dask does not traverse, so that the scheduler needs no map file."""

    def __init__(self, function: Any, arguments: tuple[Any, ...]) -> None:
        self.function, self.arguments = function, arguments

    def __call__(self) -> Any:
        return self.function(*self.arguments)


def _compute_tile(
    sources: Points,
    targets: Points,
    source_indices: NDArray[np.int64],
    target_indices: NDArray[np.int64],
    router: Router,
    options: dict[str, Any],
) -> Floats:
    try:
        tile = router.matrix(sources, targets, **options)
    except PointError as error:
        # Convert the index within the tile to an index within the whole matrix.
        index = int((source_indices if error.role == "source" else target_indices)[error.index])
        message = str(error).replace(str(error.index + 1), str(index + 1), 1)
        raise PointError(message, index, error.role) from None
    return np.stack([tile.distance_m, tile.duration_s, tile.cost])


def _route_partition(
    frame: pd.DataFrame,
    router: Router,
    point_columns: list[list[str] | str],
    options: dict[str, Any],
) -> pd.DataFrame:
    batch = router.route_batch(frame[point_columns[0]], frame[point_columns[1]], **options)
    return batch.to_pandas(frame)
