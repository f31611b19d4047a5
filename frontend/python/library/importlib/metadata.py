"""A compiled program holds no records of installed distributions, so none is ever found."""

from typing import NoReturn


class PackageNotFoundError(ModuleNotFoundError):
    def __str__(self) -> str:
        return f"No package metadata was found for {self.args[0]}"


def version(distribution_name: str) -> NoReturn:
    raise PackageNotFoundError(distribution_name)
