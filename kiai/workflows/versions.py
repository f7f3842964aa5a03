"""The versions of an exam: each question is as large and as hard in all of them, with other answers."""

from collections.abc import Iterable, Iterator, Sequence, Set
from contextlib import suppress
from itertools import chain, combinations, islice, takewhile, tee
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

_FIRST_VERSIONS = 8
_DRAWS_PER_VERSION, _DRAWS_IN_A_STORY = 300, 40
# A choice between two options cannot differ in four versions, so the best of some matches is taken.
_MATCHES_COMPARED = 12
_MOST_COMPARED, _SETS_COMPARED = 16, 3
_SLIGHT_GAP = 0.1
"""Up to here, versions are too much alike to start again from another first one."""
_FIXED_CANDIDATES = 30
# A long question is dear to draw, and looks for the structure of the first version by itself.
_LONG_DRAWS_PER_VERSION, _LONG_MATCHES_COMPARED = 24, 3


class _Match(NamedTuple):
    """A further version, with how unlike the first it is and how many answers it shares with the others."""

    gap: float
    shared: int
    drawn: Candidate


class _Pool:
    """The candidates for the further versions of a question. Each is drawn once for all of them."""

    def __init__(self, item: Item, stream: str) -> None:
        self.item, self.stream = item, stream
        self.series: dict[str, Iterator[Candidate]] = {}

    def like(self, first: Candidate, told: Set[str]) -> Iterator[Candidate]:
        """Those with the options of a first version, outside the stories that have been told."""
        return self._again(self.item, first, told)

    def in_story(self, first: Candidate, story: str) -> Iterator[Candidate]:
        """Some in the story of a first version, which is where its like is soonest found."""
        option = None if self.item.parts else catalogue.of_item(self.item).options.get("scenario")
        if option and story in option.spellings:
            pinned = replace(self.item, options=self.item.options | {"scenario": story})
            with suppress(KiaiError):  # a story may not go with the other options
                yield from islice(self._again(pinned, first, set()), _DRAWS_IN_A_STORY)

    def _again(self, item: Item, first: Candidate, told: Set[str]) -> Iterator[Candidate]:
        key = repr((item.options, first.options, sorted(told)))
        if key not in self.series:
            self.series[key] = candidates(item, f"{self.stream}/{len(self.series)}", first.options, told)
        self.series[key], again = tee(self.series[key])
        return again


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
    count, told = len(before), [stories(paper, contents.places) for contents in before]
    if not item.is_drawn:
        return [open_question(paper, item)] * count
    if catalogue.drawer(item).is_fixed:
        return [finished(paper, item, drawn) for drawn in _on_fixed_data(item, stream, count)]
    found: list[tuple[float, list[Candidate]]] = []
    pool = _Pool(item, stream)
    for first in islice(candidates(item, f"{stream}/first", told=told[0]), _FIRST_VERSIONS):
        versions, gap = [first], 0.0
        while len(versions) < count:
            match = _further(paper, pool, versions, told[len(versions)])
            if match is None:
                break
            versions, gap = [*versions, match.drawn], gap + match.gap
        else:
            found.append((gap, versions))
            if gap <= _SLIGHT_GAP or len(found) == _SETS_COMPARED:
                break
    if not found:
        raise KiaiError(
            f"{item.name} has no {count} versions with one structure and different answers; pin less of it"
        )
    return [finished(paper, item, drawn) for drawn in min(found, key=lambda x: x[0])[1]]


def _on_fixed_data(item: Item, stream: str, count: int) -> list[Candidate]:
    """Versions of one structure that share the fewest answers. Fixed data may force them to share some."""
    versions = [first := next(candidates(item, f"{stream}/first"))]
    others = islice(candidates(item, stream, first.options), _FIXED_CANDIDATES + count if count > 1 else 0)
    matches = [first, *_alike(others, first)]
    while len(versions) < count:
        versions.append(min(matches, key=lambda x: sorted((_shared(x, y) for y in versions), reverse=True)))
    return versions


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


def _further(paper: Paper, pool: _Pool, versions: Sequence[Candidate], told: Set[str]) -> _Match | None:
    """The candidate that is as large and as hard as the first version, or else the one that comes nearest."""
    item, first, found = pool.item, versions[0], list[_Match]()
    wording = finished(paper, item, first).wording
    work, size = hardness.work(first.variant), hardness.size(wording)
    draws = _LONG_DRAWS_PER_VERSION if item.parts else _DRAWS_PER_VERSION
    same_story = pool.in_story(first, wording.story) if wording.story not in told else ()
    series = islice(pool.like(first, told), draws * len(versions))
    # The earlier versions took the best of the series, so a later one looks further until it has its like.
    tried = takewhile(lambda x: x[0] < draws or all(match.gap for match in found), enumerate(series))
    others, most = (drawn for _, drawn in tried), _MOST_COMPARED * len(versions)
    for drawn in chain(islice(_alike(same_story, first), _MOST_COMPARED // 2), _alike(others, first)):
        if not all(_apart(drawn, other) for other in versions):
            continue
        gap = hardness.gap(work, hardness.work(drawn.variant))
        # Only its words tell its size, and those are dear.
        if not found or gap <= min(x.gap for x in found):
            gap += hardness.gap(size, hardness.size(finished(paper, item, drawn).wording))
        found.append(_Match(gap, sum(_shared(drawn, other) for other in versions), drawn))
        alike = [x for x in found if not x.gap]
        enough = _LONG_MATCHES_COMPARED if item.parts else _MATCHES_COMPARED
        if len(found) == most or len(alike) == enough or any(not x.shared for x in alike):
            break
    return min(found, key=lambda x: x[:2], default=None)


def _alike(drawn: Iterable[Candidate], first: Candidate) -> Iterator[Candidate]:
    """The candidates that have the structure of the first version."""
    wanted = structure(first.variant)
    return (x for x in drawn if structure(x.variant) == wanted)


def _apart(one: Candidate, other: Candidate) -> bool:
    """Whether the two differ somewhere, and no computed number of one earns marks in the other."""
    pairs = _pairs(one, other)
    same = [mine for mine, theirs in pairs if _same(mine, theirs)]
    return not any(map(_is_computed, same)) and len(same) < len(pairs)


def _is_computed(part: Part) -> bool:
    return isinstance(part.key, NumberKey) and not part.plain


def _shared(one: Candidate, other: Candidate) -> int:
    return sum(_same(*pair) for pair in _pairs(one, other))


def _pairs(one: Candidate, other: Candidate) -> list[tuple[Part, Part]]:
    """The parts side by side, without the open ones."""
    pairs = zip(_with_margins(one.variant), _with_margins(other.variant), strict=True)
    return [pair for pair in pairs if not isinstance(pair[0].key, OpenKey)]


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
