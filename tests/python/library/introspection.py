import __future__
import importlib
import importlib.util
import inspect
import keyword
import types
from functools import partial, wraps


def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__, error)


def every(a, b: int = 2, /, c="x", *rest: str, d, e: list[int] = None, **more) -> bool:
    """Summary.

    Details.
    """


class Thing:
    def __init__(self, size, colour="red"): ...

    def __call__(self, times=1):
        yield


@wraps(every)
async def wrapper(*arguments): ...


for function in every, wrapper, Thing, Thing(1), Thing.__call__, partial(every, 1, 2, c=3, d=4):
    print(inspect.signature(function))
signature = inspect.signature(every)
print([(it.name, it.kind.description, it.default is it.empty) for it in signature.parameters.values()])
bound = signature.bind(1, 2, 3, 4, d=5, z=6)
print(bound, bound.args, bound.kwargs, signature.replace(parameters=[]), signature.parameters["b"])
bound = signature.bind_partial(1)
bound.apply_defaults()
print(bound.arguments, inspect.getfullargspec(Thing.__init__).defaults, repr(inspect.getdoc(every)))
for action in (
    signature.bind,
    lambda: signature.bind(1),
    lambda: signature.bind(1, 2, 3, c=3),
    lambda: inspect.signature(Thing).bind(1, 2, 3),
    lambda: inspect.signature(Thing).bind(1, other=2),
    lambda: inspect.signature(1),
    lambda: inspect.Signature(list(signature.parameters.values())[::-1]),
):
    attempt(action)
tests = inspect.isfunction, inspect.ismethod, inspect.isclass, inspect.isbuiltin, inspect.ismodule
tests += inspect.isgenerator, inspect.isgeneratorfunction, inspect.iscoroutinefunction
for subject in every, wrapper, Thing, Thing(1).__call__, Thing(1)(), len, types:
    print([int(test(subject)) for test in tests])
print([name for name, _ in inspect.getmembers(Thing, inspect.isfunction)])

space = types.SimpleNamespace({"b": 1}, a=2)
space.own = space
print(space, space == types.SimpleNamespace(), types.MethodType(lambda self: self, 1)())
print(types.NoneType, types.GeneratorType, types.MappingProxyType({1: 2})[1], types.ModuleType("m"))
print(types.new_class("Made", (list[int],), {}, lambda body: body.update(x=1)).__mro__[1])
print(keyword.iskeyword("def"), keyword.issoftkeyword("match"), len(keyword.kwlist))
print(__future__.annotations, __future__.all_feature_names[-3:])

print(importlib.import_module("math").floor(1.5), __import__("importlib.util").__name__)
print(importlib.import_module(".util", "importlib") is importlib.util, importlib.util.find_spec("nil"))
attempt(lambda: importlib.import_module("no_such_module"))

variables = globals()
variables["made_up"] = 1
variables.update(space=2)
later = 3
print(made_up, space, variables["later"], variables.pop("later"), "later" in variables)
print("%(space)s" % variables, "{made_up}".format(**variables), vars(keyword).get("softkwlist"))
