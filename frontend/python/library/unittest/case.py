"""One test: its fixtures, its parts, and reporting how each part went."""

from functools import wraps
from time import perf_counter
from typing import Any, NoReturn

from ._asserts import Assertions
from .result import TestResult

Cleanups = list[tuple[Any, Any, Any]]

module_cleanups: Cleanups = []


class SkipTest(Exception):
    pass


def class_name(kind: type) -> str:
    return f"{kind.__module__}.{kind.__qualname__}"


def triple(error: BaseException) -> Any:
    return type(error), error, error.__traceback__


def skip(reason: Any) -> Any:
    def mark(test: Any) -> Any:
        def skipped(*arguments: Any, **named: Any) -> None:
            raise SkipTest(reason)

        marked: Any = test if isinstance(test, type) else wraps(test)(skipped)
        marked.__unittest_skip__, marked.__unittest_skip_why__ = True, reason
        return marked

    return skip("")(reason) if callable(reason) else mark


def skipIf(condition: Any, reason: str) -> Any:
    return skip(reason) if condition else lambda test: test


def skipUnless(condition: Any, reason: str) -> Any:
    return skipIf(not condition, reason)


def expectedFailure(test_item: Any) -> Any:
    test_item.__unittest_expecting_failure__ = True
    return test_item


def _enter(manager: Any, cleanups: Cleanups) -> Any:
    if not hasattr(manager, "__enter__") or not hasattr(manager, "__exit__"):
        raise TypeError(
            f"'{class_name(type(manager))}' object does not support the context manager protocol"
        )
    value = manager.__enter__()
    cleanups.append((manager.__exit__, (None, None, None), {}))
    return value


def drain(cleanups: Cleanups) -> list[Exception]:
    """Runs every cleanup, latest first, and returns what they raised."""
    errors = []
    while cleanups:
        function, arguments, named = cleanups.pop()
        try:
            function(*arguments, **named)
        except Exception as error:
            errors.append(error)
    return errors


def addModuleCleanup(function: Any, /, *arguments: Any, **named: Any) -> None:
    module_cleanups.append((function, arguments, named))


def enterModuleContext(cm: Any) -> Any:
    return _enter(cm, module_cleanups)


def doModuleCleanups() -> None:
    for error in drain(module_cleanups):
        raise error


class _Attempt:
    """One run of a test."""

    def __init__(self, result: Any) -> None:
        self.result, self.setbacks = result, 0
        self.expects_failure = False
        self.expected_failure: Any = None

    def part(self, test: Any, function: Any, arguments: Any = (), named: Any = {}) -> None:
        try:
            function(*arguments, **named)
        except KeyboardInterrupt:
            raise
        except _Stop:
            pass
        except BaseException as error:
            self.report(test, error)

    def report(self, test: Any, error: BaseException) -> None:
        if self.expects_failure and not isinstance(error, SkipTest):
            self.expected_failure = triple(error)
            return
        self.setbacks += 1
        if isinstance(error, SkipTest):
            self.result.addSkip(test, str(error))
        elif isinstance(test, _SubTest):
            self.result.addSubTest(test.test_case, test, triple(error))
        elif isinstance(error, test.failureException):
            self.result.addFailure(test, triple(error))
        else:
            self.result.addError(test, triple(error))


class _Stop(BaseException):
    """Leaves a test whose outcome a subtest has settled."""


