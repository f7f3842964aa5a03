"""Runs the parts that are named, or all of them."""

import sys
import tempfile
from importlib import import_module
from pathlib import Path

from bench.timing import report, yardstick

PARTS = ("sheets", "classes", "answers", "draws", "queries", "exports", "web", "course", "commands")

for name in sys.argv[1:] or PARTS:
    part = import_module(f"bench.{name}")
    print(f"\n{part.__doc__}")
    yardstick.cache_clear()  # a shared machine changes speed within minutes
    report('Yardstick: python -c "import sympy"', f"{yardstick():.3f} s")
    with tempfile.TemporaryDirectory() as scratch:
        part.measure(Path(scratch))
