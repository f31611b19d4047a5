def echo():
    received = [(yield 1), (yield 2)]
    received.append(f"{(yield 3)}{(yield)}")
    try:
        yield received
    except KeyError as error:
        yield f"caught {error}"
    finally:
        print("cleaned", end=" ")
    return "result"


def delegate():
    print((yield from echo()), end=" ")
    yield from range(2)


for make in echo, delegate:
    generator = make()
    print([generator.send(sent) for sent in (None, "a", "b", "c", "d")], generator.throw(KeyError(1)))
    print(list(generator), list(generator))

generator = delegate()
[next(generator) for _ in range(5)]
generator.close()
print(list((lambda: (yield 5))()))


def never():
    return
    yield


def resumed_in_handlers():
    for index, letter in enumerate("ab"):
        try:
            raise ValueError(letter)
        except ValueError:
            yield index
            try:
                raise
            except ValueError as error:
                yield error
        finally:
            yield "finally"


print(list(never()), list(resumed_in_handlers()))


class Pause:
    def __init__(self, label):
        self.label = label

    def __await__(self):
        return (yield self.label)


class Session:
    async def __aenter__(self):
        return await Pause("enter")

    async def __aexit__(self, kind, error, traceback):
        await Pause(f"exit {error!r}")
        return True


async def ticks(count):
    for tick in range(count):
        await Pause(f"tick {tick}")
        yield tick


async def double(number):
    return number * 2


async def main():
    async with Session() as first, Session():
        raise ValueError(first)
    async for tick in ticks(1):
        print("body", tick)
    else:
        print("exhausted")
    async for tick in ticks(5):
        if tick:
            break
    lazy = (await double(tick) async for tick in ticks(2))
    results = [item async for item in lazy], {n: [await double(n) for _ in "x"] for n in (1, 2)}
    async with Session():
        return results


def run(coroutine):
    sent = None
    try:
        while True:
            sent = coroutine.send(sent).upper()
            print(sent, end="; ")
    except StopIteration as stop:
        print(stop.value)


run(main())
