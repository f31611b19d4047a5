"""Classes whose methods follow from their fields.

Where it can see a class's fields, the compiler writes the methods itself and leaves a note of
what it assumed in `__dataclass_plan__`. Those methods are kept if the note is true. The methods
here are slower, and serve every other class.
"""

import abc
import copy
import keyword
import types
from types import GenericAlias, MappingProxyType, MemberDescriptorType
from typing import Any

import _runtime
from _binding import bind


class FrozenInstanceError(AttributeError):
    pass


class _Marker:
    def __init__(self, shown: str) -> None:
        self._shown = shown

    def __repr__(self) -> str:
        return self._shown


class _MISSING_TYPE:
    pass


class _KW_ONLY_TYPE:
    pass


MISSING: Any = _MISSING_TYPE()
KW_ONLY: Any = _KW_ONLY_TYPE()
_FACTORY = _Marker("<factory>")
_FIELD = _Marker("_FIELD")
_FIELD_CLASSVAR = _Marker("_FIELD_CLASSVAR")
_FIELD_INITVAR = _Marker("_FIELD_INITVAR")
_being_shown: set[int] = set()


class InitVar:
    def __init__(self, type: Any) -> None:
        self.type = type

    def __repr__(self) -> str:
        shown = self.type.__name__ if isinstance(self.type, type) else repr(self.type)
        return f"dataclasses.InitVar[{shown}]"

    def __class_getitem__(cls, type: Any) -> Any:
        return InitVar(type)


class Field:
    def __init__(
        self,
        default: Any,
        default_factory: Any,
        init: bool,
        repr: bool,
        hash: bool | None,
        compare: bool,
        metadata: Any,
        kw_only: Any,
        doc: str | None,
    ) -> None:
        self.name: Any = None
        self.default, self.default_factory = default, default_factory
        self.init, self.repr, self.hash, self.compare = init, repr, hash, compare
        self.metadata = MappingProxyType({} if metadata is None else metadata)
        self.kw_only, self.doc = kw_only, doc
        self._field_type: Any = None
        self._owner: Any = None
        self._annotation: Any = None

    @property
    def type(self) -> Any:
        """Evaluated only when it is asked for, since it may name a class that comes later."""
        try:
            return self._owner.__annotations__[self.name] if self._owner else self._annotation
        except NameError, KeyError:
            return self._annotation

    @type.setter
    def type(self, annotation: Any) -> None:
        self._owner, self._annotation = None, annotation

    def __repr__(self) -> str:
        names = "name type default default_factory init repr hash compare metadata kw_only doc"
        shown = "".join(f"{name}={getattr(self, name)!r}," for name in names.split())
        return f"Field({shown}_field_type={self._field_type})"

    def __class_getitem__(cls, item: Any) -> Any:
        return GenericAlias(cls, item)


def field(
    *,
    default: Any = MISSING,
    default_factory: Any = MISSING,
    init: bool = True,
    repr: bool = True,
    hash: bool | None = None,
    compare: bool = True,
    metadata: Any = None,
    kw_only: Any = MISSING,
    doc: str | None = None,
) -> Any:
    if default is not MISSING and default_factory is not MISSING:
        raise ValueError("cannot specify both default and default_factory")
    return Field(default, default_factory, init, repr, hash, compare, metadata, kw_only, doc)


class _DataclassParams:
    def __init__(self, **options: bool) -> None:
        self._options = options

    def __getattr__(self, name: str) -> bool:
        if name.startswith("_") or name not in self._options:
            raise AttributeError(name)
        return self._options[name]

    def __repr__(self) -> str:
        return f"_DataclassParams({','.join(f'{k}={v!r}' for k, v in self._options.items())})"


