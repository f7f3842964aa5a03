"""The versions of an exam: each question is as large and as hard in all of them, with other answers.

Candidates are drawn until some of them go together. That is much sooner than finding the like of a given one.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from functools import cached_property
from itertools import chain, combinations, islice
from string import ascii_uppercase
from typing import NamedTuple

from msgspec.structs import replace

from kiai.spec import Item, Paper, catalogue
from kiai.workflows import hardness
from kiai.workflows.contents import (
    Candidate,
    Contents,
    Finished,
    candidates,
    finished,
    open_question,
    stories,
    streams,
)
from kiai_engine.bands import meet
from kiai_engine.errors import KiaiError
from kiai_engine.exercise.joining import structure
from kiai_engine.keys.choice import ChoiceKey
from kiai_engine.keys.numbers import NumberKey
from kiai_engine.keys.open import OpenKey
from kiai_engine.margins import accepted
from kiai_engine.variant import Part, Variant

_FORMS_TRIED = 5
# A long question is dear to draw, and looks for the structure of its first candidate by itself.
_DRAWS_PER_VERSION, _LONG_DRAWS_PER_VERSION, _MOST_DRAWS = 150, 20, 600
# A choice between two options cannot differ in four versions, so the best of some equal sets is taken.
_SETS_COMPARED, _LONG_SETS_COMPARED = 8, 2
# Among so many candidates of one structure there is a match, or more of them will not help.
_LEAST_ALIKE, _ALIKE_PER_VERSION = 80, 10
_FIXED_CANDIDATES = 30


class _Version:
    """A candidate, with what it is compared by. Each of those is worked out once, and only if needed."""

    def __init__(self, paper: Paper, item: Item, drawn: Candidate) -> None:
        self._paper, self._item, self._drawn = paper, item, drawn
        self.structure = structure(drawn.variant)
        self._shared: dict[_Version, list[Part]] = {}

    @cached_property
    def place(self) -> Finished:
        return finished(self._paper, self._item, self._drawn)

    @cached_property
    def amounts(self) -> list[hardness.Amount]:
        return hardness.work(self._drawn.variant) + hardness.size(self.place.wording)

    @cached_property
    def parts(self) -> list[Part]:
        return [x for x in _with_margins(self._drawn.variant) if not isinstance(x.key, OpenKey)]

    def shared(self, other: "_Version") -> list[Part]:
        """The parts in which the answer of one earns marks in the other."""
        if other not in self._shared:
            self._shared[other] = [x for x, y in zip(self.parts, other.parts, strict=True) if _same(x, y)]
        return self._shared[other]

    def is_apart(self, other: "_Version") -> bool:
        """Whether the two differ somewhere, and share no computed number."""
        shared = self.shared(other)
        return len(shared) < len(self.parts) and not any(part.is_computed for part in shared)


class _Faults(NamedTuple):
    """What is less than ideal in some versions, the gravest first."""

    gap: float = 0
    retold: int = 0
    """The stories that an earlier question of the same version has."""
    shared: int = 0


def draw_versions(paper: Paper, seed: str, questions: int | None = None) -> dict[str, Contents]:
    """The contents of each version, by an owner such as `#A`: all of it, or the first `questions`."""
    assert paper.exam is not None
    versions = [Contents([]) for _ in range(paper.exam.versions)]
    for item, stream in islice(streams(paper, seed), questions):
        for contents, place in zip(versions, draw_question(paper, item, stream, versions), strict=True):
            contents.places.append(place)
    return {f"#{label}": contents for label, contents in zip(ascii_uppercase, versions, strict=False)}


def draw_question(paper: Paper, item: Item, stream: str, before: Sequence[Contents]) -> list[Finished]:
    """One question in each version. `before` holds the questions that each has so far."""
    count = len(before)
    if not item.is_drawn:
        return [open_question(paper, item)] * count
    told = [{x.story for x in contents.wordings if x.story} for contents in before]
    avoided = stories(paper, (place for contents in before for place in contents.places))
    is_fixed = catalogue.drawer(item).is_fixed
    for form, first in enumerate(islice(candidates(item, f"{stream}/first", told=avoided), _FORMS_TRIED)):
        others = candidates(item, f"{stream}/{form}", first.options, avoided)
        series = (_Version(paper, item, drawn) for drawn in chain([first], others))
        if versions := _on_fixed_data(series, count) if is_fixed else _matched(series, told, item):
            return [version.place for version in versions]
    raise KiaiError(
        f"{item.name} has no {count} versions with one structure and different answers; "
        "pin less of it, or take fewer versions"
    )


def _on_fixed_data(series: Iterator[_Version], count: int) -> list[_Version]:
    """Versions of one structure that share the fewest answers. Fixed data may force them to share some."""
    versions = [first := next(series)]
    others = islice(series, _FIXED_CANDIDATES + count if count > 1 else 0)
    alike = [first, *(x for x in others if x.structure == first.structure)]
    while len(versions) < count:
        versions.append(min(alike, key=lambda x: sorted((len(x.shared(y)) for y in versions), reverse=True)))
    return versions


def _matched(series: Iterable[_Version], told: Sequence[Set[str]], item: Item) -> list[_Version]:
    """The versions that are equally large and hard, or else those that come nearest. There may be none."""
    draws = len(told) * (_LONG_DRAWS_PER_VERSION if item.parts else _DRAWS_PER_VERSION)
    enough = _LONG_SETS_COMPARED if item.parts else _SETS_COMPARED
    by_structure = defaultdict[object, list[_Version]](list)
    found: list[tuple[_Faults, list[_Version]]] = []
    for version in islice(series, min(draws, _MOST_DRAWS)):
        alike = by_structure[version.structure]
        if len(alike) + 1 >= len(told) and (around := _around(version, alike, told)):
            found.append(around)
            if not any(around[0]) or sum(not faults.gap for faults, _ in found) == enough:
                break
        alike.append(version)
        if len(alike) == max(_LEAST_ALIKE, _ALIKE_PER_VERSION * len(told)):
            break
    return min(found, key=lambda x: x[0])[1] if found else []


def _around(
    first: _Version, others: Sequence[_Version], told: Sequence[Set[str]]
) -> tuple[_Faults, list[_Version]] | None:
    """This first version with the others that go best with it, if enough of them are apart."""
    versions, faults = [first], [_Faults(retold=first.place.wording.story in told[0])]
    left = {x: _Faults(hardness.gap(first.amounts, x.amounts)) for x in others}
    for own in told[1:]:
        last = versions[-1]
        left = {
            x: _Faults(so_far.gap, x.place.wording.story in own, so_far.shared + len(last.shared(x)))
            for x, so_far in left.items()
            if last.is_apart(x)
        }
        if not left:
            return None
        versions.append(best := min(left, key=left.__getitem__))
        faults.append(left.pop(best))
    return _Faults(*map(sum, zip(*faults, strict=True))), versions


def shared_parts(versions: Sequence[Variant]) -> list[int]:
    """The places of the parts in which the answer of one version earns marks in another.

    A choice between a few options is left out, because that has to recur.
    """
    return [
        place
        for place, parts in enumerate(zip(*map(_with_margins, versions), strict=True))
        if not (parts[0].plain or isinstance(parts[0].key, ChoiceKey | OpenKey))
        and any(_same(*pair) for pair in combinations(parts, 2))
    ]


def _with_margins(variant: Variant) -> Iterator[Part]:
    """The parts, each number with all that the grader accepts for it."""
    for part in variant.parts:
        if isinstance(part.key, NumberKey):
            yield replace(part, key=replace(part.key, loose=accepted(variant, part)))
        else:
            yield part


def _same(one: Part, other: Part) -> bool:
    if isinstance(one.key, NumberKey) and isinstance(other.key, NumberKey):
        return meet(one.key.loose, other.key.tight) or meet(one.key.tight, other.key.loose)
    return one.key.answer() == other.key.answer()
