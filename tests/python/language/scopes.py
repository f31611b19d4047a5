value = "global"


def attempt(function):
    try:
        print(function())
    except NameError as error:
        print(type(error).__name__, error)


def counter():
    count = 0

    def middle():
        def bump(by=1):
            nonlocal count
            count += by
            return count

        return bump

    return middle(), lambda: count


bump, peek = counter()
print(bump(), bump(5), peek(), bump.__qualname__, peek.__qualname__)


def class_levels():
    value = other = "enclosing"

    class Body:
        before = value
        value = "class"
        after, outer = value, other
        seen = [value for _ in range(1)]
        first = [item for item in value[:2]]

        def method(self):
            return value

        del value

    return Body.before, Body.after, Body.outer, Body.seen, Body.first, Body().method()


def comprehensions():
    x = "kept"
    late = [lambda: x for x in range(3)]
    rounds = [[lambda: (x, y) for y in range(x)] for x in range(1, 3)]
    total = 0
    sums = [total := total + n for n in range(4)]
    lazy = ((seen := n) for n in "ab")
    next(lazy)
    return x, [f() for f in late], [f() for row in rounds for f in row], sums, total, seen


def deleted_in_loop():
    name = 1
    for _ in range(2):
        print(name)
        del name


def bound_on_one_path(flag=False):
    if flag:
        name = 1
    return name


def bound_in_try():
    try:
        int("x")
        name = 1
    except ValueError as error:
        pass
    try:
        return name
    except UnboundLocalError:
        return error


def empty_loop():
    for name in ():
        pass
    return name


def free_too_early():
    attempt(lambda: name)
    name = 1
    attempt(lambda: name)
    del name
    return name


def annotated_only():
    value: str
    return value


def rebind_globals():
    global created, len, hoisted

    def hoisted():
        def nested():
            return created

        return nested()

    created = len("abc")
    len = lambda _: "shadowed"
    result = hoisted(), hoisted.__qualname__, len("")
    del created, len
    print(result, len("ab"))
    return created


def snapshot(a, b=2):
    c = 3
    if not a:
        unbound = 0
    return locals(), dir(), sorted(vars())


for case in (class_levels, comprehensions, deleted_in_loop, bound_on_one_path, bound_in_try,
             empty_loop, free_too_early, annotated_only, rebind_globals, lambda: snapshot(1)):
    attempt(case)

squares = [last := n * n for n in range(4)]
print(last, "n" in globals(), globals()["value"], __name__, __doc__, __debug__)


class _Private:
    __hidden = 1

    def __method(self, __argument=2, *, __keyword=3):
        self.__field = __argument + __keyword
        return lambda: (self.__field, self.__hidden, __class__.__name__)

    def call(self):
        return self.__method(_Private__keyword=10)(), self.__method.__name__

    class __Inner:
        __deep = __dunder__ = 4


print(_Private().call(), [name for name in vars(_Private) if "Private" in name])
print(_Private._Private__Inner._Inner__deep, _Private._Private__Inner.__qualname__)
