"""From a story to a network: its arrows, the entries of a table, and the entries that a query needs."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from exercises.scenarios.influences import INFLUENCES
from exercises.scenarios.networks import BURGLARY, NetworkScenario
from exercises.working.notation import chance_label
from exercises.working.parameters import network_step
from exercises.working.slips import distinct
from kiai_engine.bayes.counting import network_numbers
from kiai_engine.bayes.entries import Entry, needed_entries, needed_tables, table_entries
from kiai_engine.bayes.graph import ancestry, children
from kiai_engine.bayes.network import BOOLEAN, TRUE, Event
from kiai_engine.exercise import Draw, Exercise, Option
from kiai_engine.freezing import require
from kiai_engine.keys.entries import QUERY, TABLE, EntriesKey
from kiai_engine.keys.parents import ParentsKey
from kiai_engine.latex import Tex
from kiai_engine.variant import Basis
from kiai_engine.work import Work


@dataclass(frozen=True)
class Params:
    scenario: NetworkScenario
    listed: tuple[str, ...]
    """The variables as the question lists them, which says nothing about the arrows."""
    tabled: str
    """The node whose table is asked."""
    queried: str
    given: Event

    @property
    def query(self) -> Tex:
        return chance_label({self.queried: TRUE}, self.given)


def draw(rng: Draw) -> Params:
    scenario = rng.option("scenario")
    graph, nodes = scenario.graph, list(scenario.graph)
    most_parents = max(map(len, graph.values()))
    tabled = rng.choice([node for node in nodes if len(graph[node]) == most_parents])
    queried, *seen = rng.sample(nodes, rng.randint(2, 3))
    given = {node: rng.choice(BOOLEAN) for node in seen}
    needed = needed_entries(graph, queried, given)
    require(3 <= len(needed) <= min(6, network_numbers(graph) / 2), "the query needs too few or too many")
    require(any(entry.node != tabled for entry in needed), "the query needs only the table that is asked")
    return Params(scenario, tuple(rng.sample(nodes, len(nodes))), tabled, queried, given)


def solve(p: Params, work: Work) -> None:
    work.use(p.scenario.words)
    graph = p.scenario.graph
    _arrows(p, work)
    entries = list(table_entries(graph, p.tabled))
    slips = {
        "parents-apart": [Entry(p.tabled, {x: state}) for x in graph[p.tabled] for state in BOOLEAN],
        "true-row-only": entries[:1],
        "conditions-turned": [Entry(x, {p.tabled: state}) for x in graph[p.tabled] for state in BOOLEAN],
    }
    _ask_entries(p, work, "table", entries, slips, basis=Basis("arrows", {TABLE: p.tabled}))
    network_step(work, graph, {}, {}, ask=True, basis=Basis("arrows", {"order": " ".join(graph)}))
    _query(p, work)


def _arrows(p: Params, work: Work) -> None:
    graph = p.scenario.graph

    def key(parents: Mapping[str, Iterable[str]]) -> ParentsKey:
        ordered = {node: tuple(x for x in graph if x in parents[node]) for node in graph}
        return ParentsKey(ordered, p.scenario.names, is_causal=True)

    slips = {
        "arrows-from-effects": key({node: children(graph, node) for node in graph}),
        "indirect-arrows": key({node: ancestry(graph, graph[node]) for node in graph}),
    }
    work.ask("arrows", key(graph), ask="final", slips=distinct(key(graph), slips), points=3)


def _query(p: Params, work: Work) -> None:
    graph = p.scenario.graph
    needed, tables = needed_entries(graph, p.queried, p.given), needed_tables(graph, p.queried, p.given)
    above = [node for node in graph if node in ancestry(graph, [p.queried, *p.given])]
    slips = {
        "rows-against-evidence": [entry for node in tables for entry in table_entries(graph, node)],
        "cancelling-entries": [entry for node in above for entry in table_entries(graph, node, p.given)],
        "priors-left-out": [entry for entry in needed if entry.row],
    }
    _ask_entries(
        p,
        work,
        "needed",
        needed,
        slips,
        basis=Basis("arrows", {QUERY: p.queried, **p.given}),
        ask="final",
        points=2,
        tables=tables,
        summed=[node for node in graph if node not in above],
        cancelled=[node for node in above if node not in tables],
    )


def _ask_entries(
    p: Params, work: Work, name: str, entries: list[Entry], slips: Mapping[str, list[Entry]], **options: Any
) -> None:
    key = EntriesKey.of(entries, p.scenario.names)
    wrong = {slip: EntriesKey.of(listed, p.scenario.names) for slip, listed in slips.items() if listed}
    labels = [chance_label({node: TRUE}, row) for node, row in entries]
    work.ask(name, key, slips=distinct(key, wrong), entries=labels, **options)


def lecture() -> dict[str, Params]:
    return {"burglary": Params(BURGLARY[0], tuple("ABEJM"), "A", "J", {"B": TRUE})}


EXERCISE = Exercise(
    "network-building",
    minutes=12,
    draw=draw,
    solve=solve,
    lecture=lecture,
    options={"scenario": Option("The story", INFLUENCES)},
)
