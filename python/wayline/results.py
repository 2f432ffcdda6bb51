"""The result classes. Their field names match the command line's JSON, and all are picklable.

A value that the map cannot provide, such as a duration on an edge list, is NaN.
"""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from os import PathLike
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

if TYPE_CHECKING:
    from pandas import DataFrame

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Array = TypeVar("Array")


def _build_feature(geometry: dict[str, Any] | None, result: object, *fields: str) -> dict[str, Any]:
    properties = {name: getattr(result, name) for name in fields}
    return {"type": "Feature", "geometry": geometry, "properties": properties}


class _Table(ABC):
    """A result that converts to a data frame. pandas is imported only by that conversion."""

    __slots__ = ()

    @abstractmethod
    def to_pandas(self, *args: Any, **kwargs: Any) -> "DataFrame": ...

    def to_parquet(self, path: str | PathLike[str], *args: Any, **kwargs: Any) -> None:
        """Write the result of `to_pandas`, which takes the other arguments, to `path`."""
        self.to_pandas(*args, **kwargs).to_parquet(path)


@dataclass(slots=True)
class ChangeCounts:
    """The amounts of the changes that apply to a map. An edge counts once for each direction."""

    closed_edges: int
    avoided_edges: int
    avoided_areas: int
    edges_with_speeds: int
    edges_with_weekly_speeds: int


@dataclass(slots=True)
class Vehicle:
    """The vehicle of the profile and the changes. A value that is `None` meets every limit."""

    height_m: float | None
    width_m: float | None
    length_m: float | None
    weight_t: float | None
    axle_load_t: float | None
    hazmat: bool


@dataclass(slots=True)
class Info:
    """The metadata and size of a map.

    `bbox` is west, south, east and north, in degrees. `timestamp` is the time of the input data in
    RFC 3339, if the input states it.
    """

    source: str
    profile: str
    mode: str
    metric: str
    driving_side: str
    junctions: int
    edges: int
    ways: int
    bbox: tuple[float, float, float, float] | None
    has_changes: bool
    has_hierarchy: bool
    format_version: int
    changes: ChangeCounts
    vehicle: Vehicle
    rule_count: int
    index: str | None
    has_elevation: bool
    timestamp: str | None


@dataclass(slots=True)
class Traversal:
    """Travel along a `Section` in one direction, without turns. The numbers are `None` if closed.

    `rules` describes each rule that applies, and `notes` names other influences, such as a closure.
    """

    access: str
    speed_kmh: float | None
    duration_s: float | None
    cost: float | None
    rules: list[str]
    notes: list[str]


@dataclass(slots=True)
class Section:
    """A part of a way to which the same rules and changes apply. `forward` is in node order."""

    length_m: float | None
    forward: Traversal
    backward: Traversal


@dataclass(slots=True)
class Explanation:
    """The stored tags of a way, and the result of the profile and the changes for it."""

    way_id: int
    tags: dict[str, str]
    sections: list[Section]


@dataclass(slots=True, eq=False)
class LineString:
    """A polyline. NumPy converts it to its N x 2 `coordinates`, and shapely to a geometry."""

    coordinates: Floats

    @property
    def __geo_interface__(self) -> dict[str, Any]:
        return {"type": "LineString", "coordinates": self.coordinates.tolist()}

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return self.coordinates.astype(dtype or np.float64, copy=bool(copy))


@dataclass(slots=True)
class Waypoint:
    """A point snapped to the network. `node_id` is set if it is at a junction."""

    location: tuple[float, float]
    snap_distance_m: float
    moved: bool
    name: str
    way_id: int
    node_id: int | str | None

    @property
    def __geo_interface__(self) -> dict[str, Any]:
        point = {"type": "Point", "coordinates": self.location}
        return _build_feature(point, self, "snap_distance_m", "moved", "name", "way_id", "node_id")


@dataclass(slots=True)
class Place:
    """A place, a street or a coordinate. `locality` names a settlement nearby."""

    name: str
    kind: str
    location: tuple[float, float]
    locality: str | None

    @property
    def __geo_interface__(self) -> dict[str, Any]:
        point = {"type": "Point", "coordinates": self.location}
        return _build_feature(point, self, "name", "kind", "locality")


