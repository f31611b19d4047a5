"""Locks and thread-local data, for a program that has one thread."""

import os
import time
from typing import Any

TIMEOUT_MAX = 9223372036.0
ThreadError = RuntimeError


def get_ident() -> int:
    return os.getpid()


get_native_id = get_ident


def _wait_in_vain(blocking: bool, timeout: float | None) -> bool:
    """Nothing else runs, so what is waited for never happens."""
    if blocking and (timeout is None or timeout < 0):
        raise RuntimeError("deadlock: the only thread would wait for ever")
    if blocking and timeout:
        time.sleep(timeout)
    return False


class _Acquired:
    def __enter__(self) -> bool:
        return self.acquire()

    def __exit__(self, *details: Any) -> None:
        self.release()


class Lock(_Acquired):
    def __init__(self) -> None:
        self._is_held = False

    def acquire(self, blocking: bool = True, timeout: float = -1) -> bool:
        if not blocking and timeout != -1:
            raise ValueError("can't specify a timeout for a non-blocking call")
        if timeout < 0 and timeout != -1:
            raise ValueError("timeout value must be a non-negative number")
        if self._is_held:
            return _wait_in_vain(blocking, timeout)
        self._is_held = True
        return True

    def release(self) -> None:
        if not self._is_held:
            raise RuntimeError("release unlocked lock")
        self._is_held = False

    def locked(self) -> bool:
        return self._is_held

    def __repr__(self) -> str:
        return f"<{'' if self._is_held else 'un'}locked _thread.lock object at {id(self):#x}>"


class RLock(_Acquired):
    def __init__(self) -> None:
        self._depth = 0

    def acquire(self, blocking: bool = True, timeout: float = -1) -> bool:
        self._depth += 1
        return True

    def release(self) -> None:
        if not self._depth:
            raise RuntimeError("cannot release un-acquired lock")
        self._depth -= 1

    def locked(self) -> bool:
        return self._depth > 0


class Semaphore(_Acquired):
    def __init__(self, value: int = 1) -> None:
        if value < 0:
            raise ValueError("semaphore initial value must be >= 0")
        self._value = self._initial = value

    def acquire(self, blocking: bool = True, timeout: float | None = None) -> bool:
        if not blocking and timeout is not None:
            raise ValueError("can't specify timeout for non-blocking acquire")
        if not self._value:
            return _wait_in_vain(blocking, timeout)
        self._value -= 1
        return True

    def release(self, n: int = 1) -> None:
        if n < 1:
            raise ValueError("n must be one or more")
        self._value += n


class BoundedSemaphore(Semaphore):
    def release(self, n: int = 1) -> None:
        if self._value + n > self._initial:
            raise ValueError("Semaphore released too many times")
        super().release(n)


class Condition(_Acquired):
    def __init__(self, lock: Any = None) -> None:
        self._lock = RLock() if lock is None else lock
        self.acquire = self._lock.acquire
        self.release = self._lock.release
        self.locked = self._lock.locked

    def wait(self, timeout: float | None = None) -> bool:
        if not self.locked():
            raise RuntimeError("cannot wait on un-acquired lock")
        return _wait_in_vain(True, timeout)

    def wait_for(self, predicate: Any, timeout: float | None = None) -> Any:
        return predicate() or self.wait(timeout) or predicate()

    def notify(self, n: int = 1) -> None:
        if not self.locked():
            raise RuntimeError("cannot notify on un-acquired lock")

    def notify_all(self) -> None:
        self.notify()


class Event:
    def __init__(self) -> None:
        self._is_set = False

    def is_set(self) -> bool:
        return self._is_set

    def set(self) -> None:
        self._is_set = True

    def clear(self) -> None:
        self._is_set = False

    def wait(self, timeout: float | None = None) -> bool:
        # A signal's handler may set it.
        deadline = time.monotonic() + (TIMEOUT_MAX if timeout is None else timeout)
        while not self._is_set and (left := deadline - time.monotonic()) > 0:
            time.sleep(min(left, 0.05))
        return self._is_set


class local:
    """With one thread, this is an ordinary object."""

    def __new__(cls, /, *args: Any, **kwargs: Any) -> Any:
        if (args or kwargs) and cls.__init__ is object.__init__:
            raise TypeError("Initialization arguments are not supported")
        return super().__new__(cls)


class Thread:
    def __init__(
        self,
        group: None = None,
        target: Any = None,
        name: str | None = None,
        args: Any = (),
        kwargs: Any = None,
        *,
        daemon: bool | None = None,
    ) -> None:
        self.name = name or "Thread"
        self.daemon = bool(daemon)
        self._call = target, args, kwargs or {}

    @property
    def ident(self) -> int | None:
        return get_ident() if self.is_alive() else None

    native_id = ident

    def is_alive(self) -> bool:
        return self is _MAIN

    def run(self) -> None:
        target, args, kwargs = self._call
        if target is not None:
            target(*args, **kwargs)

    def start(self) -> None:
        raise RuntimeError("can't start new thread: a compiled program has only one")

    def join(self, timeout: float | None = None) -> None:
        what = "current thread" if self.is_alive() else "thread before it is started"
        raise RuntimeError(f"cannot join {what}")


_MAIN = Thread(name="MainThread")


def main_thread() -> Thread:
    return _MAIN


current_thread = main_thread


def active_count() -> int:
    return 1


def enumerate() -> list[Thread]:
    return [_MAIN]
