"""Variable elimination as a derivation: the sizes of its factors, or their entries.

Its words are in `common/elimination.md`.
"""

from collections.abc import Callable, Mapping
from typing import Any

from exercises.working.notation import chance_label, entry, literals, symbol, table_label
from exercises.working.slips import telling, that_differ
from kiai_engine.bayes.elimination import Factor, Plan, Round
from kiai_engine.bayes.graph import Graph
from kiai_engine.bayes.network import BOOLEAN, TRUE, Event, Network
from kiai_engine.expressions import Expr, Ref, largest, product, total
from kiai_engine.latex import Tex
from kiai_engine.work import Ask, Slips, Work

_Lookup = Callable[[Factor, Event], Expr]


def factor_label(graph: Graph, factor: Factor, event: Event) -> Tex:
    """With the states that the event has filled in."""
    if isinstance(factor.source, str):
        return table_label(graph, factor.source, event)
    names = ", ".join(literals({x: event[x]}) if x in event else symbol(x) for x in factor.scope)
    return Tex(f"f_{{{factor.source}}}({names})" if names else f"f_{{{factor.source}}}")


def round_facts(graph: Graph, step: Round, given: Event) -> dict[str, Any]:
    factors = [factor_label(graph, factor, given) for factor in step.factors]
    terms = r" \, ".join(factors)
    formula = rf"{factor_label(graph, step.result, given)} = \sum_{{{symbol(step.variable)}}} {terms}"
    return {"round": step, "factors": factors, "formula": Tex(formula)}


def rows_step(
    work: Work, graph: Graph, sizes: Mapping[str, int], step: Round, given: Event, **options: Any
) -> Ref:
    """The number of rows of one round's product."""
    expr = product(work.given(f"|{symbol(name)}|", sizes[name]) for name in step.scope)
    slips = telling(work, expr, options.pop("slips", {}))
    facts = {"is_told": False, **round_facts(graph, step, given), **options}
    return work.count("rows", f"N_{{{step.number}}}", expr, slips=slips, **facts)


def largest_step(work: Work, plan: Plan, rows: list[Ref], slips: Slips, ask: Ask = False) -> Ref:
    expr = largest(rows)
    return work.count(
        "largest", r"N_{\max}", expr, ask=ask, slips=telling(work, expr, slips), order=plan.order
    )


def eliminate(work: Work, network: Network, plan: Plan, event: Event, given: Event, ask: bool = False) -> Ref:
    """Every entry of every new factor, and then P(event | given). The last factor is final too."""
    made: dict[tuple[int, tuple[str, ...]], Ref] = {}

    def value(factor: Factor, states: Event) -> Expr:
        if isinstance(factor.source, str):
            return entry(network, factor.source, states)
        return made[factor.source, tuple(states[name] for name in factor.scope)]

    for step in plan.rounds:
        asked: Ask = ask and ("final" if step is plan.rounds[-1] else True)
        work.say("round", **round_facts(network.graph, step, given))
        for row in network.events(step.result.scope):
            siblings = [ref for (number, _), ref in made.items() if number == step.number]
            ref = _entry_step(work, network, step, {**given, **row}, value, siblings, asked)
            made[step.number, tuple(row.values())] = ref
    return _normalised(work, network, plan, event, given, value, ask and "final")


def _entry_step(
    work: Work, network: Network, step: Round, states: Event, value: _Lookup, siblings: list[Ref], ask: Ask
) -> Ref:
    cases = [{**states, step.variable: state} for state in network[step.variable].states]

    def uncomplemented(factor: Factor, case: Event) -> Expr:
        is_boolean = isinstance(factor.source, str) and network[factor.source].states == BOOLEAN
        return value(factor, {**case, str(factor.source): TRUE} if is_boolean else case)

    terms = [product(value(factor, case) for factor in step.factors) for case in cases]
    others = [factor for factor in step.factors if factor.source != step.variable]
    slips = {
        "term-left-out": total(terms[:-1]),
        "no-complement": total(product(uncomplemented(x, case) for x in step.factors) for case in cases),
    }
    if 0 < len(others) < len(step.factors):
        slips["own-table-left-out"] = total(product(value(x, case) for x in others) for case in cases)
    # Where a factor is a distribution over one of its variables, an entry is 1 minus another.
    complements = [1 - other for other in siblings if work.value(other + total(terms)) == 1]
    label = factor_label(network.graph, step.result, states)
    return work.chance(
        "factor-entry", label, total(terms), ask=ask, slips=slips, also=complements, rule="", round=step
    )


def _normalised(
    work: Work, network: Network, plan: Plan, event: Event, given: Event, value: _Lookup, ask: Ask
) -> Ref:
    cases = [{**given, **row} for row in sorted(network.events(list(event)), key=lambda row: row != event)]

    def quotient(factors: list[Factor]) -> tuple[Expr, Expr]:
        weights = [product(value(factor, case) for factor in factors) for case in cases]
        return weights[0], weights[0] / total(weights)

    weight, expr = quotient(list(plan.left))
    new = [factor for factor in plan.left if isinstance(factor.source, int)]
    slips = {"not-normalised": weight, "table-left-over": quotient(new)[1] if new else None}
    factors = [factor_label(network.graph, factor, given) for factor in plan.left]
    return work.chance(
        "eliminated",
        chance_label(event, given),
        expr,
        ask=ask,
        slips=that_differ(work, expr, slips),
        rule="",
        factors=factors,
    )
