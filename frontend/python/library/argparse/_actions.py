"""What an argument does once it has been recognised."""

import sys
from typing import Any

SUPPRESS = "==SUPPRESS=="
OPTIONAL = "?"
ZERO_OR_MORE = "*"
ONE_OR_MORE = "+"
PARSER = "A..."
REMAINDER = "..."


class Namespace:
    __module__ = "argparse"

    def __init__(self, **values: Any) -> None:
        for name, value in values.items():
            setattr(self, name, value)

    def __eq__(self, other: object) -> bool:
        return vars(self) == vars(other) if isinstance(other, Namespace) else NotImplemented

    def __contains__(self, name: str) -> bool:
        return name in vars(self)

    def __repr__(self) -> str:
        return describe(self, self._get_kwargs())

    def _get_kwargs(self) -> list[tuple[str, Any]]:
        return list(vars(self).items())


def describe(owner: object, fields: list[tuple[str, Any]]) -> str:
    parts = [f"{name}={value!r}" for name, value in fields if name.isidentifier()]
    if odd := {name: value for name, value in fields if not name.isidentifier()}:
        parts.append(f"**{odd!r}")
    return f"{type(owner).__name__}({', '.join(parts)})"


class ArgumentError(Exception):
    __module__ = "argparse"

    def __init__(self, argument: Any, message: str) -> None:
        self.argument_name = argument and name_of(argument)
        self.message = message

    def __str__(self) -> str:
        name = self.argument_name
        return self.message if name is None else f"argument {name}: {self.message}"


class ArgumentTypeError(Exception):
    __module__ = "argparse"


def name_of(action: Any) -> str | None:
    """What messages call an argument."""
    if action.option_strings:
        return "/".join(action.option_strings)
    metavar = action.metavar
    if isinstance(metavar, tuple):
        if len(metavar) == 2 and action.nargs in (ZERO_OR_MORE, ONE_OR_MORE):
            return f"{metavar[0]}[, {metavar[1]}]"
        return ", ".join(metavar)
    for name in metavar, action.dest:
        if name not in (None, SUPPRESS):
            return name
    return braced(action.choices) if action.choices else None


def braced(choices: Any) -> str:
    return "{" + ",".join(map(str, choices)) + "}"


class Action:
    __module__ = "argparse"

    def __init__(
        self,
        option_strings: list[str],
        dest: str,
        nargs: Any = None,
        const: Any = None,
        default: Any = None,
        type: Any = None,
        choices: Any = None,
        required: bool = False,
        help: str | None = None,
        metavar: Any = None,
        deprecated: bool = False,
    ) -> None:
        self.option_strings, self.dest, self.nargs = option_strings, dest, nargs
        self.const, self.default, self.type, self.choices = const, default, type, choices
        self.required, self.help, self.metavar = required, help, metavar
        self.deprecated = deprecated

    def __repr__(self) -> str:
        order = "option_strings dest nargs const default type choices required help metavar"
        return describe(self, [(it, getattr(self, it)) for it in [*order.split(), "deprecated"]])

    def format_usage(self) -> str:
        return self.option_strings[0]

    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        raise NotImplementedError(".__call__() not defined")


class _StoreAction(Action):
    def __init__(self, option_strings: list[str], dest: str, *rest: Any, **settings: Any) -> None:
        super().__init__(option_strings, dest, *rest, **settings)
        if self.nargs == 0:
            raise ValueError(self._without_values)
        if self.const is not None and self.nargs != OPTIONAL:
            raise ValueError(f"nargs must be {OPTIONAL!r} to supply const")

    _without_values = (
        "nargs for store actions must be != 0; if you have nothing to store, "
        "actions such as store true or store const may be more appropriate"
    )

    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        setattr(namespace, self.dest, values)


def _fresh_list(namespace: Any, name: str) -> Any:
    """A copy, since the list may be the default."""
    items = getattr(namespace, name, None)
    return [] if items is None else items.copy()


class _AppendAction(_StoreAction):
    _without_values = (
        "nargs for append actions must be != 0; if arg strings are not supplying "
        "the value to append, the append const action may be more appropriate"
    )

    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        items = _fresh_list(namespace, self.dest)
        items.append(values)
        setattr(namespace, self.dest, items)


class _ExtendAction(_AppendAction):
    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        items = _fresh_list(namespace, self.dest)
        items.extend(values)
        setattr(namespace, self.dest, items)


class _Flag(Action):
    """An option that takes no value."""

    def __init__(
        self,
        option_strings: list[str],
        dest: str,
        default: Any = None,
        required: bool = False,
        help: str | None = None,
        deprecated: bool = False,
    ) -> None:
        super().__init__(option_strings, dest, 0, None, default, None, None, required, help)
        self.deprecated = deprecated


class _StoreConstAction(_Flag):
    def __init__(
        self,
        option_strings: list[str],
        dest: str,
        const: Any = None,
        metavar: Any = None,
        **settings: Any,
    ) -> None:
        super().__init__(option_strings, dest, **settings)
        self.const = const

    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        setattr(namespace, self.dest, self.const)


class _StoreTrueAction(_StoreConstAction):
    def __init__(
        self, option_strings: list[str], dest: str, default: Any = False, **settings: Any
    ) -> None:
        _Flag.__init__(self, option_strings, dest, default, **settings)
        self.const = True


