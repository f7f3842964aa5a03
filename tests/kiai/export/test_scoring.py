"""Every exercise, exported, read back and scored as its platform would."""

import html
import os
import re
from functools import cache
from pkgutil import resolve_name
from xml.etree import ElementTree

import pytest

import exercises
from grader.ladder import mark
from grader.marks import RIGHT
from kiai.export import TARGETS
from kiai.export.bank import bank_of
from kiai.export.variants import draw_places
from kiai.spec import Item, Paper
from kiai_engine.derivation import EXACT, Evaluation, upstream
from kiai_engine.margins import accepted
from kiai_engine.rounding import LOOSE, TIGHT, decimal, unit
from tests.kiai.export.platforms import READERS

VARIANTS = int(os.environ.get("KIAI_EXPORT_VARIANTS", "2"))


@cache
def drawn(exercise, one_box):
    language = ("en", "nl")[(list(exercises.TOPIC_OF).index(exercise) + one_box) % 2]
    paper = Paper((Item(exercise),), language)
    return paper, list(draw_places(paper, "1", VARIANTS, one_box))


def read_back(paper, places, to):
    """Each question as the platform has it, with its variant and the places of the parts that it asks."""
    target = TARGETS[to]
    bank = bank_of(paper, "1", places, target)
    questions = [x for pool in bank.pools for x in pool.questions]
    for read, made in zip(READERS[to](resolve_name(target.writer)(bank)), questions, strict=True):
        carried = places[0].variants[int(read.title.rpartition(" ")[2]) - 1]
        answers = carried.answers.items()
        yield read, carried, [next(x for x, answer in answers if answer is gap.answer) for gap in made.gaps]


def slip_values(variant, place, from_the_start):
    """What each slip gives at this part: after right answers to the earlier parts, or made from the start."""
    step, earlier = variant.parts[place].key.step, [x.key for x in variant.parts[:place]]
    known = {} if from_the_start else {x.step: x.value for x in earlier if x.kind in ("number", "count")}
    for slip in variant.slips:
        if {step, *upstream(variant.steps, step)} & slip.changes.keys():
            try:
                yield Evaluation(variant.steps, EXACT, known, slip.changes)[step]
            except ArithmeticError:
                continue


def check_number(box, variant, place, to):
    part = variant.parts[place]
    key = part.key
    low, high = accepted(variant, part)
    right = [key.answer(), decimal(low), decimal(high), decimal((low + high) / 2)]
    values = [x.key.value for x in part.mistakes] + list(slip_values(variant, place, False))
    values += slip_values(variant, place, True) if TARGETS[to].one_box else []
    wrong = [grid.text(value) for value in values if value != key.value for grid in (TIGHT, LOOSE)]
    wrong += [decimal(end) for x in part.mistakes if key.kind == "number" for end in x.key.loose]
    wrong += [decimal(low - unit(LOOSE.places(low))), decimal(high + unit(LOOSE.places(high)))]
    for typed in right:
        answers = [typed if other is part else other.key.answer() for other in variant.parts]
        assert mark(variant, answers)[place].verdict in RIGHT, typed
    if to == "brightspace":
        right, wrong = ([*texts, *(x.replace(".", ",") for x in texts)] for texts in (right, wrong))
    assert [box.score(typed) for typed in right] == [box.most] * len(right), right
    assert [typed for typed in wrong if box.score(typed)] == []


def check_choice(box, carried, place):
    variant = carried.finished.variant
    part, marks = variant.parts[place], [box.score(number) for number in range(len(box.options))]
    assert len(set(box.options)) == len(box.options)
    assert set(marks) <= {0, box.most}
    if part.key.wide:
        assert marks.count(box.most) == 1
        assert len(marks) >= 3
    else:
        assert len(marks) == len(part.key.options)
        assert marks.count(box.most) == len(part.key.right)
    if part.key.kind not in ("tree", "policy"):  # those are drawn, and have a test of their own
        for option, points in zip(box.options, marks, strict=True):
            typed = [html.unescape(option) * (other == place) for other in range(len(variant.parts))]
            assert (mark(variant, typed)[place].verdict in RIGHT) == bool(points), option


@pytest.mark.parametrize("exercise", exercises.TOPIC_OF)
@pytest.mark.usefixtures("plain_pictures")
def test_keys_and_the_accepted_range_earn_full_marks_and_slips_none(exercise):
    for to, target in TARGETS.items():
        paper, places = drawn(exercise, target.one_box)
        assert len(places[0].variants) == VARIANTS
        worth = {}
        for read, carried, asked in read_back(paper, places, to):
            variant = carried.finished.variant
            assert not target.one_box or len(asked) == 1
            for box, place in zip(read.boxes, asked, strict=True):
                assert box.most > 0
                if box.options:
                    check_choice(box, carried, place)
                else:
                    check_number(box, variant, place, to)
            for page in (read.text, read.solution):
                tags = {x.tag for x in ElementTree.fromstring(f"<div>{page}</div>").iter()}
                assert len(tags) > 1
                assert not tags & {"svg", "style", "script"}
            worth.setdefault(read.pool, set()).add(round(sum(box.most for box in read.boxes), 4))
        # Moodle scales a question to the mark of its place in the quiz.
        assert to == "moodle" or all(len(totals) == 1 for totals in worth.values())


@pytest.mark.parametrize("exercise", exercises.TOPIC_OF)
def test_moodle_explains_each_slip(exercise):
    paper, places = drawn(exercise, False)
    for read, carried, asked in read_back(paper, places, "moodle"):
        variant, wording = carried.finished
        for box, place in zip(read.boxes, asked, strict=True):
            for mistake in () if box.options else variant.parts[place].mistakes:
                if abs(mistake.key.value) < 10**10 and "/" not in mistake.key.answer():
                    opening = re.match(r"[\w ,]*", wording.slips[mistake.slip][0])[0]
                    said = html.unescape(box.feedback(mistake.key.answer()))
                    assert said
                    assert said.startswith(opening)


@pytest.mark.parametrize("exercise", exercises.TOPIC_OF)
def test_no_question_promises_what_only_kiai_reads(exercise):
    for to in ("moodle", "brightspace"):
        paper, places = drawn(exercise, TARGETS[to].one_box)
        for read, carried, _ in read_back(paper, places, to):
            assert not re.search(r"7\^5|3/8|costs only once|maar één keer punten", read.text)
            for part, words in zip(
                carried.finished.variant.parts, carried.finished.wording.parts, strict=True
            ):
                how_to_type = re.match(r"[\w ,]*", words.prompt[-1])[0] if part.key.wide else None
                assert not how_to_type or how_to_type not in read.text
