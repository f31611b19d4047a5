"""Handlers that rotate or watch files, hold records back, or pass them through a queue."""

import os
import time
from copy import copy
from queue import Empty, Queue
from typing import Any

from . import ERROR, FileHandler, Handler

_DAY = 24 * 60 * 60


def _drop_stream(handler: FileHandler) -> None:
    stream, handler.stream = handler.stream, None
    if stream is not None:
        stream.close()


class BaseRotatingHandler(FileHandler):
    namer: Any = None
    rotator: Any = None

    def emit(self, record: Any) -> None:
        try:
            if self.shouldRollover(record):
                self.doRollover()
            super().emit(record)
        except Exception:
            self.handleError(record)

    def rotation_filename(self, default_name: str) -> str:
        return self.namer(default_name) if callable(self.namer) else default_name

    def rotate(self, source: str, dest: str) -> None:
        if callable(self.rotator):
            self.rotator(source, dest)
        elif os.path.exists(source):
            os.replace(source, dest)


class RotatingFileHandler(BaseRotatingHandler):
    def __init__(
        self,
        filename: Any,
        mode: str = "a",
        maxBytes: int = 0,
        backupCount: int = 0,
        encoding: Any = None,
        delay: bool = False,
        errors: Any = None,
    ) -> None:
        super().__init__(filename, "a" if maxBytes > 0 else mode, encoding, delay, errors)
        self.maxBytes, self.backupCount = maxBytes, backupCount

    def shouldRollover(self, record: Any) -> bool:
        size = os.path.getsize(self.baseFilename) if os.path.isfile(self.baseFilename) else 0
        return size > 0 and 0 < self.maxBytes <= size + len(self.format(record)) + 1

    def doRollover(self) -> None:
        _drop_stream(self)
        numbers = range(self.backupCount, 0, -1)
        backups = [self.rotation_filename(f"{self.baseFilename}.{number}") for number in numbers]
        for older, newer in zip(backups, backups[1:]):
            if os.path.exists(newer):
                os.replace(newer, older)
        if backups:
            self.rotate(self.baseFilename, backups[-1])
        if not self.delay:
            self.stream = self._open()


