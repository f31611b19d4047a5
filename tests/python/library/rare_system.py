"""The parts of os, sys, gc, time and io that few programs use."""

import copy, gc, io, os, pathlib, shutil, subprocess, sys, tempfile, time
from array import ArrayType, array
from collections import deque
from collections.abc import MutableMapping, Sequence

from showing import show

print(os.CLD_EXITED, os.CLD_KILLED, os.CLD_DUMPED, os.CLD_TRAPPED, os.CLD_STOPPED, os.CLD_CONTINUED, os.P_ALL, os.P_PGID)
print(os.CLONE_FILES, os.CLONE_FS, os.CLONE_NEWIPC, os.CLONE_NEWNET, os.CLONE_NEWNS, os.CLONE_NEWPID, os.CLONE_NEWUSER)
print(os.CLONE_NEWUTS, os.CLONE_SIGHAND, os.CLONE_SYSVSEM, os.CLONE_THREAD, os.CLONE_VM, os.EFD_CLOEXEC, os.NGROUPS_MAX)
print(os.EX_OK, os.EX_USAGE, os.EX_DATAERR, os.EX_NOINPUT, os.EX_NOUSER, os.EX_NOHOST, os.EX_UNAVAILABLE, os.EX_SOFTWARE)
print(os.EX_OSERR, os.EX_OSFILE, os.EX_CANTCREAT, os.EX_IOERR, os.EX_TEMPFAIL, os.EX_PROTOCOL, os.EX_NOPERM, os.EX_CONFIG)
print(os.F_LOCK, os.F_TEST, os.F_ULOCK, os.GRND_NONBLOCK, os.GRND_RANDOM, os.PRIO_PGRP, os.PRIO_USER, os.R_OK, os.X_OK)
print(os.O_ACCMODE, os.O_APPEND, os.O_ASYNC, os.O_CLOEXEC, os.O_DSYNC, os.O_FSYNC, os.O_LARGEFILE, os.O_NDELAY, os.O_NOATIME)
print(os.O_NOCTTY, os.O_PATH, os.O_RSYNC, os.O_SYNC, os.O_TMPFILE ^ os.O_DIRECTORY, os.O_DIRECT > 0, os.SEEK_DATA, os.TMP_MAX)
print(os.POSIX_FADV_DONTNEED, os.POSIX_FADV_NOREUSE, os.POSIX_FADV_RANDOM, os.POSIX_FADV_SEQUENTIAL, os.POSIX_FADV_WILLNEED)
print(os.RTLD_DEEPBIND, os.RTLD_GLOBAL, os.RTLD_LAZY, os.RTLD_LOCAL, os.RTLD_NODELETE, os.RTLD_NOLOAD, os.RTLD_NOW)
print(os.SCHED_BATCH, os.SCHED_DEADLINE, os.SCHED_IDLE, os.SCHED_NORMAL, os.SCHED_RESET_ON_FORK, os.SCHED_RR, os.P_NOWAITO)
print(os.SPLICE_F_MORE, os.SPLICE_F_MOVE, os.SPLICE_F_NONBLOCK, os.TFD_CLOEXEC, os.TFD_TIMER_ABSTIME, os.WCONTINUED, os.WSTOPPED)
print(os.ST_APPEND, os.ST_MANDLOCK, os.ST_NOATIME, os.ST_NODEV, os.ST_NODIRATIME, os.ST_NOEXEC, os.ST_NOSUID, os.ST_RDONLY)
print(os.ST_RELATIME, os.ST_SYNCHRONOUS, os.ST_WRITE, os.XATTR_CREATE, os.XATTR_REPLACE, os.XATTR_SIZE_MAX, os.supports_bytes_environ)
print(os.confstr("CS_PATH"), os.confstr_names["CS_PATH"], os.pathconf("/", "PC_PATH_MAX"), os.pathconf_names["PC_PIPE_BUF"], os.sysconf_names["SC_LINE_MAX"])
show(lambda: os.confstr(-5), lambda: os.confstr(1.5), lambda: os.pathconf("none", "PC_NAME_MAX"), lambda: os.fpathconf(99, 0), lambda: os.chroot("none"))

