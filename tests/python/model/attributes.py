"""Descriptors, attribute hooks and the dictionaries of instances."""


def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(type(error).__name__, error)


class Data:
    def __get__(self, instance, owner):
        return "data", instance is None, owner.__name__

    def __set__(self, instance, value):
        print("set", value)


class NonData:
    def __get__(self, instance, owner):
        instance.lazy = "cached"
        return "computed"


class SetOnly:
    def __set__(self, instance, value):
        instance.__dict__["checked"] = value * 2


class Holder:
    data, lazy, checked = Data(), NonData(), SetOnly()

    @property
    def size(self):
        "How large."
        return self._size

    @size.setter
    def size(self, value):
        self._size = value

    @size.deleter
    def size(self):
        del self._size

    @property
    def fixed(self):
        return 1

    @staticmethod
    def plain(value):
        return value

    def method(self):
        return "method"


holder = Holder()
holder.data = holder.checked = holder.size = 4
holder.__dict__["data"] = "hidden"
print(holder.data, Holder.data, holder.lazy, holder.lazy, holder.checked, holder.size, vars(holder))
del holder.size
print(Holder.size.__doc__, Holder.size.__name__, Holder.fixed.fset, holder.plain(1), Holder.plain(2))
print(holder.method == holder.method, holder.method.__self__ is holder, holder.method.__name__)
print(Holder.__dict__["plain"].__func__(3), Holder.method.__get__(holder)(), holder.method.__doc__)
show(
    lambda: holder.size,
    lambda: setattr(holder, "fixed", 2),
    lambda: delattr(holder, "fixed"),
    lambda: delattr(holder, "data"),
    lambda: delattr(holder, "absent"),
    lambda: getattr(holder, 1),
    lambda: getattr(holder, "ab" + "sent", "default"),
    lambda: setattr([], "x", 1),
    lambda: setattr([], "append", 1),
    lambda: setattr(1, "real", 1),
    lambda: None.x,
)


class Fallback:
    def __getattr__(self, name):
        if name == "never":
            raise AttributeError("no " + name)
        return name

    @property
    def broken(self):
        raise AttributeError


class Watched:
    def __getattribute__(self, name):
        print("get", name)
        return object.__getattribute__(self, name)

    def __setattr__(self, name, value):
        super().__setattr__(name, [value])

    def __delattr__(self, name):
        print("delete", name)
        object.__delattr__(self, name)

    def __len__(self):
        return 3


watched = Watched()
watched.x = 1
print(watched.x, len(watched), watched.__len__(), Fallback().anything, Fallback().broken)
del watched.x
print(hasattr(watched, "x"), hasattr(Fallback(), "never"))
show(lambda: len(Fallback()))
try:
    holder.nothing
except AttributeError as error:
    print(error.name, error.obj is holder)


class Bag:
    pass


for names in ["abc", "cab", "ba", "abcdefghijklmnopqrstuvwxyzABCDEFGH", "zab"]:
    bag = Bag()
    for position, name in enumerate(names):
        setattr(bag, name, position)
    del bag.a
    bag.a = -1
    print("".join(vars(bag)), sum(getattr(bag, name) for name in names))
shared = bag.__dict__ = {"one": 1}
bag.two = 2
shared["three"] = 3
print(shared, bag.three, bag.__dict__ is shared, hasattr(bag, "z"))
show(lambda: setattr(bag, "__dict__", 1), lambda: setattr(bag, "__class__", int))


class Pretender:
    __class__ = Bag


print(isinstance(Pretender(), Bag), type(Pretender()).__name__)
