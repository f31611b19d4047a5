"""Signatures, and questions about what kind of thing an object is."""

import annotationlib
import enum
import sys
import types
from annotationlib import type_repr
from collections import namedtuple
from typing import Any

get_annotations = annotationlib.get_annotations

CO_OPTIMIZED = 0x1
CO_NEWLOCALS = 0x2
CO_VARARGS = 0x4
CO_VARKEYWORDS = 0x8
CO_GENERATOR = 0x20
CO_COROUTINE = 0x80
CO_ASYNC_GENERATOR = 0x200


def isclass(object: Any) -> bool:
    return isinstance(object, type)


def ismodule(object: Any) -> bool:
    return isinstance(object, types.ModuleType)


def isfunction(object: Any) -> bool:
    return isinstance(object, types.FunctionType)


def ismethod(object: Any) -> bool:
    return isinstance(object, types.MethodType)


def isbuiltin(object: Any) -> bool:
    return isinstance(object, types.BuiltinFunctionType)


def isgenerator(object: Any) -> bool:
    return isinstance(object, types.GeneratorType)


def iscoroutine(object: Any) -> bool:
    return isinstance(object, types.CoroutineType)


def isasyncgen(object: Any) -> bool:
    return isinstance(object, types.AsyncGeneratorType)


def iscode(object: Any) -> bool:
    return isinstance(object, types.CodeType)


def isframe(object: Any) -> bool:
    return isinstance(object, types.FrameType)


def istraceback(object: Any) -> bool:
    return isinstance(object, types.TracebackType)


def isroutine(object: Any) -> bool:
    return isbuiltin(object) or isfunction(object) or ismethod(object) or ismethoddescriptor(object)


def ismethoddescriptor(object: Any) -> bool:
    is_other = isclass(object) or ismethod(object) or isfunction(object) or isdatadescriptor(object)
    return not is_other and hasattr(type(object), "__get__")


def isdatadescriptor(object: Any) -> bool:
    return hasattr(type(object), "__set__") or hasattr(type(object), "__delete__")


def isgetsetdescriptor(object: Any) -> bool:
    return isinstance(object, types.GetSetDescriptorType)


def ismemberdescriptor(object: Any) -> bool:
    return isinstance(object, types.MemberDescriptorType)


def ispackage(object: Any) -> bool:
    return ismodule(object) and hasattr(object, "__path__")


def isabstract(object: Any) -> bool:
    return isclass(object) and bool(getattr(object, "__abstractmethods__", None))


def isawaitable(object: Any) -> bool:
    return iscoroutine(object) or hasattr(type(object), "__await__")


def _is_partial(function: Any) -> bool:
    functools = sys.modules.get("functools")
    return isinstance(function, getattr(functools, "partial", ()))


def _has_flag(function: Any, flag: int) -> bool:
    while ismethod(function) or _is_partial(function):
        function = function.__func__ if ismethod(function) else function.func
    return isfunction(function) and bool(function.__code__.co_flags & flag)


def isgeneratorfunction(obj: Any) -> bool:
    return _has_flag(obj, CO_GENERATOR)


def iscoroutinefunction(obj: Any) -> bool:
    return _has_flag(obj, CO_COROUTINE) or getattr(obj, "_is_coroutine_mark", None) is _empty


def markcoroutinefunction(func: Any) -> Any:
    getattr(func, "__func__", func)._is_coroutine_mark = _empty
    return func


def isasyncgenfunction(obj: Any) -> bool:
    return _has_flag(obj, CO_ASYNC_GENERATOR)


def getmro(cls: type) -> tuple[type, ...]:
    return cls.__mro__


def getmodule(object: Any) -> Any:
    return object if ismodule(object) else sys.modules.get(getattr(object, "__module__", ""))


def getmembers(object: Any, predicate: Any = None) -> list[tuple[str, Any]]:
    members = [(name, getattr(object, name)) for name in dir(object) if hasattr(object, name)]
    return [member for member in members if predicate is None or predicate(member[1])]


def getattr_static(obj: Any, attr: str, default: Any = ...) -> Any:
    classes = (*obj.__mro__, *type(obj).__mro__) if isclass(obj) else type(obj).__mro__
    found = [cls.__dict__[attr] for cls in classes if attr in cls.__dict__]
    own = () if isclass(obj) else getattr(obj, "__dict__", ())
    if attr in own and not (found and isdatadescriptor(found[0])):
        return obj.__dict__[attr]
    if found or default is not ...:
        return found[0] if found else default
    raise AttributeError(attr)


