"""What `unittest.mock` replaces is seen by code that the compiler has specialised."""

import math
from unittest.mock import patch


class Circle:
    def area(self, radius):
        return radius * radius * math.pi


def measure(words):
    return [len(word) + math.floor(Circle().area(abs(-2))) for word in words]


print(measure(["ab"]))
for target in "builtins.abs", "math.floor", "__main__.Circle.area", "__main__.len":
    with patch(target, return_value=100) as replaced:
        print(measure(["ab", "c"]), replaced.call_count)
print(measure(["ab"]))
