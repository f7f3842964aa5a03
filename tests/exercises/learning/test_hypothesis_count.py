"""The counts of `hypothesis-count` against listing the hypotheses, and against published values."""

from itertools import product

import pytest

from exercises.learning.hypothesis_count import EXERCISE, Params
from grader.ladder import mark
from kiai_engine.exercise import draw, example, lecture_examples
from kiai_engine.learning.table import Table


def every_example(table):
    return [dict(zip(table.attributes, values, strict=True)) for values in product(*table.inputs.values())]


def answers(drawn):
    return [part.key.value for part in drawn.variant.parts]


def tally(hypotheses, table):
    """How many there are, how many differ, and how many are consistent. Each is a test on an example."""
    examples = every_example(table)
    meanings = {tuple(map(says_yes, examples)) for says_yes in hypotheses}
    consistent = [h for h in hypotheses if all(h(row) == table.is_positive(row) for row in table.rows)]
    return len(hypotheses), len(meanings), len(consistent)


def variants(form):
    return [draw(EXERCISE, seed, {"form": form}) for seed in range(12)]


def test_functions_are_counted_row_by_row():
    for drawn in variants("functions"):
        table, new = drawn.params.table, drawn.params.new
        everything = consistent = saying_yes = 1
        for each in every_example(table):
            seen = {row[table.target] for row in table.rows if each.items() <= row.items()}
            allowed = seen or {"yes", "no"}
            everything *= 2
            consistent *= len(allowed)
            saying_yes *= len(allowed & {"yes"} if each == new else allowed)
        assert answers(drawn) == [len(every_example(table)), everything, consistent, saying_yes]


def test_stumps_agree_with_listing_them():
    for drawn in variants("stumps"):
        table = drawn.params.table
        stumps = [
            lambda row, name=name, values=values, leaves=leaves: leaves[values.index(row[name])]
            for name, values in table.inputs.items()
            for leaves in product((True, False), repeat=len(values))
        ]
        assert tuple(answers(drawn)) == tally(stumps, table)


def test_conjunctions_agree_with_listing_them():
    for drawn in variants("conjunctions"):
        table = drawn.params.table
        names = table.attributes
        conjunctions = [
            lambda row, names=names, wanted=wanted: all(
                entry in ("?", row[name]) for name, entry in zip(names, wanted, strict=True)
            )
            for wanted in product(*((*values, "?", "∅") for values in table.inputs.values()))
        ]
        written, different, consistent = tally(conjunctions, table)
        covering = sum(says_yes(table.rows[0]) for says_yes in conjunctions)
        assert answers(drawn) == [written, different, covering, consistent]


@pytest.mark.parametrize(
    ("typed", "verdicts"),
    [
        (["64", "18.446.744.073.709.551.616"], ["correct", "correct"]),
        (["2^6", "2^(2^6)"], ["correct", "correct"]),
        (["12", "2^12"], ["slip", "follow-through"]),
        (["64", "4096"], ["correct", "slip"]),
        (["64", "1.8e19"], ["correct", "wrong"]),
    ],
)
def test_the_lecture_example(typed, verdicts):
    [drawn] = lecture_examples(EXERCISE)
    assert [result.verdict for result in mark(drawn.variant, typed)] == verdicts


def test_the_published_counts_of_enjoysport():
    domains = {"Sky": ("a", "b", "c"), **dict.fromkeys("TUVWX", ("a", "b")), "Enjoy": ("yes", "no")}
    rows = [[*"aaaaaa", "yes"], [*"aabaaa", "yes"], [*"bbbaab", "no"]]
    table = Table(domains, "Enjoy", tuple(dict(zip(domains, row, strict=True)) for row in rows))
    variant = example(EXERCISE, Params(None, "conjunctions", table)).variant
    assert [result.verdict for result in mark(variant, ["5120", "973", "", ""])[:2]] == ["correct"] * 2
