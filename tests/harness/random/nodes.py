"""Seeded, well-formed Heptagon and Lustre programs, with traces for their node `top`.

A node is mostly two copies of one set of equations, cross-wired through their delays and now and
then changed in one place, so that the minimiser has both equal and nearly equal streams to judge.
"""

import random
import re

SCALARS = ["int", "int", "int", "bool", "bool", "float"]
# An array of 3 is split into wires, and one of 20 stays in memory.
LENGTHS = {"short": 3, "long": 20}
MODES = ["Red", "Green", "Blue"]
INSTANTS = 60


class Generator:
    """What the languages share. A variable of the half being written starts with `@`."""

    types = SCALARS + ["short", "long", "mode"]

    def __init__(self, seed, portable):
        self.random = random.Random(seed)
        # A portable program avoids what heptc and lustrec refuse or get wrong, and never traps.
        self.portable = portable
        self.nodes = []
        self.now, self.later = [], []
        self.stateful = True
        self.states = self.blocks = 0

    def pick(self, *choices):
        return self.random.choice(choices)

    def chance(self, probability):
        return self.random.random() < probability

    def program(self):
        helpers = [self.node(f"n{index}", self.pick(1, 2, 4)) for index in range(4)]
        return self.prelude + "".join(helpers) + self.node("top", 9)

    def node(self, name, size):
        is_top = name == "top"
        self.stateful = is_top or self.chance(0.75)
        kinds = [self.pick(*self.types) for _ in range(self.pick(0, 1, 2))]
        kinds = ["int", "int", "bool", "float"] if is_top else ["int", *kinds]
        inputs = [("c", "bool"), *((f"i{index}", kind) for index, kind in enumerate(kinds))]
        variables = [(f"@{index}", self.pick(*self.types)) for index in range(size)]
        self.now, self.later = list(inputs), inputs + variables
        half = ""
        for variable in variables:
            half += self.equation(*variable)
            self.now.append(variable)
        halves = "ab" if is_top or self.chance(0.3) else "a"
        body = "".join(self.copy(half, prefix, halves) for prefix in halves)
        local = [(prefix + name[1:], kind) for prefix in halves for name, kind in variables]
        shown = [it for it in local if self.chance(0.6)] + local[-1:] if is_top else local[-1:]
        outputs = [(f"o{n}", self.observed(*it)) for n, it in enumerate(shown)]
        if not is_top:
            outputs = [("o0", shown[0])]
        body += "".join(f"  {output} = {value};\n" for output, (value, _) in outputs)
        self.nodes.append((name, [kind for _, kind in inputs], shown[0][1], self.stateful))
        results = self.declare([(output, kind) for output, (_, kind) in outputs])
        keyword = "node" if self.stateful else self.function
        return (
            f"{keyword} {name}({self.declare(inputs)})\nreturns ({results})\n"
            f"var {self.declare(local)};\nlet\n{body}tel\n\n"
        )

    def copy(self, half, prefix, halves):
        """A delayed variable, which is marked `@@`, may come from either half."""
        text = re.sub("@@", lambda _: self.pick(*halves), half).replace("@", prefix)
        if prefix == "b" and self.chance(0.5):
            places = list(re.finditer(r"(?<=[ (])(true|false)(?= fby| ->>)|(?<=\()7(?=\))", text))
            if places:
                place = self.pick(*places)
                changed = {"true": "false", "false": "true", "7": "8"}[place[0]]
                text = text[: place.start()] + changed + text[place.end() :]
        return text.replace("->>", "->").replace("JOIN", "@")

    def declare(self, variables):
        return "; ".join(f"{name} : {self.spell(kind)}" for name, kind in variables)

    def observed(self, name, kind):
        if kind in LENGTHS:
            terms = (f"{2 * index + 1} * {name}[{index}]" for index in range(LENGTHS[kind]))
            return " + ".join(terms), "int"
        return (f"{name} = Red", "bool") if kind == "mode" else (name, kind)

    def constant(self, kind):
        if kind in LENGTHS:
            if self.chance(0.5):
                return f"({self.constant('int')}^{LENGTHS[kind]})"
            return "[" + ", ".join(self.constant("int") for _ in range(LENGTHS[kind])) + "]"
        choices = {
            "int": ["0", "0", "1", "2", "(7)", "(7)", "(-1)", "1000003"],
            "bool": ["true", "false"],
            "float": ["0.0", "0.5", "1.0", "2.0", "0.375"],
            "mode": MODES,
        }
        return self.pick(*choices[kind])

    def variable(self, kind):
        names = [name for name, other in self.now if other == kind]
        return self.pick(*names) if names and self.chance(0.85) else self.constant(kind)

    def delayed(self, kind, depth):
        now, self.now = self.now, [(name.replace("@", "@@"), it) for name, it in self.later]
        value = self.expression(kind, depth)
        self.now = now
        return value

    def expression(self, kind, depth=3):
        if depth <= 0:
            return self.variable(kind)

        def part(match):
            return self.expression(kind if match[1] == "same" else match[1], depth - 1)

        forms = [*self.forms(kind), "if <bool> then <same> else <same>", "<same>"]
        form = self.pick(*forms)
        callees = [it for it in self.nodes if it[2] == kind and (self.stateful or not it[3])]
        if callees and self.chance(0.15):
            name, inputs, _, _ = self.pick(*callees)
            form = self.call(f"{name}({', '.join(f'<{it}>' for it in inputs)})")
        elif self.stateful and self.chance(0.3):
            first, later = self.constant(kind), self.delayed(kind, depth - 1)
            delays = [f"{first} fby {later}", f"{first} ->> pre {later}"]
            if self.portable and self.blocks:
                # heptc forgets to start an arrow that is under a reset.
                return f"({delays[0]})"
            return f"({self.pick(*delays, *delays, self.variable(kind) + ' -> pre ' + later)})"
        elif self.stateful and kind == "int" and self.chance(0.1):
            form = f"(cycle(<bool>) + {self.pick(-1, 0, 3)}) {self.remainder} {self.pick(3, 4, 6)}"
        elif self.stateful and not (self.portable and self.blocks) and self.chance(0.05):
            form = "<same> -> <same>"
        return "(" + re.sub(r"<(\w+)>", part, form) + ")"

    def forms(self, kind):
        divisors = [f"(<int> {self.remainder} 3 + 4)", "3", "8", "(-5)"]
        divisions = [f"<int> {self.pick('/', self.remainder)} {self.pick(*divisors)}"]
        if not self.portable:
            divisions += ["if i0 = 0 then 0 else <int> / i0", "<int> / (2 * <int> + 1)"]
        dot = self.dot
        return {
            "int": ["<int> + <int>", "<int> - <int>", "<int> * <int>", "- <int>", *divisions],
            "bool": [
                *(f"<bool> {op} <bool>" for op in ["and", "or", "xor c xor"]),
                *(f"<int> {op} <int>" for op in ["<", "<=", ">", "=", "<>"]),
                # heptc cannot compare constants of these types.
                f"(if c then <float> else <float>) <{dot} <float>",
                "not <bool>",
                "(if c then <mode> else <mode>) = <mode>",
                *([] if self.portable else ["<long> = <long>", "<short> <> <short>"]),
            ],
            "float": [f"<float> {op}{dot} <float>" for op in "+-*"] + [f"<float> /{dot} 4.0"],
            "short": ["[<int>, <int>, <int>]", "<int>^3"],
            "long": ["<int>^20"],
            "mode": [],
        }[kind]

    def call(self, call):
        return call

    def equation(self, name, kind):
        return f"  {name} = {self.expression(kind)};\n"

    def automaton(self, name, kind, state, resume):
        """`state` formats one state, given its name, body and transitions."""
        self.states += 1
        names = [f"S@{self.states}x{index}" for index in range(self.pick(2, 3, 5))]

        def transition(keyword):
            was_stateful, self.stateful = self.stateful, keyword == "until"
            guard = f"(c xor {self.expression('bool', 1)})"
            self.stateful = was_stateful
            text = f"{keyword} {guard} {self.pick(*resume)} {self.pick(*names)}"
            return text if self.chance(0.6) else ""

        states = (
            state(it, self.equation(name, kind), transition("until"), transition("unless"))
            for it in names
        )
        return "".join(states)


