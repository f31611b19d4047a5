"""What davit offers beyond the standard library."""


class Range:
    """In `Annotated[float, Range(low, high)]`, the values that a parameter is expected to have."""

    def __init__(self, low: float, high: float) -> None:
        self.low = low
        self.high = high

    def __repr__(self) -> str:
        return f"Range({self.low!r}, {self.high!r})"
