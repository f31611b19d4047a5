"""Paths as objects."""

from ._concrete import Path, PosixPath, UnsupportedOperation
from ._pure import PurePath, PurePosixPath
from ._windows import PureWindowsPath, WindowsPath

__all__ = [
    "UnsupportedOperation",
    "PurePath",
    "PurePosixPath",
    "Path",
    "PosixPath",
    "PureWindowsPath",
    "WindowsPath",
]
