"""The mocks. Each has a class of its own, which holds its special methods."""

import inspect
import sys
from typing import Any

from ._calls import DEFAULT, CallList, _Call, joined
from ._checks import AwaitChecks, Checks


def _special(names: str) -> frozenset[str]:
    return frozenset(f"__{name}__" for name in names.split())


_ARITHMETIC = "add sub mul matmul truediv floordiv mod lshift rshift and xor or pow".split()
_AWAITED = _special("aenter aexit anext")
# What a `MagicMock` has from the start, and what else any mock can be given.
_READY = _AWAITED | _special(
    "lt gt le ge eq ne getitem setitem delitem len contains iter hash str sizeof enter exit divmod "
    "rdivmod neg pos abs invert complex int float index round trunc floor ceil bool next fspath "
    "aiter " + " ".join(side + name for name in _ARITHMETIC for side in ("", "r", "i"))
)
_SUPPORTED = _READY | _special(
    "get set delete reversed missing reduce reduce_ex getinitargs getnewargs getstate setstate "
    "getformat repr dir subclasses format getnewargs_ex"
)
_UNSUPPORTED = _special("getattr setattr init new prepare instancecheck subclasscheck del")
_ANSWERS = dict(
    __lt__=NotImplemented, __gt__=NotImplemented, __le__=NotImplemented, __ge__=NotImplemented,
    __int__=1, __contains__=False, __len__=0, __exit__=False, __complex__=1j, __float__=1.0,
    __bool__=True, __index__=1, __aexit__=False,
)  # fmt: skip
_RECORDS = frozenset(
    "called call_count call_args call_args_list mock_calls method_calls return_value side_effect "
    "await_count await_args await_args_list".split()
)
# A test that means to assert something must not pass because of a slip.
_SLIPS = "assert", "assret", "asert", "aseert", "assrt"
_DELETED = object()


class InvalidSpecError(Exception):
    __module__ = "unittest.mock"


def is_mock(value: Any) -> bool:
    return issubclass(type(value), NonCallableMock)


def _is_exception(value: Any) -> bool:
    return issubclass(value if isinstance(value, type) else type(value), BaseException)


def signature_of(target: Any, skips_first: bool = False) -> Any:
    if isinstance(target, type):
        start = target.__init__  # type: ignore[misc]
        return signature_of(start, True) if inspect.isfunction(start) else None
    try:
        signature = inspect.signature(
            getattr(target, "__func__", target) if skips_first else target
        )
    except TypeError, ValueError:
        return None
    parameters = list(signature.parameters.values())
    skips_first = (
        skips_first and bool(parameters) and parameters[0].kind != parameters[0].VAR_POSITIONAL
    )
    return signature.replace(parameters=parameters[skips_first:])


