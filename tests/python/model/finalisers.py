"""`__del__` and abandoned generators, after a collection and at exit."""

import atexit
import gc

finalised, revived = [], []


class Counted:
    def __init__(self, number):
        self.data = [number]
        self.cycle = self

    def __del__(self):
        finalised.append(self.data[0])
        if self.data[0] % 10 == 0:
            revived.append(self)


def guarded(number):
    try:
        yield
    finally:
        finalised.append(-number)


def abandon():
    for number in range(1, 101):
        Counted(number)
        next(guarded(number))
        guarded(1000)


abandon()
gc.collect()
# A stale word on the stack may keep a few alive.
print(195 < len(finalised) <= 200, all(item.data[0] in finalised for item in revived))
revived.clear()
gc.collect()
print(len(finalised) == len(set(finalised)), -1000 in finalised, gc.isenabled())


class Last:
    def __del__(self):
        print("finalised at exit")


def unfinished():
    try:
        yield
    finally:
        print("closed at exit")


last, generator = Last(), unfinished()
next(generator)
atexit.register(print, "second", "callback")
atexit.register(lambda: print("first callback"))
atexit.unregister(atexit.register(gc.enable))
