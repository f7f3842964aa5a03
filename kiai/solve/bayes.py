"""A query on a network."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from math import prod
from typing import Any

from exercises.working.enumeration import enumerate_query, joint_step
from exercises.working.joint_table import Joint, work_out_from_cells
from exercises.working.notation import chance_label, literals
from exercises.working.query import work_out_query
from kiai.compose.figures import joint as joint_figure
from kiai.compose.figures import network as network_figure
from kiai.compose.voice import Voice
from kiai.compose.wording import worked_out
from kiai.data.nodes import ReadNetwork
from kiai.data.queries import Query
from kiai.render.document import Block, Equation
from kiai.solve.solved import Solved, chances_table, heading, scientific
from kiai_engine import latex
from kiai_engine.bayes.elimination import hidden
from kiai_engine.bayes.graph import ancestry
from kiai_engine.bayes.inference import distribution, elimination_order, joint, joint_table, query
from kiai_engine.bayes.network import Event, Network
from kiai_engine.errors import ModelError
from kiai_engine.exact import Rational
from kiai_engine.expressions import Ref, leaves, total
from kiai_engine.rounding import Precision, decimal
from kiai_engine.work import Work

_MOST_CASES, _MOST_NUMBERS = 128, 500
"""The most terms that the sums of the working may have, and the most numbers that it may print."""
_LABEL = 4
"""The room that a labelled number takes, in bare ones."""
_MOST_DRAWN, _MOST_ENTRIES, _MOST_STATES = 40, 130, 5
"""The nodes of a picture, and what the tables beside it may hold."""
_LONGEST_ENTRY = 8
_SET_AS_FRACTION, _LONGEST_EXACT = 50, 3_000
"""The most characters of an exact result that is set as a fraction, and of one that is printed at all."""
_SHORTENED = Precision(decimals=5, digits=3)
_RESULT = Precision(decimals=6, digits=4)


def solve_bayes(network: ReadNetwork, asked: Query) -> Solved:
    if not network.has_numbers:
        raise ModelError("the network has no probabilities; `kiai solve elimination` needs only its arrows")
    names, event, given = asked
    chances = distribution(network, names[0], given) if len(names) == 1 else None
    value = None if not event else chances[event[names[0]]] if chances else query(network, event, given)
    facts = {
        "value": None if value is None else float(value),
        "exact": None if value is None else str(value),
        "event": event,
        "given": given,
        "distribution": chances,
        "elimination_order": elimination_order(network, names, given),
    }
    if network.is_joint:
        return Solved("joint", facts, network.notes, partial(_explain_cells, network, asked, value, facts))
    return Solved("bayes", facts, network.notes, partial(_explain, network, asked, value, facts))


def _explain(
    network: Network, asked: Query, value: Rational | None, facts: Mapping[str, Any], language: str
) -> Iterator[Block]:
    voice, (names, event, given) = Voice(language), asked
    label = chance_label(event, given) if event else _distribution_label(names[0], given)
    matter = ancestry(network.graph, [*names, *given])
    part = Network(variable for name, variable in network.items() if name in matter)
    short = _with_short_numbers(part)
    yield from voice.passage("solve-query", label=label, size=len(network), matter=len(part))
    yield from _picture(voice, network, short, given)
    yield heading(voice, "working")
    first = event or {names[0]: network[names[0]].states[0]}
    if first.keys() & given.keys():
        yield from voice.passage("solve-asked-and-given", names=[name for name in first if name in given])
    elif work := _working(short, first, given):
        if short != part:
            yield from voice.passage("solve-shortened-numbers")
        yield from worked_out(work, voice)
    else:
        yield from voice.passage("solve-elimination", order=facts["elimination_order"], given=given)
        yield from _quotient(part, event, given)
    yield from _outcome(voice, asked, value, facts)


def _explain_cells(
    network: Network, asked: Query, value: Rational | None, facts: Mapping[str, Any], language: str
) -> Iterator[Block]:
    voice, (names, event, given) = Voice(language), asked
    first = event or {names[0]: network[names[0]].states[0]}
    if prod(network.sizes.values()) <= _MOST_CASES and not first.keys() & given.keys():
        cells = Joint(tuple(network), joint_table(network, list(network)))
        yield joint_figure.depict(voice, cells.names, cells.table, {})
        yield heading(voice, "working")
        work_out_from_cells(work := Work(), cells, first, given)
        yield from worked_out(work, voice)
    yield from _outcome(voice, asked, value, facts)


def _outcome(voice: Voice, asked: Query, value: Rational | None, facts: Mapping[str, Any]) -> Iterator[Block]:
    yield heading(voice, "result")
    if value is not None:
        yield from _result(voice, chance_label(asked.event, asked.given), value)
    if facts["distribution"] and (value is None or len(facts["distribution"]) > 2):
        yield from chances_table(voice, asked.asked[0], facts["distribution"])


def _distribution_label(name: str, given: Event) -> latex.Tex:
    return latex.Tex(f"P({latex.word(name)}" + (rf" \mid {literals(given)})" if given else ")"))


def _picture(voice: Voice, network: Network, part: Network, given: Event) -> Iterator[Block]:
    """As much as fits: the whole network or the part that matters, and its tables if those are small."""
    if _has_small_tables(network):
        part = _with_short_numbers(network)
    if len(part) <= _MOST_DRAWN:
        tables = part if _has_small_tables(part) else None
        yield from voice.passage("solve-picture", is_whole=len(part) == len(network), given=given)
        yield network_figure.depict(voice, part.graph, shaded=given, network=tables)


def _has_small_tables(network: Network) -> bool:
    entries = sum(len(variable.table) * len(variable.states) for variable in network.values())
    return entries <= _MOST_ENTRIES and max(network.sizes.values()) <= _MOST_STATES


def _with_short_numbers(network: Network) -> Network:
    """A program writes 16 digits, and a rescaled row has more. The largest entry makes up the sum."""

    def shortened(row: Sequence[Rational]) -> tuple[Rational, ...]:
        short = [x if len(decimal(x)) <= _LONGEST_ENTRY else _SHORTENED.nearest(x) for x in row]
        short[short.index(max(short))] += 1 - sum(short)
        return tuple(short)

    return Network(
        replace(variable, table={given: shortened(row) for given, row in variable.table.items()})
        for variable in network.values()
    )


def _working(network: Network, event: Event, given: Event) -> Work | None:
    """The working, or None if it would run past a few pages."""
    summed = [*hidden(network.graph, [*event, *given]), *(event if given else ())]
    if prod(network.sizes[name] for name in summed) > _MOST_CASES or len(network) > _MOST_DRAWN:
        return None
    work = _recorded(network, event, given)
    # A line without a rule of its own also prints the label of each number.
    steps = [(work.steps[line.step], line.rule) for line in work.lines if line.step is not None]
    numbers = sum(len(leaves(step.expr)) * (1 if rule else _LABEL) for step, rule in steps)
    return work if numbers <= _MOST_NUMBERS else None


def _recorded(network: Network, event: Event, given: Event) -> Work:
    (name, state), *others = event.items()
    work = Work()
    if others or not given:
        both = joint_step(work, network, name, {**event, **given})
        if given:
            work.step("normalised", chance_label(event, given), both / joint_step(work, network, name, given))
        return work
    # With more than two states the stepwise route is long, and it may condition on one that cannot occur.
    if max(network.sizes.values()) == 2:
        with suppress(ZeroDivisionError):
            work_out_query(work, network, name, state, given)
            work.value(total(map(Ref, range(len(work.steps)))))  # Steps are only worked out on demand
            return work
    enumerate_query(work := Work(), network, name, state, given)
    return work


def _quotient(network: Network, event: Event, given: Event) -> Iterator[Block]:
    if event and given:
        for known in ({**event, **given}, given):
            yield Equation(str(chance_label(known)), (_about(joint(network, known)),))


def _about(value: Rational) -> str:
    relation = "=" if _RESULT.nearest(value) == value else r"\approx"
    return f"{relation} {scientific(value) or _RESULT.text(value)}"


def _result(voice: Voice, label: str, value: Rational) -> Iterator[Block]:
    exact = str(value)
    is_set = len(exact) <= _SET_AS_FRACTION
    fraction = (f"= {latex.fraction(value)}",) if is_set and value.denominator > 1 else ()
    yield Equation(str(label), (*fraction, _about(value)))
    if not is_set:
        top, bottom = str(value.numerator), str(value.denominator)
        yield from voice.passage("solve-exact", top=top, bottom=bottom, fits=len(exact) <= _LONGEST_EXACT)
