"""The variables and sizes of the factors in variable elimination as parts, with their slips."""

from collections.abc import Mapping, Sequence

from exercises.scenarios.networks import NetworkScenario
from exercises.working.elimination import largest_step, round_facts, rows_step
from kiai_engine.bayes.elimination import Plan, Round, rows
from kiai_engine.bayes.graph import Graph
from kiai_engine.bayes.network import FALSE, Event
from kiai_engine.keys.sets import JOINT, SetKey, outcomes
from kiai_engine.variant import Basis
from kiai_engine.work import Work

_SCOPES_ASKED = ("first-scope", "second-scope")


def ask_sizes(
    work: Work, scenario: NetworkScenario, sizes: Mapping[str, int], plans: Sequence[Plan], given: Event
) -> None:
    """Asks the first two products of the first order in detail, and the largest product of each order."""
    graph = scenario.graph
    for plan in plans:
        counts = []
        names = dict(zip(plan.rounds, _SCOPES_ASKED, strict=False)) if plan is plans[0] else {}
        for step in plan.rounds:
            if step not in names:
                counts.append(rows_step(work, graph, sizes, step, given))
                continue
            key = _ask_scope(work, scenario, plan, step, given, names[step])
            own = Basis(names[step], outcomes(key.members, lambda x: rows(x, sizes) if x else None))
            slips = {
                **_miscounts(graph, sizes, step, given),
                "sizes-added": sum(sizes[x] for x in step.scope),
            }
            options = {"ask": True, "slips": slips, "basis": own, "is_told": True}
            counts.append(rows_step(work, graph, sizes, step, given, **options))
        wrong = [_miscounts(graph, sizes, step, given) for step in plan.rounds]
        largest_step(work, plan, counts, {slip: max(x[slip] for x in wrong) for slip in wrong[0]}, "final")


def _miscounts(graph: Graph, sizes: Mapping[str, int], step: Round, given: Event) -> dict[str, int]:
    tables = [factor.source for factor in step.factors if isinstance(factor.source, str)]
    seen = [x for x in given if any(x in (name, *graph[name]) for name in tables)]
    return {
        "already-summed": rows(step.result.scope, sizes),
        "evidence-counted": rows([*step.scope, *seen], sizes),
    }


def _ask_scope(
    work: Work, scenario: NetworkScenario, plan: Plan, step: Round, given: Event, name: str
) -> SetKey:
    asked = {x for factor in plan.left for x in factor.scope}
    members = [x for x in scenario.graph if x in asked or x in plan.order]
    negated = tuple(x for x in given if given[x] == FALSE)
    key = SetKey.of(members, step.scope, names=scenario.names, settled=tuple(given), negated=negated)
    tables = [factor for factor in step.factors if isinstance(factor.source, str)]
    gone = plan.order[: step.number - 1]
    slips = {
        "already-summed": step.result.scope,
        "new-factor-forgotten": {x for factor in tables for x in factor.scope},
        "own-table-only": {x for factor in tables if factor.source == step.variable for x in factor.scope},
        "all-multiplied": [x for x in members if x not in gone],
    }
    mistakes = key.mistakes({slip: chosen for slip, chosen in slips.items() if chosen})
    facts = round_facts(scenario.graph, step, given)
    work.ask(name, key, slips=mistakes, basis=_on_own_factor(key, plan) if gone else None, **facts)
    return key


def _on_own_factor(key: SetKey, plan: Plan) -> Basis:
    """The second product, going by the variables that the student has given the first."""
    first, second, *_ = plan.rounds
    tables = {x for factor in second.factors if factor != first.result for x in factor.scope}

    def scope(chosen: tuple[str, ...]) -> str:
        own = set(chosen) - {first.variable} if second.variable in chosen else set()
        return JOINT.join(key.in_order(tables | own))

    return Basis(_SCOPES_ASKED[0], outcomes(key.members, lambda chosen: scope(chosen) if chosen else None))
