"""Probabilities without evidence, from the roots down, with their slips."""

from collections.abc import Sequence
from itertools import combinations

from exercises.working.enumeration import nested_sum
from exercises.working.notation import chance_label, entry
from exercises.working.slips import that_differ
from kiai_engine.bayes.elimination import hidden
from kiai_engine.bayes.graph import ancestry
from kiai_engine.bayes.network import BOOLEAN, FALSE, TRUE, Event, Network
from kiai_engine.expressions import Expr, Ref, mean, product, total
from kiai_engine.work import Ask, Work


class Marginals:
    """Each probability is worked out once, when a later one first needs it."""

    def __init__(self, work: Work, network: Network) -> None:
        self.work, self.network = work, network
        self._known: dict[tuple[tuple[str, str], ...], Ref] = {}

    def step(self, name: str, state: str, ask: Ask) -> Ref:
        """The rows of the variable's table, each weighed by the probability of its parents' states."""
        network, parents = self.network, self.network.graph[name]
        cases = list(network.events(parents))
        are_apart = self._are_independent(parents)
        weights = [product(map(self._single, x, x.values())) if are_apart else self._joint(x) for x in cases]

        def rows(own: str) -> list[Expr]:
            return [entry(network, name, {**case, name: own}) for case in cases]

        def weighed(own: str, by: Sequence[Expr]) -> Expr:
            return total(row * weight for row, weight in zip(rows(own), by, strict=False))

        expr, is_false = weighed(state, weights), network[name].states == BOOLEAN and state == FALSE
        slips = {
            "rows-unweighted": mean(rows(state)),
            "term-left-out": weighed(state, weights[:-1]),
            "no-complement": weighed(TRUE, weights) if is_false else None,
        }
        others = [x for x in network[name].states if x != state]
        rest = [
            self._known[key] if (key := ((name, x),)) in self._known else weighed(x, weights) for x in others
        ]
        self._known[((name, state),)] = result = self.work.chance(
            "weighed",
            chance_label({name: state}),
            expr,
            ask=ask,
            slips=that_differ(self.work, expr, slips),
            also=[1 - total(rest), nested_sum(network, {name: state})],
            node=name,
            parents=parents,
            are_apart=are_apart,
        )
        return result

    def _are_independent(self, names: Sequence[str]) -> bool:
        lines = [ancestry(self.network.graph, [name]) for name in names]
        return all(one.isdisjoint(other) for one, other in combinations(lines, 2))

    def _single(self, name: str, state: str) -> Expr:
        first, *others = self.network[name].states
        if not self.network.graph[name]:
            return entry(self.network, name, {name: state})
        if others == [state]:
            return 1 - self._single(name, first)
        key = ((name, state),)
        return self._known[key] if key in self._known else self.step(name, state, ask=True)

    def _joint(self, case: Event) -> Ref:
        """The probability of states of variables that depend on each other."""
        network, key = self.network, tuple(case.items())
        if key not in self._known:
            expr = nested_sum(network, case)
            slips = {"parents-multiplied": product(nested_sum(network, {x: case[x]}) for x in case)}
            siblings = [ref for other, ref in self._known.items() if dict(other).keys() == case.keys()]
            is_last = len(siblings) == len(list(network.rows(case))) - 1
            self._known[key] = self.work.chance(
                "together",
                chance_label(case),
                expr,
                ask=True,
                slips=that_differ(self.work, expr, slips),
                also=[1 - total(siblings)] if is_last else [],
                parents=list(case),
                hidden=hidden(network.graph, case),
                is_first=not siblings,
            )
        return self._known[key]
