"""`os.environ`."""

import os
from collections.abc import Mapping, MutableMapping
from typing import Any

import _os


def _checked(text: Any) -> str:
    if not isinstance(text, str):
        raise TypeError(f"str expected, not {type(text).__name__}")
    return text


def putenv(name: Any, value: Any, /) -> None:
    name = _os.fspath(name)
    if ("=" if isinstance(name, str) else b"=") in name:
        raise ValueError("illegal environment variable name")
    _os.setenv(name, value, 1)


def unsetenv(name: Any, /) -> None:
    _os.unsetenv(name)


class _Environ(MutableMapping[Any, Any]):
    """A mapping whose every change is also made to the process's environment."""

    __module__ = "os"

    def __init__(self, variables: dict[str, str]) -> None:
        self._data = variables

    def __getitem__(self, key: Any) -> Any:
        return self._data[_checked(key)]

    def __setitem__(self, key: Any, value: Any) -> None:
        putenv(_checked(key), _checked(value))
        self._data[key] = value

    def __delitem__(self, key: Any) -> None:
        unsetenv(_checked(key))
        del self._data[key]

    def __contains__(self, key: Any) -> bool:
        return _checked(key) in self._data

    def get(self, key: Any, default: Any = None) -> Any:
        return self._data.get(_checked(key), default)

    def __iter__(self) -> Any:
        """Programs remove variables as they go through them."""
        return iter(list(self._data))

    def __len__(self) -> int:
        return len(self._data)

    def __repr__(self) -> str:
        return f"environ({self.copy()!r})"

    def copy(self) -> dict[Any, Any]:
        return self._data.copy()

    def setdefault(self, key: Any, value: Any) -> Any:  # type: ignore[override]
        return super().setdefault(key, value)

    def __or__(self, other: Any) -> Any:
        return {**self, **other} if isinstance(other, Mapping) else NotImplemented

    def __ror__(self, other: Any) -> Any:
        return {**other, **self} if isinstance(other, Mapping) else NotImplemented

    def __ior__(self, other: Any) -> Any:
        self.update(other)
        return self


environ = _Environ(_os.environment())


def getenv(key: str, default: Any = None) -> Any:
    return os.environ.get(key, default)


def get_exec_path(env: Any = None) -> list[str]:
    if env is None:
        return environ.get("PATH", "/bin:/usr/bin").split(":")
    paths = [env[name] for name in env if os.fsdecode(name) == "PATH"]
    if len(paths) > 1:
        raise ValueError("env cannot contain 'PATH' and b'PATH' keys")
    return os.fsdecode(paths[0] if paths else "/bin:/usr/bin").split(":")


def reload_environ() -> None:
    environ._data.clear()
    environ._data.update(_os.environment())


def _decoded(text: Any) -> str:
    if not isinstance(text, bytes):
        raise TypeError(f"bytes expected, not {type(text).__name__}")
    return os.fsdecode(text)


class _EnvironBytes(_Environ):
    def __getitem__(self, key: Any) -> Any:
        if key not in self:
            raise KeyError(key)
        return os.fsencode(self._data[_decoded(key)])

    def __setitem__(self, key: Any, value: Any) -> None:
        super().__setitem__(_decoded(key), _decoded(value))

    def __delitem__(self, key: Any) -> None:
        self[key]
        super().__delitem__(_decoded(key))

    def __contains__(self, key: Any) -> bool:
        return _decoded(key) in self._data

    def get(self, key: Any, default: Any = None) -> Any:
        return self[key] if key in self else default

    def __iter__(self) -> Any:
        return map(os.fsencode, list(self._data))

    def copy(self) -> dict[Any, Any]:
        return dict(self)


environb = _EnvironBytes(environ._data)


def getenvb(key: bytes, default: Any = None) -> Any:
    return environb.get(key, default)
