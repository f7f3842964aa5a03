"""The families of situations of `bayes-concepts`. A graph is a list of arrows (parent, child) here."""

from collections.abc import Iterable, Sequence
from itertools import combinations, permutations, product

from exercises.scenarios.causes import CauseScenario
from exercises.scenarios.networks import NetworkScenario
from exercises.scenarios.situations import Situation, situation
from kiai_engine.bayes.graph import Graph, ancestry, is_polytree, looped, neighbours
from kiai_engine.bayes.noisy_or import chance
from kiai_engine.exact import ONE, ZERO, Rational
from kiai_engine.exercise import Draw, hundredths
from kiai_engine.latex import Tex, word

Arrow = tuple[str, str]

RULES = ("committee", "sensors", "tests", "pumps")
"""Stories of a node that is true if enough of its parents are, in the template."""

_REPAIRS = {
    "none": "fault-overlooked",
    "add": "arrow-wanted",
    "remove": "arrow-refused",
    "turn": "arrow-turned",
}
_FAULTS = {
    "none": "network-accepted",
    "cycle": "loop-as-cycle",
    "table": "table-refused",
    "sum": "sum-refused",
}
_POLYTREES = {"first": {"X"}, "second": {"Y"}, "both": {"X", "Y"}, "neither": set[str]()}
_METHODS = {"clustering": "table-too-large", "conditioning": "too-many-copies", "sampling": "exact-given-up"}
_CHANCES = {"zero": "false-too-soon", "one": "true-too-soon", "between": "settled-overlooked"}
_WAYS = ("rises", "falls")
_TABLES = {x: f"taken-for-{x}" for x in ("deterministic", "noisy-or", "neither")}
_ASSUMPTIONS = {
    "alone": "own-chance-doubted",
    "listed": "causes-doubted",
    "independent": "independence-doubted",
    "none": "assumption-overlooked",
}


def _graph(nodes: Iterable[str], arrows: Sequence[Arrow]) -> Graph:
    return {node: [parent for parent, child in arrows if child == node] for node in nodes}


def arrows(rng: Draw, scenario: NetworkScenario) -> Situation:
    """The story's network, with at most one arrow wrong. It stays free of cycles, which would stand out."""
    right, names = rng.once.choice(list(_REPAIRS)), scenario.names
    told = [(names[parent], names[child]) for child, parents in scenario.graph.items() for parent in parents]
    links = neighbours(_graph(names.values(), told))
    # An arrow too many joins two nodes with a common neighbour, as the story nearly does.
    spare = [(a, b) for a, b in permutations(links, 2) if b not in links[a] and set(links[a]) & set(links[b])]
    candidates = spare if right == "remove" else told
    for arrow in rng.sample(candidates, len(candidates)):
        rest = [other for other in told if other != arrow]
        added = {"none": [arrow], "add": [], "remove": [arrow], "turn": [arrow[::-1]]}[right]
        if not any(child in ancestry(_graph(links, rest), [parent]) for parent, child in added):
            break
    graph = _graph(links, rest + added)
    return situation(rng, "arrows", right, _REPAIRS, graph=graph, repair=right, arrow=arrow)


def network(rng: Draw, _: NetworkScenario) -> Situation:
    """A ring of four nodes and one more. Unless it is the fault, the ring is a loop but no cycle."""
    right = rng.once.choice(list(_FAULTS))
    extra, *ring = rng.sample("UVWXY", 5)
    against = rng.sample(range(4), 0 if right == "cycle" else rng.randint(1, 2))
    drawn = [(ring[n], ring[n - 1]) if n in against else (ring[n - 1], ring[n]) for n in range(4)]
    outward = rng.choice((True, False))
    drawn += [(extra, node) if outward else (node, extra) for node in rng.sample(ring, 2)]
    graph = _graph("UVWXY", sorted(drawn))
    odd, node = rng.sample([node for node in graph if 0 < len(graph[node]) < 4], 2)
    tables = dict(graph)
    if right == "table":
        stranger = rng.choice([x for x in graph if x != odd and x not in graph[odd]])
        tables[odd] = sorted([stranger, *rng.sample(graph[odd], len(graph[odd]) - 1)])
    return situation(
        rng,
        "network",
        right,
        _FAULTS,
        fault=right,
        arrows=rng.sample(drawn, len(drawn)),
        tables=[_probability(x, parents) for x, parents in tables.items()],
        entries=_two_entries(rng, node, graph[node], impossible=right == "sum"),
        ring=ring,
        odd=odd,
        parents=graph[odd],
    )


def _two_entries(
    rng: Draw, node: str, parents: Sequence[str], impossible: bool
) -> list[tuple[Tex, Rational]]:
    """Two numbers from one table. Those from different rows need not add up to 1, and do not."""
    first, second = hundredths(rng, 55, 95, 2, step=5)
    values = {x: (x.lower(), rf"\neg {x.lower()}") for x in (node, *parents)}
    row, other_row = rng.sample(list(product(*(values[x] for x in parents))), 2)
    true, false = values[node]
    if impossible or rng.random() < 1 / 3:
        other = _probability(false, row), second if impossible else 1 - first
    else:
        other = _probability(rng.choice((true, false)), other_row), second
    return [(_probability(true, row), first), other]


def _probability(event: str, given: Sequence[str]) -> Tex:
    return Tex(rf"P({event} \mid {', '.join(given)})" if given else f"P({event})")


