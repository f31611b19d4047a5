"""The assertions of a test case, and the messages that they fail with."""

from typing import Any, NoReturn

from ._contexts import Logs, Raises, Warns

LINE = 80


def show(value: Any) -> str:
    try:
        return repr(value)
    except Exception:
        return object.__repr__(value)


def _elide(text: str, head: int, tail: int) -> str:
    hidden = len(text) - head - tail
    return f"{text[:head]}[{hidden} chars]{text[len(text) - tail :]}" if hidden > 12 else text


def _unequal(first: Any, second: Any) -> str:
    """`first != second`, with long values cut down to where they part."""
    texts = show(first), show(second)
    longest = max(map(len, texts))
    if longest <= LINE:
        return " != ".join(texts)
    shared = next((at for at, (a, b) in enumerate(zip(*texts)) if a != b), min(map(len, texts)))
    room = LINE - 17 - (longest - shared)
    start = _elide(texts[0][:shared], 5, max(room, 5))
    return " != ".join(
        start + (it[shared:] if room > 5 else _elide(it[shared:], 41, 5)) for it in texts
    )


def _pretty_diff(first: Any, second: Any) -> str:
    from difflib import ndiff
    from pprint import pformat

    return "\n" + "\n".join(ndiff(pformat(first).splitlines(), pformat(second).splitlines()))


