"""Questions that repeat or give away each other."""

import pytest

import exercises
from exercises.explanations import ANSWERED_BY, DEFINED_BY, GIVES_AWAY, TOPIC_OF
from kiai.render import text
from kiai.spec import part_names
from kiai.spec.file import read_spec
from kiai.workflows.contents import draw_contents
from kiai_engine.errors import KiaiError


@pytest.fixture
def paper_of(tmp_path):
    def read(*lines):
        (tmp_path / "spec.toml").write_text("\n".join(lines), encoding="utf-8")
        return read_spec(tmp_path / "spec.toml").paper

    return read


NEW, PART = "[[exercise]]", "[[exercise.part]]"
CASES, BELLMAN, NOISY = (
    f'explain = "{x}"' for x in ("id3-cases", "bellman-iteration", "noisy-or-assumptions")
)


def test_an_exercise_does_not_define_what_the_bank_asks(paper_of):
    for other, is_defined in (CASES, False), ('explain = "bias"', True):
        wording, _ = draw_contents(paper_of(NEW, 'id = "id3"', NEW, other), "1", "#1").wordings
        assert ("majority class" in " ".join(text.text(wording.question).split())) == is_defined


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ((NEW, CASES, NEW, PART, CASES), r":5: exercise 2, part 1, explain: id3-cases is asked twice"),
        (("definitions = true", NEW, CASES, NEW, 'id = "id3"'), r":3: .*definitions of id3 give away"),
        ((NEW, 'id = "update-formulas"', NEW, BELLMAN), r':4: .*gives away "bellman" of update-formulas'),
        ((NEW, NOISY, NEW, 'id = "noisy-or"'), r':2: .*give noisy-or form = "table" or "recover"'),
    ],
)
def test_what_cannot_go_together_is_refused(paper_of, lines, message):
    with pytest.raises(KiaiError, match=message):
        paper_of(*lines)


def test_what_the_messages_advise_works(paper_of):
    formulas, noisy = 'id = "update-formulas"\nask = ["td", "q"]', 'id = "noisy-or"\nform = "table"'
    assert len(paper_of(NEW, BELLMAN, NEW, formulas, NEW, NOISY, NEW, noisy).items) == 4


def test_one_query_is_not_expressed_twice(paper_of, tmp_path):
    chain = '[A]\np = 0.2\n[B]\nparents = ["A"]\np.T = 0.7\np.F = 0.1\n'
    (tmp_path / "net.toml").write_text(chain, encoding="utf-8")
    express = 'id = "express"\nquery = "P(a|b)"'
    with pytest.raises(KiaiError, match="repeats express"):
        paper_of(NEW, 'network = "net.toml"', PART, express, 'ask = ["whole"]', PART, express)


def test_the_tables_name_what_exists():
    assert {*DEFINED_BY, *ANSWERED_BY, *GIVES_AWAY} <= set(TOPIC_OF)
    assert {x for ids in DEFINED_BY.values() for x in ids} <= set(exercises.TOPIC_OF)
    for name, forms in (x for each in ANSWERED_BY.values() for x in each.items()):
        assert set(forms) <= set(exercises.load(name).options["form"].values)
    for name, parts in (x for each in GIVES_AWAY.values() for x in each.items()):
        assert part_names.meant(exercises.load(name), parts) == parts
