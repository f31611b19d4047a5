# Lustre and Heptagon nodes as Python classes. The expected output is worked out by hand.
import copy

import lights
import plant
from plant import total


def fails(action, *arguments):
    try:
        action(*arguments)
    except Exception as error:
        print(type(error).__name__, str(error).rpartition("/")[2])


def instances():
    first, second = total(), total()
    print([first.step(n) for n in range(5)], second.step(7))
    twin, deep = copy.copy(first), copy.deepcopy(first)
    first.reset()
    print(first.step(1), twin.step(1), deep.step(step=2), first.step(2**31 - 1))
    node = plant.both()
    print(node.step(2, True), node.step(True, on=False))
    counter = plant.range()
    print(counter.step(), counter.step())


def values():
    print(plant.GAIN, plant.ORIGIN, plant.WEIGHTS, len(plant.ZEROS), plant.USUAL, plant.side)
    node = plant.track()
    print(node.step(plant.point(1.0, 2.0), plant.Left))
    print(node.step([3, 4.5], "Right"))
    print(lights.limit, lights.third().step(x_prime=1), lights.third().step(float("-inf")))
    print(lights.third().step(float("nan")), plant.level().step(lambda_=3))
    signal = lights.signal()
    print([signal.step(go) for go in (False, False, True, False, False)])
    sampled = lights.sampled()
    print(sampled.step(True, 2), sampled.step(False, None), sampled.step(True, 3))


def names():
    print(lights.spot._fields, lights.spot_._fields, lights.twice_._fields)
    print(lights.twice().step(lights.spot(1), (2, 3), lambda__=10, lambda_=4))
    print(lights.third().step(3.4028235e38))

    class Labelled(total):
        pass

    node = Labelled()
    node.label = "kept"
    print(copy.copy(node).label)


def refusals():
    node = plant.both()
    for arguments in [(1.0, True), ("1", True), (2**31, True), (-(2**80), True), (1, 1), (1,)]:
        fails(node.step, *arguments)
    print("untouched", node.step(-(2**31), True))
    fails(lights.third().step, 1e39)
    fails(lights.third().step, 10**400)
    fails(lights.third().step, None)
    fails(plant.level().step, 10.5)
    fails(plant.level().step, float("nan"))
    for point, side in [((1, 2), "Up"), ((1, 2), 0), ((1,), "Left"), (3, "Left"), ((1, ""), "Left")]:
        fails(plant.track().step, point, side)
    fails(lights.sampled().step, True, None)
    fails(lights.label)
    node._memory = bytearray(1)
    fails(node.step, 1, True)


def faults():
    node = plant.pick()
    print(node.step(19, range(1, 21)), node.step(1, bytes([2] * 20)))
    for index, items in [(20, [1] * 20), (-1, [1] * 20), (7, [1] * 20), (0, [0] * 20), (0, [0.5] * 20)]:
        fails(node.step, index, items)
    node.reset()
    print(node.step(0, [5] * 20), plant.ratio().step(-7, 2))


instances()
values()
names()
refusals()
faults()
print("before the node")
lights.shout().step(3)
print("after it")
