"""What a mock has recorded, and the assertions about it."""

from typing import Any

from ._calls import CallList, _Call, parts, spell


class Checks:
    """The part of a mock that tests question. A kind of use is a "call" or an "await"."""

    def _mock_title(self) -> str:
        return self._mock_name or "mock"

    def _mock_calls_made(self) -> str:
        return f"\nCalls: {self.mock_calls}." if self.mock_calls else ""

    def _mock_comparable(self, record: Any) -> Any:
        """With a signature, it does not matter whether an argument was passed by name."""
        if not isinstance(record, tuple):
            return record
        name, args, kwargs = parts(record)
        mock: Any = self
        for step in filter(None, (name or "").replace("()", "").split(".")):
            mock = getattr(mock, "_mock_children", {}).get(step)
        if (signature := getattr(mock, "_mock_signature", None)) is None:
            return record
        try:
            bound = signature.bind(*args, **kwargs)
        except TypeError as error:
            return error.with_traceback(None)
        return _Call((name, bound.args, bound.kwargs))

    def _mock_check_last(self, kind: str, actual: Any, args: Any, kwargs: Any) -> None:
        expected = self._mock_comparable(_Call((args, kwargs)))
        if actual is None or self._mock_comparable(actual) != expected:
            title = self._mock_title()
            seen = "not called." if actual is None else spell(title, *actual)
            text = f"expected {kind} not found.\nExpected: {spell(title, args, kwargs)}\n  Actual: {seen}"
            raise AssertionError(text) from expected if isinstance(expected, Exception) else None

    def _mock_check_any(self, kind: str, records: Any, args: Any, kwargs: Any) -> None:
        expected = self._mock_comparable(_Call((args, kwargs)))
        if not any(self._mock_comparable(record) == expected for record in records):
            raise AssertionError(f"{spell(self._mock_title(), args, kwargs)} {kind} not found")

    def _mock_unmatched(self, records: Any, calls: Any, any_order: bool) -> tuple[Any, Any]:
        """The expected calls that did not happen, and the actual ones that nothing expected."""
        expected = [self._mock_comparable(it) for it in calls]
        actual = CallList([self._mock_comparable(it) for it in records])
        if not any_order:
            return () if expected in actual else tuple(expected), actual
        missing = []
        for wanted in expected:
            try:
                actual.remove(wanted)
            except ValueError:
                missing.append(wanted)
        return tuple(missing), list(actual)

    def assert_called(self) -> None:
        if not self.call_count:
            raise AssertionError(f"Expected '{self._mock_title()}' to have been called.")

    def _mock_check_count(self, count: int, claim: str) -> None:
        if self.call_count != count:
            history = f"Called {self.call_count} times.{self._mock_calls_made()}"
            raise AssertionError(f"Expected '{self._mock_title()}' to {claim}. {history}")

    def assert_not_called(self) -> None:
        self._mock_check_count(0, "not have been called")

    def assert_called_once(self) -> None:
        self._mock_check_count(1, "have been called once")

    def assert_called_with(self, /, *args: Any, **kwargs: Any) -> None:
        self._mock_check_last("call", self.call_args, args, kwargs)

    def assert_called_once_with(self, /, *args: Any, **kwargs: Any) -> None:
        self._mock_check_count(1, "be called once")
        self.assert_called_with(*args, **kwargs)

    def assert_any_call(self, /, *args: Any, **kwargs: Any) -> None:
        self._mock_check_any("call", self.call_args_list, args, kwargs)

    def assert_has_calls(self, calls: Any, any_order: bool = False) -> None:
        missing, others = self._mock_unmatched(self.mock_calls, calls := list(calls), any_order)
        if missing and any_order:
            raise AssertionError(
                f"{self._mock_title()!r} does not contain all of {missing!r} in its call list, "
                f"found {others!r} instead"
            )
        if missing:
            raise AssertionError(
                f"Calls not found.\nExpected: {CallList(calls)}\n  Actual: {self.mock_calls}"
            )


class AwaitChecks(Checks):
    def assert_awaited(self) -> None:
        if not self.await_count:
            raise AssertionError(f"Expected {self._mock_title()} to have been awaited.")

    def _mock_check_awaits(self, count: int, claim: str) -> None:
        if self.await_count != count:
            history = f"Awaited {self.await_count} times."
            raise AssertionError(f"Expected {self._mock_title()} to {claim}. {history}")

    def assert_not_awaited(self) -> None:
        self._mock_check_awaits(0, "not have been awaited")

    def assert_awaited_once(self) -> None:
        self._mock_check_awaits(1, "have been awaited once")

    def assert_awaited_with(self, /, *args: Any, **kwargs: Any) -> None:
        if self.await_args is None:
            raise AssertionError(
                f"Expected await: {spell(self._mock_title(), args, kwargs)}\nNot awaited"
            )
        self._mock_check_last("await", self.await_args, args, kwargs)

    def assert_awaited_once_with(self, /, *args: Any, **kwargs: Any) -> None:
        self.assert_awaited_once()
        self.assert_awaited_with(*args, **kwargs)

    def assert_any_await(self, /, *args: Any, **kwargs: Any) -> None:
        self._mock_check_any("await", self.await_args_list, args, kwargs)

    def assert_has_awaits(self, calls: Any, any_order: bool = False) -> None:
        records = self.await_args_list
        missing, _ = self._mock_unmatched(records, calls := list(calls), any_order)
        if missing and any_order:
            raise AssertionError(f"{missing!r} not all found in await list")
        if missing:
            raise AssertionError(
                f"Awaits not found.\nExpected: {CallList(calls)}\nActual: {records}"
            )