os.makedirs("top/in"), os.symlink("in", "top/link"), pathlib.Path("top/in/data").write_text("0123456789"), os.mknod("top/node")
top, fd = os.open("top", os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW), os.open("top/in/data", os.O_RDONLY)
print([(path, sorted(folders), files) for path, folders, files, _ in os.fwalk(b".", False, dir_fd=top)], list(os.fwalk("top/link")))
status, disk, size = os.stat(fd), os.statvfs("."), os.terminal_size([3, 4])
print(status.st_uid == os.geteuid(), status.st_gid == status[5], status.st_dev == status[2], status.st_rdev, status.st_blksize > 0 <= status.st_blocks)
print(status.st_ctime_ns // 10**9 == status[9], status.st_atime_ns > 0, status.st_ctime == os.path.getctime(fd), os.stat_result(range(10)))
print(disk.f_blocks >= disk.f_bfree >= disk.f_bavail, disk.f_files >= disk.f_ffree >= disk.f_favail, disk.f_bsize > 0 < disk.f_frsize, type(disk.f_fsid), type(disk.f_flag))
print(size, size.columns, os.stat_result.n_fields, os.statvfs_result.n_sequence_fields, os.stat_result.n_unnamed_fields, os.uname_result(range(5)).nodename)
print(type(os.times()) is os.times_result, os.times().elapsed >= os.times().children_user + os.times().children_system >= 0, os.DirEntry[str])
show(lambda: os.terminal_size([1]), lambda: os.stat_result([1]), lambda: list(os.fwalk("none")), lambda: os.get_terminal_size(fd), lambda: os.tcgetpgrp(fd))
show(lambda: os.getxattr("none", "user.a", follow_symlinks=False), lambda: os.setxattr("none", "user.a", b""), lambda: os.removexattr("none", "user.a"), lambda: os.listxattr("none"))
reader, writer = os.pipe()
print(os.splice(fd, writer, 3, 2), os.splice(fd, writer, 2), os.sendfile(writer, fd, None, 2), os.read(reader, 9), os.fpathconf(reader, "PC_PIPE_BUF"))
counter, timer = os.eventfd(1, os.EFD_SEMAPHORE | os.EFD_NONBLOCK), os.timerfd_create(time.CLOCK_MONOTONIC, flags=os.TFD_NONBLOCK)
print(os.eventfd_write(counter, 1), os.eventfd_read(counter), os.eventfd_read(counter), os.timerfd_settime(timer, initial=900, interval=1.5))
print(os.timerfd_gettime(timer)[1], os.timerfd_settime_ns(timer)[1], os.timerfd_gettime_ns(timer), os.set_blocking(reader, False), os.unshare(0))
show(lambda: os.eventfd_read(counter), lambda: os.splice(fd, writer, -1), lambda: os.setns(99), lambda: time.clock_settime(time.CLOCK_MONOTONIC, 1.5), lambda: time.clock_settime_ns(-99, 0))
print(os.sched_get_priority_min(os.SCHED_FIFO), os.sched_get_priority_max(os.SCHED_FIFO), os.sched_getparam(0), os.sched_param(2).sched_priority)
print(os.sched_setparam(0, os.sched_getparam(0)), os.sched_setscheduler(0, os.sched_getscheduler(0), os.sched_param(0)), os.sched_rr_get_interval(0) >= 0)
show(lambda: os.sched_setscheduler(0, os.SCHED_OTHER, 0), lambda: os.sched_get_priority_max(99), lambda: os.setgroups(1), lambda: os.setgroups(["a"]))
os.setuid(os.getuid()), os.setgid(os.getgid()), os.seteuid(os.geteuid()), os.setegid(os.getegid()), os.setregid(-1, -1), os.setresuid(-1, -1, -1)
print(os.getgrouplist("no one", 4321), type(os.getgroups()), os.getppid() != os.getpid(), os.getsid(0) >= 0, os.setpriority(os.PRIO_PROCESS, 0, os.nice(0)))
master = os.posix_openpt(os.O_RDWR | os.O_NOCTTY)
print(os.grantpt(master), os.unlockpt(master), os.ptsname(master)[:9], os.isatty(os.openpty()[1]), os.fchdir(fd=top), os.chdir(".."))
print(os.path.dirname("/a/b"), os.path.isdevdrive("a"), os.path.isjunction("a"), os.path.supports_unicode_filenames, flush=True)

shell = ["sh", "-c", "read word; echo $word $N >&2; exit 3"]
actions = [(os.POSIX_SPAWN_OPEN, 0, "top/in/data", os.O_RDONLY, 0), (os.POSIX_SPAWN_DUP2, 1, 2), (os.POSIX_SPAWN_CLOSE, 9)]
child = os.posix_spawnp("sh", shell, {"N": "spawned"}, file_actions=actions, setpgroup=0, setsigmask=[10], setsigdef=[13])
seen = os.waitid(os.P_PID, child, os.WEXITED | os.WNOWAIT)
print(type(seen) is os.waitid_result, seen.si_pid == child, seen.si_uid == os.getuid(), seen.si_signo, seen.si_status, seen.si_code)
print((ended := os.wait4(child, 0))[1], type(ended[2]), len(ended[2]), ended[2].ru_utime >= 0)
child = os.posix_spawn("/bin/sh", ["sh", "-c", "kill -STOP $$"], None, setpgroup=0)
print(os.WSTOPSIG(os.waitpid(child, os.WUNTRACED)[1]), os.waitid(os.P_PID, child, os.WEXITED | os.WNOHANG), os.killpg(child, 9))
print(os.WIFSIGNALED(code := os.wait3(0)[1]), os.WTERMSIG(code), os.WIFCONTINUED(code))
show(
    lambda: os.posix_spawn("none", ["a"], {}), lambda: os.posix_spawnp("no such program", ["a"], {}), lambda: os.posix_spawn("a", [], {}),
    lambda: os.posix_spawn("a", "a", {}), lambda: os.posix_spawn("a", ["a"], {"a=b": ""}), lambda: os.posix_spawn("a", ["a"], {}, file_actions=[(9,)]),
    lambda: os.posix_spawn("a", ["a"], {}, file_actions=[(os.POSIX_SPAWN_CLOSE,)]), lambda: os.execve("a", [""], {}), lambda: os.execv("none", ["a"]),
    lambda: os.execvpe("data", ["a"], {"PATH": "none:top/in:top"}), lambda: os.execl("none", "a"), lambda: os.execle("none", "a", {}),
    lambda: os.execlp("./none", "a"), lambda: os.execvp("./none", ["a"]), lambda: os.register_at_fork(before=1), lambda: os.wait3(0),
)
ending = "sh", "-c", "exit 1$N"
print(os.spawnl(os.P_WAIT, "/bin/sh", *ending), os.spawnle(os.P_WAIT, "/bin/sh", *ending, {"N": "1"}), os.spawnv(os.P_WAIT, "none", ending))
print(os.spawnlpe(os.P_WAIT, "sh", *ending, {"N": "2"}), os.spawnvp(os.P_WAIT, "sh", ending), os.waitpid(os.spawnvpe(os.P_NOWAIT, "sh", ending, env={}), 0)[1], flush=True)
if (child := os.fork()) == 0:
    os.setpgrp(), os.setpgid(0, 0), os._exit(os.getpgid(pid=0) == os.getpid())
print(os.wait()[1], os.system(command="exit 1"), os.getpriority(which=os.PRIO_PROCESS, who=0) == os.nice(0), os.preadv(fd, [bytearray(2)], 0, 0), flush=True)
child, terminal = os.forkpty()
if child == 0:
    os.write(1, b"%d" % (os.tcgetpgrp(0) == os.getpid())), os.tcsetpgrp(0, os.getpid()), os._exit(0)
print(os.read(terminal, 9), os.wait()[1], subprocess.check_output(["cat"], input=None), subprocess.CompletedProcess[str])
show(
    lambda: os.login_tty(99) if os.getsid(0) == os.getpid() else os.close(99), lambda: subprocess.run(["true"], extra_groups="a"), lambda: subprocess.run(["true"], extra_groups=[-1]),
    lambda: subprocess.run(["true"], user=1.5), lambda: subprocess.run(["true"], text=True, universal_newlines=False), lambda: subprocess.Popen(["true"], "1"),
    lambda: str(subprocess.CalledProcessError(-9, "a")), lambda: str(subprocess.TimeoutExpired("a", 1)),
)

os.environ.clear()
os.environ |= {"A": "1", "B": "2"}
print(os.environ, os.environb, isinstance(os.environ, dict), isinstance(os.environ, MutableMapping), os.environ | {"C": "3"}, {"A": 0} | os.environ, os.environ.keys())
for name, value in os.environ.items():
    print(os.environ.pop(name), os.environ.setdefault(name + name, value), os.environb.get(b"AA"), os.environ == dict(os.environ))
show(lambda: os.environ.get(1), lambda: os.environb["A"], lambda: os.environb[b"A"], lambda: os.environ.update(A=1), os.environ.copy, lambda: os.get_exec_path({b"PATH": b"a"}))

print("json" in sys.stdlib_module_names, type(sys.stdlib_module_names), sys.call_tracing(max, (1, 2)), sys.api_version, sys.getdlopenflags(), sys.setdlopenflags(2))
print(sys.settrace(None), sys.setprofile(None), sys.get_coroutine_origin_tracking_depth(), sys.is_stack_trampoline_active(), sys.deactivate_stack_trampoline())
print(sys.abiflags, sys.platlibdir, sys.pycache_prefix, sys.getfilesystemencoding(), sys.getallocatedblocks() >= 0, len(sys.thread_info), sys.orig_argv[-1] == sys.argv[-1])
kinds = sys.base_exec_prefix, sys.base_prefix, sys.exec_prefix, sys.copyright, sys.meta_path, sys.path_hooks, sys.path_importer_cache, sys.dont_write_bytecode
print([type(it).__name__ for it in kinds], type(sys.is_remote_debug_enabled()), sys.excepthook is sys.__excepthook__ or callable(sys.excepthook))
os.environ["PYTHONBREAKPOINT"] = "0"
show(sys.breakpointhook, lambda: sys.set_asyncgen_hooks(1), lambda: sys.set_coroutine_origin_tracking_depth(-1), lambda: sys.call_tracing(max, []))


async def steps():
    yield 1
    yield 2


sys.set_asyncgen_hooks(firstiter=lambda it: print("first", it.__name__))
stepping = steps()
show(lambda: anext(stepping).send(None), lambda: anext(stepping).send(None), lambda: sys.get_asyncgen_hooks().finalizer, lambda: len(sys.get_asyncgen_hooks()))


class Phoenix:
    risen = []

    def __del__(self):
        self.risen.append(self)


bird = Phoenix()
bird.age = 500
for _ in range(9):
    Phoenix()
gc.disable()
gc.callbacks.append(lambda phase, details: print(phase, sorted(details), details["generation"]))
gc.collect(), gc.callbacks.clear()
print(gc.is_finalized(Phoenix.risen[0]), gc.is_finalized(bird), gc.is_finalized([]), len(gc.get_count()), [sorted(it) for it in gc.get_stats()][2])
print(gc.get_referents([1, 2], (3,), {"a": 4}, {5: 6}, 7, {8}), gc.get_referents(bird), gc.DEBUG_COLLECTABLE, gc.DEBUG_SAVEALL, gc.DEBUG_STATS, gc.DEBUG_UNCOLLECTABLE)


class Noisy(io.FileIO):
    def __init__(self, name, mode):
        self.label = "noisy"
        super().__init__(name, mode)

    def readinto(self, room):
        print(self.label, count := super().readinto(room))
        return count


class Loud(io.BufferedRandom):
    def write(self, data):
        return super().write(data.upper())

    def readline(self):
        return super().readline().strip()


class Ending(io.RawIOBase):
    def close(self):
        Phoenix.risen.append("closed"), super().close()


with Loud(Noisy("loud", "w+")) as file:
    file.writelines([b"a\r\n", b"b\r", b"c\n"]), file.seek(0)
    print(next(file), file.seek(0, io.SEEK_CUR), file.raw.label, isinstance(file, io.BufferedIOBase), file.closed)
with open("loud") as text, open("loud", newline="\n") as plain, io.open_code(os.path.abspath("loud")) as code:
    text.note = code.note = "kept"
    print(text.newlines, text.readline(), text.newlines, plain.read(2), plain.newlines, text.note, code.note, file.raw.closed)
print(io.StringIO("a\r\nb", None).newlines, io.StringIO("a\rb\n", "").newlines, io.StringIO("a\n").newlines, io.BufferedRWPair(io.BytesIO(b"a"), io.BytesIO()).peek())
for _ in range(9):
    Ending()
blocked = BlockingIOError(11, "later", 5)
print(gc.collect() >= 0, "closed" in Phoenix.risen)
print(blocked, blocked.characters_written, blocked.filename, blocked.filename2, issubclass(io.UnsupportedOperation, ValueError), io.BlockingIOError is BlockingIOError)
show(lambda: io.BufferedReader(io.BytesIO(), 0), lambda: Noisy("none", "r"), lambda: hasattr(OSError(1, "a"), "characters_written"), io.Reader, io.Writer)
with tempfile.SpooledTemporaryFile(2, "w+") as spool:
    print(isinstance(spool, io.IOBase), spool.mode, spool.write("a\nb"), spool.seek(0), spool.readlines(), spool.newlines, spool.encoding.lower(), tempfile.TMP_MAX > 0)

data, numbers, memory = bytearray(b"abc"), array("b", [1]), io.BytesIO(b"a")
view, other, window = memoryview(data)[1:], memoryview(numbers), memory.getbuffer()
show(lambda: data.extend(b"d"), data.clear, data.pop, lambda: data.__imul__(2), lambda: data.__delitem__(slice(0, 3, 2)), data.reverse, lambda: memory.write(b"abc"))
try:
    numbers.append(2)
except BufferError:
    view.release(), data.append(33), print(data, numbers, ArrayType is array, memoryview[int])


def grow(data):
    with memoryview(data):
        show(lambda: data.append(1))
    size = len(memoryview(data))
    return data + bytes(size), data.append(1)


print(grow(bytearray(b"a")))
for source in [[1], 2, 3], (1, 2), "ab", b"ab", range(3), {1: 2, 3: 4}.items(), {1, 2}, deque("ab"), reversed([1, 2]), reversed("ab"):
    next(original := iter(source))
    print(list(copy.copy(original)), list(copy.deepcopy(original)), list(original), list(copy.copy(original)), end=" ")
print({1: 2}.keys().mapping, repr({1: 2}.values().mapping), grow.__globals__ is globals(), sys._getframe().f_globals is globals())
grow.__globals__["planted"] = 1
print(globals()["planted"], isinstance(pathlib.PosixPath("a/b").parents, Sequence), pathlib.Path("a/b").parents.index(pathlib.Path(".")), issubclass(pathlib.UnsupportedOperation, NotImplementedError))
for text in "a.b", ".a", "..a.", "a/..", "a.b/c", "a.b\\c", "a\\.b", "c:.a", "/.a.b", ".", "/":
    print([(it.stem, it.suffix, str(it / "x"), str(it.parent)) for it in (pathlib.PurePosixPath(text), pathlib.PureWindowsPath(text))])
shutil.copyfile("/proc/self/stat", "copied"), os.chmod("loud", 0o604), shutil.copymode("loud", "copied"), os.environ.update(COLUMNS="7", LINES="8")
print(os.path.getsize("copied") > 0, oct(os.stat("copied").st_mode), shutil.get_terminal_size(), shutil.SameFileError.__mro__[1], shutil.SpecialFileError.__mro__[1])
print(time.clock_gettime(time.pthread_getcpuclockid(__import__("threading").get_ident())) > 0)
moment = time.gmtime(10**9)
print(moment.tm_year, moment.tm_mon, moment.tm_mday, moment.tm_hour, moment.tm_min, moment.tm_sec, moment.tm_wday)
