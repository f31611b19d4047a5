def describe(levels: list[float]) -> str:
    return f"{len(levels)} levels from {min(levels)} to {max(levels)}"