def dataclass(
    cls: Any = None,
    /,
    *,
    init: bool = True,
    repr: bool = True,
    eq: bool = True,
    order: bool = False,
    unsafe_hash: bool = False,
    frozen: bool = False,
    match_args: bool = True,
    kw_only: bool = False,
    slots: bool = False,
    weakref_slot: bool = False,
) -> Any:
    options = _DataclassParams(
        init=init, repr=repr, eq=eq, order=order, unsafe_hash=unsafe_hash, frozen=frozen,
        match_args=match_args, kw_only=kw_only, slots=slots, weakref_slot=weakref_slot,
    )  # fmt: skip
    return (lambda cls: _process(cls, options)) if cls is None else _process(cls, options)


def _take(cls: type, name: str, default: Any) -> Any:
    found = cls.__dict__.get(name, default)
    if found is not default:
        delattr(cls, name)
    return found


def _process(cls: Any, options: _DataclassParams) -> Any:
    plan, compiled = _take(cls, "__dataclass_plan__", (None, ()))
    every = _collect_fields(cls, options)
    cls.__dataclass_params__, cls.__dataclass_fields__ = options, every
    used = [it for it in every.values() if it._field_type is not _FIELD_CLASSVAR]
    positional = [it for it in used if it.init and not it.kw_only]
    _check(cls, options, positional)
    is_simple = all(it.init and it._field_type is not _FIELD_INITVAR for it in used)
    cls.__dataclass_copied__ = tuple(it.name for it in used) if is_simple else None

    own = {name for name in cls.__dict__ if name not in compiled}
    if cls.__dict__.get("__hash__", MISSING) is None and "__eq__" in cls.__dict__:
        own.discard("__hash__")
    has_post_init = hasattr(cls, "__post_init__")
    if plan != " ".join([*map(_describe, used), str(has_post_init)]):
        compiled = ()
    for name, method in _methods(cls, options, used, own).items():
        if name not in compiled:
            if method is not None:
                method.__name__, method.__qualname__ = name, f"{cls.__qualname__}.{name}"
            setattr(cls, name, method)
    if "__init__" in compiled:
        cls.__init__.__defaults__ = tuple(_defaults(positional).values()) or None
        cls.__init__.__kwdefaults__ = _defaults(it for it in used if it.init and it.kw_only) or None
    if options.match_args and "__match_args__" not in own:
        cls.__match_args__ = tuple(it.name for it in positional)  # type: ignore[misc]
    if cls.__doc__ is None:
        cls.__doc__ = _summary(cls, positional, [it for it in used if it.init and it.kw_only])
    if options.slots and plan is None:
        cls = _with_slots(cls)
    return abc.update_abstractmethods(cls) if hasattr(cls, "__abstractmethods__") else cls


def _defaults(parameters: Any) -> dict[str, Any]:
    found = {
        it.name: it.default if it.default_factory is MISSING else _FACTORY for it in parameters
    }
    return {name: default for name, default in found.items() if default is not MISSING}


def _summary(cls: type, positional: list[Field], named: list[Field]) -> str:
    defaults = _defaults(positional + named)

    def show(it: Field) -> str:
        default = f" = {defaults[it.name]!r}" if it.name in defaults else ""
        return f"{it.name}: {it._annotation}{default}"

    parts = [*map(show, positional), *["*"][: len(named)], *map(show, named)]
    return f"{cls.__name__}({', '.join(parts)})"


def _describe(it: Field) -> str:
    """What the compiled methods depend on. The compiler writes the same."""
    default = "" if it.default is MISSING else "="
    if it.default_factory is not MISSING:
        default = it.default_factory.__name__ if it.default_factory in (list, dict, set) else "()"
    flags = it._field_type is _FIELD_INITVAR, it.init, it.kw_only, it.compare, _is_hashed(it)
    return f"{it.name}:{default}:{''.join('1' if flag else '0' for flag in flags)}"


def _is_hashed(it: Field) -> bool:
    return it.compare if it.hash is None else it.hash


