import gc
import weakref


def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(type(error).__name__, error)


class Thing:
    def __init__(self, name):
        self.name = name

    def method(self):
        return self.name

    def __len__(self):
        return 3

    def __add__(self, other):
        return "added"


kept = Thing("kept")
reference, proxy = weakref.ref(kept), weakref.proxy(kept)
proxy.extra = 1
print(reference() is kept, reference is weakref.ref(kept), hash(reference) == hash(kept))
print(proxy.name, kept.extra, len(proxy), proxy + 1, proxy == kept, isinstance(proxy, Thing))
print(weakref.WeakMethod(kept.method)()(), reference == weakref.ref(kept, print), reference.__callback__)
values, keys = weakref.WeakValueDictionary(kept=kept), weakref.WeakKeyDictionary({kept: 0})
members, heard, references, proxies = weakref.WeakSet([kept]), [], [], []


def fill():
    for number in range(100):
        thing = Thing(number)
        thing.cycle = values[number] = thing
        keys[thing] = number
        members.add(thing)
        references.append(weakref.ref(thing, heard.append))
        proxies.append(weakref.proxy(thing))
        weakref.finalize(thing, heard.append, None)


fill()
gc.collect()
# A stale word on the stack may keep a few alive.
dead = [number for number in range(100) if references[number]() is None]
print(len(dead) > 95, len(heard) == 2 * len(dead), len(values) + len(dead), len(keys) + len(dead))
print(len(members) + len(dead), kept in members, keys[kept], values["kept"].name, values.get(dead[0]))
finalizer = weakref.finalize(kept, print, "called", end="!\n")
print(finalizer.alive, finalizer.peek()[2:], finalizer(), finalizer(), finalizer.alive)
weakref.finalize(kept, print, "at exit")
show(
    lambda: proxies[dead[0]].name,
    lambda: hash(references[dead[0]]),
    lambda: values[dead[0]],
    lambda: weakref.ref(1),
    lambda: weakref.ref([]),
    lambda: weakref.ref(type("Slotted", (), {"__slots__": ()})()),
    lambda: weakref.ref(Thing)() is Thing,
    lambda: 1 in keys,
)
