#!/usr/bin/env python3
"""Show how compile time and memory grow from a usual size to ten times that, for many shapes."""

import argparse
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
Shape = tuple[str, int, Callable[[int], str]]


def each(count: int, template: str, separator: str = "\n") -> str:
    """Copies of a template, in which `$` is the copy's number and `^^` that of the next."""
    copies = (template.replace("$", str(i)).replace("^^", str(i + 1)) for i in range(count))
    return separator.join(copies)


def node(count: int, equations: str) -> str:
    head = "node top(x : int; c : bool) returns (y : int)"
    return (
        f"{head}\nvar {each(count + 1, 'v$ : int;')}\nlet v0 = x;\n{equations}\ny = v{count};\ntel"
    )


def strand(globals_: str, update: str) -> str:
    body = f"output real y = i; update {{\n{update}\nstabilize; }}"
    end = "create_array { s(i) | i in 0..9 }"
    return f"#version 2.0\ninput real a = 1;\n{globals_}\nstrand s(int i) {{ {body} }}\n{end}"


def function(body: str, count: int) -> str:
    head = "export function @f(i64, i64) -> i64 {\nentry(%p, %v0):\n"
    return f"alias cell any\n{head}{body}\nreturn %v{count}\n}}"


def python_function(body: str) -> str:
    lines = "".join(f"    {line}\n" for line in body.splitlines())
    return f"def f(x):\n    v0 = x\n{lines}    return x\nprint(f(len(input())))\n"


NODE = "node f^^(x : int) returns (y : int) let y = f$(x) + (0 fby x); tel"
FIRST_NODE = "node f0(x : int) returns (y : int) let y = x; tel\n"
STATE = "state S$ do v1 = $ + (0 fby v1) until x > $ then S^^"
CLASS = "class C$:\n    def __init__(s, x): s.x = x\n    def f(s): return s.x + $\nprint(C$($).f())"
DIAMOND = (
    "%c$: i8 = slt %v$, $\nbranch %c$, t$, j$(%v$)\nt$:\n%w$ = load cell %p\n"
    "store cell %p+8, %v$\njump j$(%w$)\nj$(%v^^):"
)
LOOP = (
    "jump l$(%v$)\nl$(%i$):\n%w$ = load cell %p\n%v^^ = add %i$, %w$\n"
    "%c$: i8 = slt %v^^, $\nbranch %c$, l$(%v^^), d$\nd$:"
)

