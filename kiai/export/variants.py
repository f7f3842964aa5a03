"""Drawing the variants of a bank: all different, and all fit to be marked by ranges."""

from collections.abc import Iterator, Mapping
from itertools import count, islice
from typing import Any, NamedTuple

from msgspec.structs import replace

from kiai.documents.sheets import voice_of
from kiai.export.numbers import unfit_numbers
from kiai.export.parts import FEW_SLIPS, Carried, carry
from kiai.spec import Item, Paper
from kiai.workflows.contents import Candidate, candidates, finished, streams
from kiai_engine.variant import Variant

# An assignment has the key of a student or a `#` in this place, so no seed gives both the same stream.
_OWNER = "\0bank"
_CHOOSY_TRIES, _TRIES = 30, 60
_MOST_RECURRING = 4
"""How often a refused variant may come back. With pinned data there may be no other."""
_TRIES_FOR_OPTIONS = 5
_MISSES_IN_A_ROW = 30


class Place(NamedTuple):
    """One exercise of the spec."""

    item: Item
    variants: list[Carried]
    unusable: list[Carried]
    """The variants of which no part can be asked."""


def draw_places(paper: Paper, seed: str, wanted: int, one_box: bool) -> Iterator[Place]:
    """The variants of each exercise. One that runs out has fewer, and an open question has none."""
    taken: set[bytes] = set()
    for item, stream in streams(paper, f"{seed}/{_OWNER}"):
        place = Place(item, [], [])
        if item.is_drawn:
            # Points are spread once it is known what is asked, and working by hand ends in fractions.
            plain = replace(item, points=None, by_hand=False)
            _fill(place, (_draw(paper, plain, f"{stream}/{n}", one_box) for n in count()), wanted, taken)
        yield place


def _fill(place: Place, drawn: Iterator[Carried], wanted: int, taken: set[bytes]) -> None:
    misses = 0
    while len(place.variants) < wanted and misses < _MISSES_IN_A_ROW:
        candidate = next(drawn)
        fingerprint = candidate.finished.wording.fingerprint
        misses = 0 if candidate.answers and fingerprint not in taken else misses + 1
        if fingerprint not in taken:
            taken.add(fingerprint)
            (place.variants if candidate.answers else place.unusable).append(candidate)


def _draw(paper: Paper, item: Item, stream: str, one_box: bool) -> Carried:
    """A variant for the bank. Where its slips give too few options, another of the same form is tried."""
    like = None
    for again in range(_TRIES_FOR_OPTIONS):
        drawn, unfit = _with_fit_numbers(item, f"{stream}/{again}", one_box, like)
        carried = carry(finished(paper, item, drawn), unfit, voice_of(paper), one_box)
        if FEW_SLIPS not in carried.left_out.values():
            break
        like = drawn.options
    return carried


def _with_fit_numbers(
    item: Item, stream: str, one_box: bool, like: Mapping[str, Any] | None
) -> tuple[Candidate, dict[int, str]]:
    """A variant, and why some numbers are left out. That happens only where drawing again does not help."""
    refused: list[Variant] = []
    for again, drawn in enumerate(islice(candidates(item, stream, like), _TRIES)):
        # A part that stands alone has no earlier part at which a slip would show.
        recurs = refused.count(drawn.variant)
        unfit = unfit_numbers(drawn.variant, one_box, one_box and again < _CHOOSY_TRIES and not recurs)
        if not unfit or recurs == _MOST_RECURRING:
            break
        refused.append(drawn.variant)
    return drawn, unfit
