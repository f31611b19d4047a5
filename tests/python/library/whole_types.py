"""The rest of the documented interfaces of the modules for classes, types and introspection."""

import __future__
import abc, collections.abc, contextlib, copy, dataclasses, enum, functools, gc, inspect, io
import operator, traceback, types, typing, warnings, weakref
from typing import *

from showing import show

T, P, Ts = TypeVar("T"), ParamSpec("P"), TypeVarTuple("Ts")
Pair = tuple[T, T]


class Row(Generic[T, *Ts]):
    pass


class Movie(TypedDict, total=False):
    name: Required[ReadOnly[str]]
    year: NotRequired["int"]


type Table[K: (int, str), V: "Row" = int] = dict[K, list[V]]
Tree = Union[int, List["Tree"]]


def first[A: int, *B](items: Tree, /, *rest: *B, key: Literal["A"] = "A") -> A: ...
@overload
def twice(value: int) -> int: ...
@overload
def twice(value: str) -> str: ...
def twice(value): ...
@no_type_check
def loose(value: "not a type"): ...


print(Pair[int], Pair.__parameters__, (T | None)[str], dict[str, Pair][bytes], [*tuple[int, ...]])
print(Row[int, str, bytes], Row[int]().__orig_class__, Callable[Concatenate[int, P], T][[str], bool])
print(Table[int], Table.__value__, [(it.__bound__, it.__constraints__, it.__default__) for it in Table.__type_params__])
print(first.__type_params__, get_type_hints(first), get_type_hints(loose), get_type_hints(Movie), Movie.__readonly_keys__)
print(len(get_overloads(twice)), clear_overloads(), get_overloads(twice), P.args == P.args, P.has_default())
print(AbstractSet[int], AnyStr, AsyncContextManager[int], AsyncGenerator[int], AsyncIterable, AsyncIterator)
print(Awaitable, BinaryIO, Container, ContextManager[T], Coroutine, DefaultDict, Deque, FrozenSet, IO[str])
print(ItemsView, LiteralString, MappingView, Match[str], Never, NoDefault, Self, TextIO, Type[int], TypeAlias)
print(TypeGuard[int], TypeIs[int], Unpack[Ts], ParamSpecArgs(P), ParamSpecKwargs(P), TypeAliasType("N", int))
print(ForwardRef("list[int]").evaluate(), evaluate_forward_ref(ForwardRef("List['int']"), globals={"List": List}))
protocols = SupportsBytes, SupportsComplex, SupportsFloat, SupportsIndex, SupportsRound, Sized, Mapping
print([[isinstance(it, kind) for kind in protocols] for it in (1, 1j, b"")], is_protocol(SupportsFloat))
print(dataclass_transform(order_default=True, x=1)(twice).__dataclass_transform__, override(twice).__override__)
print(assert_type(1, int), {collections.abc.Callable[[int], str]}, ExceptionGroup[OSError], copy.deepcopy(T) is T)
show(lambda: list[int][str], lambda: Pair[int, str], lambda: Any(), lambda: Generic[T, T], lambda: Self())


class Shape(abc.ABC):
    @abc.abstractclassmethod
    def make(cls): ...
    @abc.abstractstaticmethod
    def unit(): ...
    @abc.abstractproperty
    def area(self): ...


def counter():
    yield inspect.getgeneratorstate(running)


async def job(): ...
async def jobs():
    yield


running, waiting, stream = counter(), job(), jobs()
print(inspect.getgeneratorstate(running), *running, inspect.getgeneratorstate(running), inspect.getcoroutinestate(waiting))
kinds = "AsyncGenerator AsyncIterable AsyncIterator Awaitable Container Coroutine ItemsView MappingView".split()
for value in waiting, stream, {}.items():
    print([name for name in kinds if isinstance(value, getattr(collections.abc, name))])
names = "AsyncGenerator BuiltinFunction Cell Code Coroutine Ellipsis Frame Function GetSetDescriptor Lambda"
names += " NotImplemented Union WrapperDescriptor"
tests = inspect.isabstract, inspect.isasyncgen, inspect.isasyncgenfunction, inspect.isawaitable, inspect.iscode
tests += inspect.iscoroutine, inspect.isdatadescriptor, inspect.isframe, inspect.isroutine, inspect.ispackage
for value in Shape, stream, jobs, len, waiting, job.__code__, inspect.currentframe(), collections, ..., int | str, types.CellType(1):
    found = [name for name in names.split() if isinstance(value, getattr(types, name + "Type"))]
    print(found, [test.__name__ for test in tests if test(value)])
waiting.close()


def sample(a, b=1, /, c=2, *d, e, **f):
    """One.

    Two."""
    return [frame.function for frame in inspect.stack()]


