"""What a column holds: row numbers, numbers or categories, and which of its cells are missing."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from kiai.data.cells import Column
from kiai.data.source import MINUS_SIGNS, LineError, number, plain, quoted
from kiai.data.truth import SPREADSHEET_FALSE, SPREADSHEET_TRUE
from kiai.files.headings import squash
from kiai_engine.exact import Rational
from kiai_engine.learning.information import MISSING

_ABSENT = frozenset(("", MISSING, "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "#N/A", "#N/B", "<NA>"))
_ABSENT_NUMBER = frozenset(("-", "–", "—", ".", "None"))
_COUNTED = re.compile(r"([^\W\d]{0,12}[ _#-]?)([0-9]{1,12})(?:\.0*)?")
_COUNTER_NAME = re.compile(
    r"|(?:row|rij|sl|s|example|case)?(?:id|no|nr|num|number|nummer)|index|row|rij|unnamed0"
)
_SPELLED = re.compile(r"[€$£]? ?([-+]?[0-9.,' \xa0\u202f]{0,99}[0-9]\.?(?:[eE][-+]?[0-9]+)?) ?[%€]?")
_GROUPS = {
    mark: re.compile(rf"[-+]?[1-9][0-9]{{0,2}}(?:[{other}' \xa0\u202f][0-9]{{3}})+(?:[{mark}][0-9]+)?")
    for mark, other in (".,", ",.")
}
_SAME_TRUTH = dict.fromkeys(SPREADSHEET_TRUE, "true") | dict.fromkeys(SPREADSHEET_FALSE, "false")
_FULL_STOP = re.compile(r"(?<=[^\W\d])\.$")
_FEW = 5
"""Up to so many different numbers may be categories among others, as in 2, 3, 4, more."""


def counts_rows(column: Column) -> bool:
    """Whether it holds 1, 2, 3 or D1, D2, D3. Under a heading such as ID, any different numbers will do."""
    found = [match for cell in column.cells if (match := _COUNTED.fullmatch(cell))]
    if len(found) < max(2, len(column.cells)) or len({match[1] for match in found}) > 1:
        return False
    numbers = [int(match[2]) for match in found]
    if _COUNTER_NAME.fullmatch(squash(column.name)):
        return len(set(numbers)) == len(numbers)
    start = numbers[0]
    return start <= 1 and len(numbers) > 3 and numbers == list(range(start, start + len(numbers)))


def absent(column: Column) -> set[str]:
    """The spellings in it that say that a value is missing. `None` is a value, except among numbers."""
    cells = set(column.cells)
    if column.declared is not None:
        return cells & {MISSING}
    rest = cells - _ABSENT - _ABSENT_NUMBER
    are_numbers = len(rest) > _FEW and all(_SPELLED.fullmatch(cell.translate(MINUS_SIGNS)) for cell in rest)
    return cells & (_ABSENT | _ABSENT_NUMBER if are_numbers else _ABSENT)


def numbers(column: Column, lines: Mapping[str, int]) -> dict[str, Rational] | None:
    """The value of each spelling, which `lines` has with its first line. None for a column of categories."""
    if column.declared is not None or column.numeric is False:
        return None
    name, marks = column.name, "." if column.numeric else ".,"
    readings = [{cell: x for cell in lines if (x := _number(cell, mark)) is not None} for mark in marks]
    complete = [reading for reading in readings if len(reading) == len(lines)]
    if not complete:
        _check_no_stray(name, lines, max(readings, key=len), {*readings[0], *readings[-1]})
        return None
    first, last = complete[0], complete[-1]
    doubtful = [cell for cell in lines if first[cell] != last[cell]]
    if doubtful and sorted(lines, key=first.__getitem__) != sorted(lines, key=last.__getitem__):
        problem = (
            f"{doubtful[0]} in {name} may have decimals or thousands; save the numbers without thousands"
        )
        raise LineError(lines[doubtful[0]], f"{problem} separators, or one of them with a fourth decimal")
    return last if doubtful and "," in doubtful[0] else first


def _number(cell: str, mark: str) -> Rational | None:
    """The number in a cell, read with this decimal mark. The other one may set off thousands."""
    if not (spelled := _SPELLED.fullmatch(cell.translate(MINUS_SIGNS))):
        return None
    text = spelled[1]
    if _GROUPS[mark].fullmatch(text):
        text = re.sub(rf"[^-0-9{mark}]", "", text)
    return None if mark == "," and "." in text else number(text.replace(mark, "."))


def _check_no_stray(name: str, lines: Mapping[str, int], read: Collection[str], either: set[str]) -> None:
    """One typing error would otherwise turn every number of the column into a category."""
    if len(either) > max(_FEW, 3 * (len(lines) - len(either))):
        stray = next(cell for cell in lines if cell not in read)
        problem = f"{name} holds numbers, and {quoted(stray)} is not one like the others"
        raise LineError(
            lines[stray], f"{problem}; correct it, write ? for missing, or name the column with", "categories"
        )


def spellings(cells: Sequence[str]) -> list[list[str]]:
    """The cells that differ only in case, accents, a full stop or the language of TRUE; commonest first."""
    groups: dict[str, list[str]] = {}
    for cell, _ in Counter(cells).most_common():
        key = _FULL_STOP.sub("", plain(cell))
        groups.setdefault(_SAME_TRUTH.get(key, key), []).append(cell)
    return list(groups.values())
