"""Stories with a Bayesian network, and tables that make sense in them.

Every variable is true or false, and is known by one capital. That is the initial of its name in every
language, and never a letter that reads as a digit (I, L, O) or already has a job (P, T, F).
"""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product

from exercises.scenarios.base import Scenario
from kiai_engine.bayes.network import Network, boolean
from kiai_engine.exact import Rational
from kiai_engine.exercise import is_by_hand
from templates.words import Words

_MOST_WITHOUT_CAUSE = 6


@dataclass(frozen=True)
class NetworkScenario(Scenario):
    names: dict[str, str]
    """The English name of each letter."""
    graph: dict[str, tuple[str, ...]]
    hindrances: frozenset[tuple[str, str]] = frozenset()
    """The arrows, as (parent, child), along which a true parent makes the child less likely."""
    rare: str = ""
    """The variables that are seldom true, unless a parent brings them about."""

    @property
    def labels(self) -> dict[str, str]:
        """The names that say more than their letter."""
        return {letter: name for letter, name in self.names.items() if name != letter}


def network_scenario(file: str, id: str, rare: str = "", **parents: str) -> NetworkScenario:
    """The story `id` of a file, with each letter's parents. One in lower case makes its child less likely."""
    words = Words(f"stories/{file}", id)
    names = dict(zip(parents, words.names("names"), strict=True))
    graph = {child: tuple(letters.upper()) for child, letters in parents.items()}
    hindrances = frozenset((x.upper(), child) for child in parents for x in parents[child] if x.islower())
    return NetworkScenario(words, names, graph, hindrances, rare)


SCENARIOS = (
    network_scenario("networks", "traffic", R="", C="", D="RC", B="D", A="D", rare="CA"),
    network_scenario("networks", "server", U="", B="", S="UB", H="S", rare="UH"),
    network_scenario("networks", "quiz", E="", S="E", M="", C="sm", Q="C"),
    network_scenario("networks", "ferry", W="", H="W", B="H", M="B", rare="HBM"),
    network_scenario("networks", "hay-fever", G="", H="G", C="", S="H", R="HC", rare="H"),
    network_scenario("networks", "spam", S="", W="S", H="S", Q="WH", rare="WQ"),
    network_scenario("networks", "deadline", D="", S="D", N="D", H="SN", A="H", rare="A"),
    network_scenario("networks", "houseplant", D="", S="", H="D", B="DS", W="S", rare="SW"),
    network_scenario("networks", "robot", B="", W="", S="BW", A="BW", rare="WA"),
    network_scenario("networks", "football", S="", K="", W="sk", D="", A="W", B="WD", rare="SKD"),
    network_scenario("networks", "webshop", N="", W="N", S="W", G="W", E="G", rare="NSE"),
    network_scenario("networks", "supermarket", S="", N="S", B="S", W="s"),
    network_scenario("networks", "application", D="", E="", A="DE", C="AE"),
)


def draw_network(rng: random.Random, scenario: NetworkScenario) -> Network:
    """Tables in steps of 0.05, or by hand 0.1, in which each parent pushes its child as the story says."""
    step = 2 if is_by_hand(rng) else 1
    priors: dict[str, int] = {}
    for root in (node for node, parents in scenario.graph.items() if not parents):
        counts = range(2, 5, step) if root in scenario.rare else range(4, 10, step)
        priors[root] = rng.choice([x for x in counts if x not in priors.values()] or counts)
    variables = []
    for node, parents in scenario.graph.items():
        twentieths = _draw_rows(rng, scenario, node, step) if parents else [priors[node]]
        variables.append(boolean(node, parents, [Rational(count, 20) for count in twentieths]))
    return Network(variables)


def _draw_rows(rng: random.Random, scenario: NetworkScenario, node: str, step: int) -> list[int]:
    parents = scenario.graph[node]
    tables = (_one_cause if len(parents) == 1 else _two_causes)(step, node in scenario.rare)
    # A row's number has a bit per parent. For a hindrance, the true and false rows change places.
    flips = sum(1 << bit for bit, parent in enumerate(parents[::-1]) if (parent, node) in scenario.hindrances)
    if flips and node in scenario.rare:  # it is not brought about by the mere lack of a hindrance
        tables = [x for x in tables if x[(len(x) - 1) ^ flips] <= _MOST_WITHOUT_CAUSE]
    rows = rng.choice(tables)
    return [rows[number ^ flips] for number in range(len(rows))]


@cache
def _one_cause(step: int, is_rare: bool) -> Sequence[tuple[int, ...]]:
    """Twentieths with and without the cause. Rows that add up to 1 would hide a wrong complement."""
    pairs = product(range(10 + step, 19, step), range(step, 4, step) if is_rare else range(2, 9, step))
    return [(high, low) for high, low in pairs if high - low >= 5 and high + low != 20]


@cache
def _two_causes(step: int, is_rare: bool) -> Sequence[tuple[int, ...]]:
    """Twentieths for TT, TF, FT and FF, such that either cause explains the other away."""
    return [
        (both, first, second, neither)
        for both, neither in product(
            range(14, 19, step), range(step, 3, step) if is_rare else range(2, 6, step)
        )
        for first, second in product(range(neither + 2 + step, both - 1, step), repeat=2)
        if first != second and 10 not in (first, second) and both * neither < first * second
    ]


def with_tables(scenario: NetworkScenario, **chances: str) -> tuple[NetworkScenario, Network]:
    tables = (boolean(node, parents, chances[node].split()) for node, parents in scenario.graph.items())
    return scenario, Network(tables)


BURGLARY = with_tables(
    network_scenario("networks", "burglary", B="", E="", A="BE", J="A", M="A"),
    B="0.001",
    E="0.002",
    A="0.95 0.94 0.29 0.001",
    J="0.9 0.05",
    M="0.7 0.01",
)

SPRINKLER = with_tables(
    network_scenario("networks", "sprinkler", C="", S="c", R="C", W="SR"),
    C="0.5",
    S="0.1 0.5",
    R="0.8 0.2",
    W="0.99 0.9 0.9 0",
)
