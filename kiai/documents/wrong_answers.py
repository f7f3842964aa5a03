"""What usual wrong answers earn. The grader marks each of them, so a scheme cannot differ from it."""

from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import NamedTuple

from msgspec.structs import replace

from grader.ladder import mark
from grader.marks import Verdict
from kiai_engine.exact import Rational
from kiai_engine.keys import Key
from kiai_engine.keys.factorisation import FactorisationKey
from kiai_engine.keys.numbers import CountKey, NumberKey
from kiai_engine.keys.parents import ParentsKey
from kiai_engine.keys.policy import PolicyKey
from kiai_engine.keys.sets import SetKey
from kiai_engine.keys.tree import TreeKey
from kiai_engine.learning.tree import Leaf, Tree
from kiai_engine.variant import Variant

Credits = Mapping[Verdict, Rational]


class Wrong(NamedTuple):
    slip: str
    key: Key
    points: Rational


def earned(variant: Variant, place: int, key: Key, credits: Credits) -> Rational:
    """The points for the answer of this key at one part, when all other parts are right."""
    answers = [part.key.answer(variant.name) for part in variant.parts]
    answers[place] = key.answer(variant.name)
    return variant.parts[place].points * mark(variant, answers)[place].credit(credits)


def slips(variant: Variant, place: int, credits: Credits) -> list[Wrong]:
    """The slips that cost points at a part. Numbers are in the order in which a marker looks them up."""
    part = variant.parts[place]
    first = {x.key.answer(): x for x in reversed(part.mistakes)}
    found = [Wrong(x.slip, x.key, earned(variant, place, x.key, credits)) for x in reversed(first.values())]
    found.sort(key=lambda x: x.key.value if isinstance(x.key, NumberKey | CountKey) else 0)
    return [x for x in found if x.points < part.points]


def small_flaws(variant: Variant, place: int, credits: Credits) -> dict[str, Rational]:
    """What an answer with one small flaw earns, by the name of the flaw, where its place does not matter."""
    part = variant.parts[place]
    points: dict[str, set[Rational]] = {}
    for flaw, key in _flawed(part.key):
        points.setdefault(flaw, set()).add(earned(variant, place, key, credits))
    # A change that gives another right answer is no flaw.
    costly = {flaw: each - {part.points} for flaw, each in points.items()}
    return {flaw: min(each) for flaw, each in costly.items() if len(each) == 1}


def rounded_together(variant: Variant) -> list[list[int]]:
    """The places of the numbers of each exercise. Among those, too few digits cost points once."""
    exercises = groupby(enumerate(variant.parts), key=lambda found: found[1].exercise)
    numbers = ([place for place, x in parts if isinstance(x.key, NumberKey)] for _, parts in exercises)
    return list(filter(None, numbers))


def _flawed(key: Key) -> Iterator[tuple[str, Key]]:
    match key:
        case TreeKey():
            yield from (("leaf", replace(key, tree=x)) for x in _with_another_leaf(key.tree, key))
        case ParentsKey():
            order = list(key.parents)
            for place, (node, parents) in enumerate(key.parents.items()):
                for other in order[:place]:
                    toggled = tuple(x for x in order if (x in parents) != (x == other))
                    flaw = "arrow-missing" if other in parents else "arrow-extra"
                    yield flaw, replace(key, parents=key.parents | {node: toggled})
        case FactorisationKey():
            # A root that is conditioned on another node, or a node that has lost its parents.
            for node, parents in key.parents.items():
                wrong = () if parents else tuple(x for x in key.parents if x != node)[:1]
                yield "factor", replace(key, parents=key.parents | {node: wrong})
        case SetKey(right=(right,)):
            for member in key.members:
                toggled = tuple(x for x in key.members if (x in right) != (x == member))
                yield "member-missing" if member in right else "member-extra", replace(key, right=(toggled,))
        case PolicyKey(decisions=(first, *others)):
            for action in key.actions:
                yield "action", replace(key, decisions=(replace(first, best=(action,)), *others))


def _with_another_leaf(tree: Tree, key: TreeKey) -> Iterator[Tree]:
    if isinstance(tree, Leaf):
        yield Leaf(next(label for label in key.table.classes if label != tree.label))
        return
    for place, (value, child) in enumerate(tree.branches):
        for other in _with_another_leaf(child, key):
            branches = (*tree.branches[:place], (value, other), *tree.branches[place + 1 :])
            yield replace(tree, branches=branches)
