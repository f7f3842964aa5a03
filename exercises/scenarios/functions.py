"""Stories about switches and sensors, and Boolean functions of them."""

import random
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property

from exercises.scenarios.base import Scenario
from kiai_engine.freezing import require
from kiai_engine.latex import Tex
from kiai_engine.learning.formula import (
    BOOLEAN,
    TRUE,
    Formula,
    Is,
    any_of,
    conjunction,
    holds,
    implies,
    latex,
    truth_table,
)
from kiai_engine.learning.smallest import smallest_by_root
from kiai_engine.learning.table import Domains, Example, Table
from kiai_engine.learning.tree import Split, leaf_count
from templates.words import Words

INPUTS = "ABCD"

RULES: Mapping[str, Callable[[int], bool]] = {
    "formula": lambda _: True,
    "xor": lambda true: true == 1,
    "majority": lambda true: true >= 2,
    "parity": lambda true: true % 2 == 0,
    "or": lambda true: true >= 1,
    "odd": lambda true: true % 2 == 1,
    "exactly-two": lambda true: true == 2,
}
"""What each says of the number of counted inputs that are true."""

MISREADINGS = {"xor": "or", "parity": "odd", "majority": "exactly-two"}


class Device(Scenario):
    @property
    def outputs(self) -> tuple[str, ...]:
        return self.words.names("outputs")


@dataclass(frozen=True)
class Function:
    """It is true if its formula holds, and its rule holds for the counted inputs."""

    output: str
    inputs: str
    rule: str = "formula"
    counted: tuple[str, ...] = ()
    formula: Formula = TRUE

    @property
    def domains(self) -> Domains:
        return dict.fromkeys(self.inputs, BOOLEAN)

    @property
    def condition(self) -> Tex | None:
        return None if self.formula == TRUE else latex(self.formula, self.domains)

    @cached_property
    def table(self) -> Table:
        return truth_table(self.domains, self._holds, self.output)

    def _holds(self, example: Example) -> bool:
        return holds(self.formula, example) and RULES[self.rule](sum(example[x] == "T" for x in self.counted))


def least_trees(function: Function) -> Mapping[str, Split]:
    """A tree with the fewest leaves among those that start with each input."""
    return smallest_by_root(function.table, leaf_count)


def draw_formula(rng: random.Random, output: str) -> Function:
    """Two or three alternatives, none of them needless, for which the choice of the root matters."""
    terms = [
        conjunction((name, rng.choice("TTF")) for name in sorted(rng.sample(INPUTS, length)))
        for length in rng.choice([(2, 2), (2, 3), (3, 2), (2, 2, 2), (2, 2, 3), (2, 3, 2), (3, 2, 2)])
    ]
    function = Function(output, INPUTS, formula=any_of(*terms))
    others = (any_of(*terms[:index], *terms[index + 1 :]) for index in range(len(terms)))
    require(
        not any(implies(*x, function.domains) for x in zip(terms, others, strict=True)), "a needless term"
    )
    counts = [leaf_count(tree) for tree in least_trees(function).values()]
    require(5 <= min(counts) <= 7 and counts.count(min(counts)) <= 2, "the tree is too easy or too large")
    return function


def draw_named(rng: random.Random, output: str, rule: str) -> Function:
    """XOR of two inputs, or majority or parity of three, under a condition on another input."""
    other, *counted = rng.sample(INPUTS, 3 if rule == "xor" else 4)
    return Function(output, INPUTS, rule, tuple(sorted(counted)), Is(other, rng.choice(BOOLEAN)))


DEVICES = tuple(
    Device(Words("stories/devices", id))
    for id in ("greenhouse", "museum", "polder", "theatre", "railway", "bakery")
)
LECTURE = Device(Words("stories/devices", "lecture"))
