from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sympy import N, Rational, log

from kiai_engine.bits import Bits
from kiai_engine.errors import ModelError
from kiai_engine.learning.information import (
    best_attributes,
    entropy,
    gain,
    gain_of,
    gain_ratio,
    gain_ratio_of,
    remainder_of,
    spread_missing,
    winners,
)
from tests.kiai_engine.learning.examples import (
    RESTAURANT,
    TENNIS,
    column,
    numeric_entropy,
    numeric_gain,
    table,
    tables,
    weka_table,
)

FULL = RESTAURANT.where("Pat", "Full")
HUNGRY = FULL.where("Hun", "T")
SUNNY = TENNIS.where("Outlook", "sunny")


def near(values, within=1e-8):
    return pytest.approx(values, abs=within)


def scores(measure, examples):
    return [float(measure(examples, name)) for name in examples.attributes]


@pytest.mark.parametrize(
    ("weights", "bits"),
    [
        (["0.5", "0.5"], 1),
        (["0.99", "0.01"], 0.0807931358959),
        ([], 0),
        ([4], 0),
        ([0, 0], 0),
        ([5, 4, 0, 2, 5, 0], 1.9237949407),
        (["1.5", "2.5"], 0.954434002925),
        (TENNIS.counts(), 0.940285958671),
        (SUNNY.counts(), 0.970950594455),
    ],
)
def test_published_entropies(weights, bits):
    assert float(entropy(weights)) == near(bits, 1e-11)


def test_the_lectures_closed_forms():
    assert entropy(["1/2", "1/4", "1/8", "1/8"]) == Fraction(7, 4)
    assert entropy(RESTAURANT.counts()) == remainder_of(RESTAURANT.split("Type").values()) == 1
    assert gain(RESTAURANT, "Pat") == Fraction(4, 3) - Bits.log2(3) / 2
    assert float(remainder_of(RESTAURANT.split("Pat").values())) == near(0.459147917027)
    assert (SUNNY.counts(), remainder_of(SUNNY.split("Temp").values())) == ((2, 3), Fraction(2, 5))


@pytest.mark.parametrize(
    ("examples", "gains", "best"),
    [
        (TENNIS, [0.246749819774, 0.029222565659, 0.151835501362, 0.0481270304083], "Outlook"),
        (SUNNY, [0.570950594455, 0.970950594455, 0.019973094022], "Humidity"),
        (
            RESTAURANT,
            [0, 0, 0.02072084, 0.19570963, 0.54085208, 0.19570963, 0, 0.02072084, 0, 0.20751875],
            "Pat",
        ),
        (
            FULL,
            [0.10917034, 0, 0.10917034, 0.25162917, 0.25162917, 0.10917034, *[0.25162917] * 3],
            "Hun Price Res Type Est",
        ),
        (HUNGRY, [0, 0, 0.31127812, 0.31127812, 0, 0.31127812, 0.5, 0], "Type"),
        (HUNGRY.where("Type", "Thai"), [0, 0, 1, 0, 0, 0, 1], "Fri Est"),
    ],
)
def test_the_lectures_gains(examples, gains, best):
    assert scores(gain, examples) == near(gains)
    assert best_attributes(examples) == set(best.split())


def test_the_lectures_gain_ratios():
    assert scores(gain_ratio, TENNIS) == near([0.156427562, 0.0187726462, 0.151835501, 0.0488486155])
    assert scores(gain_ratio, RESTAURANT) == near(
        [0, 0, 0.021146546, 0.19973045, 0.37066296, 0.14136462, 0, 0.021146546, 0, 0.11577178]
    )


@given(st.lists(st.fractions(0, 50, max_denominator=12).filter(bool), min_size=1, max_size=4))
def test_entropy_agrees_with_sympy(weights):
    shares = [Rational(weight / sum(weights)) for weight in weights]
    assert float(entropy(weights)) == near(float(-sum(N(p) * N(log(p, 2)) for p in shares)), 1e-12)


