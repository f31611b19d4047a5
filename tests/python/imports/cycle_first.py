EARLY = 1
import cycle_second

LATE = 2


def describe():
    return cycle_second.SEEN, cycle_second.late()
