"""Paths as objects."""

from ._concrete import Path, PosixPath, UnsupportedOperation
from ._pure import PurePath, PurePosixPath

__all__ = ["UnsupportedOperation", "PurePath", "PurePosixPath", "Path", "PosixPath"]
