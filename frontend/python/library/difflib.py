"""Differences between sequences, found from their longest common runs."""

from collections import namedtuple
from typing import Any

Match = namedtuple("Match", "a b size")

# In a sequence of this length or more, an item that makes up over 1% starts no match.
_POPULAR_FROM = 200


def _share(matches: int, total: int) -> float:
    return 2.0 * matches / total if total else 1.0


class SequenceMatcher:
    def __init__(self, isjunk: Any = None, a: Any = "", b: Any = "", autojunk: bool = True) -> None:
        self.isjunk, self.autojunk = isjunk, autojunk
        self.set_seqs(a, b)

    def set_seqs(self, a: Any, b: Any) -> None:
        self.set_seq1(a)
        self.set_seq2(b)

    def set_seq1(self, a: Any) -> None:
        self.a = a

    def set_seq2(self, b: Any) -> None:
        places: dict[Any, list[int]] = {}
        for index, item in enumerate(b):
            places.setdefault(item, []).append(index)
        most = len(b) // 100 + 1 if self.autojunk and len(b) >= _POPULAR_FROM else len(b)
        self.b, self.bjunk = b, set(filter(self.isjunk, places)) if self.isjunk else set()
        self.bpopular = {item for item in places if len(places[item]) > most} - self.bjunk
        self.b2j = {it: at for it, at in places.items() if len(at) <= most and it not in self.bjunk}

    def find_longest_match(
        self, alo: int = 0, ahi: Any = None, blo: int = 0, bhi: Any = None
    ) -> Match:
        a, b = self.a, self.b
        ahi, bhi = len(a) if ahi is None else ahi, len(b) if bhi is None else bhi
        left, right, size = alo, blo, 0
        # The length of the common run that ends at the previous item of `a` and each place in `b`.
        runs: dict[int, int] = {}
        for index in range(alo, ahi):
            runs = {
                at: runs.get(at - 1, 0) + 1 for at in self.b2j.get(a[index], ()) if blo <= at < bhi
            }
            for at, length in runs.items():
                if length > size:
                    left, right, size = index + 1 - length, at + 1 - length, length

        def extends(i: int, j: int, junk: bool) -> bool:
            return (
                alo <= i < ahi and blo <= j < bhi and (b[j] in self.bjunk) == junk and a[i] == b[j]
            )

        for junk in False, True:
            while extends(left - 1, right - 1, junk):
                left, right, size = left - 1, right - 1, size + 1
            while extends(left + size, right + size, junk):
                size += 1
        return Match(left, right, size)

    def get_matching_blocks(self) -> list[Match]:
        found, gaps = [], [(0, len(self.a), 0, len(self.b))]
        for alo, ahi, blo, bhi in gaps:
            i, j, size = match = self.find_longest_match(alo, ahi, blo, bhi)
            if size:
                found.append(match)
                gaps += (alo, i, blo, j), (i + size, ahi, j + size, bhi)
        blocks: list[Match] = []
        for match in sorted(found):
            if (
                blocks
                and (blocks[-1].a + blocks[-1].size, blocks[-1].b + blocks[-1].size) == match[:2]
            ):
                match = Match(blocks[-1].a, blocks[-1].b, blocks.pop().size + match.size)
            blocks.append(match)
        return [*blocks, Match(len(self.a), len(self.b), 0)]

    def get_opcodes(self) -> list[tuple[str, int, int, int, int]]:
        codes, i, j = [], 0, 0
        for left, right, size in self.get_matching_blocks():
            if i < left or j < right:
                tag = "insert" if i == left else "delete" if j == right else "replace"
                codes.append((tag, i, left, j, right))
            i, j = left + size, right + size
            if size:
                codes.append(("equal", left, i, right, j))
        return codes

    def get_grouped_opcodes(self, n: int = 3) -> Any:
        codes = self.get_opcodes()
        group: list[Any] = []
        for index, (tag, i1, i2, j1, j2) in enumerate(codes):
            is_last, kept = index == len(codes) - 1, min(n, i2 - i1)
            if tag != "equal" or 0 < index and not is_last and i2 - i1 <= 2 * n:
                group.append(codes[index])
                continue
            if index > 0:
                yield [*group, (tag, i1, i1 + kept, j1, j1 + kept)]
            group = [] if is_last else [(tag, i2 - kept, i2, j2 - kept, j2)]
        if group:
            yield group

    def ratio(self) -> float:
        return _share(sum(it.size for it in self.get_matching_blocks()), len(self.a) + len(self.b))

    def quick_ratio(self) -> float:
        spare: dict[Any, int] = {}
        for item in self.b:
            spare[item] = spare.get(item, 0) + 1
        matches = 0
        for item in self.a:
            if spare.get(item):
                spare[item] -= 1
                matches += 1
        return _share(matches, len(self.a) + len(self.b))

    def real_quick_ratio(self) -> float:
        return _share(min(len(self.a), len(self.b)), len(self.a) + len(self.b))


