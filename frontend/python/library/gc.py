"""The collector. It alone frees memory, so the settings are remembered and change nothing."""

from typing import Any

from _runtime import collect as collect

DEBUG_STATS = 1
DEBUG_COLLECTABLE = 2
DEBUG_UNCOLLECTABLE = 4
DEBUG_SAVEALL = 32
DEBUG_LEAK = 38

garbage: list[Any] = []
callbacks: list[Any] = []
_settings: dict[str, Any] = {"enabled": True, "debug": 0, "thresholds": (2000, 10, 0)}


def enable() -> None:
    _settings["enabled"] = True


def disable() -> None:
    _settings["enabled"] = False


def isenabled() -> bool:
    return _settings["enabled"]


def set_debug(flags: int, /) -> None:
    _settings["debug"] = flags


def get_debug() -> int:
    return _settings["debug"]


def set_threshold(first: int, /, *others: int) -> None:
    _settings["thresholds"] = (first, *others, *_settings["thresholds"][1 + len(others) :])


def get_threshold() -> tuple[int, ...]:
    return _settings["thresholds"]


def freeze() -> None:
    """Objects that survive are already left alone until memory grows."""


def unfreeze() -> None:
    """See freeze."""


def get_freeze_count() -> int:
    return 0


def is_tracked(obj: object, /) -> bool:
    """Whether it can hold other objects."""
    return obj is not None and type(obj) not in (bool, int, float, complex, str, bytes, range)
