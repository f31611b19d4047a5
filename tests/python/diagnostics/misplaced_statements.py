return 1
break


class Walker:
    yield 2


def twice(a, a):
    await a
    [(yield) for _ in a]
    from math import *


for _ in ():

    def inner():
        continue


try:
    pass
except:
    pass
except ValueError:
    pass

match 1:
    case anything:
        pass
    case [x, x]:
        pass

*rest = 1, 2
from __future__ import annotations


def grouped():
    try:
        pass
    except* ValueError:
        return