def cleandoc(doc: str) -> str:
    first, *rest = doc.expandtabs().split("\n")
    margin = min((len(it) - len(it.lstrip(" ")) for it in rest if it.lstrip(" ")), default=0)
    return "\n".join([first.lstrip(" "), *(line[margin:] for line in rest)]).strip("\n")


def getdoc(object: Any) -> str | None:
    sources = [object]
    if isclass(object):
        sources = object.__mro__[:-1]
    elif ismethod(object):
        bases = type(object.__self__).__mro__
        sources += [getattr(base, object.__name__, None) for base in bases]
    for doc in (getattr(source, "__doc__", None) for source in sources if source is not None):
        if isinstance(doc, str):
            return cleandoc(doc)
    return None


def unwrap(func: Any, *, stop: Any = None) -> Any:
    seen = [func]
    while hasattr(func, "__wrapped__") and not isclass(func) and not (stop and stop(func)):
        func = func.__wrapped__
        if any(func is earlier for earlier in seen):
            raise ValueError(f"wrapper loop when unwrapping {seen[0]!r}")
        seen.append(func)
    return func


def currentframe() -> Any:
    return sys._getframe(1)


FrameInfo = namedtuple("FrameInfo", "frame filename lineno function code_context index")
Traceback = namedtuple("Traceback", "filename lineno function code_context index")


def getframeinfo(frame: Any, context: int = 1) -> Any:
    return Traceback(frame.f_code.co_filename, frame.f_lineno, frame.f_code.co_name, None, None)


def getouterframes(frame: Any, context: int = 1) -> list[Any]:
    frames = []
    while frame is not None:
        frames.append(FrameInfo(frame, *getframeinfo(frame)))
        frame = frame.f_back
    return frames


def getinnerframes(tb: Any, context: int = 1) -> list[Any]:
    frames = []
    while tb is not None:
        frames.append(FrameInfo(tb.tb_frame, *getframeinfo(tb.tb_frame)))
        tb = tb.tb_next
    return frames


def stack(context: int = 1) -> list[Any]:
    return getouterframes(sys._getframe(1))


def getfile(object: Any) -> str:
    code = getattr(getattr(object, "__func__", object), "__code__", object)
    path = code.co_filename if iscode(code) else getattr(getmodule(object), "__file__", None)
    if path is None:
        raise TypeError(f"{object!r} is built in, and has no file")
    return path


def getsource(object: Any) -> str:
    raise OSError("could not get source code")


GEN_CREATED, GEN_RUNNING = "GEN_CREATED", "GEN_RUNNING"
GEN_SUSPENDED, GEN_CLOSED = "GEN_SUSPENDED", "GEN_CLOSED"
CORO_CREATED, CORO_RUNNING = "CORO_CREATED", "CORO_RUNNING"
CORO_SUSPENDED, CORO_CLOSED = "CORO_SUSPENDED", "CORO_CLOSED"


def _state(is_running: bool, is_suspended: bool, frame: Any) -> str:
    if is_running or is_suspended:
        return "RUNNING" if is_running else "SUSPENDED"
    return "CLOSED" if frame is None else "CREATED"


def getgeneratorstate(generator: Any) -> str:
    return "GEN_" + _state(generator.gi_running, generator.gi_suspended, generator.gi_frame)


def getcoroutinestate(coroutine: Any) -> str:
    return "CORO_" + _state(coroutine.cr_running, coroutine.cr_suspended, coroutine.cr_frame)


class _empty:
    pass


class _ParameterKind(enum.IntEnum):
    POSITIONAL_ONLY = 0
    POSITIONAL_OR_KEYWORD = 1
    VAR_POSITIONAL = 2
    KEYWORD_ONLY = 3
    VAR_KEYWORD = 4

    @property
    def description(self) -> str:
        return (
            self.name.lower().replace("_only", "-only").replace("_", " ").replace("var", "variadic")
        )

    def __str__(self) -> str:
        return self.name