class TestCase(Assertions):
    _class_cleanups: Cleanups = []
    _attempt: Any = None
    _subtest: Any = None

    def __init_subclass__(cls, **settings: Any) -> None:
        cls._class_cleanups = []
        super().__init_subclass__(**settings)

    def __init__(self, methodName: str = "runTest") -> None:
        if methodName != "runTest" and not hasattr(self, methodName):
            raise ValueError(f"no such test method in {type(self)}: {methodName}")
        self._testMethodName = methodName
        self._testMethodDoc = (
            getattr(self, methodName).__doc__ if hasattr(self, methodName) else None
        )
        self._cleanups: Cleanups = []

    def setUp(self) -> None:
        pass

    def tearDown(self) -> None:
        pass

    @classmethod
    def setUpClass(cls) -> None:
        pass

    @classmethod
    def tearDownClass(cls) -> None:
        pass

    def addCleanup(self, function: Any, /, *arguments: Any, **named: Any) -> None:
        self._cleanups.append((function, arguments, named))

    def enterContext(self, cm: Any) -> Any:
        return _enter(cm, self._cleanups)

    def doCleanups(self) -> bool:
        attempt = self._attempt or _Attempt(TestResult())
        while self._cleanups:
            function, arguments, named = self._cleanups.pop()
            attempt.part(self, self._callCleanup, (function, *arguments), named)
        return not attempt.setbacks

    @classmethod
    def addClassCleanup(cls, function: Any, /, *arguments: Any, **named: Any) -> None:
        cls._class_cleanups.append((function, arguments, named))

    @classmethod
    def enterClassContext(cls, cm: Any) -> Any:
        return _enter(cm, cls._class_cleanups)

    @classmethod
    def doClassCleanups(cls) -> None:
        drain(cls._class_cleanups)

    def skipTest(self, reason: str) -> NoReturn:
        raise SkipTest(reason)

    def subTest(self, msg: Any = ..., **params: Any) -> Any:
        return _SubTest(self, msg, params)

    def countTestCases(self) -> int:
        return 1

    def defaultTestResult(self) -> TestResult:
        return TestResult()

    def shortDescription(self) -> str | None:
        text = self._testMethodDoc
        return text.strip().partition("\n")[0].strip() if text else None

    def id(self) -> str:
        return f"{class_name(type(self))}.{self._testMethodName}"

    def __str__(self) -> str:
        return f"{self._testMethodName} ({class_name(type(self))}.{self._testMethodName})"

    def __repr__(self) -> str:
        return f"<{class_name(type(self))} testMethod={self._testMethodName}>"

    def __eq__(self, other: Any) -> bool:
        return self.id() == other.id() if type(self) is type(other) else NotImplemented

    def __hash__(self) -> int:
        return hash((type(self), self._testMethodName))

    def __call__(self, result: Any = None) -> Any:
        return self.run(result)

    def run(self, result: Any = None) -> Any:
        if result is None:
            result = self.defaultTestResult()
            getattr(result, "startTestRun", int)()
            try:
                return TestCase.run(self, result)
            finally:
                getattr(result, "stopTestRun", int)()
        method = getattr(self, self._testMethodName)
        result.startTest(self)
        try:
            if (reason := self._reason_to_skip(method)) is not None:
                result.addSkip(self, reason)
            else:
                self._attempt = _Attempt(result)
                self._run_parts(method, self._attempt)
        finally:
            self._attempt = None
            result.stopTest(self)
        return result

    def _reason_to_skip(self, method: Any) -> str | None:
        skipped = [it for it in (self, method) if getattr(it, "__unittest_skip__", False)]
        return getattr(skipped[0], "__unittest_skip_why__", "") if skipped else None

    def _run_parts(self, method: Any, attempt: _Attempt) -> None:
        start, result = perf_counter(), attempt.result
        should_fail = any(hasattr(it, "__unittest_expecting_failure__") for it in (self, method))
        attempt.part(self, self._callSetUp)
        if not attempt.setbacks:
            attempt.expects_failure = should_fail
            attempt.part(self, self._callTestMethod, [method])
            attempt.expects_failure = False
            attempt.part(self, self._callTearDown)
        self.doCleanups()
        if hasattr(result, "addDuration"):
            result.addDuration(self, perf_counter() - start)
        if attempt.setbacks:
            return
        if attempt.expected_failure:
            result.addExpectedFailure(self, attempt.expected_failure)
        elif should_fail:
            result.addUnexpectedSuccess(self)
        else:
            result.addSuccess(self)

    def debug(self) -> None:
        method = getattr(self, self._testMethodName)
        if (reason := self._reason_to_skip(method)) is not None:
            raise SkipTest(reason)
        self._callSetUp()
        self._callTestMethod(method)
        self._callTearDown()
        while self._cleanups:
            function, arguments, named = self._cleanups.pop()
            self._callCleanup(function, *arguments, **named)

    def _callSetUp(self) -> None:
        self.setUp()

    def _callTestMethod(self, method: Any) -> None:
        if method() is not None:
            from warnings import warn

            text = (
                f"It is deprecated to return a value that is not None from a test case ({method})"
            )
            warn(text, DeprecationWarning, 3)

    def _callTearDown(self) -> None:
        self.tearDown()

    def _callCleanup(self, function: Any, /, *arguments: Any, **named: Any) -> None:
        function(*arguments, **named)


