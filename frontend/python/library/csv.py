"""Tables as lines of delimited text."""

from _csv import Error, format_row, read_row
from types import GenericAlias
from typing import Any, Iterable

QUOTE_MINIMAL, QUOTE_ALL, QUOTE_NONNUMERIC, QUOTE_NONE, QUOTE_STRINGS, QUOTE_NOTNULL = range(6)

_DEFAULTS = {
    "delimiter": ",",
    "quotechar": '"',
    "escapechar": None,
    "lineterminator": "\r\n",
    "quoting": QUOTE_MINIMAL,
    "doublequote": True,
    "skipinitialspace": False,
    "strict": False,
}


class _Settings:
    """A dialect with its overrides, checked."""

    def __init__(self, dialect: Any, overrides: dict[str, Any]) -> None:
        if isinstance(dialect, str):
            dialect = get_dialect(dialect)
        for name in overrides.keys() - _DEFAULTS.keys():
            raise TypeError(f"this function got an unexpected keyword argument {name!r}")
        given = {name: getattr(dialect, name) for name in _DEFAULTS if hasattr(dialect, name)}
        given |= overrides
        chosen: dict[str, Any] = _DEFAULTS | given
        if chosen["quotechar"] is None and "quoting" not in given:
            chosen["quoting"] = QUOTE_NONE
        for name in "doublequote", "skipinitialspace", "strict":
            chosen[name] = bool(chosen[name])
        _check(chosen)
        for name, value in chosen.items():
            setattr(self, name, value)
        self._packed = tuple(chosen.values())


def _check(chosen: dict[str, Any]) -> None:
    terminator, quoting = chosen["lineterminator"], chosen["quoting"]
    if not isinstance(terminator, str):
        raise TypeError(f'"lineterminator" must be a string, not {type(terminator).__name__}')
    if type(quoting) is not int:
        raise TypeError('"quoting" must be an integer')
    if not QUOTE_MINIMAL <= quoting <= QUOTE_NOTNULL:
        raise TypeError('bad "quoting" value')
    if chosen["quotechar"] is None and quoting != QUOTE_NONE:
        raise TypeError("quotechar must be set if quoting enabled")
    roles: dict[str, str] = {}
    for name in "delimiter", "escapechar", "quotechar":
        value, is_optional = chosen[name], name != "delimiter"
        if value is None and is_optional:
            continue
        if not isinstance(value, str) or len(value) != 1:
            given = f"a string of length {len(value)}" if isinstance(value, str) else None
            raise TypeError(
                f'"{name}" must be a unicode character{" or None" * is_optional}, '
                f"not {given or type(value).__name__}"
            )
        if value in "\r\n" or value == " " and is_optional and chosen["skipinitialspace"]:
            raise ValueError(f"bad {name} value")
        if value in terminator:
            raise ValueError(f"bad {name} or lineterminator value")
        if roles.setdefault(value, name) != name:
            raise ValueError(f"bad {roles[value]} or {name} value")


class Dialect:
    delimiter: Any = None
    quotechar: Any = None
    escapechar: Any = None
    lineterminator: Any = None
    quoting: Any = None
    doublequote: Any = None
    skipinitialspace: Any = None

    def __init__(self) -> None:
        try:
            _Settings(self, {})
        except TypeError as error:
            raise Error(str(error)) from None


class excel(Dialect):
    delimiter = ","
    quotechar = '"'
    lineterminator = "\r\n"
    quoting = QUOTE_MINIMAL
    doublequote = True
    skipinitialspace = False


class excel_tab(excel):
    delimiter = "\t"


class unix_dialect(excel):
    lineterminator = "\n"
    quoting = QUOTE_ALL


_dialects = {
    "excel": _Settings(excel, {}),
    "excel-tab": _Settings(excel_tab, {}),
    "unix": _Settings(unix_dialect, {}),
}
_PLAIN = _Settings(None, {})
_longest_field = [128 * 1024]


def _settings(dialect: Any, overrides: dict[str, Any]) -> _Settings:
    if overrides or not (dialect is None or isinstance(dialect, str)):
        return _Settings(dialect, overrides)
    return _PLAIN if dialect is None else get_dialect(dialect)


def register_dialect(name: str, dialect: Any = None, **fmtparams: Any) -> None:
    if not isinstance(name, str):
        raise TypeError("dialect name must be a string")
    _dialects[name] = _Settings(dialect, fmtparams)


def get_dialect(name: str) -> _Settings:
    if name not in _dialects:
        raise Error("unknown dialect")
    return _dialects[name]


def unregister_dialect(name: str) -> None:
    get_dialect(name)
    del _dialects[name]


def list_dialects() -> list[str]:
    return list(_dialects)


def field_size_limit(new_limit: int | None = None) -> int:
    old = _longest_field[0]
    if new_limit is not None:
        if type(new_limit) is not int:
            raise TypeError("limit must be an integer")
        _longest_field[0] = new_limit
    return old


class reader:
    def __init__(self, lines: Iterable[str], /, dialect: Any = None, **fmtparams: Any) -> None:
        self._lines = iter(lines)
        self.dialect = _settings(dialect, fmtparams)
        self._packed = self.dialect._packed
        self._tally = [0]

    def __iter__(self) -> reader:
        return self

    def __next__(self) -> list[Any]:
        row = read_row(self._packed, self._lines, self._tally, _longest_field[0])
        if row is None:
            raise StopIteration
        return row

    @property
    def line_num(self) -> int:
        return self._tally[0]