def _collect_fields(cls: Any, options: _DataclassParams) -> dict[str, Field]:
    every: dict[str, Field] = {}
    for base in cls.__mro__[:0:-1]:
        every.update(getattr(base, "__dataclass_fields__", ()))
    moved = _take(cls, "__dataclass_defaults__", {})
    is_kw_only, saw_marker = options.kw_only, False
    for name, annotation in _annotations(cls).items():
        head = str(annotation).strip("'\"").partition("[")[0].rpartition(".")[2]
        if annotation is KW_ONLY or head == "KW_ONLY":
            if saw_marker:
                raise TypeError(f"{name!r} is KW_ONLY, but KW_ONLY has already been specified")
            is_kw_only = saw_marker = True
            continue
        value = moved[name] if name in moved else getattr(cls, name, MISSING)
        if isinstance(value, MemberDescriptorType):
            value = MISSING
        it = every[name] = value if isinstance(value, Field) else field(default=value)
        it.name, it._owner, it._annotation = name, cls, annotation
        it._field_type = {"ClassVar": _FIELD_CLASSVAR, "InitVar": _FIELD_INITVAR}.get(head, _FIELD)
        if it.kw_only is MISSING and it._field_type is not _FIELD_CLASSVAR:
            it.kw_only = is_kw_only
        if it.kw_only is not MISSING and it._field_type is _FIELD_CLASSVAR:
            raise TypeError(f"field {name} is a ClassVar but specifies kw_only")
        if it._field_type is not _FIELD and it.default_factory is not MISSING:
            raise TypeError(f"field {name} cannot have a default factory")
        if it._field_type is _FIELD and type(it.default).__hash__ is None:
            raise ValueError(
                f"mutable default {type(it.default)} for field {name} is not allowed: "
                "use default_factory"
            )
        if it is value and not isinstance(cls.__dict__.get(name), MemberDescriptorType):
            _take(cls, name, None)
            if it.default is not MISSING:
                setattr(cls, name, it.default)
                if hasattr(type(it.default), "__set_name__"):
                    it.default.__set_name__(cls, name)
    for name, value in cls.__dict__.items():
        if isinstance(value, Field):
            raise TypeError(f"{name!r} is a field but has no type annotation")
    return every


def _annotations(cls: type) -> dict[str, Any]:
    """The text of each annotation, or the annotation itself if the program has set them."""
    # Spelled in two parts, since naming it makes the compiler keep every annotation's code.
    explicit = cls.__dict__.get("__annotations" + "__")
    return dict(cls.__dict__.get("__annotation_text__", ())) if explicit is None else explicit


def _check(cls: type, options: _DataclassParams, positional: list[Field]) -> None:
    bases = [base for base in cls.__mro__[1:] if hasattr(base, "__dataclass_params__")]
    frozen = [base.__dataclass_params__.frozen for base in bases]
    if any(frozen) and not options.frozen:
        raise TypeError("cannot inherit non-frozen dataclass from a frozen one")
    if not all(frozen) and options.frozen:
        raise TypeError("cannot inherit frozen dataclass from a non-frozen one")
    if options.order and not options.eq:
        raise ValueError("eq must be true if order is true")
    if options.weakref_slot and not options.slots:
        raise TypeError("weakref_slot is True but slots is False")
    defaults, previous = _defaults(positional), None
    for it in positional if options.init else ():
        if it.name in defaults:
            previous = it.name
        elif previous is not None:
            raise TypeError(
                f"non-default argument {it.name!r} follows default argument {previous!r}"
            )


