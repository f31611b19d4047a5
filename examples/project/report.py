"""Summarise the numbers on standard input."""

import sys

from summary import describe

print(describe([float(line) for line in sys.stdin]))