class NonCallableMock(Checks):
    __module__ = "unittest.mock"
    _mock_parent: Any = None
    # Its step from its parent, or else its own name.
    _mock_step: Any = None
    # What it is called if it has neither.
    _mock_label = "mock"
    _mock_names: Any = None
    _mock_class: Any = None
    _mock_signature: Any = None
    _mock_result: Any = DEFAULT
    _mock_effect: Any = None
    _mock_is_strict = _mock_is_sealed = _mock_checks_calls = False
    # Makes the child for a name, if the mock follows a model.
    _mock_maker: Any = None
    _mock_coroutines: Any = ()

    def __new__(cls, /, *args: Any, **kwargs: Any) -> Any:
        spec = kwargs.get("spec_set", kwargs.get("spec", args[0] if args else None))
        bases: Any = (cls,)
        if (
            not issubclass(cls, _Awaited)
            and not is_mock(spec)
            and inspect.iscoroutinefunction(spec)
        ):
            bases = (_Awaited, cls)
        return object.__new__(type(cls.__name__, bases, {"__doc__": cls.__doc__}))

    def __init__(
        self,
        spec: Any = None,
        wraps: Any = None,
        name: Any = None,
        spec_set: Any = None,
        *,
        unsafe: bool = False,
        **kwargs: Any,
    ) -> None:
        self._mock_children: dict[str, Any] = {}
        self._mock_step, self._mock_wraps, self._mock_is_unsafe = name, wraps, unsafe
        self._mock_forget()
        self.mock_add_spec(spec if spec_set is None else spec_set, spec_set is not None)
        self.configure_mock(**kwargs)

    def _mock_forget(self) -> None:
        self.called, self.call_count = False, 0
        self.call_args: Any = None
        self.call_args_list, self.mock_calls, self.method_calls = CallList(), CallList(), CallList()

    def mock_add_spec(self, spec: Any, spec_set: bool = False) -> None:
        if is_mock(spec):
            raise InvalidSpecError(f"Cannot spec a Mock object. [object={spec!r}]")
        self._mock_names, self._mock_is_strict = spec, spec_set
        if spec is not None and type(spec) not in (list, tuple):
            self._mock_class = spec if isinstance(spec, type) else type(spec)
            self._mock_signature = signature_of(spec) if callable(spec) else None
            self._mock_names = [*dir(spec), *getattr(spec, "__dataclass_fields__", ())]
            members = [(it, inspect.getattr_static(spec, it, None)) for it in self._mock_names]
            self._mock_coroutines = [
                name
                for name, it in members
                if inspect.iscoroutinefunction(getattr(it, "__func__", it))
            ]

    def configure_mock(self, /, **kwargs: Any) -> None:
        for path in sorted(kwargs, key=lambda it: it.count(".")):
            *owners, last = path.split(".")
            target = self
            for name in owners:
                target = getattr(target, name)
            setattr(target, last, kwargs[path])

    def attach_mock(self, mock: Any, attribute: str) -> None:
        inner = mock if is_mock(mock) else mock.mock
        inner._mock_parent = inner._mock_step = None
        self._mock_adopt(inner, "()" if attribute == "return_value" else attribute)
        setattr(self, attribute, mock)

    def reset_mock(
        self, visited: Any = None, *, return_value: bool = False, side_effect: bool = False
    ) -> None:
        visited = set() if visited is None else visited
        if id(self) in visited:
            return
        visited.add(id(self))
        self._mock_forget()
        if self._mock_step not in _READY:
            self._mock_result = DEFAULT if return_value else self._mock_result
            self._mock_effect = None if side_effect else self._mock_effect
        for child in filter(is_mock, self._mock_children.values()):
            child.reset_mock(visited, return_value=return_value, side_effect=side_effect)
        if is_mock(self._mock_result):
            self._mock_result.reset_mock(visited)

    @property  # type: ignore[misc]
    def __class__(self) -> Any:
        return self._mock_class or type(self)

    @property
    def return_value(self) -> Any:
        if self._mock_result is DEFAULT and self._mock_wraps is None:
            self._mock_result = self._mock_child("()")
        return self._mock_result

    @return_value.setter
    def return_value(self, value: Any) -> None:
        self._mock_result = value
        self._mock_adopt(value, "()")

    @property
    def side_effect(self) -> Any:
        return self._mock_effect

    @side_effect.setter
    def side_effect(self, effect: Any) -> None:
        is_series = (
            not callable(effect) and not _is_exception(effect) and hasattr(effect, "__iter__")
        )
        self._mock_effect = iter(effect) if is_series else effect

    @property
    def _mock_name(self) -> Any:
        return None if self._mock_step == "()" else self._mock_step or self._mock_label

    def _mock_lineage(self) -> list[Any]:
        """The mock, its parent, and so on."""
        line = [self]
        while line[-1]._mock_parent is not None:
            line.append(line[-1]._mock_parent)
        return line

    def _mock_path(self) -> str:
        path = ""
        for mock in self._mock_lineage():
            path = joined(mock._mock_step or mock._mock_label, path)
        return path

    def _mock_adopt(self, value: Any, step: str) -> None:
        """Only a mock with no name becomes a child."""
        if is_mock(value) and value._mock_step is None:
            if not any(mock is value for mock in self._mock_lineage()):
                value._mock_parent, value._mock_step = self, step

    def _get_child_mock(self, /, **kwargs: Any) -> Any:
        kind: Any = type(self).__bases__[-1]
        if not issubclass(kind, Mock):
            kind = MagicMock if issubclass(kind, _Magic) else Mock
        return kind(**kwargs)

    def _mock_child(self, step: str, wraps: Any = None) -> Any:
        if self._mock_is_sealed:
            raise AttributeError(joined(self._mock_path(), step))
        child: Any
        if step in _AWAITED or step in self._mock_coroutines:
            child = AsyncMock(wraps=wraps)
        elif isinstance(self, _Awaited) and (step in _READY or step in (self._mock_names or ())):
            child = MagicMock(wraps=wraps)
        else:
            child = self._get_child_mock(wraps=wraps)
        self._mock_adopt(child, step)
        return child

    def __getattr__(self, name: str) -> Any:
        is_special = name.startswith("__") and name.endswith("__")
        if name.startswith("_mock_"):
            raise AttributeError(name)
        if self._mock_names is not None and (name not in self._mock_names or name in _SUPPORTED):
            raise AttributeError(f"Mock object has no attribute {name!r}")
        if self._mock_names is None and is_special:
            raise AttributeError(name)
        if self._mock_names is None and not self._mock_is_unsafe:
            if name.startswith(_SLIPS) or name != "called" and hasattr(Checks, f"assert_{name}"):
                raise AttributeError(
                    f"{name!r} is not a valid assertion. Use a spec for the mock if {name!r} is "
                    "meant to be an attribute."
                )
        if name not in self._mock_children:
            if self._mock_maker is not None:
                self._mock_children[name] = self._mock_maker(name)
            else:
                wraps = None if self._mock_wraps is None else getattr(self._mock_wraps, name)
                self._mock_children[name] = self._mock_child(name, wraps)
        if self._mock_children[name] is _DELETED:
            raise AttributeError(name)
        return self._mock_children[name]

    def __setattr__(self, name: str, value: Any) -> None:
        if name.startswith("_mock_") or name in _RECORDS:
            return object.__setattr__(self, name, value)
        is_foreign = self._mock_names is not None and name not in self._mock_names
        if is_foreign and (
            name in _SUPPORTED or self._mock_is_strict and name not in self.__dict__
        ):
            raise AttributeError(f"Mock object has no attribute '{name}'")
        if name in _UNSUPPORTED:
            raise AttributeError(f"Attempting to set unsupported magic method {name!r}.")
        if name == "__class__":
            self._mock_class = value
            return
        if self._mock_is_sealed and not is_mock(value) and not hasattr(self, name):
            raise AttributeError(f"Cannot set {self._mock_path()}.{name}")
        self._mock_adopt(value, name)
        self._mock_children.pop(name, None)
        if is_mock(value) and value._mock_parent is self or name in _SUPPORTED:
            self._mock_children[name] = value
        if name not in _SUPPORTED:
            object.__setattr__(self, name, value)
        elif is_mock(value):
            setattr(type(self), name, value)
        else:
            setattr(type(self), name, lambda mock, /, *args, **kwargs: value(mock, *args, **kwargs))

    def __delattr__(self, name: str) -> None:
        if name in _SUPPORTED and name in type(self).__dict__:
            self._mock_children.pop(name, None)
            return delattr(type(self), name)
        if name in self.__dict__:
            object.__delattr__(self, name)
        elif self._mock_children.get(name) is _DELETED:
            raise AttributeError(name)
        self._mock_children[name] = _DELETED

    def __dir__(self) -> list[str]:
        own = [*dir(type(self)), *self.__dict__]
        if getattr(sys.modules["unittest.mock"], "FILTER_DIR", True):
            own = [name for name in own if not name.startswith("_")]
        children = [name for name, it in self._mock_children.items() if it is not _DELETED]
        return sorted({*own, *children, *(self._mock_names or ())})

    def __repr__(self) -> str:
        path = self._mock_path()
        name = "" if path == "mock" else f" name={path!r}"
        kind = "spec_set" if self._mock_is_strict else "spec"
        spec = "" if self._mock_class is None else f" {kind}={self._mock_class.__name__!r}"
        return f"<{type(self).__name__}{name}{spec} id='{id(self)}'>"


