"""Damages a text token by token, mostly in ways that leave it well formed.

A mutant that the parser refuses tests little, so a token is usually replaced by one of its own sort,
and a bracketed group or a line by another. The rest of the mutations are plain noise.
"""

import re
from dataclasses import dataclass

TOKEN = re.compile(
    r"""\s+ | "(?:[^"\\\n]|\\.)*" | \d+(?:\.(?!\.)\d*)?(?:[eE][-+]?\d+)? | [%@]?[^\W\d]\w*
    | [-+*/<>=]\.(?!\.) | \.\. | -> | => | <> | << | >> | \*\* | // | && | \|\| | :: | [-+*/<>=!:]=
    | .""",
    re.VERBOSE | re.DOTALL,
)
OPENERS, CLOSERS = "([{", ")]}"
INTEGERS = [0, 1, 2, 3, 4, 5, 8, 16, 17, 31, 32, 33, 63, 64, 65, 127, 255, 256, 1000, 65536, 10**6]
INTEGERS += [2**bits + offset for bits in (24, 28, 31, 32, 49, 63, 64) for offset in (-1, 0)]
REALS = ["0.0", "1.0", "0.5", "1e308", "1e-320", "1e999", "3.4e38", "1e-45", "16777217.0"]
NOISE = ["\0", "\r", "\r\n", "\t", "\ufeff", "é", "∇", "\U0001f600", "\udcff", '"', "'", "\\", "#"]


@dataclass
class Grammar:
    """What the mutations know of a language."""

    comment: str
    # Each is words, separated by spaces, of which one may stand for another.
    families: list[str]
    # Words that are no operands, beside those of the families.
    keywords: str = ""
    # Expressions to put in place of an operand: `$` is that operand, and `?` is any other.
    wrappers: tuple[str, ...] = ()
    # Whole lines to insert.
    lines: tuple[str, ...] = ()

    def __post_init__(self):
        self.kin = {}
        for family in map(str.split, self.families):
            for word in family:
                self.kin.setdefault(word, []).extend(family)
        self.reserved = {*self.kin, *self.keywords.split()}

    def is_name(self, token):
        return token.lstrip("%@").isidentifier() and token not in self.reserved

    def is_operand(self, token):
        return token[0].isdigit() or self.is_name(token)


def tokens(text):
    return TOKEN.findall(text)


