#!/usr/bin/env python3
"""Measure davit's bounds on FPBench's benchmarks, beside Gappa's where that is installed.

It takes those that are straight-line arithmetic with a range for each input, and writes each in
Lustre, or for binary32 in Heptagon. A precondition that is not such a range rules a benchmark out.
"""

import argparse
import json
import math
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from typing import Any

from dataflow import ROOT, Command, cost, row, table

NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?", re.IGNORECASE)
GAPPA_SECONDS = 20


class UnsupportedError(Exception):
    """A benchmark needs more than arithmetic on a box."""


@dataclass
class Benchmark:
    name: str
    is_single: bool
    ranges: dict[str, tuple[str, str]] = field(default_factory=dict)
    # Each is an operator and its operands, and is named by its number. The last is the result.
    steps: list[tuple[str, list[str]]] = field(default_factory=list)

    def operand(self, term: object, names: dict[str, str]) -> str:
        """Adds the steps of a term, and gives what stands for its value."""
        match term:
            case str() if NUMBER.fullmatch(term):
                return decimal(term)
            case str() if term in names:
                return names[term]
            case [("let" | "let*") as kind, list(bindings), body]:
                inner = dict(names)
                for name, value in bindings:
                    inner[name] = self.operand(value, inner if kind == "let*" else names)
                return self.operand(body, inner)
            case [("+" | "-" | "*" | "/" | "sqrt" | "fabs") as operator, *operands]:
                step = (operator, [self.operand(it, names) for it in operands])
                self.steps += [] if step in self.steps else [step]
                return f"t{self.steps.index(step)}"
        raise UnsupportedError


def decimal(text: str) -> str:
    if re.fullmatch(r"-?\d+/\d+", text):
        text = repr(float(Fraction(text)))
    if not NUMBER.fullmatch(text):
        raise UnsupportedError
    digits, _, exponent = text.lower().lstrip("+").partition("e")
    whole, _, fraction = digits.partition(".")
    whole += "" if whole.strip("-") else "0"
    return f"{whole}.{fraction or 0}" + (f"e{int(exponent):+}" if exponent else "")


def expressions(text: str) -> list[Any]:
    stack: list[list[Any]] = [[]]
    for token in re.findall(r'"(?:\\.|[^"\\])*"|;.*|[][()]|[^][()\s";]+', text):
        if token in "([":
            stack.append([])
        elif token in ")]":
            stack[-2].append(stack.pop())
        elif not token.startswith(";"):
            stack[-1].append(token)
    return stack[0]


def benchmark(core: list[Any]) -> Benchmark:
    inputs, *properties, body = core[2:] if isinstance(core[1], str) else core[1:]
    options = dict(zip(properties[::2], properties[1::2], strict=True))
    precision, condition = options.get(":precision", "binary64"), options.get(":pre", ["and"])
    if precision not in ("binary64", "binary32") or not all(isinstance(it, str) for it in inputs):
        raise UnsupportedError
    result = Benchmark(options.get(":name", "").strip('"'), precision == "binary32")
    names = {name: f"x{number}" for number, name in enumerate(inputs)}
    for clause in condition[1:] if condition[0] == "and" else [condition]:
        match clause:
            case ["<" | "<=", str(low), str(name), str(high)] if name in names:
                result.ranges[names[name]] = decimal(low), decimal(high)
            case _:
                raise UnsupportedError
    if len(result.ranges) < len(names) or not result.operand(body, names).startswith("t"):
        raise UnsupportedError
    return result


def benchmarks(folder: Path) -> Iterator[Benchmark]:
    for path in sorted(folder.glob("*.fpcore")):
        for core in expressions(path.read_text()):
            try:
                yield benchmark(core)
            except UnsupportedError:
                continue


def spell(operator: str, operands: list[str], dot: str = "") -> str:
    operands = [f"(-{dot} {it[1:]})" if it.startswith("-") else it for it in operands]
    if operator.isalpha():
        return f"{operator}({operands[0]})"
    return f" {operator}{dot} ".join(operands if len(operands) > 1 else ["", *operands])


def node(case: Benchmark, is_single: bool) -> str:
    kind, dot = ("float", ".") if is_single else ("real", "")
    ranges = (f"(*! /salsa/ranges/{x}/: ({a}, {b}); *)" for x, (a, b) in case.ranges.items())
    steps = (f"t{number} = {spell(*step, dot)};" for number, step in enumerate(case.steps))
    return "\n".join(
        [
            "" if is_single else "#open <lustrec_math>",
            f"node top({', '.join(case.ranges)} : {kind}) returns (y : {kind})",
            f"var {', '.join(f't{number}' for number in range(len(case.steps)))} : {kind};",
            *["let", *ranges, *steps, f"y = t{len(case.steps) - 1};", "tel"],
        ]
    )


