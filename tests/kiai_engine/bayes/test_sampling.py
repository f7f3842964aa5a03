from fractions import Fraction
from itertools import product

import pytest

from kiai_engine.bayes.network import Network, Variable, boolean
from kiai_engine.bayes.sampling import Sample, estimate, kept, prior_sample, weighted_sample
from kiai_engine.errors import ModelError
from kiai_engine.exact import HALF, ZERO
from tests.kiai_engine.bayes.oracle import SPRINKLER, Joint, event

QUARTERS = Network(
    [
        boolean("A", [], ["1/4"]),
        Variable(
            "B", tuple("xyz"), ("A",), {("true",): (HALF, ZERO, HALF), ("false",): (HALF / 2, HALF, HALF / 2)}
        ),
        boolean("C", "A", ["3/4", "1/2"]),
        boolean("D", "AC", [1, "1/4", "3/4", 0]),
    ]
)


def test_a_number_below_the_chance_gives_true():
    assert prior_sample(SPRINKLER, ["0.49", "0.1", "0.79", "0.9"]) == Sample(event("c ~s r ~w"))


def test_the_published_weight():
    assert weighted_sample(SPRINKLER, event("c w"), ["0.5", "0.5"]) == Sample(
        event("c ~s r w"), Fraction("0.45")
    )


def test_rejection_divides_by_the_samples_that_are_kept():
    samples = [Sample(event("r s"))] * 3 + [Sample(event("~r s"))] * 5 + [Sample(event("r ~s"))] * 12
    assert len(kept(samples, event("s"))) == 8
    assert estimate(samples, event("r"), event("s")) == Fraction("0.375")


@pytest.mark.parametrize("evidence", [{}, event("d"), event("a ~d"), {"B": "z", "C": "false"}])
def test_evenly_spread_numbers_give_the_exact_answer(evidence):
    p, grid = Joint(QUARTERS).p, [0, "1/4", "1/2", "3/4"]
    plain = [prior_sample(QUARTERS, numbers) for numbers in product(grid, repeat=4)]
    weighted = [weighted_sample(QUARTERS, evidence, n) for n in product(grid, repeat=4 - len(evidence))]
    for asked in (event("a"), event("c ~d"), {"B": "y"}):
        expected = p(asked, evidence) / p(evidence)
        assert estimate(plain, asked, evidence) == estimate(weighted, asked) == expected


def test_unusable_numbers_and_samples_are_refused():
    with pytest.raises(ModelError, match=r"each of \(C, S, R, W\), and has 1"):
        prior_sample(SPRINKLER, ["0.5"])
    with pytest.raises(ModelError, match="number for S is 1"):
        prior_sample(SPRINKLER, [0, 1, 0, 0])
    with pytest.raises(ModelError, match="draw more samples"):
        estimate([Sample(event("a b"))], event("a"), event("~b"))
    with pytest.raises(ModelError, match="no variable 'C'"):
        estimate([Sample(event("a b"))], event("c"))
