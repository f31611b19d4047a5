"""Paths as strings or bytes."""

import os
import stat
from typing import Any, Callable, Iterable

from _os import fspath
from _os import mode_of as _mode_of
from _os import normalise as _normalise

curdir = "."
pardir = ".."
sep = "/"
altsep = None
extsep = "."
pathsep = ":"
defpath = "/bin:/usr/bin"
devnull = "/dev/null"
supports_unicode_filenames = False


class _AllowMissing:
    def __repr__(self) -> str:
        return "os.path.ALLOW_MISSING"


ALLOW_MISSING = _AllowMissing()


def _like(path: Any, text: str) -> Any:
    """The text as the same class as the path."""
    return os.fsencode(text) if isinstance(path, bytes) else text


def _as_text(change: Callable[[str], str], path: Any) -> Any:
    path = fspath(path)
    return _like(path, change(os.fsdecode(path)))


def _one_class(function: str, paths: Iterable[Any]) -> list[Any]:
    checked = []
    for path in paths:
        if not isinstance(path, (str, bytes)) and not hasattr(path, "__fspath__"):
            raise TypeError(
                f"{function}() argument must be str, bytes, or os.PathLike object, "
                f"not {type(path).__name__!r}"
            )
        checked.append(fspath(path))
        if isinstance(checked[-1], bytes) != isinstance(checked[0], bytes):
            raise TypeError("Can't mix strings and bytes in path components")
    return checked


def normcase(s: Any) -> Any:
    return fspath(s)


def isabs(s: Any) -> bool:
    return fspath(s)[:1] in ("/", b"/")


def join(a: Any, *p: Any) -> Any:
    path = fspath(a)
    slash: Any = "/" if isinstance(path, str) else b"/"
    for part in p:
        if type(part) is not type(path):
            part = _one_class("join", (path, part))[1]
        if not path or part.startswith(slash):
            path = part
        else:
            path += part if path.endswith(slash) else slash + part
    return path


def split(p: Any) -> tuple[Any, Any]:
    p = fspath(p)
    slash = _like(p, "/")
    start = p.rfind(slash) + 1
    return p[:start].rstrip(slash) or p[:start], p[start:]


def basename(p: Any) -> Any:
    p = fspath(p)
    return p[p.rfind(_like(p, "/")) + 1 :]


def dirname(p: Any) -> Any:
    return split(p)[0]


def splitext(p: Any) -> tuple[Any, Any]:
    p = fspath(p)
    dot = _like(p, ".")
    end = p.rfind(dot) if dot in basename(p).lstrip(dot) else len(p)
    return p[:end], p[end:]


def splitdrive(p: Any) -> tuple[Any, Any]:
    p = fspath(p)
    return p[:0], p


def splitroot(p: Any) -> tuple[Any, Any, Any]:
    p = fspath(p)
    slashes = len(p) - len(p.lstrip(_like(p, "/")))
    # POSIX lets exactly two slashes mean something else than one.
    root = 1 if slashes > 2 else slashes
    return p[:0], p[:root], p[root:]


def normpath(path: Any) -> Any:
    return _normalise(path) if type(path) is str else _as_text(_normalise, path)


def _absolute(path: str) -> str:
    return path if path.startswith("/") else join(os.getcwd(), path)


def abspath(path: Any) -> Any:
    return normpath(_absolute(path) if type(path) is str else _as_text(_absolute, path))


def realpath(filename: Any, *, strict: Any = False) -> Any:
    forgiven = FileNotFoundError if strict is ALLOW_MISSING else () if strict else OSError
    targets: dict[str, str] = {}

    def resolve(base: str, path: str, links: tuple[str, ...]) -> str:
        """`base` has no links, and no slash at its end. `links` are those being followed."""
        base = "" if path.startswith("/") else base
        names = path.split("/")
        for count, name in enumerate(names, 1):
            if name == "..":
                base = base.rpartition("/")[0]
            if name in ("", ".", ".."):
                continue
            parent, base = base, f"{base}/{name}"
            try:
                is_link = stat.S_ISLNK(os.lstat(base).st_mode)
                if strict and (base in links or count < len(names)):
                    os.stat(base)
                    if not isdir(base):
                        raise OSError(20, os.strerror(20), base)
                if is_link and base not in links:
                    if base not in targets:
                        targets[base] = resolve(parent, os.readlink(base), (*links, base))
                    base = targets[base]
            except forgiven:
                pass
        return base

    return _as_text(lambda path: resolve("", _absolute(path), ()) or "/", filename)


