"""Annotations as values, and the evaluation of those that are written as strings."""

import enum
import sys
from types import UnionType
from typing import Any

Union: Any = UnionType


class Format(enum.IntEnum):
    VALUE = 1
    VALUE_WITH_FAKE_GLOBALS = 2
    FORWARDREF = 3
    STRING = 4


_BUILTINS: dict[str, Any] = {"None": None, "True": True, "False": False, "...": ...} | {
    cls.__name__: cls
    for cls in (
        *(bool, bytearray, bytes, complex, dict, float, frozenset, int, list, object, range, set),
        *(slice, str, tuple, type, BaseException, Exception),
    )
}


def _tokens(text: str) -> list[str]:
    tokens, start = [], 0
    while start < len(text):
        end = start + 1
        if text[start] in "'\"":
            end = text.index(text[start], end) + 1
        elif text[start] not in "[](),| \n":
            while end < len(text) and text[end] not in "[](),| \n":
                end += 1
        tokens.append(text[start:end])
        start = end
    return [token for token in tokens if not token.isspace()]


class _Reader:
    """Evaluates names, literals, subscripts, lists and `|`, which is what types are made of."""

    def __init__(self, text: str, scopes: list[Any]) -> None:
        self._text, self._scopes = text, scopes
        self._tokens = ["", *reversed(_tokens(text))]

    def _accept(self, token: str) -> bool:
        return self._tokens[-1] == token and self._tokens.pop() == token

    def items(self, closer: str) -> list[Any]:
        items = []
        while not self._accept(closer):
            items.append(self._union())
            if not self._accept(",") and self._tokens[-1] != closer:
                raise SyntaxError(f"cannot evaluate the annotation {self._text!r}")
        return items

    def _union(self) -> Any:
        value = self._atom()
        while self._accept("["):
            items = self.items("]")
            value = value[items[0] if len(items) == 1 else tuple(items)]
        return Union[value, self._union()] if self._accept("|") else value

    def _atom(self) -> Any:
        token = self._tokens.pop()
        if token in ("[", "("):
            return self.items("]") if token == "[" else tuple(self.items(")"))
        if token[:1] in ("'", '"'):
            return token[1:-1]
        if token.lstrip("-").isdigit():
            return int(token)
        name, *attributes = [token] if token == "..." else token.split(".")
        for scope in self._scopes:
            if name in scope:
                value = scope[name]
                for attribute in attributes:
                    value = getattr(value, attribute)
                return value
        raise NameError(f"name {name!r} is not defined", name=name)


class ForwardRef:
    def __init__(
        self, arg: str, *, module: str | None = None, owner: Any = None, is_class: bool = False
    ) -> None:
        if not isinstance(arg, str):
            raise TypeError(f"Forward reference must be a string -- got {arg!r}")
        self.__forward_arg__, self.__forward_module__, self._owner = arg, module, owner
        self.__forward_is_class__ = is_class

    def evaluate(self, *, format: int = 1, **scope: Any) -> Any:
        try:
            return self.__forward_arg__ if format == 4 else self._evaluate(**scope)
        except NameError:
            if format == 3:
                return self
            raise

    def _evaluate(
        self, globals: Any = None, locals: Any = None, type_params: Any = None, owner: Any = None
    ) -> Any:
        owner = self._owner if owner is None else owner
        home = self.__forward_module__ or getattr(owner, "__module__", None)
        module = owner if isinstance(owner, type(sys)) else sys.modules.get(home or "")
        scopes = [
            locals or (),
            {it.__name__: it for it in type_params or getattr(owner, "__type_params__", ())},
            getattr(module, "__dict__", ()) if globals is None else globals,
            owner.__dict__ if isinstance(owner, type) else (),
            _BUILTINS,
        ]
        value = _Reader(self.__forward_arg__, scopes).items("")[0]
        if isinstance(value, str):
            return ForwardRef(value).evaluate(globals=globals, locals=locals, owner=owner)
        return value

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, ForwardRef):
            return NotImplemented
        return repr(self) == repr(other)

    def __hash__(self) -> int:
        return hash(self.__forward_arg__)

    def __or__(self, other: Any) -> Any:
        return Union[self, other]

    def __ror__(self, other: Any) -> Any:
        return Union[other, self]

    def __repr__(self) -> str:
        module = f", module={self.__forward_module__!r}" if self.__forward_module__ else ""
        return f"ForwardRef({self.__forward_arg__!r}{module})"


def type_repr(value: Any) -> str:
    if isinstance(value, (type, type(type_repr), type(len))):
        module = getattr(value, "__module__", "builtins")
        return value.__qualname__ if module == "builtins" else f"{module}.{value.__qualname__}"
    return "..." if value is ... else repr(value)


def annotations_to_string(annotations: dict[str, Any]) -> dict[str, str]:
    return {name: it if isinstance(it, str) else type_repr(it) for name, it in annotations.items()}


def get_annotations(
    obj: Any, *, globals: Any = None, locals: Any = None, eval_str: bool = False, format: int = 1
) -> dict[str, Any]:
    if not (callable(obj) or isinstance(obj, type(sys)) or hasattr(obj, "__annotations__")):
        raise TypeError(f"{obj!r} does not have annotations")
    texts = dict(obj.__dict__.get("__annotation_text__", ())) if isinstance(obj, type) else None
    if format == 4 and texts:
        return texts
    try:
        annotations = dict(getattr(obj, "__annotations__", None) or ())
    except NameError:
        if format == 1 or not texts:
            raise
        return {
            name: ForwardRef(text, owner=obj).evaluate(format=3) for name, text in texts.items()
        }
    for name, value in annotations.items():
        if eval_str and isinstance(value, str):
            annotations[name] = ForwardRef(value, owner=obj).evaluate(
                globals=globals, locals=locals
            )
    return annotations_to_string(annotations) if format == 4 else annotations
