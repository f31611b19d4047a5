"""Running other programs."""

import _signal
import io
import os
import signal
import time
from os._processes import _close_on_start, _launch
from types import GenericAlias
from typing import Any

import _os

_F_SETPIPE_SZ = 1031
PIPE, STDOUT, DEVNULL = -1, -2, -3

# A pipe that is ready for writing takes this much without blocking.
_PIPE_BUF = 4096
_SIGKILL, _SIGPIPE, _SIGTERM = 9, 13, 15


class SubprocessError(Exception):
    pass


class _Failure(SubprocessError):
    output: Any

    @property
    def stdout(self) -> Any:
        return self.output

    @stdout.setter
    def stdout(self, value: Any) -> None:
        self.output = value


class CalledProcessError(_Failure):
    def __init__(self, returncode: int, cmd: Any, output: Any = None, stderr: Any = None) -> None:
        self.returncode, self.cmd, self.output, self.stderr = returncode, cmd, output, stderr

    def __str__(self) -> str:
        if not self.returncode or self.returncode > 0:
            return f"Command '{self.cmd}' returned non-zero exit status {self.returncode}."
        try:
            return f"Command '{self.cmd}' died with {signal.Signals(-self.returncode)!r}."
        except ValueError:
            return f"Command '{self.cmd}' died with unknown signal {-self.returncode}."


class TimeoutExpired(_Failure):
    def __init__(self, cmd: Any, timeout: Any, output: Any = None, stderr: Any = None) -> None:
        self.cmd, self.timeout, self.output, self.stderr = cmd, timeout, output, stderr

    def __str__(self) -> str:
        return f"Command '{self.cmd}' timed out after {self.timeout} seconds"


class CompletedProcess:
    def __init__(self, args: Any, returncode: int, stdout: Any = None, stderr: Any = None) -> None:
        self.args, self.returncode, self.stdout, self.stderr = args, returncode, stdout, stderr

    __class_getitem__: Any = classmethod(GenericAlias)

    def __repr__(self) -> str:
        text = f"{type(self).__name__}(args={self.args!r}, returncode={self.returncode!r}"
        for name, value in ("stdout", self.stdout), ("stderr", self.stderr):
            text += "" if value is None else f", {name}={value!r}"
        return text + ")"

    def check_returncode(self) -> None:
        if self.returncode:
            raise CalledProcessError(self.returncode, self.args, self.stdout, self.stderr)


def _word(text: Any) -> str:
    """Checked here, since the child could not say what was wrong with it."""
    if b"\0" in os.fsencode(text):
        raise ValueError("embedded null byte")
    return os.fsdecode(text)


def _environment(env: Any) -> dict[str, str]:
    words = {_word(name): _word(value) for name, value in env.items()}
    if any("=" in name for name in words):
        raise ValueError("illegal environment variable name")
    return words


def _account(kind: str, name: Any) -> int:
    from grp import getgrnam
    from pwd import getpwnam

    if isinstance(name, str):
        return (getpwnam if kind == "User" else getgrnam)(name)[2]
    if not isinstance(name, int):
        raise TypeError(f"{kind} must be a string or an integer")
    if name < 0:
        raise ValueError(f"{kind} ID cannot be negative, got {name}")
    return name


def _copy_above_streams(descriptor: int) -> int:
    """The copy closes when a program starts."""
    copy = os.dup(descriptor)
    return copy if copy > 2 else _copy_above_streams(descriptor)


