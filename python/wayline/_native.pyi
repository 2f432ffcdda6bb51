from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Literal, final, overload

from numpy.typing import ArrayLike
from typing_extensions import Self, Unpack

from ._types import (
    Approach,
    BuildOptions,
    CallOptions,
    Changes,
    DetailedRouteOptions,
    IsochroneOptions,
    LoopOptions,
    MatchOptions,
    MatrixOptions,
    Metric,
    Node,
    Path,
    PathOptions,
    PlaceOptions,
    Point,
    Points,
    Profile,
    Progress,
    RouteOptions,
    SnapOptions,
    TripOptions,
)
from .results import (
    Explanation,
    Floats,
    GridPath,
    Info,
    IsochroneBatch,
    Isochrones,
    MatchedTrace,
    Matrix,
    NearestBatch,
    NearestTargets,
    Place,
    Route,
    RouteBatch,
    Trip,
    Waypoint,
)

__all__ = [
    "VERSION",
    "Grid",
    "Router",
    "Stop",
    "_find_id_column",
    "_find_pair_columns",
    "_find_point_columns",
    "_restore",
    "build",
    "get_profile_toml",
]

VERSION: str

def build(input: Path | Sequence[Path], output: Path, **options: Unpack[BuildOptions]) -> Info: ...
def get_profile_toml(name: str) -> str: ...
def _find_id_column(header: list[str]) -> int | None: ...
def _find_pair_columns(header: list[str]) -> list[list[int]] | None: ...
def _find_point_columns(header: list[str]) -> list[int] | None: ...
def _restore(file: dict[str, Any], history: list[Any]) -> Router: ...

@final
class Stop:
    def __new__(
        cls, point: Point, street: str | None = None, approach: Approach | None = None
    ) -> Self: ...
    @property
    def point(self) -> tuple[float, float]: ...
    @property
    def street(self) -> str | None: ...
    @property
    def approach(self) -> Approach | None: ...

@final
class Router:
    def __new__(
        cls, path: Path, *, verify: bool = True, mmap: bool = False, **options: Unpack[BuildOptions]
    ) -> Self: ...
    @staticmethod
    def from_edges(
        sources: Iterable[Node],
        targets: Iterable[Node],
        weights: Iterable[float] | None = None,
        *,
        coordinates: Mapping[Any, Point] | Points | None = None,
        **options: Unpack[BuildOptions],
    ) -> Router: ...
    @property
    def info(self) -> Info: ...
    def route(
        self,
        start: Point | Stop | Node,
        end: Point | Stop | Node,
        *,
        via: Points | None = None,
        alternatives: int = 0,
        turn_at_via_points: bool = ...,
        dwell: float | Iterable[float] = ...,
        **options: Unpack[DetailedRouteOptions],
    ) -> Route: ...
    def isochrone(
        self, point: Point | Stop | Node, **options: Unpack[IsochroneOptions]
    ) -> Isochrones: ...
    def match(
        self,
        trace: Points | Path,
        **options: Unpack[MatchOptions],
    ) -> MatchedTrace: ...
    def trip(
        self,
        stops: Points,
        **options: Unpack[TripOptions],
    ) -> Trip: ...
    def loop(
        self,
        start: Point | Stop | Node,
        distance: float,
        **options: Unpack[LoopOptions],
    ) -> Route: ...
    def route_batch(
        self,
        starts: Points,
        ends: Points | None = None,
        *,
        progress: Progress | None = None,
        **options: Unpack[RouteOptions],
    ) -> RouteBatch: ...
    @overload
    def matrix(
        self,
        sources: Points,
        targets: Points | None = None,
        *,
        nearest: None = None,
        progress: Progress | None = None,
        **options: Unpack[MatrixOptions],
    ) -> Matrix[Floats]: ...
    @overload
    def matrix(
        self,
        sources: Points,
        targets: Points | None = None,
        *,
        nearest: int,
        progress: Progress | None = None,
        **options: Unpack[MatrixOptions],
    ) -> NearestTargets: ...
    @overload
    def nearest(
        self, point: Point, count: None = None, **options: Unpack[SnapOptions]
    ) -> Waypoint: ...
    @overload
    def nearest(
        self, point: Point, count: int, **options: Unpack[SnapOptions]
    ) -> list[Waypoint]: ...
    def nearest_batch(
        self, points: Points, *, progress: Progress | None = None, **options: Unpack[SnapOptions]
    ) -> NearestBatch: ...
    def isochrone_batch(
        self,
        points: Points,
        *,
        merge: bool = False,
        progress: Progress | None = None,
        **options: Unpack[IsochroneOptions],
    ) -> IsochroneBatch: ...
    def with_changes(self, **changes: Unpack[Changes]) -> Router: ...
    def with_profile(
        self, profile: Profile | None = None, metric: Metric | None = None
    ) -> Router: ...
    def search(
        self, query: str, *, near: Point | None = None, **options: Unpack[PlaceOptions]
    ) -> list[Place]: ...
    def explain(self, way_id: int, **options: Unpack[CallOptions]) -> Explanation: ...
    def contract(self) -> Router: ...
    def save(self, path: Path) -> None: ...
    def __reduce__(self) -> tuple[Callable[..., Router], tuple[Any, ...]]: ...

@final
class Grid:
    def __new__(
        cls,
        values: ArrayLike | Path,
        *,
        cells: Literal["walls", "costs"] | None = None,
        clearance: float | None = None,
    ) -> Self: ...
    @property
    def width(self) -> int: ...
    @property
    def height(self) -> int: ...
    def path(
        self, start: Sequence[int], end: Sequence[int], **options: Unpack[PathOptions]
    ) -> GridPath: ...
