"""Serialization of a profile mapping to JSON."""

import json
import os
from collections.abc import Mapping
from collections.abc import Set as AbstractSet
from typing import Any

from .errors import ProfileError


def to_json(profile: Mapping[str, Any]) -> str:
    """Return `profile` as JSON. It may contain NumPy values, sets and shapely polygons."""
    try:
        return json.dumps(profile, default=_convert_value, allow_nan=False)
    except ValueError as error:
        raise ProfileError(f"cannot convert the profile to JSON: {error}") from None


def _convert_value(value: Any) -> Any:
    if hasattr(value, "__geo_interface__"):
        return value.__geo_interface__
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, AbstractSet):
        return sorted(value, key=str)
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    raise TypeError(f"a profile cannot contain a value of type {type(value).__name__}")
