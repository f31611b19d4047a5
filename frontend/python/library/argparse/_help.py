"""Usage and help text. The methods that programs commonly override keep CPython's names."""

from typing import Any

from ._actions import ONE_OR_MORE, OPTIONAL, PARSER, REMAINDER, SUPPRESS, ZERO_OR_MORE, braced

SHAPES = {
    None: "%s",
    OPTIONAL: "[%s]",
    ZERO_OR_MORE: "[%s ...]",
    ONE_OR_MORE: "%s [%s ...]",
    REMAINDER: "...",
    PARSER: "%s ...",
    SUPPRESS: "",
}


def _pack(parts: list[str], first_column: int, column: int, width: int) -> list[str]:
    """Joins parts into lines that start at `column`, all but the first padded to there."""
    lines: list[str] = []
    for part in parts:
        used = first_column if len(lines) == 1 else 0
        if lines and used + len(lines[-1]) + 1 + len(part) <= width:
            lines[-1] += " " + part
        else:
            lines.append(" " * column + part if lines else part)
    return lines


class HelpFormatter:
    __module__ = "argparse"

    def __init__(
        self,
        prog: str,
        indent_increment: int = 2,
        max_help_position: int = 24,
        width: int | None = None,
        color: bool = True,
    ) -> None:
        if width is None:
            from shutil import get_terminal_size

            width = get_terminal_size().columns - 2
        self._prog, self._indent_increment, self._width = prog, indent_increment, width
        self._max_help_position = min(max_help_position, max(width - 20, indent_increment * 2))
        self._current_indent = self._action_max_length = 0
        # The open sections. Items are made last, once the widest option is known.
        self._open: list[tuple[Any, list[Any]]] = [(None, [])]

    def _add_item(self, make: Any, arguments: Any) -> None:
        self._open[-1][1].append((self._current_indent, make, arguments))

    def _indent(self) -> None:
        self._current_indent += self._indent_increment

    def _dedent(self) -> None:
        self._current_indent -= self._indent_increment

    def start_section(self, heading: str | None) -> None:
        self._open.append((heading, []))
        self._indent()

    def end_section(self) -> None:
        self._dedent()
        self._add_item(self._format_section, self._open.pop())

    def add_text(self, text: str | None) -> None:
        if text not in (None, SUPPRESS):
            self._add_item(self._format_text, [text])

    def add_usage(self, usage: Any, actions: Any, groups: Any, prefix: str | None = None) -> None:
        if usage is not SUPPRESS:
            self._add_item(self._format_usage, [usage, actions, groups, prefix])

    def add_argument(self, action: Any) -> None:
        if action.help is SUPPRESS:
            return
        widths = [len(self._format_action_invocation(action)) + self._current_indent]
        for command in self._iter_indented_subactions(action):
            widths.append(len(self._format_action_invocation(command)) + self._current_indent)
        self._action_max_length = max(self._action_max_length, *widths)
        self._add_item(self._format_action, [action])

    def add_arguments(self, actions: Any) -> None:
        for action in actions:
            self.add_argument(action)

    def format_help(self) -> str:
        text = self._format_section(*self._open[0])
        while "\n\n\n" in text:
            text = text.replace("\n\n\n", "\n\n")
        return text and text.strip("\n") + "\n"

    def _format_section(self, heading: Any, items: list[Any]) -> str:
        indent, parts = self._current_indent, []
        for self._current_indent, make, arguments in items:
            parts.append(make(*arguments))
        self._current_indent = indent
        title = "" if heading in (None, SUPPRESS) else f"{' ' * indent}{heading}:\n"
        body = self._join_parts(parts)
        return body and f"\n{title}{body}\n"

    def _join_parts(self, parts: list[str]) -> str:
        return "".join(part for part in parts if part and part is not SUPPRESS)

    def _format_usage(self, usage: Any, actions: Any, groups: Any, prefix: str | None) -> str:
        prefix = "usage: " if prefix is None else prefix
        if usage is not None:
            return f"{prefix}{usage % {'prog': self._prog}}\n\n"
        options, positionals = self._usage_parts(actions, groups)
        prog, width = self._prog, self._width - self._current_indent
        lines = [" ".join(filter(None, [prog, *options, *positionals]))]
        margin = len(prefix)
        if margin + len(lines[0]) > width:
            # The arguments line up after the program's name, or below it if that is long.
            beside = margin + len(prog) <= 0.75 * width
            column = margin + len(prog) + 1 if beside else margin
            if beside:
                lines = _pack([prog, *(options or positionals)], margin, column, width)
                blocks = [positionals] if options else []
            else:
                lines, blocks = [prog], [options + positionals]
                if len(_pack(blocks[0], column, column, width)) > 1:
                    blocks = [options, positionals]
            for block in filter(None, blocks):
                lines.append(" " * column + "\n".join(_pack(block, column, column, width)))
        return prefix + "\n".join(lines) + "\n\n"

    def _usage_parts(self, actions: Any, groups: Any) -> tuple[list[str], list[str]]:
        """The pieces that a line may break between, for the options and for the positionals."""
        shown = [action for action in actions if action.help is not SUPPRESS]
        choices = {}
        for group in groups:
            members = [action for action in group._group_actions if action in shown]
            members.sort(key=lambda action: not action.option_strings)
            # A choice stands where its positional does, or else where it starts.
            anchor = members and members[0 if members[-1].option_strings else -1]
            choices.update(
                {it: (members if it is anchor else [], group.required) for it in members}
            )
        options: list[str] = []
        positionals: list[str] = []
        for action in shown:
            parts = options if action.option_strings else positionals
            if action in choices:
                parts += self._choice_parts(*choices[action])
            elif action.option_strings and not action.required:
                parts.append(f"[{self._usage_of(action)}]")
            else:
                parts.append(self._usage_of(action))
        return options, positionals

    def _choice_parts(self, members: list[Any], required: bool) -> list[str]:
        texts = [self._usage_of(action) for action in members]
        for index, text in enumerate(texts):
            if (
                len(texts) > 1
                and not members[index].option_strings
                and text[:1] + text[-1:] == "[]"
            ):
                texts[index] = text[1:-1]
        parts = [text + " |" for text in texts[:-1]] + texts[-1:]
        if len(parts) > required:
            parts[0] = "[("[required] + parts[0]
            parts[-1] += "])"[required]
        return parts

    def _usage_of(self, action: Any) -> str:
        if not action.option_strings:
            return self._format_args(action, self._get_default_metavar_for_positional(action))
        if action.nargs == 0:
            return action.format_usage()
        values = self._format_args(action, self._get_default_metavar_for_optional(action))
        return f"{action.option_strings[0]} {values}"

    def _format_text(self, text: str) -> str:
        if "%(prog)" in text:
            text %= {"prog": self._prog}
        indent = self._current_indent
        return self._fill_text(text, max(self._width - indent, 11), " " * indent) + "\n\n"

    def _format_action(self, action: Any) -> str:
        column = min(self._action_max_length + 2, self._max_help_position)
        lines = [" " * self._current_indent + self._format_action_invocation(action)]
        text = action.help and action.help.strip() and self._expand_help(action)
        wrapped = self._split_lines(text, max(self._width - column, 11)) if text else []
        if wrapped and len(lines[0]) + 2 <= column:
            lines[0] = lines[0].ljust(column) + wrapped.pop(0)
        lines += [" " * column + line for line in wrapped]
        commands = [self._format_action(it) for it in self._iter_indented_subactions(action)]
        return self._join_parts(["\n".join(lines) + "\n", *commands])

    def _iter_indented_subactions(self, action: Any) -> Any:
        if hasattr(action, "_get_subactions"):
            self._indent()
            yield from action._get_subactions()
            self._dedent()

    def _format_action_invocation(self, action: Any) -> str:
        if not action.option_strings:
            default = self._get_default_metavar_for_positional(action)
            return " ".join(self._metavar_formatter(action, default)(1))
        names = ", ".join(action.option_strings)
        if action.nargs == 0:
            return names
        return (
            f"{names} {self._format_args(action, self._get_default_metavar_for_optional(action))}"
        )

    def _metavar_formatter(self, action: Any, default: str) -> Any:
        name = action.metavar
        if name is None:
            name = default if action.choices is None else braced(action.choices)
        return lambda count: name if isinstance(name, tuple) else (name,) * count

    def _format_args(self, action: Any, default: str) -> str:
        names = self._metavar_formatter(action, default)
        if action.nargs == ZERO_OR_MORE and len(names(1)) == 2:
            shape = "[%s [%s ...]]"
        elif isinstance(action.nargs, int):
            shape = " ".join(["%s"] * action.nargs)
        elif action.nargs in SHAPES:
            shape = SHAPES[action.nargs]
        else:
            raise ValueError("invalid nargs value")
        return shape % names(shape.count("%s")) if "%s" in shape else shape

    def _expand_help(self, action: Any) -> str:
        text = self._get_help_string(action)
        if "%" not in text:
            return text
        fields = {"prog": self._prog}
        for name, value in vars(action).items():
            if value is not SUPPRESS:
                fields[name] = getattr(value, "__name__", value)
        if action.choices is not None:
            fields["choices"] = ", ".join(map(str, action.choices))
        return text % fields

    def _split_lines(self, text: str, width: int) -> list[str]:
        from textwrap import wrap

        return wrap(_squeeze(text), width)

    def _fill_text(self, text: str, width: int, indent: str) -> str:
        from textwrap import fill

        return fill(_squeeze(text), width, initial_indent=indent, subsequent_indent=indent)

    def _get_help_string(self, action: Any) -> str:
        return action.help

    def _get_default_metavar_for_optional(self, action: Any) -> str:
        return action.dest.upper()

    def _get_default_metavar_for_positional(self, action: Any) -> str:
        return action.dest


