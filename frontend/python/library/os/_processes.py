"""Starting, signalling and waiting for processes."""

import os
from typing import Any, NoReturn

import _os

from ._results import struct_rusage, waitid_result

WNOHANG = 1
WUNTRACED = 2
WSTOPPED, WEXITED, WCONTINUED, WNOWAIT = 2, 4, 8, 0x1000000
P_ALL, P_PID, P_PGID, P_PIDFD = range(4)
CLD_EXITED, CLD_KILLED, CLD_DUMPED, CLD_TRAPPED, CLD_STOPPED, CLD_CONTINUED = range(1, 7)
POSIX_SPAWN_OPEN, POSIX_SPAWN_CLOSE, POSIX_SPAWN_DUP2, POSIX_SPAWN_CLOSEFROM = range(4)
P_WAIT, P_NOWAIT, P_NOWAITO = 0, 1, 1

# What runs before a fork, and after it in the parent and in the child.
_fork_hooks: list[tuple[Any, Any, Any]] = []


def register_at_fork(
    *, before: Any = None, after_in_child: Any = None, after_in_parent: Any = None
) -> None:
    hooks = before, after_in_parent, after_in_child
    if hooks == (None, None, None):
        raise TypeError("At least one argument is required.")
    for name, hook in zip(("before", "after_in_parent", "after_in_child"), hooks):
        if hook is not None and not callable(hook):
            raise TypeError(f"{name!r} must be callable, not {type(hook).__name__}")
    _fork_hooks.append(hooks)


def _run_hooks(stage: int) -> None:
    for hooks in _fork_hooks[:: 1 if stage else -1]:
        if hooks[stage] is not None:
            hooks[stage]()


def fork() -> int:
    _run_hooks(0)
    process = _os.fork()
    _run_hooks(1 if process else 2)
    return process


def forkpty() -> tuple[int, int]:
    master, terminal = os.openpty()
    if (process := fork()) == 0:
        _os.close(master)
        os.login_tty(terminal)
        return 0, -1
    _os.close(terminal)
    os.set_inheritable(master, True)
    return process, master


def system(command: Any) -> int:
    return _os.system(command)


def kill(pid: int, signal: int, /) -> None:
    _os.kill(pid, signal)


def killpg(pgid: int, signal: int, /) -> None:
    _os.kill(-pgid, signal)


def abort() -> None:
    _os.kill(_os.getpid(), 6)


def setsid() -> None:
    _os.setsid()


def wait() -> tuple[int, int]:
    return _os.waitpid(-1, 0)


def wait4(pid: int, options: int) -> tuple[int, int, struct_rusage]:
    process, status, usage = _os.wait4(pid, options)
    return process, status, struct_rusage(usage)


def wait3(options: int) -> tuple[int, int, struct_rusage]:
    return wait4(-1, options)


def waitid(idtype: int, id: int, options: int, /) -> waitid_result | None:
    details = _os.waitid(idtype, id, options)
    return waitid_result(details) if details[0] else None


def WTERMSIG(status: int) -> int:
    return status & 0x7F


def WEXITSTATUS(status: int) -> int:
    return status >> 8 & 0xFF


WSTOPSIG = WEXITSTATUS


def WIFEXITED(status: int) -> bool:
    return WTERMSIG(status) == 0


def WIFSIGNALED(status: int) -> bool:
    return 0 < WTERMSIG(status) < 0x7F


def WIFSTOPPED(status: int) -> bool:
    return status & 0xFF == 0x7F


def WIFCONTINUED(status: int) -> bool:
    return status == 0xFFFF


def WCOREDUMP(status: int) -> bool:
    return status & 0x80 != 0


def waitstatus_to_exitcode(status: int) -> int:
    if WIFEXITED(status):
        return WEXITSTATUS(status)
    if WIFSIGNALED(status):
        return -WTERMSIG(status)
    raise ValueError(f"process stopped by delivery of signal {WSTOPSIG(status)}")


