"""Finding tests, and running them inside the fixtures of their classes and modules."""

import sys
from fnmatch import fnmatchcase
from typing import Any

from ._case import FunctionTestCase, SkipTest, TestCase, class_name, drain, module_cleanups, triple
from ._results import TestResult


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

    def __init__(self, result: Any, kind: str) -> None:
        self.result, self.kind = result, kind
        self.owner: Any = None
        self.is_ready = False

    def enter(self, owner: Any, name: str, cleanups: Any) -> None:
        self.owner, self.name, self.cleanups = owner, name, cleanups
        self.result._hold_output()
        self.is_ready = self._perform("setUp")
        if not self.is_ready:
            self._clean_up("setUp")
        self.result._release_output()

    def leave(self) -> None:
        if self.is_ready:
            self.result._hold_output()
            self._perform("tearDown")
            self._clean_up("tearDown")
            self.result._release_output()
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
        fixture = _Fixture(f"{step}{self.kind} ({self.name})")
        if isinstance(error, SkipTest):
            self.result.addSkip(fixture, str(error))
        else:
            self.result.addError(fixture, triple(error))


class TestSuite:
    __module__ = "unittest.suite"

    def __init__(self, tests: Any = ()) -> None:
        self._tests: list[Any] = []
        self.addTests(tests)

    def __iter__(self) -> Any:
        return iter(self._tests)

    def __eq__(self, other: object) -> bool:
        return list(self) == list(other) if isinstance(other, TestSuite) else NotImplemented

    def __repr__(self) -> str:
        return f"<{class_name(type(self))} tests={list(self)}>"

    def __call__(self, result: Any) -> Any:
        return self.run(result)

    def addTest(self, test: Any) -> None:
        if not callable(test):
            raise TypeError(f"{test!r} is not callable")
        if isinstance(test, type) and issubclass(test, (TestCase, TestSuite)):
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

    def _leaves(self) -> Any:
        for test in self:
            yield from test._leaves() if isinstance(test, TestSuite) else [test]

    def run(self, result: Any, debug: bool = False) -> Any:
        module, owner = _Scope(result, "Module"), _Scope(result, "Class")
        for test in self._leaves():
            if result.shouldStop:
                break
            kind = type(test)
            if kind is not owner.owner:
                owner.leave()
                if module.owner is None or module.name != kind.__module__:
                    module.leave()
                    module.enter(
                        sys.modules.get(kind.__module__, ()), kind.__module__, module_cleanups
                    )
                if module.is_ready:
                    owner.enter(kind, class_name(kind), getattr(kind, "_class_cleanups", []))
            if owner.is_ready:
                test.debug() if debug else test(result)
        owner.leave()
        module.leave()
        return result

    def debug(self) -> None:
        self.run(TestResult(), debug=True)


def _is_case_class(value: Any) -> bool:
    return (
        isinstance(value, type)
        and issubclass(value, TestCase)
        and value not in (TestCase, FunctionTestCase)
    )


class TestLoader:
    __module__ = "unittest.loader"
    testMethodPrefix = "test"
    testNamePatterns: Any = None
    suiteClass: Any = TestSuite
    sortTestMethodsUsing: Any = None

    def __init__(self) -> None:
        self.errors: list[str] = []

    def getTestCaseNames(self, testCaseClass: type) -> list[str]:
        from functools import cmp_to_key

        patterns, prefix = self.testNamePatterns, class_name(testCaseClass) + "."
        names = [
            name
            for name in dir(testCaseClass)
            if name.startswith(self.testMethodPrefix) and callable(getattr(testCaseClass, name))
            if patterns is None or any(fnmatchcase(prefix + name, it) for it in patterns)
        ]
        order = self.sortTestMethodsUsing
        return sorted(names, key=cmp_to_key(order)) if order else names

    def loadTestsFromTestCase(self, testCaseClass: type) -> Any:
        names = self.getTestCaseNames(testCaseClass) or ["runTest"] * hasattr(
            testCaseClass, "runTest"
        )
        return self.suiteClass(map(testCaseClass, names))

    def loadTestsFromModule(self, module: Any, *, pattern: Any = None) -> Any:
        classes = filter(_is_case_class, (getattr(module, name) for name in dir(module)))
        tests = self.suiteClass(map(self.loadTestsFromTestCase, classes))
        return module.load_tests(self, tests, pattern) if hasattr(module, "load_tests") else tests

    def loadTestsFromName(self, name: str, module: Any = None) -> Any:
        parts = name.split(".")
        found: Any = sys.modules.get(parts.pop(0)) if module is None else module
        try:
            if found is None:
                raise ImportError(f"the program has not imported {name.partition('.')[0]!r}")
            for part in parts:
                owner, found = found, getattr(found, part)
        except (AttributeError, ImportError) as error:
            self.errors.append(f"Failed to load {name}: {error}")
            return self.suiteClass([_FailedTest(name, error)])
        if isinstance(found, type(sys)):
            return self.loadTestsFromModule(found)
        if _is_case_class(found):
            return self.loadTestsFromTestCase(found)
        if _is_case_class(owner):
            found = owner(parts[-1])
        elif callable(found) and not isinstance(found, (TestCase, TestSuite)):
            found = found()
        if not isinstance(found, (TestCase, TestSuite)):
            raise TypeError(f"don't know how to make test from: {found}")
        return found if isinstance(found, TestSuite) else self.suiteClass([found])

    def loadTestsFromNames(self, names: Any, module: Any = None) -> Any:
        return self.suiteClass(self.loadTestsFromName(name, module) for name in names)


class _FailedTest(FunctionTestCase):
    """Reports a name that could not be loaded."""

    def __init__(self, name: str, error: Exception) -> None:
        def fail() -> None:
            raise error

        fail.__name__ = name
        super().__init__(fail)


defaultTestLoader = TestLoader()
