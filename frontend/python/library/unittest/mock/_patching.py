"""Replacing attributes and items for as long as a test runs."""

import builtins
import inspect
from functools import wraps
from importlib import import_module
from typing import Any

from ._calls import DEFAULT
from ._mocks import AsyncMock, InvalidSpecError, MagicMock, NonCallableMagicMock, is_mock
from ._specs import check_keywords, create_autospec

# Those that `start` has begun, oldest first.
_started: list[Any] = []


def _resolve(target: Any) -> Any:
    if not isinstance(target, str):
        return target
    first, *rest = target.replace(":", ".").split(".")
    found = import_module(first)
    for name in rest:
        is_submodule = hasattr(found, "__path__") and not hasattr(found, name)
        found = import_module(f"{found.__name__}.{name}") if is_submodule else getattr(found, name)
    return found


class _Patcher:
    """A context manager that can also be started and stopped, or decorate a function or a class."""

    def __enter__(self) -> Any:
        raise NotImplementedError

    def __exit__(self, *details: Any) -> Any:
        raise NotImplementedError

    def _arguments(self, given: Any) -> tuple[Any, Any]:
        """What a decorated function is passed."""
        return (), {}

    def start(self) -> Any:
        given = self.__enter__()
        _started.append(self)
        return given

    def stop(self) -> Any:
        if self not in _started:
            return None
        _started.remove(self)
        return self.__exit__(None, None, None)

    def __call__(self, target: Any) -> Any:
        if isinstance(target, type):
            for name in dir(target):
                if name.startswith(patch.TEST_PREFIX) and callable(getattr(target, name)):
                    setattr(target, name, self(getattr(target, name)))
            return target
        # Patches on one function share a wrapper, so that the innermost's mock is passed first.
        function, patchers = target, [self]
        if getattr(target, "_patched", [None])[0] is target:
            _, function, inner = target._patched
            patchers = [*inner, self]

        def run(*args: Any, **kwargs: Any) -> Any:
            with _Together(patchers) as (extra, named):
                return function(*args, *extra, **kwargs, **named)

        async def wait(*args: Any, **kwargs: Any) -> Any:
            with _Together(patchers) as (extra, named):
                return await function(*args, *extra, **kwargs, **named)

        wrapper: Any = wraps(target)(wait if inspect.iscoroutinefunction(function) else run)
        wrapper._patched = wrapper, function, patchers
        return wrapper


class _Together:
    def __init__(self, patchers: list[Any]) -> None:
        self._patchers = patchers
        self._entered: list[Any] = []

    def __enter__(self) -> tuple[list[Any], dict[str, Any]]:
        extra: list[Any] = []
        named: dict[str, Any] = {}
        try:
            for patcher in self._patchers:
                args, kwargs = patcher._arguments(patcher.__enter__())
                self._entered.append(patcher)
                extra += args
                named |= kwargs
        except BaseException:
            self.__exit__()
            raise
        return extra, named

    def __exit__(self, *details: Any) -> None:
        while self._entered:
            self._entered.pop().__exit__(None, None, None)


