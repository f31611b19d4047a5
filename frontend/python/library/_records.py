"""The metaclasses behind `typing.NamedTuple` and `typing.TypedDict`."""

import collections
import typing
from annotationlib import type_repr
from types import GenericAlias
from typing import Any

from _namedtuple import install


class _NamedTupleMeta(type):
    def __new__(mcls, name: str, bases: Any, namespace: Any) -> Any:
        if not bases:
            return super().__new__(mcls, name, bases, namespace)
        fields = dict(namespace.get("__annotation_text__", ()))
        defaults: list[str] = []
        for field in fields:
            if field in namespace:
                defaults.append(field)
            elif defaults:
                raise TypeError(
                    f"Non-default namedtuple field {field} cannot follow default "
                    f"field{'s' * (len(defaults) > 1)} {', '.join(defaults)}"
                )
        values, module = [namespace[field] for field in defaults], namespace["__module__"]
        make: Any = collections.namedtuple
        cls = make(name, list(fields), defaults=values, module=module)
        for key, value in namespace.items():
            if key in (
                "__new__",
                "__init__",
                "__slots__",
                "_fields",
                "_make",
                "_replace",
                "_asdict",
            ):
                raise AttributeError(f"Cannot overwrite NamedTuple attribute {key}")
            if key == "__classcell__":
                value.cell_contents = cls
            elif key not in fields and key != "__record_new__":
                setattr(cls, key, value)
        if typing.Generic in bases:
            cls.__class_getitem__ = classmethod(GenericAlias)
        return install(cls, namespace.get("__record_new__"))

    def __call__(cls, typename: str, fields: Any = (), /) -> Any:
        annotations = dict(fields)
        made = collections.namedtuple(typename, list(annotations))  # type: ignore[misc]
        setattr(made, "__annotations" + "__", annotations)
        return made


class _TypedDictMeta(type):
    def __new__(mcls, name: str, bases: Any, namespace: Any, total: bool = True) -> Any:
        kept = (typing.Generic, dict) if typing.Generic in bases else (dict,)
        cls: Any = super().__new__(mcls, name, kept, namespace)
        cls._parents = [base for base in bases if isinstance(base, mcls)]
        required = {key: it for base in cls._parents for key, it in base._required.items()}
        frozen = {key for base in cls._parents for key in base.__readonly_keys__}
        for key, text in namespace.get("__annotation_text__", ()):
            words = [it.strip("'\" ").rpartition(".")[2] for it in text.split("[")[:-1]]
            required[key] = "Required" in words or (total and "NotRequired" not in words)
            frozen = frozen | {key} if "ReadOnly" in words else frozen - {key}
        cls.__readonly_keys__ = frozenset(frozen)
        cls.__mutable_keys__ = frozenset(required) - frozen
        cls._required, cls.__total__ = required, total
        cls.__required_keys__ = frozenset(key for key in required if required[key])
        cls.__optional_keys__ = frozenset(key for key in required if not required[key])
        own = namespace.get("__annotate_func__", lambda format: {})

        def annotate(format: int) -> dict[str, Any]:
            inherited = [base.__annotate_func__(format) for base in cls._parents]
            return {key: it for part in (*inherited, own(format)) for key, it in part.items()}

        cls.__annotate_func__ = annotate
        return cls

    def __call__(cls, /, *arguments: Any, **keywords: Any) -> Any:
        if cls is not typing.TypedDict:
            return dict(*arguments, **keywords)
        if len(arguments) not in (1, 2):
            raise TypeError("TypedDict() takes a name and a dictionary of fields")
        name, fields = arguments[0], dict(*arguments[1:])
        namespace = {
            "__annotation_text__": [(key, type_repr(hint)) for key, hint in fields.items()],
            "__annotate_func__": lambda format: dict(fields),
        }
        return _TypedDictMeta(name, (), namespace, **keywords)

    def __instancecheck__(cls, instance: object) -> bool:
        raise TypeError("TypedDict does not support instance and class checks")

    __subclasscheck__ = __instancecheck__
