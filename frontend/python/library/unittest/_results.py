"""Collecting outcomes, and showing them as text."""

import io
import sys
from time import perf_counter
from traceback import format_exception, walk_tb
from typing import Any

from ._signals import registerResult


def _describe_error(failure: Any) -> str:
    """The traceback, without this package's frames at either end."""
    kind, error, traceback = failure
    package = __file__.rpartition("/")[0] + "/"
    is_ours = [frame.f_code.co_filename.startswith(package) for frame, _ in walk_tb(traceback)]
    while is_ours[:1] == [True]:
        traceback, is_ours = traceback.tb_next, is_ours[1:]
    while is_ours[-1:] == [True]:
        is_ours.pop()
    return "".join(format_exception(kind, error, traceback, limit=len(is_ours) or None))


class TestResult:
    __module__ = "unittest.result"

    def __init__(self, stream: Any = None, descriptions: Any = None, verbosity: Any = None) -> None:
        self.failures: list[Any] = []
        self.errors: list[Any] = []
        self.skipped: list[Any] = []
        self.expectedFailures: list[Any] = []
        self.unexpectedSuccesses: list[Any] = []
        self.collectedDurations: list[Any] = []
        self.testsRun = 0
        self.shouldStop = self.failfast = self.buffer = False
        # While output is held back: the real streams, and whether to pass it on after all.
        self._streams: Any = None
        self._replay = False

    def __repr__(self) -> str:
        counts = f"run={self.testsRun} errors={len(self.errors)} failures={len(self.failures)}"
        return f"<{type(self).__module__}.{type(self).__qualname__} {counts}>"

    def startTestRun(self) -> None:
        pass

    def stopTestRun(self) -> None:
        pass

    def printErrors(self) -> None:
        pass

    def startTest(self, test: Any) -> None:
        self.testsRun += 1
        self._hold_output()

    def stopTest(self, test: Any) -> None:
        self._release_output()

    def _hold_output(self) -> None:
        if self.buffer:
            self._streams, self._replay = (sys.stdout, sys.stderr), False
            sys.stdout, sys.stderr = io.StringIO(), io.StringIO()

    def _release_output(self) -> None:
        if self._streams is not None:
            held = self._held_output()
            (sys.stdout, sys.stderr), self._streams = self._streams, None
            for stream, text in zip((sys.stdout, sys.stderr), held if self._replay else ()):
                stream.write(text)

    def _held_output(self) -> list[str]:
        streams: Any = [("Stdout", sys.stdout), ("Stderr", sys.stderr)] if self._streams else []
        texts = [(name, stream.getvalue()) for name, stream in streams]
        return [text and f"\n{name}:\n" + text.removesuffix("\n") + "\n" for name, text in texts]

    def _record(self, outcomes: list[Any], test: Any, failure: Any) -> None:
        outcomes.append((test, _describe_error(failure) + "".join(self._held_output())))
        self._replay = True
        self.shouldStop |= self.failfast

    def addSuccess(self, test: Any) -> None:
        pass

    def addError(self, test: Any, err: Any) -> None:
        self._record(self.errors, test, err)

    def addFailure(self, test: Any, err: Any) -> None:
        self._record(self.failures, test, err)

    def addSubTest(self, test: Any, subtest: Any, err: Any) -> None:
        if err is not None:
            self._record(
                self.failures if issubclass(err[0], test.failureException) else self.errors,
                subtest,
                err,
            )

    def addSkip(self, test: Any, reason: str) -> None:
        self.skipped.append((test, reason))

    def addExpectedFailure(self, test: Any, err: Any) -> None:
        self.expectedFailures.append((test, _describe_error(err)))

    def addUnexpectedSuccess(self, test: Any) -> None:
        self.unexpectedSuccesses.append(test)
        self.shouldStop |= self.failfast

    def addDuration(self, test: Any, elapsed: float) -> None:
        self.collectedDurations.append((str(test), elapsed))

    def wasSuccessful(self) -> bool:
        return not (self.failures or self.errors or self.unexpectedSuccesses)

    def stop(self) -> None:
        self.shouldStop = True


