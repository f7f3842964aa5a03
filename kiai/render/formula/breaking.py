"""Breaking formulas into lines, for the formats that have a page or a terminal of a known width."""

from collections.abc import Callable, Sequence
from itertools import pairwise, zip_longest
from math import fsum
from typing import NamedTuple

from kiai.render.document import Equation
from kiai.render.formula import cuts
from kiai.render.formula.tree import (
    EMPTY,
    Atom,
    Fenced,
    Formula,
    Fraction,
    Item,
    Row,
    Script,
    Space,
    parse,
    role_of,
)
from kiai.render.formula.width import width

Measure = Callable[[Row], float]

NOTHING = Formula((), "")
INDENT = Formula((Space(1),), r"\quad")

_OPEN, _CLOSE, _SLASH = Atom("(", "opening"), Atom(")", "closing"), Atom("/", "ordinary")


class BrokenEquation(NamedTuple):
    """An equation in lines that all start under the first one's relation."""

    above: tuple[Formula, ...]
    """The lines of a left side that is too wide to stand beside the rest."""
    left: Formula
    lines: tuple[Formula, ...]

    @property
    def rows(self) -> list[tuple[Formula, Formula]]:
        """The equation as the two columns of an alignment."""
        if self.above:
            below = (Formula(self.left.row + x.row, x.source and rf"\quad {x.source}") for x in self.lines)
            return [(NOTHING, line) for line in (*self.above, *below)]
        return list(zip_longest([self.left], self.lines, fillvalue=NOTHING))


def read(source: str, display: bool = True) -> Formula:
    return Formula(parse(source, display), source)


def spelt(equation: Equation) -> list[str]:
    """The left side and the others as LaTeX. An empty group keeps the space before a side's relation."""
    return [equation.left, *("{}" + side if equation.left else side for side in equation.sides)]


def arranged(equation: Equation, room: float, measure: Measure = width) -> BrokenEquation:
    left, *sides = _sides(equation, room, measure)
    indent = measure(left.row)
    runs = _together(sides, indent, room, measure)
    above = lines(left, room, measure) if indent > room * 0.4 else []
    if above and (len(runs) != 1 or indent + measure(runs[0].row) > room):
        left, indent = INDENT, room * 0.03
    else:
        above = []
    below = (line for run in runs for line in lines(run, room - indent, measure))
    return BrokenEquation(tuple(above), left, tuple(below))


def _sides(equation: Equation, room: float, measure: Measure) -> list[Formula]:
    """The left side and the others. Long display math is divided at its relations."""
    left, *sides = map(read, spelt(equation))
    if sides or measure(left.row) <= room * 0.9:
        return [left, *sides]
    places = [place for place in cuts.loosest(_signs(left.row)) if role_of(left.row[place]) == "relation"]
    return [Formula(row) for row in _divided(left.row, places)]


def _together(sides: Sequence[Formula], indent: float, room: float, measure: Measure) -> list[Formula]:
    """The sides by line: all on one if that is easy to read, and otherwise only short neighbours."""
    widths = [measure(side.row) for side in sides]
    longest = room if indent + fsum(widths) <= room * 0.9 else room * 0.4
    runs: list[Formula] = []
    used = 0.0
    for side, wide in zip(sides, widths, strict=True):
        if runs and used + wide <= longest:
            runs[-1] = _joined(runs[-1], side)
            used += wide
        else:
            runs.append(side)
            used = wide
    return runs


def _joined(first: Formula, second: Formula) -> Formula:
    row = first.row + (second.row[1:] if second.row[:1] == (EMPTY,) else second.row)
    return Formula(
        row, first.source and second.source and f"{first.source} {second.source.removeprefix('{}')}"
    )


def lines(formula: Formula, room: float, measure: Measure = width) -> list[Formula]:
    """As few lines as will fit, with all but the first indented."""
    if measure(formula.row) <= room:
        return [formula]
    found: list[Formula] = []
    used = room
    for piece in pieces(formula, room * 0.94, measure, unfolding=True):
        wide = measure(piece.row)
        if found and used + wide <= room:
            found[-1] = _joined(found[-1], piece)
        else:
            used = room * 0.06 if found else 0
            found.append(Formula(INDENT.row + piece.row) if found else piece)
        used += wide
    return found


def pieces(formula: Formula, room: float, measure: Measure = width, unfolding: bool = False) -> list[Formula]:
    """Cut at the loosest operators until each piece fits. `unfolding` writes a wide fraction with a slash."""
    row = formula.row
    if measure(row) <= room:
        return [formula]
    parts = _divided(row, cuts.loosest(_signs(row)))
    if parts == [row]:
        parts = [tuple(inner for item in row for inner in _opened(item))]
    if parts == [row] and unfolding:
        parts = [_with_slash(row, room, measure)]
    if parts == [row]:
        return _cut_in_a_number(formula)
    return [piece for part in parts for piece in pieces(Formula(part), room, measure, unfolding)]


def _signs(row: Row) -> list[cuts.Sign]:
    return [_sign(item) for item in row]


def _sign(item: Item) -> cuts.Sign:
    match item:
        case Atom(text, role) | Script((Atom(text, "closing" | "relation" as role),)) if role != "word":
            return text
    return None if isinstance(item, Space) else cuts.COMPOUND


def _divided(row: Row, places: Sequence[int]) -> list[Row]:
    """An operator takes the space before it along, behind an empty group that keeps it from being a sign."""
    operators = {place for place in places if cuts.is_operator(_sign(row[place]))}
    starts = [x - 1 if x in operators and isinstance(row[x - 1], Space) else x for x in places]
    return [
        (EMPTY, *row[start:end]) if place in operators else row[start:end]
        for place, (start, end) in zip([0, *places], pairwise([0, *starts, len(row)]), strict=True)
    ]


def _opened(item: Item) -> Row:
    """Brackets that grow must be on one line; brackets of a fixed size need not."""
    if not isinstance(item, Fenced):
        return (item,)
    opening, closing = Atom(item.opening, "opening", "tall"), Atom(item.closing, "closing", "tall")
    return tuple(x for x in (opening, *item.body, closing) if not isinstance(x, Atom) or x.text)


def _with_slash(row: Row, room: float, measure: Measure) -> Row:
    """The row with its first wide fraction as `(top) / (bottom)`."""
    for place, item in enumerate(row):
        if isinstance(item, Fraction) and measure((item,)) >= room / 2:
            before, after = row[:place], row[place + 1 :]
            slashed = (*_bracketed(item.top), _SLASH, *_bracketed(item.bottom))
            is_alone = not after and all(sign in (None, "", "=", "≈", "+", "−") for sign in _signs(before))
            return before + (slashed if is_alone else _bracketed(slashed)) + after
    return row


def _bracketed(row: Row) -> Row:
    match row:
        case (Atom(_, "number"),):
            return row
    return (_OPEN, *row, _CLOSE)


def _cut_in_a_number(formula: Formula) -> list[Formula]:
    match formula.row:
        case (*before, Atom(digits, "number", style)) if len(groups := cuts.digit_groups(digits)) > 1:
            first, *rest = (Atom(group, "number", style) for group in groups)
            return [Formula((*before, first)), *(Formula((atom,)) for atom in rest)]
    return [formula]
