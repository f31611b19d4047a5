"""The paths of Windows. The drive counts as part of `_root`."""

from typing import Any

from ._concrete import Path, UnsupportedOperation
from ._pure import PurePath, _spelling

_DEVICES = {
    "CON",
    "PRN",
    "AUX",
    "NUL",
    *(f"{it}{n}" for it in ("COM", "LPT") for n in range(1, 10)),
}


def _split(text: str) -> tuple[str, str, str]:
    """The drive, the root and the rest."""
    if text.startswith("\\\\"):
        count = 6 if text[:8].upper() == "\\\\?\\UNC\\" else 4
        parts = text.split("\\", count)
        is_share = len(parts) >= count and parts[count - 1] and (count == 6 or parts[2] not in "?.")
        root = "\\" if is_share or len(parts) > count else ""
        return "\\".join(parts[:count]), root, "".join(parts[count:])
    drive = text[:2] if text[1:2] == ":" else ""
    rest = text[len(drive) :]
    return drive, "\\" * rest.startswith("\\"), rest


class PureWindowsPath(PurePath):
    __module__ = "pathlib"
    __slots__ = ()
    _separator = "\\"

    def __init__(self, *segments: Any) -> None:
        drive = root = ""
        names: list[str] = []
        for segment in segments:
            new_drive, new_root, rest = _split(_spelling(segment).replace("/", "\\"))
            if new_root or new_drive and new_drive.lower() != drive.lower():
                root, names = new_root, []
            drive = new_drive or drive
            names += [name for name in rest.split("\\") if name and name != "."]
        text = drive + root + "\\".join(names)
        # A first name such as `c:` must not read as a drive.
        guard = ".\\" if not drive and _split(text)[0] else ""
        self._hold(drive + root, guard + text)

    @property
    def drive(self) -> str:
        return _split(self._root)[0]

    @property
    def root(self) -> str:
        return _split(self._root)[1]

    def _folded(self) -> Any:
        return self._root.lower(), [name.lower() for name in self._names]

    def _key(self) -> Any:
        return self._text.lower().split("\\")

    def __eq__(self, other: Any) -> bool:
        return self._key() == other._key() if self._is_peer(other) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._text.lower())

    def as_posix(self) -> str:
        return self._text.replace("\\", "/")

    def is_absolute(self) -> bool:
        return self._root.startswith("\\\\") or len(self._root) == 3

    def is_reserved(self) -> bool:
        return self.name.partition(".")[0].rstrip(" ").upper() in _DEVICES

    def as_uri(self) -> str:
        if not self.is_absolute():
            raise ValueError("relative path can't be expressed as a file URI")
        path = super().as_uri().removeprefix("file://")
        return "file:" + (path if path[0] == "/" else "///" + path.replace("%3A", ":", 1))


class WindowsPath(Path, PureWindowsPath):
    __module__ = "pathlib"
    __slots__ = ()

    def __new__(cls, *segments: Any, **named: Any) -> Any:
        raise UnsupportedOperation(f"cannot instantiate {cls.__name__!r} on your system")
