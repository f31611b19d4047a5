"""The parser: its settings, its entry points, and turning words into values."""

import sys
from typing import Any, NoReturn

from ._actions import (
    OPTIONAL,
    PARSER,
    REMAINDER,
    SUPPRESS,
    ZERO_OR_MORE,
    ArgumentError,
    ArgumentTypeError,
    Namespace,
    describe,
)
from ._groups import _ActionsContainer
from ._help import HelpFormatter
from ._scan import Scan, takes_options


def _shared(first: str, second: str) -> int:
    """How many characters `difflib` would match. Using it would add 100 kB to every parser."""
    start = length = 0
    for at in range(len(first)):
        while at + length < len(first) and first[at : at + length + 1] in second:
            start, length = at, length + 1
    if not length:
        return 0
    before, _, after = second.partition(first[start : start + length])
    return _shared(first[:start], before) + length + _shared(first[start + length :], after)


def _suggestion(word: Any, choices: Any) -> str:
    best = 0.6, ""
    for choice in choices:
        if not (isinstance(word, str) and isinstance(choice, str)):
            return ""
        best = max(best, (2 * _shared(choice, word) / len(choice + word), choice))
    return best[1] and f", maybe you meant {best[1]!r}?"


class ArgumentParser(_ActionsContainer):
    __module__ = "argparse"

    def __init__(
        self,
        prog: str | None = None,
        usage: str | None = None,
        description: str | None = None,
        epilog: str | None = None,
        parents: Any = (),
        formatter_class: Any = HelpFormatter,
        prefix_chars: str = "-",
        fromfile_prefix_chars: str | None = None,
        argument_default: Any = None,
        conflict_handler: str = "error",
        add_help: bool = True,
        allow_abbrev: bool = True,
        exit_on_error: bool = True,
        *,
        suggest_on_error: bool = False,
        color: bool = True,
    ) -> None:
        self.prog = sys.argv[0].rpartition("/")[2] if prog is None else prog
        self.usage, self.description, self.epilog = usage, description, epilog
        self.formatter_class, self.add_help = formatter_class, add_help
        self.prefix_chars, self.fromfile_prefix_chars = prefix_chars, fromfile_prefix_chars
        self.argument_default, self.conflict_handler = argument_default, conflict_handler
        self.allow_abbrev, self.exit_on_error = allow_abbrev, exit_on_error
        self.suggest_on_error, self.color = suggest_on_error, color

        self._parser = self
        self._actions: list[Any] = []
        self._option_string_actions: dict[str, Any] = {}
        self._action_groups: list[Any] = []
        self._mutually_exclusive_groups: list[Any] = []
        self._defaults: dict[str, Any] = {}
        self._registries: dict[str, dict[Any, Any]] = {}
        self._left_by_commands: list[str] = []
        self._positionals = self.add_argument_group("positional arguments")
        self._optionals = self.add_argument_group("options")
        self._subparsers: Any = None
        if add_help:
            dash = "-" if "-" in prefix_chars else prefix_chars[0]
            text = "show this help message and exit"
            self.add_argument(
                f"{dash}h", f"{dash * 2}help", action="help", default=SUPPRESS, help=text
            )
        for parent in parents:
            self._inherit(parent)

    def __repr__(self) -> str:
        order = "prog usage description formatter_class conflict_handler add_help"
        return describe(self, [(name, getattr(self, name)) for name in order.split()])

    def _inherit(self, parent: Any) -> None:
        if not isinstance(parent, ArgumentParser):
            raise TypeError("parents must be a list of ArgumentParser")
        copies = {group.title: group for group in self._action_groups}
        homes = {}
        for group in parent._action_groups:
            if group.title not in copies:
                copies[group.title] = self.add_argument_group(
                    group.title, group.description, conflict_handler=group.conflict_handler
                )
            homes.update(dict.fromkeys(group._group_actions, copies[group.title]))
        for group in parent._mutually_exclusive_groups:
            owner = self if group._container is parent else copies[group._container.title]
            copy = owner.add_mutually_exclusive_group(required=group.required)
            homes.update(dict.fromkeys(group._group_actions, copy))
        for action in parent._actions:
            homes.get(action, self)._add_action(action)
        self._defaults.update(parent._defaults)

    def _add_action(self, action: Any) -> Any:
        return (self._optionals if action.option_strings else self._positionals)._add_action(action)

    def _check_action(self, action: Any) -> None:
        """Finds now what would otherwise fail only when help is asked for."""
        formatter = self._get_formatter()
        try:
            formatter._format_args(action, "")
        except TypeError:
            raise ValueError("length of metavar tuple does not match nargs") from None
        try:
            if action.help:
                formatter._expand_help(action)
        except (ValueError, TypeError, KeyError) as error:
            raise ValueError("badly formed help string") from error

    def add_subparsers(self, **settings: Any) -> Any:
        if self._subparsers is not None:
            raise ValueError("cannot have multiple subparser arguments")
        self._subparsers = self._positionals
        if "title" in settings or "description" in settings:
            title = settings.pop("title", "subcommands")
            self._subparsers = self.add_argument_group(title, settings.pop("description", None))
        if settings.get("prog") is None:
            formatter = self._get_formatter()
            positionals = [action for action in self._actions if not action.option_strings]
            formatter.add_usage(None, positionals, self._mutually_exclusive_groups, "")
            settings["prog"] = formatter.format_help().strip()
        settings.setdefault("parser_class", type(self))
        kind = settings.pop("action", "parsers")
        action = self._registry_get("action", kind, kind)(option_strings=[], **settings)
        return self._subparsers._add_action(action)

    def parse_args(self, args: Any = None, namespace: Any = None) -> Any:
        return self._insist(*self.parse_known_args(args, namespace))

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> tuple[Any, list[str]]:
        return self._parse(args, namespace, Scan.run)

    def parse_intermixed_args(self, args: Any = None, namespace: Any = None) -> Any:
        return self._insist(*self.parse_known_intermixed_args(args, namespace))

    def parse_known_intermixed_args(
        self, args: Any = None, namespace: Any = None
    ) -> tuple[Any, list[str]]:
        for action in self._actions:
            if takes_options(action) and not action.option_strings:
                raise TypeError(f"parse_intermixed_args: positional arg with nargs={action.nargs}")
        return self._parse(args, namespace, Scan.run_intermixed)

    def _insist(self, namespace: Any, unknown: list[str]) -> Any:
        if unknown:
            self._refuse(ArgumentError(None, f"unrecognized arguments: {' '.join(unknown)}"))
        return namespace

    def _refuse(self, error: ArgumentError) -> None:
        if not self.exit_on_error:
            raise error
        self.error(str(error))

    def _parse(self, args: Any, namespace: Any, run: Any) -> tuple[Any, list[str]]:
        namespace = Namespace() if namespace is None else namespace
        defaults = [(it.dest, it.default) for it in self._actions if it.default is not SUPPRESS]
        for name, default in [*defaults, *self._defaults.items()]:
            if name is not SUPPRESS and not hasattr(namespace, name):
                setattr(namespace, name, default)
        self._left_by_commands = []
        try:
            scan = Scan(self, self._expand_files(sys.argv[1:] if args is None else args), namespace)
            run(scan)
            scan.finish()
        except ArgumentError as error:
            self._refuse(error)
            return namespace, []
        return namespace, scan.unknown + self._left_by_commands

    def _expand_files(self, given: Any) -> list[str]:
        words = []
        for word in given:
            if not (self.fromfile_prefix_chars and word and word[0] in self.fromfile_prefix_chars):
                words.append(word)
                continue
            try:
                with open(word[1:], encoding="utf-8", errors="surrogateescape") as file:
                    lines = file.read().splitlines()
            except OSError as error:
                raise ArgumentError(None, str(error)) from error
            for line in lines:
                words += self._expand_files(self.convert_arg_line_to_args(line))
        return words

    def convert_arg_line_to_args(self, arg_line: str) -> list[str]:
        return [arg_line]

    def _get_values(self, action: Any, words: list[str]) -> Any:
        nargs = action.nargs
        if nargs == SUPPRESS:
            return SUPPRESS
        if not words and nargs == OPTIONAL:
            value = action.const if action.option_strings else action.default
            is_text = isinstance(value, str) and value is not SUPPRESS
            return self._get_value(action, value) if is_text else value
        if not words and nargs == ZERO_OR_MORE and not action.option_strings:
            return [] if action.default is None else action.default
        values = [self._get_value(action, word) for word in words]
        for value in values[: {REMAINDER: 0, PARSER: 1}.get(nargs)]:
            self._check_value(action, value)
        return values[0] if nargs in (None, OPTIONAL) else values

    def _get_value(self, action: Any, word: str) -> Any:
        convert = self._registry_get("type", action.type, action.type)
        try:
            return word if convert is None else convert(word)
        except ArgumentTypeError as error:
            raise ArgumentError(action, str(error)) from error
        except (TypeError, ValueError) as error:
            name = getattr(action.type, "__name__", repr(action.type))
            raise ArgumentError(action, f"invalid {name} value: {word!r}") from error

    def _check_value(self, action: Any, value: Any) -> None:
        choices = list(action.choices) if isinstance(action.choices, str) else action.choices
        if choices is not None and value not in choices:
            listed = ", ".join(repr(str(choice)) for choice in choices)
            wrong = repr(str(value)) + (
                _suggestion(value, choices) if self.suggest_on_error else ""
            )
            raise ArgumentError(action, f"invalid choice: {wrong} (choose from {listed})")

    def _get_formatter(self) -> Any:
        return self.formatter_class(prog=self.prog)

    def _formatter_with_usage(self) -> Any:
        formatter = self._get_formatter()
        formatter.add_usage(self.usage, self._actions, self._mutually_exclusive_groups)
        return formatter

    def format_usage(self) -> str:
        return self._formatter_with_usage().format_help()

    def format_help(self) -> str:
        formatter = self._formatter_with_usage()
        formatter.add_text(self.description)
        for group in self._action_groups:
            formatter.start_section(group.title)
            formatter.add_text(group.description)
            formatter.add_arguments(group._group_actions)
            formatter.end_section()
        formatter.add_text(self.epilog)
        return formatter.format_help()

    def print_usage(self, file: Any = None) -> None:
        self._print_message(self.format_usage(), file or sys.stdout)

    def print_help(self, file: Any = None) -> None:
        self._print_message(self.format_help(), file or sys.stdout)

    def _print_message(self, message: str | None, file: Any = None) -> None:
        try:
            if message:
                (file or sys.stderr).write(message)
        except AttributeError, OSError:
            pass

    def _warning(self, message: str) -> None:
        self._print_message(f"{self.prog}: warning: {message}\n", sys.stderr)

    def exit(self, status: int = 0, message: str | None = None) -> NoReturn:
        self._print_message(message, sys.stderr)
        sys.exit(status)

    def error(self, message: str) -> None:
        self.print_usage(sys.stderr)
        self.exit(2, f"{self.prog}: error: {message}\n")
