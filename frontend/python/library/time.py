"""Clocks and dates."""

from types import SimpleNamespace
from typing import Any

import _time
from _time import *

CLOCK_TAI = 11


def strptime(string: str, format: str = "%a %b %d %H:%M:%S %Y", /) -> Any:
    # Imported late, since it needs `datetime`, which needs this module.
    from _strptime import parse_time

    return parse_time(string, format)


def get_clock_info(name: str, /) -> SimpleNamespace:
    clocks = {
        "time": (_time.CLOCK_REALTIME, "REALTIME"),
        "monotonic": (_time.CLOCK_MONOTONIC, "MONOTONIC"),
        "perf_counter": (_time.CLOCK_MONOTONIC, "MONOTONIC"),
        "process_time": (_time.CLOCK_PROCESS_CPUTIME_ID, "PROCESS_CPUTIME_ID"),
        "thread_time": (_time.CLOCK_THREAD_CPUTIME_ID, "THREAD_CPUTIME_ID"),
    }
    if name not in clocks:
        raise ValueError("unknown clock")
    clock, label = clocks[name]
    return SimpleNamespace(
        adjustable=name == "time",
        implementation=f"clock_gettime(CLOCK_{label})",
        monotonic=name != "time",
        resolution=_time.clock_getres(clock),
    )


def tzset() -> None:
    global timezone, altzone, daylight, tzname
    timezone, altzone, daylight, tzname = _time.tzset()  # type: ignore[name-defined]


def clock_settime_ns(clock: int, time: int, /) -> None:
    import _os

    _os.clock_settime(clock, time)


def clock_settime(clock: int, time: float, /) -> None:
    clock_settime_ns(clock, int(time // 1) * 10**9 + int(time % 1 * 1e9))


def pthread_getcpuclockid(thread_id: int, /) -> int:
    """There is one thread."""
    return _time.CLOCK_THREAD_CPUTIME_ID