class Assertions:
    failureException: Any = AssertionError
    longMessage = True
    maxDiff: int | None = 8 * LINE
    _comparers: dict[type, Any] = {}

    def fail(self, msg: Any = None) -> NoReturn:
        raise self.failureException(msg)

    def _formatMessage(self, msg: Any, standard: str) -> Any:
        if not self.longMessage:
            return msg or standard
        return standard if msg is None else f"{standard} : {msg}"

    def _refuse(self, msg: Any, standard: str, diff: str = "") -> NoReturn:
        if self.maxDiff is not None and len(diff) > self.maxDiff:
            diff = f"\nDiff is {len(diff)} characters long. Set self.maxDiff to None to see it."
        self.fail(self._formatMessage(msg, standard + diff))

    def _expect(
        self,
        holds: Any,
        msg: Any,
        complaint: str,
        first: Any = None,
        second: Any = None,
        third: Any = None,
    ) -> None:
        if not holds:
            self._refuse(msg, complaint.format(*map(show, (first, second, third))))

    def assertTrue(self, expr: Any, msg: Any = None) -> None:
        self._expect(expr, msg, "{} is not true", expr)

    def assertFalse(self, expr: Any, msg: Any = None) -> None:
        self._expect(not expr, msg, "{} is not false", expr)

    def assertNotEqual(self, first: Any, second: Any, msg: Any = None) -> None:
        self._expect(first != second, msg, "{} == {}", first, second)

    def assertIs(self, expr1: Any, expr2: Any, msg: Any = None) -> None:
        self._expect(expr1 is expr2, msg, "{} is not {}", expr1, expr2)

    def assertIsNot(self, expr1: Any, expr2: Any, msg: Any = None) -> None:
        self._expect(expr1 is not expr2, msg, "unexpectedly identical: {}", expr1)

    def assertIsNone(self, obj: Any, msg: Any = None) -> None:
        self._expect(obj is None, msg, "{} is not None", obj)

    def assertIsNotNone(self, obj: Any, msg: Any = None) -> None:
        self._expect(obj is not None, msg, "unexpectedly None")

    def assertIn(self, member: Any, container: Any, msg: Any = None) -> None:
        if member not in container:
            self._refuse(msg, f"{show(member)} not found in {show(container)}")

    def assertNotIn(self, member: Any, container: Any, msg: Any = None) -> None:
        self._expect(member not in container, msg, "{} unexpectedly found in {}", member, container)

    def assertLess(self, a: Any, b: Any, msg: Any = None) -> None:
        self._expect(a < b, msg, "{} not less than {}", a, b)

    def assertLessEqual(self, a: Any, b: Any, msg: Any = None) -> None:
        self._expect(a <= b, msg, "{} not less than or equal to {}", a, b)

    def assertGreater(self, a: Any, b: Any, msg: Any = None) -> None:
        self._expect(a > b, msg, "{} not greater than {}", a, b)

    def assertGreaterEqual(self, a: Any, b: Any, msg: Any = None) -> None:
        self._expect(a >= b, msg, "{} not greater than or equal to {}", a, b)

    def assertIsInstance(self, obj: Any, cls: Any, msg: Any = None) -> None:
        complaint = "{} is not an instance of " + "any of " * isinstance(cls, tuple) + "{}"
        self._expect(isinstance(obj, cls), msg, complaint, obj, cls)

    def assertNotIsInstance(self, obj: Any, cls: Any, msg: Any = None) -> None:
        for each in cls if isinstance(cls, tuple) else [cls]:
            self._expect(not isinstance(obj, each), msg, "{} is an instance of {}", obj, each)

    def assertIsSubclass(self, cls: Any, superclass: Any, msg: Any = None) -> None:
        self._expect(isinstance(cls, type), msg, "{} is not a class", cls)
        complaint = "{} is not a subclass of " + "any of " * isinstance(superclass, tuple) + "{}"
        self._expect(issubclass(cls, superclass), msg, complaint, cls, superclass)

    def assertNotIsSubclass(self, cls: Any, superclass: Any, msg: Any = None) -> None:
        self._expect(isinstance(cls, type), msg, "{} is not a class", cls)
        for each in superclass if isinstance(superclass, tuple) else [superclass]:
            self._expect(not issubclass(cls, each), msg, "{} is a subclass of {}", cls, each)

    def assertHasAttr(self, obj: Any, name: str, msg: Any = None) -> None:
        if not hasattr(obj, name):
            self._refuse(msg, f"{_owner(obj)} has no attribute {name!r}")

    def assertNotHasAttr(self, obj: Any, name: str, msg: Any = None) -> None:
        if hasattr(obj, name):
            self._refuse(msg, f"{_owner(obj)} has unexpected attribute {name!r}")

    def assertStartsWith(self, s: Any, prefix: Any, msg: Any = None) -> None:
        complaint = "{} doesn't start with " + "any of " * isinstance(prefix, tuple) + "{}"
        self._expect(s.startswith(prefix), msg, complaint, s, prefix)

    def assertNotStartsWith(self, s: Any, prefix: Any, msg: Any = None) -> None:
        for each in prefix if isinstance(prefix, tuple) else [prefix]:
            self._expect(not s.startswith(each), msg, "{} starts with {}", s, each)

    def assertEndsWith(self, s: Any, suffix: Any, msg: Any = None) -> None:
        complaint = "{} doesn't end with " + "any of " * isinstance(suffix, tuple) + "{}"
        self._expect(s.endswith(suffix), msg, complaint, s, suffix)

    def assertNotEndsWith(self, s: Any, suffix: Any, msg: Any = None) -> None:
        for each in suffix if isinstance(suffix, tuple) else [suffix]:
            self._expect(not s.endswith(each), msg, "{} ends with {}", s, each)

    def assertRegex(self, text: Any, expected_regex: Any, msg: Any = None) -> None:
        from re import compile

        regex = compile(expected_regex)
        self._expect(
            regex.search(text), msg, "Regex didn't match: {} not found in {}", regex.pattern, text
        )

    def assertNotRegex(self, text: Any, unexpected_regex: Any, msg: Any = None) -> None:
        from re import compile

        if match := compile(unexpected_regex).search(text):
            self._refuse(
                msg, f"Regex matched: {match[0]!r} matches {match.re.pattern!r} in {text!r}"
            )

    def assertAlmostEqual(
        self, first: Any, second: Any, places: Any = None, msg: Any = None, delta: Any = None
    ) -> None:
        if first == second:
            return
        is_near, margin = _nearness(first, second, places, delta)
        complaint = "{} != {} within " + margin + " ({} difference)"
        self._expect(is_near, msg, complaint, first, second, abs(first - second))

    def assertNotAlmostEqual(
        self, first: Any, second: Any, places: Any = None, msg: Any = None, delta: Any = None
    ) -> None:
        is_near, margin = _nearness(first, second, places, delta)
        complaint = "{} == {} within " + margin + " ({} difference)" * (delta is not None)
        self._expect(
            not (is_near or first == second), msg, complaint, first, second, abs(first - second)
        )

    def addTypeEqualityFunc(self, typeobj: type, function: Any) -> None:
        self._comparers = {**self._comparers, typeobj: function}

    def assertEqual(self, first: Any, second: Any, msg: Any = None) -> None:
        kind = type(first) if type(first) is type(second) else object
        if kind in self._comparers:
            return self._comparers[kind](first, second, msg=msg)
        if first == second:
            return
        explainers: Any = {
            list: self.assertListEqual,
            tuple: self.assertTupleEqual,
            dict: self.assertDictEqual,
            set: self.assertSetEqual,
            frozenset: self.assertSetEqual,
            str: self.assertMultiLineEqual,
        }
        if kind in explainers:
            explainers[kind](first, second, msg=msg)
        self._refuse(msg, _unequal(first, second))

    def assertListEqual(self, list1: Any, list2: Any, msg: Any = None) -> None:
        self.assertSequenceEqual(list1, list2, msg, list)

    def assertTupleEqual(self, tuple1: Any, tuple2: Any, msg: Any = None) -> None:
        self.assertSequenceEqual(tuple1, tuple2, msg, tuple)

    def assertSequenceEqual(
        self, seq1: Any, seq2: Any, msg: Any = None, seq_type: Any = None
    ) -> None:
        noun = "sequence" if seq_type is None else seq_type.__name__
        sides = ("First", seq1, seq2), ("Second", seq2, seq1)
        for side, items, _ in sides:
            if seq_type is not None and not isinstance(items, seq_type):
                self.fail(f"{side} sequence is not a {noun}: {show(items)}")
            if not hasattr(items, "__len__"):
                self._refuse(msg, f"{side} {noun} has no length.    Non-sequence?")
        if seq1 == seq2 or type(seq1) is not type(seq2) and list(seq1) == list(seq2):
            return
        text = f"{noun.capitalize()}s differ: {_unequal(seq1, seq2)}\n"
        for index, (first, second) in enumerate(zip(seq1, seq2)):
            if first != second:
                text += f"\nFirst differing element {index}:\n{show(first)}\n{show(second)}\n"
                break
        for side, items, others in sides:
            if len(items) > len(others):
                text += (
                    f"\n{side} {noun} contains {len(items) - len(others)} additional elements.\n"
                )
                text += f"First extra element {len(others)}:\n{show(items[len(others)])}\n"
        self._refuse(msg, text, _pretty_diff(seq1, seq2))

    def assertDictEqual(self, d1: Any, d2: Any, msg: Any = None) -> None:
        self.assertIsInstance(d1, dict, "First argument is not a dictionary")
        self.assertIsInstance(d2, dict, "Second argument is not a dictionary")
        if d1 != d2:
            self._refuse(msg, _unequal(d1, d2), _pretty_diff(d1, d2))

    def assertSetEqual(self, set1: Any, set2: Any, msg: Any = None) -> None:
        lines = []
        for side, other, own, rest in (
            ("first", "second", set1, set2),
            ("second", "first", set2, set1),
        ):
            try:
                extra = own.difference(rest)
            except TypeError as error:
                self.fail(f"invalid type when attempting set difference: {error}")
            except AttributeError as error:
                self.fail(f"{side} argument does not support set difference: {error}")
            if extra:
                lines += [f"Items in the {side} set but not the {other}:", *map(repr, extra)]
        if lines:
            self._refuse(msg, "\n".join(lines))

    def assertMultiLineEqual(self, first: Any, second: Any, msg: Any = None) -> None:
        from difflib import ndiff

        self.assertIsInstance(first, str, "First argument is not a string")
        self.assertIsInstance(second, str, "Second argument is not a string")
        if first == second:
            return
        if max(len(first), len(second)) > 1 << 16:
            self._refuse(msg, _unequal(first, second))
        end = "\n" * any(text and not text.endswith("\n") for text in (first, second))
        old, new = ((text and text + end).splitlines(keepends=True) for text in (first, second))
        self._refuse(msg, _unequal(first, second), "\n" + "".join(ndiff(old, new)))

    def assertCountEqual(self, first: Any, second: Any, msg: Any = None) -> None:
        lines = [
            f"First has {one}, Second has {other}:  {item!r}"
            for item, one, other in _tally(list(first), list(second))
            if one != other
        ]
        if lines:
            self._refuse(msg, "Element counts were not equal:\n", "\n".join(lines))

    def assertRaises(self, expected_exception: Any, *call: Any, **named: Any) -> Any:
        return Raises(self, expected_exception, None).use("assertRaises", call, named)

    def assertRaisesRegex(
        self, expected_exception: Any, expected_regex: Any, *call: Any, **named: Any
    ) -> Any:
        from re import compile

        return Raises(self, expected_exception, compile(expected_regex)).use(
            "assertRaisesRegex", call, named
        )

    def assertWarns(self, expected_warning: Any, *call: Any, **named: Any) -> Any:
        return Warns(self, expected_warning, None).use("assertWarns", call, named)

    def assertWarnsRegex(
        self, expected_warning: Any, expected_regex: Any, *call: Any, **named: Any
    ) -> Any:
        from re import compile

        return Warns(self, expected_warning, compile(expected_regex)).use(
            "assertWarnsRegex", call, named
        )

    def assertLogs(self, logger: Any = None, level: Any = None) -> Logs:
        return Logs(self, logger, level, wanted=True)

    def assertNoLogs(self, logger: Any = None, level: Any = None) -> Logs:
        return Logs(self, logger, level, wanted=False)


def _owner(value: Any) -> str:
    if isinstance(value, type):
        return f"type object {value.__name__!r}"
    kind = type(value).__name__
    return f"module {value.__name__!r}" if kind == "module" else f"{kind!r} object"


def _nearness(first: Any, second: Any, places: Any, delta: Any) -> tuple[bool, str]:
    if delta is not None and places is not None:
        raise TypeError("specify delta or places not both")
    if delta is not None:
        return abs(first - second) <= delta, f"{show(delta)} delta"
    places = 7 if places is None else places
    return round(abs(first - second), places) == 0, f"{places} places"


def _tally(first: list[Any], second: list[Any]) -> list[Any]:
    """Each distinct item with its count on either side. Items need not be hashable."""
    try:
        rows = {item: [item, 0, 0] for item in first + second}
    except TypeError:
        both = first + second
        distinct = [item for at, item in enumerate(both) if both.index(item) == at]
        return [[item, first.count(item), second.count(item)] for item in distinct]
    for column, items in (1, first), (2, second):
        for item in items:
            rows[item][column] += 1
    return list(rows.values())
