"""The reusable remarks of an open question, and the points that they add up to."""

from collections.abc import Iterable, Mapping, Sequence

from kiai.results.records import RubricLine
from kiai.store.records import Remark, SetMark
from kiai_engine.exact import ZERO, Rational
from kiai_engine.keys import Key
from kiai_engine.keys.open import OpenKey


def rubric_of(key: Key, remarks: Mapping[int, Remark]) -> dict[int, RubricLine]:
    """The lines by their number: first the elements of the model answer, then what staff added."""
    elements = dict(enumerate(key.elements, 1)) if isinstance(key, OpenKey) else {}
    lines = {n: RubricLine(n, x.text, x.points, is_markdown=True) for n, x in elements.items()}
    for number, remark in sorted(remarks.items()):
        is_element = number in elements and remark.text == elements[number].text
        lines[number] = RubricLine(number, remark.text, remark.points, is_element, remark.is_retired)
    return lines


def total(own: Rational, lines: Iterable[RubricLine], most: Rational) -> Rational:
    return min(max(own + sum((line.points for line in lines), ZERO), ZERO), most)


def as_it_stands(
    mark: SetMark, rubric: Mapping[int, RubricLine], most: Rational
) -> tuple[Rational, Sequence[RubricLine]]:
    """The points and remarks of a mark under today's rubric. If a remark was undone, the points stay."""
    lines = [rubric[number] for number in mark.remarks if number in rubric]
    is_whole = lines and len(lines) == len(mark.remarks)
    return total(mark.own, lines, most) if is_whole else mark.points, lines
