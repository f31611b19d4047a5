"""Enumerations.

Members are plain attributes of their class, and `name` and `value` plain attributes of each
member, so that reading one runs no code.
"""

import sys
from builtins import property as _property
from types import MappingProxyType
from typing import Any

_UNSET: Any = object()
_RESERVED = (
    "_order_", "_generate_next_value_", "_numeric_repr_", "_missing_", "_ignore_",
    "_iter_member_", "_iter_member_by_value_", "_iter_member_by_def_", "_add_alias_",
    "_add_value_alias_", "_value_repr_", "_boundary_",
)  # fmt: skip
_FLAG_OPERATORS = "__or__", "__and__", "__xor__", "__ror__", "__rand__", "__rxor__", "__invert__"


class auto:
    def __init__(self, value: Any = _UNSET) -> None:
        self.value = value

    def __repr__(self) -> str:
        return f"auto({'_auto_null' if self.value is _UNSET else repr(self.value)})"


class member:
    def __init__(self, value: Any) -> None:
        self.value = value


class nonmember:
    def __init__(self, value: Any) -> None:
        self.value = value


class property(_property):
    """An attribute of members, which leaves its name on the class to a member."""

    member: Any = None

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, instance: Any, owner: Any = None) -> Any:
        if instance is not None:
            return super().__get__(instance, owner)
        if self.member is None:
            raise AttributeError(f"{owner!r} has no attribute {self.name!r}")
        return self.member


def _is_descriptor(value: object) -> bool:
    return hasattr(value, "__get__") or hasattr(value, "__set__") or hasattr(value, "__delete__")


class EnumDict(dict[str, Any]):
    """The namespace of an enumeration's body, which notes the members as they are defined."""

    def __init__(self, cls_name: str | None = None) -> None:
        self._private_prefix = f"_{cls_name}__"
        self._members: dict[str, Any] = {}
        self._ignored: list[str] = []
        self._generate: Any = None
        self._values: list[Any] = []
        self._has_generated = False

    @_property
    def member_names(self) -> list[str]:
        return list(self._members)

    def __setitem__(self, name: str, value: Any) -> None:
        if name.startswith(self._private_prefix) or name[:2] == name[-2:] == "__":
            pass
        elif len(name) > 2 and name[0] == name[-1] == "_" and "_" not in (name[1], name[-2]):
            self._reserve(name, value)
        elif name in self._members:
            raise TypeError(f"{name!r} already defined as {self[name]!r}")
        elif isinstance(value, nonmember):
            value = value.value
        elif not (name in self._ignored or _is_descriptor(value) or self._is_nested(value)):
            if name in self:
                raise TypeError(f"{name!r} already defined as {self[name]!r}")
            value = self._number(name, value.value if isinstance(value, member) else value)
            self._members[name] = value
        super().__setitem__(name, value)

    def _reserve(self, name: str, value: Any) -> None:
        if name not in _RESERVED and not name.startswith("_repr_"):
            raise ValueError(f"_sunder_ names, such as {name!r}, are reserved for future Enum use")
        if name == "_generate_next_value_":
            if self._has_generated:
                raise TypeError("_generate_next_value_ must be defined before members")
            self._generate = value
        elif name == "_ignore_":
            self._ignored = _names(value)

    def _is_nested(self, value: Any) -> bool:
        prefix = f"{self.get('__qualname__')}."
        return isinstance(value, type) and value.__qualname__ == prefix + value.__name__

    def _number(self, name: str, value: Any) -> Any:
        def settle(part: Any) -> Any:
            if not isinstance(part, auto):
                return part
            if part.value is _UNSET:
                part.value = self._generate(name, 1, len(self._members), self._values[:])
                self._has_generated = True
            self._values.append(part.value)
            return part.value

        if isinstance(value, tuple) and any(isinstance(part, auto) for part in value):
            parts = [settle(part) for part in value]
            return tuple(parts) if type(value) is tuple else type(value)(*parts)
        if not isinstance(value, auto):
            self._values.append(value)
        return settle(value)

    def update(self, members: Any = (), /, **more: Any) -> None:
        for name, value in dict(members, **more).items():
            self[name] = value


