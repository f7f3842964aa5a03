"""The key of a subset of named members."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from itertools import combinations
from typing import Any

from msgspec.structs import replace

from kiai_engine.errors import ExerciseError
from kiai_engine.keys.base import BaseKey, Namer

JOINT = "|"
"""The separator between the members of a set that is stored as text."""


class SetKey(BaseKey, frozen=True, tag="set"):
    wide = True

    members: tuple[str, ...]
    """What there is to choose from."""
    right: tuple[tuple[str, ...], ...]
    """Every set that earns full marks."""
    names: dict[str, str] = {}  # noqa: RUF012
    """The English name of each letter. A letter that is no member can be read too, and is never right."""
    settled: tuple[str, ...] = ()
    """Letters that the question has decided already. Naming them makes no difference."""
    negated: tuple[str, ...] = ()
    """Letters that the question prints as false. For these, `¬a` names A instead of leaving it out."""

    @classmethod
    def of(cls, members: Iterable[str], *right: Collection[str], **fields: Any) -> "SetKey":
        """`SetKey.of(graph, blanket)`, or with several right sets `SetKey.of(graph, *cutsets)`."""
        key = cls(tuple(members), (), **fields)
        if not right or not all(set(one) <= set(key.members) for one in right):
            raise ExerciseError(f"a set needs a right answer among {key.members}, and has {right}")
        return replace(key, right=tuple(map(key.in_order, right)))

    @property
    def readable(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((*self.members, *self.names)))

    def in_order(self, chosen: Collection[str]) -> tuple[str, ...]:
        return tuple(member for member in self.readable if member in chosen)

    def mistakes(self, slips: Mapping[str, Collection[str]]) -> dict[str, "SetKey"]:
        """The slips' keys, from the set that each gives. The first slip to give a wrong set names it."""
        first: dict[tuple[str, ...], str] = {}
        for slip, chosen in slips.items():
            first.setdefault(self.in_order(chosen), slip)
        return {
            slip: replace(self, right=(chosen,)) for chosen, slip in first.items() if chosen not in self.right
        }

    def answer(self, name: Namer = str) -> str:
        return written(self.right[0], name)


def written(chosen: Iterable[str], name: Namer) -> str:
    return "{" + ", ".join(map(name, chosen)) + "}"


def outcomes(deciding: Sequence[str], outcome: Callable[[tuple[str, ...]], object]) -> dict[str, str]:
    """The facts of a `Basis` on a set: a later part's answer for each choice among the members that matter.

    `outcome` gives an option, a count, a number that takes one operation, or members joined by `JOINT`.
    It gives None if there is no answer.
    """
    subsets = (chosen for size in range(len(deciding) + 1) for chosen in combinations(deciding, size))
    return {JOINT.join(chosen): "" if (x := outcome(chosen)) is None else str(x) for chosen in subsets}
