"""Making and unpacking archives, by the name of their format."""

import errno
import os
from typing import Any

from ._members import ReadError
from ._tar import pack_tar, unpack_tar
from ._zip import pack_zip, unpack_zip

# By format: the function, its extra arguments and a description, and for unpacking the extensions.
_packers: dict[str, Any] = {
    "gztar": (pack_tar, [("compress", "gzip")], "gzip'ed tar-file"),
    "tar": (pack_tar, (), "uncompressed tar file"),
    "zip": (pack_zip, (), "ZIP file"),
}
_unpackers: dict[str, Any] = {
    "gztar": (unpack_tar, (), "gzip'ed tar-file", [".tar.gz", ".tgz"]),
    "tar": (unpack_tar, (), "uncompressed tar file", [".tar"]),
    "zip": (unpack_zip, (), "ZIP file", [".zip"]),
}


class RegistryError(Exception):
    __module__ = "shutil"


def get_archive_formats() -> list[tuple[str, str]]:
    return sorted([(name, it[2]) for name, it in _packers.items()])


def get_unpack_formats() -> list[tuple[str, list[str], str]]:
    return sorted([(name, it[3], it[2]) for name, it in _unpackers.items()])


def register_archive_format(
    name: str, function: Any, extra_args: Any = None, description: str = ""
) -> None:
    if not callable(function):
        raise TypeError(f"The {function} object is not callable")
    if extra_args is not None and not isinstance(extra_args, (list, tuple)):
        raise TypeError("extra_args needs to be a sequence")
    if not all(isinstance(it, (list, tuple)) and len(it) == 2 for it in extra_args or ()):
        raise TypeError("extra_args elements are : (arg_name, value)")
    _packers[name] = function, extra_args or (), description


def register_unpack_format(
    name: str, extensions: list[str], function: Any, extra_args: Any = None, description: str = ""
) -> None:
    for known, taken, _ in get_unpack_formats():
        for extension in extensions:
            if extension in taken:
                raise RegistryError(f'{extension} is already registered for "{known}"')
    if not callable(function):
        raise TypeError("The registered function must be a callable")
    _unpackers[name] = function, extra_args or (), description, extensions


def unregister_archive_format(name: str) -> None:
    del _packers[name]


def unregister_unpack_format(name: str) -> None:
    del _unpackers[name]


def _why_not(name: str) -> str:
    is_compressed = name.endswith(("bztar", "xztar", "zstdtar", "bz2", "xz", "zst"))
    return ": davit compresses only with gzip and ZIP" * is_compressed


def make_archive(
    base_name: Any,
    format: str,
    root_dir: Any = None,
    base_dir: Any = None,
    verbose: bool = False,
    dry_run: bool = False,
    owner: Any = None,
    group: Any = None,
    logger: Any = None,
) -> Any:
    if format not in _packers:
        raise ValueError(f"unknown archive format {format!r}{_why_not(format)}")
    pack, extra, _ = _packers[format]
    settings = dict(extra, dry_run=dry_run, logger=logger, owner=owner, group=group)
    base_name, base_dir = os.fspath(base_name), os.curdir if base_dir is None else base_dir
    if root_dir is None:
        return pack(base_name, base_dir, **settings)
    os.stat(root_dir)
    if not os.path.isdir(root_dir):
        raise NotADirectoryError(errno.ENOTDIR, "Not a directory", root_dir)
    base_name, start = os.path.abspath(base_name), os.getcwd()
    if getattr(pack, "supports_root_dir", False):
        return pack(base_name, base_dir, root_dir=root_dir, **settings)
    os.chdir(start if dry_run else root_dir)
    try:
        return pack(base_name, base_dir, **settings)
    finally:
        os.chdir(start)


def unpack_archive(
    filename: Any, extract_dir: Any = None, format: str | None = None, *, filter: Any = None
) -> None:
    filename = os.fspath(filename)
    if format is None:
        format = next((k for k, it in _unpackers.items() if filename.endswith(tuple(it[3]))), None)
        if format is None:
            raise ReadError(f"Unknown archive format '{filename}'{_why_not(filename)}")
    if format not in _unpackers:
        raise ValueError(f"Unknown unpack format '{format}'{_why_not(format)}")
    unpack, extra, _, _ = _unpackers[format]
    settings = dict(extra) if filter is None else dict(extra, filter=filter)
    unpack(filename, os.getcwd() if extract_dir is None else os.fspath(extract_dir), **settings)
