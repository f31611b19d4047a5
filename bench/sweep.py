#!/usr/bin/env python3
"""Time single operations under davit and CPython, on inputs of several sizes.

A file in bench/sweep has Python that makes inputs of size `N`, a line `---`, and then one case on
each line. A case is an expression, or statements that leave the inputs as they found them.

A case that seems slower is timed again, by turns under the two, and the least time of each counts.
Exits with 1 if davit is slower on any case, or if its time grows faster with the size.
"""

import argparse
import ast
import math
import re
import statistics
import sys
import tempfile
from pathlib import Path

from run import ROOT, execute, find

SIZES = (10, 1_000, 100_000)
# From one size to the next, another power of N would be 100 times more. Caches explain less.
MOST_EXTRA_GROWTH = 20
TURNS = 4

TIMER = """
import sys, time
N, *WANTED = map(int, sys.argv[1:])
kept = [None]
# A heap that has been in use has its pages already.
for _ in range(3):
    kept[0] = [b"x" * (1 << 20 | size) for size in range(8)]

def seconds(case, count):
    start = time.process_time()
    case(count)
    return time.process_time() - start

def report(case):
    case(1)  # It frees what the case before left.
    count = 1
    # A round is long enough to pay for its share of collections.
    while (first := seconds(case, count)) < 0.0004 and count < 1 << 20:
        count *= 4
    # The first rounds may touch new memory, so a case gets as many as it can afford.
    rounds = max(2, min(8, int(0.005 / (first + 1e-9))))
    print(min(seconds(case, count) for _ in range(rounds)) / count)
"""


def program(setup: str, cases: list[str]) -> str:
    parts = [TIMER, setup]
    for number, case in enumerate(cases):
        first, *others = ast.parse(case).body
        body = f"kept[0] = {case}" if isinstance(first, ast.Expr) and not others else case
        parts.append(f"def case_{number}(count):\n    for _ in range(count):\n        {body}")
        parts.append(f"if {number} in WANTED: report(case_{number})")
    return "\n".join(parts) + "\n"


def measure(davit: str, python: str, setup: str, cases: list[str]) -> list[tuple[float, ...]]:
    """For each case, CPython's time over davit's at each size."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "cases.py").write_text(program(setup, cases))
        execute([davit, "cases.py", "-o", "cases"], folder)
        columns = [measure_size(python, folder, size, len(cases)) for size in SIZES]
    return list(zip(*columns, strict=True))


def measure_size(python: str, folder: Path, size: int, count: int) -> list[float]:
    theirs, ours, wanted = [math.inf] * count, [math.inf] * count, list(range(count))
    for _ in range(TURNS):
        for least, command in (theirs, [python, "cases.py"]), (ours, [str(folder / "cases")]):
            times = execute([*command, str(size), *map(str, wanted)], folder).split()
            for number, seconds in zip(wanted, times, strict=True):
                least[number] = min(least[number], float(seconds))
        wanted = [number for number in wanted if theirs[number] < ours[number]]
        if not wanted:
            break
    return [a / b for a, b in zip(theirs, ours, strict=True)]


def verdict(ratios: tuple[float, ...]) -> str:
    if ratios[-2] / ratios[-1] > MOST_EXTRA_GROWTH:
        return "grows faster"
    return "slower" if min(ratios) < 1 else ""


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="default: bench/sweep/*.txt")
    parser.add_argument("--davit", default=str(ROOT / "target/release/davit"))
    parser.add_argument("--python", default="python3.14")
    parser.add_argument("--only", default="", help="a regular expression that cases must contain")
    parser.add_argument("--below", type=float, default=1, help="list cases under this speed-up")
    arguments = parser.parse_args()
    davit, python = find(arguments.davit), find(arguments.python)
    if not davit or not python:
        parser.error(f"{arguments.python if davit else arguments.davit} was not found")

    failures = 0
    print("".join(f"{f'N={size}':>10}" for size in SIZES))
    for file in arguments.files or sorted((ROOT / "bench/sweep").glob("*.txt")):
        setup, _, listed = file.read_text().partition("\n---\n")
        cases = [line for line in listed.splitlines() if line and re.search(arguments.only, line)]
        if not cases:
            continue
        results = measure(davit, python, setup, cases)
        for ratios, case in sorted(zip(results, cases, strict=True), key=lambda row: min(row[0])):
            failures += bool(verdict(ratios))
            if verdict(ratios) or min(ratios) < arguments.below:
                print("".join(f"{ratio:9.2f}x" for ratio in ratios), "", case, "", verdict(ratios))
        means = (statistics.geometric_mean(column) for column in zip(*results, strict=True))
        print("".join(f"{mean:9.2f}x" for mean in means), f" {file.stem}: mean of {len(cases)}")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
