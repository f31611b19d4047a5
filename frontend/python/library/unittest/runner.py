"""Running tests, and showing their outcomes as text."""

import sys
from time import perf_counter
from typing import Any

from .result import TestResult
from .signals import registerResult


class TextTestResult(TestResult):
    separator1, separator2 = "=" * 70, "-" * 70

    def __init__(
        self, stream: Any, descriptions: bool, verbosity: int, *, durations: Any = None
    ) -> None:
        super().__init__(stream, descriptions, verbosity)
        self.stream, self.descriptions, self.durations = stream, descriptions, durations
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
        self.tb_locals = tb_locals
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
        result.tb_locals = self.tb_locals
        result.failfast, result.buffer = bool(self.failfast), self.buffer
        with catch_warnings():
            if self.warnings:
                simplefilter(self.warnings)
            getattr(result, "startTestRun", int)()
            try:
                test(result)
            finally:
                getattr(result, "stopTestRun", int)()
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