SHAPES: dict[str, Shape] = {
    "Python, functions": (
        ".py",
        200,
        lambda n: each(n, "def f$(x):\n    return [y * $ for y in range(x)]\nprint(f$(3))"),
    ),
    "Python, classes": (".py", 100, lambda n: each(n, CLASS)),
    "Python, statements of a module": (".py", 500, lambda n: "x = 1\n" + each(n, "x = x * 3 % ^^")),
    "Python, variables of a function": (
        ".py",
        200,
        lambda n: python_function(each(n, "v^^ = v$ * 3 + x") + f"\nx = [{each(n, 'v$', ', ')}]"),
    ),
    "Python, `elif` arms": (
        ".py",
        200,
        lambda n: python_function("if x < 0: x = 0\n" + each(n, "elif x == $: x = x * $")),
    ),
    "Python, loops of a function": (
        ".py",
        50,
        lambda n: python_function(each(n, "for i in range(x): x += i * $")),
    ),
    "Python, `try` statements": (
        ".py",
        100,
        lambda n: python_function(each(n, "try: x = $ // x\nexcept ZeroDivisionError: x = $")),
    ),
    "Python, yields and their loops": (
        ".py",
        100,
        lambda n: (
            f"def g(x):\n{each(n, '    yield x + $')}\n"
            + each(n, "def f$():\n    for y in g($): print(y)\nf$()")
        ),
    ),
    "Python, items of a table": (
        ".py",
        5000,
        lambda n: f"print(len({{{each(n, '$: (1.5, str, [$])', ', ')}}}))".replace("str", "'a'"),
    ),
    "Python, terms of a sum": (".py", 300, lambda n: python_function(f"x = {each(n, 'x', ' + ')}")),
    "Lustre, equations": (
        ".lus",
        2000,
        lambda n: node(n, each(n, "v^^ = if v$ > $ then 0 -> pre v^^ else v$ + x;")),
    ),
    "Lustre, nodes": (".lus", 200, lambda n: FIRST_NODE + each(n, NODE)),
    "Lustre, items of a table": (
        ".lus",
        5000,
        lambda n: f"const t = [{each(n, '$', ', ')}];\n{node(1, 'v1 = t[x];')}",
    ),
    "Lustre, ports": (
        ".lus",
        200,
        lambda n: (
            f"node top({each(n, 'x$ : int', '; ')}) returns ({each(n, 'y$ : int', '; ')})\n"
            f"let {each(n, 'y$ = x$ + (0 -> pre y$);')} tel"
        ),
    ),
    "Heptagon, states": (
        ".ept",
        100,
        lambda n: node(1, f"automaton {each(n, STATE)} state S{n} do v1 = 0 end;"),
    ),
    "Heptagon, elements of an array": (
        ".ept",
        100_000,
        lambda n: (
            f"node top(x : int^{n}) returns (y : int^{n})\n"
            f"let y = map<<{n}>> (+) (x, 1^{n} fby y) tel"
        ),
    ),
    "Heptagon, calls that are `inlined`": (
        ".ept",
        200,
        lambda n: FIRST_NODE + each(1, NODE) + "\n" + node(n, each(n, "v^^ = inlined f1(v$);")),
    ),
    "Diderot, statements": (
        ".diderot",
        500,
        lambda n: strand("", each(n, "if (y > $) y = y * a + $; else y -= a;")),
    ),
    "Diderot, globals": (
        ".diderot",
        200,
        lambda n: strand(each(n, "input real g$ = $; real h$ = g$ * a;"), each(n, "y += h$;")),
    ),
    "Diderot, probes": (
        ".diderot",
        20,
        lambda n: strand(
            "input image(2)[] I; field#2(2)[] F = bspln3 ⊛ I;", each(n, "y += |∇F([y, $])|;")
        ),
    ),
    "Diderot, items of a table": (
        ".diderot",
        400,
        lambda n: strand(f"real[] t = {{{each(n, '$.5', ', ')}}};", "y = t[i];"),
    ),
    "IR, branches": (".ir", 500, lambda n: function(each(n, DIAMOND), n)),
    "IR, loops": (".ir", 100, lambda n: function(each(n, LOOP), n)),
}


def measure(davit: Path, source: Path) -> tuple[float, float]:
    """CPU seconds and MiB at the peak."""
    child = subprocess.Popen([davit, "-c", "-w", source, "-o", os.devnull])
    _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        sys.exit(f"davit failed on {source.name}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="?", default="", help="take the shapes that have these")
    parser.add_argument("--davit", type=Path, default=ROOT / "target/release/davit")
    options = parser.parse_args()
    print("| Shape | Count | Seconds | At ten times | Growth | MiB | At ten times |")
    print("| --- " * 7 + "|")
    with tempfile.TemporaryDirectory() as folder:
        for name, (suffix, count, write) in SHAPES.items():
            if options.words in name:
                source, results = Path(folder, f"shape{suffix}"), []
                for size in count, 10 * count:
                    source.write_text(write(size) + "\n", encoding="utf-8")
                    results.append(measure(options.davit, source))
                (short, small), (long, large) = results
                times = f"{short:.3f} | {long:.2f} | {long / short:.1f}"
                print(f"| {name} | {count:,} | {times} | {small:.0f} | {large:.0f} |", flush=True)


if __name__ == "__main__":
    main()
