"""The argument types of the native extension module."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime
from os import PathLike
from typing import Any, Literal, Protocol, TypeAlias, TypedDict

from numpy.typing import ArrayLike, NDArray

from ._native import Stop

class HasXY(Protocol):
    @property
    def x(self) -> float: ...
    @property
    def y(self) -> float: ...

class Shape(Protocol):
    @property
    def __geo_interface__(self) -> Any: ...

class ProgressBar(Protocol):
    def update(self, count: int, /) -> object: ...
    def close(self) -> object: ...

Progress: TypeAlias = Callable[..., ProgressBar]
Path: TypeAlias = str | PathLike[str]
Node: TypeAlias = str | int
Point: TypeAlias = Sequence[float] | NDArray[Any] | HasXY
Points: TypeAlias = NDArray[Any] | Iterable[Point | Stop | Node]
Area: TypeAlias = Shape | Mapping[str, Any] | Path
Rectangle: TypeAlias = tuple[int, int, int, int]
Profile: TypeAlias = Path | Mapping[str, Any]
Approach: TypeAlias = Literal["curb", "opposite"]
Metric: TypeAlias = Literal["time", "distance"]

class ProfileOptions(TypedDict, total=False):
    profile: Profile
    metric: Metric

class BuildOptions(ProfileOptions, total=False):
    driving_side: Literal["right", "left"]
    elevation: Path | Iterable[Path]
    index: Literal["ch", "cch"]
    tolerance: float
    speed_field: str
    default_speed: float
    direction_field: str
    forward_value: str | float
    backward_value: str | float
    both_value: str | float
    default_direction: Literal["both", "forward", "backward"]
    name_field: str
    id_field: str
    undirected: bool
    nodes: Path
    weight_field: str

class Changes(TypedDict, total=False):
    avoid: str | Iterable[str]
    avoid_area: Area | Iterable[Area]
    close_way: int | Iterable[int]
    close_street: str | Iterable[str]
    close_edge: tuple[Node, Node] | Iterable[tuple[Node, Node]]
    height: float
    width: float
    length: float
    weight: float
    axle_load: float
    hazmat: bool
    speeds: Path | Mapping[int, float] | Mapping[tuple[int, int], float]
    weekly_speeds: Path | Mapping[int, ArrayLike] | Mapping[tuple[int, int], ArrayLike]

class CallOptions(ProfileOptions, Changes, total=False): ...

class DetailOptions(TypedDict, total=False):
    steps: bool
    details: str | Iterable[str]
    language: str
    units: Literal["metric", "imperial"]
    voice_instructions: bool
    banner_instructions: bool

class SnapOptions(CallOptions, total=False):
    snap: Literal["road", "node"]
    max_snap: float
    snap_any: bool
    approach: Approach
    stop_at_limits: bool

class TimeOptions(SnapOptions, total=False):
    depart_at: str | datetime
    arrive_by: str | datetime

class DepartureOptions(TimeOptions, total=False):
    heading: float

class MatrixOptions(DepartureOptions, total=False):
    snap_speed: float

class RouteOptions(MatrixOptions, total=False):
    algorithm: Literal["ch", "cch", "bidirectional-astar", "astar", "dijkstra", "greedy"]
    heuristic_weight: float

class DetailedRouteOptions(RouteOptions, DetailOptions, total=False): ...

class IsochroneOptions(DepartureOptions, total=False):
    minutes: float | Iterable[float]
    metres: float | Iterable[float]
    cost: float | Iterable[float]
    inbound: bool
    roads: bool

class MatchOptions(CallOptions, DetailOptions, total=False):
    times: ArrayLike | Sequence[datetime]
    accuracy: ArrayLike
    bridge_gaps: bool

class TripOptions(TimeOptions, DetailOptions, total=False):
    dwell: float | Iterable[float]
    open: bool
    start_at_first: bool
    end_at_last: bool
    skip_unreachable: bool
    turn_at_via_points: bool

class LoopOptions(TimeOptions, DetailOptions, total=False):
    seed: int
    heading: float

class PlaceOptions(TypedDict, total=False):
    limit: int

class PathOptions(TypedDict, total=False):
    moves: Literal[4, 8]
    algorithm: Literal["astar", "dijkstra", "greedy", "jps"]
    heuristic_weight: float
    avoid: Rectangle | Iterable[Rectangle]
