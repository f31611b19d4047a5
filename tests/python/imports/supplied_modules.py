import sys
import types


class Settings:
    __all__ = ["level"]
    level, hidden = 3, 4


try:
    import settings
except ImportError as error:
    print(error)
sys.modules["settings"] = Settings()
sys.modules["made"] = types.ModuleType("made")
sys.modules["made"].answer = 42
import made
from settings import *
from settings import hidden

print(made.answer, level, hidden)


def stop(value):
    raise StopIteration(value)


def delegate():
    print((yield from map(stop, [7])))


print(list(delegate()))