def _methods(cls: type, options: _DataclassParams, used: list[Field], own: set[str]) -> Any:
    stored = [it for it in used if it._field_type is _FIELD]
    compared = [it.name for it in stored if it.compare]
    hashed = [it.name for it in stored if _is_hashed(it)]

    def values(instance: object, names: list[str]) -> tuple[Any, ...]:
        return tuple([getattr(instance, name) for name in names])

    def equal(self: Any, other: Any) -> Any:
        if type(other) is not type(self):
            return NotImplemented
        return self is other or all(getattr(self, it) == getattr(other, it) for it in compared)

    def ordering(compare: Any) -> Any:
        def method(self: Any, other: Any) -> Any:
            if type(other) is not type(self):
                return NotImplemented
            return compare(values(self, compared), values(other, compared))

        return method

    optional: dict[str, Any] = {"__replace__": lambda self, /, **changes: replace(self, **changes)}
    required: dict[str, Any] = {}
    if options.init:
        optional["__init__"] = _initialiser(cls, used, options)
    if options.repr:
        optional["__repr__"] = lambda self: _show(self, cls)
    if options.eq:
        optional["__eq__"] = equal
    if options.order:
        for name in "__lt__", "__le__", "__gt__", "__ge__":
            required[name] = ordering(getattr(tuple, name))
    if options.frozen:
        required["__setattr__"] = lambda self, name, value: _assign(cls, self, name, value)
        required["__delattr__"] = lambda self, name: _assign(cls, self, name, MISSING)
    if options.unsafe_hash or options.eq:
        table = required if options.unsafe_hash else optional
        is_hashable = options.unsafe_hash or options.frozen
        table["__hash__"] = (lambda self: hash(values(self, hashed))) if is_hashable else None
    for name in filter(own.__contains__, required):
        advice = " Consider using functools.total_ordering" if len(name) == 6 else ""
        raise TypeError(f"Cannot overwrite attribute {name} in class {cls.__name__}{advice}")
    return {name: method for name, method in optional.items() if name not in own} | required


_shown_names: dict[Any, list[str]] = {}


def _show(instance: object, cls: Any) -> str:
    if id(instance) in _being_shown:
        return "..."
    if (names := _shown_names.get(cls)) is None:
        names = _shown_names[cls] = [it.name for it in fields(cls) if it.repr]
    _being_shown.add(id(instance))
    try:
        shown = [f"{name}={getattr(instance, name)!r}" for name in names]
        return f"{type(instance).__qualname__}({', '.join(shown)})"
    finally:
        _being_shown.discard(id(instance))


def _assign(cls: Any, instance: object, name: str, value: Any) -> None:
    """Sets an attribute of a frozen instance, or deletes it if `value` is `MISSING`."""
    if type(instance) is cls or name in cls.__dataclass_fields__:
        verb = "delete" if value is MISSING else "assign to"
        raise FrozenInstanceError(f"cannot {verb} field {name!r}")
    if value is MISSING:
        object.__delattr__(instance, name)
    else:
        object.__setattr__(instance, name, value)


def _initialiser(cls: type, used: list[Field], options: _DataclassParams) -> Any:
    positional = [it.name for it in used if it.init and not it.kw_only]
    named = [it.name for it in used if it.init and it.kw_only]
    defaults = _defaults(it for it in used if it.init or it.default_factory is not MISSING)
    if options.slots:
        defaults = _defaults(used)
    assign: Any = object.__setattr__ if options.frozen else setattr
    has_post_init, title = hasattr(cls, "__post_init__"), f"{cls.__qualname__}.__init__()"

    def __init__(self: Any, /, *arguments: Any, **keywords: Any) -> None:
        given = bind(title, positional, named, defaults, arguments, keywords)
        for it in used:
            if it._field_type is _FIELD and it.name in given:
                value = given[it.name]
                assign(self, it.name, it.default_factory() if value is _FACTORY else value)
        if has_post_init:
            self.__post_init__(*[given[it.name] for it in used if it._field_type is not _FIELD])

    return __init__


def _with_slots(cls: Any) -> Any:
    if "__slots__" in cls.__dict__:
        raise TypeError(f"{cls.__name__} already specifies __slots__")
    names = [it.name for it in fields(cls)]
    inherited = {
        name for name in names if isinstance(getattr(cls, name, None), MemberDescriptorType)
    }
    if cls.__dataclass_params__.weakref_slot and not hasattr(cls.__base__, "__weakref__"):
        names.append("__weakref__")
    dropped = {*names, "__dict__", "__weakref__"}
    namespace = {name: it for name, it in cls.__dict__.items() if name not in dropped}
    namespace["__slots__"] = tuple(name for name in names if name not in inherited)
    namespace["__qualname__"] = cls.__qualname__
    new = type(cls)(cls.__name__, cls.__bases__, namespace)
    if cls.__dataclass_params__.frozen:
        new.__setattr__ = lambda self, name, value: _assign(new, self, name, value)
        new.__delattr__ = lambda self, name: _assign(new, self, name, MISSING)
    for member in namespace.values():
        function = getattr(member, "fget", None) or getattr(member, "__func__", member)
        for cell in getattr(function, "__closure__", None) or ():
            if getattr(cell, "cell_contents", None) is cls:
                cell.cell_contents = new
    return new


