"""Generator expressions that become loops must behave as generators do."""


class Term:
    def __init__(self, value):
        self.value = value

    def __radd__(self, other):
        print("adding", self.value)
        return other + self.value


def noisy(items):
    for item in items:
        print("giving", item if not isinstance(item, Term) else "term")
        yield item


def sums():
    tenths = [0.1] * 10
    print(sum(x for x in tenths), sum(x * 1e100 for x in [1.0, 1e-100, -1.0]), sum(x for x in []))
    print(sum(x for x in [1, 2**62, 2**62, 0.1, 0.2, -(2**63)]), sum(x > 1 for x in range(5)))
    print(sum(x for x in [2**53, 1.0, 1.0, 1]), sum(x for x in [0.1, 0.2j, 0.2, 0.1j, 1]))
    print(sum(x for x in [-0.0]), sum(x for x in [1e308, 1e308, -1e308]), sum(n**30 for n in (9, 8)))
    print(sum(x for x in noisy([0.1, Term(0.2), 0.3])))
    print(sum(sum(i * j for j in range(i)) for i in range(30)))


def searches(limit):
    print(any(x > limit for x in noisy([1, 5, 9])), all(x < limit for x in noisy([1, 5, 9])))
    print(any(x for x in ()), all(x for x in ()), any((last := x) > 1 for x in (1, 2, 3)), last)
    words = ["pear", "fig", "plum", "kiwi"]
    print(max(len(word) for word in words), min((w for w in words), key=lambda w: -len(w)))
    print(max((x for x in ()), default="none"), min(x for x in [1, 1.0, True]))
    print(list(w[0] for w in words), tuple(c for w in words for c in w if c in "aeiou"))
    print(sorted((w for w in words), key=len, reverse=True), "-".join(w.upper() for w in words))
    print(set(n % 7 for n in range(100, 0, -9)))
    adders = list((lambda: n + limit) for n in range(3))
    limit += 10
    print([adder() for adder in adders])


def failures():
    empty = iter(())
    attempts = [
        lambda: max(x for x in ()),
        lambda: list(next(empty) for _ in range(2)),
        lambda: sum(x for x in [1, "a"]),
        lambda: min((x for x in [1, 2]), key=lambda x: next(empty)),
        lambda: any(1 // x for x in [2, 0]),
    ]
    for attempt in attempts:
        try:
            attempt()
        except Exception as error:
            lines, traceback = [], error.__traceback__
            while traceback:
                lines.append(traceback.tb_lineno)
                traceback = traceback.tb_next
            print(repr(error), repr(error.__cause__), lines)
    count = 0
    try:
        sum((count := count + 1) / x for x in [1, 2, 0, 3])
    except ZeroDivisionError:
        print("after", count)
    try:
        print(sum(late for _ in range(1)))
    except NameError as error:
        print(type(error).__name__)
    late = 1


sums()
searches(4)
failures()