def _complete(result: Any) -> Any:
    """Runs a coroutine to its end. There is no event loop, so nothing else can come first."""
    steps = result.__await__() if hasattr(result, "__await__") else None
    while steps is not None:
        try:
            if (awaited := next(steps)) is not None:
                steps.throw(RuntimeError(f"Task got bad yield: {awaited!r}"))
        except StopIteration as stop:
            return stop.value
    return result


class IsolatedAsyncioTestCase(TestCase):
    __module__ = "unittest.async_case"
    loop_factory = None

    async def asyncSetUp(self) -> None:
        pass

    async def asyncTearDown(self) -> None:
        pass

    def addAsyncCleanup(self, func: Any, /, *arguments: Any, **named: Any) -> None:
        self.addCleanup(func, *arguments, **named)

    async def enterAsyncContext(self, cm: Any) -> Any:
        if not hasattr(cm, "__aenter__") or not hasattr(cm, "__aexit__"):
            protocol = "the asynchronous context manager protocol"
            raise TypeError(f"'{class_name(type(cm))}' object does not support {protocol}")
        value = await cm.__aenter__()
        self.addCleanup(cm.__aexit__, None, None, None)
        return value

    def _callSetUp(self) -> None:
        self.setUp()
        _complete(self.asyncSetUp())

    def _callTestMethod(self, method: Any) -> None:
        _complete(method())

    def _callTearDown(self) -> None:
        _complete(self.asyncTearDown())
        self.tearDown()

    def _callCleanup(self, function: Any, /, *arguments: Any, **named: Any) -> None:
        _complete(function(*arguments, **named))


class _SubTest(TestCase):
    def __init__(self, case: TestCase, message: Any, params: dict[str, Any]) -> None:
        super().__init__()
        self.test_case, self.failureException = case, case.failureException
        self._message, self._outer = message, case._subtest
        inherited = self._outer.params if self._outer else {}
        self.params: Any = params | {
            name: it for name, it in inherited.items() if name not in params
        }

    def __enter__(self) -> None:
        self.test_case._subtest = self
        self._setbacks_before = self.test_case._attempt and self.test_case._attempt.setbacks

    def __exit__(self, kind: Any, error: Any, traceback: Any) -> bool:
        self.test_case._subtest, attempt = self._outer, self.test_case._attempt
        if attempt is None or isinstance(error, (KeyboardInterrupt, _Stop)):
            return False
        if error is not None:
            attempt.report(self, error)
        elif attempt.setbacks == self._setbacks_before:
            attempt.result.addSubTest(self.test_case, self, None)
        if attempt.expected_failure or attempt.setbacks and attempt.result.failfast:
            raise _Stop
        return True

    def _label(self) -> str:
        params = ", ".join(f"{name}={value!r}" for name, value in self.params.items())
        parts = [f"[{self._message}]"] * (self._message is not ...) + [f"({params})"] * bool(params)
        return " ".join(parts) or "(<subtest>)"

    def id(self) -> str:
        return f"{self.test_case.id()} {self._label()}"

    def shortDescription(self) -> str | None:
        return self.test_case.shortDescription()

    def __str__(self) -> str:
        return f"{self.test_case} {self._label()}"


class FunctionTestCase(TestCase):
    def __init__(
        self, testFunc: Any, setUp: Any = None, tearDown: Any = None, description: Any = None
    ) -> None:
        super().__init__()
        self._function, self._before, self._after = testFunc, setUp, tearDown
        self._testMethodDoc = description or testFunc.__doc__

    def setUp(self) -> None:
        if self._before is not None:
            self._before()

    def tearDown(self) -> None:
        if self._after is not None:
            self._after()

    def runTest(self) -> None:
        self._function()

    def __eq__(self, other: Any) -> bool:
        return vars(self) == vars(other) if isinstance(other, type(self)) else NotImplemented

    def __hash__(self) -> int:
        return hash((self._function, self._before, self._after))

    def __repr__(self) -> str:
        return f"<{class_name(type(self))} tec={self._function}>"

    def id(self) -> str:
        return self._function.__name__

    def __str__(self) -> str:
        return f"{class_name(type(self))} ({self.id()})"