signature, Parameter = inspect.Signature.from_callable(sample), inspect.Parameter
print([it.kind.description for it in signature.parameters.values()], signature.format(max_width=9), sample(1, e=2))
print(sorted(inspect.getcallargs(sample, 0, e=5).items()), inspect.getfullargspec(sample), inspect.cleandoc(sample.__doc__))
print(inspect.getmro(Shape), inspect.getattr_static(Shape, "x", 3), inspect.getmodule(sample).__name__)
print(inspect.unwrap(functools.update_wrapper(lambda: 0, sample)) is sample, functools.WRAPPER_UPDATES)
print(inspect.iscoroutinefunction(inspect.markcoroutinefunction(lambda: 0)), inspect.formatannotation(List[int]))
print(copy.replace(Parameter("x", Parameter.KEYWORD_ONLY), default=1), sample.__globals__["T"], inspect.CO_VARARGS)
print(types.get_original_bases(Row), types.resolve_bases([List[int]]), types.prepare_class("A", (Shape,)))
show(Shape, lambda: signature.bind(1), lambda: signature.bind(e=1), lambda: Parameter("1", 1))


class Named(enum.Enum):
    @enum.property
    def label(self):
        return self.name.upper()


class Part(Named):
    label = enum.auto()
    size = enum.auto(), enum.auto()
    last = enum.auto()


@enum.global_enum
class Mode(int, enum.Flag, boundary=enum.CONFORM):
    READ, WRITE = 1, 2


print(list(Part), Part.label.label, Part.size.label, repr(Mode.READ | Mode.WRITE), Mode(7), repr(Mode(0)), dir(Named))
print(enum.bin(-11), enum.bin(10, 8), list(enum.FlagBoundary), enum.EnumMeta is enum.EnumType, enum.EnumDict().member_names)
print(enum.pickle_by_enum_name(Part.last, 2), enum.pickle_by_global_name(Part.last, 2), enum.global_str(Mode.READ))
show(
    lambda: enum.verify(enum.NAMED_FLAGS)(enum.Flag("Odd", {"A": 1, "B": 7})),
    lambda: enum.verify(enum.UNIQUE)(enum.Enum("Same", {"A": 1, "B": 1})),
    lambda: types.new_class("Wrong", (enum.Enum, str)),
    lambda: Part.last._add_alias_("size"),
    lambda: Part.last._add_value_alias_(1),
)


class Base:
    __slots__ = "__weakref__"


Point = dataclasses.make_dataclass("Point", [("a", int)], bases=(Base,), slots=True, frozen=True)
field = dataclasses.fields(Point)[0]
field.type = "int"
print(Point(1), field.type, field.default is dataclasses.MISSING, isinstance(field, dataclasses.Field))
show(lambda: setattr(Point(1), "a", 2), lambda: dataclasses.field(metadata=0))


@functools.singledispatch
def describe(value):
    return "object"


@describe.register
def _(value: "int | None"):
    return "number"


class Step(functools.partial):
    pass


class Loud(contextlib.ContextDecorator, contextlib.AbstractContextManager):
    def __exit__(self, kind, error, trace):
        print("left", kind)


step = Step(operator.__add__, 1)
step.note = "kept"
print(describe(None), describe(""), copy.copy(step)(2), copy.copy(step).note, Loud()(twice)(1), copy.Error.__name__)

items, held = collections.UserList([1]), Loud()
proxy, members = weakref.proxy(items), weakref.WeakSet([held, step])
proxy += [2]
values, keys = weakref.WeakValueDictionary(a=held), weakref.WeakKeyDictionary({held: 1})
print(items, members.difference_update([step]), members == weakref.WeakSet([held]), members == {held})
print([it() is held for it in (*values.valuerefs(), *values.itervaluerefs(), *keys.keyrefs())])
print(weakref.finalize(held, print, 1).detach()[1:], weakref.getweakrefcount(twice), weakref.getweakrefs(twice))
print(type(weakref.proxy(twice)) in weakref.ProxyTypes, type(weakref.ref(twice)) is weakref.ReferenceType)
gc.set_threshold(500, 5), gc.set_debug(0), gc.freeze(), gc.unfreeze()
print(gc.get_threshold()[:2], gc.get_debug(), gc.get_freeze_count(), gc.is_tracked(1), gc.is_tracked([]), gc.DEBUG_LEAK)
print(gc.callbacks, [getattr(__future__, name).mandatory for name in __future__.all_feature_names])

with warnings.catch_warnings(record=True) as caught:
    warnings.resetwarnings()
    warnings.warn_explicit("old", DeprecationWarning, "a.py", 3)
print([(str(it.message), it.filename, it.lineno) for it in caught])
stack, out = traceback.StackSummary.from_list([("a.py", 1, "f", " f() ")] * 5), io.StringIO()
traceback.print_list(stack, out)
print(out.getvalue(), traceback.FrameSummary("a.py", None, "f", locals={"x": "1"}).locals)
group = ExceptionGroup("all", [SyntaxError("odd", ("a.py", 2, 5, "  x = = 1\n", 2, 8)), KeyError(1)])
report = traceback.TracebackException.from_exception(group)
print(*report.format_exception_only(show_group=True), report == report.from_exception(group), sep="")
print([it.exc_type_str for it in report.exceptions], report.exceptions[0].lineno, group.exceptions[0])
try:
    1 / 0
except ZeroDivisionError as error:
    trace = error.__traceback__
print([frame.f_code.co_name for frame, _ in traceback.walk_tb(trace)], len(traceback.format_tb(trace)), inspect.istraceback(trace))
show(traceback.print_last, lambda: str(UnicodeTranslateError("aé", 1, 2, "no")))