class Mock(NonCallableMock):
    __module__ = "unittest.mock"

    def __init__(
        self,
        spec: Any = None,
        side_effect: Any = None,
        return_value: Any = DEFAULT,
        wraps: Any = None,
        name: Any = None,
        spec_set: Any = None,
        **kwargs: Any,
    ) -> None:
        self._mock_result, self.side_effect = return_value, side_effect
        super().__init__(spec, wraps, name, spec_set, **kwargs)

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        if self._mock_checks_calls and self._mock_signature is not None:
            self._mock_signature.bind(*args, **kwargs)
        self.called, self.call_count = True, self.call_count + 1
        self.call_args = _Call((args, kwargs))
        self.call_args_list.append(self.call_args)
        path, is_method = "", True
        for mock in self._mock_lineage():
            mock.mock_calls.append(_Call((path, args, kwargs)))
            if path and is_method:
                mock.method_calls.append(_Call((path, args, kwargs)))
            is_method = is_method and mock._mock_step != "()" and mock._mock_step not in _SUPPORTED
            path = joined(mock._mock_step or "", path)
        return self._mock_answer(args, kwargs)

    def _mock_side_effect(self, args: Any, kwargs: Any, end: type) -> Any:
        if (effect := self._mock_effect) is None:
            return DEFAULT
        if callable(effect) and not _is_exception(effect):
            return effect(*args, **kwargs)
        if _is_exception(result := effect if _is_exception(effect) else next(effect, end)):
            raise result
        return result

    def _mock_passes_on(self) -> bool:
        return self._mock_wraps is not None and self._mock_result is DEFAULT

    def _mock_answer(self, args: Any, kwargs: Any) -> Any:
        if (result := self._mock_side_effect(args, kwargs, StopIteration)) is not DEFAULT:
            return result
        return self._mock_wraps(*args, **kwargs) if self._mock_passes_on() else self.return_value


