"""The Python interface refuses and reports what `kiai sheet` does."""

import pytest

from kiai.spec import Item, Paper, Spec, catalogue
from kiai.workflows.issuing import issue
from kiai_engine.errors import ExerciseError, KiaiError

TABLE = "Sky,Wind,Go\nsun,low,yes\nSun,high,yes\nrain,low,yes\nrain,high,no\nrain,high,no\n"


def test_a_lecture_example_is_not_by_hand(tmp_path):
    with pytest.raises(KiaiError, match="examples are fixed"):
        issue(tmp_path / "week", Spec(Paper((Item("gain", by_hand=True),), lecture=True)))
    assert not (tmp_path / "week").exists()


def test_fixed_data_are_reported_on_and_may_not_change(tmp_path):
    def issue_on(table):
        (tmp_path / "days.csv").write_text(table)
        item = catalogue.with_options(Item("gain"), {"table": "days.csv"}, tmp_path)
        return issue(tmp_path / "week", Spec(Paper((item,))), seed="1", formats=["txt"])

    assert "exercise 1 (gain): In Sky, the spellings sun and Sun" in issue_on(TABLE).warnings[0]
    with pytest.raises(KiaiError, match=r"data of exercise 1 \(gain\) have changed"):
        issue_on(TABLE + "sun,low,no\n")


@pytest.mark.parametrize("formula", [r"\frac{1}{2} \oops", r"\frac{<< 1 + 1 >>}{", "5 % 2"])
def test_math_that_cannot_be_printed_is_refused_at_its_line(tmp_path, formula):
    own = tmp_path / "en" / "exercises" / "gain.md"
    own.parent.mkdir(parents=True)
    own.write_text(f"@question\nFine.\nTake ${formula}$.\n")
    with pytest.raises(ExerciseError, match=r"gain\.md:3: in the formula"):
        issue(tmp_path / "week", Spec(Paper((Item("gain"),), templates=str(tmp_path))), formats=["txt"])
