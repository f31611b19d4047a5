"""Imports by name, among the modules that were compiled into the program."""

import sys
from _imp import load as _load
from types import ModuleType


def _resolve(name: str, package: str | None) -> str:
    relative = name.lstrip(".")
    dots = len(name) - len(relative)
    if not dots:
        return name
    if not package:
        raise TypeError(
            f"the 'package' argument is required to perform a relative import for {name!r}"
        )
    parts = package.rsplit(".", dots - 1)
    if len(parts) < dots:
        raise ImportError("attempted relative import beyond top-level package")
    return f"{parts[0]}.{relative}" if relative else parts[0]


def import_module(name: str, package: str | None = None) -> ModuleType:
    name = _resolve(name, package)
    if not name:
        raise ValueError("Empty module name")
    module = sys.modules.get(name)
    if module is None:
        if "." in name:
            import_module(name.rpartition(".")[0])
        module = _load(name)
    if module is None:
        raise ModuleNotFoundError(f"No module named {name!r}", name=name)
    return module


def invalidate_caches() -> None:
    """Nothing is cached: the set of modules is fixed."""
