import contextlib
import io
import sys
from contextlib import ExitStack, contextmanager, suppress


def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(type(error).__name__, error)


@contextmanager
def step(name, swallows=(), raises=None):
    print("enter", name)
    try:
        yield name
    except swallows as error:
        print(name, "swallows", repr(error))
    finally:
        print("leave", name)
        if raises:
            raise raises


def run(manager, error=None):
    with manager as value:
        if error:
            raise error
        return value


def stacked(*managers):
    stack = ExitStack()
    stack.callback(print, "callback", end="!\n")
    for manager in managers:
        stack.enter_context(manager)
    return stack.pop_all()


@step("decorator")
def decorated(value):
    return value


class Closable:
    def close(self):
        print("closed")

    async def aclose(self):
        print("closed later")


class Custom(contextlib.AbstractContextManager):
    def __exit__(self, *details):
        return True


show(
    lambda: run(step("a")),
    lambda: run(step("b", KeyError), KeyError(1)),
    lambda: run(step("c"), StopIteration(2)),
    lambda: run(step("d", raises=OSError("replaced")), KeyError(1)),
    lambda: run(contextmanager(lambda: (x for x in ""))()),
    lambda: run(contextmanager(lambda: (x for x in "ab"))()),
    lambda: (decorated(1), decorated(2), decorated.__name__),
    lambda: run(suppress(LookupError), KeyError()),
    lambda: run(suppress(KeyError), ExceptionGroup("g", [KeyError(), OSError()])),
    lambda: run(contextlib.nullcontext(5)),
    lambda: run(contextlib.closing(Closable()), KeyError(3)),
    lambda: run(stacked(step("x", OSError), step("y", raises=OSError())), KeyError()),
    lambda: stacked(step("z")).close(),
    lambda: stacked(1),
    lambda: (run(Custom(), KeyError()), isinstance(suppress(), contextlib.AbstractContextManager)),
)
try:
    run(stacked(step("p", raises=OSError(1)), step("q", raises=OSError(2))), KeyError(3))
except OSError as error:
    print(repr(error), repr(error.__context__), repr(error.__context__.__context__))
with contextlib.redirect_stdout(io.StringIO()) as output, contextlib.redirect_stderr(output):
    print("one")
    print("two", file=sys.stderr)
print(repr(output.getvalue()))


@contextlib.asynccontextmanager
async def resource():
    try:
        yield "resource"
    except KeyError:
        print("handled")


async def main():
    async with contextlib.AsyncExitStack() as stack:
        stack.enter_context(step("sync"))
        stack.push_async_callback(Closable().aclose)
        print(await stack.enter_async_context(resource()))
        async with contextlib.aclosing(Closable()):
            raise KeyError
    return "done"


show(lambda: main().send(None))
