import pytest

from kiai.data.grids import read_grid
from kiai.files.spreadsheets import write_xlsx
from kiai_engine.errors import KiaiError, ModelError
from kiai_engine.exact import Rational
from kiai_engine.mdp.grid import Grid
from kiai_engine.mdp.updates import q_update, q_utility

CLEAN = ". . . +1\n. # . -1\n. . . .\n"


def read(text):
    return read_grid("g", text.encode(), "0.2")


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff\r\n" + CLEAN.replace(" ", "\t").replace("\n", " \r\n\r\n"),
        CLEAN.replace(" ", ""),
        CLEAN.replace(" ", "").replace("+", ""),
        CLEAN.replace(" ", ","),
        'sep=,\n".",".",".","1"\n.,#,.,"-1,0"\n.,.,.,.\n,,,\n',
        CLEAN.replace(". . . .", "S . . ."),
        CLEAN.replace(".", "_").replace(" ", ";").replace("-1", "−1,0"),
    ],
)
def test_ways_to_type_a_grid(text):
    assert read(text) == Grid(4, 3, frozenset({(2, 2)}), {(4, 3): 1, (4, 2): -1}, Rational(1, 5))


def test_a_grid_in_a_workbook():
    rows = [["", ".", ".", ".", 1], ["", ".", "#", ".", -1], ["", "S", ".", ".", "."]]
    assert read_grid("g", write_xlsx(rows)) == read(CLEAN)
    rows[1][3] = ""
    with pytest.raises(KiaiError, match="line 2: this row has an empty cell"):
        read_grid("g", write_xlsx(rows))


def test_decimals():
    assert read(". .5 -0.25\n# . .").terminals == {(2, 2): Rational(1, 2), (3, 2): Rational(-1, 4)}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("#", "W"), 'line 2: "W" is not a cell'),
        (CLEAN.replace("+1", "1e999999999"), "line 1: .* is not a cell"),
        ("..0.5\n...", 'line 1: "..0.5" is not a cell'),
        (CLEAN.replace(". . . .", ". . ."), r"line 3: cell \(4, 1\) is missing"),
        (CLEAN.replace("+1", ". +1"), r"line 1: cell \(5, 3\) lies outside the 4x3 grid"),
        ("S,,,1\n,#,,-1", "line 1: this row has an empty cell"),
        ("0 0 1\n0 # -1", "no free cell"),
        (("." * 101 + "\n") * 100, "the limit is 10000 cells"),
        (" \n", "empty"),
    ],
    ids=lambda value: value[:20],
)
def test_refusals(text, message):
    with pytest.raises(KiaiError, match=f"^g.*{message}"):
        read(text)


def test_a_terminal_given_as_row_and_column_is_named():
    with pytest.raises(ModelError, match=r"cell \(3, 4\) lies outside the 4x3 grid"):
        Grid(4, 3, frozenset(), {(3, 4): Rational(1)}, Rational(1, 5))


def test_a_step_into_a_terminal_learns_its_reward():
    world, q = read(CLEAN).process("-0.04"), {("right", (3, 3)): 0}
    assert q_utility(world, q, (4, 3)) == 1
    assert q_update(world, q, (3, 3), "right", after=(4, 3), alpha=1) == Rational("0.96")
