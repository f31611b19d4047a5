"""Asks which modules were compiled into the program."""

import sys
from _imp import exists as _exists
from importlib import _resolve
from types import SimpleNamespace


def resolve_name(name: str, package: str | None) -> str:
    return _resolve(name, package)


def find_spec(name: str, package: str | None = None) -> SimpleNamespace | None:
    name = _resolve(name, package)
    if name not in sys.modules and not _exists(name):
        return None
    return SimpleNamespace(name=name, loader=None, origin=None)
