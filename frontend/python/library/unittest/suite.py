"""Running tests inside the fixtures of their classes and modules."""

import sys
from typing import Any

from .case import SkipTest, TestCase, class_name, drain, module_cleanups, triple
from .result import TestResult


class _Fixture:
    """Stands for a test in the report of a fixture that failed."""

    def __init__(self, description: str) -> None:
        self.description = description

    def id(self) -> str:
        return self.description

    def shortDescription(self) -> None:
        return None

    def __str__(self) -> str:
        return self.description


class _Scope:
    """The class or the module whose tests are running."""

    def __init__(self, result: Any, kind: str, is_debugging: bool) -> None:
        self.result, self.kind, self.is_debugging = result, kind, is_debugging
        self.owner: Any = None
        self.is_ready = False

    def enter(self, owner: Any, name: str, cleanups: Any) -> None:
        self.owner, self.name, self.cleanups = owner, name, cleanups
        getattr(self.result, "_hold_output", int)()
        self.is_ready = self._perform("setUp")
        if not self.is_ready:
            self._clean_up("setUp")
        getattr(self.result, "_release_output", int)()

    def leave(self) -> None:
        if self.is_ready:
            getattr(self.result, "_hold_output", int)()
            self._perform("tearDown")
            self._clean_up("tearDown")
            getattr(self.result, "_release_output", int)()
        self.owner, self.is_ready = None, False

    def _perform(self, step: str) -> bool:
        try:
            if not getattr(self.owner, "__unittest_skip__", False):
                getattr(self.owner, step + self.kind, int)()
        except Exception as error:
            self._report(step, error)
            return False
        return True

    def _clean_up(self, step: str) -> None:
        for error in drain(self.cleanups):
            self._report(step, error)

    def _report(self, step: str, error: Exception) -> None:
        if self.is_debugging:
            raise error
        fixture = _Fixture(f"{step}{self.kind} ({self.name})")
        if isinstance(error, SkipTest):
            self.result.addSkip(fixture, str(error))
        else:
            self.result.addError(fixture, triple(error))


class BaseTestSuite:
    def __init__(self, tests: Any = ()) -> None:
        self._tests: list[Any] = []
        self.addTests(tests)

    def __iter__(self) -> Any:
        return iter(self._tests)

    def __eq__(self, other: object) -> bool:
        return list(self) == list(other) if isinstance(other, type(self)) else NotImplemented

    def __repr__(self) -> str:
        return f"<{class_name(type(self))} tests={list(self)}>"

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        return self.run(*arguments, **named)

    def addTest(self, test: Any) -> None:
        if not callable(test):
            raise TypeError(f"{test!r} is not callable")
        if isinstance(test, type) and issubclass(test, (TestCase, BaseTestSuite)):
            raise TypeError(
                "TestCases and TestSuites must be instantiated before passing them to addTest()"
            )
        self._tests.append(test)

    def addTests(self, tests: Any) -> None:
        if isinstance(tests, str):
            raise TypeError("tests must be an iterable of tests, not a string")
        for test in tests:
            self.addTest(test)

    def countTestCases(self) -> int:
        return sum(test.countTestCases() for test in self)

    def run(self, result: Any) -> Any:
        for test in self:
            if result.shouldStop:
                break
            test(result)
        return result

    def debug(self) -> None:
        for test in self:
            test.debug()


class TestSuite(BaseTestSuite):
    def run(self, result: Any, debug: bool = False) -> Any:
        """The outermost suite leaves the scopes on the result for those inside it."""
        if is_outermost := getattr(result, "_scopes", None) is None:
            result._scopes = _Scope(result, "Module", debug), _Scope(result, "Class", debug)
        module, owner = result._scopes
        try:
            for test in self:
                if result.shouldStop:
                    break
                if hasattr(test, "__iter__"):
                    test.run(result, True) if debug and isinstance(test, TestSuite) else test(
                        result
                    )
                elif _prepare(type(test), module, owner):
                    test.debug() if debug else test(result)
        finally:
            result._scopes = None if is_outermost else result._scopes
        if is_outermost:
            owner.leave()
            module.leave()
        return result

    def debug(self) -> None:
        self.run(TestResult(), debug=True)


def _prepare(kind: type, module: _Scope, owner: _Scope) -> bool:
    """Moves into a class's fixtures, and says whether its tests can run."""
    if kind is not owner.owner:
        owner.leave()
        if module.owner is None or module.name != kind.__module__:
            module.leave()
            module.enter(sys.modules.get(kind.__module__, ()), kind.__module__, module_cleanups)
        if module.is_ready:
            owner.enter(kind, class_name(kind), getattr(kind, "_class_cleanups", []))
    return owner.is_ready
