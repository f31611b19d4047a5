"""What the archive formats share: listing a tree, and moving a member's bytes."""

import os
from collections.abc import Iterator
from typing import Any


class ReadError(OSError):
    __module__ = "shutil"


def announce(logger: Any, filename: str, *message: Any) -> None:
    folder = os.path.dirname(filename)
    if logger is not None:
        if folder and not os.path.exists(folder):
            logger.info("creating %s", folder)
        logger.info(*message)


def create(path: str) -> Any:
    os.makedirs(os.path.dirname(path) or os.curdir, exist_ok=True)
    return open(path, "wb")


def tree(top: str, archive: Any) -> Iterator[str]:
    """`top` and all below it in order, through no link, and without the archive itself."""
    status = os.lstat(top)
    if not os.path.samestat(status, os.fstat(archive.fileno())):
        yield top
    if os.path.isdir(top) and not os.path.islink(top):
        for name in sorted(os.listdir(top)):
            yield from tree(os.path.join(top, name), archive)


def chunks(file: Any, size: int) -> Iterator[bytes]:
    while size > 0:
        if not (chunk := file.read(min(size, 1 << 18))):
            raise ReadError(f"{file.name} ends too soon")
        size -= len(chunk)
        yield chunk
