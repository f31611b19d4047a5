"""One pass over a command line, which hands each word to its action."""

from typing import Any

from ._actions import (
    ONE_OR_MORE,
    OPTIONAL,
    PARSER,
    REMAINDER,
    SUPPRESS,
    ZERO_OR_MORE,
    ArgumentError,
    name_of,
)

UNLIMITED = 1 << 40
COUNTS = {
    None: (1, 1),
    OPTIONAL: (0, 1),
    ZERO_OR_MORE: (0, UNLIMITED),
    ONE_OR_MORE: (1, UNLIMITED),
    REMAINDER: (0, UNLIMITED),
    PARSER: (1, UNLIMITED),
    SUPPRESS: (0, 0),
}
SHORTAGES = {None: "one argument", ONE_OR_MORE: "at least one argument"}


def counts(action: Any) -> tuple[int, int]:
    """The least and the most words that an action takes."""
    return COUNTS.get(action.nargs) or (action.nargs, action.nargs)


def takes_options(action: Any) -> bool:
    return action.nargs in (REMAINDER, PARSER)


def is_negative_number(word: str) -> bool:
    return word[:1] == "-" and word[1:].removeprefix(".")[:1].isdecimal()


class Scan:
    def __init__(self, parser: Any, words: list[str], namespace: Any) -> None:
        self.parser, self.namespace = parser, namespace
        self.options: dict[str, Any] = parser._option_string_actions
        self.positionals = [action for action in parser._actions if not action.option_strings]
        self.seen: list[Any] = []
        self.given: list[Any] = []
        self.unknown: list[str] = []
        self._load(words)

    def _load(self, words: list[str]) -> None:
        self.words, self.at = words, 0
        self.dashes = words.index("--") if "--" in words else UNLIMITED
        self.is_option = [at < self.dashes and self._is_option(it) for at, it in enumerate(words)]

    def run(self) -> None:
        while self.at < len(self.words):
            if self.is_option[self.at]:
                self._option()
            elif not self._positionals():
                end = self._next_option()
                self.unknown += self.words[self.at : end]
                self.at = end
        self._positionals()

    def run_intermixed(self) -> None:
        """Takes all the options first, so that they do not divide the positionals."""
        left: list[tuple[str, bool]] = []
        while self.at < len(self.words):
            if self.is_option[self.at]:
                self._option()
                left += [(word, True) for word in self.unknown]
                self.unknown.clear()
            else:
                left.append((self.words[self.at], False))
                self.at += 1
        self._load([word for word, is_option in left if not is_option])
        self.is_option = [False] * len(self.words)
        self._positionals()
        for word, is_option in left:
            if is_option or self.at == 0:
                self.unknown.append(word)
            else:
                self.at -= 1

    def _next_option(self) -> int:
        end = self.at
        while end < len(self.words) and not self.is_option[end]:
            end += 1
        return end

    def _is_option(self, word: str) -> bool:
        if not word or word[0] not in self.parser.prefix_chars:
            return False
        if len(word) == 1:
            return word in self.options
        if self._readings(word):
            return True
        is_number = is_negative_number(word) and not any(map(is_negative_number, self.options))
        return not is_number and " " not in word

    def _readings(self, word: str) -> list[tuple[str, str, str | None]]:
        """Each option that a word could be, with the separator and the text that follow it."""
        if word in self.options:
            return [(word, "", None)]
        stem, equals, text = word.partition("=")
        if stem in self.options:
            return [(stem, equals, text)]
        readings: list[tuple[str, str, str | None]] = []
        for name in self.options:
            if name == word[:2] and word[1] not in self.parser.prefix_chars:
                readings.append((name, "", word[2:]))
            elif self.parser.allow_abbrev and name.startswith(stem):
                readings.append((name, equals, text if equals else None))
        return readings

    def _option(self) -> None:
        word = self.words[self.at]
        self.at += 1
        readings = self._readings(word)
        if len(readings) > 1:
            names = ", ".join(name for name, _, _ in readings)
            raise ArgumentError(None, f"ambiguous option: {word} could match {names}")
        if not readings:
            self.unknown.append(word)
            return
        # No action runs unless the whole of a cluster such as -xvf makes sense.
        for action, values, name in self._cluster(*readings[0]):
            self._perform(action, values, name)

    def _cluster(self, name: str, separator: str, text: str | None) -> list[Any]:
        action = self.options[name]
        if text is None:
            return [(action, self._option_values(action), name)]
        least, most = counts(action)
        if least > 1:
            raise self._shortage(action)
        if most:
            return [(action, [text], name)]
        prefixes = self.parser.prefix_chars
        if name[1] in prefixes or separator or not text or text[0] in prefixes:
            raise ArgumentError(action, f"ignored explicit argument {text!r}")
        following, rest = name[0] + text[0], text[1:]
        if following not in self.options:
            self.unknown.append(name[0] + text)
            return [(action, [], name)]
        separator = "=" if rest[:1] == "=" else ""
        later = self._cluster(following, separator, rest[len(separator) :] if rest else None)
        return [(action, [], name), *later]

    def _option_values(self, action: Any) -> list[str]:
        least, most = counts(action)
        takes_anything = takes_options(action) or isinstance(action.nargs, int)
        end = len(self.words) if takes_anything else self._next_option()
        values = self.words[self.at : min(end, self.dashes, self.at + most)]
        if len(values) < least:
            raise self._shortage(action)
        self.at += len(values)
        return values

    def _shortage(self, action: Any) -> ArgumentError:
        plural = "" if action.nargs == 1 else "s"
        wanted = SHORTAGES.get(action.nargs) or f"{action.nargs} argument{plural}"
        return ArgumentError(action, f"expected {wanted}")

    def _positionals(self) -> bool:
        """Shares the words up to the next option among as many positionals as they can satisfy.

        Each takes all it may, short of starving a later one. Returns whether any word was used.
        """
        start, end = self.at, self._next_option()
        spare = end - start - (start <= self.dashes < end)
        takers = []
        for action in self.positionals:
            if counts(action)[0] > spare:
                break
            spare -= counts(action)[0]
            takers.append(action)

        spans, at = [], start
        for index, action in enumerate(takers):
            least, most = counts(action)
            extra = min(spare, most - least)
            spare -= extra
            first, at = at, at + least + extra
            if takes_options(action):
                at = len(self.words) - sum(counts(later)[0] for later in takers[index + 1 :])
            elif first <= self.dashes <= at:
                at += 1
            spans.append((action, first, at))
        # One that would get nothing waits for the words after the option.
        while spans and spans[-1][1] == spans[-1][2] == end < len(self.words):
            spans.pop()
        for action, first, self.at in spans:
            values = self.words[first : self.at]
            keeps_dashes = (
                action.nargs == REMAINDER or action.nargs == PARSER and first != self.dashes
            )
            if first <= self.dashes < self.at and not keeps_dashes:
                del values[self.dashes - first]
            self.positionals.remove(action)
            self._perform(action, values, None)
        return self.at > start

    def _perform(self, action: Any, words: list[str], name: str | None) -> None:
        parser = self.parser
        if action.deprecated and (name or words) and action not in self.given:
            parser._warning(
                f"{'option' if name else 'argument'} '{name or action.dest}' is deprecated"
            )
        self.seen.append(action)
        value = parser._get_values(action, words)
        if name or words:
            self._check_rivals(action)
            self.given.append(action)
        if value is not SUPPRESS:
            action(parser, self.namespace, value, name)

    def _check_rivals(self, action: Any) -> None:
        for group in self.parser._mutually_exclusive_groups:
            for rival in group._group_actions if action in group._group_actions else ():
                if rival is not action and rival in self.given:
                    raise ArgumentError(action, f"not allowed with argument {name_of(rival)}")

    def finish(self) -> None:
        """Converts the defaults that were not replaced, and checks that nothing is missing."""
        absent = [action for action in self.parser._actions if action not in self.seen]
        for action in absent:
            default = action.default
            is_in_place = getattr(self.namespace, action.dest, None) is default
            if isinstance(default, str) and is_in_place and not action.required:
                setattr(self.namespace, action.dest, self.parser._get_value(action, default))
        if missing := [str(name_of(action)) for action in absent if action.required]:
            raise ArgumentError(None, f"the following arguments are required: {', '.join(missing)}")
        for group in self.parser._mutually_exclusive_groups:
            members = group._group_actions
            if group.required and not any(action in self.given for action in members):
                names = " ".join(str(name_of(it)) for it in members if it.help is not SUPPRESS)
                raise ArgumentError(None, f"one of the arguments {names} is required")
