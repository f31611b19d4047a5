"""Checks that optimisation changes no trace of a random node: compare_nodes.py DAVIT FIRST COUNT."""

import subprocess
import sys
import tempfile
from pathlib import Path

from nodes import program

# The seeds take turns, after -O2 itself, at each stage alone.
PARTIAL = [["-O0", "-fminimize"], ["-O0", "-fflatten"], ["-fno-flatten"]]


def trace(davit, flags, path, inputs):
    command = [davit, "run", "-w", "--node=top", *flags, path]
    done = subprocess.run(command, input=inputs, capture_output=True, text=True, timeout=120)
    return done.returncode, done.stdout, done.stderr


def main(davit, first, count):
    failures = 0
    with tempfile.TemporaryDirectory() as folder:
        for seed in range(int(first), int(first) + int(count)):
            suffix, text, inputs = program(seed)
            path = Path(folder, f"seed_{seed}.{suffix}")
            path.write_text(text, encoding="utf-8")
            expected = trace(davit, ["-O0"], path, inputs)
            if expected[0] != 0 or expected[1].count("\n") != inputs.count("\n"):
                print(f"seed {seed} does not run: {expected[2][:500]}", flush=True)
                failures += 1
            for flags in ["-O2"], PARTIAL[seed % len(PARTIAL)]:
                if trace(davit, flags, path, inputs) != expected:
                    print(f"seed {seed} differs from -O0 at {' '.join(flags)}", flush=True)
                    failures += 1
    print(f"{count} random nodes, {failures} differences")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
