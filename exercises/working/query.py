"""The worked solution of a query on any network. Its words are in `common/query.md`."""

from exercises.working.enumeration import enumerate_query, quotient
from exercises.working.notation import chance_label
from exercises.working.stepwise import Stepwise, middle_node
from kiai_engine.bayes.network import Event, Network
from kiai_engine.expressions import Expr
from kiai_engine.latex import Tex
from kiai_engine.work import Ask, Work


def work_out_query(
    work: Work, network: Network, name: str, state: str, given: Event, ask: Ask = False, stepwise: bool = True
) -> Expr:
    """Step by step where a middle node separates query from evidence, and otherwise by enumeration.

    The band of the result covers both routes.
    """
    middle = middle_node(network.graph, name, given)
    if middle is None:
        return enumerate_query(work, network, name, state, given, ask)
    if stepwise:
        work.say(
            "plan",
            middle=middle,
            node=name,
            evidence=list(given),
            split=_split(network, middle, {name: state}, given),
        )
        enumerated = quotient(network, name, state, given)
        return Stepwise(network, work, ask).through(middle, name, state, given, also=[enumerated])
    stepped = Stepwise(network).through(middle, name, state, given)
    return enumerate_query(work, network, name, state, given, ask, also=[stepped])


def _split(network: Network, middle: str, event: Event, given: Event) -> Tex:
    """The equation that splits a query on the middle node."""
    cases = ({middle: value} for value in network[middle].states)
    terms = (rf"{chance_label(event, case)} \cdot {chance_label(case, given)}" for case in cases)
    return Tex(f"{chance_label(event, given)} = {' + '.join(terms)}")
