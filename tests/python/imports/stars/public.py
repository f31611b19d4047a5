from .listed import *

shown = _hidden = removed = 1
del removed
if not shown:
    conditional = len = 2