def _squeeze(text: str) -> str:
    """Runs of ASCII white space become one space. A no-break space stays."""
    for blank in "\t\n\r\f\v":
        text = text.replace(blank, " ")
    return " ".join(filter(None, text.split(" ")))


class RawDescriptionHelpFormatter(HelpFormatter):
    def _fill_text(self, text: str, width: int, indent: str) -> str:
        return "".join(indent + line for line in text.splitlines(keepends=True))


class RawTextHelpFormatter(RawDescriptionHelpFormatter):
    def _split_lines(self, text: str, width: int) -> list[str]:
        return text.splitlines()


class ArgumentDefaultsHelpFormatter(HelpFormatter):
    def _get_help_string(self, action: Any) -> str:
        text = action.help or ""
        is_unsaid = "%(default)" not in text and action.default is not SUPPRESS
        may_default = action.option_strings or action.nargs in (OPTIONAL, ZERO_OR_MORE)
        return (
            text + " (default: %(default)s)"
            if is_unsaid and may_default and not action.required
            else text
        )


class MetavarTypeHelpFormatter(HelpFormatter):
    def _get_default_metavar_for_optional(self, action: Any) -> str:
        return action.type.__name__

    def _get_default_metavar_for_positional(self, action: Any) -> str:
        return action.type.__name__