def _names(names: Any) -> list[Any]:
    return names.replace(",", " ").split() if isinstance(names, str) else list(names)


def _owner(cls: type, name: str) -> Any:
    return next((base for base in cls.__mro__ if name in base.__dict__), None)


def _data_type(cls: type) -> Any:
    """The class that members are instances of, besides being members."""
    for base in cls.__mro__[1:-1]:
        if not isinstance(base, EnumType) and (
            _owner(base, "__new__") is not object or "__dataclass_fields__" in base.__dict__
        ):
            return base
    return object


class EnumType(type):
    _member_map_: dict[str, Any]
    _member_names_: list[str]
    _value2member_map_: dict[Any, Any]

    @classmethod
    def __prepare__(mcls, name: str, bases: Any, /, **keywords: Any) -> EnumDict:
        namespace = EnumDict(name)
        for base in bases:
            if isinstance(base, EnumType) and base._member_names_:
                raise TypeError(f"<enum {name!r}> cannot extend {base!r}")
        if bases and not isinstance(bases[-1], EnumType):
            raise TypeError(
                "new enumerations should be created as "
                "`EnumName([mixin_type, ...] [data_type,] enum_type)`"
            )
        if bases:
            namespace._generate = getattr(bases[-1], "_generate_next_value_", None)
        return namespace

    def __new__(
        mcls, name: str, bases: Any, namespace: EnumDict, /, boundary: Any = None, **keywords: Any
    ) -> Any:
        members = namespace._members
        for invalid in {"mro", ""}.intersection(members):
            raise ValueError(f"invalid enum member name(s) {invalid!r}")
        hidden = {*members, *namespace._ignored, "_ignore_", "_order_"}
        body = {key: value for key, value in namespace.items() if key not in hidden}
        if "__new__" in body:
            body["__new_member__"] = staticmethod(body.pop("__new__"))
        body.update(
            _member_map_={}, _member_names_=[], _value2member_map_={}, _has_unhashable_=False
        )
        if boundary is not None:
            body["_boundary_"] = boundary
        cls: Any = super().__new__(mcls, name, bases, body, **keywords)
        cls._member_type_ = _data_type(cls)
        if bases:
            _choose_text_methods(cls, body)
        for key, value in members.items():
            _add_member(cls, key, value)
        if hasattr(cls, "_boundary_"):
            cls._flag_mask_ = 0
            for value in cls._value2member_map_:
                cls._flag_mask_ |= max(value, 0)
            for key in _FLAG_OPERATORS:
                if _owner(cls, key) is int:
                    setattr(cls, key, getattr(bases[-1], key))
        if "_order_" in namespace:
            aliases = set(members).difference(cls._member_names_)
            order = [key for key in _names(namespace["_order_"]) if key not in aliases]
            if order != cls._member_names_:
                lists = f"{cls._member_names_!r}\n  {order!r}"
                raise TypeError(f"member order does not match _order_:\n  {lists}")
        return cls

    def __call__(cls, value: Any, names: Any = _UNSET, *more: Any, **options: Any) -> Any:
        if not cls._member_map_:
            if names is _UNSET:
                raise TypeError(
                    f"{cls} has no members; specify `names=()` if you meant to create a new, "
                    "empty, enum"
                )
            return _create(cls, value, names, **options)
        if names is not _UNSET:
            value = (value, names, *more)
        found = value if type(value) is cls else _find(cls, value)
        if found is None:
            found = cls._missing_(value)
            if found is None:
                raise ValueError(f"{value!r} is not a valid {cls.__qualname__}")
            if not isinstance(found, cls) and not hasattr(cls, "_flag_mask_"):
                raise TypeError(
                    f"error in {cls.__name__}._missing_: returned {found!r} instead of None or "
                    "a valid member"
                )
        return found

    def __contains__(cls, value: object) -> bool:
        if isinstance(value, cls) or _find(cls, value) is not None:
            return True
        try:
            return hasattr(cls, "_flag_mask_") and isinstance(cls._missing_(value), cls)
        except ValueError:
            return False

    def __getitem__(cls, name: str) -> Any:
        return cls._member_map_[name]

    def __iter__(cls) -> Any:
        return iter([cls._member_map_[name] for name in cls._member_names_])

    def __reversed__(cls) -> Any:
        return reversed(list(cls))

    def __dir__(cls) -> list[str]:
        special = "class contains doc getitem init_subclass iter len members module name qualname"
        names = {*(f"__{it}__" for it in special.split()), *cls._member_names_}
        return sorted(names if cls._member_type_ is object else {*names, *dir(cls._member_type_)})

    def __len__(cls) -> int:
        return len(cls._member_names_)

    def __bool__(cls) -> bool:
        return True

    @_property
    def __members__(cls) -> Any:
        return MappingProxyType(cls._member_map_)

    def __repr__(cls) -> str:
        return f"<{'flag' if hasattr(cls, '_flag_mask_') else 'enum'} {cls.__name__!r}>"

    def __setattr__(cls, name: str, value: Any) -> None:
        if name in cls._member_map_:
            raise AttributeError(f"cannot reassign member {name!r}")
        super().__setattr__(name, value)

    def __delattr__(cls, name: str) -> None:
        if name in cls._member_map_:
            raise AttributeError(f"{cls.__name__!r} cannot delete member {name!r}.")
        super().__delattr__(name)


