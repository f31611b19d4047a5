"""Priority queues in lists."""

from _heapq import *
from typing import Any, Callable, Iterable, Iterator

__all__ = [
    "heapify",
    "heapify_max",
    "heappop",
    "heappop_max",
    "heappush",
    "heappush_max",
    "heappushpop",
    "heappushpop_max",
    "heapreplace",
    "heapreplace_max",
    "merge",
    "nlargest",
    "nsmallest",
]


def merge(
    *iterables: Iterable[Any], key: Callable[[Any], Any] | None = None, reverse: bool = False
) -> Iterator[Any]:
    # The rank keeps ties in the order of their sources, and the items from being compared.
    heads = []
    for rank, source in enumerate(map(iter, iterables)):
        for item in source:
            heads.append(
                (item if key is None else key(item), -rank if reverse else rank, item, source)
            )
            break
    (heapify_max if reverse else heapify)(heads)
    while len(heads) > 1:
        _, rank, item, source = heads[0]
        yield item
        for item in source:
            head = (item if key is None else key(item), rank, item, source)
            (heapreplace_max if reverse else heapreplace)(heads, head)
            break
        else:
            (heappop_max if reverse else heappop)(heads)
    for _, _, item, source in heads:
        yield item
        yield from source


def _best(count: int, iterable: Iterable[Any], key: Any, largest: bool) -> list[Any]:
    """Gathers the items that beat the worst one kept, and weeds them out in batches."""
    if count <= 0:
        return []
    if type(iterable) is list and len(iterable) < 4 * count + 32:
        return sorted(iterable, key=key, reverse=largest)[:count]
    kept: list[tuple[Any, Any]] = []
    is_full, worst = False, None
    for item in iterable:
        measure = item if key is None else key(item)
        if is_full and not (worst < measure if largest else measure < worst):
            continue
        kept.append((measure, item))
        if len(kept) > 2 * count + 16:
            kept.sort(key=_measure, reverse=largest)
            del kept[count:]
            is_full, worst = True, kept[-1][0]
    kept.sort(key=_measure, reverse=largest)
    return [item for _, item in kept[:count]]


def _measure(pair: tuple[Any, Any]) -> Any:
    return pair[0]


def nlargest(n: int, iterable: Iterable[Any], key: Any = None) -> list[Any]:
    return _best(n, iterable, key, True)


def nsmallest(n: int, iterable: Iterable[Any], key: Any = None) -> list[Any]:
    return _best(n, iterable, key, False)
