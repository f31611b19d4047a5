import os
import shlex
import subprocess
from pathlib import Path
from subprocess import DEVNULL, PIPE, STDOUT, Popen, run

print("before the child")
print(run(["echo", "from", Path("the child")]))
print(run("cat; echo oops >&2; exit 3", shell=True, input="a\r\nb", capture_output=True, text=True))
print(run(["sh", "-c", "echo $A$HOME; pwd; umask; echo e >&2"], env={"A": "1"}, cwd="/", stdout=PIPE, stderr=STDOUT, umask=0o27).stdout)
os.environ["INHERITED"] = "yes"
print(subprocess.check_output(["printenv", "INHERITED"]), subprocess.call("true"), subprocess.getstatusoutput("echo x; exit 2"))
print(run(["name", "-c", "echo $0"], executable="sh", stdout=PIPE, stdin=DEVNULL, encoding="ascii").stdout)

large = b"0123456789" * 30_000
both = run("tee /dev/stderr", shell=True, input=large, capture_output=True)
print(both.stdout == both.stderr == large, run("true", input=large).returncode)

with open("log", "w") as log:
    print("first", file=log, flush=True)
    subprocess.check_call(["echo", "second"], stdout=log)
with Popen(["sort", "-r", "log"], stdout=PIPE) as first, Popen(["tr", "a-z", "A-Z"], stdin=first.stdout, stdout=PIPE, text=True) as second:
    print(list(second.stdout))
print(first.returncode, second.poll(), second)
with Popen("cat", stdin=PIPE, stdout=PIPE, text=True, bufsize=1) as echo:
    echo.stdin.write("ping\n")
    print(repr(echo.stdout.readline()), echo.poll(), echo.communicate("rest"))

reader, writer = os.pipe()
os.set_inheritable(writer, True)
probe = ["test", "-e", f"/dev/fd/{writer}"]
print([run(probe, **it).returncode for it in ({}, {"pass_fds": [writer]}, {"close_fds": False})])
print(run("yes | head -1", shell=True, capture_output=True), run("true", preexec_fn=os.setsid).returncode)

sleeper = Popen(["sleep", "1000"], stdout=PIPE, start_new_session=True)
print(os.getpgid(sleeper.pid) == sleeper.pid)
for mistake in [
    lambda: sleeper.wait(0.01), lambda: sleeper.communicate(timeout=0.01), lambda: run(["sleep", "1000"], timeout=0.01),
    lambda: run("false", check=True), lambda: subprocess.check_output("kill $$", shell=True), lambda: run("no-such-program"),
    lambda: run("./log"), lambda: run("true", cwd="absent"), lambda: run("true", input=b"", stdin=PIPE), lambda: run(["echo", 1]),
    lambda: run(["echo", "\0"]), lambda: shlex.split("'open"),
]:
    try:
        mistake()
    except (subprocess.SubprocessError, OSError, ValueError, TypeError) as error:
        print(type(error).__name__, error)
sleeper.terminate()
print(sleeper.communicate(), sleeper.wait())

line = """a\\ b "c \\"d\\" \\e" 'f\\'g '' # h"""
print(shlex.split(line), shlex.split(line, comments=True), shlex.split("a 'b c'd", posix=False), shlex.join(["a", "", "it's", "é"]))
