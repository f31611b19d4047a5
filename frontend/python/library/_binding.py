"""Matches arguments to parameters, for methods whose parameters are known only at run time."""

from typing import Any


def _listed(names: list[str]) -> str:
    quoted = [repr(name) for name in names]
    if len(quoted) > 2:
        return f"{', '.join(quoted[:-1])}, and {quoted[-1]}"
    return " and ".join(quoted)


def bind(
    title: str, positional: Any, named: Any, defaults: Any, arguments: Any, keywords: Any
) -> dict[str, Any]:
    """Gives each parameter's value, and raises as a method with these parameters would."""
    if len(arguments) > len(positional):
        most = len(positional) + 1
        least = most - sum(name in defaults for name in positional)
        count = f"from {least} to {most}" if least < most else most
        takes = f"{count} positional argument{'s' * (most > 1)}"
        raise TypeError(f"{title} takes {takes} but {len(arguments) + 1} were given")
    given = dict(zip(positional, arguments))
    for name in keywords:
        if name in given:
            raise TypeError(f"{title} got multiple values for argument {name!r}")
        if name not in positional and name not in named:
            raise TypeError(f"{title} got an unexpected keyword argument {name!r}")
    given = defaults | given | keywords
    for kind, names in ("positional", positional), ("keyword-only", named):
        if missing := [name for name in names if name not in given]:
            wanted = f"{len(missing)} required {kind} argument{'s' * (len(missing) > 1)}"
            raise TypeError(f"{title} missing {wanted}: {_listed(missing)}")
    return given
