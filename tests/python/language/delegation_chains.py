"""Chains of `yield from` and `await`, stepped from the top, the middle and from inside."""

import sys


def nest(depth, made):
    if depth == 0:
        sent = yield "first"
        sent = yield ("got", sent)
        yield from [1, 2]
        yield "last"
        return 0
    inner = nest(depth - 1, made)
    made.append(inner)
    result = yield from inner
    yield ("after", depth, result)
    return depth


for middle in range(4):
    made = []
    top = nest(4, made)
    print(next(top), top.send("a"), next(made[middle]), next(top), next(made[middle]))
    print([it.gi_running for it in made], [it.gi_suspended for it in made], list(top))

made = []
top = nest(3, made)
print(next(top), next(top), list(made[1]), list(top))


def meddle(made):
    yield "start"
    yield "linked"
    print([it.gi_running for it in made])
    for other in made:
        try:
            next(other)
        except ValueError as error:
            print(error)
    yield "end"


def wrap(inner):
    return (yield from inner)


made = []
made.append(meddle(made))
for _ in range(3):
    made.append(wrap(made[-1]))
print(list(made[-1]))

# Two parents share a chain, and a new parent takes over a whole one.
shared = wrap(wrap(it for it in range(12)))
one, other = wrap(shared), wrap(wrap(shared))
print([next(it) for it in (one, other, one, one, other, other, shared, one)])
print(list(wrap(wrap(other))), list(one))


def guard(name, inner):
    try:
        yield from inner
    except KeyError as error:
        print(name, "caught", error)
        yield from report()
    finally:
        print(name, "ends")


def report():
    for _ in range(2):
        yield from wrap(repr(sys.exception()) for _ in range(2))


top = wrap(guard("outer", wrap(guard("inner", wrap(it for it in range(9))))))
print(next(top), next(top), next(top), top.throw(KeyError(1)), next(top), next(top))
print(sys.exception(), top.throw(KeyError(2)), next(top))
top.close()


def fail():
    yield 1
    yield 2
    raise StopIteration


try:
    print(list(wrap(wrap(fail()))))
except RuntimeError as error:
    print(error, type(error.__cause__).__name__)


def callers():
    for _ in range(3):
        frame, names = sys._getframe(), []
        while frame:
            names.append(frame.f_code.co_name)
            frame = frame.f_back
        yield names


for names in wrap(guard("framed", wrap(callers()))):
    print(names)


def endless():
    yield 0
    yield from endless()


try:
    print(sum(endless()))
except RecursionError:
    print("too deep")


class Pause:
    def __await__(self):
        return (yield "pause")


async def total(depth):
    if depth == 0:
        return await Pause()
    return await total(depth - 1) + await total(depth - 1)


task, count = total(4), 0
task.send(None)
try:
    while True:
        count += 1
        task.send(count if count != 9 else 0.5)
except StopIteration as stop:
    print(count, stop.value)


def echo():
    value = 0
    while value != "stop":
        value = yield value
    return "done"


listener = echo()
try:
    listener.send(1)
except TypeError as error:
    print(error)
print(next(listener), [listener.send(it) for it in range(3)], next(listener, "none"))
for action in (lambda: listener.send("stop"), lambda: next(listener)):
    try:
        action()
    except StopIteration as stop:
        print("stopped", stop.value)
