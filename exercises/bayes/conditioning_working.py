"""The worked solution for conditioning: a query in each copy, their combination, and a smallest cutset."""

from collections.abc import Mapping, Sequence
from itertools import combinations

from exercises.working.enumeration import nested_sum
from exercises.working.notation import chance_label, entry, literal
from exercises.working.stepwise import Stepwise
from kiai_engine.bayes.conditioning import cut, is_cutset, smallest_cutsets
from kiai_engine.bayes.graph import Graph, is_polytree, looped
from kiai_engine.bayes.network import BOOLEAN, TRUE, Event, Network
from kiai_engine.expressions import Expr, Ref, mean, total
from kiai_engine.keys.sets import SetKey
from kiai_engine.work import Work


def condition_on(work: Work, network: Network, fixed: str, node: str, given: Event) -> list[Expr]:
    """P(node | given) from the two copies for a root. Returns the answer in each copy."""
    steps, answers = Stepwise(network, work, ask=True), []
    for state in BOOLEAN:
        copy = cut(network.graph, [fixed]) if state == TRUE else None
        work.say("copy", value=literal(fixed, state), graph=copy)
        answers.append(steps.chance(node, TRUE, {fixed: state, **given}))
        # A mistake deep inside one copy hardly shows in the combination.
        if isinstance(answers[-1], Ref):
            work.lines[-1].ask = "final"
    weights = [steps.chance(fixed, state, given) for state in BOOLEAN]
    joints = [nested_sum(network, {fixed: state, **given}) for state in BOOLEAN]

    def weighed(by: Sequence[Expr]) -> Expr:
        return answers[0] * by[0] + answers[1] * by[1]

    slips = {
        "copies-added": total(answers),
        "rows-unweighted": mean(answers),
        "weights-swapped": weighed(weights[::-1]),
        "prior-as-weight": weighed([entry(network, fixed, {fixed: state}) for state in BOOLEAN]),
    }
    label, also = chance_label({node: TRUE}, given), [weighed(joints) / total(joints)] if given else []
    work.chance("combined", label, weighed(weights), ask="final", slips=slips, also=also)
    return answers


def find_cutset(work: Work, graph: Graph, nodes: Sequence[str], names: Mapping[str, str]) -> None:
    """Ask for any smallest cutset that is made of these nodes."""
    right = sorted(sorted(x) for x in smallest_cutsets(graph) if set(x) <= set(nodes))
    size, core = len(right[0]), looped(graph)
    slips = {
        "effect-fixed": [x for x in combinations(nodes, size) if _only_seems_cut(core, x)],
        "loop-left": [x for whole in right for x in combinations(whole, size - 1) if x],
        "not-smallest": [(*whole, x) for whole in right for x in nodes if x not in whole],
    }
    mistakes = {slip: SetKey.of(nodes, *sets) for slip, sets in slips.items() if sets}
    key = SetKey.of(nodes, *right, names=names)
    work.ask("cutset", key, ask="final", slips=mistakes, points=2, right=right, rest=cut(graph, right[0]))


def _only_seems_cut(core: Graph, nodes: tuple[str, ...]) -> bool:
    """Whether there would be no loop without these nodes, while one stays with the arrows into them."""
    rest = {x: [parent for parent in core[x] if parent not in nodes] for x in core if x not in nodes}
    return is_polytree(rest) and not is_cutset(core, [x for x in nodes if x in core])