_POSITIONAL_ONLY = _ParameterKind.POSITIONAL_ONLY
_EITHER = _ParameterKind.POSITIONAL_OR_KEYWORD
_VAR_POSITIONAL = _ParameterKind.VAR_POSITIONAL
_KEYWORD_ONLY = _ParameterKind.KEYWORD_ONLY
_VAR_KEYWORD = _ParameterKind.VAR_KEYWORD


def formatannotation(
    annotation: Any, base_module: str | None = None, *, quote_annotation_strings: bool = True
) -> str:
    if isinstance(annotation, str) and not quote_annotation_strings:
        return annotation
    is_near = isclass(annotation) and annotation.__module__ == base_module
    return annotation.__qualname__ if is_near else type_repr(annotation).replace("typing.", "")


class Parameter:
    POSITIONAL_ONLY, POSITIONAL_OR_KEYWORD, VAR_POSITIONAL, KEYWORD_ONLY, VAR_KEYWORD = (
        _ParameterKind
    )
    empty = _empty

    def __init__(
        self, name: str, kind: Any, *, default: Any = _empty, annotation: Any = _empty
    ) -> None:
        self.name, self.kind = name, _ParameterKind(kind)
        self.default, self.annotation = default, annotation
        if default is not _empty and kind in (_VAR_POSITIONAL, _VAR_KEYWORD):
            raise ValueError(f"{self.kind.description} parameters cannot have default values")
        if not name.isidentifier():
            raise ValueError(f"{name!r} is not a valid parameter name")

    def _parts(self) -> dict[str, Any]:
        return dict(
            name=self.name, kind=self.kind, default=self.default, annotation=self.annotation
        )

    def replace(self, **changes: Any) -> Any:
        return type(self)(**self._parts() | changes)

    __replace__ = replace

    def __eq__(self, other: object) -> bool:
        return self._parts() == other._parts() if isinstance(other, Parameter) else NotImplemented

    def __hash__(self) -> int:
        return hash(tuple(self._parts().values()))

    def __str__(self) -> str:
        return self._format(True)

    def _format(self, quotes: bool) -> str:
        text = {_VAR_POSITIONAL: "*", _VAR_KEYWORD: "**"}.get(self.kind, "") + self.name
        if self.annotation is not _empty:
            text += f": {formatannotation(self.annotation, quote_annotation_strings=quotes)}"
        if self.default is not _empty:
            text += f"{'=' if self.annotation is _empty else ' = '}{self.default!r}"
        return text

    def __repr__(self) -> str:
        return f'<{type(self).__name__} "{self}">'


class BoundArguments:
    def __init__(self, signature: Signature, arguments: dict[str, Any]) -> None:
        self.signature, self.arguments = signature, arguments

    def _split(self) -> tuple[tuple[Any, ...], dict[str, Any]]:
        positional: list[Any] = []
        keywords: dict[str, Any] = {}
        is_leading = True
        for name, parameter in self.signature.parameters.items():
            is_leading = is_leading and name in self.arguments and parameter.kind < _KEYWORD_ONLY
            if name in self.arguments:
                value = self.arguments[name]
                if is_leading:
                    positional += value if parameter.kind == _VAR_POSITIONAL else [value]
                else:
                    keywords |= value if parameter.kind == _VAR_KEYWORD else {name: value}
        return tuple(positional), keywords

    @property
    def args(self) -> tuple[Any, ...]:
        return self._split()[0]

    @property
    def kwargs(self) -> dict[str, Any]:
        return self._split()[1]

    def apply_defaults(self) -> None:
        every = {
            name: self.arguments.get(
                name, {_VAR_POSITIONAL: (), _VAR_KEYWORD: {}}.get(it.kind, it.default)
            )
            for name, it in self.signature.parameters.items()
        }
        self.arguments = {name: value for name, value in every.items() if value is not _empty}

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, BoundArguments):
            return NotImplemented
        return (self.signature, self.arguments) == (other.signature, other.arguments)

    def __repr__(self) -> str:
        return f"<BoundArguments ({', '.join(f'{k}={v!r}' for k, v in self.arguments.items())})>"


