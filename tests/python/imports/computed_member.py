"""A module that is reached as an attribute keeps the members that only a computed name finds."""

import os

for name in "base" + "name", "split" + "ext":
    print(getattr(os.path, name)("a/b.txt"))