EnumMeta = EnumType


def _choose_text_methods(cls: Any, body: dict[str, Any]) -> None:
    """A member shows as a member, not as its data type, unless it is a `ReprEnum`."""
    data_type, enum = cls._member_type_, cls.__bases__[-1]
    if any(base.__dict__.get("__shows_value__") for base in cls.__bases__):
        if data_type is object:
            raise TypeError(
                "ReprEnum subclasses must be mixed with a data type (i.e. int, str, float, etc.)"
            )
        is_plain = data_type.__str__ is object.__str__
        if "__str__" not in body:
            cls.__str__ = data_type.__repr__ if is_plain else data_type.__str__
        if "__format__" not in body:
            cls.__format__ = data_type.__format__
    for name in "__repr__", "__str__", "__format__":
        if _owner(cls, name) in data_type.__mro__:
            setattr(cls, name, getattr(enum, name))


def _find(cls: Any, value: Any) -> Any:
    try:
        found = cls._value2member_map_.get(value)
        if found is not None or not cls._has_unhashable_:
            return found
    except TypeError:
        pass
    return next((it for it in cls._member_map_.values() if it._value_ == value), None)


def _add_member(cls: Any, name: str, value: Any) -> None:
    data_type, make = cls._member_type_, getattr(cls, "__new_member__", None)
    arguments = value if isinstance(value, tuple) and data_type is not tuple else (value,)
    if make is not None:
        new = make(cls, *arguments)
    elif data_type.__new__ is object.__new__:
        new = object.__new__(cls)
    else:
        new = data_type.__new__(cls, *arguments)
    if not hasattr(new, "_value_"):
        new._value_ = value if data_type is object else data_type(*arguments)
    new._name_, new._sort_order_, new.__objclass__ = name, len(cls._member_names_), cls
    new.__init__(*arguments)

    found = _find(cls, new._value_)
    if found is None:
        found = _publish(new)
        if not hasattr(cls, "_boundary_") or (new._value_ > 0 and new._value_.bit_count() == 1):
            cls._member_names_.append(name)
        try:
            cls._value2member_map_[new._value_] = new
        except TypeError:
            cls._has_unhashable_ = True
    found._add_alias_(name)