@dataclass(slots=True)
class VoiceInstruction:
    """A sentence to speak `distance_m` before the end of a `Step`."""

    distance_m: float
    text: str
    ssml: str


@dataclass(slots=True)
class Lane:
    """A lane before a maneuver. `is_valid` is whether it follows the route."""

    arrows: list[str]
    is_valid: bool


@dataclass(slots=True)
class Banner:
    """The display of the next maneuver, from `distance_m` before the end of a `Step`."""

    distance_m: float
    text: str
    secondary_text: str
    maneuver: str
    modifier: str | None
    roundabout_degrees: int | None
    driving_side: str
    exit_number: str
    lanes: list[Lane]


@dataclass(slots=True)
class Step:
    """One maneuver, and the part of the route from it to the next maneuver."""

    instruction: str
    maneuver: str
    modifier: str | None
    exit: int | None
    location: tuple[float, float]
    name: str
    ref: str
    destinations: str
    exit_number: str
    travel: str
    distance_m: float
    duration_s: float
    voice_instructions: Sequence[VoiceInstruction] = field(default=(), repr=False)
    banner_instructions: Sequence[Banner] = field(default=(), repr=False)


@dataclass(slots=True)
class Leg:
    """The part of a route between two waypoints. `steps` is empty unless `steps=True`."""

    distance_m: float
    duration_s: float
    cost: float
    steps: list[Step]
    departure_time: datetime | None = None
    arrival_time: datetime | None = None


@dataclass(slots=True, eq=False)
class Route:
    """The best route through two or more points.

    `cost` is the minimised metric. `nodes` is set only on an edge list, and `geometry` is `None` if
    that has no coordinates. `details` maps each requested key to `(first_index, last_index, value)`
    for each part of the geometry; the value of an absent tag is `None`. With `depart_at` or
    `arrive_by`, the route and its legs have their local times. On a map with elevations,
    `elevations_m` has one for each position, and NaN where it is unknown; `ascent_m` and
    `descent_m` are then `None`.
    """

    distance_m: float
    duration_s: float
    cost: float
    geometry: LineString | None = field(repr=False)
    waypoints: list[Waypoint] = field(repr=False)
    legs: list[Leg] = field(repr=False)
    way_ids: Integers = field(repr=False)
    nodes: list[str] | None = field(repr=False)
    algorithm: str
    settled: int
    optimal: bool
    details: dict[str, list[tuple[int, int, str | float | None]]] = field(
        default_factory=dict, repr=False
    )
    alternatives: list["Route"] = field(default_factory=list, repr=False)
    departure_time: datetime | None = field(default=None, repr=False)
    arrival_time: datetime | None = field(default=None, repr=False)
    ascent_m: float | None = field(default=None, repr=False)
    descent_m: float | None = field(default=None, repr=False)
    elevations_m: Floats | None = field(default=None, repr=False)

    @property
    def __geo_interface__(self) -> dict[str, Any]:
        line = self.geometry.__geo_interface__ if self.geometry else None
        optional_fields = ["details"] if self.details else []
        if self.ascent_m is not None:
            optional_fields += ["ascent_m", "descent_m"]
        return _build_feature(line, self, "distance_m", "duration_s", "cost", *optional_fields)


@dataclass(slots=True, eq=False)
class Isochrones:
    """A GeoJSON feature collection. Iterating yields its features, one per limit or road."""

    waypoint: Waypoint
    geojson: str = field(repr=False)

    @property
    def __geo_interface__(self) -> dict[str, Any]:
        return dict(json.loads(self.geojson))

    def __iter__(self) -> Iterator[dict[str, Any]]:
        yield from self.__geo_interface__["features"]


@dataclass(slots=True, eq=False)
class IsochroneBatch(_Table):
    """The isochrones of each point or, with `merge=True`, only their union as `merged`.

    An entry of `isochrones` is `None` if it is merged, or if `errors` has a message for its index.
    As GeoJSON, each feature of a single point has that index as its `point`.
    """

    isochrones: list[Isochrones | None] = field(repr=False)
    merged: Isochrones | None
    errors: dict[int, str]

    @property
    def __geo_interface__(self) -> dict[str, Any]:
        return {"type": "FeatureCollection", "features": list(self)}

    def __iter__(self) -> Iterator[dict[str, Any]]:
        yield from self.merged or ()
        for index, isochrones in enumerate(self.isochrones):
            for feature in isochrones or ():
                yield {**feature, "properties": {"point": index, **feature["properties"]}}

    def to_pandas(self, points: Any = None) -> "DataFrame":
        """Return the features as a GeoDataFrame. `points` gives each `id`, as for a `Matrix`."""
        from ._frames import convert_isochrone_batch

        return convert_isochrone_batch(self, points)