class Popen:
    def __init__(
        self,
        args: Any,
        bufsize: int | None = -1,
        executable: Any = None,
        stdin: Any = None,
        stdout: Any = None,
        stderr: Any = None,
        preexec_fn: Any = None,
        close_fds: bool = True,
        shell: bool = False,
        cwd: Any = None,
        env: Any = None,
        universal_newlines: bool | None = None,
        startupinfo: Any = None,
        creationflags: int = 0,
        restore_signals: bool = True,
        start_new_session: bool = False,
        pass_fds: Any = (),
        *,
        user: Any = None,
        group: Any = None,
        extra_groups: Any = None,
        encoding: Any = None,
        errors: Any = None,
        text: bool | None = None,
        umask: int = -1,
        pipesize: int = -1,
        process_group: int | None = None,
    ) -> None:
        if startupinfo is not None or creationflags:
            name = "creationflags" if startupinfo is None else "startupinfo"
            raise ValueError(f"{name} is only supported on Windows platforms")
        if not isinstance(bufsize, int) and bufsize is not None:
            raise TypeError("bufsize must be an integer")
        if None not in (text, universal_newlines) and bool(text) != bool(universal_newlines):
            raise SubprocessError(
                "Cannot disambiguate when both text and universal_newlines are supplied but "
                "different. Pass one or the other."
            )
        if isinstance(extra_groups, str):
            raise ValueError("Groups must be a list, not a string")
        if stdout == STDOUT:
            raise ValueError("STDOUT can only be used for stderr")
        if shell and isinstance(args, os.PathLike):
            raise TypeError("path-like args is not allowed when shell is true")
        self.args, self.encoding, self.errors = args, encoding, errors
        self.text_mode = self.universal_newlines = bool(
            text or universal_newlines or encoding or errors
        )
        self.returncode: Any = None
        self.stderr: Any
        # What `communicate` has still to send, and what it has received from each pipe.
        self._unsent: Any = None
        self._received: dict[Any, list[bytes]] = {}

        words = [args] if isinstance(args, (str, bytes, os.PathLike)) else list(args)
        words = [executable or "/bin/sh", "-c", *words] if shell else words
        program = words[0] if executable is None else executable
        arguments = [_word(word) for word in words]
        environment = _environment(_os.environment() if env is None else env)
        user = None if user is None else _account("User", user)
        group = None if group is None else _account("Group", group)
        groups = None if extra_groups is None else [_account("Group", it) for it in extra_groups]
        self.pipesize = pipesize
        self._childs_ends: list[int] = []
        buffering = -1 if bufsize is None else bufsize
        self.stdin, source = self._connect(stdin, 0, buffering)
        self.stdout, sink = self._connect(stdout, 1, buffering)
        self.stderr, complaints = (
            (None, 1 if sink is None else sink)
            if stderr == STDOUT
            else self._connect(stderr, 2, buffering)
        )

        def become_program() -> None:
            # Copies come first, since one stream's descriptor may be another's number.
            wanted = [(n, it) for n, it in enumerate((source, sink, complaints)) if it is not None]
            for number, descriptor in [(n, _copy_above_streams(it)) for n, it in wanted]:
                os.dup2(descriptor, number)
            for descriptor in pass_fds:
                os.set_inheritable(descriptor, True)
            if umask >= 0:
                os.umask(umask)
            if restore_signals:
                _signal.signal(_SIGPIPE, 0)
            if start_new_session:
                os.setsid()
            if process_group is not None:
                _os.setpgid(0, process_group)
            if cwd is not None:
                os.chdir(cwd)
            if groups is not None:
                os.setgroups(groups)
            if group is not None:
                os.setregid(group, group)
            if user is not None:
                os.setreuid(user, user)
            if preexec_fn is not None:
                preexec_fn()
            if close_fds or pass_fds:
                _close_on_start({0, 1, 2, *pass_fds}.__contains__)
            os.execvpe(program, arguments, environment)

        try:
            self._start(become_program)
        except BaseException as error:
            self._close_pipes()
            if isinstance(error, OSError) and error.errno:
                error.filename = program if cwd is None or os.path.isdir(cwd) else cwd
            raise
        finally:
            for descriptor in self._childs_ends:
                os.close(descriptor)

    def _start(self, become_program: Any) -> None:
        self.pid, error = _launch(become_program)
        if error is not None:
            self.returncode = 255
            if error:
                raise OSError(error, os.strerror(error))
            raise SubprocessError("Exception occurred in preexec_fn.")

    def _connect(self, request: Any, number: int, buffering: int) -> tuple[Any, Any]:
        """This process's stream, if it gets one, and the descriptor for the child."""
        if request is None:
            return None, None
        if request == DEVNULL:
            self._childs_ends.append(os.open(os.devnull, os.O_RDWR))
            return None, self._childs_ends[-1]
        if request != PIPE:
            return None, request if isinstance(request, int) else request.fileno()
        ours, childs = os.pipe()[:: 1 if number else -1]
        self._childs_ends.append(childs)
        if self.pipesize > 0:
            _os.fcntl(ours, _F_SETPIPE_SZ, self.pipesize)
        stream: Any = open(ours, "rb" if number else "wb", -1 if buffering == 1 else buffering)
        if self.text_mode:
            stream = io.TextIOWrapper(
                stream, self.encoding, self.errors, None, buffering == 1, True
            )
        return stream, childs

    __class_getitem__: Any = classmethod(GenericAlias)

    def __repr__(self) -> str:
        text = f"<{type(self).__name__}: returncode: {self.returncode} args: {self.args!r}>"
        return text if len(text) <= 80 else text[:76] + "...>"

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *failure: Any) -> None:
        try:
            self._close_pipes()
        finally:
            self.wait()

    def _close_pipes(self) -> None:
        for stream in self.stdout, self.stderr, self.stdin:
            if stream is not None:
                stream.close()

    def _reap(self, flags: int) -> Any:
        if self.returncode is None:
            try:
                pid, status = os.waitpid(self.pid, flags)
            except ChildProcessError:
                pid, status = self.pid, 0
            if pid:
                self.returncode = os.waitstatus_to_exitcode(status)
        return self.returncode

    def poll(self) -> int | None:
        return self._reap(os.WNOHANG)

    def wait(self, timeout: float | None = None) -> int:
        if timeout is None:
            return self._reap(0)
        deadline, pause = time.monotonic() + timeout, 0.0005
        while self.poll() is None:
            if (left := deadline - time.monotonic()) <= 0:
                raise TimeoutExpired(self.args, timeout)
            time.sleep(min(pause, left))
            pause = min(2 * pause, 0.05)
        return self.returncode

    def communicate(self, input: Any = None, timeout: float | None = None) -> tuple[Any, Any]:
        if self._unsent is None:
            if isinstance(input, str) and self.text_mode and self.stdin:
                input = input.encode(self.stdin.encoding, self.stdin.errors)
            self._unsent = bytearray(input or b"")
            self._received = {it: [] for it in (self.stdout, self.stderr) if it is not None}
        elif input:
            raise ValueError("Cannot send input after starting communication")
        deadline = None if timeout is None else time.monotonic() + timeout
        try:
            self._exchange(deadline)
            self.wait(None if deadline is None else deadline - time.monotonic())
        except TimeoutExpired:
            so_far = [
                b"".join(self._received.get(it, ())) or None for it in (self.stdout, self.stderr)
            ]
            raise TimeoutExpired(self.args, timeout, *so_far) from None
        return self._output(self.stdout), self._output(self.stderr)

    def _exchange(self, deadline: float | None) -> None:
        """Serves whichever pipe is ready, so that neither process waits on a full one."""
        if self.stdin and not self.stdin.closed:
            self._send(flush=True)
        if deadline is None and not self._unsent and len(self._received) == 1:
            # A lone pipe is read through its stream, which may hold data already.
            for stream, chunks in self._received.items():
                if not stream.closed:
                    rest = stream.read()
                    chunks.append(
                        rest.encode(stream.encoding, stream.errors) if self.text_mode else rest
                    )
                    stream.close()
        while True:
            readers = {it.fileno(): it for it in self._received if not it.closed}
            writers = [self.stdin.fileno()] if self.stdin and not self.stdin.closed else []
            if not readers and not writers:
                return
            left = None if deadline is None else deadline - time.monotonic()
            if left is not None and left <= 0:
                raise TimeoutExpired(self.args, left)
            for descriptor in _os.poll(
                list(readers), writers, -1 if left is None else int(left * 1000) + 1
            ):
                if descriptor in writers:
                    self._send(flush=False)
                elif chunk := os.read(descriptor, 1 << 16):
                    self._received[readers[descriptor]].append(chunk)
                else:
                    readers[descriptor].close()

    def _send(self, flush: bool) -> None:
        """A child may end without reading all of its input."""
        try:
            if flush:
                self.stdin.flush()
            else:
                del self._unsent[: os.write(self.stdin.fileno(), self._unsent[:_PIPE_BUF])]
        except BrokenPipeError:
            self._unsent.clear()
        try:
            if not self._unsent:
                self.stdin.close()
        except BrokenPipeError:
            pass

    def _output(self, stream: Any) -> Any:
        if stream is None:
            return None
        data = b"".join(self._received[stream])
        if not self.text_mode:
            return data
        return data.decode(stream.encoding, stream.errors).replace("\r\n", "\n").replace("\r", "\n")

    def send_signal(self, sig: int) -> None:
        if self.poll() is None:
            os.kill(self.pid, sig)

    def terminate(self) -> None:
        self.send_signal(_SIGTERM)

    def kill(self) -> None:
        self.send_signal(_SIGKILL)


