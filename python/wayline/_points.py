"""Conversion of user input to arrays and lists that the native module reads efficiently."""

import math
import re
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._native import _find_pair_columns, _find_point_columns
from .errors import GridError, RequestError

NAN_POINT = (math.nan, math.nan)
LATITUDE_PATTERN = re.compile(r"(^|[\W_])(lat|latitude|y)($|[\W\d_])", re.IGNORECASE)


def convert_points(values: Any) -> NDArray[np.float64] | list[Any]:
    """Convert `values` to an N x 2 float array, or else to a list of points and node names.

    Missing and non-numeric values become NaN.
    """
    if isinstance(values, str | bytes):
        raise TypeError(f"{values!r} is a single name; pass a list of points or nodes")
    if hasattr(values, "geom_type") and hasattr(values, "crs"):
        return _convert_geopandas(values.geometry)
    names = list_column_names(values)
    if names is not None and (len(names) > 2 or "geometry" in names):
        values = _select_point_columns(values, names)
    if not hasattr(values, "__array__"):
        return [_replace_missing(value) for value in values]
    array = np.asarray(values)
    if array.ndim == 1:
        # pandas converts an integer id column to floats if a value is missing.
        is_float_column = hasattr(values, "index") and array.dtype.kind == "f"
        return [
            int(value) if is_float_column and value.is_integer() else _replace_missing(value)
            for value in array.tolist()
        ]
    if array.shape[1:] != (2,):
        raise RequestError(f"the points have the shape {array.shape}; expected N x 2 (lon, lat)")
    if names is not None and len(names) == 2 and LATITUDE_PATTERN.search(str(names[0])):
        raise RequestError(f"the first column is {names[0]!r}; put the longitude first")
    if array.dtype.kind not in "fiu":
        array = np.vectorize(_parse_float, otypes=[np.float64])(array)
    return _align_array(array)


def list_column_names(values: Any) -> list[Any] | None:
    """Return the column names of a data frame or an Arrow table, or `None` for other `values`."""
    names = getattr(
        values, "column_names" if hasattr(type(values), "column_names") else "columns", None
    )
    return None if names is None else list(names)


def split_pairs(frame: Any) -> tuple[Any, ...]:
    """Return the starts and the ends in `frame`, whose columns are found by name."""
    names = list_column_names(frame)
    if names is None:
        raise TypeError("ends is missing; pass starts and ends, or one data frame of pairs")
    endpoint_indices = _find_pair_columns([str(name) for name in names])
    if endpoint_indices is None:
        raise RequestError(
            f"the columns are {names}; expected from_lon, from_lat, to_lon and to_lat, "
            "or from_node and to_node"
        )
    return tuple(_select_columns(frame, names, indices) for indices in endpoint_indices)


def _select_point_columns(frame: Any, names: list[Any]) -> Any:
    indices = _find_point_columns([str(name) for name in names])
    if indices is None:
        hint = "read it with geopandas" if "geometry" in names else "name two of them lon and lat"
        raise RequestError(f"the data frame has the columns {names}; {hint}")
    return _select_columns(frame, names, indices)


def _select_columns(frame: Any, names: list[Any], indices: list[int]) -> Any:
    """Return one column of `frame` unchanged, or two as an N x 2 array."""
    columns = [frame[names[index]] for index in indices]
    return (
        columns[0]
        if len(columns) == 1
        else np.column_stack([np.asarray(column) for column in columns])
    )


def _replace_missing(value: Any) -> Any:
    """Return `NAN_POINT` if `value` is None, NA, NaN or an empty geometry, else `value`."""
    is_missing = value is None or type(value).__name__ == "NAType"
    is_empty = getattr(value, "is_empty", False) or (isinstance(value, float) and math.isnan(value))
    return NAN_POINT if is_missing or is_empty else value


def _parse_float(value: Any) -> float:
    try:
        return float(value)
    except (TypeError, ValueError):
        return math.nan


def _convert_geopandas(points: Any) -> NDArray[np.float64]:
    if points.crs is not None and not points.crs.is_geographic:
        raise RequestError(f"the points are in {points.crs.name}; convert them with to_crs(4326)")
    if other_types := sorted(set(points.geom_type.dropna()) - {"Point"}):
        raise RequestError(
            f"the geometries include {other_types[0]}; pass points, such as representative_point()"
        )
    return np.column_stack([points.x, points.y])


def pair_nodes_with_points(coordinates: Any) -> Iterable[tuple[Any, Any]]:
    """Return (node, point) pairs. Nodes are mapping keys, a data frame index, or 0 to N - 1."""
    if isinstance(coordinates, Mapping):
        return coordinates.items()
    points = convert_points(coordinates)
    nodes = coordinates.index if hasattr(coordinates, "iloc") else range(len(points))
    return zip(nodes, points, strict=True)


def broadcast_to_points(name: str, values: Any, count: int) -> list[float]:
    """Broadcast `values` to `count` floats. A datetime becomes seconds since the Unix epoch."""
    array = np.asarray(values)
    if array.shape not in [(), (count,)]:
        raise RequestError(
            f"{name} has the shape {array.shape}; expected a value for each of {count} points"
        )
    if array.dtype.kind == "M":
        array = (array - np.datetime64(0, "s")) / np.timedelta64(1, "s")
    items = np.broadcast_to(array, count).tolist()
    return [
        math.nan if _replace_missing(item) is NAN_POINT else _convert_to_float(item)
        for item in items
    ]


def _convert_to_float(value: Any) -> float:
    return float(value.timestamp() if hasattr(value, "timestamp") else value)


def convert_raster(values: Any) -> tuple[NDArray[np.float64], bool]:
    """Return `values` as a 2-D float array with NaN where masked, and whether it was boolean."""
    array = np.ma.asarray(values)
    if array.ndim != 2:
        raise GridError(f"the array has the shape {array.shape}; expected 2 dimensions")
    filled = np.ma.filled(array.astype(np.float64), np.nan)
    return _align_array(filled), array.dtype.kind == "b"


def _align_array(array: NDArray[Any]) -> NDArray[np.float64]:
    """Return an aligned float64 array, as Rust requires. A deserialized array may be unaligned."""
    return np.require(array, np.float64, "A")