def _command(function: str, argv: Any, env: Any) -> tuple[list[str], list[str]]:
    """The arguments and the variables, once it is sure that a program can be given them."""
    if not isinstance(argv, (list, tuple)):
        raise TypeError(f"{function}: argv must be a tuple or list")
    if not argv:
        raise ValueError(f"{function}: argv must not be empty")
    words = [os.fsdecode(word) for word in argv]
    if not words[0]:
        raise ValueError(f"{function}: argv first element cannot be empty")
    pairs = [(os.fsdecode(name), os.fsdecode(value)) for name, value in env.items()]
    if any([not name or "=" in name[1:] for name, _ in pairs]):
        raise ValueError("illegal environment variable name")
    variables = [f"{name}={value}" for name, value in pairs]
    if any(["\0" in word for word in words + variables]):
        raise ValueError("embedded null byte")
    return words, variables


def execve(path: Any, argv: Any, env: Any) -> NoReturn:
    raise SystemExit(_os.execve(os._named(path), *_command("execve", argv, env)))


def _inheriting(execute: Any, path: Any, argv: Any) -> NoReturn:
    try:
        raise SystemExit(execute(path, argv, _os.environment()))
    except OSError as error:
        raise OSError(*error.args) from None


def execv(path: Any, argv: Any, /) -> NoReturn:
    _inheriting(execve, path, argv)


def execvpe(file: Any, args: Any, env: Any) -> NoReturn:
    name = os.fsdecode(file)
    refusal = None
    for folder in [""] if "/" in name else os.get_exec_path(env):
        try:
            execve(os.fsencode(os.path.join(folder, name)) if folder else file, args, env)
        except OSError as error:
            # A file that is there and cannot be run matters more than those that are not there.
            if refusal is None or isinstance(refusal, (FileNotFoundError, NotADirectoryError)):
                refusal = error
    raise refusal or FileNotFoundError(2, os.strerror(2))


def execvp(file: Any, args: Any) -> NoReturn:
    _inheriting(execvpe, file, args)


def execl(file: Any, *args: Any) -> NoReturn:
    execv(file, args)


def execlp(file: Any, *args: Any) -> NoReturn:
    execvp(file, args)


def execle(file: Any, *args: Any) -> NoReturn:
    execve(file, args[:-1], args[-1])


def execlpe(file: Any, *args: Any) -> NoReturn:
    execvpe(file, args[:-1], args[-1])


def _spawn(mode: int, execute: Any, file: Any, args: Any, env: Any) -> int:
    env = _os.environment() if env is None else env
    _command("spawn", args, env)
    if (process := fork()) == 0:
        try:
            execute(file, args, env)
        finally:
            _os.exit(127)
    return waitstatus_to_exitcode(_os.waitpid(process, 0)[1]) if mode == P_WAIT else process


def spawnv(mode: int, file: Any, args: Any) -> int:
    return _spawn(mode, execve, file, args, None)


def spawnve(mode: int, file: Any, args: Any, env: Any) -> int:
    return _spawn(mode, execve, file, args, env)


def spawnvp(mode: int, file: Any, args: Any) -> int:
    return _spawn(mode, execvpe, file, args, None)


def spawnvpe(mode: int, file: Any, args: Any, env: Any) -> int:
    return _spawn(mode, execvpe, file, args, env)


def spawnl(mode: int, file: Any, *args: Any) -> int:
    return spawnv(mode, file, args)


def spawnle(mode: int, file: Any, *args: Any) -> int:
    return spawnve(mode, file, args[:-1], args[-1])


def spawnlp(mode: int, file: Any, *args: Any) -> int:
    return spawnvp(mode, file, args)


def spawnlpe(mode: int, file: Any, *args: Any) -> int:
    return spawnvpe(mode, file, args[:-1], args[-1])


def _launch(become_program: Any, lowest_spare: int = 3) -> tuple[int, int | None]:
    """Forks, and gives the child and, if it failed to start its program, the error's number or 0.

    The child reports on a pipe, which closes in silence if its program starts.
    """
    reader, writer = _os.pipe()
    try:
        try:
            if (process := _os.fork()) == 0:
                try:
                    writer = _os.fcntl(writer, os._F_DUPFD_CLOEXEC, lowest_spare)
                    become_program()
                except BaseException as error:
                    _os.write(writer, b"%d" % (isinstance(error, OSError) and error.errno or 0))
                finally:
                    _os.exit(255)
        finally:
            _os.close(writer)
        if not (said := _os.read(reader, 16)):
            return process, None
    finally:
        _os.close(reader)
    _os.waitpid(process, 0)
    return process, int(said)


