from math import *
from stars.public import *
from stars.computed import *
from stars import *

print(pow(2, 3), floor(pi), shown, len("abc"), first, _second, listed.__name__, passed_on)
for read in lambda: conditional, lambda: unlisted, lambda: removed:
    try:
        print(read())
    except NameError as error:
        print(error)
print("_hidden" in globals())