@given(tables(classes=("x", "y", "z"), rows=14))
def test_gain_is_mutual_information(examples):
    names, labels = examples.attributes, column(examples, "Y")
    gains = [numeric_gain(column(examples, name), labels) for name in names]
    splits = [float(numeric_entropy(column(examples, name))) for name in names]
    ratios = [bits / 1e30 / split if split else 0 for bits, split in zip(gains, splits, strict=True)]
    assert scores(gain, examples) == near([bits / 1e30 for bits in gains], 1e-14)
    assert [float(gain_ratio(examples, name).split_information) for name in names] == near(splits, 1e-14)
    assert scores(gain_ratio, examples) == near(ratios, 1e-12)
    assert best_attributes(examples) == {name for i, name in enumerate(names) if gains[i] == max(gains)}
    best = winners({name: gain_ratio(examples, name) for name in names})
    assert set(best) == {name for i, name in enumerate(names) if ratios[i] > max(ratios) - 1e-12}


def test_different_splits_tie_exactly():
    assert gain_of([(1, 4), (5, 2)]) == gain_of([(0, 2), (2, 1), (4, 3)])
    assert gain_ratio_of([(3, 0), (0, 4)]) == gain_ratio_of([(5, 0), (0, 1)]) == 1
    assert len({gain_ratio_of([(1, 4), (5, 2)]), gain_ratio_of([(3, 12), (15, 6)])}) == 1


def test_a_row_number_wins_on_gain_and_loses_on_gain_ratio():
    examples = table("Row A Y", "1 a yes", "2 a yes", "3 a yes", "4 b no", "5 b no", "6 b no", "7 b yes")
    assert best_attributes(examples) == {"Row"}
    assert gain_ratio(examples, "A") > gain_ratio(examples, "Row")


def test_nothing_to_split_gives_nothing():
    assert remainder_of([]) == gain_of([(0, 0), (0, 0)]) == 0
    assert gain_ratio_of([(3, 2), (0, 0)]) == 0
    assert best_attributes(table("Y", "yes", "no")) == frozenset()


def test_missing_values_are_shared_out_by_branch_size():
    examples = table("A Y", "a yes", "a yes", "a no", "b no", "? yes")
    assert spread_missing(examples, "A") == [(Fraction(11, 4), 1), (Fraction(1, 4), 1)]
    assert spread_missing(TENNIS, "Wind") == [(6, 2), (3, 3)]


@pytest.mark.parametrize(
    ("name", "spread", "ratio", "as_value"),
    [
        ("physician-fee-freeze", 0.707854052, 0.72211691, 0.740032656),
        ("adoption-of-the-budget-resolution", 0.418572649, 0.43025434, 0.43231873),
        ("el-salvador-aid", 0.402839711, 0.40286607, 0.422450487),
        ("education-spending", 0.340359968, 0.346265956, 0.374251142),
        ("crime", 0.312312149, 0.32040744, 0.335283668),
        ("aid-to-nicaraguan-contras", 0.309557573, 0.314851834, 0.340225683),
        ("mx-missile", 0.285644385, 0.285645593, 0.310556909),
        ("superfund-right-to-sue", 0.212170522, 0.212228811, 0.227801027),
        ("duty-free-exports", 0.201366616, 0.204477156, 0.220402163),
        ("anti-satellite-test-ban", 0.190242744, 0.192799985, 0.197683136),
        ("religious-groups-in-schools", 0.140464314, 0.149204234, 0.147234646),
        ("handicapped-infants", 0.12118341, 0.122370567, 0.126073122),
        ("synfuels-corporation-cutback", 0.100745813, 0.106655466, 0.107291923),
        ("export-administration-act-south-africa", 0.0529956219, 0.0761636375, 0.101979142),
        ("immigration", 0.00490969591, 0.00491000527, 0.00508186609),
        ("water-project-cost-sharing", 0.0000116939627, 0.0000116944696, 0.000360619393),
    ],
)
def test_wekas_ranking_of_the_votes(name, spread, ratio, as_value):
    votes = weka_table("vote")
    branches = spread_missing(votes, name)
    found = [gain_of(branches), gain_ratio_of(branches), gain(votes, name), entropy(votes.counts())]
    assert list(map(float, found)) == near([spread, ratio, as_value, 0.962308048696])


def test_numbers_taken_as_categories():
    assert scores(gain, weka_table("weather.numeric")) == near([0.24675, 0.797429, 0.600651, 0.048127], 1e-6)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: entropy([3, -1]), "-1 is not a count"),
        (lambda: entropy([0.5, 0.5]), "float"),
        (lambda: gain_of([(1, 2), (3,)]), "every class"),
        (lambda: gain(TENNIS, "Rain"), "no column 'Rain'"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ModelError, match=message):
        call()
