#!/usr/bin/env python3
"""Time `davit.image` beside OpenCV and DIPlib, and check that their results agree.

The Python that is given must have opencv-python-headless and diplib. Exits with 1 on a difference.
"""

import argparse
import os
import random
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

PROGRAMS = Path(__file__).resolve().parent / "programs" / "image"
SIZES = {"small": (640, 480), "large": (3840, 2160)}
OPERATOR_GROUPS = ["pointwise", "neighbourhoods", "measures"]
SECTIONS = ["pipelines", "operators", "deep-operators", "reconstruction"]
# OpenCV rounds these in its own way, so a pixel may differ by one.
ROUNDED = ("div", "box", "ragged")

Rows = list[bytes]


def scene(width: int, height: int, seed: int) -> Rows:
    """Noisy patches of 7 by 7 pixels, none of them black."""
    rng, rows = random.Random(seed), []
    low_bits = bytes(byte % 16 for byte in range(256))
    for _ in range(0, height, 7):
        levels = b"".join(bytes([rng.randrange(1, 240)]) * 7 for _ in range(0, width, 7))[:width]
        for _ in range(7):
            noise = rng.randbytes(width).translate(low_bits)
            rows.append((int.from_bytes(levels) + int.from_bytes(noise)).to_bytes(width))
    return rows[:height]


def mapped(rows: Rows, level: Callable[[int], int]) -> Rows:
    table = bytes(map(level, range(256)))
    return [row.translate(table) for row in rows]


def serpentine(width: int, height: int, is_upright: bool) -> Rows:
    """One path, a pixel wide, that goes to and fro over the whole image."""
    length, turns = (height, width) if is_upright else (width, height)
    gap = bytes(length - 1)
    lines = [
        [b"\xff" * length, gap + b"\xff", b"\xff" * length, b"\xff" + gap][at % 4]
        for at in range(turns)
    ]
    return [bytes(row) for row in zip(*lines, strict=True)] if is_upright else lines


def reconstructions(width: int, height: int) -> Iterator[tuple[str, str, Rows, Rows]]:
    """Gives a name, the group that runs it, a marker and a mask."""
    frame = scene(width, height, 1)
    yield "h-domes", "loop", mapped(frame, lambda level: max(level - 40, 0)), frame
    seeds = mapped(frame, lambda level: 255 * (level > 250))
    region = mapped(frame, lambda level: 255 * (level > 94))
    yield "flood", "loop", seeds, region
    yield "flood, counting steps", "counted", seeds, region
    corner = [b"\xff" + bytes(width - 1)] + [bytes(width)] * (height - 1)
    yield "serpentine of rows", "loop", corner, serpentine(width, height, False)
    yield "serpentine of columns", "loop", corner, serpentine(width, height, True)


@dataclass
class Bench:
    folder: Path
    python: str
    seconds: float
    differences: int = 0

    def save(self, images: list[Rows], is_deep: bool = False) -> None:
        for name, rows in zip("ab", images, strict=True):
            data = b"".join(rows)
            if is_deep:
                narrow, wide = data, bytearray(2 * len(data))
                wide[::2] = wide[1::2] = narrow
                data = bytes(wide)
            header = f"P5 {len(rows[0])} {len(rows)} {65535 if is_deep else 255}\n"
            (self.folder / f"{name}.pgm").write_bytes(header.encode() + data)

    def run(self, program: list[str], group: str, threads: int) -> dict[str, tuple[float, int]]:
        command = [*program, group, "a.pgm", "b.pgm", str(self.seconds)]
        settings = {**os.environ, "DAVIT_THREADS": str(threads)}
        output = subprocess.check_output(command, cwd=self.folder, env=settings, text=True)
        fields = (line.split(",") for line in output.splitlines())
        return {name: (float(seconds), int(check)) for name, seconds, check in fields}

    def compare(self, group: str, pixels: int, label: str = "") -> list[float]:
        """Prints a line for each case, and gives how many times as fast davit is."""
        ours = self.run(["./program"], group, 1)
        theirs = self.run([self.python, str(PROGRAMS / "with_peers.py")], group, 1)
        split = self.run(["./program"], group, 2) if group == "pipelines" else {}
        for name, (seconds, check) in ours.items():
            peer, expected = theirs[name]
            line = f"  {label or name:24}{seconds * 1e6:10.1f} us{peer * 1e6:11.1f} us{peer / seconds:7.2f}x"
            if split:
                line += f"   two threads {seconds / split[name][0]:.2f}x"
            if abs(check - expected) > (pixels if name.startswith(ROUNDED) else 0):
                line += f"   DIFFERS: {check} against {expected}"
                self.differences += 1
            print(line, flush=True)
        return [theirs[name][0] / seconds for name, (seconds, _) in ours.items()]

    def section(self, name: str, width: int, height: int) -> None:
        print(f"{name} at {width}x{height}: davit, the peer, and their ratio")
        if name == "reconstruction":
            for label, group, marker, mask in reconstructions(width, height):
                self.save([marker, mask])
                self.compare(group, 0, label)
            return
        self.save([scene(width, height, seed) for seed in (1, 2)], name == "deep-operators")
        groups = [name] if name == "pipelines" else OPERATOR_GROUPS
        ratios = [ratio for group in groups for ratio in self.compare(group, width * height)]
        print(
            f"  geometric mean {statistics.geometric_mean(ratios):.2f}x, least {min(ratios):.2f}x"
        )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--davit", default="davit")
    parser.add_argument("--python", default=sys.executable)
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=list(SIZES))
    parser.add_argument("--sections", nargs="+", choices=SECTIONS, default=SECTIONS)
    parser.add_argument("--seconds", type=float, default=0.1, help="for each case (default: 0.1)")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        source, program = PROGRAMS / "with_davit.py", Path(folder, "program")
        subprocess.run([args.davit, source, "-o", program], check=True)
        bench = Bench(Path(folder), args.python, args.seconds)
        for section in args.sections:
            for size in args.sizes:
                bench.section(section, *SIZES[size])
    return 1 if bench.differences else 0


if __name__ == "__main__":
    sys.exit(main())
