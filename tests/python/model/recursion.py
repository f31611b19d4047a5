"""Runaway recursion is an exception, by every route."""

import sys


def overflows(action):
    try:
        action()
    except RecursionError:
        return True


def forever():
    return forever() + 1


def delegating():
    yield from delegating()


class Loop:
    def __repr__(self):
        return repr(self)

    def __getattr__(self, name):
        return self.other


class Caller:
    pass


Caller.__call__ = Caller()
first, second = [], []
first.append(first)
second.append(second)
print(overflows(forever), overflows(lambda: next(delegating())), overflows(Caller()))
print(overflows(lambda: repr(Loop())), overflows(lambda: Loop().x))
print(overflows(lambda: first == second))


def depth(count):
    return depth(count - 1) + 1 if count else 0


sys.setrecursionlimit(200_000)
print(depth(150_000), sys.getrecursionlimit())
