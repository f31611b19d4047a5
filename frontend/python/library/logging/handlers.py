"""Handlers that rotate files or hold records back."""

import os
from typing import Any

from . import ERROR, FileHandler, Handler


class RotatingFileHandler(FileHandler):
    namer: Any = None
    rotator: Any = None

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

    def emit(self, record: Any) -> None:
        try:
            if self.shouldRollover(record):
                self.doRollover()
            super().emit(record)
        except Exception:
            self.handleError(record)

    def shouldRollover(self, record: Any) -> bool:
        size = os.path.getsize(self.baseFilename) if os.path.isfile(self.baseFilename) else 0
        return size > 0 and 0 < self.maxBytes <= size + len(self.format(record)) + 1

    def rotation_filename(self, default_name: str) -> str:
        return self.namer(default_name) if callable(self.namer) else default_name

    def rotate(self, source: str, dest: str) -> None:
        if callable(self.rotator):
            self.rotator(source, dest)
        elif os.path.exists(source):
            os.replace(source, dest)

    def doRollover(self) -> None:
        if self.stream is not None:
            self.stream.close()
            self.stream = None
        numbers = range(self.backupCount, 0, -1)
        backups = [self.rotation_filename(f"{self.baseFilename}.{number}") for number in numbers]
        for older, newer in zip(backups, backups[1:]):
            if os.path.exists(newer):
                os.replace(newer, older)
        if backups:
            self.rotate(self.baseFilename, backups[-1])
        if not self.delay:
            self.stream = self._open()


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
