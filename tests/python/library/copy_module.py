import copy
import dataclasses
from collections import OrderedDict, defaultdict, deque


def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(type(error).__name__, error)


class Node:
    def __init__(self, value):
        self.value = value
        self.itself = self


class Slotted:
    __slots__ = ("first", "unset")


class Stack(list):
    pass


class Label(str):
    pass


class Stateful:
    def __getstate__(self):
        return [1]

    def __setstate__(self, state):
        self.restored = state


class Reduced:
    def __init__(self, value):
        self.value = value

    def __reduce__(self):
        return Reduced, (self.value + 1,)

    def __replace__(self, **changes):
        return changes


class Custom:
    def __copy__(self):
        return "shallow"

    def __deepcopy__(self, memo):
        return "deep"


shared = [1]
slotted, stack = Slotted(), Stack([shared])
slotted.first = stack.note = shared
for copier in (copy.copy, copy.deepcopy):
    node = copier(Node(shared))
    print(node.value is shared, node.itself is node, copier(slotted).first is shared)
    print(copier(stack), type(copier(stack)), copier(stack).note is shared, type(copier(Label("a"))))
    print(vars(copier(Stateful())), copier(Reduced(1)).value, copier(Custom()), copier(Node) is Node)
    for value in [{"a": shared}, {1}, frozenset([1]), (shared,), bytearray(b"a"), slice(1), len]:
        print(copier(value), copier(value) is value, end=" ")
    for value in [deque([shared], 3), OrderedDict(a=shared), defaultdict(list, a=shared), OSError(2, "a")]:
        print(repr(copier(value)), end=" ")
    print()
loop = [shared, shared, (1, "a")]
loop.append((loop,))
deep = copy.deepcopy(loop)
print(deep, deep[0] is deep[1], deep[0] is shared, deep[2] is loop[2], deep[3][0] is deep)
show(lambda: copy.copy(x for x in ""), lambda: copy.replace(Reduced(1), a=2), lambda: copy.replace(1))


class Ordinary:
    __reduce__ = object.__reduce__

    def __init__(self):
        self.items = [1]


make, arguments, state = Ordinary().__reduce_ex__(2)[:3]
print(type(make(*arguments)).__name__, state, copy.deepcopy(Ordinary()).items)


@dataclasses.dataclass(frozen=True, slots=True)
class Sealed:
    items: list


print(copy.copy(Sealed([1])), copy.deepcopy(Sealed([[2]])))
