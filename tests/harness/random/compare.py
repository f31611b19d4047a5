"""Checks that CPython, -O0 and -O2 agree on random programs: compare.py DAVIT FIRST_SEED COUNT."""

import subprocess
import sys
import tempfile
from pathlib import Path

from programs import program


def outcome(command):
    finished = subprocess.run(command, capture_output=True, timeout=120, check=False)
    return finished.returncode, finished.stdout


def main(davit, first, count, program=program, python=(sys.executable,)):
    failures = 0
    with tempfile.TemporaryDirectory() as folder:
        for seed in range(int(first), int(first) + int(count)):
            path = Path(folder, f"seed_{seed}.py")
            path.write_text(program(seed), encoding="utf-8")
            expected = outcome([*python, "-X", "utf8", path])
            assert expected[0] == 0, f"CPython cannot run seed {seed}"
            for level in "-O0", "-O2":
                if outcome([davit, "run", "-w", level, path]) != expected:
                    print(f"seed {seed} differs from CPython at {level}", flush=True)
                    failures += 1
    print(f"{count} random programs, {failures} differences")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