def fields(class_or_instance: Any) -> tuple[Field, ...]:
    every = getattr(class_or_instance, "__dataclass_fields__", None)
    if every is None:
        raise TypeError("must be called with a dataclass type or instance")
    return tuple([it for it in every.values() if it._field_type is _FIELD])


def is_dataclass(obj: object) -> bool:
    return hasattr(obj if isinstance(obj, type) else type(obj), "__dataclass_fields__")


def _require_instance(obj: object, caller: str) -> None:
    if not hasattr(type(obj), "__dataclass_fields__"):
        raise TypeError(f"{caller}() should be called on dataclass instances")


def _convert(value: Any, build: Any) -> Any:
    kind: Any = type(value)
    if value is None or kind in (bool, int, float, str, bytes):
        return value
    if hasattr(kind, "__dataclass_fields__"):
        return build([(it.name, _convert(getattr(value, it.name), build)) for it in fields(value)])
    if isinstance(value, (list, tuple)):
        items = [_convert(item, build) for item in value]
        return kind(*items) if hasattr(value, "_fields") else kind(items)
    if isinstance(value, dict):
        pairs = [(_convert(key, build), _convert(item, build)) for key, item in value.items()]
        return (
            kind(value.default_factory, pairs) if hasattr(kind, "default_factory") else kind(pairs)
        )
    return copy.deepcopy(value)


def asdict(obj: object, *, dict_factory: Any = dict) -> Any:
    _require_instance(obj, "asdict")
    return _convert(obj, dict_factory)


def astuple(obj: object, *, tuple_factory: Any = tuple) -> Any:
    _require_instance(obj, "astuple")
    return _convert(obj, lambda pairs: tuple_factory([value for _, value in pairs]))


def replace(obj: Any, /, **changes: Any) -> Any:
    made = _runtime.rebuild(obj, getattr(type(obj), "__dataclass_copied__", None), changes)
    return _replace_slowly(obj, changes) if made is None else made


def _replace_slowly(obj: Any, changes: dict[str, Any]) -> Any:
    _require_instance(obj, "replace")
    for name, it in obj.__dataclass_fields__.items():
        if it._field_type is _FIELD_CLASSVAR or (it.init == (name in changes)):
            continue
        if not it.init:
            raise TypeError(
                f"field {name} is declared with init=False, it cannot be specified with replace()"
            )
        if it._field_type is _FIELD_INITVAR and it.default is MISSING:
            raise TypeError(f"InitVar {name!r} must be specified with replace()")
        changes[name] = getattr(obj, name)
    return type(obj)(**changes)


def make_dataclass(
    cls_name: str,
    fields: Any,
    *,
    bases: tuple[Any, ...] = (),
    namespace: Any = None,
    module: str = "__main__",
    decorator: Any = dataclass,
    **options: bool,
) -> Any:
    body, annotations = {"__module__": module, **(namespace or {})}, {}
    for item in fields:
        if isinstance(item, str):
            item = item, "typing.Any"
        if len(item) not in (2, 3):
            raise TypeError(f"Invalid field: {item!r}")
        name = item[0]
        if not isinstance(name, str) or not name.isidentifier():
            raise TypeError(f"Field names must be valid identifiers: {name!r}")
        if keyword.iskeyword(name):
            raise TypeError(f"Field names must not be keywords: {name!r}")
        if name in annotations:
            raise TypeError(f"Field name duplicated: {name!r}")
        annotations[name] = item[1]
        body.update(zip([name], item[2:]))
    body["__annotations__"] = annotations
    return decorator(types.new_class(cls_name, bases, {}, lambda it: it.update(body)), **options)