class Heptagon(Generator):
    suffix, function, remainder, dot = "ept", "fun", "%", "."
    types = Generator.types + ["pair"]
    prelude = """type mode = Red | Green | Blue
type pair = { level : float; count : int }

fun mix(x, i, sum : int) returns (o : int) let o = 3 * sum + x - i; tel
node total(x : int) returns (o : int) let o = x + (0 fby o); tel
node cycle(go : bool) returns (o : int) let o = 0 fby (if go then (o + 1) % 5 else o); tel

"""

    def spell(self, kind):
        return f"int^{LENGTHS[kind]}" if kind in LENGTHS else kind

    def observed(self, name, kind):
        return (f"{name}.count", "int") if kind == "pair" else super().observed(name, kind)

    def constant(self, kind):
        if kind == "pair":
            return f"{{ level = {self.constant('float')}; count = {self.constant('int')} }}"
        return super().constant(kind)

    def forms(self, kind):
        array = self.pick(*LENGTHS)
        size = LENGTHS.get(kind, LENGTHS[array])
        index = f"i0 % {size + 2}"
        can_sample = not (self.portable and self.blocks)
        forms = ["merge c (true -> <same> when c) (false -> <same> whenot c)"] * can_sample
        if kind == "pair":
            return [*forms, "{ level = <float>; count = <int> }", "{ <pair> with .count = <int> }"]
        if kind == "int":
            forms += [f"<{array}>.[{index}] default <int>", f"<{array}>[>i0<]", f"<{array}>[2]"]
            forms += [f"foldi<< {size} >> mix (<{array}>, <int>)", "<pair>.count"]
            if self.stateful and can_sample:
                forms += ["merge c (true -> total(<int> when c)) (false -> <int> whenot c)"]
        if kind in LENGTHS:
            forms += [f"[<same> with [{index}] = <int>]"] * 3
            forms += [
                f"map<< {size} >> (+) (<same>, <same>)",
                f"[<int>] JOIN <same>[0 .. {size - 2}]",
            ]
            forms += [f"map<< {size} >> total (<same>)"] * self.stateful
        if kind == "short":
            forms += ["<long>[4 .. 6]"]
        return forms + super().forms(kind)

    def equation(self, name, kind):
        if self.chance(0.6) or self.blocks > 2 or not self.stateful:
            return super().equation(name, kind)
        self.blocks += 1
        text = self.block(name, kind)
        self.blocks -= 1
        return text

    def block(self, name, kind):
        def inner():
            return self.equation(name, kind)

        block = self.pick("reset", "reset", "switch", "if", "automaton")
        if block == "reset":
            return f"  reset\n{inner()}  every {self.expression('bool', 1)};\n"
        if block == "if":
            return f"  if {self.expression('bool', 1)} then\n{inner()}  else\n{inner()}  end;\n"
        if block == "switch":
            arms = "".join(f"  | {mode} do\n{inner()}" for mode in MODES)
            return f"  switch {self.expression('mode', 2)}\n{arms}  end;\n"
        state = "  state {} do\n{}  {} {}\n".format
        return f"  automaton\n{self.automaton(name, kind, state, ['then', 'continue'])}  end;\n"