class Mutator:
    """Holds one text as tokens. A mutation that finds nothing to change raises `IndexError`."""

    def __init__(self, random, grammar, text, donor):
        self.random, self.grammar, self.donor = random, grammar, donor
        self.tokens = tokens(text)
        self.focus = random.randrange(len(self.tokens) + 1)

    def mutant(self):
        mutations, weights = zip(*MUTATIONS.items(), strict=True)
        wanted = self.random.choice([1, 1, 1, 1, 2, 2, 3, 5])
        for mutation in self.random.choices(mutations, weights, k=20):
            try:
                mutation(self)
            except IndexError:
                continue
            wanted -= 1
            if wanted == 0:
                break
        return "".join(self.tokens)

    def find(self, test):
        """The place of some token that passes. Places lie together, so they share a scope."""
        for reach in 30, 120, len(self.tokens):
            near = range(max(self.focus - reach, 0), min(self.focus + reach, len(self.tokens)))
            places = [at for at in near if self.tokens[at] and test(self.tokens[at])]
            if places and self.random.random() < 0.8:
                break
        return self.random.choice(places)

    def group(self, start):
        """From a token to the end of the brackets that it opens, or that directly follow it."""
        end = start + (self.tokens[start] not in OPENERS)
        if end < len(self.tokens) and self.tokens[end] in OPENERS:
            depth = 1
            while depth > 0:
                end += 1
                depth += (self.tokens[end] in OPENERS) - (self.tokens[end] in CLOSERS)
            end += 1
        return slice(start, end)

    def operand(self):
        return self.group(self.find(lambda token: token == "(" or self.grammar.is_operand(token)))

    def line(self):
        start = self.find(lambda token: "\n" in token)
        ends = (at for at in range(start + 1, len(self.tokens)) if "\n" in self.tokens[at])
        return slice(start, next(ends, len(self.tokens)))

    def fill(self, template, operand):
        other = "".join(self.tokens[self.operand()])
        return tokens(
            re.sub(r"[$?](?!\?)", lambda it: operand if it[0] == "$" else other, template)
        )

    def change_name(self):
        at = self.find(self.grammar.is_name)
        sigil = self.tokens[at][0].strip("%@") == ""
        alike = self.find(lambda it: self.grammar.is_name(it) and (it[0] in "%@") == sigil)
        self.tokens[at] = self.tokens[alike]

    def change_number(self):
        at = self.find(lambda token: token[0].isdigit())
        old = self.tokens[at]
        small = INTEGERS[: self.random.choice([5, len(INTEGERS)])]
        new = str(self.random.choice(small if old.isdigit() else REALS))
        if self.random.random() < 0.15:
            new = f"-{new}"
        # A size is often written in several places, which must go on agreeing.
        self.replace(at, new, everywhere=self.random.random() < 0.3)

    def change_word(self):
        at = self.find(self.grammar.kin.__contains__)
        new = self.random.choice(self.grammar.kin[self.tokens[at]])
        self.replace(at, new, everywhere=self.random.random() < 0.2)

    def replace(self, at, new, everywhere):
        old, self.tokens[at] = self.tokens[at], new
        if everywhere:
            self.tokens = [new if token == old else token for token in self.tokens]

    def change_operand(self):
        self.tokens[self.operand()] = self.tokens[self.operand()]

    def wrap_operand(self):
        template, place = self.random.choice(self.grammar.wrappers), self.operand()
        self.tokens[place] = self.fill(template, "".join(self.tokens[place]))

    def empty_group(self):
        place = self.group(self.find(lambda token: token in OPENERS))
        del self.tokens[place.start + 1 : place.stop - 1]

    def change_list(self):
        """Drops or repeats what lies between a comma and the next."""
        start = end = self.find(lambda token: token in ",;")
        while end == start or self.tokens[end] not in ",;" + CLOSERS:
            end = self.group(end).stop if self.tokens[end] in OPENERS else end + 1
        self.tokens[start:end] = self.tokens[start:end] * self.random.choice([0, 0, 2, 2, 20])

    def drop_line(self):
        del self.tokens[self.line()]

    def copy_line(self):
        self.insert_line(self.tokens[self.line()][1:])

    def move_line(self):
        place = self.line()
        line = self.tokens[place]
        del self.tokens[place]
        self.insert_line(line[1:])

    def invent_line(self):
        template = self.random.choice(self.grammar.lines)
        self.insert_line(self.fill(template, self.tokens[self.find(self.grammar.is_name)]))

    def borrow_line(self):
        """Takes a line of another text, with names of this one."""
        line = tokens(self.random.choice(self.donor.splitlines()).strip())
        is_name, known = self.grammar.is_name, set(self.tokens)
        foreign = dict.fromkeys(token for token in line if is_name(token) and token not in known)
        names = {token: self.tokens[self.find(is_name)] for token in foreign}
        self.insert_line([names.get(token, token) for token in line])

    def insert_line(self, line):
        at = self.line().start
        indent = "\n" + self.tokens[at].rpartition("\n")[2]
        self.tokens[at:at] = tokens(f"\n{''.join(line)}".replace("\n", indent))

    def add_noise(self):
        at = self.find(bool)
        other = self.random.choice(
            [NOISE, tokens(self.donor[:2000]), sorted(self.grammar.reserved)]
        )
        self.tokens[at : at + self.random.randrange(3)] = self.random.choices(
            other, k=self.random.randrange(3)
        )

    def truncate(self):
        self.tokens = tokens("".join(self.tokens[: self.find(bool) + 1])[:-1])


MUTATIONS = {
    Mutator.change_name: 12,
    Mutator.change_number: 12,
    Mutator.change_word: 16,
    Mutator.change_operand: 8,
    Mutator.wrap_operand: 16,
    Mutator.empty_group: 2,
    Mutator.change_list: 4,
    Mutator.drop_line: 5,
    Mutator.copy_line: 3,
    Mutator.move_line: 4,
    Mutator.invent_line: 6,
    Mutator.borrow_line: 3,
    Mutator.add_noise: 5,
    Mutator.truncate: 1,
}


def reduce(text, still_fails, tries=400):
    """Drops runs of lines, and then of tokens, for as long as the text fails in the same way."""
    for split in (lambda it: it.splitlines(keepends=True)), tokens:
        parts = split(text)
        size = len(parts) // 2
        while size > 0:
            for start in reversed(range(0, len(parts), size)):
                rest = parts[:start] + parts[start + size :]
                tries -= 1
                if tries > 0 and still_fails("".join(rest)):
                    parts = rest
            size //= 2
        text = "".join(parts)
    return text