def gappa(case: Benchmark, is_single: bool) -> float:
    """Its bound on the formula as written. Each division has the hint that it cannot do without."""
    lines = [f"@rnd = float<ieee_{32 if is_single else 64}, ne>;"]
    lines += [f"{x} = rnd({x}_);" for x in case.ranges]
    hints = []
    for number, (operator, operands) in enumerate(case.steps):
        real = [it.replace("t", "r") for it in operands]
        rounded = [f"rnd({it})" if NUMBER.fullmatch(it) else it for it in operands]
        texts = (re.sub(r"fabs\((.*)\)", r"|\1|", spell(operator, it)) for it in (real, rounded))
        lines += [f"r{number} = {next(texts)};", f"t{number} = rnd({next(texts)});"]
        if operator == "/" and real != rounded:
            (a, b), (c, d) = ([f"({it})" for it in pair] for pair in (rounded, real))
            hints.append(
                f"{a}/{b} - {c}/{d} -> (({a} - {c}) - ({c}/{d})*({b} - {d}))/{b} "
                f"{{ {b} <> 0, {d} <> 0 }};"
            )
    box = " /\\ ".join(f"{x} in [{low}, {high}]" for x, (low, high) in case.ranges.items())
    last = len(case.steps) - 1
    script = "\n".join([*lines, f"{{ {box} -> |t{last} - r{last}| in ? }}", *hints])
    try:
        done = subprocess.run(
            ["gappa"], input=script, capture_output=True, text=True, timeout=GAPPA_SECONDS
        )
    except subprocess.TimeoutExpired:
        return math.inf
    bound = re.search(r"\| in \[.*\{([^,]+),[^{]*\]", done.stderr + done.stdout)
    return float(bound[1]) if bound else math.inf


def bounds(davit: Path, cases: list[Benchmark], flags: list[str], scratch: Path) -> None:
    table("Benchmark", "Gappa", "As written", "Rewritten", "Cut", "Time (ms)")
    against_gappa, cuts = [], []
    for case in cases:
        # Heptagon has no square root.
        is_single = case.is_single and all(not it.isalpha() for it, _ in case.steps)
        source = scratch / ("top.ept" if is_single else "top.lus")
        source.write_text(node(case, is_single))
        report = scratch / "report.json"
        command: Command = [
            davit,
            "-w",
            "-c",
            "-faccuracy",
            *flags,
            "--accuracy-report",
            report,
            source,
        ]
        seconds = cost([command], scratch, 1)[0]
        (found,) = json.loads(report.read_text())
        theirs = gappa(case, is_single) if shutil.which("gappa") else math.inf
        written, rewritten = found["written"] or math.inf, found["rewritten"] or 0.0
        if math.isfinite(written):
            # An exact result would make the mean zero, so it counts as a thousandfold gain.
            cuts.append(max(rewritten / written, 1e-3))
            against_gappa += [written / theirs] if math.isfinite(theirs) else []
        figures = (f"{it:.2e}" if math.isfinite(it) else "none" for it in (theirs, written))
        cut = f"{1 - cuts[-1]:.0%}" if math.isfinite(written) else ""
        row(case.name, *figures, f"{rewritten:.2e}", cut, f"{1e3 * seconds:.0f}")
    print(
        f"\nOn {len(cuts)} of {len(cases)}, the cut is {1 - statistics.geometric_mean(cuts):.1%}."
    )
    if against_gappa:
        mean = statistics.geometric_mean(against_gappa)
        print(f"On {len(against_gappa)}, the bound as written is {mean:.2f} times Gappa's.")


def large_node(shape: str, count: int) -> str:
    """Each equation smooths the one before, through a delay in every one or in none."""
    equations = []
    for k in range(1, count + 1):
        before = f"(0.0 -> pre x{k})" if shape == "Filters" else f"x{max(k - 2, 0)}"
        equations.append(f"x{k} = 0.3 * x{k - 1} + 0.6 * {before} + 0.01 * u * u - 0.0{k};")
    names = ", ".join(f"x{k}" for k in range(1, count + 1))
    is_outputs = shape == "Outputs"
    return "\n".join(
        [
            f"node top(x0, u : real) returns ({f'{names}, ' if is_outputs else ''}y : real)",
            "" if is_outputs else f"var {names} : real;",
            "let (*! /salsa/ranges/x0/: (1.0, 2.0); /salsa/ranges/u/: (-3.0, 3.0); *)",
            *[*equations, f"y = x{count};", "tel"],
        ]
    )


def scaling(davit: Path, scratch: Path) -> None:
    table("Node", "100 equations (s)", "1,000", "Growth")
    for shape in "Chain", "Outputs", "Filters":
        times = []
        for count in 100, 1000:
            (scratch / "large.lus").write_text(large_node(shape, count))
            times.append(cost([[davit, "-c", "-faccuracy", "large.lus"]], scratch, 1)[0])
        row(shape, *(f"{it:.2f}" for it in times), f"{times[1] / times[0]:.1f}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, help="FPBench's `benchmarks`")
    parser.add_argument("--davit", type=Path, default=ROOT / "target/release/davit")
    parser.add_argument("--march", help="as for davit; x86-64-v3 has a fused multiply-add")
    arguments = parser.parse_args()
    flags = [f"-march={arguments.march}"] if arguments.march else []
    with tempfile.TemporaryDirectory() as scratch:
        if arguments.folder:
            cases = list(benchmarks(arguments.folder))
            bounds(arguments.davit.resolve(), cases, flags, Path(scratch))
        else:
            scaling(arguments.davit.resolve(), Path(scratch))
    return 0


if __name__ == "__main__":
    sys.exit(main())