def get_close_matches(word: Any, possibilities: Any, n: int = 3, cutoff: float = 0.6) -> list[Any]:
    if not n > 0:
        raise ValueError(f"n must be > 0: {n!r}")
    if not 0.0 <= cutoff <= 1.0:
        raise ValueError(f"cutoff must be in [0.0, 1.0]: {cutoff!r}")
    matcher, scored = SequenceMatcher(b=word), []
    for candidate in possibilities:
        matcher.set_seq1(candidate)
        if matcher.quick_ratio() >= cutoff and (score := matcher.ratio()) >= cutoff:
            scored.append((score, candidate))
    return [candidate for _, candidate in sorted(scored, reverse=True)[:n]]


def IS_CHARACTER_JUNK(ch: str, ws: str = " \t") -> bool:
    return ch in ws


def IS_LINE_JUNK(line: str) -> bool:
    return line.strip() in ("", "#")


class Differ:
    # A changed line is paired with one at most this far from its own place, and this much alike.
    _REACH, _ALIKE = 10, 0.74999

    def __init__(self, linejunk: Any = None, charjunk: Any = None) -> None:
        self.linejunk, self.charjunk = linejunk, charjunk

    def compare(self, a: Any, b: Any) -> Any:
        for tag, i1, i2, j1, j2 in SequenceMatcher(self.linejunk, a, b).get_opcodes():
            yield from (
                _marked("  ", a[i1:i2]) if tag == "equal" else self._change(a[i1:i2], b[j1:j2])
            )

    def _change(self, old: Any, new: Any) -> Any:
        done_old = done_new = 0
        for j, line in enumerate(new):
            matcher, best, score = SequenceMatcher(self.charjunk, "", line), -1, self._ALIKE
            for i in range(max(done_old, j - self._REACH), min(len(old), j + self._REACH + 1)):
                matcher.set_seq1(old[i])
                if matcher.quick_ratio() > score and matcher.ratio() > score:
                    best, score = i, matcher.ratio()
            if best >= 0:
                yield from _swapped(old[done_old:best], new[done_new:j])
                yield from self._pair(old[best], line)
                done_old, done_new = best + 1, j + 1
        yield from _swapped(old[done_old:], new[done_new:])

    def _pair(self, old: str, new: str) -> Any:
        if old == new:
            yield "  " + old
            return
        under_old = under_new = ""
        for tag, i1, i2, j1, j2 in SequenceMatcher(self.charjunk, old, new).get_opcodes():
            mark = {"equal": " ", "replace": "^", "delete": "-", "insert": "+"}[tag]
            under_old, under_new = under_old + mark * (i2 - i1), under_new + mark * (j2 - j1)
        for sign, line, marks in ("- ", old, under_old), ("+ ", new, under_new):
            yield sign + line
            # Tabs are kept, so that the marks line up.
            kept = (it if mark == " " and it.isspace() else mark for it, mark in zip(line, marks))
            if guide := "".join(kept).rstrip():
                yield f"? {guide}\n"


def _marked(sign: str, lines: Any) -> list[str]:
    return [f"{sign}{line}" for line in lines]


def _swapped(old: Any, new: Any) -> list[str]:
    """The shorter side comes first."""
    removed, added = _marked("- ", old), _marked("+ ", new)
    return added + removed if len(new) < len(old) else removed + added


def ndiff(a: Any, b: Any, linejunk: Any = None, charjunk: Any = IS_CHARACTER_JUNK) -> Any:
    return Differ(linejunk, charjunk).compare(a, b)


def restore(delta: Any, which: int) -> Any:
    if which not in (1, 2):
        raise ValueError(f"unknown delta choice (must be 1 or 2): {which!r}")
    return (line[2:] for line in delta if line[:2] in ("  ", "- " if which == 1 else "+ "))


def unified_diff(
    a: Any,
    b: Any,
    fromfile: str = "",
    tofile: str = "",
    fromfiledate: str = "",
    tofiledate: str = "",
    n: int = 3,
    lineterm: str = "\n",
) -> Any:
    def place(start: int, end: int) -> str:
        return str(end) if end - start == 1 else f"{start + (end > start)},{end - start}"

    for number, group in enumerate(SequenceMatcher(None, a, b).get_grouped_opcodes(n)):
        if number == 0:
            for sign, name, date in ("---", fromfile, fromfiledate), ("+++", tofile, tofiledate):
                yield f"{sign} {name}" + (date and "\t" + date) + lineterm
        yield f"@@ -{place(group[0][1], group[-1][2])} +{place(group[0][3], group[-1][4])} @@{lineterm}"
        for tag, i1, i2, j1, j2 in group:
            yield from _marked(" " if tag == "equal" else "-", a[i1:i2])
            yield from () if tag == "equal" else _marked("+", b[j1:j2])
