#!/usr/bin/env python3
"""Measure davit on Lustre and Heptagon, beside heptc and lustrec with `gcc -O2` where installed.

One C caller is compiled against both tools' headers. Exits with 1 if their outputs differ.
"""

import argparse
import math
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PEERS = {".ept": "heptc", ".lus": "lustrec"}
GCC = ["gcc", "-O2", "-w", "-ffp-contract=off"]

Command = Sequence[str | Path]

CALLER = """
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include "%(header)s"

static struct { %(fields)s } trace[] = {%(rows)s};
enum { LENGTH = sizeof trace / sizeof *trace };

int main(int count, char **arguments) {
  %(declarations)s
  %(reset)s;
  for (int i = 0; i < LENGTH; i++) { %(step)s; %(show)s puts(""); }
  double best = 1e9;
  for (int round = atoi(arguments[1]); round > 0; round--) {
    struct timespec start, end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    for (int pass = 0; pass < 200; pass++) {
      %(reset)s;
      for (int i = 0; i < LENGTH; i++) %(step)s;
    }
    clock_gettime(CLOCK_MONOTONIC, &end);
    double taken = 1e9 * (end.tv_sec - start.tv_sec) + (end.tv_nsec - start.tv_nsec);
    if (taken / (200 * LENGTH) < best) best = taken / (200 * LENGTH);
  }
  fprintf(stderr, "%%f\\n", best);
}
"""


@dataclass
class Build:
    """How to make objects of a source in its folder, and what a caller then needs."""

    commands: list[Command]
    includes: list[Path]


def execute(command: Command, folder: Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, cwd=folder, capture_output=True, check=True, text=True)


def cost(commands: Sequence[Command], folder: Path, runs: int) -> tuple[float, float]:
    """The least CPU time in seconds, and the peak memory in MiB."""
    times, peak = [], 0
    for _ in range(runs):
        seconds = 0.0
        for command in commands:
            quiet = subprocess.DEVNULL
            with subprocess.Popen(command, cwd=folder, stdout=quiet, stderr=quiet) as process:
                _, status, usage = os.wait4(process.pid, 0)
            if status != 0:
                raise subprocess.CalledProcessError(status, command)
            seconds += usage.ru_utime + usage.ru_stime
            peak = max(peak, usage.ru_maxrss)
        times.append(seconds)
    return min(times), peak / 1024


def with_davit(davit: Path, source: Path, *flags: str) -> Build:
    return Build([[davit, "-w", *flags, "-c", source.name, "--header", f"{source.stem}.h"]], [])


def with_peer(source: Path, *flags: str) -> Build:
    stem, peer = source.stem, PEERS[source.suffix]
    prefix = Path(shutil.which(peer) or "").resolve().parent.parent
    if source.suffix == ".lus":
        return Build([[peer, "-verbose", "0", source.name], [*GCC, *flags, "-c", f"{stem}.c"]], [])
    library = prefix / "lib/heptagon/c"
    files = [f"{stem}_c/{stem}.c", f"{stem}_c/{stem}_types.c"]
    return Build(
        [[peer, "-target", "c", source.name], [*GCC, *flags, "-I", library, "-c", *files]],
        [library, Path(f"{stem}_c")],
    )


def ports(declarations: str) -> list[tuple[str, str]]:
    groups = re.findall(r"([\w\s,]+):\s*(\w+)", declarations)
    return [(name.strip(), kind) for names, kind in groups for name in names.split(",")]


def caller(source: Path, trace: str) -> str:
    """A C program that prints the outputs of `top`, whose ports are scalars, and then times it."""
    signature = re.search(r"node top\((.*?)\)\s*returns \((.*?)\)", source.read_text(), re.DOTALL)
    assert signature, f"{source.name} has no node `top`"
    inputs, outputs = ports(signature[1]), ports(signature[2])
    arguments = "".join(f"trace[i].in_{name}, " for name, _ in inputs)
    if source.suffix == ".ept":
        node, types = f"{source.stem.capitalize()}__top", {"bool": "int"}
        header, values = f"{source.stem}.h", [f"out.{name}" for name, _ in outputs]
        declarations, arguments = f"static {node}_mem mem; {node}_out out;", arguments + "&out, "
    else:
        node, types = "top", {"bool": "_Bool", "real": "double"}
        header, values = f"{source.stem}_alloc.h", [f"out_{name}" for name, _ in outputs]
        declarations = "top_ALLOC(static, mem);"
        declarations += "".join(f" {types.get(kind, kind)} out_{name};" for name, kind in outputs)
        arguments += "".join(f"&{value}, " for value in values)
    numbers = trace.replace("true", "1").replace("false", "0")
    return CALLER % {
        "header": header,
        "fields": " ".join(f"{types.get(kind, kind)} in_{name};" for name, kind in inputs),
        "rows": ",\n".join("{" + ", ".join(line.split()) + "}" for line in numbers.splitlines()),
        "declarations": declarations,
        "reset": f"{node}_reset(&mem)",
        "step": f"{node}_step({arguments}&mem)",
        "show": " ".join(f'printf("%.17g ", (double){value});' for value in values),
    }