@dataclass(slots=True, eq=False)
class Trip:
    """A route through all stops. `order` has the stops' indices in visiting order.

    `skipped` has those of the stops that `skip_unreachable` left out.
    """

    order: list[int]
    route: Route
    optimal: bool
    skipped: list[int]

    @property
    def __geo_interface__(self) -> dict[str, Any]:
        return self.route.__geo_interface__


@dataclass(slots=True, eq=False)
class Matching:
    """A contiguous matched part of a trace. `confidence` is a score from 0 to 1."""

    route: Route
    confidence: float

    @property
    def __geo_interface__(self) -> dict[str, Any]:
        feature = self.route.__geo_interface__
        feature["properties"]["confidence"] = self.confidence
        return feature


@dataclass(slots=True)
class MatchedPoint:
    """The match of one trace point.

    `matching` is the index of its matching, `waypoint` its index in that route's waypoints, and
    `rivals` the number of other road sections that were nearly as likely.
    """

    matching: int
    waypoint: int
    rivals: int


@dataclass(slots=True, eq=False)
class MatchedTrace:
    """The matchings of a trace. `points` has the match of each point, or `None` if dropped."""

    matchings: list[Matching]
    points: list[MatchedPoint | None] = field(repr=False)

    @property
    def __geo_interface__(self) -> dict[str, Any]:
        features = [matching.__geo_interface__ for matching in self.matchings]
        return {"type": "FeatureCollection", "features": features}


@dataclass(slots=True, eq=False)
class Matrix(_Table, Generic[Array]):
    """Arrays with a row for each source, a column for each target, and NaN for no route."""

    distance_m: Array
    duration_s: Array
    cost: Array

    def to_pandas(self, sources: Any = None, targets: Any = None) -> "DataFrame":
        """Return a row for each cell: `source`, `target`, `duration_s`, `distance_m` and `cost`.

        `sources` and `targets` each give the ids, as a sequence or as the data frame of the points.
        The default is the indices from 0.
        """
        from ._frames import convert_matrix

        return convert_matrix(self, sources, targets)


@dataclass(slots=True, eq=False)
class NearestTargets(_Table):
    """Arrays with a row for each source, and a column for each of its targets, nearest first.

    `target` has the targets' indices. Where too few have a route, it has -1, and the others NaN.
    """

    target: Integers
    distance_m: Floats
    duration_s: Floats
    cost: Floats

    def to_pandas(self, sources: Any = None, targets: Any = None) -> "DataFrame":
        """Like `Matrix.to_pandas`. A source that reaches no target has one row without a target."""
        from ._frames import convert_nearest_targets

        return convert_nearest_targets(self, sources, targets)


@dataclass(slots=True, eq=False)
class RouteBatch(_Table):
    """Arrays with a value for each pair. `errors` maps the index of each NaN row to a message."""

    distance_m: Floats
    duration_s: Floats
    cost: Floats
    errors: dict[int, str]

    def to_pandas(self, pairs: Any = None) -> "DataFrame":
        """Return the arrays and `error` as columns, after those of the data frame `pairs`."""
        from ._frames import convert_route_batch

        return convert_route_batch(self, pairs)


@dataclass(slots=True, eq=False)
class NearestBatch(_Table):
    """A value for each point, or NaN, `None` or 0 if missing. `errors` maps rows to messages."""

    location: Floats
    snap_distance_m: Floats
    name: list[str | None]
    way_id: Integers
    node_id: Integers
    errors: dict[int, str]

    def to_pandas(self, points: Any = None) -> "DataFrame":
        """Return the columns of `wayline nearest --points`, after those of the frame `points`."""
        from ._frames import convert_nearest_batch

        return convert_nearest_batch(self, points)


@dataclass(slots=True, eq=False)
class GridPath:
    """A path over a grid. `path` has a row `(x, y)` for each of its cells."""

    cost: float
    path: Integers
    algorithm: str
    settled: int
    optimal: bool
