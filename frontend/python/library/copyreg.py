"""How objects of other classes are taken apart, for `copy`."""

from typing import Any

dispatch_table: dict[type, Any] = {}


def pickle(ob_type: type, pickle_function: Any, constructor_ob: Any = None) -> None:
    if not callable(pickle_function):
        raise TypeError("reduction functions must be callable")
    dispatch_table[ob_type] = pickle_function


def __newobj__(cls: Any, *args: Any) -> Any:
    return cls.__new__(cls, *args)


def __newobj_ex__(cls: Any, args: Any, kwargs: Any) -> Any:
    return cls.__new__(cls, *args, **kwargs)
