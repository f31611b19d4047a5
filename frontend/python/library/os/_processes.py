"""Starting, signalling and waiting for processes."""

import os
from typing import Any, NoReturn

import _os

WNOHANG = 1
WUNTRACED = 2
WCONTINUED = 8
P_WAIT, P_NOWAIT, P_NOWAITO = 0, 1, 1

# What runs before a fork, and after it in the parent and in the child.
_fork_hooks: list[tuple[Any, Any, Any]] = []


def register_at_fork(
    *, before: Any = None, after_in_child: Any = None, after_in_parent: Any = None
) -> None:
    hooks = before, after_in_parent, after_in_child
    if hooks == (None, None, None):
        raise TypeError("At least one argument is required.")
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


def execve(path: Any, argv: Any, env: Any) -> NoReturn:
    if not argv:
        raise ValueError("execve: argv must not be empty")
    variables = [f"{os.fsdecode(name)}={os.fsdecode(value)}" for name, value in env.items()]
    raise SystemExit(_os.execve(path, argv, variables))


def execv(path: Any, argv: Any, /) -> NoReturn:
    execve(path, argv, _os.environment())


def execvpe(file: Any, args: Any, env: Any) -> NoReturn:
    name = os.fsdecode(file)
    found = [os.path.join(folder, name) for folder in os.get_exec_path(env) if "/" not in name]
    found = [path for path in found if os.path.isfile(path) and os.access(path, os.X_OK)]
    if not found and "/" not in name:
        raise OSError(2, os.strerror(2))
    execve(found[0] if found else name, args, env)


def execvp(file: Any, args: Any) -> NoReturn:
    execvpe(file, args, _os.environment())


def execl(file: Any, *args: Any) -> NoReturn:
    execv(file, args)


def execlp(file: Any, *args: Any) -> NoReturn:
    execvp(file, args)


def execle(file: Any, *args: Any) -> NoReturn:
    execve(file, args[:-1], args[-1])


def execlpe(file: Any, *args: Any) -> NoReturn:
    execvpe(file, args[:-1], args[-1])


def _spawner(execute: Any) -> Any:
    def spawn(mode: int, file: Any, *args: Any) -> int:
        if (process := fork()) == 0:
            try:
                execute(file, *args)
            finally:
                _os.exit(127)
        return waitstatus_to_exitcode(_os.waitpid(process, 0)[1]) if mode == P_WAIT else process

    return spawn


spawnl = _spawner(execl)
spawnle = _spawner(execle)
spawnlp = _spawner(execlp)
spawnlpe = _spawner(execlpe)
spawnv = _spawner(execv)
spawnve = _spawner(execve)
spawnvp = _spawner(execvp)
spawnvpe = _spawner(execvpe)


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
