from itertools import groupby

import pytest

import exercises
from kiai.compose.roles import SIGNS, Role, with_roles, without
from kiai.compose.words import PartWords, Wording
from kiai.files.codec import pack, unpack
from kiai.practice.rounds import practice_round
from kiai.render.document import Table
from kiai.spec import Item
from templates import LANGUAGES

TABLE = Table(("x",), (("1",),))
FILLED = (
    f"{SIGNS.story}A tale. {SIGNS.definition}A term.\n\n{SIGNS.convention}A rule.\n\n{SIGNS.data}",
    TABLE,
    f"{SIGNS.task}Go on. {SIGNS.typing}Type it.",
)


def test_the_signs_leave_no_trace():
    assert with_roles(FILLED)[0] == ("A tale. A term.\n\nA rule.", TABLE, "Go on. Type it.")


@pytest.mark.parametrize(
    ("roles", "left"),
    [
        ([Role.DEFINITION, Role.TYPING], ("A tale.\n\nA rule.", TABLE, "Go on.")),
        ([Role.STORY, Role.DATA], ("A term.\n\nA rule.", "Go on. Type it.")),
        (list(Role), ()),
    ],
)
def test_roles_are_left_out_and_paragraphs_stay(roles, left):
    assert without(roles, *with_roles(FILLED)) == left


def test_a_template_without_roles_is_all_task():
    plain = ("A tale.", TABLE)
    assert without(set(Role) - {Role.TASK}, *with_roles(plain)) == plain


def test_a_wording_that_was_stored_without_roles_stays_whole():
    stored = {"title": "T", "question": ["Q"], "parts": [[["P"], ["S"]]], "closing": [], "slips": {}}
    wording = unpack(pack(stored), Wording)
    assert wording.parts == (PartWords(("P",), ("S",)),)
    assert wording.question_without(*Role) == ("Q",)
    assert wording.parts[0].prompt_without(*Role) == ("P",)


@pytest.mark.parametrize("exercise_id", exercises.TOPIC_OF)
def test_every_exercise_marks_the_same_roles_in_each_language(exercise_id):
    for token in "123":
        wordings = [practice_round(Item(exercise_id), token, language).wording for language in LANGUAGES]
        orders = {tuple(role for role, _ in groupby(x.role for x in each.roles)) for each in wordings}
        assert len(orders) == 1
        assert set(orders.pop()) - {Role.TASK}
        assert all(each.question_without() == each.question for each in wordings)
