"""Grey-level image operators, which davit fuses into passes over line buffers."""

from _image import *