class TextTestResult(TestResult):
    __module__ = "unittest.runner"
    separator1, separator2 = "=" * 70, "-" * 70

    def __init__(
        self, stream: Any, descriptions: bool, verbosity: int, *, durations: Any = None
    ) -> None:
        super().__init__()
        self.stream, self.descriptions = stream, descriptions
        self.showAll, self.dots = verbosity > 1, verbosity == 1
        # The test whose line waits for its verdict.
        self._announced: Any = None

    def getDescription(self, test: Any) -> str:
        summary = self.descriptions and test.shortDescription()
        return f"{test}\n{summary}" if summary else str(test)

    def _announce(self, test: Any) -> None:
        if self._announced is not test:
            start = "\n" * (self._announced is not None) + "  " * hasattr(test, "test_case")
            self.stream.write(f"{start}{self.getDescription(test)} ... ")
            self._announced = test

    def _verdict(self, test: Any, word: str, letter: str) -> None:
        if self.showAll:
            self._announce(test)
            self.stream.write(word + "\n")
            self._announced = None
        elif self.dots:
            self.stream.write(letter)
        self.stream.flush()

    def startTest(self, test: Any) -> None:
        super().startTest(test)
        if self.showAll:
            self._announce(test)
            self.stream.flush()

    def addSuccess(self, test: Any) -> None:
        super().addSuccess(test)
        self._verdict(test, "ok", ".")

    def addError(self, test: Any, err: Any) -> None:
        super().addError(test, err)
        self._verdict(test, "ERROR", "E")

    def addFailure(self, test: Any, err: Any) -> None:
        super().addFailure(test, err)
        self._verdict(test, "FAIL", "F")

    def addSubTest(self, test: Any, subtest: Any, err: Any) -> None:
        super().addSubTest(test, subtest, err)
        if err is not None:
            word = "FAIL" if issubclass(err[0], test.failureException) else "ERROR"
            self._verdict(subtest, word, word[0])

    def addSkip(self, test: Any, reason: str) -> None:
        super().addSkip(test, reason)
        self._verdict(test, f"skipped {reason!r}", "s")

    def addExpectedFailure(self, test: Any, err: Any) -> None:
        super().addExpectedFailure(test, err)
        self._verdict(test, "expected failure", "x")

    def addUnexpectedSuccess(self, test: Any) -> None:
        super().addUnexpectedSuccess(test)
        self._verdict(test, "unexpected success", "u")

    def printErrors(self) -> None:
        self.stream.write("\n" * (self.dots or self.showAll))
        self.printErrorList("ERROR", self.errors)
        self.printErrorList("FAIL", self.failures)
        if self.unexpectedSuccesses:
            self.stream.write(self.separator1 + "\n")
        for test in self.unexpectedSuccesses:
            self.stream.write(f"UNEXPECTED SUCCESS: {self.getDescription(test)}\n")

    def printErrorList(self, flavour: str, errors: Any) -> None:
        for test, text in errors:
            heading = (
                f"{self.separator1}\n{flavour}: {self.getDescription(test)}\n{self.separator2}"
            )
            self.stream.write(f"{heading}\n{text}\n")


class _LineWriter:
    def __init__(self, stream: Any) -> None:
        self.stream = stream

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream, name)

    def writeln(self, text: str = "") -> None:
        self.stream.write(text + "\n")


class TextTestRunner:
    __module__ = "unittest.runner"
    resultclass: Any = TextTestResult

    def __init__(
        self,
        stream: Any = None,
        descriptions: bool = True,
        verbosity: int = 1,
        failfast: bool = False,
        buffer: bool = False,
        resultclass: Any = None,
        warnings: Any = None,
        *,
        tb_locals: bool = False,
        durations: Any = None,
    ) -> None:
        self.stream = _LineWriter(sys.stderr if stream is None else stream)
        self.descriptions, self.verbosity = descriptions, verbosity
        self.failfast, self.buffer, self.warnings = failfast, buffer, warnings
        self.resultclass, self.durations = resultclass or self.resultclass, durations

    def _makeResult(self) -> Any:
        return self.resultclass(self.stream, self.descriptions, self.verbosity)

    def _print_durations(self, result: Any) -> None:
        slowest = sorted(result.collectedDurations, key=lambda it: -it[1])[: self.durations or None]
        shown = [it for it in slowest if self.verbosity > 1 or it[1] >= 0.001]
        self.stream.writeln(f"Slowest test durations\n{TextTestResult.separator2}")
        for name, seconds in shown:
            self.stream.writeln(f"{seconds:.3f}s".ljust(10) + f" {name}")
        self.stream.writeln()
        if len(shown) < len(slowest):
            self.stream.writeln("(durations < 0.001s were hidden; use -v to show these durations)")

    def run(self, test: Any) -> Any:
        from warnings import catch_warnings, simplefilter

        result, start = self._makeResult(), perf_counter()
        registerResult(result)
        result.failfast, result.buffer = bool(self.failfast), self.buffer
        with catch_warnings():
            if self.warnings:
                simplefilter(self.warnings)
            result.startTestRun()
            try:
                test(result)
            finally:
                result.stopTestRun()
        seconds, count = perf_counter() - start, result.testsRun
        result.printErrors()
        if self.durations is not None and result.collectedDurations:
            self._print_durations(result)
        if hasattr(result, "separator2"):
            self.stream.writeln(result.separator2)
        self.stream.writeln(
            f"Ran {count} test{'s' * (count != 1)} in {seconds:.3f}s\n\n{_summary(result)}"
        )
        self.stream.flush()
        return result


def _summary(result: Any) -> str:
    outcomes = {
        "failures": result.failures,
        "errors": result.errors,
        "skipped": result.skipped,
        "expected failures": result.expectedFailures,
        "unexpected successes": result.unexpectedSuccesses,
    }
    counts = ", ".join(f"{name}={len(tests)}" for name, tests in outcomes.items() if tests)
    verdict = "OK" if result.testsRun or result.skipped else "NO TESTS RAN"
    return (verdict if result.wasSuccessful() else "FAILED") + (counts and f" ({counts})")