def _close_on_start(is_kept: Any) -> None:
    for descriptor in map(int, os.listdir("/proc/self/fd")):
        if not is_kept(descriptor) and os.path.lexists(os._named(descriptor)):
            os.set_inheritable(descriptor, False)


def _perform(kind: int, descriptor: int, *details: Any) -> None:
    if kind == POSIX_SPAWN_OPEN:
        os.dup2(os.open(*details), descriptor)
    elif kind == POSIX_SPAWN_DUP2:
        os.dup2(descriptor, details[0])
    elif kind == POSIX_SPAWN_CLOSE:
        os.closerange(descriptor, descriptor + 1)
    else:
        _close_on_start(lambda it: it < descriptor)


def posix_spawn(
    path: Any,
    argv: Any,
    env: Any,
    /,
    *,
    file_actions: Any = (),
    setpgroup: int | None = None,
    resetids: bool = False,
    setsid: bool = False,
    setsigmask: Any = (),
    setsigdef: Any = (),
    scheduler: Any = None,
) -> int:
    import _signal

    command = _command("posix_spawn", argv, _os.environment() if env is None else env)
    actions, masked, defaulted = list(file_actions or ()), set(setsigmask), set(setsigdef)
    for action in actions:
        if not isinstance(action, tuple) or not action:
            raise TypeError("Each file_actions element must be a non-empty tuple")
        if action[0] not in range(4):
            raise TypeError("Unknown file_actions identifier")
        if len(action) != (count := (5, 2, 3, 2)[action[0]]):
            name = ("An open", "A close", "A dup2", "A closefrom")[action[0]]
            raise TypeError(f"{name} file_action tuple must have {count} elements")
    for number in masked | defaulted:
        if not 0 < number < 65:
            raise ValueError(f"signal number {number} out of range [1; 64]")

    def become_program() -> None:
        for number in defaulted:
            _signal.signal(number, 0)
        if masked:
            _os.block_signals(sum([1 << number - 1 for number in masked]))
        if scheduler is not None:
            policy = _os.sched_getscheduler(0) if scheduler[0] is None else scheduler[0]
            os.sched_setscheduler(0, policy, scheduler[1])
        if setsid:
            _os.setsid()
        if setpgroup is not None:
            _os.setpgid(0, setpgroup)
        if resetids:
            _os.setegid(_os.getgid())
            _os.seteuid(_os.getuid())
        for action in actions:
            _perform(*action)
        _os.execve(path, *command)

    named = [it for action in actions for it in action[1:3] if isinstance(it, int)]
    process, error = _launch(become_program, max([2, *named]) + 1)
    if error is not None:
        raise OSError(error or 22, os.strerror(error or 22), path)
    return process


def posix_spawnp(path: Any, argv: Any, env: Any, /, **settings: Any) -> int:
    name = os.fsdecode(path)
    places = [os.path.join(folder, name) for folder in os.get_exec_path() if "/" not in name]
    found = [it for it in places if os.path.isfile(it) and os.access(it, os.X_OK)]
    if not found and "/" not in name:
        raise FileNotFoundError(2, os.strerror(2), path)
    return posix_spawn(found[0] if found else path, argv, env, **settings)


class _Pipe:
    """The text file that `popen` gives. Closing it waits for the command."""

    __keep__ = ("readlines", "writelines", "closed")

    def __init__(self, file: Any, process: int) -> None:
        self._file, self._process = file, process

    def __getattr__(self, name: str) -> Any:
        return getattr(self._file, name)

    def __iter__(self) -> Any:
        return iter(self._file)

    def __enter__(self) -> _Pipe:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> int | None:
        self._file.close()
        process, self._process = self._process, 0
        return process and waitstatus_to_exitcode(_os.waitpid(process, 0)[1]) << 8 or None


def popen(cmd: str, mode: str = "r", buffering: int = -1) -> _Pipe:
    if mode not in ("r", "w"):
        raise ValueError(f"invalid mode {mode!r}")
    ours, theirs = _os.pipe()[:: 1 if mode == "r" else -1]
    process = _os.fork()
    if process == 0:
        try:
            _os.dup2(theirs, 1 if mode == "r" else 0)
            execv("/bin/sh", ["/bin/sh", "-c", cmd])
        finally:
            _os.exit(127)
    _os.close(theirs)
    return _Pipe(open(ours, mode, buffering), process)