class _Attribute(_Patcher):
    def __init__(
        self,
        owner: Any,
        attribute: str,
        new: Any = DEFAULT,
        spec: Any = None,
        create: bool = False,
        spec_set: Any = None,
        autospec: Any = None,
        new_callable: Any = None,
        *,
        unsafe: bool = False,
        **kwargs: Any,
    ) -> None:
        for name, is_given in ("new", new is not DEFAULT), ("autospec", autospec is not None):
            if is_given and new_callable is not None:
                raise ValueError(f"Cannot use '{name}' and 'new_callable' together")
        check_keywords(kwargs, unsafe)
        if is_mock(spec) or is_mock(spec_set):
            model = spec if is_mock(spec) else spec_set
            raise InvalidSpecError(
                f"Cannot spec attr {attribute!r} as the spec has already been mocked out. [spec={model!r}]"
            )
        self._owner, self.attribute, self.new, self.create = owner, attribute, new, create
        self.spec, self.spec_set, self.autospec = [
            None if it is False else it for it in (spec, spec_set, autospec)
        ]
        self.new_callable, self.kwargs = new_callable, kwargs
        self._saved: list[tuple[Any, Any, bool]] = []

    def _arguments(self, given: Any) -> tuple[Any, Any]:
        return [given] if self.new is DEFAULT else (), {}

    def _replacement(self, original: Any) -> Any:
        spec, spec_set, autospec = self.spec, self.spec_set, self.autospec
        if spec is not None and autospec is not None:
            raise TypeError("Can't specify spec and autospec")
        if (spec is not None or autospec is not None) and spec_set not in (True, None):
            raise TypeError("Can't provide explicit spec_set *and* spec or autospec")
        if self.new is not DEFAULT:
            if autospec is not None:
                raise TypeError(
                    "autospec creates the mock for you. Can't specify autospec and new."
                )
            if self.kwargs:
                raise TypeError("Can't pass kwargs to a mock we aren't creating")
            return self.new
        model: Any = next((it for it in (autospec, spec, spec_set) if it is not None), None)
        if model is not None and original is DEFAULT:
            raise TypeError(
                f"Can't use '{'spec' if autospec is None else 'autospec'}' with create=True"
            )
        model = original if model is True else model
        if autospec is not None:
            named: Any = {"name": self.attribute} | self.kwargs
            return create_autospec(model, spec_set is not None, unsafe=True, **named)
        settings = {} if model is None else {"spec" if spec_set is None else "spec_set": model}
        kind: Any = self.new_callable or MagicMock
        if self.new_callable is None and model is None:
            is_async = inspect.iscoroutinefunction(getattr(original, "__func__", original))
            kind = AsyncMock if is_async else MagicMock
        elif self.new_callable is None:
            is_callable = "__call__" in model if type(model) in (list, tuple) else callable(model)
            kind = MagicMock if is_callable else NonCallableMagicMock
        is_named = isinstance(kind, type) and hasattr(kind, "mock_add_spec")
        made = kind(**settings | ({"name": self.attribute} if is_named else {}) | self.kwargs)
        if isinstance(original, type) and model is not None and "return_value" not in self.kwargs:
            bases = model.__mro__ if isinstance(model, type) else type(model).__mro__
            spaces = [model] if type(model) in (list, tuple) else map(vars, bases)
            is_callable = any("__call__" in names for names in spaces)
            made.return_value = (
                kind if is_callable or self.new_callable else NonCallableMagicMock
            )(**settings)
        return made

    def __enter__(self) -> Any:
        owner, name = _resolve(self._owner), self.attribute
        own = getattr(owner, "__dict__", ())
        original = own[name] if name in own else getattr(owner, name, DEFAULT)  # type: ignore[call-overload]
        may_create = self.create or inspect.ismodule(owner) and hasattr(builtins, name)
        if original is DEFAULT and not may_create:
            raise AttributeError(f"{owner} does not have the attribute {name!r}")
        replacement, is_own = self._replacement(original), name in own
        setattr(owner, name, replacement)
        self._saved.append((owner, original, is_own))
        return replacement

    def __exit__(self, *details: Any) -> Any:
        owner, original, is_own = self._saved.pop()
        # What the owner inherited shows again, but a slot or a proxy's attribute must be put back.
        if not is_own:
            delattr(owner, self.attribute)
        is_kept = is_own or inspect.isfunction(owner)
        if original is not DEFAULT and (is_kept or not hasattr(owner, self.attribute)):
            setattr(owner, self.attribute, original)
        return False


class _Attributes(_Patcher):
    def __init__(self, patchers: list[_Attribute]) -> None:
        self._patchers = patchers
        self._running: list[_Together] = []

    def _arguments(self, given: Any) -> tuple[Any, Any]:
        return (), given

    def __enter__(self) -> Any:
        mocks, _ = (together := _Together(self._patchers)).__enter__()
        self._running.append(together)
        return dict(zip([it.attribute for it in self._patchers if it.new is DEFAULT], mocks))

    def __exit__(self, *details: Any) -> Any:
        self._running.pop().__exit__()
        return False


class _Items(_Patcher):
    def __init__(self, in_dict: Any, values: Any = (), clear: bool = False, **kwargs: Any) -> None:
        self.in_dict, self.values, self.clear = in_dict, dict(values, **kwargs), clear
        self._saved: list[dict[Any, Any]] = []

    def _fill(self, items: dict[Any, Any], clears: bool) -> None:
        for key in list(self.in_dict) if clears else ():
            del self.in_dict[key]
        for key, value in items.items():
            self.in_dict[key] = value

    def __enter__(self) -> Any:
        self.in_dict = _resolve(self.in_dict)
        self._saved.append({key: self.in_dict[key] for key in self.in_dict})
        self._fill(self.values, self.clear)
        return self.in_dict

    def __exit__(self, *details: Any) -> Any:
        self._fill(self._saved.pop(), True)
        return False


class _Patch:
    TEST_PREFIX = "test"
    dict = _Items

    def __call__(self, target: Any, *settings: Any, **named: Any) -> Any:
        if not isinstance(target, str) or "." not in target:
            raise TypeError(f"Need a valid target to patch. You supplied: {target!r}")
        owner, _, attribute = target.rpartition(".")
        return _Attribute(owner, attribute, *settings, **named)

    def object(self, target: Any, attribute: str, *settings: Any, **named: Any) -> Any:
        if type(target) is str:
            raise TypeError(f"{target!r} must be the actual object to be patched, not a str")
        return _Attribute(target, attribute, *settings, **named)

    def multiple(
        self,
        target: Any,
        spec: Any = None,
        create: bool = False,
        spec_set: Any = None,
        autospec: Any = None,
        new_callable: Any = None,
        **kwargs: Any,
    ) -> Any:
        if not kwargs:
            raise ValueError("Must supply at least one keyword argument with patch.multiple")
        settings = spec, create, spec_set, autospec, new_callable
        return _Attributes(
            [_Attribute(target, name, new, *settings) for name, new in kwargs.items()]
        )

    def stopall(self) -> None:
        while _started:
            _started[-1].stop()


patch = _Patch()
