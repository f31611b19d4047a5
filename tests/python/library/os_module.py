import errno
import os
import stat
from os import path

from showing import show

for name in "", "/", "//a", "///a/", "a/b.c.d", "a/.b", "../a/./../../b", "/../a//b/", b"a/..x.y":
    print(
        path.split(name),
        path.splitext(name),
        path.splitroot(name),
        repr(path.normpath(name)),
        path.isabs(name),
    )
os.environ["HOME"] = "/home/me/"
os.environ.update(DAVIT_A="1")


class Named:
    def __fspath__(self):
        return "named"


show(
    lambda: (path.join("a", "", "b/", "c"), path.join("a", "/b", ""), path.join(Named(), Named())),
    lambda: (
        path.relpath("/a/b", "/a/c/d"),
        path.relpath("a", "a"),
        path.commonpath(["/a/b/c", "/a//b/d"]),
    ),
    lambda: (
        path.commonprefix(["abc", "abd"]),
        path.expanduser("~/a"),
        path.expanduser("~no such/a"),
    ),
    lambda: path.expandvars("$DAVIT_A/${DAVIT_A}x$DAVIT_Ax $ ${DAVIT_A"),
    lambda: (
        os.fsdecode(b"\xff"),
        os.fsencode("\udcff"),
        isinstance(Named(), os.PathLike),
        os.fspath(b"a"),
    ),
    lambda: (
        os.getenv("DAVIT_A"),
        os.system('exit "$DAVIT_A"'),
        os.environ.pop("DAVIT_A"),
        os.getenv("DAVIT_A", 0),
    ),
    lambda: (os.popen("echo a$DAVIT_A").read(), os.popen("exit 2").close(), len(os.urandom(5))),
    lambda: (
        errno.ENOENT,
        errno.errorcode[errno.EAGAIN],
        os.strerror(errno.EPIPE),
        os.name,
        os.sep,
    ),
    lambda: [stat.filemode(mode) for mode in (0o100644, 0o41777, 0o126010)],
    lambda: path.join("a", b"b"),
    lambda: path.join("a", None),
    lambda: path.commonpath(["/a", "b"]),
    lambda: os.environ["DAVIT_A"],
    lambda: os.environ.__setitem__("DAVIT_A", 1),
)

os.umask(0o022)
os.makedirs("top/a/b")
open("top/a/file", "w").write("never closed")
os.symlink("a/file", "top/link")
os.symlink("a", "top/folder")
os.symlink("loop", "top/loop")
os.link("top/a/file", "top/hard")
os.utime("top/hard", (1.5, 2))
os.chmod("top/hard", 0o600)
status = os.stat("top/link")
show(
    lambda: (
        status.st_size,
        status.st_nlink,
        oct(status.st_mode),
        status.st_atime,
        status.st_mtime_ns,
        status[7:9],
    ),
    lambda: (
        stat.S_ISLNK(os.lstat("top/link").st_mode),
        os.readlink(b"top/link"),
        path.samefile("top/link", "top/hard"),
    ),
    lambda: [
        (path.exists(it), path.lexists(it), path.isfile(it), path.isdir(it))
        for it in ("top/loop", "top/folder", "\0")
    ],
    lambda: [
        path.relpath(path.realpath(it))
        for it in ("top/folder/b/../file", "top/loop/x", "top/none/..")
    ],
    lambda: sorted(
        (it.path, it.is_symlink(), it.is_dir(follow_symlinks=False)) for it in os.scandir("top")
    ),
    lambda: [(top, sorted(folders), sorted(files)) for top, folders, files in os.walk("top")],
    lambda: (
        [top for top, _, _ in os.walk("top", topdown=False)],
        os.listdir(b"top/a/b"),
        list(os.walk("none")),
    ),
    lambda: (
        os.access("top", os.W_OK),
        os.access("none", os.F_OK),
        path.ismount("/"),
        path.abspath("") == os.getcwd(),
    ),
    lambda: os.stat("none"),
    lambda: os.mkdir("top"),
    lambda: os.makedirs("top/hard", exist_ok=True),
    lambda: os.rmdir("top"),
    lambda: os.remove("top/a"),
    lambda: os.rename("none", "other"),
    lambda: os.listdir("top/hard"),
    lambda: os.close(10**9),
)
os.renames("top/a/b", "new/c/d")
os.removedirs("new/c/d")
os.chdir("top")
os.replace("hard", "link")
descriptor = os.open("link", os.O_RDWR)
print(os.lseek(descriptor, 6, os.SEEK_SET), os.read(descriptor, 3), os.write(descriptor, b"!"))
os.ftruncate(descriptor, 11)
with os.fdopen(os.dup(descriptor)) as file:
    print(file.seek(0), file.read(), os.fstat(descriptor).st_size, os.isatty(descriptor))
print(sorted(os.listdir()), "new" in os.listdir(".."), os.get_inheritable(descriptor))

# A pipe with no reader is an exception, not a signal.
reading, writing = os.pipe()
os.close(reading)
pipe = open(writing, "w")
show(lambda: os.write(writing, b"a"), lambda: print("a", file=pipe), pipe.close)