class writer:
    def __init__(self, file: Any, /, dialect: Any = None, **fmtparams: Any) -> None:
        if not hasattr(file, "write"):
            raise TypeError('argument 1 must have a "write" method')
        self._file = file
        self.dialect = _settings(dialect, fmtparams)
        self._packed = self.dialect._packed

    def writerow(self, row: Iterable[Any]) -> Any:
        return self._file.write(format_row(self._packed, row))

    def writerows(self, rows: Iterable[Iterable[Any]]) -> None:
        for row in rows:
            self.writerow(row)


def _lasting(names: Any) -> Any:
    return list(names) if hasattr(names, "__next__") else names


class DictReader:
    def __init__(
        self,
        f: Iterable[str],
        fieldnames: Any = None,
        restkey: Any = None,
        restval: Any = None,
        dialect: Any = "excel",
        **kwds: Any,
    ) -> None:
        self.reader = reader(f, dialect, **kwds)
        self.dialect, self.restkey, self.restval = dialect, restkey, restval
        self._names = _lasting(fieldnames)

    def __class_getitem__(cls, item: Any) -> Any:
        return GenericAlias(cls, item)

    def __iter__(self) -> DictReader:
        return self

    def __next__(self) -> dict[Any, Any]:
        names = self.fieldnames
        while not (row := self.reader.__next__()):
            pass
        record = dict(zip(names, row))
        if len(row) > len(names):
            record[self.restkey] = row[len(names) :]
        elif len(row) < len(names):
            record.update(dict.fromkeys(names[len(row) :], self.restval))
        return record

    @property
    def fieldnames(self) -> Any:
        if self._names is None:
            self._names = next(self.reader, None)
        return self._names

    @fieldnames.setter
    def fieldnames(self, names: Any) -> None:
        self._names = names

    @property
    def line_num(self) -> int:
        return self.reader.line_num


class DictWriter:
    def __init__(
        self,
        f: Any,
        fieldnames: Any,
        restval: Any = "",
        extrasaction: str = "raise",
        dialect: Any = "excel",
        **kwds: Any,
    ) -> None:
        self.extrasaction = extrasaction.lower()
        if self.extrasaction not in ("raise", "ignore"):
            raise ValueError(f"extrasaction ({self.extrasaction}) must be 'raise' or 'ignore'")
        self.fieldnames, self.restval = _lasting(fieldnames), restval
        self.writer = writer(f, dialect, **kwds)

    def __class_getitem__(cls, item: Any) -> Any:
        return GenericAlias(cls, item)

    def writeheader(self) -> Any:
        return self.writerow({name: name for name in self.fieldnames})

    def writerow(self, rowdict: Any) -> Any:
        if self.extrasaction == "raise" and (extra := rowdict.keys() - self.fieldnames):
            listed = ", ".join(map(repr, extra))
            raise ValueError(f"dict contains fields not in fieldnames: {listed}")
        return self.writer.writerow([rowdict.get(name, self.restval) for name in self.fieldnames])

    def writerows(self, rowdicts: Iterable[Any]) -> None:
        for rowdict in rowdicts:
            self.writerow(rowdict)


class Sniffer:
    """Guesses a dialect by trying each candidate, and keeping the one whose rows agree best."""

    def __init__(self) -> None:
        self.preferred = [",", "\t", ";", " ", ":"]

    def sniff(self, sample: str, delimiters: Any = None) -> type[Dialect]:
        lines = sample.splitlines(keepends=True)
        # A space is often inside fields, so it gives way to any other candidate.
        usual = [mark for mark in self.preferred if mark != " "] + ["|", " "]
        others = sorted({mark for mark in sample if not mark.isalnum()} - set("\r\n\"'"))
        best_share, best = 0.0, None
        for mark in usual + others:
            if mark in sample and (delimiters is None or mark in delimiters):
                guess = _guess(sample, mark)
                widths = [len(row) for row in reader(lines, guess) if row]
                share = max([widths.count(width) for width in set(widths) - {1}], default=0)
                if share > best_share and share >= 0.6 * len(widths):
                    best_share, best = share, guess
        if best is None:
            raise Error("Could not determine delimiter")
        return best

    def has_header(self, sample: str) -> bool:
        """A heading is unlike its column, if all the values there are alike."""
        first, *rows = reader(sample.splitlines(keepends=True), self.sniff(sample))
        rows = [row for row in rows[:21] if len(row) == len(first)]
        votes = 0
        for heading, *values in zip(first, *rows):
            shapes = set(map(_shape, values))
            if len(shapes) <= 1:
                votes += -1 if _shape(heading) in shapes else 1
        return votes > 0


def _guess(sample: str, mark: str) -> type[Dialect]:
    def openings(quote: str) -> int:
        return sum([("\n" + sample).count(start + quote) for start in ("\n", mark, mark + " ")])

    quote = max("\"'", key=openings)
    first_line = sample.partition("\n")[0]

    class dialect(excel):
        delimiter = mark
        quotechar = quote
        doublequote = any([it.count(quote) > 2 for it in sample.replace("\n", mark).split(mark)])
        skipinitialspace = 0 < first_line.count(mark) == first_line.count(mark + " ")

    return dialect


def _shape(text: str) -> int | None:
    """Nothing for a number, and otherwise the length."""
    try:
        complex(text)
    except ValueError:
        return len(text)
    return None
