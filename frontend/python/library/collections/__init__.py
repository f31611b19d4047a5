"""Containers beyond the builtin ones."""

from _collections import deque

from _namedtuple import namedtuple

from . import abc
from ._dictionaries import Counter, OrderedDict, defaultdict
from ._wrappers import ChainMap, UserDict, UserList, UserString

__all__ = [
    "ChainMap",
    "Counter",
    "OrderedDict",
    "UserDict",
    "UserList",
    "UserString",
    "defaultdict",
    "deque",
    "namedtuple",
]
