import re

import pytest

import exercises
from grader.ladder import mark
from grader.marks import RIGHT
from kiai.practice.rounds import practice_round
from kiai.spec import Item
from kiai.web.widgets import widget


def clicked(answer, rows):
    """The text that the keys of a palette give for this answer."""
    keys = {"".join(key.split()): key for row in rows for key in row}
    pieces = re.findall(
        "|".join(map(re.escape, sorted(keys, key=len, reverse=True))) + "|.", "".join(answer.split())
    )
    assert set(pieces) <= set(keys), answer
    return "".join(keys[piece] for piece in pieces)


@pytest.mark.parametrize("exercise", exercises.TOPIC_OF)
def test_all_but_a_number_can_be_clicked_and_a_palette_has_the_keys_for_the_answer(exercise):
    for token, language in (("1", "en"), ("2", "nl")):
        variant = practice_round(Item(exercise), token, language).variant
        typed = []
        for part in variant.parts:
            offered, answer = widget(part.key, variant.name), part.key.answer(variant.name)
            assert offered or part.key.kind in ("number", "count"), part.key.kind
            typed.append(clicked(answer, offered["rows"]) if offered and "rows" in offered else answer)
        assert [x.typed for x in mark(variant, typed) if x.verdict not in RIGHT] == []
