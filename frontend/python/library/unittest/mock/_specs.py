"""Mocks that follow a model: any object, or `open`."""

import inspect
import io
from typing import Any

from ._calls import DEFAULT
from ._mocks import (
    AsyncMock,
    InvalidSpecError,
    MagicMock,
    NonCallableMagicMock,
    is_mock,
    signature_of,
)

_FILE_MEMBERS = """
    __enter__ __exit__ __iter__ __next__ buffer close closed detach encoding errors fileno flush
    getbuffer getvalue isatty line_buffering name newlines read read1 readable readinto readinto1
    readline readlines reconfigure seek seekable tell truncate writable write write_through
    writelines
"""


def _is_function(value: Any) -> bool:
    return inspect.isroutine(value) or isinstance(value, (staticmethod, classmethod))


def create_autospec(
    spec: Any,
    spec_set: bool = False,
    instance: bool = False,
    *,
    unsafe: bool = False,
    **kwargs: Any,
) -> Any:
    if is_mock(spec):
        raise InvalidSpecError(f"Cannot autospec a Mock object. [object={spec!r}]")
    check_keywords(kwargs, unsafe)
    mock = _follow(spec, spec_set, instance, kwargs.pop("name", None), kwargs.pop("wraps", None))
    if inspect.isfunction(spec):
        # Like the function, it is given the instance when it is a class's attribute.
        def bind(mock: Any, instance: Any, owner: Any = None) -> Any:
            return mock if instance is None else type(mock.reset_mock)(mock, instance)

        type(mock).__get__ = bind
        mock.__dict__.update(mock=mock, __name__=spec.__name__, __qualname__=spec.__qualname__)
        mock.__dict__["__signature__"], mock._mock_label = mock._mock_signature, spec.__name__
    mock.configure_mock(**kwargs)
    return mock


def check_keywords(kwargs: Any, unsafe: bool) -> None:
    for slip in () if unsafe else ("autospect", "auto_spec", "set_spec"):
        if slip in kwargs:
            raise RuntimeError(f"{slip!r} might be a typo; use unsafe=True if this is intended")


def _follow(
    model: Any, is_strict: bool, as_instance: bool, name: Any = None, wraps: Any = None
) -> Any:
    model = type(model) if type(model) in (list, tuple) else model
    is_class, is_descriptor = isinstance(model, type), inspect.isdatadescriptor(model)
    function = model.__func__ if isinstance(model, (staticmethod, classmethod)) else model
    if is_class and as_instance:
        is_callable = any("__call__" in base.__dict__ for base in model.__mro__)
    else:
        is_callable = is_descriptor or callable(function)
    kind: Any = MagicMock if is_callable else NonCallableMagicMock
    kind = AsyncMock if inspect.iscoroutinefunction(function) else kind
    spec = None if is_descriptor else function
    mock = kind(name=name, wraps=wraps, **{"spec_set" if is_strict else "spec": spec})
    mock._mock_checks_calls = True
    if is_class and as_instance:
        mock._mock_signature = signature_of(model.__call__, True) if is_callable else None
    elif isinstance(model, classmethod):
        mock._mock_signature = signature_of(model, True)
    if is_class and not as_instance:
        mock.return_value = _follow(model, is_strict, True)

    def child(name: str) -> Any:
        member = getattr(model, name, None)
        made = _follow(member, is_strict, False, None, getattr(wraps, name, None))
        if is_class and inspect.isfunction(inspect.getattr_static(model, name, None)):
            made._mock_signature = signature_of(member, True)
        mock._mock_adopt(made, name)
        return made

    mock._mock_maker = None if spec is None or _is_function(model) else child
    return mock


def mock_open(mock: Any = None, read_data: Any = "") -> Any:
    streams: list[Any] = []

    def start(*args: Any, **kwargs: Any) -> Any:
        streams[:] = [
            io.BytesIO(read_data) if isinstance(read_data, bytes) else io.StringIO(read_data)
        ]
        return DEFAULT

    def serve(method: Any, action: Any) -> None:
        method.return_value = None
        method.side_effect = lambda *args: action(*args) if method.return_value is None else DEFAULT

    def leave(*details: Any) -> None:
        handle.close()

    handle = MagicMock(spec=_FILE_MEMBERS.split())
    handle.__enter__.return_value, handle.__exit__.side_effect = handle, leave
    handle.write.return_value = None
    serve(handle.read, lambda *args: streams[0].read(*args))
    serve(handle.readline, lambda *args: streams[0].readline(*args))
    serve(handle.readlines, lambda *args: streams[0].readlines(*args))
    handle.__iter__.side_effect = lambda: (line for line in streams[0])
    handle.__next__.side_effect = lambda: next(streams[0])
    start()
    mock = MagicMock(name="open", spec=open) if mock is None else mock
    mock.side_effect, mock.return_value = start, handle
    return mock
