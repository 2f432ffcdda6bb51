"""The exceptions. Each message names the input, the cause and a hint."""

from collections.abc import Sequence


class WaylineError(Exception):
    """The base class of every exception that wayline raises, except `TypeError` and
    `KeyboardInterrupt`.
    """

    # Subclasses also put their fields in `args`, so that they are pickled; show only the message.
    def __str__(self) -> str:
        return str(self.args[0]) if self.args else ""


class BuildError(WaylineError):
    """An input cannot be read or used, or the map cannot be written."""


class OpenError(WaylineError):
    """A map file is missing, corrupt, of a newer format, or not the one that was pickled."""


class RequestError(WaylineError, ValueError):
    """An option or a count is out of range."""


class ChangeError(WaylineError, ValueError):
    """A closure, an area, a vehicle dimension or a speed cannot be applied."""


class ProfileError(BuildError, ChangeError):
    """A profile is unreadable or invalid, or it or a metric does not suit a built map."""


class GridError(WaylineError, ValueError):
    """An array or a file is not a valid grid."""


class MatchError(WaylineError, ValueError):
    """A trace cannot be read, has a value out of range, or matches no road of the map."""


class UnreachableStopError(WaylineError):
    """No trip can include the stop at `index`."""

    def __init__(self, message: str, index: int) -> None:
        super().__init__(message, index)
        self.index = index


class NoRouteError(WaylineError):
    """There is no route from the point at index `leg` to the next point."""

    def __init__(self, message: str, leg: int) -> None:
        super().__init__(message, leg)
        self.leg = leg


class PointError(WaylineError, ValueError):
    """The `role` ("point", "source" or "target") at `index` cannot be snapped to the network."""

    def __init__(self, message: str, index: int, role: str) -> None:
        super().__init__(message, index, role)
        self.index = index
        self.role = role


class UnknownNodeError(WaylineError, LookupError):
    """No node has this `name`. `near` lists the most similar names."""

    def __init__(self, message: str, name: str, near: Sequence[str]) -> None:
        super().__init__(message, name, near)
        self.name = name
        self.near = near
