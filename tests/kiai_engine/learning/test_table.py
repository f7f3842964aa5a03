import pytest

from kiai_engine.errors import ModelError
from kiai_engine.learning.table import Table
from tests.kiai_engine.learning.examples import RESTAURANT, TENNIS, table


def test_a_branch_keeps_the_values_that_no_example_has():
    hungry = RESTAURANT.where("Pat", "Full").where("Hun", "T")
    assert hungry.split("Type") == {"French": (0, 0), "Italian": (0, 1), "Thai": (1, 1), "Burger": (1, 0)}
    assert list(hungry.inputs) == ["Alt", "Bar", "Fri", "Price", "Rain", "Res", "Type", "Est"]


def test_a_tied_majority_has_both_classes():
    assert (RESTAURANT.majority(), TENNIS.majority()) == (("T", "F"), ("yes",))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: table("A A Y"), "different name"),
        (lambda: table("A Y", "a yes", "b"), "row 2 has 1 values"),
        (lambda: table("A Y").majority(), "at least one row"),
        (lambda: Table.of(["A", "Y"], [], target="Z"), "no column 'Z'"),
        (lambda: TENNIS.where("Wind", "calm"), "it has weak, strong"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ModelError, match=message):
        call()
