import _thread
import calendar
import html
import queue
from collections import namedtuple


def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__, error)


for kind in queue.Queue, queue.LifoQueue, queue.PriorityQueue:
    line = kind(3)
    for item in 2, 3, 1:
        line.put(item)
    attempt(lambda: line.put(4, timeout=0))
    print(line.full(), line.qsize(), [line.get() for _ in range(3)], line.empty())
    attempt(line.get_nowait)
attempt(queue.Queue().task_done)

print(html.escape("<a href='x'>\"&\"</a>"), html.escape("'", quote=False))
print([calendar.isleap(year) for year in (1900, 2000, 2024)], calendar.leapdays(1896, 2005))
print(calendar.month_name[2], calendar.day_abbr[-1], calendar.mdays[12])
attempt(lambda: calendar.monthrange(2024, 13))
with _thread.allocate_lock():
    print(_thread.get_ident() == _thread.get_ident())

Point = namedtuple("Point", "x, y z", defaults=[0])
point = Point(1, y=2)
print(point, point.y, point[2], point._asdict(), point._replace(z=5), Point._make("abc"))
print(Point._fields, Point._field_defaults, Point.__doc__, point + (1,), hash(point) == hash((1, 2, 0)))
print(namedtuple("Renamed", ["a", "def", "a", "_b"], rename=True)._fields)
match point:
    case Point(x, y, z=0):
        print(x, y)
for action in (
    Point,
    lambda: Point(1, 2, 3, 4),
    lambda: Point(1, 2, x=3),
    lambda: Point._make([1]),
    lambda: point._replace(w=1),
    lambda: namedtuple("Bad", "a a"),
    lambda: namedtuple("Bad", "class"),
    lambda: namedtuple("Bad", "_a"),
    lambda: namedtuple("Bad", "a", defaults=[1, 2]),
):
    attempt(action)
