import cycle_first

SEEN = cycle_first.EARLY, hasattr(cycle_first, "LATE")
try:
    from cycle_first import LATE
except ImportError:
    print("not yet")


def late():
    return cycle_first.LATE
