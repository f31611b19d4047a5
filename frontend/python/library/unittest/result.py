"""Collecting outcomes."""

import io
import sys
from traceback import format_exception, walk_tb
from typing import Any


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
    def __init__(self, stream: Any = None, descriptions: Any = None, verbosity: Any = None) -> None:
        self.failures: list[Any] = []
        self.errors: list[Any] = []
        self.skipped: list[Any] = []
        self.expectedFailures: list[Any] = []
        self.unexpectedSuccesses: list[Any] = []
        self.collectedDurations: list[Any] = []
        self.testsRun = 0
        self.shouldStop = self.failfast = self.buffer = self.tb_locals = False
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
