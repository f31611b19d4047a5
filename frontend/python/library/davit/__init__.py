"""What davit offers beyond the standard library."""

from typing import Any

# In the annotations of an export or an extern, these are C's `int32_t` and `float`.
int32 = int
float32 = float


def export(function: Any) -> Any:
    """Lets C call the function. The compiler acts on the decorator, so this never runs as one."""
    raise TypeError("davit.export works only as the decorator of a top-level function")


def extern(function: Any) -> Any:
    """Makes a stub call the C function of its name. The compiler acts on this too."""
    raise TypeError("davit.extern works only as the decorator of a top-level function")


class Range:
    """In `Annotated[float, Range(low, high)]`, the values that a parameter is expected to have."""

    def __init__(self, low: float, high: float) -> None:
        self.low = low
        self.high = high

    def __repr__(self) -> str:
        return f"Range({self.low!r}, {self.high!r})"
