class Point:
    __match_args__ = ("x", "y")

    def __init__(self, x, y):
        self.x, self.y = x, y


class Colour:
    RED = "red"


def classify(subject):
    match subject:
        case None | True:
            return "singleton"
        case 0 | -1 | 2.5 | 1 + 2j | b"raw" | Colour.RED as same:
            return "value", same
        case str(text) | [[str(text)]] if len(text) > 2:
            return "text", text
        case []:
            return "empty"
        case [_, _]:
            return "any two"
        case ["ends", *_, int() as before, last]:
            return "ends", before, last
        case (first, *middle, [last]):
            return "nested", first, middle, last
        case {"kind": "move", "to": Point(x, y=0) | Point(0, x), **rest}:
            return "move", x, rest
        case {Colour.RED: _}:
            return "has red"
        case {}:
            return "mapping"
        case Point(x=a, y=b) if a == b:
            return "diagonal", a
        case Point(z=_):
            return "never"
        case Point() | float():
            return "other", type(subject).__name__


for subject in (None, True, 1, False, -1, 2.5, 1 + 2j, b"raw", "red", "long", "ab", [["deep"]], (),
                range(2), ("ends", 1, 2, 3), ["ends", "x", [3]], [1, 2, 3, (4,)], [1, 2, 3], {1, 2},
                {"kind": "move", "to": Point(0, 7), "by": 1}, {"kind": "move", "to": Point(1, 1)},
                {"red": 0}, Point(2, 2), Point(2, 3), 0.5):
    print(classify(subject))

a = b = "untouched"
match 1, 2:
    case a, 3:
        pass
    case b, 2 if False:
        pass
    case [*_]:
        print(a, b)

try:
    match Point(1, 2):
        case Point(1, 2, 3):
            pass
except TypeError as error:
    print(error)
