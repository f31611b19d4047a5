"""The collector. It alone frees memory, so the settings are remembered and change nothing."""

from typing import Any

import _runtime
from _runtime import callbacks, collect

DEBUG_STATS = 1
DEBUG_COLLECTABLE = 2
DEBUG_UNCOLLECTABLE = 4
DEBUG_SAVEALL = 32
DEBUG_LEAK = 38

garbage: list[Any] = []
_settings: dict[str, Any] = {"enabled": True, "debug": 0, "thresholds": (2000, 10, 0)}


def get_count() -> tuple[int, int, int]:
    """Collections fall due by bytes, and no objects are counted."""
    return 0, 0, 0


def get_stats() -> list[dict[str, int]]:
    counts = _runtime.collections(), 0, 0
    return [{"collections": count, "collected": 0, "uncollectable": 0} for count in counts]


def is_finalized(obj: object, /) -> bool:
    return hasattr(type(obj), "__del__") and not _runtime.awaits_finaliser(obj)


def get_referents(*objs: Any) -> list[Any]:
    """The items of builtin containers, and the attributes and class of other instances."""
    found: list[Any] = []
    for obj in objs:
        inner = _runtime.payload(obj)
        if isinstance(inner, (list, tuple)):
            found += inner[::-1]
        elif isinstance(inner, (set, frozenset)):
            found += inner
        elif isinstance(inner, dict):
            has_names = all([type(key) is str for key in inner])
            found += (
                inner.values() if has_names else [it for k, v in inner.items() for it in (v, k)]
            )
        if inner is not obj or _runtime.builtin_base(type(obj)) is object is not type(obj):
            state: Any = object.__getstate__(obj)
            for attributes in state if isinstance(state, tuple) else [state]:
                found += (attributes or {}).values()
            found.append(type(obj))
    return found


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
    return obj is not None and type(obj) not in (
        bool,
        int,
        float,
        complex,
        str,
        bytes,
        bytearray,
        range,
        object,
    )