class _StoreFalseAction(_StoreConstAction):
    def __init__(
        self, option_strings: list[str], dest: str, default: Any = True, **settings: Any
    ) -> None:
        _Flag.__init__(self, option_strings, dest, default, **settings)
        self.const = False


class _AppendConstAction(_StoreConstAction):
    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        setattr(namespace, self.dest, [*_fresh_list(namespace, self.dest), self.const])


class _CountAction(_Flag):
    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        setattr(namespace, self.dest, (getattr(namespace, self.dest, None) or 0) + 1)


class BooleanOptionalAction(_Flag):
    def __init__(self, option_strings: list[str], dest: str, **settings: Any) -> None:
        spellings = []
        for option in option_strings:
            if option.startswith("--no-"):
                raise ValueError(f"invalid option name {option!r} for BooleanOptionalAction")
            spellings += [option, "--no-" + option[2:]] if option.startswith("--") else [option]
        super().__init__(spellings, dest, **settings)

    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        if option_string in self.option_strings:
            setattr(namespace, self.dest, not option_string.startswith("--no-"))

    def format_usage(self) -> str:
        return " | ".join(self.option_strings)


class _HelpAction(_Flag):
    def __init__(
        self,
        option_strings: list[str],
        dest: str = SUPPRESS,
        default: Any = SUPPRESS,
        **settings: Any,
    ) -> None:
        super().__init__(option_strings, dest, default, **settings)

    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        parser.print_help()
        parser.exit()


class _VersionAction(_HelpAction):
    def __init__(self, option_strings: list[str], version: Any = None, **settings: Any) -> None:
        super().__init__(option_strings, **settings)
        self.version = version
        if self.help is None:
            self.help = "show program's version number and exit"

    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        formatter = parser._get_formatter()
        formatter.add_text(parser.version if self.version is None else self.version)
        parser._print_message(formatter.format_help(), sys.stdout)
        parser.exit()


class _SubParsersAction(Action):
    def __init__(
        self,
        option_strings: list[str],
        prog: str,
        parser_class: Any,
        dest: str = SUPPRESS,
        **settings: Any,
    ) -> None:
        self._prog_prefix, self._parser_class = prog, parser_class
        self._name_parser_map: dict[str, Any] = {}
        self._choices_actions: list[Action] = []
        self._deprecated: set[str] = set()
        super().__init__(option_strings, dest, PARSER, choices=self._name_parser_map, **settings)

    def add_parser(
        self, name: str, *, deprecated: bool = False, aliases: Any = (), **settings: Any
    ) -> Any:
        if name in self.choices:
            raise ValueError(f"conflicting subparser: {name}")
        for alias in aliases:
            if alias in self.choices:
                raise ValueError(f"conflicting subparser alias: {alias}")
        if "help" in settings:
            label = f"{name} ({', '.join(aliases)})" if aliases else name
            self._choices_actions.append(Action([], name, help=settings.pop("help"), metavar=label))
        if settings.get("prog") is None:
            settings["prog"] = f"{self._prog_prefix} {name}"
        parser = self._parser_class(**settings)
        self.choices.update(dict.fromkeys([name, *aliases], parser))
        if deprecated:
            self._deprecated.update([name, *aliases])
        return parser

    def _get_subactions(self) -> list[Action]:
        return self._choices_actions

    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        command, *rest = values
        if self.dest is not SUPPRESS:
            setattr(namespace, self.dest, command)
        if command in self._deprecated:
            parser._warning(f"command '{command}' is deprecated")
        # The command's defaults must win over the outer parser's, so it starts afresh.
        found, unknown = self.choices[command].parse_known_args(rest, None)
        for name, value in vars(found).items():
            setattr(namespace, name, value)
        parser._left_by_commands += unknown


ACTIONS = {
    None: _StoreAction,
    "store": _StoreAction,
    "store_const": _StoreConstAction,
    "store_true": _StoreTrueAction,
    "store_false": _StoreFalseAction,
    "append": _AppendAction,
    "append_const": _AppendConstAction,
    "count": _CountAction,
    "help": _HelpAction,
    "version": _VersionAction,
    "parsers": _SubParsersAction,
    "extend": _ExtendAction,
}


class FileType:
    def __init__(
        self, mode: str = "r", bufsize: int = -1, encoding: Any = None, errors: Any = None
    ) -> None:
        self._mode, self._bufsize, self._encoding, self._errors = mode, bufsize, encoding, errors

    def __call__(self, path: str) -> Any:
        if path == "-":
            stream = sys.stdin if "r" in self._mode else sys.stdout
            return stream.buffer if "b" in self._mode else stream
        try:
            return open(path, self._mode, self._bufsize, self._encoding, self._errors)
        except OSError as error:
            raise ArgumentTypeError(f"can't open '{path}': {error}") from error

    def __repr__(self) -> str:
        parts = [repr(it) for it in (self._mode, self._bufsize) if it != -1]
        named = ("encoding", self._encoding), ("errors", self._errors)
        parts += [f"{name}={value!r}" for name, value in named if value is not None]
        return f"{type(self).__name__}({', '.join(parts)})"
