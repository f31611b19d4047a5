"""The primitives under `threading`, for a program that has one thread."""

from threading import Lock as LockType
from threading import RLock as RLock
from threading import get_ident as get_ident
from threading import local as _local  # noqa: F401
from typing import Any, NoReturn

error = RuntimeError
allocate_lock = LockType


def start_new_thread(function: Any, args: Any, kwargs: Any = None) -> NoReturn:
    raise RuntimeError("can't start new thread: a compiled program has only one")