def hardness(rng: Draw, _: NetworkScenario) -> Situation:
    right = rng.once.choice(list(_POLYTREES))
    graphs = {letter: _in_three_rows(rng, letter, letter in _POLYTREES[right]) for letter in "XY"}
    slips = {
        option: "polytree-overlooked" if claimed <= _POLYTREES[right] else "loop-overlooked"
        for option, claimed in _POLYTREES.items()
    }
    loops = {letter: list(looped(graph)) for letter, graph in graphs.items()}
    return situation(rng, "hardness", right, slips, graphs=graphs, loops=loops)


def _in_three_rows(rng: Draw, letter: str, polytree: bool) -> Graph:
    """A polytree on seven nodes, or that with one more arrow."""
    nodes = [f"{letter}{number}" for number in range(1, 8)]
    start, end = rng.choice(((2, 5), (3, 5), (2, 4)))
    possible = [*product(nodes[:start], nodes[start:end]), *product(nodes[start:end], nodes[end:])]
    kept: list[Arrow] = []
    for arrow in rng.sample(possible, len(possible)):
        if is_polytree(_graph(nodes, [*kept, arrow])):
            kept.append(arrow)
    return _graph(nodes, kept if polytree else [*kept, rng.choice([x for x in possible if x not in kept])])


def method(rng: Draw, _: NetworkScenario) -> Situation:
    """Limits on memory and time that leave room for one exact method at most."""
    right = rng.once.choice(list(_METHODS))
    fixed = rng.randint(12, 15) if right == "conditioning" else rng.randint(24, 40)
    merged = {"clustering": rng.randint(5, 8), "conditioning": fixed + 1, "sampling": rng.randint(14, 22)}
    return situation(
        rng,
        "method",
        right,
        _METHODS,
        method=right,
        nodes=10 * rng.randint(12, 30),
        fixed=fixed,
        merged=merged[right],
        memory=rng.choice((1000, 2000, 3000)),
        time=rng.randint(5, 6),
    )


def deterministic(rng: Draw, _: CauseScenario) -> Situation:
    """A node that is true if enough parents are. Some of the parents are known, and never all."""
    right, parents = rng.once.choice(list(_CHANCES)), rng.randint(4, 7)
    cases = [
        {"needed": needed, "known_true": true, "known_false": false, "unknown": parents - true - false}
        for needed, true, false in product(range(2, parents), range(1, parents), range(1, parents))
        if true + false < parents
        and right == ("one" if true >= needed else "zero" if parents - false < needed else "between")
    ]
    story, case = f"rule {rng.choice(RULES)}", rng.choice(cases)
    return situation(
        rng, "deterministic", right, _CHANCES, story=story, chance=right, parents=parents, **case
    )


def table(rng: Draw, scenario: CauseScenario) -> Situation:
    """The rows TT, TF, FT and FF of the effect. A table of neither kind is near one of them."""
    right = rng.once.choice(list(_TABLES))
    first, second = strengths = hundredths(rng, 20, 80, 2, step=10)
    both = chance(strengths)
    rows = {
        "deterministic": [(ONE, ONE, ONE), (ONE, ZERO, ZERO)],
        "noisy-or": [(both, first, second)],
        "neither": [(x, first, second) for x in (min(first + second, ONE), max(strengths), first * second)],
    }
    chances = (*rng.choice(rows[right]), ZERO)
    causes = _some_causes(rng, scenario, 2)
    return situation(rng, "table", right, _TABLES, kind=right, causes=causes, chances=chances, both=both)


def assumptions(rng: Draw, scenario: CauseScenario) -> Situation:
    right = rng.once.choice(list(_ASSUMPTIONS))
    causes = _some_causes(rng, scenario, 3)
    (other,) = (scenario.names[x] for x in scenario.causes if scenario.names[x] not in causes)
    finding = rng.choice(("together", "failing")) if right == "none" else right
    pair = rng.sample(causes, 2)
    return situation(
        rng, "assumptions", right, _ASSUMPTIONS, finding=finding, causes=causes, pair=pair, other=other
    )


def stability(rng: Draw, scenario: CauseScenario) -> Situation:
    """An option is the change in each of two probabilities. Half of the time they are about ¬cause."""
    way, more = rng.once.choice(_WAYS), rng.choice((True, False))
    (cause,), effect = _some_causes(rng, scenario, 1), scenario.names[scenario.effect]
    event = word(cause) if more == (way == "rises") else Tex(rf"\neg {word(cause)}")
    causal, diagnostic = _probability(word(effect), [event]), _probability(event, [word(effect)])
    shown = rng.sample((causal, diagnostic), 2)

    def claim(changing: Tex, how: str) -> tuple[tuple[Tex, str], ...]:
        return tuple((x, how if x == changing else "stays") for x in shown)

    slips = {claim(diagnostic, x): "direction-reversed" for x in _WAYS}
    slips |= {claim(causal, x): "diagnostic-taken-stable" for x in _WAYS}
    facts = {"cause": cause, "effect": effect, "event": event, "causal": causal, "diagnostic": diagnostic}
    return situation(rng, "stability", claim(diagnostic, way), slips, more=more, way=way, **facts)


def _some_causes(rng: Draw, scenario: CauseScenario, count: int) -> list[str]:
    return [scenario.names[x] for x in rng.choice(list(combinations(scenario.causes, count)))]
