"""The files beside a package's source. They are read when the program runs, from where they were
when it was compiled."""

from contextlib import nullcontext
from importlib import import_module
from pathlib import Path
from typing import Any


def files(anchor: Any) -> Path:
    module = import_module(anchor) if isinstance(anchor, str) else anchor
    return (
        Path(module.__path__[0])
        if hasattr(module, "__path__")
        else Path(module.__file__ or "").parent
    )


def as_file(path: Any) -> Any:
    return nullcontext(path)


def path(anchor: Any, *path_names: str) -> Any:
    return as_file(files(anchor).joinpath(*path_names))


def is_resource(anchor: Any, *path_names: str) -> bool:
    return files(anchor).joinpath(*path_names).is_file()


def open_binary(anchor: Any, *path_names: str) -> Any:
    return files(anchor).joinpath(*path_names).open("rb")


def open_text(
    anchor: Any, *path_names: str, encoding: str = "utf-8", errors: str = "strict"
) -> Any:
    return files(anchor).joinpath(*path_names).open(encoding=encoding, errors=errors)


def read_binary(anchor: Any, *path_names: str) -> bytes:
    return files(anchor).joinpath(*path_names).read_bytes()


def read_text(
    anchor: Any, *path_names: str, encoding: str = "utf-8", errors: str = "strict"
) -> str:
    return files(anchor).joinpath(*path_names).read_text(encoding, errors)
