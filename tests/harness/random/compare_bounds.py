"""Checks the accuracy report against exact arithmetic: compare_bounds.py DAVIT FIRST COUNT.

Nodes of random formulas, and those in tests/accuracy/cases, are run at corners and at random points,
as written and rewritten. No error may pass its bound, and each new formula must equal the old.
"""

import csv
import json
import math
import platform
import random
import re
import struct
import subprocess
import sys
import tempfile
from fractions import Fraction
from pathlib import Path

CASES = Path(__file__).resolve().parents[2] / "accuracy/cases"
POINTS = 200
OUTPUTS = 12
RANGES = "0.75,1.25 -1.0,1.0 0.0,1.0 2.0,3.0 -15.0,-4.5 0.001,1000.0 100.0,101.0 0.1,0.3".split()
# These reach subnormal numbers, or in products overflow.
EXTREME_RANGES = {
    "lus": "1.0e-163,1.0e-155 0.0,1.0e-310 1.0e+150,1.0e+155".split(),
    "ept": "1.0e-24,1.0e-18 0.0,1.0e-40 1.0e+17,1.0e+20".split(),
}
LITERALS = "1.0 2.0 0.5 0.1 3.7 0.25 100.0 1.0e-3 7.0 0.333".split()
FORMS = [*["({0} + {1})", "({0} - {1})", "({0} * {1})"] * 4, "({0} / {1})", "({0} * {0})"]
FORMS += ["({0} / (1.0 + {1} * {1}))", "({0} * {1} - {0} * {2})", "(- {0})"]
FORMS += ["(if {0} < {1} then {0} else {1})", "(if {0} > 0.5 then {1} / {0} else {2})"]
LUSTRE_FORMS = ["sqrt({0})", "fabs({0})", "(sqrt({0} * {0} + 1.0) - fabs({0}))", "sqrt(fabs({0}))"]
ROOT_BITS = 2400


def random_node(seed):
    rng, suffix = random.Random(seed), "ept" if seed % 3 == 2 else "lus"
    forms = FORMS + (LUSTRE_FORMS if suffix == "lus" else [])
    inputs, equations = ["a", "b", "c", "d"], []

    def formula(depth, names):
        if depth == 0 or rng.random() < 0.1:
            return rng.choice(names if rng.random() < 0.75 else LITERALS)
        return rng.choice(forms).format(*(formula(depth - 1, names) for _ in range(3)))

    for number in range(OUTPUTS):
        names = rng.sample(inputs + [f"y{it}" for it in range(number)][-1:], rng.randint(1, 3))
        state = f"(0.0 -> pre y{number})"
        feedback = rng.choice(["", "", "", f" + 0.75 * {state}", f" * 0.1 - {state} / 1.1"])
        equations.append(f"y{number} = {formula(rng.randint(2, 3), names)}{feedback};")
    body = "\n".join(equations)
    ranges = [*rng.choices(RANGES, k=3), rng.choice(RANGES + EXTREME_RANGES[suffix] * 3)]
    outputs = ", ".join(f"y{number}" for number in range(OUTPUTS))
    lines = [
        "#open <lustrec_math>" if suffix == "lus" else "",
        f"node top({', '.join(inputs)} : real) returns ({outputs} : real)\nlet",
        *(f"(*! /salsa/ranges/{x}/: ({it}); *)" for x, it in zip(inputs, ranges, strict=True)),
        body if suffix == "lus" else re.sub(r"(?<= |\()([-+*/<>]) ", r"\1. ", body),
        "tel\n",
    ]
    return suffix, "\n".join(lines)


def sqrt(value):
    return Fraction(math.isqrt(math.floor(max(value, 0) * 4**ROOT_BITS)), 2**ROOT_BITS)


def python(text):
    """A formula as code on fractions. `if c then a else b` is `(c and [a] or [b])[0]`."""
    text = re.sub(r"([-+*/<>=])\. ", r"\1 ", text)
    text = re.sub(r"0\.0 -> (\(?)pre ", r"\1pre_", text)
    text = re.sub(r"\b\d+\.\d+(e[-+]\d+)?", r"Fraction('\g<0>')", text)
    closers, words = [], []
    for word in re.split(r"(\(if |\(|\)| then | else )", f"({text})"):
        if word in ("(", "(if "):
            closers.append(")" if word == "(" else "])[0]")
        spelling = {"(if ": "(", " then ": " and [", " else ": "] or ["}
        words.append(closers.pop() if word == ")" else spelling.get(word, word))
    return compile("".join(words), "formula", "eval")


def evaluate(code, values):
    functions = {"sqrt": sqrt, "fabs": abs, "fma": lambda a, b, c: a * b + c, "Fraction": Fraction}
    try:
        return eval(code, functions, values)
    except (ZeroDivisionError, TypeError):
        return None


