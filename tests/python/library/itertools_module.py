import bisect
import heapq
from itertools import *

from showing import show


def first(iterator, count=5):
    return list(islice(iterator, count))


def joined(rows):
    return " ".join(map("".join, rows))


def positive(number):
    return number > 0


numbers = [1, 2, 0, 3, -1]
show(
    lambda: (
        first(count()),
        first(count(2**49 - 1, 1), 3),
        first(count(0.5, -1), 2),
        count(1, 2),
        count(),
    ),
    lambda: (first(cycle("ab")), first(cycle("")), list(repeat(0, 2)), repeat(0), repeat(0, -1)),
    lambda: (
        list(accumulate(numbers)),
        list(accumulate(numbers, max, initial=2)),
        list(accumulate([])),
    ),
    lambda: (list(chain("ab", [], [0])), first(chain.from_iterable(map(range, count())))),
    lambda: [list(it(positive, numbers)) for it in (dropwhile, takewhile, filterfalse)],
    lambda: (
        list(filterfalse(None, numbers)),
        list(compress("abcde", numbers)),
        list(starmap(pow, [(2, 3), [3, 2]])),
    ),
    lambda: [
        list(islice("abcdefg", *limits)) for limits in [(None,), (2, None), (1, 6, 2), (5, 2)]
    ],
    lambda: [(list(islice(it, 1, 4, 5)), list(it)) for it in [iter(range(6))]],
    lambda: (list(batched("abcde", 2)), list(pairwise("abc")), list(pairwise("a"))),
    lambda: (list(zip_longest("abc", [0], fillvalue="-")), list(zip_longest())),
    lambda: [(key, "".join(group)) for key, group in groupby("aAbccC", str.lower)],
    lambda: [(key, list(group)) for key, group in list(groupby("aab"))],
    lambda: [(sum(a), next(b), sum(tee(b)[0]), sum(b)) for a, b in [tee(iter(range(200)))]],
    lambda: (
        joined(product("ab", "xy")),
        joined(product("ab", repeat=3)),
        list(product()),
        list(product("a", "")),
    ),
    lambda: [joined(permutations("abcd", size)) for size in (0, 1, 2, 3, None, 5)],
    lambda: [joined(combinations("abcd", size)) for size in range(6)],
    lambda: [
        joined(combinations_with_replacement(pool, size))
        for pool in ("abc", "")
        for size in (0, 2, 4)
    ],
    lambda: (type(chain()), isinstance(count(), count), tee("a", 0)),
    lambda: count("a"),
    lambda: list(chain(1)),
    lambda: islice("a", -1),
    lambda: islice("a", -1, 1),
    lambda: islice("a", 0, 1, 0),
    lambda: batched("a", 0),
    lambda: list(batched("abc", 2, strict=True)),
    lambda: product("a", repeat=-1),
    lambda: permutations("a", -1),
    lambda: combinations("a"),
    lambda: tee("a", -1),
)

for make in int, float, str, lambda n: (n % 3, str(n)), lambda n: ((n % 2, n / 2), [n]):
    items = [make(n * 37 % 23) for n in range(14)]
    heap, largest = items[:9], items[:9]
    heapq.heapify(heap)
    heapq.heapify_max(largest)
    heapq.heappush(heap, items[9])
    heapq.heappush_max(largest, items[9])
    print(
        heapq.heappushpop(heap, items[10]), heapq.heapreplace(heap, items[11]), heapq.heappop(heap)
    )
    print(
        heapq.heappushpop_max(largest, items[12]),
        heapq.heappop_max(largest),
        heap[:5],
        largest[-3:],
    )
pairs = [(n * 37 % 11, n) for n in range(200)]
ordered = [1, 2, 2, 2, 5]
show(
    lambda: (
        heapq.nsmallest(3, pairs, lambda it: it[0]),
        heapq.nlargest(3, iter(pairs), key=lambda it: it[0]),
    ),
    lambda: (heapq.nlargest(9, "abc"), heapq.nsmallest(0, "abc"), heapq.nsmallest(1, [])),
    lambda: list(heapq.merge([1, 3, 5], [], [1.0, 2, 6, 7])),
    lambda: list(heapq.merge(["bb", "a"], ["ccc", "dd"], key=len, reverse=True)),
    lambda: heapq.heappop([]),
    lambda: heapq.heappush((), 1),
    lambda: heapq.heappush([(1, {})], (1, {1: 1})),
    lambda: [
        (bisect.bisect_left(ordered, n), bisect.bisect(tuple(ordered), n)) for n in (0, 2, 2.5, 9)
    ],
    lambda: (
        bisect.bisect_right(ordered, 2, 1, 3),
        bisect.bisect_left(range(10**9), 49, key=lambda n: n * n),
    ),
    lambda: (bisect.insort(ordered, 2.0), bisect.insort_left(a=ordered, x=-2, key=abs), ordered),
    lambda: bisect.bisect(ordered, 1, -1),
    lambda: bisect.bisect(ordered, "a"),
)
