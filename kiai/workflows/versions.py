"""The versions of an exam: each question has the same structure in all of them, and other answers."""

from collections.abc import Iterator, Sequence
from itertools import combinations, islice
from string import ascii_uppercase

from kiai.spec import Item, Paper, catalogue
from kiai.workflows.contents import (
    Candidate,
    Contents,
    Finished,
    candidates,
    finished,
    open_question,
    streams,
)
from kiai_engine.bands import meet
from kiai_engine.errors import KiaiError
from kiai_engine.exercise.joining import structure
from kiai_engine.keys.choice import ChoiceKey
from kiai_engine.keys.numbers import NumberKey
from kiai_engine.keys.open import OpenKey
from kiai_engine.variant import Part, Variant

_FIRST_VERSIONS = 8
_DRAWS_PER_VERSION = 300
# A choice between two options cannot differ in four versions, so the best of some matches is taken.
_MATCHES_COMPARED = 12
_FIXED_CANDIDATES = 30
# A long question is dear to draw, and looks for the structure of the first version by itself.
_LONG_DRAWS_PER_VERSION, _LONG_MATCHES_COMPARED = 24, 3


def draw_versions(paper: Paper, seed: str) -> dict[str, Contents]:
    """The contents of each version, by an owner such as `#A`."""
    assert paper.exam is not None
    questions = [draw_question(paper, item, stream) for item, stream in streams(paper, seed)]
    labels = ascii_uppercase[: paper.exam.versions]
    return {
        f"#{label}": Contents([question[index] for question in questions])
        for index, label in enumerate(labels)
    }


def draw_question(paper: Paper, item: Item, stream: str) -> list[Finished]:
    """One question in each version."""
    count = paper.exam.versions if paper.exam else 1
    if not item.is_drawn:
        return [open_question(paper, item)] * count
    if catalogue.drawer(item).is_fixed:
        return [finished(paper, item, drawn) for drawn in _on_fixed_data(item, stream, count)]
    for attempt, first in enumerate(islice(candidates(item, f"{stream}/first"), _FIRST_VERSIONS)):
        versions = [first]
        while len(versions) < count and (further := _further(item, f"{stream}/{attempt}", versions)):
            versions.append(further)
        if len(versions) == count:
            return [finished(paper, item, drawn) for drawn in versions]
    raise KiaiError(
        f"{item.name} has no {count} versions with one structure and different answers; pin less of it"
    )


def _on_fixed_data(item: Item, stream: str, count: int) -> list[Candidate]:
    """Versions of one structure that share the fewest answers. Fixed data may force them to share some."""
    versions = [first := next(candidates(item, f"{stream}/first"))]
    matches = [first, *_alike(item, stream, first, _FIXED_CANDIDATES + count if count > 1 else 0)]
    while len(versions) < count:
        versions.append(min(matches, key=lambda x: sorted((_shared(x, y) for y in versions), reverse=True)))
    return versions


def shared_parts(versions: Sequence[Variant]) -> list[int]:
    """The places of the parts in which the answer of one version earns marks in another.

    A choice between a few options is left out, because that has to recur.
    """
    return [
        place
        for place, parts in enumerate(zip(*(variant.parts for variant in versions), strict=True))
        if not (parts[0].plain or isinstance(parts[0].key, ChoiceKey | OpenKey))
        and any(_same(*pair) for pair in combinations(parts, 2))
    ]


def _further(item: Item, stream: str, versions: Sequence[Candidate]) -> Candidate | None:
    best: tuple[int, Candidate] | None = None
    draws = _LONG_DRAWS_PER_VERSION if item.parts else _DRAWS_PER_VERSION
    alike = _alike(item, f"{stream}/{len(versions)}", versions[0], draws)
    matches = (drawn for drawn in alike if all(_apart(drawn, other) for other in versions))
    for drawn in islice(matches, _LONG_MATCHES_COMPARED if item.parts else _MATCHES_COMPARED):
        shared = sum(_shared(drawn, other) for other in versions)
        if not shared:
            return drawn
        if best is None or shared < best[0]:
            best = shared, drawn
    return best[1] if best else None


def _alike(item: Item, stream: str, first: Candidate, tries: int) -> Iterator[Candidate]:
    """The candidates that have the structure of the first version."""
    drawn = islice(candidates(item, stream, like=first.options), tries)
    return (x for x in drawn if structure(x.variant) == structure(first.variant))


def _apart(one: Candidate, other: Candidate) -> bool:
    """Whether the two differ somewhere, and no computed number of one earns marks in the other."""
    same = [mine for mine, theirs in _pairs(one, other) if _same(mine, theirs)]
    return not any(map(_is_computed, same)) and len(same) < len(_pairs(one, other))


def _is_computed(part: Part) -> bool:
    return isinstance(part.key, NumberKey) and not part.plain


def _shared(one: Candidate, other: Candidate) -> int:
    return sum(_same(*pair) for pair in _pairs(one, other))


def _pairs(one: Candidate, other: Candidate) -> list[tuple[Part, Part]]:
    """The parts side by side, without the open ones."""
    pairs = zip(one.variant.parts, other.variant.parts, strict=True)
    return [pair for pair in pairs if not isinstance(pair[0].key, OpenKey)]


def _same(one: Part, other: Part) -> bool:
    if isinstance(one.key, NumberKey) and isinstance(other.key, NumberKey):
        return meet(one.key.loose, other.key.loose)
    return one.key.answer() == other.key.answer()
