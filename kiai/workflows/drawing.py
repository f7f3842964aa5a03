"""Drawing what stands on one sheet."""

from collections.abc import Container, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from kiai import catalogue
from kiai.spec import Item, Paper
from kiai.texts.wording import word
from kiai.texts.words import Wording
from kiai_engine.errors import KiaiError
from kiai_engine.exact import Rational
from kiai_engine.exercise import Drawn, draw, lecture_examples
from kiai_engine.variant import Part, Variant

# How often a place is drawn again when its variant has been handed out already.
_TRIES_FOR_A_NEW_ONE = 20
_POINT_UNITS = (Rational(1, 2), Rational(1, 4), Rational(1, 10), Rational(1, 100))


class Contents(NamedTuple):
    variants: tuple[Variant, ...]
    wordings: tuple[Wording, ...]
    repeats: tuple[str, ...]
    """The exercises that had no new variant left."""


def draw_contents(paper: Paper, seed: str, owner: str, taken: Container[bytes] = ()) -> Contents:
    """Each place has a stream of its own. `taken` holds the fingerprints of variants to avoid."""
    if paper.lecture:
        return _from_lectures(paper)
    variants, repeats = [], []
    wordings: list[Wording] = []
    for place, item in enumerate(paper.items):
        exercise = catalogue.exercise(item.id)
        options = catalogue.pinned(exercise, item.options)
        here = {wording.fingerprint for wording in wordings}
        for again in range(_TRIES_FOR_A_NEW_ONE):
            drawn = draw(exercise, f"{seed}/{owner}/{place}/{again}", options, item.final_only)
            wording = word(drawn, paper.language)
            if wording.fingerprint not in taken and wording.fingerprint not in here:
                break
        else:
            repeats.append(item.id)
        variants.append(_with_points(drawn, item))
        wordings.append(wording)
    return Contents(tuple(variants), tuple(wordings), tuple(repeats))


def _from_lectures(paper: Paper) -> Contents:
    examples = [
        (x, item)
        for item in paper.items
        for x in lecture_examples(catalogue.exercise(item.id), item.final_only)
    ]
    if not examples:
        raise KiaiError(f"the lectures have no example of {', '.join(item.id for item in paper.items)}")
    variants = tuple(_with_points(drawn, item) for drawn, item in examples)
    return Contents(variants, tuple(word(drawn, paper.language) for drawn, _ in examples), ())


def _with_points(drawn: Drawn, item: Item) -> Variant:
    if item.points is None:
        return drawn.variant
    parts = drawn.variant.parts
    shares = apportion(item.points, parts)
    return replace(
        drawn.variant, parts=tuple(replace(x, points=y) for x, y in zip(parts, shares, strict=True))
    )


def apportion(points: Rational, parts: Sequence[Part]) -> list[Rational]:
    """In proportion to the parts' own points, in round amounts that add up. What is left goes to the last."""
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
