#!/usr/bin/env python3
"""Time davit beside the other ways to run Python that are installed, and check that they agree.

Exits with 1 if davit cannot compile a program or prints something other than CPython does.
"""

import argparse
import itertools
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
START_UP_RUNS = 100

Command = Sequence[str | Path]


@dataclass
class Tool:
    """A way to run Python. `prepare` compiles a source in its folder and returns what to run."""

    name: str
    prepare: Callable[[Path], Command]


@dataclass
class Run:
    output: bytes
    cpu_seconds: float
    peak_kib: int


@dataclass
class Result:
    compile_seconds: float
    best: Run


def execute(command: Command, folder: Path) -> bytes:
    done = subprocess.run(
        command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, check=True
    )
    return done.stdout


def interpreter(name: str, program: str) -> Tool:
    return Tool(name, lambda source: [program, source.name])


def davit(program: str, *flags: str) -> Tool:
    def prepare(source: Path) -> Command:
        execute([program, *flags, source.name, "-o", "program"], source.parent)
        return [source.with_name("program")]

    return Tool("davit", prepare)


def mypyc(python: str) -> Tool:
    def prepare(source: Path) -> Command:
        execute([python, "-m", "mypyc", source.name], source.parent)
        # An extension module cannot be `__main__`, so its entry point is called by name.
        return [python, "-c", f"import {source.stem} as m; getattr(m, 'main', int)()"]

    return Tool("mypyc", prepare)


def find(*names: str) -> str | None:
    found = next(filter(None, map(shutil.which, names)), None)
    return found and str(Path(found).absolute())


def ask(python: str, expression: str) -> str:
    code = f"import importlib.util, platform, sys; print({expression})"
    return execute([python, "-c", code], ROOT).decode().strip()


def peers(python: str) -> list[Tool]:
    """CPython comes first, as the reference."""
    tools = [interpreter(f"CPython {ask(python, 'platform.python_version()')}", python)]
    if pypy := find("pypy3", "pypy"):
        version = ask(pypy, "'%d.%d.%d' % sys.pypy_version_info[:3]")
        tools.append(interpreter(f"PyPy {version}", pypy))
    if ask(python, "importlib.util.find_spec('mypyc') is not None") == "True":
        tools.append(mypyc(python))
    return tools


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run_once(command: Command, folder: Path) -> Run:
    # A child of this process would inherit its peak memory, so a small program starts it.
    report = folder / "peak"
    before = children_cpu_seconds()
    output = execute(["time", "--format=%M", f"--output={report}", *command], folder)
    return Run(output, children_cpu_seconds() - before, int(report.read_text()))


def measure(tool: Tool, source: Path, runs: int) -> Result | None:
    """The quickest compile and the quickest run, or None if the tool refuses or crashes."""
    compiles, each = [], []
    for _ in range(runs):
        with tempfile.TemporaryDirectory() as scratch:
            copy = Path(shutil.copy(source, scratch))
            try:
                before = children_cpu_seconds()
                command = tool.prepare(copy)
                compiles.append(children_cpu_seconds() - before)
                each.append(run_once(command, copy.parent))
            except subprocess.CalledProcessError as error:
                said = (error.stderr or error.stdout).decode(errors="replace").strip()[-300:]
                print(f"{tool.name} failed on {source.name}: {said}", file=sys.stderr)
                return None
    return Result(min(compiles), min(each, key=lambda run: run.cpu_seconds))


def print_row(*cells: str) -> None:
    print(f"{cells[0]:<16}" + "".join(f"{cell:>16}" for cell in cells[1:]), flush=True)