def run(
    *popenargs: Any,
    input: Any = None,
    capture_output: bool = False,
    timeout: float | None = None,
    check: bool = False,
    **settings: Any,
) -> CompletedProcess:
    if input is not None:
        if settings.get("stdin") is not None:
            raise ValueError("stdin and input arguments may not both be used.")
        settings["stdin"] = PIPE
    if capture_output:
        if settings.get("stdout") is not None or settings.get("stderr") is not None:
            raise ValueError("stdout and stderr arguments may not be used with capture_output.")
        settings.update(stdout=PIPE, stderr=PIPE)
    with Popen(*popenargs, **settings) as process:
        try:
            stdout, stderr = process.communicate(input, timeout)
        except BaseException:
            process.kill()
            raise
    result = CompletedProcess(process.args, process.returncode, stdout, stderr)
    if check:
        result.check_returncode()
    return result


def call(*popenargs: Any, **settings: Any) -> int:
    return run(*popenargs, **settings).returncode


def check_call(*popenargs: Any, **settings: Any) -> int:
    return run(*popenargs, check=True, **settings).returncode


def check_output(*popenargs: Any, **settings: Any) -> Any:
    for name in "stdout", "check":
        if name in settings:
            raise ValueError(f"{name} argument not allowed, it will be overridden.")
    if settings.get("input", "") is None:
        is_text = any(map(settings.get, ("universal_newlines", "text", "encoding", "errors")))
        settings["input"] = "" if is_text else b""
    return run(*popenargs, stdout=PIPE, check=True, **settings).stdout


def getstatusoutput(cmd: str, *, encoding: Any = None, errors: Any = None) -> tuple[int, str]:
    done = run(
        cmd, shell=True, text=True, stdout=PIPE, stderr=STDOUT, encoding=encoding, errors=errors
    )
    return done.returncode, done.stdout.removesuffix("\n")


def getoutput(cmd: str, *, encoding: Any = None, errors: Any = None) -> str:
    return getstatusoutput(cmd, encoding=encoding, errors=errors)[1]
