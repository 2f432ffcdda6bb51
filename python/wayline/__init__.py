"""A fast routing engine for OpenStreetMap and custom networks.

>>> info = wayline.build("helsinki.osm.pbf", "helsinki.wayline")
>>> router = wayline.Router("helsinki.wayline")
>>> route = router.route((24.9410, 60.1660), (24.9520, 60.1741))
>>> route.distance_m, route.duration_s

Points are longitude first, in WGS 84 degrees. Distances are in metres, and durations in seconds.
"""

from ._native import VERSION, Grid, Router, Stop, build, get_profile_toml
from .errors import (
    BuildError,
    ChangeError,
    GridError,
    MatchError,
    NoRouteError,
    OpenError,
    PointError,
    ProfileError,
    RequestError,
    UnknownNodeError,
    UnreachableStopError,
    WaylineError,
)
from .results import (
    Banner,
    ChangeCounts,
    Explanation,
    GridPath,
    Info,
    Isochrones,
    Lane,
    Leg,
    LineString,
    MatchedPoint,
    MatchedTrace,
    Matching,
    Matrix,
    NearestBatch,
    Place,
    Route,
    RouteBatch,
    Section,
    Step,
    Traversal,
    Trip,
    Vehicle,
    VoiceInstruction,
    Waypoint,
)

__version__ = VERSION
__all__ = [
    "Banner",
    "BuildError",
    "ChangeCounts",
    "ChangeError",
    "Explanation",
    "Grid",
    "GridError",
    "GridPath",
    "Info",
    "Isochrones",
    "Lane",
    "Leg",
    "LineString",
    "MatchError",
    "MatchedPoint",
    "MatchedTrace",
    "Matching",
    "Matrix",
    "NearestBatch",
    "NoRouteError",
    "OpenError",
    "Place",
    "PointError",
    "ProfileError",
    "RequestError",
    "Route",
    "RouteBatch",
    "Router",
    "Section",
    "Step",
    "Stop",
    "Traversal",
    "Trip",
    "UnknownNodeError",
    "UnreachableStopError",
    "Vehicle",
    "VoiceInstruction",
    "WaylineError",
    "Waypoint",
    "build",
    "get_profile_toml",
]