def compare(tools: list[Tool], sources: list[Path], runs: int) -> bool:
    """Prints each tool's speed-up over the first. Returns whether the last was always right."""
    reference, *others = tools
    ratios: dict[str, list[float]] = {tool.name: [] for tool in others}
    compile_ratios = []
    print_row("CPU time", *(tool.name for tool in tools), "davit compile", "peak memory")
    for source in sources:
        baseline = measure(reference, source, runs)
        recorded = source.with_suffix(".out")
        if not baseline or recorded.exists() and recorded.read_bytes() != baseline.best.output:
            sys.exit(f"{reference.name} does not give the expected output of {source.name}")
        cells = [f"{baseline.best.cpu_seconds:.2f} s"]
        compile_seconds = {}
        for tool in others:
            result = measure(tool, source, runs)
            if result:
                compile_seconds[tool.name] = result.compile_seconds
            if not result or result.best.output != baseline.best.output:
                cells.append("wrong output" if result else "failed")
                continue
            ratios[tool.name].append(baseline.best.cpu_seconds / result.best.cpu_seconds)
            cells.append(f"{ratios[tool.name][-1]:.1f}x")
        if result:
            cells.append(f"{result.compile_seconds:.2f} s")
            cells.append(f"{result.best.peak_kib / baseline.best.peak_kib:.0%}")
        if compile_seconds.keys() >= {"mypyc", "davit"}:
            compile_ratios.append(compile_seconds["mypyc"] / compile_seconds["davit"])
        print_row(source.stem, *cells)
    complete = [each if len(each) == len(sources) else None for each in ratios.values()]
    means = [f"{statistics.geometric_mean(each):.1f}x" if each else "-" for each in complete]
    print_row("geometric mean", "", *means)
    if compile_ratios:
        mean = statistics.geometric_mean(compile_ratios)
        print(f"davit compiles {mean:.1f}x as fast as mypyc, on {len(compile_ratios)} programs")
    return complete[-1] is not None


def describe_scaling(compiler: str, sources: list[Path]) -> None:
    """Compiles programs that import ever more copies of the sources, and call each `main`."""
    for lines in 2_000, 20_000:
        with tempfile.TemporaryDirectory() as scratch:
            folder, script, written = Path(scratch), "", 0
            for number, source in enumerate(itertools.cycle(sources)):
                if written >= lines:
                    break
                written += len(source.read_bytes().splitlines())
                shutil.copy(source, folder / f"part{number}.py")
                script += f"import part{number}\npart{number}.main()\n"
            (folder / "whole.py").write_text(script)
            before = children_cpu_seconds()
            execute([compiler, "whole.py"], folder)
            print_row(f"{written} lines", f"{children_cpu_seconds() - before:.2f} s")


def start_up_seconds(command: Command, folder: Path) -> float:
    def once() -> float:
        start = time.perf_counter()
        subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, check=True)
        return time.perf_counter() - start

    return statistics.median(once() for _ in range(START_UP_RUNS))


def describe_hello(tools: list[Tool]) -> None:
    """The last tool's executable is also described."""
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(shutil.copy(ROOT / "examples/hello.py", scratch))
        folder = source.parent
        commands = [tool.prepare(source) for tool in tools]
        print_row("Hello world", *(tool.name for tool in tools))
        print_row("start-up", *(f"{start_up_seconds(c, folder) * 1e3:.2f} ms" for c in commands))
        print_row("peak memory", *(f"{run_once(c, folder).peak_kib} KiB" for c in commands))
        program = Path(commands[-1][0])
        print_row("stripped size", "", f"{program.stat().st_size // 1024} KiB")
        libraries = execute(["ldd", program], folder).decode().splitlines()
        print("loads", *(Path(line.split()[0]).name for line in libraries))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", nargs="*", type=Path, help="default: bench/programs/*.py")
    parser.add_argument("--davit", help="default: a release build of this checkout")
    parser.add_argument("--python", help="default: python3.14, or else python3")
    parser.add_argument("--runs", type=int, default=3, help="the quickest counts (default: 3)")
    parser.add_argument("--scaling", action="store_true", help="time long compiles instead")
    arguments = parser.parse_args()
    if arguments.runs < 1:
        parser.error("--runs must be at least 1")
    if not find("time"):
        parser.error("GNU time is needed, which is Debian's package `time`")
    if not arguments.davit:
        subprocess.run(["cargo", "build", "--release", "--target-dir=target"], cwd=ROOT, check=True)
    compiler = find(arguments.davit or str(ROOT / "target/release/davit"))
    python = find(arguments.python) if arguments.python else find("python3.14", "python3")
    if not compiler or not python:
        parser.error(f"{'CPython' if compiler else 'davit'} was not found")

    # A version manager's wrapper script would count toward the interpreter's start-up.
    tools = peers(ask(python, "sys.executable"))
    sources = arguments.sources or sorted((ROOT / "bench/programs").glob("*.py"))
    if arguments.scaling:
        describe_scaling(compiler, sources)
        return 0
    agreed = compare([*tools, davit(compiler)], sources, arguments.runs)
    print()
    describe_hello([tools[0], davit(compiler, "-s")])
    return 0 if agreed else 1


if __name__ == "__main__":
    sys.exit(main())
