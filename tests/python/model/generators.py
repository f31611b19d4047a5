"""Generators, delegation, coroutines and asynchronous generators."""


def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(type(error).__name__, error)


def echo():
    received = None
    try:
        while received != "stop":
            try:
                received = yield [received]
            except KeyError as error:
                received = repr(error)
    finally:
        print("echo ends")
    return "result"


def relay(source):
    yield (yield from source)


def stubborn():
    try:
        yield 1
    except GeneratorExit:
        yield 2


def polite():
    try:
        yield 1
    except GeneratorExit:
        return "closed"


def leaky():
    yield next(iter([]))


def selfish():
    yield next(itself)


class Manual:
    def __iter__(self):
        return self

    def __next__(self):
        return "next"

    def send(self, value):
        raise StopIteration(value)

    def throw(self, error):
        return "thrown " + repr(error)

    def close(self):
        print("manual closed")


def started(generator):
    next(generator)
    return generator


chain, itself, obstinate = relay(relay(echo())), selfish(), started(stubborn())
manual = started(relay(Manual()))
show(
    lambda: chain.send(1),
    lambda: next(chain),
    lambda: (chain.send(2), chain.gi_suspended, chain.gi_yieldfrom.__name__),
    lambda: chain.throw(KeyError("k")),
    lambda: chain.send("stop"),
    lambda: list(chain),
    lambda: next(chain),
    lambda: chain.throw(ValueError),
    lambda: chain.throw(1),
    lambda: started(relay(echo())).close(),
    lambda: started(relay(echo())).throw(OSError("passes")),
    lambda: started(relay([1, 2])).throw(OSError("no method")),
    lambda: started(relay([1, 2])).send(3),
    lambda: started(relay(Manual())).send("sent"),
    lambda: manual.throw(KeyError()),
    lambda: manual.throw(KeyError),
    lambda: manual.close(),
    lambda: started(echo()).send("stop"),
    lambda: echo().throw(KeyError("unstarted")),
    lambda: echo().close(),
    lambda: obstinate.close(),
    lambda: started(polite()).close(),
    lambda: list(leaky()),
    lambda: next(itself),
)


def nested(depth, catcher):
    if not depth:
        raise KeyError((yield "bottom"))
    try:
        yield depth
        return 1 + (yield from nested(depth - 1, catcher))
    except KeyError as error:
        if depth != catcher:
            raise
        return (yield from relay("ab")) or error.args[0]


def reenters(holder):
    yield holder[0].gi_running
    yield next(holder[0])


deep = nested(150, 70)
print(sum(next(deep) for _ in range(150)), next(deep), deep.send(1000), next(deep), next(deep))
holder = []
holder.append(relay(reenters(holder)))
outermost = relay(relay(holder[0]))
show(lambda: next(deep), lambda: (next(outermost), holder[0].gi_running), lambda: next(outermost))


def handling():
    try:
        raise KeyError("inner")
    except KeyError:
        yield
        yield fresh_context()
    yield fresh_context()


def fresh_context():
    try:
        raise ValueError
    except ValueError as error:
        return error.__context__


handler = started(handling())
print(fresh_context())
try:
    raise IndexError("outer")
except IndexError:
    print(list(handler), repr(fresh_context()))


class Pause:
    def __await__(self):
        return (yield "paused")


async def numbers():
    try:
        for number in range(3):
            await Pause()
            print("got", (yield number))
    finally:
        await Pause()
        print("numbers end")


class Resource:
    async def __aenter__(self):
        return await Pause()

    async def __aexit__(self, *details):
        print("released", details[0])


async def consume():
    async with Resource() as value:
        found = [number async for number in numbers()]
    source = numbers()
    print(await source.__anext__(), await source.asend("x"), await source.aclose())
    source = aiter(numbers())
    print([await anext(source, "none") for _ in range(4)])
    source = numbers()
    await anext(source)
    try:
        await source.athrow(KeyError("thrown"))
    except KeyError as error:
        print(repr(error))
    return value, found


async def await_on(value):
    await value


def drive(coroutine):
    pauses = 0
    try:
        while coroutine.send(pauses or None):
            pauses += 1
    except StopIteration as stop:
        return stop.value, pauses


task = consume()
show(lambda: iter(task), lambda: drive(task), lambda: drive(task), lambda: drive(await_on(1)))
