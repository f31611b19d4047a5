"""Write the tables from the running interpreter, which must be CPython 3.14."""

import sys
import textwrap
import unicodedata
from collections.abc import Callable, Iterable
from contextlib import redirect_stdout
from itertools import groupby
from pathlib import Path
from typing import Literal

CODE_POINTS = range(sys.maxunicode + 1)


def is_case_ignorable(char: str) -> bool:
    """The rule for a final sigma looks through exactly these characters."""
    return f"A{char}Σ".lower()[-1] != f"{char}Σ".lower()[-1]


# In the order of the flags in mod.rs.
CLASSES: list[Callable[[str], bool]] = [
    str.isalpha,
    str.isdecimal,
    str.isdigit,
    str.isnumeric,
    str.isprintable,
    str.islower,
    str.isupper,
    lambda char: char.istitle() and not char.isupper(),
    is_case_ignorable,
    str.isidentifier,
    lambda char: f"a{char}".isidentifier(),
]


def print_table(name: str, item_type: str, items: Iterable[str]) -> None:
    print(f"\n#[rustfmt::skip]\npub const {name}: &[{item_type}] = &[")
    print(textwrap.indent(textwrap.fill(" ".join(f"{item}," for item in items), 96), "    "))
    print("];")


def print_classes() -> None:
    runs = []
    previous = None
    for code in CODE_POINTS:
        flags = sum(test(chr(code)) << bit for bit, test in enumerate(CLASSES))
        if flags != previous:
            runs.append(hex(code << len(CLASSES) | flags))
        previous = flags
    print_table("CLASS_RUNS", "u32", runs)


def print_mapping(name: str, convert: Callable[[str], str], default: Callable[[str], str]) -> None:
    """Print the conversions that differ from the default."""
    shifts: list[tuple[int, int, int, int]] = []
    expansions = []
    for code in CODE_POINTS:
        result = convert(chr(code))
        if result == default(chr(code)):
            continue
        if len(result) > 1:
            codes = ",".join(hex(ord(char)) for char in result.ljust(3, "\0"))
            expansions.append(f"({code:#x},[{codes}])")
            continue
        delta = ord(result) - code
        if shifts:
            first, last, step, last_delta = shifts[-1]
            if delta == last_delta and code - last in ((1, 2) if first == last else (step,)):
                shifts[-1] = (first, code, code - last, delta)
                continue
        shifts.append((code, code, 1, delta))
    rows = (f"({first:#x},{last:#x},{step},{delta})" for first, last, step, delta in shifts)
    print_table(f"{name}_SHIFTS", "Shift", rows)
    print_table(f"{name}_EXPANSIONS", "Expansion", expansions)


def print_property(name: str, look_up: Callable[[str], object]) -> None:
    """Each run is its first code point above a byte that indexes the names."""
    names = [str(look_up(chr(sys.maxunicode)))]
    runs = []
    for value, codes in groupby(CODE_POINTS, lambda code: str(look_up(chr(code)))):
        names += [] if value in names else [value]
        runs.append(hex(next(codes) << 8 | names.index(value)))
    print_table(f"{name}_NAMES", "&str", (f'"{value}"' for value in names))
    print_table(f"{name}_RUNS", "u32", runs)


def print_numbers() -> None:
    """Each run is its first and last code points and the first's value, which counts up."""
    runs: list[tuple[int, int, float]] = []
    for code in CODE_POINTS:
        if (value := unicodedata.numeric(chr(code), None)) is None:
            continue
        if runs and runs[-1][1] == code - 1 and runs[-1][2] + (code - runs[-1][0]) == value:
            runs[-1] = (runs[-1][0], code, runs[-1][2])
        else:
            runs.append((code, code, value))
    rows = (f"({first:#x},{last:#x},{value})" for first, last, value in runs)
    print_table("NUMBER_RUNS", "(u32, u32, f64)", rows)


def decomposition_kind(char: str) -> str:
    """A tag such as `<font>`, `canonical`, or nothing."""
    first = unicodedata.decomposition(char).partition(" ")[0]
    return "canonical" if first[:1].isalnum() else first


def print_steps() -> None:
    """The decompositions that stop short of the normal form."""
    rows = []
    for code in CODE_POINTS:
        parts = [int(it, 16) for it in unicodedata.decomposition(chr(code)).split() if it[0] != "<"]
        form: Literal["NFD", "NFKD"] = "NFKD" if "<" in decomposition_kind(chr(code)) else "NFD"
        if parts and "".join(map(chr, parts)) != unicodedata.normalize(form, chr(code)):
            rows.append(f"({code:#x},&[{','.join(map(hex, parts))}])")
    print_table("STEPS", "(u32, &[u32])", rows)


ORIGIN = f"of Unicode {unicodedata.unidata_version}, as written by `generate.py`."
FOLDER = Path(__file__).parent

with (FOLDER / "classes.rs").open("w") as file, redirect_stdout(file):
    print("//! The character classes", ORIGIN)
    print_classes()

with (FOLDER / "cases.rs").open("w") as file, redirect_stdout(file):
    print("//! The case mappings", ORIGIN)
    print("\nuse super::{Expansion, Shift};")
    print_mapping("LOWER", str.lower, str)
    print_mapping("UPPER", str.upper, str)
    print_mapping("TITLE", str.title, str.upper)
    print_mapping("FOLD", str.casefold, str.lower)

with (FOLDER / "categories.rs").open("w") as file, redirect_stdout(file):
    print("//! The general categories", ORIGIN)
    print_property("CATEGORY", unicodedata.category)

with (FOLDER / "properties.rs").open("w") as file, redirect_stdout(file):
    print("//! The other properties", ORIGIN)
    print(f'\npub const VERSION: &str = "{unicodedata.unidata_version}";')
    print_property("DIRECTION", unicodedata.bidirectional)
    print_property("WIDTH", unicodedata.east_asian_width)
    print_property("MIRRORED", unicodedata.mirrored)
    print_numbers()

with (FOLDER / "decompositions.rs").open("w") as file, redirect_stdout(file):
    print("//! The decompositions", ORIGIN)
    print_property("KIND", decomposition_kind)
    print_steps()
