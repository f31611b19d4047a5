"""Another name for `os.path`."""

from os.path import *
