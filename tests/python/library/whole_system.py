"""The rest of the documented interfaces of the modules for files and processes."""

import errno, gc, glob, grp, io, os, pathlib, pwd, shutil, subprocess, sys, tempfile, threading
from pathlib import Path, PurePosixPath, PureWindowsPath

from showing import show

print([getattr(os, "EX_" + it) for it in "OK USAGE DATAERR NOINPUT SOFTWARE IOERR NOPERM CONFIG".split()])
print([getattr(os, "O_" + it) for it in "RDONLY WRONLY CREAT EXCL TRUNC APPEND NONBLOCK SYNC CLOEXEC".split()])
print(os.altsep, os.curdir, os.pardir, os.extsep, os.pathsep, os.devnull, repr(os.linesep), os.SEEK_HOLE)
print([getattr(errno, errno.errorcode[code]) == code for code in errno.errorcode].count(False), errno.ENOTSUP)
fd = os.open("data", os.O_RDWR | os.O_CREAT | os.O_EXCL)
rooms = [bytearray(2), bytearray(3)]
print(os.writev(fd, [b"abc", b"def"]), os.pwrite(fd, b"X", 1), os.pwritev(fd, [b"Y"], 6), os.pread(fd, 9, 0))
print(os.preadv(fd, rooms, 1), os.lseek(fd, -3, os.SEEK_END), os.readv(fd, rooms), os.readinto(fd, rooms[0]), rooms)
os.fsync(fd), os.fdatasync(fd), os.fchmod(fd, 0o640), os.fchown(fd, -1, -1), os.lchown("data", -1, -1)
os.lockf(fd, os.F_TLOCK, 0), os.posix_fadvise(fd, 0, 0, os.POSIX_FADV_NORMAL), os.posix_fallocate(fd, 0, 9)
reader, writer = os.pipe2(os.O_NONBLOCK)
print(os.sendfile(writer, fd, 0, 4), os.read(reader, 9), os.get_blocking(reader), os.get_inheritable(reader))
print(os.device_encoding(fd), os.path.sameopenfile(fd, os.dup2(fd, 90)), os.path.getsize("data"), os.closerange(90, 91))
print(os.major(device := os.makedev(4099, 300)), os.minor(device), device, os.ctermid(), os.fstatvfs(fd).f_namemax > 0)
show(lambda: os.read(reader, 1), lambda: os.ttyname(fd), lambda: os.fstat(90), lambda: os.sysconf("none"))
print(os.getresuid() == (os.getuid(),) * 3, os.getresgid()[1] == os.getegid(), os.getpgrp() == os.getpgid(0))
print(os.nice(0) == os.getpriority(os.PRIO_PROCESS, 0), 0 < len(os.sched_getaffinity(0)) <= os.cpu_count())
os.sched_setaffinity(0, os.sched_getaffinity(0)), os.sched_yield(), os.setreuid(-1, -1), os.setresgid(-1, -1, -1)
print(os.sysconf("SC_PAGE_SIZE") % 4096, len(os.getrandom(3)), len(os.getloadavg()), os.uname().sysname)
print(pwd.getpwuid(0).pw_name, pwd.getpwnam("root").pw_uid, grp.getgrgid(0).gr_name, os.getcwdb() == bytes(Path.cwd()))
show(lambda: pwd.getpwnam("no one"), lambda: grp.getgrnam("no one"), lambda: shutil.chown("data", "no one"))

os.environb[b"WHOLE_A"] = b"\xff"
os.environ["WHOLE_B"] = "2"
os.putenv("WHOLE_C", "3"), os.unsetenv("WHOLE_B"), os.reload_environ()
print(os.getenvb(b"WHOLE_A"), ascii(os.getenv("WHOLE_A")), os.getenv("WHOLE_B"), os.getenv("WHOLE_C"))
for name in os.environ:
    if name.startswith("WHOLE_"):
        del os.environ[name]
print(os.getenv("WHOLE_C"), os.get_exec_path({"PATH": "a:b"}), flush=True)
print(os.spawnlp(os.P_WAIT, "sh", "sh", "-c", "exit 3"), os.spawnve(os.P_WAIT, "/bin/sh", ["sh", "-c", "exit $N"], {"N": "4"}))
os.register_at_fork(before=lambda: print("before", flush=True), after_in_child=lambda: print("child", flush=True))
if (child := os.fork()) == 0:
    os.execlpe("sh", "sh", "-c", "exit $N", {"N": "5", "PATH": os.defpath})
status = os.waitpid(child, 0)[1]
print(os.WIFEXITED(status), os.WEXITSTATUS(status), os.WIFSTOPPED(status), os.WCOREDUMP(status), os.waitstatus_to_exitcode(9))
done = subprocess.run(["sh", "-c", "exit 2"], stdout=subprocess.PIPE, pipesize=4096, group=os.getgid())
sleeper = subprocess.Popen(["sleep", "9"])
show(done.check_returncode, lambda: (sleeper.send_signal(15), sleeper.wait(), subprocess.getoutput("echo a >&2")))