def _publish(new: Any) -> Any:
    """Copies the name and value to where they are read fastest, unless the class computes them."""
    for name, value in ("name", new._name_), ("value", new._value_):
        found = _owner(type(new), name).__dict__[name]
        if isinstance(found, (_Attribute, type(new))):
            object.__setattr__(new, name, value)
    return new


def _create(
    cls: Any,
    name: str,
    names: Any,
    *,
    module: str = "__main__",
    qualname: str | None = None,
    type: Any = None,
    start: int = 1,
    boundary: Any = None,
) -> Any:
    bases = (cls,) if type is None else (type, cls)
    namespace = cls.__class__.__prepare__(name, bases)
    namespace.update(__module__=module, __qualname__=qualname or name)
    values: list[Any] = []
    for item in names.items() if hasattr(names, "items") else _names(names or ()):
        if isinstance(item, str):
            item = item, cls._generate_next_value_(item, start, len(values), values[:])
        namespace[item[0]] = item[1]
        values.append(item[1])
    return cls.__class__.__new__(cls.__class__, name, bases, namespace, boundary=boundary)


class _Attribute:
    """Reads `_name_` or `_value_`, for `super()` and for a member that is still being made."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __get__(self, instance: Any, owner: Any = None) -> Any:
        if instance is None:
            raise AttributeError(f"{owner!r} has no attribute {self._name!r}")
        return getattr(instance, f"_{self._name}_")


class Enum(metaclass=EnumType):
    _name_: Any
    _value_: Any
    name: Any = _Attribute("name")
    value: Any = _Attribute("value")

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        pass

    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: list[Any]) -> Any:
        try:
            return max(last_values) + 1 if last_values else start
        except TypeError:
            raise TypeError("unable to sort non-numeric values") from None

    @classmethod
    def _missing_(cls, value: Any) -> Any:
        return None

    def _add_alias_(self, name: str) -> None:
        cls: Any = type(self)
        if cls._member_map_.get(name, self) is not self:
            raise NameError(f"{name!r} is already bound: {cls._member_map_[name]!r}")
        attribute: Any = self
        hidden = (owner := _owner(cls, name)) and owner.__dict__[name]
        if isinstance(hidden, _property) and type(hidden) is not _property:
            attribute = property(hidden.fget, hidden.fset, hidden.fdel)
            attribute.member = self
        type.__setattr__(cls, name, attribute)
        cls._member_map_[name] = self

    def _add_value_alias_(self, value: Any) -> None:
        if (known := self._value2member_map_.setdefault(value, self)) is not self:
            raise ValueError(f"{value!r} is already bound: {known!r}")

    def __reduce_ex__(self, protocol: Any) -> Any:
        return type(self), (self._value_,)

    def __setattr__(self, name: str, value: Any) -> None:
        if name in ("name", "value") and isinstance(
            _owner(type(self), name).__dict__[name], _Attribute
        ):
            raise AttributeError(f"<enum 'Enum'> cannot set attribute {name!r}")
        object.__setattr__(self, name, value)

    def __repr__(self) -> str:
        shown = repr(self._value_)
        if hasattr(self._value_, "__dataclass_fields__") and self._member_type_ is not object:
            shown = shown.partition("(")[2][:-1]
        return f"<{type(self).__name__}.{self._name_}: {shown}>"

    def __str__(self) -> str:
        return f"{type(self).__name__}.{self._name_}"

    def __format__(self, specification: str) -> str:
        return format(str(self), specification)

    def __copy__(self) -> Any:
        return self

    def __deepcopy__(self, memo: Any) -> Any:
        return self


class ReprEnum(Enum):
    __shows_value__ = True


class IntEnum(int, ReprEnum):
    pass


class StrEnum(str, ReprEnum):
    def __new__(cls, *values: Any) -> Any:
        if len(values) == 1 and not isinstance(values[0], str):
            raise TypeError(f"{values[0]!r} is not a string")
        new = str.__new__(cls, *values)
        new._value_ = str(*values)
        return new

    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: list[Any]) -> Any:
        return name.lower()


class FlagBoundary(StrEnum):
    STRICT = auto()
    CONFORM = auto()
    EJECT = auto()
    KEEP = auto()


STRICT = FlagBoundary.STRICT
CONFORM = FlagBoundary.CONFORM
EJECT = FlagBoundary.EJECT
KEEP = FlagBoundary.KEEP


def show_flag_values(value: int) -> list[int]:
    return [1 << bit for bit in range(int(value).bit_length()) if value >> bit & 1]


def bin(num: int, max_bits: int | None = None) -> str:
    width = max(max_bits or 0, num.bit_length())
    digits = f"{num & ((1 << width) - 1):0{width}b}"
    return f"0b{int(num < 0)} {digits if width else ''}"


class Flag(Enum, boundary="strict"):
    _numeric_repr_ = staticmethod(repr)

    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: list[Any]) -> Any:
        return 1 << max(last_values).bit_length() if count else start

    @classmethod
    def _missing_(cls, value: Any) -> Any:
        if not isinstance(value, int):
            raise ValueError(f"{value!r} is not a valid {cls.__qualname__}")
        mask = cls._flag_mask_
        span = 1 << mask.bit_length()
        if not -span <= value < span or value & (span - 1) & ~mask:
            if cls._boundary_ == "strict":
                width = max(value.bit_length(), mask.bit_length())
                raise ValueError(
                    f"{cls!r} invalid value {value!r}\n    given {bin(value, width)}\n"
                    f"  allowed {bin(mask, width)}"
                )
            if cls._boundary_ == "eject":
                return value
            if cls._boundary_ == "conform":
                value &= mask
            elif value < 0:
                value += max(span, 1 << value.bit_length())
        value = int(value + span if value < 0 else value)
        if value not in cls._value2member_map_:
            cls._value2member_map_[value] = _combination(cls, value)
        return cls._value2member_map_[value]

    def __iter__(self) -> Any:
        return iter([it for it in type(self) if it._value_ & self._value_])

    def __len__(self) -> int:
        return self._value_.bit_count()

    def __bool__(self) -> bool:
        return bool(self._value_)

    def __contains__(self, other: Any) -> bool:
        if not isinstance(other, type(self)):
            names = f"{type(other).__qualname__!r} and {type(self).__qualname__!r}"
            raise TypeError(f"unsupported operand type(s) for 'in': {names}")
        return other._value_ & self._value_ == other._value_

    def __repr__(self) -> str:
        name = "" if self._name_ is None else f".{self._name_}"
        return f"<{type(self).__name__}{name}: {self._value_!r}>"

    def __str__(self) -> str:
        name = f"({self._value_!r})" if self._name_ is None else f".{self._name_}"
        return type(self).__name__ + name

    def __or__(self, other: Any) -> Any:
        other = _operand(self, other)
        return other if other is NotImplemented else type(self)(self._value_ | other)

    def __and__(self, other: Any) -> Any:
        other = _operand(self, other)
        return other if other is NotImplemented else type(self)(self._value_ & other)

    def __xor__(self, other: Any) -> Any:
        other = _operand(self, other)
        return other if other is NotImplemented else type(self)(self._value_ ^ other)

    def __invert__(self) -> Any:
        if self._boundary_ in ("eject", "keep"):
            return type(self)(~self._value_)
        return type(self)(sum(it._value_ for it in type(self)) & ~self._value_)

    __ror__, __rand__, __rxor__ = __or__, __and__, __xor__


def _operand(flag: Any, other: Any) -> Any:
    if isinstance(other, type(flag)):
        return other._value_
    data_type = flag._member_type_
    return other if data_type is not object and isinstance(other, data_type) else NotImplemented


def _combination(cls: Any, value: int) -> Any:
    data_type = cls._member_type_
    new = object.__new__(cls) if data_type is object else data_type.__new__(cls, value)
    parts = [it for it in cls if it._value_ & value]
    covered = sum(it._value_ for it in parts)
    if value & cls._flag_mask_ & ~covered:
        wider = (it for it in cls._member_map_.values() if it._value_ and it not in parts)
        parts += [it for it in wider if it._value_ & value == it._value_]
    names = [it._name_ for it in parts]
    for part in parts:
        covered |= part._value_
    if names and value != covered:
        names.append(cls._numeric_repr_(value ^ covered))
    new._value_, new._name_ = value, "|".join(names) or None
    return _publish(new)


class IntFlag(int, ReprEnum, Flag, boundary="keep"):
    __repr__ = Flag.__repr__


def unique(enumeration: Any) -> Any:
    members = enumeration._member_map_.items()
    aliases = [f"{name} -> {it._name_}" for name, it in members if name != it._name_]
    if aliases:
        raise ValueError(f"duplicate values found in {enumeration!r}: {', '.join(aliases)}")
    return enumeration


class EnumCheck(StrEnum):
    CONTINUOUS = "no skipped integer values"
    NAMED_FLAGS = "multi-flag aliases may not contain unnamed flags"
    UNIQUE = "one name per value"


CONTINUOUS = EnumCheck.CONTINUOUS
NAMED_FLAGS = EnumCheck.NAMED_FLAGS
UNIQUE = EnumCheck.UNIQUE


class verify:
    def __init__(self, *checks: EnumCheck) -> None:
        self.checks = checks

    def __call__(self, enumeration: Any) -> Any:
        members, values = enumeration._member_map_, [it._value_ for it in enumeration]
        kind = "flag" if hasattr(enumeration, "_flag_mask_") else "enum"
        if UNIQUE in self.checks:
            aliases = [f"{name} -> {it._name_}" for name, it in members.items() if name != it.name]
            if aliases:
                raise ValueError(f"aliases found in {enumeration!r}: {', '.join(aliases)}")
        if CONTINUOUS in self.checks and values:
            low, high = min(values), max(values)
            wanted = show_flag_values(high - low) if kind == "flag" else range(low, high)
            if missing := ", ".join(str(value) for value in wanted if value not in values):
                name = enumeration.__name__
                raise ValueError(f"invalid {kind} {name!r}: missing values {missing}")
        if NAMED_FLAGS in self.checks and (unnamed := enumeration._flag_mask_ & ~sum(values)):
            *names, last = [it for it in members if max(members[it]._value_, 0) & unnamed]
            who = f"aliases {', '.join(names)} and {last} are" if names else f"alias {last} is"
            what = "value" if unnamed.bit_count() == 1 else "combined values of"
            raise ValueError(
                f"invalid Flag {enumeration.__name__!r}: {who} missing {what} {unnamed:#x} "
                "[use enum.show_flag_values(value) for details]"
            )
        return enumeration


def pickle_by_global_name(self: Any, proto: int) -> Any:
    return self.name


def pickle_by_enum_name(self: Any, proto: int) -> Any:
    return getattr, (type(self), self._name_)


def global_enum_repr(self: Any) -> str:
    return f"{type(self).__module__.rpartition('.')[2]}.{self._name_}"


def global_flag_repr(self: Any) -> str:
    module = type(self).__module__.rpartition(".")[2]
    if self._name_ is None:
        return f"{module}.{type(self).__name__}({self._value_!r})"
    return "|".join(it if it[0].isdigit() else f"{module}.{it}" for it in self._name_.split("|"))


def global_str(self: Any) -> str:
    return f"{type(self).__name__}({self._value_!r})" if self._name_ is None else self._name_


def global_enum(cls: Any, update_str: bool = False) -> Any:
    cls.__repr__ = global_flag_repr if hasattr(cls, "_flag_mask_") else global_enum_repr
    if update_str or not issubclass(cls, ReprEnum):
        cls.__str__ = global_str
    for name, member in cls._member_map_.items():
        setattr(sys.modules[cls.__module__], name, member)
    return cls
