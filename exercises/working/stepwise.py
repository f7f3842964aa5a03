"""A query step by step, as the lecture does P(b|j): split on a middle node, and work towards causal."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import product as combinations_of
from typing import Any

from exercises.working.notation import chance_label, entry
from kiai_engine.bayes.graph import Graph, ancestry, separated
from kiai_engine.bayes.network import BOOLEAN, Event, Network
from kiai_engine.expressions import Const, Expr, Ref, mean, product, total
from kiai_engine.work import Ask, Slips, Work


def middle_node(graph: Graph, name: str, evidence: Iterable[str]) -> str | None:
    """A hidden node that separates the query from all evidence: of several, the one next to the evidence."""
    seen = list(evidence)
    if not seen or separated(graph, [name], seen):
        return None
    middles = [x for x in graph if x != name and x not in seen and separated(graph, [name], seen, [x])]
    return max(middles, key=lambda x: any(y in graph[x] or x in graph[y] for y in seen), default=None)


def relevant(graph: Graph, name: str, evidence: Iterable[str]) -> tuple[str, ...]:
    """The evidence without what the rest of it makes irrelevant."""
    kept = tuple(evidence)
    for seen in kept:
        rest = tuple(other for other in kept if other != seen)
        if separated(graph, [name], [seen], rest):
            kept = rest
    return kept


@lru_cache(maxsize=1 << 12)
def _relevant(
    arrows: tuple[tuple[str, Sequence[str]], ...], name: str, seen: tuple[str, ...]
) -> Iterable[str]:
    return relevant(dict(arrows), name, seen)


class Stepwise:
    """Each probability is worked out once. Without `work`, results are expressions and not steps."""

    def __init__(self, network: Network, work: Work | None = None, ask: Ask = False) -> None:
        self.network, self.graph, self.work, self.ask = network, network.graph, work, ask
        self._arrows = tuple(self.graph.items())
        self._known: dict[tuple[str, frozenset[tuple[str, str]]], dict[str, Expr]] = {}

    def aside(self) -> "Stepwise":
        """A copy in which to take another route from the steps so far."""
        other = Stepwise(self.network)
        other._known = {query: dict(states) for query, states in self._known.items()}
        return other

    def through(self, middle: str, name: str, state: str, given: Event, also: Iterable[Expr] = ()) -> Expr:
        """P(x | e) = Σ P(x | m) P(m | e)."""
        values = self.network[middle].states
        rows = [self.chance(name, state, {middle: value}) for value in values]
        weights = [self.chance(middle, value, given) for value in values]
        routes = [*also]
        if self.work and self._effects(name, given):
            routes.append(self.aside().chance(name, state, given))
        facts = {"middle": middle, "also": routes, "ask": self.ask and "final"}
        return self._weighted("through", chance_label({name: state}, given), rows, weights, facts)

    def chance(self, name: str, state: str, given: Event) -> Expr:
        variable = self.network[name]
        given = {seen: given[seen] for seen in _relevant(self._arrows, name, tuple(given))}
        if given.keys() == set(variable.parents):
            return entry(self.network, name, {**given, name: state})
        known = self._known.setdefault((name, frozenset(given.items())), {})
        if state not in known:
            if len(known) == len(variable.states) - 1 and known:
                return 1 - total(known.values())
            rule = self._bayes if self._effects(name, given) else self._from_parents
            known[state] = rule(name, state, given)
        return known[state]

    def _effects(self, name: str, given: Event) -> list[str]:
        return [seen for seen in self.graph if seen in given and name in ancestry(self.graph, [seen])]

    def _bayes(self, name: str, state: str, given: Event) -> Expr:
        """P(x | e, c) = P(e | x, c) P(x | c) / P(e | c), for the last effect e."""
        effect = self._effects(name, given)[-1]
        rest = {seen: value for seen, value in given.items() if seen != effect}
        evidence = self.chance(effect, given[effect], rest)
        likelihood = self.chance(effect, given[effect], {name: state, **rest})
        prior = self.chance(name, state, rest)
        slips = {
            "reversed-condition": likelihood,
            "not-normalised": likelihood * prior,
            "no-prior": likelihood / evidence,
        }
        routes = {"via": [self._normalised(name, state, effect, given)]} if self.work else {}
        label = chance_label({name: state}, given)
        return self._step("bayes", label, likelihood * prior / evidence, slips, routes)

    def _normalised(self, name: str, state: str, effect: str, given: Event) -> Expr:
        """Bayes' rule with P(e | c) worked out anew, as the sum over the states of x."""
        aside, rest = self.aside(), {seen: value for seen, value in given.items() if seen != effect}
        weights = {
            x: aside.chance(effect, given[effect], {name: x, **rest}) * aside.chance(name, x, rest)
            for x in self.network[name].states
        }
        return weights[state] / total(weights.values())

    def _from_parents(self, name: str, state: str, given: Event) -> Expr:
        """The table's rows, each weighed by the probability of its parents' states."""
        parents = self.network[name].parents
        hidden = [parent for parent in parents if parent not in given]
        rows: list[Expr] = []
        weights: list[Expr] = []
        for values in combinations_of(*(self.network[parent].states for parent in hidden)):
            states = list(zip(hidden, values, strict=True))
            rows.append(entry(self.network, name, {**given, **dict(states), name: state}))
            weights.append(
                product(self.chance(*pair, {**given, **dict(states[:i])}) for i, pair in enumerate(states))
            )
        facts = {"hidden": hidden, "node": name}
        slips = {"rows-complementary": self._complementary(name, rows, weights)}
        return self._weighted("from-parents", chance_label({name: state}, given), rows, weights, facts, slips)

    def _complementary(self, name: str, rows: list[Expr], weights: list[Expr]) -> Expr | None:
        """The weighted sum with P(j | ¬a) taken as 1 − P(j | a)."""
        variable = self.network[name]
        if len(variable.parents) != 1 or self.network[variable.parents[0]].states != BOOLEAN:
            return None
        return rows[0] * weights[0] + (1 - rows[0]) * weights[1]

    def _weighted(
        self,
        rule: str,
        label: str,
        rows: list[Expr],
        weights: list[Expr],
        facts: Mapping[str, Any],
        slips: Slips | None = None,
    ) -> Expr:
        terms = [product([row, *_factors(weight)]) for row, weight in zip(rows, weights, strict=True)]
        usual = {"rows-unweighted": mean(rows), "term-left-out": total(terms[:-1])}
        return self._step(rule, label, total(terms), {**usual, **(slips or {})}, facts)

    def _step(self, rule: str, label: str, expr: Expr, slips: Slips, facts: Mapping[str, Any]) -> Expr:
        if self.work is None:
            return expr
        return self.work.chance(rule, label, expr, slips=slips, **{"ask": self.ask, **facts})


def _factors(expr: Expr) -> tuple[Expr, ...]:
    return (expr,) if isinstance(expr, Const | Ref) or expr.operator != "*" else expr.operands
