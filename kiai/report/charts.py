"""The charts of the report, as figures."""

from collections.abc import Iterator, Sequence

from kiai.render.document import Figure, Passage
from kiai.render.measure import text_width
from kiai.render.shapes import Box, Ink, Label, Line, Shape

_WIDTH, _TYPE = 340.0, 9.0
"""Narrow enough to be read whole on a phone."""
_ROW, _BAR = 14.0, 8.0
_COLUMNS_HEIGHT, _AXIS = 110.0, 14.0
_SCORE_WIDTH, _CORRELATION_WIDTH = 80.0, 70.0
WEAK = 0.2
"""The discrimination below which a part is usually worth a second look."""


def histogram(edges: Sequence[str], counts: Sequence[int], description: str, as_text: Passage) -> Figure:
    step, base = (_WIDTH - 2 * _AXIS) / len(counts), _COLUMNS_HEIGHT + _AXIS
    shapes: list[Shape] = []
    for place, count in enumerate(counts):
        x, height = _AXIS + (place + 0.5) * step, _COLUMNS_HEIGHT * count / max(counts)
        if count:
            shapes.append(Box((x, base - height / 2), step - 3, height, "shade", weight=0.5))
            shapes.append(Label((x, base - height - 7), f"{count:,}", _TYPE))
    shapes.append(Line(((_AXIS, base), (_WIDTH - _AXIS, base))))
    shapes += [Label((_AXIS + n * step, base + 9), edge, _TYPE, ink="grey") for n, edge in enumerate(edges)]
    return Figure(_WIDTH, base + _AXIS + 4, tuple(shapes), description, as_text)


def part_bars(
    headings: tuple[str, str], rows: Sequence[tuple[str, float | None, float | None]], description: str
) -> Figure:
    """A row is a label, a mean score and a discrimination. Without a score, it heads those below."""
    score_x = max(text_width(label, _TYPE) for label, score, _ in rows if score is not None) + 24
    zero_x = score_x + _SCORE_WIDTH + 65
    bottom = _ROW * (len(rows) + 1.5)
    weak_x = zero_x + WEAK * _CORRELATION_WIDTH
    shapes: list[Shape] = [
        Label((score_x + _SCORE_WIDTH / 2, 6), headings[0], _TYPE, "bold"),
        Label((zero_x + _CORRELATION_WIDTH / 3, 6), headings[1], _TYPE, "bold"),
        Line(((zero_x, _ROW), (zero_x, bottom)), weight=0.5, ink="grey"),
        Line(((weak_x, _ROW), (weak_x, bottom)), weight=0.5, ink="grey", dashed=True),
    ]
    for number, (label, score, discrimination) in enumerate(rows):
        y = _ROW * (number + 1.7)
        if score is None:
            shapes.append(Label((score_x + _SCORE_WIDTH / 2, y), label, _TYPE, "italic", "accent"))
            continue
        shapes.append(Label((score_x / 2, y), label, _TYPE))
        shapes.append(Box((score_x + _SCORE_WIDTH / 2, y), _SCORE_WIDTH, _BAR, "shade", weight=0))
        shapes += _bar(score_x, y, score * _SCORE_WIDTH, f"{score:.0%}", score_x + _SCORE_WIDTH, "accent")
        if discrimination is not None:
            ink: Ink = "accent" if discrimination >= WEAK else "grey"
            length, text = max(discrimination, -0.3) * _CORRELATION_WIDTH, signed(discrimination)
            shapes += _bar(zero_x, y, length, text, max(zero_x + length, weak_x), ink)
    return Figure(zero_x + _CORRELATION_WIDTH + 30, bottom + 2, tuple(shapes), description, ())


def signed(number: float) -> str:
    return f"{number:z.2f}".replace("-", "−")


def _bar(x: float, y: float, length: float, text: str, text_x: float, ink: Ink) -> Iterator[Shape]:
    yield Line(((x, y), (x + length, y)), weight=_BAR, ink=ink)
    yield Label((text_x + 15, y), text, _TYPE)
