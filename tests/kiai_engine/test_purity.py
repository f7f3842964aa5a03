"""The engine and the grader touch no file, clock, terminal or global random state."""

import ast
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]

# All else in the standard library has to be added here, by someone who has checked that it is pure.
PURE_MODULES = {
    *("abc", "bisect", "collections", "contextlib", "dataclasses", "decimal", "difflib", "enum"),
    *("fractions", "functools", "graphlib", "hashlib", "heapq", "importlib", "itertools", "math"),
    *("operator", "random", "re", "string", "types", "typing", "unicodedata"),
}
IMPURE_BUILTINS = {"open", "print", "input", "breakpoint", "eval", "exec", "__import__"}
FILE_METHODS = {"open", "read_text", "read_bytes", "write_text", "write_bytes", "glob", "iterdir"}


def is_impure(node):
    match node:
        case ast.Import(names=names):
            return not all(is_pure_module(alias.name) for alias in names)
        case ast.ImportFrom(module="random", names=names):
            return any(alias.name != "Random" for alias in names)
        case ast.ImportFrom(module=module):
            return not is_pure_module(module)
        case ast.Attribute(value=ast.Name(id="random"), attr=name):
            return name != "Random"
        case ast.Attribute(value=ast.Name(id="np" | "numpy"), attr="random"):
            return True
        case ast.Call(func=ast.Name(id="Random") | ast.Attribute(attr="Random"), args=seed):
            return not seed
        case ast.Call(func=ast.Name(id=name)):
            return name in IMPURE_BUILTINS
        case ast.Call(func=ast.Attribute(attr=name)):
            return name in FILE_METHODS
    return False


def is_pure_module(name):
    package = name.partition(".")[0]
    return not name.endswith(".random") and package not in sys.stdlib_module_names - PURE_MODULES


def impurities(source):
    return [ast.unparse(node) for node in ast.walk(ast.parse(source)) if is_impure(node)]


@pytest.mark.parametrize("package", ["kiai_engine", "grader"])
def test_nothing_impure_is_used(package):
    found = {path: impurities(path.read_text(encoding="utf-8")) for path in (ROOT / package).rglob("*.py")}
    assert found
    assert {path: uses for path, uses in found.items() if uses} == {}


@pytest.mark.parametrize(
    "planted",
    [
        "open('x')",
        "templates.ROOT.joinpath('x').read_text()",
        "print(1)",
        "import time",
        "from datetime import date",
        "import os.path",
        "random.random()",
        "from random import shuffle",
        "random.Random()",
        "np.random.rand()",
    ],
)
def test_each_kind_of_impurity_is_seen(planted):
    assert impurities(planted)
