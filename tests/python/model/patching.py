"""Changes to classes and instances while compiled code relies on them."""


class Base:
    rate = 1

    def __init__(self, value):
        self.value = value

    def get(self):
        return self.value * self.rate


def total(items, change):
    result = []
    for step in range(4):
        result.append(sum([item.get() + item.value for item in items]))
        if step == 1:
            change(items[0])
    print(result)


class Replaced(Base):
    pass


class Shadowed(Base):
    pass


class Described(Base):
    pass


class Hooked(Base):
    pass


class Exposed(Base):
    pass


class Moved(Base):
    pass


class Target:
    def get(self):
        return -self.value


total([Replaced(1), Replaced(2)], lambda _: setattr(Replaced, "get", lambda self: 100))
total([Shadowed(1), Shadowed(2)], lambda item: setattr(item, "get", lambda: 50))
total([Described(1), Described(2)], lambda _: setattr(Described, "value", property(lambda _: 9)))
total(
    [Hooked(1), Hooked(2)],
    lambda _: setattr(Hooked, "__getattribute__", lambda _, name: 7 if name == "value" else int),
)
total([Exposed(1), Exposed(2)], lambda item: vars(item).update(value=20))
total([Moved(1), Moved(2)], lambda item: setattr(item, "__class__", Target))
total([Base(1), Moved(2)], lambda _: setattr(Base, "rate", 3))
total([Base(1), Moved(2)], lambda _: setattr(Base, "get", Target.get))
del Replaced.get
print(Replaced(5).get())


class Marker:
    pass


class Marked:
    tag = Marker()

    def __init__(self):
        self.tag = "own"


marked = Marked()
print(marked.tag)
Marker.__get__ = lambda self, instance, owner: "descriptor"
print(marked.tag, Marked.tag)
Marker.__set__ = lambda self, instance, value: print("intercepted", value)
marked.tag = 1
print(marked.tag)


class Sized(Base):
    pass


class Derived(Sized):
    pass


derived = Derived(0)
print(bool(derived), derived == Derived(0))
Sized.__len__ = lambda self: self.value
Sized.__eq__ = lambda self, other: True
print(bool(derived), derived == Derived(0), derived != 1)
del Sized.__len__
print(bool(derived))


def family(offset):
    class Member(Base):
        def get(self):
            return super().get() + offset

    return Member


print([family(offset)(1).get() for offset in range(3)])
