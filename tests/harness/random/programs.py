"""Writes random Python programs that press on what the optimiser predicts.

Variables mostly keep to one kind, so that code is specialised, and sometimes do not, so that it
must give way. Every loop is short and one factor of each product is bounded, so programs end soon.
"""

import random

EDGES = [
    *("2147483647", "2147483648", "-2147483648", "4294967295", "562949953421311"),
    *("562949953421312", "-562949953421313", "9007199254740993", "4611686018427387904"),
    *("9223372036854775807", "-9223372036854775808", "9223372036854775808"),
    *("18446744073709551615", "18446744073709551616", "6364136223846793005"),
]
MASKS = ["255", "0xFFFFFFFF", "0x7FFFFFFFFFFFFFFF", "0xFFFFFFFFFFFFFFFF", "MASK"]
MODULI = ["7", "-5", "1024", "1000000007", "2305843009213693951", "18446744073709551616"]
FLOATS = ["0.0", "-0.0", "0.5", "-2.25", "3.0", "1e15", "1e300", "1e-300", "math.inf", "math.nan"]
STRANGERS = ["None", "True", "False", "2.5", "3", "-(1 << 70)", "9007199254740993"]
COMPARISONS = ["<", "<=", "==", "!=", ">", ">="]
VARIABLES = {
    "int": ["i", "j", "k"],
    "float": ["x", "y"],
    "str": ["s"],
    "list": ["p", "q"],
    "object": ["a", "b"],
}

PRELUDE = """\
import math
MASK = {mask}
count = 1
level = 0.5
table = {{0: 1, 1: 2}}
history = []
push = history.append

class Base:
    bias = 2
    def __init__(self, n, w):
        self.n = n
        self.w = w
    def get(self, extra=1):
        return self.n + extra
    def __add__(self, other):
        return Base(self.n + other.n, self.w) if isinstance(other, Base) else NotImplemented
    def __lt__(self, other):
        return self.n < other.n
    def __repr__(self):
        return f"<{{self.n}} {{self.w}}>"
    @property
    def twice(self):
        return self.n * 2

class Derived(Base):
    def __init__(self, n, w):
        super().__init__(n, w)
        self.more = [n]
    def get(self, extra=2):
        return super().get(extra) ^ 5

def pair(first, second):
    return second, first

def sneak(target, name, value):
    setattr(target, name, value)

def poke(items, value):
    getattr(items, "insert")(0, value)
"""