class Signature:
    empty = _empty

    def __init__(self, parameters: Any = None, *, return_annotation: Any = _empty) -> None:
        named: dict[str, Parameter] = {}
        kind, has_default = _POSITIONAL_ONLY, False
        for it in parameters or ():
            if it.kind < kind:
                order = f"{kind.description} parameter before {it.kind.description} parameter"
                raise ValueError(f"wrong parameter order: {order}")
            if it.kind <= _EITHER and has_default and it.default is _empty:
                raise ValueError("non-default argument follows default argument")
            if it.name in named:
                raise ValueError(f"duplicate parameter name: {it.name!r}")
            named[it.name], kind, has_default = it, it.kind, it.default is not _empty
        self.parameters, self.return_annotation = types.MappingProxyType(named), return_annotation

    @classmethod
    def from_callable(cls, obj: Any, **options: Any) -> Signature:
        return signature(obj, **options)

    def replace(self, **changes: Any) -> Signature:
        parts = dict(parameters=self.parameters.values(), return_annotation=self.return_annotation)
        return type(self)(**parts | changes)

    __replace__ = replace

    def bind(self, /, *arguments: Any, **keywords: Any) -> BoundArguments:
        return self._bind(list(arguments), keywords, True)

    def bind_partial(self, /, *arguments: Any, **keywords: Any) -> BoundArguments:
        return self._bind(list(arguments), keywords, False)

    def _bind(self, positional: list[Any], keywords: dict[str, Any], is_whole: bool) -> Any:
        bound: dict[str, Any] = {}
        count = len(positional)
        for place, (name, it) in enumerate(self.parameters.items()):
            is_next = place == count
            if positional and it.kind > _VAR_POSITIONAL:
                break
            if it.kind == _VAR_POSITIONAL:
                bound |= {name: tuple(positional)} if positional else {}
                positional = []
            elif it.kind == _VAR_KEYWORD:
                bound |= {name: keywords} if keywords else {}
                keywords = {}
            elif positional:
                if name in keywords and it.kind == _EITHER:
                    raise TypeError(f"multiple values for argument {name!r}")
                bound[name] = positional.pop(0)
            elif name in keywords and it.kind != _POSITIONAL_ONLY:
                bound[name] = keywords.pop(name)
            elif is_whole and it.default is _empty:
                if name in keywords and _VAR_KEYWORD not in [
                    it.kind for it in self.parameters.values()
                ]:
                    raise TypeError(f"missing a required positional-only argument: {name!r}")
                kind = " keyword-only" if it.kind == _KEYWORD_ONLY and is_next else ""
                raise TypeError(f"missing a required{kind} argument: {name!r}")
        if positional:
            raise TypeError("too many positional arguments")
        for name in keywords:
            raise TypeError(f"got an unexpected keyword argument {name!r}")
        return BoundArguments(self, bound)

    def _essence(self) -> Any:
        named = frozenset(it.name for it in self.parameters.values() if it.kind == _KEYWORD_ONLY)
        others = [it for it in self.parameters.values() if it.name not in named]
        return *others, *map(self.parameters.get, sorted(named)), self.return_annotation

    def __eq__(self, other: object) -> bool:
        return (
            self._essence() == other._essence() if isinstance(other, Signature) else NotImplemented
        )

    def __hash__(self) -> int:
        return hash(self._essence())

    def __str__(self) -> str:
        return self.format()

    def format(self, *, max_width: int | None = None, quote_annotation_strings: bool = True) -> str:
        parts = [it._format(quote_annotation_strings) for it in self.parameters.values()]
        kinds = [it.kind for it in self.parameters.values()]
        if _KEYWORD_ONLY in kinds and _VAR_POSITIONAL not in kinds:
            parts.insert(kinds.index(_KEYWORD_ONLY), "*")
        if _POSITIONAL_ONLY in kinds:
            parts.insert(kinds.count(_POSITIONAL_ONLY), "/")
        text = f"({', '.join(parts)})"
        if max_width is not None and len(text) > max_width:
            text = "(\n    " + ",\n    ".join(parts) + "\n)"
        if self.return_annotation is not _empty:
            shown = formatannotation(
                self.return_annotation, quote_annotation_strings=quote_annotation_strings
            )
            text += f" -> {shown}"
        return text

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self}>"


