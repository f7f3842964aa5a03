"""A query by enumeration: sum the joint over the hidden variables, and normalise."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from exercises.working.notation import chance_label, entry, symbol, table_label
from kiai_engine.bayes import elimination
from kiai_engine.bayes.network import Event, Network
from kiai_engine.expressions import Expr, Ref, product, total
from kiai_engine.work import Ask, Work

Factor = Callable[[Network, str, Event], Expr | None]


def nested_sum(network: Network, event: Event, factor: Factor = entry, first_only: bool = False) -> Expr:
    """P(event), with each factor outside every sum that it does not depend on."""
    hidden = elimination.hidden(network.graph, event)
    levels = _levels(network, event, hidden)

    def inside(depth: int, states: Event) -> Expr:
        factors = [x for name in levels[depth] if (x := factor(network, name, states)) is not None]
        if depth < len(hidden):
            name = hidden[depth]
            values = network[name].states[: 1 if first_only and depth == len(hidden) - 1 else None]
            factors.append(total(inside(depth + 1, {**states, name: state}) for state in values))
        return product(factors)

    return inside(0, event)


def quotient(network: Network, name: str, state: str, given: Event) -> Expr:
    """The whole route as one expression."""
    joints = {other: nested_sum(network, {name: other, **given}) for other in network[name].states}
    return joints[state] / total(joints.values())


def enumerate_query(
    work: Work,
    network: Network,
    name: str,
    state: str,
    given: Event,
    ask: Ask = False,
    also: Iterable[Expr] = (),
) -> Ref:
    """P(state, evidence) for each state, their sum, and the quotient."""
    work.say("enumeration", node=name)
    states = [state, *(other for other in network[name].states if other != state)]
    joints = [joint_step(work, network, name, {name: other, **given}, ask) for other in states]
    apart = product(nested_sum(network, {seen: given[seen]}) for seen in given) if len(given) > 1 else None
    dependent = apart is not None and work.value(apart) != work.value(total(joints))
    evidence = work.chance(
        "evidence",
        chance_label(given),
        total(joints),
        ask=ask,
        also=[nested_sum(network, given)],
        slips={"evidence-multiplied": apart if dependent else None},
    )
    slips = {
        "not-normalised": joints[0],
        "reversed-condition": joints[0] / nested_sum(network, {name: state}),
    }
    label = chance_label({name: state}, given)
    return work.chance(
        "normalised",
        label,
        joints[0] / evidence,
        ask=ask and "final",
        slips=slips,
        also=also,
        via=[1 - total(joints[1:]) / evidence, joints[0] / total(joints)],
    )


def joint_step(work: Work, network: Network, asked: str, event: Event, ask: Ask = False) -> Ref:
    """P(event), of which `asked` is the variable that the query is about."""

    def without_prior(network: Network, name: str, states: Event) -> Expr | None:
        return None if name == asked and not network[name].parents else entry(network, name, states)

    def without_complement(network: Network, name: str, states: Event) -> Expr:
        return entry(network, name, {**states, name: network[name].states[0]})

    slips = {
        "no-prior": nested_sum(network, event, without_prior),
        "no-complement": nested_sum(network, event, without_complement),
        "term-left-out": nested_sum(network, event, first_only=True),
    }
    hidden = elimination.hidden(network.graph, event)
    rule = _sum_rule(network, event, hidden) if hidden else None
    expr, label = nested_sum(network, event), chance_label(event)
    is_first = not any(line.name == "joint" for line in work.lines)
    idle = [name for name in network if is_first and name not in event and name not in hidden]
    return work.chance("joint", label, expr, ask=ask, slips=slips, rule=rule, hidden=hidden, idle=idle)


def _levels(network: Network, event: Event, hidden: Sequence[str]) -> list[list[str]]:
    """The variables whose factors stand inside no sum, one sum, two sums and so on."""
    depth = {name: place for place, name in enumerate(hidden, 1)}
    levels: list[list[str]] = [[] for _ in range(len(hidden) + 1)]
    for name, variable in network.items():
        if name in event or name in depth:
            levels[max(depth.get(other, 0) for other in (name, *variable.parents))].append(name)
    return levels


def _sum_rule(network: Network, event: Event, hidden: Sequence[str]) -> str:
    signs = ["", *(rf"\sum_{{{symbol(name)}}}" for name in hidden)]
    factor = partial(table_label, network.graph, event=event)
    levels = zip(signs, _levels(network, event, hidden), strict=True)
    return r" \, ".join(piece for sign, names in levels for piece in (sign, *map(factor, names)) if piece)