class Lustre(Generator):
    suffix, function, remainder, dot = "lus", "function", "mod", ""
    prelude = """type colour = enum { Red, Green, Blue };

node total(x : int) returns (o : int) let o = x + (0 -> pre o); tel
node cycle(go : bool) returns (o : int) let o = 0 -> pre (if go then (o + 1) mod 5 else o); tel
node gated(b : bool; x, y : int) returns (o : int) var c : bool clock;
let c = b; o = merge c (true -> total(x when c)) (false -> (y -> pre o) whenot c); tel

"""

    def spell(self, kind):
        if kind in LENGTHS:
            return f"int^{LENGTHS[kind]}"
        return {"float": "real", "mode": "colour"}.get(kind, kind)

    def forms(self, kind):
        forms = []
        if kind == "int":
            forms += ["gated(c, <int>, <int>)"] * self.stateful
            arrays = [it for it in self.now if it[1] in LENGTHS]
            for name, array in arrays[-1:]:
                size = LENGTHS[array]
                forms += [f"{name}[(i0 mod {size} + {size}) mod {size}]", f"{name}[1]"]
        if kind in LENGTHS:
            forms += ["<same> + <same>", "<same> * <same>"]
        return forms + super().forms(kind)

    def call(self, call):
        return call + " every c" if self.stateful and self.chance(0.4) else call

    def equation(self, name, kind):
        if self.chance(0.85) or self.portable or not self.stateful:
            return super().equation(name, kind)
        state = "  state {0}: {3}\n  let\n{1}  tel {2}\n".format
        title = f"  automaton m@x{self.states}\n"
        return title + self.automaton(name, kind, state, ["restart", "resume"])


def program(seed, portable=False):
    """A file's suffix and text, and a trace."""
    generator = (Heptagon, Lustre)[seed % 2](seed, portable)
    pick = generator.pick

    def instant():
        numbers = f"{generator.random.randint(-4, 24)} {pick(0, 1, 2, 7, -1, 2**31 - 1, -(2**31))}"
        return f"{pick('true', 'false')} {numbers} {pick('true', 'false')} {pick(0.25, -1.5, 3)}\n"

    return generator.suffix, generator.program(), "".join(instant() for _ in range(INSTANTS))
