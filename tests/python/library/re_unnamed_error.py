# A bad pattern raises the module's own exception even if the program never names that.
import re

try:
    re.compile("(")
except Exception as problem:
    print(type(problem).__name__, problem)
