"""Where two exercises of a long question repeat each other, or give each other away."""

from collections.abc import Iterator
from itertools import product
from typing import Any, NamedTuple

from kiai_engine.exact import Rational, is_same
from kiai_engine.exercise.definition import Exercise
from kiai_engine.exercise.drawer import Drawn
from kiai_engine.expressions import givens_in
from kiai_engine.keys.choice import ChoiceKey
from kiai_engine.keys.numbers import CountKey, NumberKey
from kiai_engine.keys.symbolic import SymbolicKey
from kiai_engine.symbolic.terms import Chance
from kiai_engine.variant import Part


class Member(NamedTuple):
    """One exercise of a long question, as it has been drawn."""

    exercise: Exercise[Any]
    drawn: Drawn


def clash(earlier: Member, later: Member, by_chance: bool) -> str | None:
    """What is wrong with the two together, said of the later one, and what would work.

    With `by_chance`, it also counts that different quantities happen to have the same value.
    """
    one, other = earlier.drawn, later.drawn
    pairs = product(one.variant.parts, other.variant.parts)
    if repeated := [y.name for x, y in pairs if _repeats(one, x, other, y, by_chance)]:
        problem = f"it repeats {earlier.exercise.id} in {_listed(repeated)}"
        return f"{problem}; {_remedy(later, repeated)}"
    for teller, told in ((earlier, later), (later, earlier)):
        if shown := list(_shown(teller, told, by_chance)):
            problem = (
                f"the question of {teller.exercise.id} gives away {_listed(shown)} of {told.exercise.id}"
            )
            return f"{problem}; give {teller.exercise.id} other options, or {_remedy(told, shown)}"
    return None


def _listed(names: list[str]) -> str:
    return ", ".join(f"`{name}`" for name in dict.fromkeys(names))


def _remedy(member: Member, unwanted: list[str]) -> str:
    rest = dict.fromkeys(x.name for x in member.drawn.variant.parts if x.name not in unwanted)
    if not rest:
        return f"move this {member.exercise.id} to another question"
    names = ", ".join(f'"{name}"' for name in rest)
    return f"give this {member.exercise.id} ask = [{names}]"


def _repeats(one: Drawn, mine: Part, other: Drawn, theirs: Part, by_chance: bool) -> bool:
    x, y = mine.key, theirs.key
    if isinstance(x, NumberKey | CountKey) and isinstance(y, NumberKey | CountKey):
        if by_chance and mine.is_computed and theirs.is_computed:
            return is_same(x.value, y.value) or is_same(x.value, 1 - y.value)
        first, second = one.variant.steps[x.step], other.variant.steps[y.step]
        return is_same(x.value, y.value) and (first.label == second.label or first.expr == second.expr)
    if isinstance(x, ChoiceKey) and isinstance(y, ChoiceKey):
        if x.scores:
            return _scores(one, x) == _scores(other, y)
        return x == y and bool(one.params == other.params)
    if isinstance(x, SymbolicKey) and isinstance(y, SymbolicKey) and isinstance(x.subject, Chance):
        return x.subject == y.subject
    return x == y


def _scores(drawn: Drawn, key: ChoiceKey) -> dict[str, Rational]:
    return {option: drawn.work.values[step] for option, step in zip(key.options, key.scores, strict=False)}


def _shown(teller: Member, told: Member, by_chance: bool) -> Iterator[str]:
    """The parts of one exercise whose answer stands in the question of the other."""
    revealed = teller.exercise.reveals(teller.drawn.params)
    givens = {x for step in teller.drawn.variant.steps for x in givens_in(step.expr)} if by_chance else set()
    for part in told.drawn.variant.parts:
        is_printed = isinstance(part.key, NumberKey) and not part.plain and part.key.value in givens
        if is_printed or (told.exercise.id, part.name) in revealed:
            yield part.name
