"""What sorting or counting the data gives: medians, quantiles and modes."""

from typing import Any

from ._moments import StatisticsError


def _ranked(data: Any) -> list[Any]:
    ranked = sorted(data)
    if not ranked:
        raise StatisticsError("no median for empty data")
    return ranked


def median(data: Any) -> Any:
    ranked = _ranked(data)
    middle = len(ranked) // 2
    return ranked[middle] if len(ranked) % 2 else (ranked[middle - 1] + ranked[middle]) / 2


def median_low(data: Any) -> Any:
    ranked = _ranked(data)
    return ranked[(len(ranked) - 1) // 2]


def median_high(data: Any) -> Any:
    ranked = _ranked(data)
    return ranked[len(ranked) // 2]


def median_grouped(data: Any, interval: Any = 1.0) -> float:
    ranked = _ranked(data)
    middle = ranked[len(ranked) // 2]
    try:
        centre, width = float(middle), float(interval)
    except ValueError:
        raise TypeError("Value cannot be converted to a float") from None
    return (
        centre
        - width / 2.0
        + width * (len(ranked) / 2 - ranked.index(middle)) / ranked.count(middle)
    )


def multimode(data: Any) -> list[Any]:
    counts: dict[Any, int] = {}
    for item in data:
        counts[item] = counts.get(item, 0) + 1
    most = max(counts.values(), default=0)
    return [item for item, count in counts.items() if count == most]


def mode(data: Any) -> Any:
    modes = multimode(data)
    if not modes:
        raise StatisticsError("no mode for empty data")
    return modes[0]


def quantiles(data: Any, *, n: int = 4, method: str = "exclusive") -> list[Any]:
    if n < 1:
        raise StatisticsError("n must be at least 1")
    ranked = sorted(data)
    if not ranked:
        raise StatisticsError("must have at least one data point")
    if len(ranked) == 1:
        return ranked * (n - 1)
    if method not in ("inclusive", "exclusive"):
        raise ValueError(f"Unknown method: {method!r}")
    cuts = []
    for part in range(1, n):
        # The cut's place among the data, in nths of the gap between neighbours.
        place = part * (len(ranked) - 1) if method == "inclusive" else part * (len(ranked) + 1) - n
        below = min(max(place // n, 0), len(ranked) - 2)
        past = place - below * n
        cuts.append((ranked[below] * (n - past) + ranked[below + 1] * past) / n)
    return cuts