class TimedRotatingFileHandler(BaseRotatingHandler):
    def __init__(
        self,
        filename: Any,
        when: str = "h",
        interval: int = 1,
        backupCount: int = 0,
        encoding: Any = None,
        delay: bool = False,
        utc: bool = False,
        atTime: Any = None,
        errors: Any = None,
    ) -> None:
        self.when = when = when.upper()
        clocks = {"S": (1, "_%H-%M-%S"), "M": (60, "_%H-%M"), "H": (60 * 60, "_%H")}
        unit, clock = clocks.get(when, (_DAY, ""))
        if when.startswith("W"):
            if len(when) != 2:
                wanted = "a day for weekly rollover from 0 to 6 (0 is Monday)"
                raise ValueError(f"You must specify {wanted}: {when}")
            if when[1] not in "0123456":
                raise ValueError(f"Invalid day specified for weekly rollover: {when}")
            unit, self.dayOfWeek = 7 * _DAY, int(when[1])
        elif not clock and when not in ("D", "MIDNIGHT"):
            raise ValueError(f"Invalid rollover interval specified: {when}")
        super().__init__(filename, "a", encoding, delay, errors)
        self.interval, self.suffix = unit * interval, "%Y-%m-%d" + clock
        self.backupCount, self.utc, self.atTime = backupCount, utc, atTime
        path = self.baseFilename
        start = os.path.getmtime(path) if os.path.exists(path) else time.time()
        self.rolloverAt = self.computeRollover(int(start))

    def _calendar(self, moment: float) -> time.struct_time:
        return time.gmtime(moment) if self.utc else time.localtime(moment)

    def _on_day(self, moment: int, days: int, clock: tuple[int, ...]) -> int:
        """That time of day, so many days on. A local day need not have 24 hours."""
        if self.utc:
            return (moment // _DAY + days) * _DAY + (clock[0] * 60 + clock[1]) * 60 + clock[2]
        year, month, day = time.localtime(moment)[:3]
        return int(time.mktime((year, month, day + days, clock[0], clock[1], clock[2], 0, 0, -1)))

    def computeRollover(self, currentTime: int) -> int:
        if self.when in ("S", "M", "H", "D"):
            return currentTime + self.interval
        at = self.atTime
        clock = (0, 0, 0) if at is None else (at.hour, at.minute, at.second)
        period, days = 1, 0
        if self.when != "MIDNIGHT":
            # With no time of day, the week ends when its day does.
            period = 7
            days = (self.dayOfWeek - self._calendar(currentTime).tm_wday) % 7 + (at is None)
        if self._on_day(currentTime, days, clock) <= currentTime:
            days += period
        return self._on_day(currentTime, days + int(self.interval // _DAY) - period, clock)

    def shouldRollover(self, record: Any) -> bool:
        path = self.baseFilename
        return time.time() >= self.rolloverAt and (os.path.isfile(path) or not os.path.exists(path))

    def _backup(self, stamp: str) -> str:
        return self.rotation_filename(f"{self.baseFilename}.{stamp}")

    def getFilesToDelete(self) -> list[str]:
        """A backup is a file whose name this handler would give for some date in that name."""
        shape = _shape(time.strftime(self.suffix, time.gmtime(0)))
        folder, backups = os.path.dirname(self.baseFilename), []
        for name in os.listdir(folder):
            stamps = [name[at : at + len(shape)] for at in range(len(name))]
            if any(
                os.path.basename(self._backup(it)) == name for it in stamps if _shape(it) == shape
            ):
                backups.append(os.path.join(folder, name))
        return sorted(backups)[: max(len(backups) - self.backupCount, 0)]

    def doRollover(self) -> None:
        start = self.rolloverAt - self.interval
        if not self.utc and self.when not in ("S", "M", "H"):
            start += time.localtime(self.rolloverAt).tm_gmtoff - time.localtime(start).tm_gmtoff
        backup = self._backup(time.strftime(self.suffix, self._calendar(start)))
        if os.path.exists(backup):
            return
        _drop_stream(self)
        self.rotate(self.baseFilename, backup)
        for path in self.getFilesToDelete() if self.backupCount > 0 else ():
            os.remove(path)
        if not self.delay:
            self.stream = self._open()
        self.rolloverAt = self.computeRollover(int(time.time()))


def _shape(stamp: str) -> str:
    return "".join(["0" if char.isdigit() else char for char in stamp])


class WatchedFileHandler(FileHandler):
    def reopenIfNeeded(self) -> None:
        if self.stream is None:
            return
        try:
            if os.path.samestat(os.stat(self.baseFilename), os.fstat(self.stream.fileno())):
                return
        except FileNotFoundError:
            pass
        _drop_stream(self)
        self.stream = self._open()

    def emit(self, record: Any) -> None:
        self.reopenIfNeeded()
        super().emit(record)


class BufferingHandler(Handler):
    def __init__(self, capacity: int) -> None:
        super().__init__()
        self.capacity = capacity
        self.buffer: list[Any] = []

    def shouldFlush(self, record: Any) -> bool:
        return len(self.buffer) >= self.capacity

    def emit(self, record: Any) -> None:
        self.buffer.append(record)
        if self.shouldFlush(record):
            self.flush()

    def flush(self) -> None:
        self.buffer.clear()

    def close(self) -> None:
        super().close()
        if getattr(self, "flushOnClose", True):
            self.flush()


class MemoryHandler(BufferingHandler):
    def __init__(
        self, capacity: int, flushLevel: int = ERROR, target: Any = None, flushOnClose: bool = True
    ) -> None:
        super().__init__(capacity)
        self.flushLevel, self.target, self.flushOnClose = flushLevel, target, flushOnClose

    def shouldFlush(self, record: Any) -> bool:
        return super().shouldFlush(record) or record.levelno >= self.flushLevel

    def setTarget(self, target: Any) -> None:
        self.target = target

    def flush(self) -> None:
        if self.target:
            for record in self.buffer:
                self.target.handle(record)
            self.buffer.clear()


# There is no thread to listen in, so the handler that fills a queue runs its started listeners.
_listeners: list[Any] = []


class QueueHandler(Handler):
    def __init__(self, queue: Any) -> None:
        super().__init__()
        self.queue = queue
        self.listener: Any = None

    @classmethod
    def _from_settings(
        cls,
        handlers: Any,
        queue: Any = None,
        listener: Any = None,
        respect_handler_level: bool = False,
        **settings: Any,
    ) -> Any:
        """For `dictConfig`, where `queue` may be what makes one."""
        queue = Queue() if queue is None else queue() if callable(queue) else queue
        handler = cls(queue, **settings)
        listen = listener or QueueListener
        handler.listener = listen(queue, *handlers, respect_handler_level=respect_handler_level)
        return handler

    def prepare(self, record: Any) -> Any:
        text, record = self.format(record), copy(record)
        record.msg = record.message = text
        record.args = record.exc_info = record.exc_text = record.stack_info = None
        return record

    def enqueue(self, record: Any) -> None:
        self.queue.put_nowait(record)

    def emit(self, record: Any) -> None:
        try:
            self.enqueue(self.prepare(record))
            for listener in _listeners:
                if listener.queue is self.queue:
                    listener._catch_up()
        except Exception:
            self.handleError(record)


class QueueListener:
    _sentinel = None

    def __init__(self, queue: Any, *handlers: Any, respect_handler_level: bool = False) -> None:
        self.queue, self.handlers = queue, handlers
        self.respect_handler_level = respect_handler_level
        self._is_busy = False

    def __enter__(self) -> Any:
        self.start()
        return self

    def __exit__(self, *exception: Any) -> None:
        self.stop()

    def start(self) -> None:
        if self in _listeners:
            raise RuntimeError("Listener already started")
        _listeners.append(self)
        self._catch_up()

    def stop(self) -> None:
        if self in _listeners:
            self._catch_up()
            _listeners.remove(self)

    def enqueue_sentinel(self) -> None:
        self.queue.put_nowait(self._sentinel)

    def dequeue(self, block: bool) -> Any:
        return self.queue.get(block)

    def prepare(self, record: Any) -> Any:
        return record

    def handle(self, record: Any) -> None:
        record = self.prepare(record)
        for handler in self.handlers:
            if not self.respect_handler_level or record.levelno >= handler.level:
                handler.handle(record)

    def _catch_up(self) -> None:
        # What a handler itself logs waits for its turn.
        if self._is_busy:
            return
        self._is_busy = True
        try:
            while True:
                if (record := self.dequeue(False)) is not self._sentinel:
                    self.handle(record)
                getattr(self.queue, "task_done", int)()
        except Empty:
            pass
        finally:
            self._is_busy = False