def _of_function(function: Any, options: dict[str, Any]) -> Signature:
    code, hints = function.__code__, get_annotations(function, **options)
    count = code.co_argcount
    kinds = [_POSITIONAL_ONLY] * code.co_posonlyargcount
    kinds += [_EITHER] * (count - len(kinds)) + [_KEYWORD_ONLY] * code.co_kwonlyargcount
    kinds += [_VAR_POSITIONAL] * bool(code.co_flags & CO_VARARGS)
    kinds += [_VAR_KEYWORD] * bool(code.co_flags & CO_VARKEYWORDS)
    defaults = dict(zip(code.co_varnames[:count][::-1], (function.__defaults__ or ())[::-1]))
    defaults |= function.__kwdefaults__ or {}
    parameters = [
        Parameter(
            name, kind, default=defaults.get(name, _empty), annotation=hints.get(name, _empty)
        )
        for name, kind in zip(code.co_varnames, kinds)
    ]
    parameters.sort(key=lambda parameter: parameter.kind)
    return Signature(parameters, return_annotation=hints.get("return", _empty))


def _applied(whole: Signature, count: int, keywords: Any) -> Signature:
    """What is left once `count` positional arguments and the keywords have been given."""
    parameters, is_after_keyword = [], False
    for it in whole.parameters.values():
        if count and it.kind <= _EITHER:
            count -= 1
            continue
        if it.name in keywords and it.kind in (_EITHER, _KEYWORD_ONLY):
            is_after_keyword |= it.kind == _EITHER
            it = it.replace(default=keywords[it.name])
        if not is_after_keyword or it.kind != _VAR_POSITIONAL:
            parameters.append(
                it.replace(kind=max(it.kind, _KEYWORD_ONLY)) if is_after_keyword else it
            )
    return whole.replace(parameters=parameters)


def signature(
    obj: Any, *, follow_wrapped: bool = True, annotation_format: int = 1, **options: Any
) -> Signature:
    def applied(function: Any, count: int = 1, keywords: Any = ()) -> Signature:
        whole = signature(
            function, follow_wrapped=follow_wrapped, annotation_format=annotation_format, **options
        )
        return _applied(whole, count, keywords)

    if not callable(obj):
        raise TypeError(f"{obj!r} is not a callable object")
    if ismethod(obj):
        return applied(obj.__func__)
    if (
        follow_wrapped
        and (inner := unwrap(obj, stop=lambda it: hasattr(it, "__signature__"))) is not obj
    ):
        return applied(inner, 0)
    if getattr(obj, "__signature__", None) is not None:
        return obj.__signature__
    if isfunction(obj):
        return _of_function(obj, dict(options, format=annotation_format))
    if _is_partial(obj):
        return applied(obj.func, len(obj.args), obj.keywords)
    if isfunction(type(obj).__call__):
        return applied(type(obj).__call__)
    for base in obj.__mro__ if isclass(obj) else ():
        if base is object:
            return Signature()
        for name in filter(base.__dict__.__contains__, ("__new__", "__init__")):
            return applied(getattr(base, name))
    raise ValueError(f"no signature found for builtin {obj!r}")


FullArgSpec = namedtuple(
    "FullArgSpec", "args varargs varkw defaults kwonlyargs kwonlydefaults annotations"
)


def getfullargspec(func: Any) -> FullArgSpec:
    whole = signature(func.__func__ if ismethod(func) else func, follow_wrapped=False)
    every = whole.parameters.values()
    positional = [it for it in every if it.kind <= _EITHER]
    named = [it for it in every if it.kind == _KEYWORD_ONLY]
    hints = {"return": whole.return_annotation} | {it.name: it.annotation for it in every}
    return FullArgSpec._make(
        [
            [it.name for it in positional],
            next((it.name for it in every if it.kind == _VAR_POSITIONAL), None),
            next((it.name for it in every if it.kind == _VAR_KEYWORD), None),
            tuple(it.default for it in positional if it.default is not _empty) or None,
            [it.name for it in named],
            {it.name: it.default for it in named if it.default is not _empty} or None,
            {name: hint for name, hint in hints.items() if hint is not _empty},
        ]
    )


def getcallargs(func: Any, /, *positional: Any, **named: Any) -> dict[str, Any]:
    if ismethod(func):
        func, positional = func.__func__, (func.__self__, *positional)
    bound = signature(func).bind(*positional, **named)
    bound.apply_defaults()
    return bound.arguments
