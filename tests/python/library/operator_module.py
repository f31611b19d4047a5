import operator as op
from operator import attrgetter, itemgetter, methodcaller


def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(type(error).__name__, error)


binary = [op.add, op.sub, op.mul, op.truediv, op.floordiv, op.mod, op.pow, op.lshift, op.rshift]
binary += [op.and_, op.or_, op.xor, op.eq, op.ne, op.lt, op.le, op.gt, op.ge, op.is_, op.is_not]
binary += [op.iadd, op.isub, op.imul, op.itruediv, op.ifloordiv, op.imod, op.ipow, op.ilshift]
binary += [op.irshift, op.iand, op.ior, op.ixor]
print([(function.__name__, function(13, 3)) for function in binary])
unary = [op.abs, op.neg, op.pos, op.inv, op.invert, op.index, op.not_, op.truth, op.is_none]
print([function(-5) for function in unary], op.is_not_none(0), op.call(sorted, "ba", reverse=True))
items = [1, 2, 1]
print(op.iconcat(items, [3]) is items, op.setitem(items, 1, 5), op.delitem(items, 3), items)
print(op.concat("a", "b"), op.contains(items, 5), op.countOf(items, 1), op.indexOf(items, 5))


class Point:
    combine = op.add

    def __init__(self, x):
        self.x = x

    def __length_hint__(self):
        return self.x

    def scaled(self, factor, offset=0):
        return self.x * factor + offset


point = Point(Point(3))
print(point.combine(1, 2), op.length_hint(items), op.length_hint(point.x), op.length_hint(1, 7))
print(attrgetter("x.x")(point), attrgetter("x", "x.real")(point.x), itemgetter(2, 0)("abc"))
print(methodcaller("scaled", 2, offset=1)(point.x), sorted(["ab", "ba"], key=itemgetter(-1)))
print(attrgetter("a.b", "c"), itemgetter(slice(1)), methodcaller("m", 1, k=2))
show(
    lambda: op.add(1),
    lambda: op.matmul(1, 2),
    lambda: op.imatmul(1, 2),
    lambda: op.concat(1, 2),
    lambda: op.getitem(items, 9),
    lambda: op.indexOf(items, 9),
    lambda: op.index(1.5),
    lambda: op.length_hint(Point(-1)),
    lambda: op.length_hint(point),
    lambda: attrgetter(1),
    lambda: attrgetter("y")(point),
    lambda: itemgetter(),
    lambda: itemgetter(0)(),
    lambda: methodcaller(1),
    lambda: methodcaller(),
)
