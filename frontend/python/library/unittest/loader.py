"""Finding tests, among the modules that were compiled into the program."""

import os
import sys
from fnmatch import fnmatch, fnmatchcase
from functools import cmp_to_key
from importlib import import_module
from typing import Any

from .case import FunctionTestCase, SkipTest, TestCase, class_name
from .suite import TestSuite


def _is_case_class(value: Any) -> bool:
    is_case = isinstance(value, type) and issubclass(value, TestCase)
    return (
        is_case
        and value not in (TestCase, FunctionTestCase)
        and not getattr(value, "__abstractmethods__", False)
    )


class _FailedTest(TestCase):
    """Reports a name that could not be loaded."""

    def __init__(self, name: str, error: Exception) -> None:
        def fail() -> None:
            raise error

        setattr(self, name, fail)
        super().__init__(name)


def _module_at(path: str, name: str) -> Any:
    """The program may know the module by a longer name, since it cannot change `sys.path`."""
    folders = os.path.dirname(path.removesuffix("/__init__.py")).split("/")
    outer = folders[1 : len(folders) - name.count(".")]
    for count in range(len(outer) + 1):
        whole = ".".join([*outer[len(outer) - count :], name])
        try:
            return import_module(whole)
        except ModuleNotFoundError as error:
            if not f"{whole}.".startswith(f"{error.name}."):
                raise
    raise ImportError(f"{path} is not in the program: import it, so that it is compiled")


class TestLoader:
    testMethodPrefix = "test"
    testNamePatterns: Any = None
    suiteClass: Any = TestSuite
    sortTestMethodsUsing: Any = staticmethod(
        lambda first, second: (first > second) - (first < second)
    )
    _top: Any = None

    def __init__(self) -> None:
        self.errors: list[str] = []
        # The packages whose `load_tests` is running, and may discover the rest of them.
        self._loading: set[str] = set()

    def getTestCaseNames(self, testCaseClass: type) -> list[str]:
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
        if issubclass(testCaseClass, TestSuite):
            raise TypeError(
                "Test cases should not be derived from TestSuite. "
                "Maybe you meant to derive from TestCase?"
            )
        if testCaseClass in (TestCase, FunctionTestCase) or getattr(
            testCaseClass, "__abstractmethods__", False
        ):
            return self.suiteClass([])
        names = self.getTestCaseNames(testCaseClass) or ["runTest"] * hasattr(
            testCaseClass, "runTest"
        )
        return self.suiteClass(map(testCaseClass, names))

    def _failure(self, name: str, error: Exception, heading: str) -> Any:
        if not isinstance(error, SkipTest):
            self.errors.append(f"{heading}\n{type(error).__name__}: {error}\n")
        return self.suiteClass([_FailedTest(name, error)])

    def _failed_import(self, name: str, error: Exception) -> Any:
        heading = f"Failed to import test module: {name}"
        if not isinstance(error, SkipTest):
            cause, error = error, ImportError(f"{heading}\n{type(error).__name__}: {error}")
            error.__cause__ = cause
        return self._failure(name, error, heading)

    def loadTestsFromModule(self, module: Any, *, pattern: Any = None) -> Any:
        classes = filter(_is_case_class, [getattr(module, name) for name in dir(module)])
        tests = self.suiteClass([self.loadTestsFromTestCase(it) for it in classes])
        if (load := getattr(module, "load_tests", None)) is None:
            return tests
        try:
            return load(self, tests, pattern)
        except Exception as error:
            return self._failure(module.__name__, error, "Failed to call load_tests:")

    def loadTestsFromName(self, name: str, module: Any = None) -> Any:
        parts, found, owner = name.split("."), module, None
        for count, part in enumerate(parts, 1):
            try:
                is_package = hasattr(found, "__path__") and not hasattr(found, part)
                if module is None and (count == 1 or is_package):
                    found = import_module(".".join(parts[:count]))
                else:
                    owner, found = found, getattr(found, part)
            except ImportError as error:
                return self._failed_import(part, error)
            except AttributeError as error:
                return self._failure(part, error, "Failed to access attribute:")
        if isinstance(found, type(sys)):
            return self.loadTestsFromModule(found)
        if _is_case_class(found):
            return self.loadTestsFromTestCase(found)
        if owner is not None and _is_case_class(owner):
            if hasattr(getattr(case := owner(parts[-1]), parts[-1]), "__func__"):
                return self.suiteClass([case])
        if isinstance(found, TestSuite):
            return found
        if not callable(found):
            raise TypeError(f"don't know how to make test from: {found}")
        if not isinstance(made := found(), (TestCase, TestSuite)):
            raise TypeError(f"calling {found} returned {made}, not a test")
        return made if isinstance(made, TestSuite) else self.suiteClass([made])

    def loadTestsFromNames(self, names: Any, module: Any = None) -> Any:
        return self.suiteClass([self.loadTestsFromName(name, module) for name in names])

    def discover(self, start_dir: Any, pattern: str = "test*.py", top_level_dir: Any = None) -> Any:
        """Looks in the folders as they are when the program runs."""
        outer, start = self._top, os.path.abspath(start_dir)
        if not os.path.isdir(start):
            try:
                start = import_module(start_dir).__path__[0]
            except ImportError, AttributeError, TypeError:
                raise ImportError(f"Start directory is not importable: {start_dir!r}") from None
            top_level_dir = top_level_dir or start.rsplit("/", start_dir.count(".") + 1)[0]
        self._top = os.path.abspath(top_level_dir or outer or start)
        try:
            return self.suiteClass(list(self._in_folder(start, pattern)))
        finally:
            self._top = outer

    def _in_folder(self, folder: str, pattern: str) -> Any:
        marker = os.path.join(folder, "__init__.py")
        if folder != self._top and folder not in self._loading and os.path.isfile(marker):
            self._loading.add(folder)
            try:
                package, tests = self._in_file(marker, pattern)
            finally:
                self._loading.discard(folder)
            yield tests
            if package is None or hasattr(package, "load_tests"):
                return
        for name in sorted(os.listdir(folder)):
            path = os.path.join(folder, name)
            if os.path.isfile(os.path.join(path, "__init__.py")):
                yield from self._in_folder(path, pattern)
            elif name.endswith(".py") and name[:-3].isidentifier() and fnmatch(name, pattern):
                yield self._in_file(path, pattern)[1]

    def _in_file(self, path: str, pattern: str) -> tuple[Any, Any]:
        name = os.path.relpath(path, self._top)[:-3].removesuffix("/__init__").replace("/", ".")
        try:
            module = _module_at(path, name)
        except Exception as error:
            return None, self._failed_import(name, error)
        return module, self.loadTestsFromModule(module, pattern=pattern)


defaultTestLoader = TestLoader()
