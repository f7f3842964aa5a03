"""Tables, trees and formulas that several tests share, with values worked out without the engine."""

from collections import Counter
from itertools import product
from pathlib import Path

import mpmath
import pytest
from hypothesis import strategies as st

from exercises.scenarios import tables as scenarios
from kiai_engine.learning.formula import And, Is, Not, Or
from kiai_engine.learning.table import Table
from kiai_engine.learning.tree import Leaf, Split

RESTAURANT, TENNIS = scenarios.RESTAURANT[1], scenarios.TENNIS[1]

THAI = Split.of("Fri", {"T": "T", "F": "F"})
HUNGRY = Split.of("Type", {"French": "T", "Italian": "F", "Thai": THAI, "Burger": "T"})
RESTAURANT_TREE = Split.of(
    "Pat", {"None": "F", "Some": "T", "Full": Split.of("Hun", {"T": HUNGRY, "F": "F"})}
)
TENNIS_TREE = Split.of(
    "Outlook",
    {
        "sunny": Split.of("Humidity", {"high": "no", "normal": "yes"}),
        "overcast": "yes",
        "rain": Split.of("Wind", {"weak": "yes", "strong": "no"}),
    },
)

DOMAINS = {"A": ("a", "b"), "B": ("c", "d"), "C": ("e", "f", "g")}


def table(header, *rows):
    return Table.of(header.split(), [row.split() for row in rows])


def every_example(domains):
    return [dict(zip(domains, values, strict=True)) for values in product(*domains.values())]


def tables(domains=DOMAINS, classes=("yes", "no"), rows=10, *, consistent=False):
    columns = domains | {"Y": classes}
    key = (lambda row: tuple(map(row.get, domains))) if consistent else None
    drawn = st.lists(st.sampled_from(every_example(columns)), min_size=1, max_size=rows, unique_by=key)
    return drawn.map(lambda examples: Table(columns, "Y", tuple(examples)))


def every_tree(domains, classes=("yes", "no")):
    """All trees that have every branch and test no attribute twice on a path."""
    trees = [Leaf(label) for label in classes]
    for name, values in domains.items():
        below = every_tree({other: domains[other] for other in domains if other != name}, classes)
        trees += [
            Split(name, tuple(zip(values, row, strict=True))) for row in product(below, repeat=len(values))
        ]
    return trees


def numeric_entropy(things):
    shares = [mpmath.mpf(count) / len(things) for count in Counter(things).values()]
    return -mpmath.fsum(share * mpmath.log(share, 2) for share in shares)


def numeric_gain(keys, labels):
    """As mutual information, H(X) + H(Y) − H(X,Y), and rounded so that ties are equal."""
    with mpmath.workdps(50):
        both = numeric_entropy(list(zip(keys, labels, strict=True)))
        return int(mpmath.nint((numeric_entropy(keys) + numeric_entropy(labels) - both) * 10**30))


def column(examples, name):
    return [row[name] for row in examples.rows]


def weka_table(name):
    """One of Weka's sample files, which are not part of the project."""
    path = Path(__file__).parents[3].parent / "shared" / "data" / "arff" / f"{name}.arff"
    if not path.exists():
        pytest.skip(f"{path.name} is not available")
    lines = [line.replace("'", "") for line in path.read_text(encoding="utf-8").splitlines()]
    header = [line.split()[1] for line in lines if line.startswith("@attribute")]
    return Table.of(header, [line.split(",") for line in lines if line and line[0] not in "%@"])


def formulas(domains=DOMAINS):
    def larger(parts):
        several = st.lists(parts, max_size=3).map(tuple)
        return st.builds(Not, parts) | st.builds(And, several) | st.builds(Or, several)

    atoms = [Is(name, value) for name, values in domains.items() for value in values]
    return st.recursive(st.sampled_from(atoms), larger, max_leaves=6)


def truth(formula, example):
    match formula:
        case Is(attribute, value):
            return example[attribute] == value
        case Not(operand):
            return not truth(operand, example)
    return (all if isinstance(formula, And) else any)(truth(part, example) for part in formula.operands)
