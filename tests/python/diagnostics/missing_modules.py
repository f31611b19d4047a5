import tkinter
import no_such_module.part
import math.extra
from math import sqr
from . import sibling

try:
    import guarded_by_the_wrong_class
except KeyError:
    pass

try:

    def later():
        import guarded_only_when_defined
except ImportError:
    pass

import extension_module
from textwrap import wrapp
