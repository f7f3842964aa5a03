from itertools import product

import pytest
from hypothesis import example, given

from kiai_engine.errors import ModelError
from kiai_engine.learning.table import Table
from kiai_engine.learning.version_space import Verdict, VersionSpace, candidate_elimination
from tests.kiai_engine.learning.examples import DOMAINS, TENNIS, every_example, table, tables

# From Mitchell, Machine Learning (1997), chapter 2.
SPORT = {
    "sky": ("sunny", "cloudy", "rainy"),
    "airTemp": ("warm", "cold"),
    "humidity": ("normal", "high"),
    "wind": ("strong", "weak"),
    "water": ("warm", "cool"),
    "forecast": ("same", "change"),
}
DAYS = table(
    "sky airTemp humidity wind water forecast enjoy",
    "sunny warm normal strong warm same yes",
    "sunny warm high strong warm same yes",
    "rainy cold high strong warm change no",
    "sunny warm high strong cool change yes",
)
SPACES = candidate_elimination(Table(SPORT | {"enjoy": ("yes", "no")}, "enjoy", DAYS.rows))
WITH_CONSTANT = DOMAINS | {"D": ("h",)}


def written(hypotheses):
    return sorted(",".join(hypothesis) for hypothesis in hypotheses)


@pytest.mark.parametrize(
    ("seen", "size", "specific", "general"),
    [
        (0, 973, "∅,∅,∅,∅,∅,∅", "?,?,?,?,?,?"),
        (1, 64, "sunny,warm,normal,strong,warm,same", "?,?,?,?,?,?"),
        (2, 32, "sunny,warm,?,strong,warm,same", "?,?,?,?,?,?"),
        (3, 28, "sunny,warm,?,strong,warm,same", "?,?,?,?,?,same ?,warm,?,?,?,? sunny,?,?,?,?,?"),
        (4, 6, "sunny,warm,?,strong,?,?", "?,warm,?,?,?,? sunny,?,?,?,?,?"),
    ],
)
def test_enjoysport(seen, size, specific, general):
    space = SPACES[seen]
    assert (space.size(), written(space.specific), written(space.general)) == (
        size,
        [specific],
        general.split(),
    )


def test_the_last_six_members_and_their_votes():
    between = ["?,warm,?,strong,?,?", "sunny,?,?,strong,?,?", "sunny,warm,?,?,?,?"]
    last = SPACES[-1]
    assert written(last.members()[1:4]) == between
    day = dict(zip(SPORT, ["sunny", "warm", "normal", "weak", "warm", "same"], strict=True))
    assert (last.votes(day), last.verdict(day)) == ((3, 3), Verdict.UNDECIDED)


def extension(hypothesis, points):
    return frozenset(p for p in points if all(a in ("?", b) for a, b in zip(hypothesis, p, strict=True)))


def negatives_only():
    rows = tuple(row | {"Y": "no"} for row in every_example(WITH_CONSTANT))
    return Table(WITH_CONSTANT | {"Y": ("yes", "no")}, "Y", rows)


@given(tables(WITH_CONSTANT, rows=5))
@example(negatives_only())
def test_the_boundaries_agree_with_filtering_every_hypothesis(examples):
    points = list(product(*WITH_CONSTANT.values()))
    left = {
        extension(h, points) for h in product(*((*values, "?", "∅") for values in WITH_CONSTANT.values()))
    }
    for row, space in zip(examples.rows, candidate_elimination(examples)[1:], strict=True):
        left = {h for h in left if (tuple(map(row.get, WITH_CONSTANT)) in h) == (row["Y"] == "yes")}
        least, most = (
            {h for h in left if not any(o < h for o in left)},
            {h for h in left if not any(o > h for o in left)},
        )
        for found, wanted in (space.members(), left), (space.specific, least), (space.general, most):
            assert (len(found), {extension(h, points) for h in found}) == (len(wanted), wanted)
        for point, new in zip(points, every_example(WITH_CONSTANT), strict=True) if left else ():
            yes = sum(point in h for h in left)
            verdict = {0: Verdict.NEGATIVE, len(left): Verdict.POSITIVE}.get(yes, Verdict.UNDECIDED)
            assert (space.votes(new), space.verdict(new)) == ((yes, len(left) - yes), verdict)


def test_no_conjunction_fits_the_tennis_days():
    space = candidate_elimination(TENNIS)[-1]
    assert (space.specific, space.general, space.size()) == ((), (), 0)
    with pytest.raises(ModelError, match="no conjunction fits"):
        space.verdict(TENNIS.rows[0])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: VersionSpace.of({}), "at least one attribute"),
        (lambda: VersionSpace.of({"A": ("a", "?")}), "A has . or ∅ as a value"),
        (lambda: VersionSpace.of({str(index): ("a", "b") for index in range(30)}).size(), "over 500000"),
        (lambda: SPACES[0].after(DAYS.rows[0] | {"sky": "green"}, positive=True), "no value 'green'"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ModelError, match=message):
        call()
