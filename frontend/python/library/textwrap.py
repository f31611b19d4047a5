"""Wrapping, filling and indenting text."""

from typing import Any

__all__ = ["TextWrapper", "wrap", "fill", "dedent", "indent", "shorten"]

_WHITESPACE = "\t\n\v\f\r "


class TextWrapper:
    def __init__(
        self,
        width: int = 70,
        initial_indent: str = "",
        subsequent_indent: str = "",
        expand_tabs: bool = True,
        replace_whitespace: bool = True,
        fix_sentence_endings: bool = False,
        break_long_words: bool = True,
        drop_whitespace: bool = True,
        break_on_hyphens: bool = True,
        tabsize: int = 8,
        *,
        max_lines: int | None = None,
        placeholder: str = " [...]",
    ) -> None:
        self.width = width
        self.initial_indent = initial_indent
        self.subsequent_indent = subsequent_indent
        self.expand_tabs = expand_tabs
        self.replace_whitespace = replace_whitespace
        self.fix_sentence_endings = fix_sentence_endings
        self.break_long_words = break_long_words
        self.drop_whitespace = drop_whitespace
        self.break_on_hyphens = break_on_hyphens
        self.tabsize = tabsize
        self.max_lines = max_lines
        self.placeholder = placeholder

    def fill(self, text: str) -> str:
        return "\n".join(self.wrap(text))

    def wrap(self, text: str) -> list[str]:
        if self.width <= 0:
            raise ValueError(f"invalid width {self.width!r} (must be > 0)")
        if self.max_lines is not None:
            margin = self._margin(self.max_lines - 1)
            if len(margin) + len(self.placeholder.lstrip()) > self.width:
                raise ValueError("placeholder too large for max width")
        pending = self._pieces(text)[::-1]
        lines: list[str] = []
        while pending:
            margin = self._margin(len(lines))
            room = self.width - len(margin)
            if lines and self._is_droppable(pending[-1]):
                pending.pop()
            line = "".join(taken := self._take_line(pending, room))
            if not taken:
                continue
            is_all = (
                len(pending) < 2 and all(map(self._is_droppable, pending)) and len(line) <= room
            )
            if self.max_lines is not None and len(lines) + 1 >= self.max_lines and not is_all:
                self._end_early(lines, margin, taken)
                break
            lines.append(margin + line)
        return lines

    def _margin(self, line_number: int) -> str:
        return self.subsequent_indent if line_number > 0 else self.initial_indent

    def _is_droppable(self, piece: str) -> bool:
        return self.drop_whitespace and not piece.strip()

    def _pieces(self, text: str) -> list[str]:
        """The words, and the runs of white space between them."""
        if self.expand_tabs:
            text = text.expandtabs(self.tabsize)
        if self.replace_whitespace:
            for space in _WHITESPACE[:-1]:
                text = text.replace(space, " ")
        pieces: list[str] = []
        start = 0
        while start < len(text):
            is_space, end = text[start] in _WHITESPACE, start + 1
            while end < len(text) and (text[end] in _WHITESPACE) == is_space:
                end += 1
            piece, start = text[start:end], end
            if self.break_on_hyphens and "-" in piece:
                pieces += _split_at_hyphens(piece)
            elif (
                piece == " " and self.fix_sentence_endings and pieces and _ends_sentence(pieces[-1])
            ):
                pieces.append("  ")
            else:
                pieces.append(piece)
        return pieces

    def _take_line(self, pending: list[str], room: int) -> list[str]:
        taken, left = [], room
        while pending and len(pending[-1]) <= left:
            left -= len(pending[-1])
            taken.append(pending.pop())
        if pending and len(pending[-1]) > room:
            word, cut = pending[-1], left if room > 0 else 1
            if self.break_long_words and cut > 0:
                hyphen = word.rfind("-", 0, cut) if self.break_on_hyphens and len(word) > cut else 0
                if word[: max(hyphen, 0)].strip("-"):
                    cut = hyphen + 1
                taken.append(word[:cut])
                pending[-1] = word[cut:]
                if not word[cut:]:
                    pending.pop()
            elif not taken:
                taken.append(pending.pop())
        if taken and self._is_droppable(taken[-1]):
            taken.pop()
        return taken

    def _end_early(self, lines: list[str], margin: str, taken: list[str]) -> None:
        """Puts the placeholder after the last word that leaves room for it."""
        for count in range(len(taken), 0, -1):
            line = margin + "".join(taken[:count]) + self.placeholder
            if taken[count - 1].strip() and len(line) <= self.width:
                lines.append(line)
                return
        if lines and len(lines[-1].rstrip() + self.placeholder) <= self.width:
            lines[-1] = lines[-1].rstrip() + self.placeholder
        else:
            lines.append(margin + self.placeholder.lstrip())


def _ends_sentence(word: str) -> bool:
    bare = word[:-1] if word.endswith(("'", '"')) else word
    return len(bare) > 1 and bare[-1] in ".!?" and "a" <= bare[-2] <= "z"


def _shape(character: str) -> str:
    """`a` for a letter, `0` for a digit, `.` for what may end a word, `-`, or a space."""
    if character.isalnum() or character == "_":
        return "0" if character.isdecimal() else "a"
    return "." if character in "!\"'&.,?" else "-" if character == "-" else " "


def _split_at_hyphens(word: str) -> list[str]:
    """Cuts after a hyphen between two parts of a word, and on both sides of a dash."""
    shape = "".join([_shape(character) for character in word]) + " "
    cuts = [0]
    at = shape.find("-", 1)
    while at > 0:
        after = at + 1
        while shape[after] == "-":
            after += 1
        if after > at + 1:
            if shape[at - 1] in "a0." and shape[after] in "a0":
                cuts += [at, after]
        elif shape.endswith(("aa", "a-a"), 0, at) and shape.startswith(("aa", "a-a"), after):
            cuts.append(after)
        at = shape.find("-", after)
    return [word[start:end] for start, end in zip(cuts, [*cuts[1:], len(word)])]


def wrap(text: str, width: int = 70, **kwargs: Any) -> list[str]:
    return TextWrapper(width, **kwargs).wrap(text)


def fill(text: str, width: int = 70, **kwargs: Any) -> str:
    return TextWrapper(width, **kwargs).fill(text)


def shorten(text: str, width: int, **kwargs: Any) -> str:
    return TextWrapper(width, max_lines=1, **kwargs).fill(" ".join(text.split()))


def dedent(text: str) -> str:
    if not isinstance(text, str):
        raise TypeError(f"expected str object, not {type(text).__qualname__!r}")
    lines = ["" if line.isspace() else line for line in text.split("\n")]
    margins = [line[: len(line) - len(line.lstrip(" \t"))] for line in lines if line]
    shared = min(margins, key=len, default="")
    for margin in margins:
        while not margin.startswith(shared):
            shared = shared[:-1]
    return "\n".join([line[len(shared) :] for line in lines])


def indent(text: str, prefix: str, predicate: Any = None) -> str:
    pieces = []
    for line in text.splitlines(True):
        if not line.isspace() if predicate is None else predicate(line):
            pieces.append(prefix)
        pieces.append(line)
    return "".join(pieces)
