"""Functions for C to call. See `main.c`."""

import collections

import davit

seen: collections.Counter[str] = collections.Counter()


@davit.export
def note(text: str) -> int:
    """Counts the words, and gives how many different ones there have been."""
    seen.update(text.lower().split())
    return len(seen)


@davit.export
def commonest() -> str:
    """Fails if there has been no word."""
    return max(seen, key=seen.__getitem__)
