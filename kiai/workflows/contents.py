"""Drawing what stands on one sheet."""

from collections.abc import Container, Iterator, Mapping, Sequence
from itertools import count, islice
from typing import Any, NamedTuple

from msgspec.structs import replace

from kiai.compose import sections
from kiai.compose.checking import check_math
from kiai.compose.naming import named
from kiai.compose.wording import with_sentences, word
from kiai.compose.words import PartWords, Wording
from kiai.spec import Item, Paper, catalogue
from kiai_engine.errors import KiaiError
from kiai_engine.exact import ONE, Rational
from kiai_engine.exercise import Drawn, lecture_examples
from kiai_engine.keys.open import OpenKey
from kiai_engine.variant import Part, Variant

# How often a place is drawn again when its variant has been handed out already.
_TRIES_FOR_A_NEW_ONE = 20
# Tries that keep giving each other's variants show that there are few.
_MOST_RECURRING = 3
_POINT_UNITS = (Rational(1, 2), Rational(1, 4), Rational(1, 10), Rational(1, 100))


class Finished(NamedTuple):
    variant: Variant
    wording: Wording


class Contents(NamedTuple):
    places: list[Finished]
    repeats: tuple[str, ...] = ()
    """The exercises that had no new variant left."""

    @property
    def variants(self) -> tuple[Variant, ...]:
        return tuple(place.variant for place in self.places)

    @property
    def wordings(self) -> tuple[Wording, ...]:
        return tuple(place.wording for place in self.places)

    @property
    def fingerprints(self) -> list[bytes]:
        """The fingerprints of what was drawn. An open question is the same for everyone."""
        return [wording.fingerprint for variant, wording in self.places if variant.exercise != OPEN]


OPEN = "open"


def draw_contents(paper: Paper, seed: str, owner: str, taken: Container[bytes] = ()) -> Contents:
    """The exercises of one sheet. `taken` holds the fingerprints of variants to avoid."""
    if paper.lecture:
        return _from_lectures(paper)
    places: list[Finished] = []
    repeats = []
    for item, stream in streams(paper, f"{seed}/{owner}"):
        if item.open:
            places.append(open_question(item))
            continue
        here = {place.wording.fingerprint for place in places}
        for place in _tries(paper, item, stream):
            fingerprint = place.wording.fingerprint
            if fingerprint not in taken and fingerprint not in here:
                break
        else:
            repeats.append(item.id)
        places.append(place)
    return Contents(places, tuple(repeats))


def _tries(paper: Paper, item: Item, stream: str) -> Iterator[Finished]:
    seen = set()
    for tried, drawn in enumerate(islice(candidates(item, stream), _TRIES_FOR_A_NEW_ONE), 1):
        place = finished(paper, item, drawn)
        yield place
        seen.add(place.wording.fingerprint)
        if tried - len(seen) == _MOST_RECURRING:
            return


def streams(paper: Paper, seed: str) -> Iterator[tuple[Item, str]]:
    """Each place has a stream of its own, which adding, moving or redrawing another exercise leaves alone."""
    for place, item in enumerate(paper.items):
        earlier = sum(other.id == item.id for other in paper.items[:place])
        yield item, f"{seed}/{earlier}/{item.variant}"


def candidates(item: Item, stream: str, like: Mapping[str, Any] | None = None) -> Iterator[Drawn]:
    """The endless series of variants that a stream gives. `like` takes the `options` of another variant."""
    drawer = catalogue.drawer(item)
    return (drawer(f"{stream}/{number}", like) for number in count())


def finished(paper: Paper, item: Item, drawn: Drawn) -> Finished:
    """A drawn variant with its points and its words."""
    variant = named(drawn, paper.language)
    own = sections.of_exercise(paper.language, variant.exercise, drawn.file, paper.templates)
    wording = word(drawn, paper.language, own)
    variant = with_sentences(variant, drawn, paper.language, own)
    if drawn.file or paper.templates:
        check_math(wording, [drawn.file, *(section.path for section in own.values())])
    if item.points is not None:
        shares = zip(variant.parts, apportion(item.points, variant.parts), strict=True)
        variant = replace(variant, parts=tuple(replace(part, points=points) for part, points in shares))
    return Finished(variant, replace(wording, title=item.title) if item.title else wording)


def open_question(item: Item) -> Finished:
    assert item.open is not None
    part = Part(OPEN, OpenKey(), ONE if item.points is None else item.points)
    words = PartWords((item.open.text,), tuple(filter(None, [item.open.solution])))
    return Finished(Variant(OPEN, (), (), (part,)), Wording(item.title, (), (words,), (), {}))


def _from_lectures(paper: Paper) -> Contents:
    places = [
        finished(paper, item, drawn)
        for item in paper.items
        if not item.open
        for drawn in lecture_examples(catalogue.of_item(item), item.final_only)
    ]
    if not places:
        raise KiaiError(f"the lectures have no example of {', '.join(item.id for item in paper.items)}")
    return Contents(places)


def apportion(points: Rational, parts: Sequence[Part]) -> list[Rational]:
    """Round shares that add up, in proportion to the parts' own points. What is left goes to the last."""
    weight = sum(part.points for part in parts)
    exact = [points * part.points / weight for part in parts]
    unit = next((x for x in _POINT_UNITS if points % x == 0 and min(exact) >= x), None)
    if unit is None:
        return exact
    shares = [share // unit * unit for share in exact]
    first = sorted(
        range(len(parts)), key=lambda i: (not parts[i].plain, exact[i] - shares[i], i), reverse=True
    )
    for index in first[: int((points - sum(shares)) / unit)]:
        shares[index] += unit
    return shares
