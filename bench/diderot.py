#!/usr/bin/env python3
"""Measure davit on Diderot: beside tuned C and diderotc, on more threads, and as a compiler.

The C programs load their images with Teem's `teem-unu`. diderotc is measured if it is installed.
Exits with 1 if davit's picture differs from the C's.
"""

import argparse
import os
import shutil
import sys
import tempfile
import time
from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SOURCES = ROOT / "bench" / "diderot"
CASES = ROOT / "tests" / "harness" / "command" / "fixtures" / "diderot" / "cases"
RESOLUTIONS = {"shaded-volume": 512, "lic": 640}
HELLO = '#include <stdio.h>\nint main(void) { puts("Hello, world!"); }\n'

Command = Sequence[str | int | Path]


@dataclass
class Cost:
    """In seconds."""

    wall: float
    cpu: float


def run(command: Command) -> Cost:
    """Runs a command in the working folder, with its output in the file `stdout`."""
    words = [str(word) for word in command]
    redirect = (os.POSIX_SPAWN_OPEN, 1, "stdout", os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o644)
    start = time.perf_counter()
    _, status, usage = os.wait4(
        os.posix_spawnp(words[0], words, os.environ, file_actions=[redirect]), 0
    )
    if status != 0:
        sys.exit(f"`{' '.join(words)}` failed")
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime)


def best(command: Command, runs: int) -> Cost:
    return min((run(command) for _ in range(runs)), key=lambda cost: cost.wall)


def enter(case: str, scratch: Path) -> None:
    shutil.copytree(CASES / case, scratch / case, dirs_exist_ok=True)
    os.chdir(scratch / case)


def agree(nrrd: Path, raw: bytes) -> bool:
    """Rounding may flip a test in a few strands, so one sample in a thousand may be off."""
    ours, theirs = array("f", nrrd.read_bytes().split(b"\n\n", 1)[1]), array("f", raw)
    allowed = (max(theirs) - min(theirs)) / 1000
    off = sum(not abs(one - other) <= allowed for one, other in zip(ours, theirs, strict=True))
    return off <= len(theirs) / 1000


def measure_speed(davit: Path, runs: int, scratch: Path) -> None:
    print(f"{'program':20}{'seconds':>9}{'over C':>9}{'2 threads':>11}{'diderotc':>10}")
    for case, resolution in RESOLUTIONS.items():
        enter(case, scratch)
        run([davit, "main.diderot", "-o", "ours"])
        run(["gcc", "-O3", "-march=x86-64-v2", SOURCES / f"{case}.c", "-lm", "-o", "tuned"])
        tuned, picture = best(["./tuned", resolution], runs), Path("stdout").read_bytes()
        options: Command = ["-res", resolution, "-o", "out.nrrd"]
        one, two = (best(["./ours", *options, "-n", threads], runs) for threads in (1, 2))
        if not agree(Path("out.nrrd"), picture):
            sys.exit(f"{case} differs from the C")
        peer = "-"
        if shutil.which("diderotc"):
            run(["diderotc", "--exec", "main.diderot"])
            peer = f"{best(['./main', *options], runs).cpu / one.cpu:.2f}"
        print(
            f"{case:20}{one.cpu:9.3f}{one.cpu / tuned.cpu:9.2f}{one.wall / two.wall:11.2f}{peer:>10}"
        )


def measure_particles(davit: Path, runs: int, scratch: Path) -> None:
    os.chdir(scratch)
    run([davit, SOURCES / "particles.diderot", "-o", "particles"])
    print(f"\n{'particles':20}{'seconds':>9}{'2 threads':>11}")
    for count in (10_000, 30_000, 100_000):
        one, two = (
            best(["./particles", "-count", count, "-n", threads], runs) for threads in (1, 2)
        )
        print(f"{count:<20}{one.cpu:9.3f}{one.wall / two.wall:11.2f}")


def measure_compiling(davit: Path, runs: int, scratch: Path) -> None:
    os.chdir(scratch)
    Path("hello.c").write_text(HELLO)
    hello = best(["gcc", "-O2", "hello.c"], 3 * runs).cpu
    print(f"\n{'compiling':20}{'ms':>9}{'over gcc':>10}\n{'hello.c':20}{1000 * hello:9.1f}")
    for case in sorted(path.name for path in CASES.iterdir() if path.is_dir()):
        enter(case, scratch)
        cpu = best([davit, "main.diderot"], 3 * runs).cpu
        print(f"{case:20}{1000 * cpu:9.1f}{cpu / hello:10.2f}")


def main() -> None:
    parts = {"speed": measure_speed, "particles": measure_particles, "compiling": measure_compiling}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--davit", type=Path, default=ROOT / "target" / "release" / "davit")
    parser.add_argument("--runs", type=int, default=3, help="take the best of this many")
    parser.add_argument("--only", choices=parts)
    options = parser.parse_args()
    davit = options.davit.resolve()
    with tempfile.TemporaryDirectory() as scratch:
        for name in [options.only] if options.only else parts:
            parts[name](davit, options.runs, Path(scratch))


if __name__ == "__main__":
    main()
