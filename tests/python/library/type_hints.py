import annotationlib
import typing
from typing import *

if TYPE_CHECKING:
    from only_for_checkers import Unseen


def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__, error)


T = TypeVar("T")
K = TypeVar("K", bound=str, covariant=True)
UserId = NewType("UserId", int)


class Box(Generic[T]):
    class Inner: ...

    item: T
    inner: Inner = None

    def get(self, later: Later, *rest: "list[Later] | None", inner: Inner) -> Optional["Later"]: ...


class Pairs(Box[Tuple[K, T]], Dict[K, T]):
    count: ClassVar[Annotated[int, "meta"]]


class Later:
    missing: Unseen


total: int = 0
print(Box[int], Box[int]().__class__, Pairs.__parameters__, Pairs.__mro__[1:3], K.__bound__)
print(Dict[str, List[T]][int], Callable[[int], None], Tuple[int, ...], Optional[int], T | None)
print(Union[int, str, int] == (str | int), Literal[1, True, 1], Annotated[int, 1], Any, UserId(3))
print(List[int] == List[int], get_origin(List[int]), get_args(Callable[[int], str]), Final[int])
print(get_origin(int | None) is Union, get_args(dict[str, int]), cast(int, "x"), isinstance([], List))
print(Box.__annotations__, Box.get.__annotations__["later"], attempt.__annotations__)
print(get_type_hints(Box.get), get_type_hints(Pairs), get_type_hints(Pairs, include_extras=True))
print(list(annotationlib.get_annotations(Later, format=annotationlib.Format.FORWARDREF)))
for action in (
    lambda: Later.__annotations__,
    lambda: List[int, int],
    lambda: Box[int, int],
    lambda: List[int](),
    lambda: isinstance(1, List[int]),
    lambda: isinstance(1, Any),
    lambda: Generic[int],
    lambda: NoReturn[int],
    lambda: assert_never(1),
):
    attempt(action)


@runtime_checkable
class Closable(Protocol):
    def close(self): ...


@runtime_checkable
class HasName(Protocol[T]):
    name: T


class Unchecked(Protocol):
    def run(self): ...


class File(Unchecked):
    def __init__(self):
        self.name = "file"

    def close(self): ...


print(isinstance(File(), Closable), issubclass(int, Closable), isinstance(File(), HasName))
print(isinstance(1.5, SupportsInt), isinstance("", SupportsAbs), get_protocol_members(HasName))
attempt(Closable)
attempt(lambda: isinstance(1, Unchecked))


class Movie(TypedDict, total=False):
    title: Required[str]
    year: int


class Sequel(Movie):
    after: "Movie"


print(Sequel(title="x"), sorted(Sequel.__required_keys__), list(Sequel.__annotations__))
print(is_typeddict(Movie), TypedDict("Point", {"x": int}).__required_keys__)


class Employee(NamedTuple):
    "Someone."

    name: str
    id: int = 3

    def shout(self):
        return self.name.upper()


print(Employee("a"), Employee(id=1, name="b").shout(), Employee._field_defaults, Employee.__doc__)
print(Employee.__annotations__, NamedTuple("Pair", [("a", int)])(1), Employee("a") == ("a", 3))


@overload
def double(value: int) -> int: ...
@final
def double(value):
    return value * 2


print(double(2), typing.TYPE_CHECKING)