def _names(path: Any) -> list[str]:
    return [name for name in os.fsdecode(path).split("/") if name not in ("", ".")]


def relpath(path: Any, start: Any = None) -> Any:
    path = fspath(path)
    if not path:
        raise ValueError("no path specified")
    path, start = _one_class("relpath", (path, _like(path, ".") if start is None else start))
    target, origin = _names(abspath(path)), _names(abspath(start))
    shared = len(commonprefix([target, origin]))
    return _like(path, "/".join([".."] * (len(origin) - shared) + target[shared:]) or ".")


def commonprefix(m: Any) -> Any:
    if not m:
        return ""
    sequences = [item if isinstance(item, (list, tuple)) else fspath(item) for item in m]
    shared = 0
    for column in zip(*sequences):
        if column.count(column[0]) < len(column):
            break
        shared += 1
    return sequences[0][:shared]


def commonpath(paths: Iterable[Any]) -> Any:
    given = _one_class("commonpath", paths)
    if not given:
        raise ValueError("commonpath() arg is an empty sequence")
    if any(isabs(path) != isabs(given[0]) for path in given):
        raise ValueError("Can't mix absolute and relative paths")
    shared = "/".join(commonprefix([_names(path) for path in given]))
    return _like(given[0], "/" + shared if isabs(given[0]) else shared)


def _home(user: str) -> str | None:
    if not user and "HOME" in os.environ:
        return os.environ["HOME"]
    import pwd

    try:
        return (pwd.getpwnam(user) if user else pwd.getpwuid(os.getuid())).pw_dir
    except KeyError, OSError:
        return None


def _expand_user(path: str) -> str:
    user, slash, rest = path[1:].partition("/")
    home = _home(user) if path.startswith("~") else None
    return path if home is None else home.rstrip("/") + slash + rest or "/"


def expanduser(path: Any) -> Any:
    return _as_text(_expand_user, path)


def _expand_variables(path: str) -> str:
    done = ""
    while "$" in path:
        before, _, path = path.partition("$")
        if path.startswith("{"):
            end = path.find("}") + 1
            name = path[1 : max(end - 1, 0)]
        else:
            end = 0
            while end < len(path) and path[end].isascii() and ("_" + path[end]).isidentifier():
                end += 1
            name = path[:end]
        done += before + os.environ.get(name, "$" + path[:end])
        path = path[end:]
    return done + path


def expandvars(path: Any) -> Any:
    return _as_text(_expand_variables, path)


def _kind(path: Any, follow: bool = True) -> int:
    """0 if there is no such file."""
    try:
        return _mode_of(os._named(path), os._links(follow)) & 0o170000
    except ValueError:
        return 0


def exists(path: Any) -> bool:
    return _kind(path) != 0


def lexists(path: Any) -> bool:
    return _kind(path, False) != 0


def isfile(path: Any) -> bool:
    return _kind(path) == stat.S_IFREG


def isdir(s: Any) -> bool:
    return _kind(s) == stat.S_IFDIR


def islink(path: Any) -> bool:
    return _kind(path, False) == stat.S_IFLNK


def isjunction(path: Any) -> bool:
    fspath(path)
    return False


isdevdrive = isjunction


def ismount(path: Any) -> bool:
    if _kind(path, False) != stat.S_IFDIR:
        return False
    own, parent = os.stat(path), os.stat(dirname(realpath(path)))
    return own.st_dev != parent.st_dev or samestat(own, parent)


def getsize(filename: Any) -> int:
    return os.stat(filename).st_size


def getatime(filename: Any) -> float:
    return os.stat(filename).st_atime


def getmtime(filename: Any) -> float:
    return os.stat(filename).st_mtime


def getctime(filename: Any) -> float:
    return os.stat(filename).st_ctime


def samestat(s1: Any, s2: Any) -> bool:
    return (s1.st_dev, s1.st_ino) == (s2.st_dev, s2.st_ino)


def samefile(f1: Any, f2: Any) -> bool:
    return samestat(os.stat(f1), os.stat(f2))


def sameopenfile(fp1: int, fp2: int) -> bool:
    return samestat(os.fstat(fp1), os.fstat(fp2))