def link(build: Build, source: Path, trace: str, folder: Path) -> Path:
    folder.mkdir()
    shutil.copy(source, folder)
    for command in build.commands:
        execute(command, folder)
    (folder / "caller.c").write_text(caller(source, trace))
    includes = [f"-I{path}" for path in build.includes]
    execute([*GCC, *includes, "caller.c", *folder.glob("*.o"), "-lm", "-o", "caller"], folder)
    return folder / "caller"


def agree(one: str, other: str) -> bool:
    """heptc computes with float literals in double precision, so the last digits may differ."""
    pairs = zip(map(float, one.split()), map(float, other.split()), strict=True)
    return all(math.isclose(a, b, rel_tol=1e-6, abs_tol=1e-6) or str(a) == str(b) for a, b in pairs)


def row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def table(*titles: str) -> None:
    print()
    row(*titles)
    row(*("---" for _ in titles))


def cases(davit: Path, sources: list[Path], scratch: Path) -> bool:
    table("Case", "Compile (ms)", "Peer", "Ratio", "Step (ns)", "Peer", "Ratio")
    ratios, all_agree = [], True
    for source in sources:
        builds = [with_davit(davit, source)]
        builds += [with_peer(source)] if shutil.which(PEERS[source.suffix]) else []
        trace = source.with_suffix(".in").read_text()
        folders = [scratch / f"{source.stem}_{index}" for index in range(len(builds))]
        pairs = list(zip(builds, folders, strict=True))
        programs = [link(build, source, trace, folder) for build, folder in pairs]
        compiles = [1e3 * cost(build.commands, folder, 7)[0] for build, folder in pairs]
        # Taking turns spreads the machine's noise over both.
        runs = [[execute([program, "40"], scratch) for program in programs] for _ in range(8)]
        steps = [min(float(run.stderr) for run in each) for each in zip(*runs, strict=True)]
        if len(builds) == 1:
            row(source.name, f"{compiles[0]:.1f}", "", "", f"{steps[0]:.1f}", "", "")
            continue
        ratios.append((compiles[1] / compiles[0], steps[1] / steps[0]))
        figures = [*compiles, ratios[-1][0], *steps]
        row(source.name, *(f"{figure:.1f}" for figure in figures), f"{ratios[-1][1]:.2f}")
        if not agree(runs[0][0].stdout, runs[0][1].stdout):
            print(f"{source.name}: the outputs differ", file=sys.stderr)
            all_agree = False
    if ratios:
        compiling, stepping = map(statistics.geometric_mean, zip(*ratios, strict=True))
        row("Geometric mean", "", "", f"{compiling:.1f}", "", "", f"{stepping:.2f}")
    return all_agree


def mixed(k: int) -> str:
    forms = [
        f"x{k - 1} * 3 + x{k // 2}",
        f"0 fby (x{k - 1} + x{k})",
        f"if x{k - 1} > x{k - 2} then x{k - 3} else x{k - 1} - {k}",
        f"sum(x{k - 1})",
    ]
    return forms[k % 4] if k > 3 else f"x{k - 1} + 1"


SHAPES: dict[str, Callable[[int], str]] = {
    "Mixed": mixed,
    "Delay line": lambda k: f"0 fby x{k - 1}",
    "One chain of sums": lambda k: f"x{k - 1} + x{k // 2}",
    "Two equal delay lines": lambda k: f"0 fby x{max(k - 2, 0)}",
}


def large_node(equation: Callable[[int], str], count: int) -> str:
    """The text is both Heptagon and Lustre."""
    names = ", ".join(f"x{k}" for k in range(1, count + 1))
    equations = "".join(f"  x{k} = {equation(k)};\n" for k in range(1, count + 1))
    return (
        "node sum(x : int) returns (s : int) let s = x + (0 fby s); tel\n"
        f"node top(x0 : int) returns (y : int)\nvar {names} : int;\n"
        f"let\n{equations}  y = x{count} + x{count - 1};\ntel\n"
    )


def scaling(davit: Path, scratch: Path) -> None:
    table("Node", "10,000 (s)", "100,000", "Growth", "10,000 (MiB)", "100,000", "Growth")
    for shape, equation in SHAPES.items():
        for suffix in PEERS:
            source, costs = scratch / f"large{suffix}", []
            for count in 10_000, 100_000:
                source.write_text(large_node(equation, count))
                costs.append(cost(with_davit(davit, source).commands, scratch, 3))
            (short, long), (small, large) = zip(*costs, strict=True)
            times = f"{short:.3f}", f"{long:.2f}", f"{long / short:.1f}"
            row(
                f"{shape}, {suffix}", *times, f"{small:.0f}", f"{large:.0f}", f"{large / small:.1f}"
            )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", nargs="*", type=Path, help="files with a trace in NAME.in")
    parser.add_argument("--davit", type=Path, default=ROOT / "target/release/davit")
    parser.add_argument("--scaling", action="store_true", help="compile very large nodes instead")
    arguments = parser.parse_args()
    davit, standard = arguments.davit.resolve(), ROOT / "tests/dataflow/cases"
    sources = arguments.sources or sorted(it for it in standard.iterdir() if it.suffix in PEERS)
    with tempfile.TemporaryDirectory() as scratch:
        if arguments.scaling:
            scaling(davit, Path(scratch))
            return 0
        return 0 if cases(davit, sources, Path(scratch)) else 1


if __name__ == "__main__":
    sys.exit(main())