os.makedirs("top/in"), os.mkfifo("top/pipe"), os.symlink("in", "top/link"), os.utime("data", (5, 7.5))
Path("top/hard").hardlink_to("data"), Path("data").copy_into("top/in"), shutil.copystat("data", "top/in/data")
print([(folder, sorted(files), os.path.samestat(os.fstat(it), os.stat(folder))) for folder, _, files, it in os.fwalk("top")])
for entry in sorted(os.scandir("top"), key=os.fspath):
    path = Path(entry)
    kinds = path.is_fifo(), path.is_socket(), path.is_block_device(), path.is_mount(), entry.is_junction()
    print(entry, kinds, os.path.islink(entry), entry.inode() == path.lstat().st_ino)
print(os.path.getmtime("top/in/data"), os.path.getatime("top") > 0, sorted(glob.iglob("top/*/d*")))
print(Path("data").owner() == pwd.getpwuid(os.getuid()).pw_name, os.path.splitdrive("/a"), os.path.normcase("A"))
print(os.path.relpath(os.path.realpath("top/link/none", strict=os.path.ALLOW_MISSING)), os.path.isabs(__file__))
show(
    lambda: shutil.copyfile("data", "top/hard"),
    lambda: shutil.copyfile("top/pipe", "other"),
    lambda: shutil.copyfile("data", "none/"),
    pathlib.WindowsPath,
)
for parts in ["C:/a\\B.tar.gz"], ["c:a", "/b"], ["//host/share", "x"], ["c:/a", "d:b"], ["./c:"], ["\\\\?\\c:\\a"]:
    path = PureWindowsPath(*parts)
    print(repr(path), path, path.drive, path.root, path.parts, path.parent, path.suffixes, path.is_absolute())
path = PureWindowsPath("C:/Users/Me/a b.TXT")
print(path == PureWindowsPath("c:/users/me/A B.txt"), path.relative_to("c:/users"), path.match("me/*.txt"))
print(PurePosixPath(path), PureWindowsPath("a") == PurePosixPath("a"), path.with_segments("x", "y").as_posix())

with tempfile.SpooledTemporaryFile(mode="w+") as spool:
    spool.writelines(["a\n", "b"]), spool.rollover(), spool.seek(0)
    print(list(spool), tempfile.gettempprefix(), tempfile.gettempprefixb(), os.path.exists(tempfile.mktemp(dir=".")))
folder = tempfile.TemporaryDirectory(dir=".")
print(folder.cleanup(), os.path.exists(folder.name), os.fsencode(tempfile.gettempdir()) == tempfile.gettempdirb())

memory, room = io.BytesIO(b"abc"), bytearray(2)
memory.name = "upload.bin"
pair, lines = io.BufferedRWPair(io.BytesIO(b"in"), sink := io.BytesIO()), io.IncrementalNewlineDecoder(None, True)
print(memory.name, memory.readinto1(room), room, pair.read(), pair.write(b"out"), pair.flush(), sink.getvalue())
print([lines.decode(it) for it in ("a\r", "\nb\r", "c")], lines.newlines, lines.getstate(), lines.reset(), lines.newlines)
print(isinstance(memory, io.Reader), isinstance(1, io.Writer), io.text_encoding("ascii"), io.DEFAULT_BUFFER_SIZE)
with io.FileIO("data") as raw, open("text", "w") as text:
    text.reconfigure(write_through=True, encoding="ascii")
    print(raw.closefd, raw.readall(), text.write_through, text.encoding, io.StringIO().line_buffering)
show(memory.detach, lambda: threading.local(1), lambda: threading.Lock().acquire(timeout=-2), lambda: threading.Semaphore().release(0))
print(threading.main_thread().is_alive(), threading.get_native_id() == os.getpid(), threading.ThreadError)

print(sys.flags.optimize, sys.flags.int_max_str_digits, sys.int_info, sys.hash_info.modulus, sys.float_repr_style)
print(sys.getdefaultencoding(), sys.getfilesystemencodeerrors(), sys.gettrace(), sys.getprofile(), sys.is_finalizing())
print(sys.hexversion >> 16, sys.implementation.version[:2], sys.warnoptions, "sys" in sys.builtin_module_names)
sys.setswitchinterval(0.5), sys.displayhook("shown"), sys.displayhook(None), sys.set_int_max_str_digits(700)
sys.addaudithook(lambda event, details: event == "whole" and print(details))
sys.audit("whole", sys.getswitchinterval(), sys.get_int_max_str_digits())
ignored = set()
sys.unraisablehook = lambda it: ignored.add((it.exc_type, str(it.exc_value)))


class Faulty:
    def __del__(self):
        raise KeyError("late")


for _ in range(9):
    Faulty()
gc.collect()
print(ignored)
for text in "", "/", "//a/./b/", "///a/../../b", "../a/../..", "a/.../é//", "./.":
    path = PurePosixPath(text)
    print(repr(os.path.normpath(text)), os.path.normpath(os.fsencode(text)), path, path.parts, path.parent, repr(path.name), path / "x")
