"""Independence: outright or conditional from a joint table, or from the paths of a network."""

from dataclasses import dataclass
from itertools import combinations

from exercises.bayes.independence_by_numbers import Triple, compare_given, compare_outright
from exercises.bayes.independence_by_paths import find_separated, judge_claim
from exercises.scenarios.loops import LARGE
from exercises.scenarios.networks import BURGLARY, NetworkScenario
from exercises.scenarios.queries import own_letters
from exercises.scenarios.settings import NetworkSetting, data_options, take_network
from exercises.scenarios.triples import COMMON_CAUSE, COMMON_EFFECT
from kiai_engine.bayes.graph import Graph, neighbours, separated
from kiai_engine.bayes.independence import Claim, paths
from kiai_engine.bayes.inference import joint_table
from kiai_engine.bayes.network import BOOLEAN, Network, Variable, boolean
from kiai_engine.errors import ModelError
from kiai_engine.exact import Rational
from kiai_engine.exercise import Draw, Exercise, Option
from kiai_engine.freezing import require
from kiai_engine.work import Work

_MOST_PATHS, _MOST_STATEMENTS = 6, 8


@dataclass(frozen=True)
class Numbers:
    scenario: NetworkScenario
    form: str
    triple: Triple


@dataclass(frozen=True)
class Arrows:
    scenario: NetworkScenario
    claims: tuple[Claim, Claim]
    node: str
    given: tuple[str, ...]
    form: str = "network"


@dataclass(frozen=True)
class Statements:
    """The instructor's own, of which only the verdicts are asked."""

    scenario: NetworkScenario
    claims: tuple[Claim, ...]
    form: str = "network"


def draw(rng: Draw) -> Numbers | Arrows | Statements:
    form, holds = rng.option("form", shared="network"), [rng.once.choice((True, False)) for _ in range(2)]
    if rng.shared and form != "network":
        raise ModelError(f"the form {form} has a joint table of its own; leave out the option form")
    if form == "network" or rng.is_given("network"):
        setting = take_network(rng, rng.choice(LARGE))
        return _stated(rng, setting) if "statements" in rng.pinned else _arrows(rng, setting.scenario, holds)
    scenario = rng.choice(COMMON_EFFECT if form == "outright" else COMMON_CAUSE)
    letters, tables = (_two_causes if form == "outright" else _two_effects)(rng, scenario, holds[0])
    x, y, z = tuple(letters)
    table = joint_table(Network(tables), (x, y, z))
    return Numbers(scenario, form, Triple(x, y, z, table, rng.choices(BOOLEAN, k=2)))


def _two_causes(rng: Draw, scenario: NetworkScenario, holds: bool) -> tuple[str, list[Variable]]:
    """X, Y and Z, and their tables. Fifths, tenths and twentieths multiply to three decimals."""
    *pair, z = scenario.graph
    x, y = rng.sample(pair, 2)
    effect = _table(z, x + y, [rng.randint(8, 9), *rng.sample(range(3, 8), 2), rng.randint(1, 2)], 10)
    cause = _table(x, y, _linked(rng, rng.randint(2, 11), holds), 20)
    return x + y + z, [_table(y, "", [rng.randint(1, 3)], 5), cause, effect]


def _two_effects(rng: Draw, scenario: NetworkScenario, holds: bool) -> tuple[str, list[Variable]]:
    z, *pair = scenario.graph
    x, y = rng.sample(pair, 2)
    cases = (True, True) if holds else rng.once.choice(((True, False), (False, True), (False, False)))
    rows = _linked(rng, rng.randint(11, 14), cases[0]) + _linked(rng, rng.randint(1, 7), cases[1])
    effect = _table(y, z, [rng.randint(5, 9), rng.randint(1, 4)], 10)
    return x + y + z, [_table(z, "", [rng.randint(1, 3)], 5), effect, _table(x, z + y, rows, 20)]


def _linked(rng: Draw, twentieths: int, independent: bool) -> list[int]:
    """The chance of X with and without Y."""
    return (
        [twentieths + rng.randint(0, 2)] * 2 if independent else [twentieths + rng.randint(3, 5), twentieths]
    )


def _table(name: str, parents: str, counts: list[int], out_of: int) -> Variable:
    return boolean(name, parents, [Rational(count, out_of) for count in counts])


def _stated(rng: Draw, setting: NetworkSetting) -> Statements:
    letter, graph = own_letters(rng, setting), setting.scenario.graph
    claims = tuple(
        Claim(letter[x.node], letter[x.other], tuple(letter[name] for name in x.given))
        for x in rng.option("statements")
    )
    if len(claims) > _MOST_STATEMENTS:
        raise ModelError(f"there are {len(claims)} statements, and an exercise holds {_MOST_STATEMENTS}")
    for number, claim in enumerate(claims, 1):
        if len(paths(graph, claim.node, claim.other)) > 2 * _MOST_PATHS:
            raise ModelError(f"statement {number} takes over {2 * _MOST_PATHS} paths to check; leave it out")
    return Statements(setting.scenario, claims)


def _arrows(rng: Draw, scenario: NetworkScenario, holds: list[bool]) -> Arrows:
    graph, links = scenario.graph, neighbours(scenario.graph)
    counts = {(x, y): len(paths(graph, x, y)) for x, y in combinations(graph, 2) if y not in links[x]}
    pairs = [pair for pair, count in counts.items() if 2 <= count <= _MOST_PATHS]
    if len(pairs) < 2:  # a network without a loop
        pairs = [pair for pair, count in counts.items() if 1 <= count <= _MOST_PATHS]
    require(len(pairs) > 1, f"no two pairs of variables are linked by 1 to {_MOST_PATHS} longer paths")
    first, second = (
        _claim(rng, graph, *pair, x) for pair, x in zip(rng.sample(pairs, 2), holds, strict=True)
    )
    node, *given = rng.sample(list(graph), rng.randint(2, 3))
    apart = {separated(graph, [node], [x], given) for x in graph if x not in (node, *given)}
    rng.prefer(len(apart) == 2, "all or none are independent")
    return Arrows(scenario, (first, second), node, tuple(sorted(given)))


def _claim(rng: Draw, graph: Graph, x: str, y: str, holds: bool) -> Claim:
    others = [node for node in graph if node not in (x, y)]
    fitting = [
        z for size in (1, 2) for z in combinations(others, size) if separated(graph, [x], [y], z) == holds
    ]
    require(bool(fitting), "no evidence fits")
    return Claim(x, y, rng.choice(fitting))


def solve(p: Numbers | Arrows | Statements, work: Work) -> None:
    work.use(p.scenario.words)
    if isinstance(p, Numbers):
        (compare_outright if p.form == "outright" else compare_given)(work, p.triple)
        return
    if isinstance(p, Statements):
        for claim in p.claims:
            judge_claim(work, p.scenario.graph, claim)
        return
    for claim, name in zip(p.claims, ("first-paths", "second-paths"), strict=True):
        judge_claim(work, p.scenario.graph, claim, name)
    find_separated(work, p.scenario.graph, p.scenario.names, p.node, p.given)


def lecture() -> dict[str, Numbers | Arrows | Statements]:
    return {"burglary": Arrows(BURGLARY[0], (Claim("M", "E", ("A",)), Claim("B", "E", ("J",))), "B", ("A",))}


EXERCISE = Exercise(
    "independence",
    minutes=10,
    draw=draw,
    solve=solve,
    lecture=lecture,
    options={
        "form": Option("What is asked", ("outright", "conditional"), on_request=("network",)),
        **data_options("network", "form"),
        "statements": Option.text("Your own statements, as in A, B | C; A, D", "network"),
    },
)
