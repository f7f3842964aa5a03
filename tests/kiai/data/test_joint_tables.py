"""Joint tables, and rows of probabilities that were meant as fractions."""

from fractions import Fraction

import pytest

from kiai.data.networks import read_network
from kiai_engine.bayes.inference import joint_table
from kiai_engine.errors import KiaiError

TABLE = "A,B,P\nx,p,0.4\nx,q,0.6\ny,p,0\ny,q,0\n"


@pytest.mark.parametrize(
    "content",
    [
        TABLE,
        TABLE.replace(",", ";").replace(".", ","),
        TABLE.replace("0.4", "4e-1").replace("0.6", "60%").replace("y,q", "Y,q"),
        "P,A,B\n0.4,x,p\n0.6,x,q\n0,y,p\n0,y,q\n",
    ],
)
def test_the_network_has_the_table_as_its_joint(content):
    table = joint_table(read_network("t", content.encode()), ["A", "B"])
    assert table == {("x", "p"): Fraction(2, 5), ("x", "q"): Fraction(3, 5), ("y", "p"): 0, ("y", "q"): 0}


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (TABLE.replace("0.6", "0.5"), "sum to 0.9"),
        (TABLE.replace("0.6", "most"), 'line 3: "most" is no probability'),
        (TABLE.replace("y,q", "y,p"), "line 5: .*no other row has"),
        (TABLE.replace("y,q,0\n", ""), r"no row for \(y, q\)"),
        ("A,B,P\n", "no rows"),
    ],
)
def test_what_is_no_joint_table(content, reason):
    with pytest.raises(KiaiError, match=reason):
        read_network("t", content.encode())


def door(row):
    return read_network("d", f"Door = {{states = {list('abcdef'[: len(row)])}, p = {row}}}".encode())


@pytest.mark.parametrize(
    ("row", "meant"),
    [
        ([0.3333] * 3, "1/3 " * 3),
        ([0.33] * 3, "1/3 " * 3),
        ([0.333, 0.666], "1/3 2/3"),
        ([0.167] * 6, "1/6 " * 6),
    ],
)
def test_cut_off_fractions_are_taken_as_they_were_meant(row, meant):
    network = door(row)
    assert network["Door"].table[()] == tuple(map(Fraction, meant.split()))
    assert [note.code for note in network.notes] == ["fractions"]


@pytest.mark.parametrize("row", [[0.3] * 3, [0.33, 0.66], [0.333, 0.333, 0.3], [0.499, 0.5]])
def test_other_sums_are_refused(row):
    with pytest.raises(KiaiError, match="must sum to 1"):
        door(row)
