"""The builtins that are written in Python."""

import importlib
import sys
from types import ModuleType
from typing import Any, NoReturn


def _refuse(name: str) -> NoReturn:
    raise NotImplementedError(f"{name}() is not supported in a compiled program")


def compile(*arguments: Any, **keywords: Any) -> NoReturn:
    _refuse("compile")


def eval(*arguments: Any, **keywords: Any) -> NoReturn:
    _refuse("eval")


def exec(*arguments: Any, **keywords: Any) -> NoReturn:
    _refuse("exec")


def __import__(
    name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
) -> ModuleType:
    if not isinstance(name, str):
        raise TypeError("module name must be a string")
    if level < 0:
        raise ValueError("level must be >= 0")
    if level and not globals:
        raise TypeError("globals must be a dict")
    module = importlib.import_module("." * level + name, globals["__package__"] if level else None)
    for member in fromlist or ():
        if not hasattr(module, member):
            importlib._load(f"{module.__name__}.{member}")
    return module if fromlist or level else sys.modules[name.partition(".")[0]]
