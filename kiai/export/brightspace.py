"""Brightspace's CSV. It imports no numeric questions, so a number is a short answer with a pattern."""

import re
from collections.abc import Iterator
from math import ceil

from kiai.export.model import Bank, Number, Question
from kiai.export.pages import Page, as_mathml, unmarked
from kiai.export.patterns import count_pattern, range_pattern
from kiai.files.spreadsheets import Cell, join_rows
from kiai.render.characters import printable

# Only MathML is rendered everywhere, and the file cannot hold pictures.
_PAGE = Page(as_mathml)
_COLUMNS = 5
_LOOKS_LIKE_A_FORMULA = re.compile(r"^[-+=@]")


def write(bank: Bank) -> bytes:
    rows = (row for question in bank.questions for row in _rows(question))
    return join_rows((*row, *[""] * (_COLUMNS - len(row))) for row in rows).encode("utf-8-sig")


def _rows(question: Question) -> Iterator[tuple[Cell, ...]]:
    (gap,) = question.gaps
    answer = gap.answer
    yield "NewQuestion", "SA" if isinstance(answer, Number) else "MC"
    yield "ID", question.name
    yield "Title", printable(" ".join(question.title.split()))
    yield "QuestionText", _PAGE.blocks(question.asked), "HTML"
    yield "Points", max(1, ceil(gap.points))  # its template has only whole points
    if isinstance(answer, Number):
        yield "InputBox", 1, 20
        yield (
            "Answer",
            100,
            count_pattern(answer.key) if answer.is_count else range_pattern(answer.band),
            "regexp",
        )
    else:
        for option in answer.options:
            shown = _LOOKS_LIKE_A_FORMULA.sub(lambda sign: f"&#{ord(sign[0])};", _PAGE.inline(option.shown))
            why = _LOOKS_LIKE_A_FORMULA.sub(r" \g<0>", unmarked(option.feedback))
            yield "Option", 100 if option.is_right else 0, shown, "HTML", why
    yield "Feedback", _PAGE.blocks(question.solution), "HTML"
    yield ()
