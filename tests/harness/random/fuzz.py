"""Feeds mutated files to davit's parsers, which must accept or refuse each, quickly and in 2 GB.

Programs are only compiled. NRRD files and traces are read by fixed programs from the tests. The seeds
are the tests' own files, and a mutant that is accepted may be mutated again.
"""

import argparse
import gzip
import os
import re
import resource
import select
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from pathlib import Path
from random import Random

import grammars
import nodes
import programs
from mutations import Mutator, reduce

TESTS = Path(__file__).resolve().parents[2]
MEMORY_BYTES = 2_000_000_000
CPU_SECONDS = 10
LARGEST_SEED_BYTES = 30_000
# A program's faults are diagnostics. The driver's own errors are those of the code generator.
CRASH = re.compile(
    r"panicked at .*\n.{,40}|internal error|overflowed its stack|out of memory"
    r"|davit: error: (?!the program has more than).{,40}"
)


def read(path):
    return path.read_bytes().decode(errors="surrogateescape")


def encode(text):
    return text.encode(errors="surrogateescape")


def without_names(message):
    return " " + " ".join(re.findall(r"(?<!\S)[a-z]+\b", message[1]))


def run(command, folder):
    """Returns "accepted", "refused", or else the kind of fault; and standard error."""
    quiet = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL}
    with tempfile.TemporaryFile() as errors:
        child = subprocess.Popen(command, cwd=folder, stderr=errors, **quiet)
        resource.prlimit(child.pid, resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
        # `wait` with a timeout would poll, and sleep for longer than most runs take.
        with open(os.pidfd_open(child.pid), "rb", buffering=0) as process:
            if not select.select([process], [], [], 30 * CPU_SECONDS)[0]:
                child.kill()
                child.wait()
                return "waits for ever", ""
        child.wait()
        errors.seek(0)
        said = errors.read(100_000).decode(errors="replace")
    if child.returncode == -9:
        return f"takes over {CPU_SECONDS} s", said
    crash = CRASH.search(said)
    if child.returncode not in (0, 1) or (crash and not re.search("^error", said, re.MULTILINE)):
        return re.sub(
            r"\n(.*)", without_names, crash[0]
        ) if crash else f"ends with status {child.returncode}", said
    return "refused" if child.returncode else "accepted", said


@dataclass
class Seed:
    text: str
    # What is run on it, less the options that vary and the file's name, and in which folder.
    command: list
    folder: Path


class Target:
    def __init__(self, davit, scratch, grammar, suffix, options=()):
        self.davit, self.scratch, self.grammar, self.options = davit, scratch, grammar, options
        self.input = scratch / f"input{suffix}"

    def files(self, folder, suffix=None):
        found = sorted(folder.rglob(f"*{suffix or self.input.suffix}"))
        return [it for it in found if it.is_file() and 0 < it.stat().st_size < LARGEST_SEED_BYTES]

    def mutate(self, random, text, donor):
        return Mutator(random, self.grammar, text, donor).mutant()

    def flags(self, random, text):
        return [option for option in self.options if random.random() < 0.15]

    def run(self, seed, flags):
        self.input.write_bytes(encode(seed.text))
        return run([*seed.command[:1], *flags, *seed.command[1:], self.input], seed.folder)

    def build(self, name, source, *flags):
        subprocess.run([self.davit, "-w", *flags, source, "-o", self.scratch / name], check=True)
        return self.scratch / name


class Programs(Target):
    def seeds(self, folder):
        texts = [(read(path), path.parent) for path in self.files(folder)]
        texts += [(text, folder) for text in self.generated()] if folder == TESTS else []
        command = [self.davit, "-c", "-w", "-o", self.scratch / "output.o", "-I"]
        return [Seed(re.sub(self.grammar.comment, "", it), [*command, at], at) for it, at in texts]

    def generated(self):
        if self.input.suffix == ".py":
            return map(programs.program, range(10))
        if self.input.suffix == ".ir":
            sources = self.files(TESTS / "dataflow/lowering", ".ept")
            sources += self.files(TESTS / "diderot/language", ".diderot")
            dump = [self.davit, "-w", "-c", "-o", self.scratch / "output.o", "-fdump-ir=input"]
            return [subprocess.check_output([*dump, it], encoding="utf-8") for it in sources]
        drawn = map(nodes.program, range(20))
        return [text for suffix, text, _ in drawn if self.input.suffix == f".{suffix}"]

    def flags(self, random, text):
        flags = super().flags(random, text)
        names = re.findall(r"^ *node (\w+)", text, re.MULTILINE)
        if names and self.input.suffix in (".lus", ".ept") and random.random() < 0.3:
            return [it for it in flags if not it.startswith("--header")] + [f"--node={names[-1]}"]
        return flags


class Traces(Target):
    SIMULATED = {
        "tests/dataflow/simulator/flattened_ports.ept": "top",
        "tests/dataflow/cases/state_space_arrays.lus": "top",
        "tests/accuracy/leaving.lus": "top",
    }

    def seeds(self, folder):
        seeds = []
        for name, node in self.SIMULATED.items() if folder == TESTS else []:
            source = TESTS.parent / name
            command = [self.build(source.stem, source, f"--node={node}")]
            rows = [it.split() for it in read(source.with_suffix(".in")).splitlines()[:8]]
            usage = subprocess.check_output([*command, "--help"], encoding="utf-8")
            titles = re.findall(r"(?m)^  (\S+)", usage.split("Inputs")[1].split("Outputs")[0])
            seeds.append(Seed("".join(" ".join(row) + "\n" for row in rows), command, folder))
            for separator in ",;\t":
                table = [separator.join(row) + "\n" for row in [titles, *rows] if "#" not in row]
                seeds.append(Seed("".join(table), command, folder))
        return seeds


class Rasters(Target):
    """Each file goes to the first of these programs that reads it as it is."""

    TYPES = ["image(1)[]", "image(1)[3]", "image(2)[]", "image(2)[2]", "image(3)[]", "vec2[]"]
    READER = """#version 2.0
        input {type} file;
        strand show(int i) {{
            output real done = 0;
            update {{ print({use}); stabilize; }}
        }}
        create_array {{ show(i) | i in -3..3 }}"""

    @cached_property
    def readers(self):
        readers = []
        for number, name in enumerate(self.TYPES):
            use = "file"
            if name.startswith("image"):
                point = ["real(i)", "[i, 0.5]", "[i, 0.5, -i]"][int(name[6]) - 1]
                border = ["clamp", "wrap", "mirror"][number % 3]
                use = f"(ctmr ⊛ {border}(file))({point}), inside({point}, tent ⊛ file), size(file)"
            source = self.scratch / "reader.diderot"
            source.write_text(self.READER.format(type=name, use=use), encoding="utf-8")
            reader = self.build(f"reader{number}", source, *["--double"] * (number % 2))
            readers.append([reader, "-n", "1", "-o", "-", "-file"])
        return readers

    def seeds(self, folder):
        seeds = []
        for text in map(read, self.files(folder)):
            tried = (Seed(text, command, self.scratch) for command in self.readers)
            for seed in islice((it for it in tried if self.run(it, [])[0] == "accepted"), 1):
                seeds += [replace(seed, text=form) for form in self.encodings(text)]
        return seeds

    def encodings(self, text):
        yield text
        header, _, samples = text.partition("\n\n")
        if "encoding: raw" in header:
            packed = gzip.compress(encode(samples), mtime=0).decode(errors="surrogateescape")
            yield f"{header.replace('raw', 'gzip')}\n\n{packed}"
            yield f"{header.replace('raw', 'hex')}\n\n{encode(samples).hex()}"

    def mutate(self, random, text, donor):
        """Leaves most of the samples alone, since there are so many."""
        header, gap, samples = text.partition("\n\n")
        size = len(header + gap) + random.choice([0, 0, 0, 40])
        head = super().mutate(random, text[:size], donor.partition("\n\n")[0])
        return head + text[size : random.choice([None] * 20 + [random.randrange(len(text))])]


def targets(scratch):
    """For each name, the class and the last arguments of its target."""
    common = ["-O0", "--target=aarch64-linux-gnu", "-fopt-info"]
    header = f"--header={scratch}/output.h"
    dataflow = [*common, header, "-fdump-tree", "-fno-flatten", "-faccuracy"]
    diderot = [*common, header, "-fdump-tree", "--double", "--long-int"]
    return {
        "lustre": (Programs, grammars.LUSTRE, ".lus", dataflow),
        "heptagon": (Programs, grammars.HEPTAGON, ".ept", dataflow),
        "diderot": (Programs, grammars.DIDEROT, ".diderot", diderot),
        "ir": (Programs, grammars.IR, ".ir", [*common, "-fdump-ir"]),
        "python": (Programs, grammars.PYTHON, ".py", [*common, "-fdump-tree"]),
        "nrrd": (Rasters, grammars.NRRD, ".nrrd"),
        "trace": (Traces, grammars.TRACE, ".csv", ["--csv", "--vcd=-", "--steps=3"]),
    }


def cpu_seconds():
    return sum(os.times()[:4])


def is_slow(fault):
    """Faults of these kinds take long to repeat, and say nothing of their cause."""
    return fault.startswith(("takes", "waits", "davit: error: out of", "out of"))


def report(target, name, seed, flags, fault, keep):
    """Prints a fault, and keeps its input, which is cut down unless each try is slow."""

    def still_fails(text):
        return target.run(replace(seed, text=text), flags)[0] == fault

    if not is_slow(fault):
        seed = replace(seed, text=reduce(seed.text, still_fails))
    keep.mkdir(parents=True, exist_ok=True)
    path = keep / f"{name}{target.input.suffix}"
    path.write_bytes(encode(seed.text))
    print(f"{path} {' '.join(flags)} (in {seed.folder}): {fault}", flush=True)


def fuzz(name, options, scratch):
    """Returns the number of kinds of fault."""
    started, random = cpu_seconds(), Random(f"{name} {options.seed}")
    kind, *arguments = targets(scratch)[name]
    target = kind(options.davit, scratch, *arguments)
    pools = [seeds for folder in [TESTS, *options.corpus] if (seeds := target.seeds(folder))]
    offspring, outcomes = [], Counter()
    for number in range(options.count):
        if cpu_seconds() - started > options.seconds:
            break
        pool = offspring if offspring and random.random() < 0.4 else random.choice(pools)
        # Short seeds are quick, so they are preferred.
        parent = min(random.choices(pool, k=2), key=lambda seed: len(seed.text))
        mutant = replace(parent, text=target.mutate(random, parent.text, random.choice(pool).text))
        flags = target.flags(random, mutant.text)
        outcome, _ = target.run(mutant, flags)
        if outcome == "accepted" and 0 < len(mutant.text) < LARGEST_SEED_BYTES:
            offspring = [*offspring[-300:], mutant]
        elif outcome not in ("accepted", "refused") and outcomes[outcome] < (
            8 if is_slow(outcome) else 1
        ):
            report(target, f"{name}-{options.seed}-{number}", mutant, flags, outcome, options.keep)
        outcomes[outcome] += 1
    print(
        f"{name}: {outcomes.total()} inputs in {cpu_seconds() - started:.0f} s:",
        dict(outcomes),
        flush=True,
    )
    return len(outcomes.keys() - {"accepted", "refused"})


def main():
    def folder(text):
        return Path(text).resolve()

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("davit", type=folder)
    parser.add_argument("targets", nargs="*", help=f"of {', '.join(targets(''))}; by default all")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=10**9, help="inputs for each target")
    parser.add_argument("--seconds", type=float, default=600, help="CPU time for each target")
    parser.add_argument("--corpus", type=folder, action="append", default=[], help="more seeds")
    parser.add_argument("--keep", type=folder, default=TESTS.parent / "target/fuzz")
    options = parser.parse_args()
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    os.environ["RUST_BACKTRACE"] = "0"
    with tempfile.TemporaryDirectory() as scratch:
        faults = [fuzz(name, options, Path(scratch)) for name in options.targets or targets("")]
    return 1 if any(faults) else 0


if __name__ == "__main__":
    sys.exit(main())
