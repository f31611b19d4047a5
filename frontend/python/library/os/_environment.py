"""`os.environ`."""

import os
from collections.abc import MutableMapping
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


class _Environ(dict[str, str]):
    """A dictionary whose every change is also made to the process's environment."""

    def __setitem__(self, key: str, value: str) -> None:
        putenv(_checked(key), _checked(value))
        super().__setitem__(key, value)

    def __delitem__(self, key: str) -> None:
        super().__delitem__(_checked(key))
        unsetenv(key)

    def __missing__(self, key: str) -> str:
        raise KeyError(_checked(key))

    def __iter__(self) -> Any:
        """Programs remove variables as they go through them."""
        return iter(list(super().__iter__()))

    def __ior__(self, other: Any) -> Any:  # type: ignore[misc]
        self.update(other)
        return self

    def __repr__(self) -> str:
        return f"environ({super().__repr__()})"

    def update(self, other: Any = (), /, **more: str) -> None:
        for key, value in dict(other, **more).items():
            self[key] = value

    def setdefault(self, key: str, value: Any = None) -> str:
        if key not in self:
            self[key] = value
        return self[key]

    def pop(self, key: str, *default: Any) -> Any:
        if key in self:
            unsetenv(key)
        return super().pop(key, *default)

    def popitem(self) -> tuple[str, str]:
        key, value = super().popitem()
        unsetenv(key)
        return key, value

    def clear(self) -> None:
        while self:
            self.popitem()


environ = _Environ(_os.environment())


def getenv(key: str, default: Any = None) -> Any:
    return environ.get(_checked(key), default)


def get_exec_path(env: Any = None) -> list[str]:
    return (environ if env is None else env).get("PATH", "/bin:/usr/bin").split(":")


def reload_environ() -> None:
    dict.clear(environ)
    dict.update(environ, _os.environment())


class _EnvironBytes(MutableMapping[bytes, bytes]):
    def __getitem__(self, key: bytes) -> bytes:
        if not isinstance(key, bytes):
            raise TypeError(f"bytes expected, not {type(key).__name__}")
        if os.fsdecode(key) not in environ:
            raise KeyError(key)
        return os.fsencode(environ[os.fsdecode(key)])

    def __setitem__(self, key: bytes, value: bytes) -> None:
        environ[os.fsdecode(key)] = os.fsdecode(value)

    def __delitem__(self, key: bytes) -> None:
        del environ[os.fsdecode(key)]

    def __iter__(self) -> Any:
        return map(os.fsencode, list(environ))

    def __len__(self) -> int:
        return len(environ)

    def copy(self) -> dict[bytes, bytes]:
        return dict(self)


environb = _EnvironBytes()


def getenvb(key: bytes, default: Any = None) -> Any:
    return environb.get(key, default)