class Node:
    """A node, with a trace of its inputs."""

    checked = 0

    def __init__(self, path, seed):
        self.path, text, rng = path, path.read_text(), random.Random(seed)
        self.inputs = re.findall(r"\w+", re.search(r"top\((.*?):", text)[1])
        found = re.findall(r"ranges/(\w+)/: \((.*?),(.*?)\)", text)
        ranges = {name: (float(low), float(high)) for name, low, high in found}
        self.equations = [(x, python(it)) for x, it in re.findall(r"(?m)^ *(\w+) = (.*);", text)]
        self.trace, self.points = "", []
        for instant in range(POINTS):
            values = {}
            for name in self.inputs:
                low, high = ranges.get(name, (-1.0, 1.0))
                near = (high - low) * rng.random() ** rng.choice([1, 8])
                inset = 0.0 if instant < POINTS // 8 else near
                values[name] = self.round(rng.choice([low + inset, high - inset]))
            self.trace += " ".join(repr(float(values[it])) for it in self.inputs) + "\n"
            self.points.append(values)

    def round(self, value):
        form = "f" if self.path.suffix == ".ept" else "d"
        return (
            Fraction(struct.unpack(form, struct.pack(form, value))[0])
            if math.isfinite(value)
            else None
        )

    def reals(self, outputs):
        """The real value of each variable at each instant, from the state that the run had."""
        stored = {name: Fraction(0) for name, _ in self.equations}
        for inputs, computed in zip(self.points, outputs, strict=True):
            values = inputs | {f"pre_{name}": value for name, value in stored.items()}
            for name, code in self.equations:
                values[name] = evaluate(code, values)
                stored[name] = computed[name] if name in computed else self.round(values[name])
            yield values

    def faults(self, davit, flags, report):
        """Runs it, and yields what is wrong. The report is left in its file."""
        command = [davit, "run", "-w", "--node=top", "--accuracy-report", report, *flags, self.path]
        done = subprocess.run(command, input=self.trace, capture_output=True, text=True)
        if done.returncode != 0 or "outside its range" in done.stderr:
            yield f"it does not run: {done.stderr[-500:]}"
            return
        entries = json.loads(report.read_text())
        rows = [zip(entries, line.split(), strict=True) for line in done.stdout.splitlines()]
        outputs = [{entry["output"]: self.round(float(it)) for entry, it in row} for row in rows]
        reals = list(self.reals(outputs))
        for entry in entries:
            name, bound = entry["output"], entry["rewritten"]
            if bound is None or "unstable_line" in entry:
                continue
            Node.checked += 1
            if bound > entry["written"]:
                yield f"`{name}` has got worse"
            pairs = [(got[name], real[name]) for got, real in zip(outputs, reals, strict=True)]
            error = max((abs(got - real) for got, real in pairs if real is not None), default=0)
            if error > Fraction(bound) + Fraction(1, 2 ** (ROOT_BITS // 2)):
                yield f"`{name}` has an error of {float(error)}, above its bound of {bound}"
            code = python(entry["formula"])
            for values in reals[:: POINTS // 5]:
                new, old = evaluate(code, values), values[name]
                if None not in (new, old) and abs(new - old) > Fraction(1, 2 ** (ROOT_BITS // 2)):
                    yield f"`{name}` is not equal to {entry['formula']}"


def missed_targets(name, report):
    """The cases come with the bound that Gappa proves for a good rewriting."""
    lines = [it for it in (CASES / "bounds.tsv").read_text().splitlines() if it[0] != "#"]
    entries = {entry["output"]: entry for entry in json.loads(report.read_text())}
    for row in (row for row in csv.DictReader(lines, delimiter="\t") if row["node"] == name):
        entry, target = entries[row["output"]], row["gappa_rewritten"]
        if target == "none":
            is_met = entry["written"] is None and entry["rewritten"] is None
        else:
            is_met = entry["rewritten"] <= 1.5 * float(target)
        yield from [] if is_met else [f"`{row['output']}` misses {target}: {entry}"]


def main(davit, first, count):
    failures = 0
    with tempfile.TemporaryDirectory() as folder:
        report, paths = Path(folder, "report.json"), sorted(CASES.glob("*.lus"))
        for seed in range(int(first), int(first) + int(count)):
            suffix, text = random_node(seed)
            paths.append(Path(folder, f"seed_{seed}.{suffix}"))
            paths[-1].write_text(text)
        # `davit run` fuses multiplications where this machine can.
        baseline = ["-march=x86-64-v2"] if platform.machine() == "x86_64" else []
        for path in paths:
            node = Node(path, path.name)
            for flags in [], ["-faccuracy", "-O0"], ["-faccuracy", *baseline]:
                faults = list(node.faults(davit, flags, report))
                faults += missed_targets(path.stem, report) if flags else []
                failures += len(faults)
                for fault in faults:
                    print(f"{path.name} {' '.join(flags)}: {fault}", flush=True)
    print(f"{Node.checked} bounds at {POINTS} points each, {failures} faults")
    return 1 if failures or Node.checked < 3 * len(paths) else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
