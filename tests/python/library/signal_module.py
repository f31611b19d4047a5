import signal


def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(type(error).__name__, error)


heard = []
print(signal.signal(signal.SIGUSR1, lambda number, frame: heard.append(number)), signal.SIGINT.name)
signal.raise_signal(signal.SIGUSR1)
signal.signal(signal.SIGALRM, signal.getsignal(signal.SIGUSR1))
signal.setitimer(signal.ITIMER_REAL, 0.01)
while len(heard) < 2:
    pass
print(heard, signal.Signals(heard[0]).name, signal.alarm(0), signal.strsignal(signal.SIGTERM))
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    signal.raise_signal(signal.SIGINT)
except KeyboardInterrupt:
    print("interrupted")
show(
    lambda: signal.signal(0, signal.SIG_IGN),
    lambda: signal.signal(signal.SIGKILL, signal.SIG_IGN),
    lambda: signal.signal(signal.SIGTERM, "a"),
    lambda: signal.getsignal(signal.SIGPIPE),
)