class _Awaited(AwaitChecks):
    """Makes a call give a coroutine."""

    _is_coroutine_mark = inspect.Parameter.empty
    __name__ = "AsyncMock"

    def _mock_forget(self) -> None:
        NonCallableMock._mock_forget(self)  # type: ignore[arg-type]
        self.await_count, self.await_args_list = 0, CallList()
        self.await_args: Any = None

    async def _mock_answer(self, args: Any, kwargs: Any) -> Any:
        self.await_count, self.await_args = self.await_count + 1, _Call((args, kwargs))
        self.await_args_list.append(self.await_args)
        source, result = self._mock_effect, self._mock_side_effect(args, kwargs, StopAsyncIteration)
        result = await result if inspect.iscoroutinefunction(source) else result
        if result is not DEFAULT:
            return result
        if not self._mock_passes_on():
            return self.return_value
        result = self._mock_wraps(*args, **kwargs)
        return await result if inspect.iscoroutinefunction(self._mock_wraps) else result


class _Items:
    def __init__(self, items: Any) -> None:
        self._items = iter(items)

    async def __anext__(self) -> Any:
        if (item := next(self._items, _DELETED)) is _DELETED:
            raise StopAsyncIteration
        return item


class _Ready:
    """Stands for a special method until it is first used, and then makes its mock."""

    def __init__(self, name: str, owner: Any) -> None:
        self._name, self._owner = name, owner

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return self.__get__(None)(*args, **kwargs)

    def __get__(self, instance: Any, kind: Any = None) -> Any:
        name, owner = self._name, self._owner
        is_sealed, owner._mock_is_sealed = owner._mock_is_sealed, False
        setattr(owner, name, method := owner._mock_child(name))
        owner._mock_is_sealed = is_sealed

        def unless_set(answer: Any) -> Any:
            return lambda *args: answer(*args) if method._mock_result is DEFAULT else DEFAULT

        if name in _ANSWERS:
            method.return_value = _ANSWERS[name]
        elif name in ("__eq__", "__ne__"):
            method.side_effect = unless_set(
                lambda other: name == "__eq__" if other is owner else NotImplemented
            )
        elif name in ("__iter__", "__aiter__"):
            start: Any = iter if name == "__iter__" else _Items
            method.side_effect = lambda: start(
                () if method._mock_result is DEFAULT else method._mock_result
            )
        elif name == "__hash__":
            method.return_value = object.__hash__(owner)
        elif name == "__str__":
            method.return_value = repr(owner)
        elif name == "__fspath__":
            method.return_value = f"{type(owner).__name__}/{owner._mock_path()}/{id(owner)}"
        return method


class _Magic(NonCallableMock):
    def mock_add_spec(self, spec: Any, spec_set: bool = False) -> None:
        super().mock_add_spec(spec, spec_set)
        kind, present = type(self), set(type(self).__dict__)
        for name in _READY:
            if self._mock_names is None or name in self._mock_names:
                if name not in present:
                    setattr(kind, name, _Ready(name, self))
            elif name in present:
                delattr(kind, name)


class NonCallableMagicMock(_Magic):
    __module__ = "unittest.mock"


class MagicMock(_Magic, Mock):
    __module__ = "unittest.mock"


class AsyncMock(_Awaited, _Magic, Mock):
    __module__ = "unittest.mock"


class PropertyMock(Mock):
    __module__ = "unittest.mock"

    def _get_child_mock(self, /, **kwargs: Any) -> Any:
        return MagicMock(**kwargs)

    def __get__(self, obj: Any, obj_type: Any = None) -> Any:
        return self()

    def __set__(self, obj: Any, val: Any) -> None:
        self(val)


def seal(mock: Any) -> None:
    mock._mock_is_sealed = True
    for child in (*mock._mock_children.values(), mock._mock_result):
        if is_mock(child) and child._mock_parent is mock and child._mock_names is None:
            seal(child)
