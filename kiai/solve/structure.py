"""What the arrows of a network say by themselves: independence, and the factors of an elimination."""

from collections.abc import Iterator, Sequence
from functools import partial

from exercises.bayes.independence_by_paths import listed_paths
from exercises.working.elimination import eliminate, largest_step, rows_step
from kiai.compose.figures import network as network_figure
from kiai.compose.voice import Voice
from kiai.compose.wording import worked_out
from kiai.data.nodes import ReadNetwork
from kiai.data.queries import Query
from kiai.render.document import Block
from kiai.solve.solved import Solved, chances_table, heading
from kiai_engine.bayes.elimination import Plan, plan, rows
from kiai_engine.bayes.graph import ancestry, separated
from kiai_engine.bayes.independence import Claim
from kiai_engine.bayes.inference import distribution, elimination_order
from kiai_engine.bayes.network import Network
from kiai_engine.errors import ModelError
from kiai_engine.work import Work

_MOST_DRAWN, _MOST_ARROWS, _MOST_PATHS, _MOST_ENTRIES, _MOST_ROUNDS = 40, 20, 12, 40, 100


def solve_independence(network: ReadNetwork, claims: Sequence[Claim]) -> Solved:
    _check_arrows(network)
    verdicts = [separated(network.graph, [x.node], [x.other], x.given) for x in claims]
    facts = {"guaranteed": verdicts}
    return Solved("independence", facts, (), partial(_explain_claims, network, claims, verdicts))


def _explain_claims(
    network: Network, claims: Sequence[Claim], verdicts: Sequence[bool], language: str
) -> Iterator[Block]:
    voice, graph = Voice(language), network.graph
    if len(graph) <= _MOST_DRAWN:
        yield network_figure.depict(voice, graph)
    for claim, holds in zip(claims, verdicts, strict=True):
        paths = listed_paths(graph, claim) if sum(map(len, graph.values())) <= _MOST_ARROWS else None
        shown = paths if paths is not None and len(paths) <= _MOST_PATHS else None
        yield from voice.passage("solve-claim", claim=claim, holds=holds, paths=shown)


def solve_elimination(network: ReadNetwork, asked: Query, order: Sequence[str]) -> Solved:
    _check_arrows(network)
    (name, *more), _, given = asked
    if more or name in given:
        raise ModelError("ask about one variable that is not in the evidence, as in P(B | j)")
    order = order or elimination_order(network, [name], given)
    if not 0 < len(order) <= _MOST_ROUNDS:
        hidden = f"this query hides {len(order):,} variables, and the working holds 1 to {_MOST_ROUNDS}"
        raise ModelError(f"{hidden}; `kiai solve bayes` takes any query")
    planned = plan(network.graph, [name], given, order)
    chances = distribution(network, name, given) if network.has_numbers else None
    facts = {
        "products": [
            {"eliminated": x.variable, "over": x.scope, "rows": rows(x.scope, network.sizes)}
            for x in planned.rounds
        ],
        "largest": planned.largest(network.sizes),
        "distribution": chances,
    }
    return Solved("elimination", facts, network.notes, partial(_explain_plan, network, asked, planned))


def _explain_plan(network: ReadNetwork, asked: Query, planned: Plan, language: str) -> Iterator[Block]:
    voice, ((name,), event, given), sizes = Voice(language), asked, network.sizes
    matter = ancestry(network.graph, [name, *given, *planned.order])
    is_worked_out = network.has_numbers and sum(rows(x.scope, sizes) for x in planned.rounds) <= _MOST_ENTRIES
    if len(matter) <= _MOST_DRAWN:
        part = Network(network[x] for x in network if x in matter)
        yield network_figure.depict(voice, part.graph, shaded=given, network=part if is_worked_out else None)
    yield heading(voice, "factors")
    work = Work()
    largest_step(work, planned, [rows_step(work, network.graph, sizes, x, given) for x in planned.rounds], {})
    yield from worked_out(work, voice, results=["largest"], final_only=False)
    if is_worked_out:
        yield heading(voice, "working")
        eliminate(work := Work(), network, planned, event or {name: network[name].states[0]}, given)
        yield from worked_out(work, voice, results=["eliminated"])
    if network.has_numbers:
        yield heading(voice, "result")
        yield from chances_table(voice, name, distribution(network, name, given))


def _check_arrows(network: ReadNetwork) -> None:
    if network.is_joint:
        raise ModelError("this command needs arrows, and a joint table has none; give a network")
