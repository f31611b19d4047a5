"""Reads the files of users and of groups."""

from typing import Any


def records(path: str, count: int) -> list[list[Any]]:
    with open(path, errors="surrogateescape") as file:
        rows = [line.rstrip("\n").split(":") for line in file]
    return [row for row in rows if len(row) == count and row[2].isdecimal()]


def find(entries: list[Any], column: int, key: Any, complaint: str) -> Any:
    for entry in entries:
        if entry[column] == key:
            return entry
    raise KeyError(f"{complaint} not found: {key!r}")
