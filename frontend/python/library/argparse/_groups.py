"""Declaring arguments, on a parser or on one of its groups."""

from typing import Any

from ._actions import ACTIONS, OPTIONAL, REMAINDER, SUPPRESS, ZERO_OR_MORE, Action, ArgumentError


class _ActionsContainer:
    """A parser and all its groups share their tables, which `_parser` holds."""

    _parser: Any
    prefix_chars: str
    argument_default: Any
    conflict_handler: str

    def register(self, registry_name: str, value: Any, object: Any) -> None:
        self._parser._registries.setdefault(registry_name, {})[value] = object

    def _registry_get(self, registry_name: str, value: Any, default: Any = None) -> Any:
        known = ACTIONS.get(value, default) if registry_name == "action" else default
        return self._parser._registries.get(registry_name, {}).get(value, known)

    def set_defaults(self, **defaults: Any) -> None:
        self._parser._defaults.update(defaults)
        for action in self._parser._actions:
            action.default = defaults.get(action.dest, action.default)

    def get_default(self, dest: str) -> Any:
        for action in self._parser._actions:
            if action.dest == dest and action.default is not None:
                return action.default
        return self._parser._defaults.get(dest)

    def add_argument(self, *names: str, **settings: Any) -> Any:
        if not names or len(names) == 1 and names[0][0] not in self.prefix_chars:
            self._name_positional(names, settings)
        else:
            self._name_option(names, settings)
        if settings["dest"] in self._parser._defaults:
            settings.setdefault("default", self._parser._defaults[settings["dest"]])
        elif self.argument_default is not None:
            settings.setdefault("default", self.argument_default)

        kind = settings.pop("action", None)
        maker = self._registry_get("action", kind, kind)
        if not callable(maker):
            raise ValueError(f"unknown action {maker!r}")
        action = maker(**settings)
        if action.nargs == 0 and not action.option_strings:
            raise ValueError(f"action {kind!r} is not valid for positional arguments")
        convert = self._registry_get("type", action.type, action.type)
        if convert is not None and not callable(convert):
            raise TypeError(f"{convert!r} is not callable")
        self._parser._check_action(action)
        return self._add_action(action)

    def _name_positional(self, names: tuple[str, ...], settings: dict[str, Any]) -> None:
        if names and "dest" in settings:
            raise TypeError("dest supplied twice for positional argument, did you mean metavar?")
        if "required" in settings:
            raise TypeError("'required' is an invalid argument for positionals")
        if settings.get("nargs") == 0:
            raise ValueError("nargs for positionals must be != 0")
        if not names and "dest" not in settings:
            raise TypeError("add_argument() needs a name or flags")
        if settings.get("nargs") not in (OPTIONAL, ZERO_OR_MORE, REMAINDER, SUPPRESS):
            settings["required"] = True
        settings.update(option_strings=[], dest=names[0] if names else settings["dest"])

    def _name_option(self, names: tuple[str, ...], settings: dict[str, Any]) -> None:
        prefixes = self.prefix_chars
        for name in names:
            if name[0] not in prefixes:
                raise ValueError(
                    f"invalid option string {name!r}: must start with a character {prefixes!r}"
                )
        settings["option_strings"] = list(names)
        if settings.get("dest") is None:
            first = next((it for it in names if len(it) > 1 and it[1] in prefixes), names[0])
            settings["dest"] = first.lstrip(prefixes).replace("-", "_")
            if not settings["dest"]:
                raise TypeError(f"dest= is required for options like {names[-1]!r}")

    def add_argument_group(self, *texts: Any, **settings: Any) -> Any:
        if self is not self._parser:
            raise ValueError("argument groups cannot be nested")
        group = _ArgumentGroup(self, *texts, **settings)
        self._parser._action_groups.append(group)
        return group

    def add_mutually_exclusive_group(self, *, required: bool = False) -> Any:
        if isinstance(self, _MutuallyExclusiveGroup):
            raise ValueError("mutually exclusive groups cannot be nested")
        group = _MutuallyExclusiveGroup(self, required)
        self._parser._mutually_exclusive_groups.append(group)
        return group

    def _add_action(self, action: Any) -> Any:
        raise NotImplementedError


class _ArgumentGroup(_ActionsContainer):
    def __init__(
        self,
        container: _ActionsContainer,
        title: str | None = None,
        description: str | None = None,
        *,
        argument_default: Any = None,
        conflict_handler: str | None = None,
    ) -> None:
        self._parser, self.prefix_chars = container._parser, container.prefix_chars
        self.title, self.description = title, description
        inherited = container.argument_default
        self.argument_default = inherited if argument_default is None else argument_default
        self.conflict_handler = conflict_handler or container.conflict_handler
        if self.conflict_handler not in ("error", "resolve"):
            raise ValueError(f"invalid conflict_resolution value: {self.conflict_handler!r}")
        self._group_actions: list[Action] = []

    def _add_action(self, action: Any) -> Any:
        options = self._parser._option_string_actions
        taken = [name for name in action.option_strings if name in options]
        if taken and self.conflict_handler == "error":
            noun = "string" if len(taken) == 1 else "strings"
            raise ArgumentError(action, f"conflicting option {noun}: {', '.join(taken)}")
        for name in taken:
            self._release(name)
        options.update(dict.fromkeys(action.option_strings, action))
        self._parser._actions.append(action)
        self._group_actions.append(action)
        return action

    def _release(self, name: str) -> None:
        """Takes an option string from its action, which is dropped if it has no other."""
        parser = self._parser
        loser = parser._option_string_actions.pop(name)
        loser.option_strings.remove(name)
        if not loser.option_strings:
            parser._actions.remove(loser)
            for group in parser._action_groups + parser._mutually_exclusive_groups:
                if loser in group._group_actions:
                    group._group_actions.remove(loser)


class _MutuallyExclusiveGroup(_ArgumentGroup):
    def __init__(self, container: _ActionsContainer, required: bool = False) -> None:
        super().__init__(container)
        self._container, self.required = container, required

    def _add_action(self, action: Any) -> Any:
        if action.required:
            raise ValueError("mutually exclusive arguments must be optional")
        self._group_actions.append(self._container._add_action(action))
        return action