class Writer:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.lines = []
        self.functions = []
        self.generators = []
        self.in_generator = False
        self.edginess = self.random.choice([0, 0.05, 0.3])
        self.strangeness = self.random.choice([0, 0, 0.01, 0.04])

    def pick(self, *choices):
        return self.random.choice(choices)

    def chance(self, probability):
        return self.random.random() < probability

    def fill(self, template, depth):
        """Replaces each `$KIND` with an expression, and each `@KIND` with a variable."""
        kinds = {"I": "int", "F": "float", "S": "str", "L": "list", "O": "object", "B": "bool"}
        lists = {"M": MASKS, "D": MODULI, "C": COMPARISONS, "X": STRANGERS}
        text, characters = "", iter(template)
        for character in characters:
            if character not in "$@":
                text += character
            elif (key := next(characters)) in lists:
                text += self.pick(*lists[key])
            elif character == "@":
                text += self.pick(*VARIABLES[kinds[key]])
            else:
                text += self.expression(kinds[key], depth - 1)
        return text

    def expression(self, kind, depth):
        if kind in ("int", "float") and self.chance(self.strangeness):
            return self.pick(*STRANGERS)
        if kind != "bool" and (depth <= 0 or self.chance(0.25)):
            return self.leaf(kind)
        return "(" + self.fill(self.pick(*getattr(self, f"{kind}_forms")()), depth) + ")"

    def leaf(self, kind):
        if kind == "int" and self.chance(0.4):
            edge = self.chance(self.edginess)
            return self.pick(*EDGES) if edge else str(self.random.randint(-4, 9))
        if kind == "float" and self.chance(0.3):
            return self.pick(*(FLOATS if self.chance(self.edginess) else FLOATS[2:5]))
        return self.pick(*VARIABLES[kind])

    def int_forms(self):
        calls = [f"{name}($I, $F, $L, $O)" for name in self.functions]
        sums = [f"sum({name}($I, $F, $L, $O))" for name in self.generators]
        return [
            *("$I + $I", "$I - $I", "$I + 1", "$I * 3", "$I * 48271", "$I * ($I % 1000)"),
            *("$I // ($I | 1)", "$I % ($I | 1)", "$I % $D", "$I // $D", "$I // $I", "-$I", "~$I"),
            *("$I & $I", "$I | $I", "$I ^ $I", "$I & $M", "$I >> ($I & 127)", "$I >> 31"),
            *("$I << 13", "$I << 40", "1 << ($I & 63)", "($I * $I + $I) & $M", "$I * $I % $D"),
            *("($I ^ ($I << 21)) & $M", "(-$I - $I) % $D", "($I % 100) ** 2", "abs($I)"),
            *("min($I, $I)", "max($I, $I, $I)", "$I if $B else $I", "$I or $I", "$I and $I"),
            *("@I.bit_length()", "len($L)", "len($S)", "ord($S[-1])", "$L[$I % 2]", "$L[-1]"),
            *("$L[$I % 5 - 3]", "sum($L)", "$O.n", "$O.get()", "$O.get($I)", "$O.twice"),
            *(
                "$O.bias",
                "Base.get($O, extra=$I)",
                "count",
                "table.get($I & 3, 0)",
                "table[$I & 1]",
            ),
            *("int($F % 1e18)", "math.floor($F / 1e290)", "$B + $B", "pair($I, $F)[1]"),
            *("sum($I for z in $L[:3])", "max(z ^ @I for z in $L[:3] if $B)", "push($I) or 0"),
            *("min((z for z in range(@I % 3)), key=lambda z: -z, default=$I)",),
            *("(lambda z: z + @I)($I)", *calls[-1:], *sums[-1:]),
        ]

    def float_forms(self):
        return [
            *("$F + $F", "$F - $I", "$F * $F", "$I * $F", "$F / $F", "$I / ($I | 1)", "$I / 8"),
            *("$F % $F", "$F // 2", "abs($F) ** 0.5", "$F ** 2", "-$F", "abs($F)", "float($I)"),
            *("min($F, $F)", "max($F, $F)", "math.sqrt(abs($F))", "math.sqrt($I & 255)", "level"),
            *(
                "sum($F for z in $L[:3]) + 0.0",
                "math.log($F)",
                "$O.w",
                "$F if $B else $I",
                "$F if $B else $F",
            ),
        ]

    def bool_forms(self):
        return [
            *("$I $C $I", "$I $C $I", "$F $C $F", "$I $C $F", "$I < $I <= $I", "not $I", "not $F"),
            *("not $L", "not $O", "$S == $S", "$S[0] != 'é'", "$I in $L", "$I in table", "$O < $O"),
            *("isinstance($O, Derived)", "isinstance($I, (bool, float))", "@I is None"),
            *("any($B for z in $L[:3])", "all($I for z in $S[:2])", "$I in (1, 2, 5)"),
        ]

    def str_forms(self):
        return ["$S[-3:] + 'é'", "$S[$I % 2]", "str($I)", "chr(65 + $I % 300)", "f'{@F}'"]

    def list_forms(self):
        return ["[$I, $I]", "$L[:3] + [$I]", "[$I] * 2", "[z + @I for z in @L[:4]]", "$L[::-1]"]

    def object_forms(self):
        return ["Base($I, $F)", "Derived($I, $F)", "$O + $O", "$O if $B else $O"]

    def emit(self, indent, template):
        self.lines.append("    " * indent + self.fill(template, 3))

    def block(self, indent, depth, in_loop):
        for _ in range(self.random.randint(1, 4)):
            self.statement(indent, depth, in_loop)

    def statement(self, indent, depth, in_loop):
        if depth > 0 and self.chance(0.4):
            self.compound(indent, depth - 1, in_loop)
            return
        forms = [
            *("@I = $I", "@I = $I", "@I += $I", "@I ^= $I", "@I &= $M", "@F = $F", "@F += $F"),
            *("@S = $S", "@L = $L", "@O = $O", "@L[$I % 2] = $I", "@L[0] += $I", "@L.append($I)"),
            *("@O.n = $I", "@O.n += $I", "@O.w = $F", "count += $I", "level = $F"),
            *("table[$I & 3] = $I", "@I, @I = $I, $I", "@I, @F = pair($F, $I)", "@I, @I = $L[:2]"),
            *("print($I, $F)", "print($B, $S)", "@L.append($I); @I = @L.pop()"),
        ]
        if self.in_generator:
            forms += ["yield $I"] * 6
        if in_loop:
            forms += ["if $B: break", "if $B: continue"]
        if self.chance(self.strangeness * 5):
            forms = ["sneak(@O, 'n', $X)", "poke(@L, $X)", "sneak(@O, 'bias', $X)", "del @I"]
            forms += ["sneak(Base, 'bias', $X)", "sneak(Derived, 'get', lambda *_: $X)"]
        self.emit(indent, self.pick(*forms))

    def compound(self, indent, depth, in_loop):
        loops = ["for @I in range($I % 4):", "for @I in $L[:3]:", "for @S in $S[:2]:"]
        loops += ["for @I, @I in enumerate($L[:2]):", "for @I, @I in zip($L[:2], $L):"]
        loops += [f"for @I in {name}($I, $F, $L, $O):" for name in self.generators[-1:]]
        header = self.pick(self.pick(*loops), "if $B:", "if $I:", "try:", "try:")
        self.emit(indent, header)
        self.block(indent + 1, depth, in_loop or header.startswith("for"))
        if header == "try:":
            self.emit(indent, "except Exception as error:")
            self.emit(indent + 1, "print(type(error).__name__)")
        if self.chance(0.4):
            is_final = header == "try:" and not self.in_generator and self.chance(0.5)
            self.emit(indent, "finally:" if is_final else "else:")
            self.block(indent + 1, depth, in_loop and not is_final)

    def function(self, name):
        self.in_generator = name.startswith("g")
        self.emit(0, f"def {name}(i, x, p, a):")
        self.emit(1, "global count, level")
        self.emit(1, "j, k, y, s, q, b = 2, i, 1.5, 'ab', p, a")
        self.block(1, 2, False)
        self.block(1, 2, False)
        self.emit(1, "print(i, j, k, x, y, s, p[:4], q[:4], a, b)")
        self.emit(1, "yield $I" if self.in_generator else "return $I")
        (self.generators if self.in_generator else self.functions).append(name)

    def program(self):
        for name in self.pick(["f1"], ["f1", "f2"], ["g1", "f1"]):
            self.function(name)
        self.emit(0, "i, j, k, x, y, s, p, q = 1, 5, -3, 0.25, 2.0, 'xyz', [1, 2], [3, 4, 5]")
        self.emit(0, "a, b = Base(1, 0.5), Derived(2, 1.5)")
        self.emit(0, "for j in range(4):")
        self.emit(1, "try:")
        self.emit(2, f"i = {self.functions[-1]}({self.leaf('int')}, @F, @L, @O)")
        self.emit(2, "print(i, count, level, table)")
        self.emit(1, "except Exception as error:")
        self.emit(2, "print(type(error).__name__)")
        mask = self.pick("(1 << 64) - 1", "(1 << 32) - 1", "(1 << 100) - 1")
        return PRELUDE.format(mask=mask) + "\n".join(self.lines) + "\n"


def program(seed):
    return Writer(seed).program()
