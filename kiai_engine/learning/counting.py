"""How many hypotheses there are, for two classes. `sizes` has the number of values of each attribute."""

from collections.abc import Sequence
from math import prod

from kiai_engine.errors import ModelError

MAX_INPUTS = 20
"""The number of Boolean functions of 20 inputs has over 300,000 digits."""


def functions(sizes: Sequence[int]) -> int:
    """Each possible example gets either class. This counts functions: many trees share one."""
    examples = prod(_checked(sizes))
    if examples > 1 << MAX_INPUTS:
        raise ModelError(f"functions are counted over at most 2^{MAX_INPUTS} examples; use fewer attributes")
    return 1 << examples


def boolean_functions(inputs: int) -> int:
    """2^(2^n)."""
    if not 0 <= inputs <= MAX_INPUTS:
        raise ModelError(f"cannot count the functions of {inputs} inputs; take 0 to {MAX_INPUTS}")
    return functions([2] * inputs)


def stumps(sizes: Sequence[int]) -> int:
    """Stumps as drawings: an attribute, and either class in each of its leaves."""
    return sum(1 << size for size in _checked(sizes))


def conjunctions(sizes: Sequence[int]) -> int:
    """Conjunctions by meaning: a value or `?` per attribute, and the one that covers nothing."""
    return 1 + prod(size + 1 for size in _checked(sizes) if size > 1)


def _checked(sizes: Sequence[int]) -> Sequence[int]:
    if any(size < 1 for size in sizes):
        raise ModelError(f"an attribute cannot have {min(sizes)} values; each needs at least 1")
    return sizes
