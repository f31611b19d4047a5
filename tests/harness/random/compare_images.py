"""Checks that a plain reference, -O0 and -O2 agree on random image pipelines:
compare_images.py DAVIT FIRST_SEED COUNT."""

import sys
from pathlib import Path

from compare import main
from pipelines import program

if __name__ == "__main__":
    reference = ["env", f"PYTHONPATH={Path(__file__).with_name('reference')}", sys.executable, "-B"]
    sys.exit(main(*sys.argv[1:], program=program, python=reference))
