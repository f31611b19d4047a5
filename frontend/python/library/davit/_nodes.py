"""What is common to the nodes that a program imports from Lustre or Heptagon."""

from typing import Any


def case(value: object, numbers: dict[str, int], subject: str) -> int:
    """The number of an enumeration's constructor."""
    if not isinstance(value, str):
        raise TypeError(f"{subject} must be str, not {type(value).__name__}")
    if value not in numbers:
        raise ValueError(f"{subject} must be one of {', '.join(numbers)}, not {value!r}")
    return numbers[value]


def copy_node(node: Any) -> Any:
    """An instance in the same state, which goes its own way."""
    twin = object.__new__(type(node))
    twin._memory = node._memory[:]
    if hasattr(node, "__dict__"):
        twin.__dict__.update(node.__dict__)
    return twin


def sized(value: Any, length: int, subject: str) -> Any:
    """The value, if it can be an array or a record of this many items."""
    if not isinstance(value, (list, tuple)):
        if isinstance(value, (str, dict)) or not hasattr(value, "__getitem__"):
            raise TypeError(f"{subject} must be a sequence, not {type(value).__name__}")
    if len(value) != length:
        raise ValueError(f"{subject} must have {length} items, not {len(value)}")
    return value
