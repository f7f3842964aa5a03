"""`kiai solve`, as a user calls it."""

import random
from fractions import Fraction
from itertools import combinations
from pathlib import Path

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from exercises.scenarios.tables import TENNIS
from kiai.data.nodes import ReadNetwork
from kiai.data.queries import Query
from kiai.render import FORMATS
from kiai.render.document import Equation
from kiai.solve.bayes import solve_bayes
from tests.kiai_engine.bayes.oracle import Joint, events, networks

DAYS = "\n".join([",".join(TENNIS[1].domains), *(",".join(row.values()) for row in TENNIS[1].rows)])
MIXED = "Sky,Temp,Play\nsun,30,no\nsun,?,no\nrain,10,yes\n?,12,yes\nrain,25,no\nsun,15,yes\n"
BURGLARY = """
Burglary.p = 0.001
Earthquake.p = 0.002
Alarm = {parents = "Burglary, Earthquake", p = {TT = 0.95, TF = 0.94, FT = 0.29, FF = 0.001}}
JohnCalls = {parents = ["Alarm"], p = {T = 0.9, F = 0.05}}
MaryCalls = {parents = ["Alarm"], p = {T = 0.7, F = 0.01}}
"""
GRID = ". . . +1\n. # . -1\n. . . .\n"
EXAMPLE = "Outlook=sunny, Temp=cool, Humidity=high, Wind=strong"
CASES = [
    ("gain", MIXED),
    ("id3", MIXED),
    ("id3", DAYS),
    ("naive-bayes", MIXED, "Sky=sun", "Temp=20"),
    ("naive-bayes", DAYS),
    ("bayes", BURGLARY, "P(b|j)"),
    ("grid", GRID),
    ("grid", GRID, "--sweeps", "5"),
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case[0])
def test_in_both_languages(solve, case):
    english, dutch = solve(*case), solve(*case, "--lang", "nl")
    assert " the " in english
    assert " the " not in dutch


@pytest.mark.parametrize("format", FORMATS)
def test_odd_names_stay_text_in_every_format(solve, format):
    table = "<b>x</b>,a_b ```,50% & up\n$$$,1,\\end{x}\n?,2,*q*\n#1,4,*q*\n$$$,8,\\end{x}\n"
    for kind, *rest in (["gain"], ["id3"], ["naive-bayes", "$$$"]):
        solve(kind, table, *rest, "--out", f"{kind}.{format}")
        written = Path(f"{kind}.{format}").read_bytes()
        assert written.startswith(b"%PDF") if format == "pdf" else b"50" in written
        assert format != "html" or b"<b>x" not in written


def test_where_the_output_goes(solve):
    assert "own-gain.pdf" in solve("gain", DAYS, "--format", "pdf")
    assert "own-gain-2.pdf" in solve("gain", DAYS, "--format", "pdf")
    assert "<html" in solve("gain", DAYS, "--format", "html")
    assert "would overwrite" in solve("gain", DAYS, "--out", "own.txt", code=2)
    assert Path("own.txt").read_text() == DAYS
    assert "No such file" in solve("gain", Path("absent.csv"), code=1)


def test_gain(solve):
    result = solve("gain", DAYS, "--json")
    assert result["gain"]["Outlook"] == pytest.approx(0.24674982)
    assert result["gain_ratio"]["Wind"] == pytest.approx(0.0488486155)
    assert "0.9403 − 0.6935 ≈ 0.2467" in solve("gain", DAYS)
    assert list(solve("gain", DAYS, "--target", "wind", "--json")["gain"])[-1] == TENNIS[1].target


def test_the_output_says_what_was_done(solve):
    result, text = solve("gain", MIXED, "--json"), solve("gain", MIXED)
    assert result["thresholds"] == {"Temp": 20}
    assert all(note in text for note in result["notes"])
    assert "Temp at 20" in result["notes"][0]
    assert "2 values are missing" in result["notes"][1]
    assert all(f"≈ {gain:.4f}" in text for gain in result["gain"].values())


def test_id3(solve):
    below = {"sunny": {"Humidity": {"high": "no", "normal": "yes"}}, "overcast": "yes"}
    below["rain"] = {"Wind": {"weak": "yes", "strong": "no"}}
    assert solve("id3", DAYS, "--json")["tree"] == {"Outlook": below}
    assert solve("id3", MIXED, "--json")["tree"] == {"Temp": {"≤ 20": "yes", "> 20": "no"}}
    assert "Temp ≤ 20: yes (3.6/0.6) Temp > 20: no (2.4)" in solve("id3", MIXED)
    assert "one leaf" in solve("id3", "Sky,Play\nsun,no\n?,no\n")


def test_a_large_table_is_summarised(solve):
    rng = random.Random(1)
    rows = (f"{rng.random():.3f},{rng.choice('abc')},{rng.choice('pqrstuvwz')}" for _ in range(300))
    table = "\n".join(["x,y,class", *rows])
    assert "only its top" in solve("id3", table)
    assert "only the entropy before" in solve("gain", table)
    assert "These are the priors" in solve("naive-bayes", table, "x=0.5")


def test_naive_bayes(solve):
    assert solve("naive-bayes", DAYS, EXAMPLE, "--json")["posterior"]["no"] == pytest.approx(486 / 611)
    assert "3025/4201" in solve("naive-bayes", DAYS, "sunny", "cool", "high", "strong", "--smoothing", "1")
    assert 'Outlook has no value "fog"' in solve("naive-bayes", DAYS, "Outlook=fog", code=1)
    assert "Temp holds numbers" in solve("naive-bayes", MIXED, "Temp=hot", code=1)


def test_naive_bayes_counts_only_known_values(solve):
    result = solve("naive-bayes", MIXED, "Sky=sun, Temp=?", "--json")
    assert result["scores"] == pytest.approx({"no": 1 / 2 * 2 / 3, "yes": 1 / 2 * 1 / 2})
    assert "score(yes) = (3/6) · (1/2)" in solve("naive-bayes", MIXED, "Sky=sun")
    blank = "Sky,Play\nsun,no\nsun,no\nrain,no\n?,yes\n"
    assert "yes 0.1250 0.2000" in solve("naive-bayes", blank, "Sky=sun")


def test_bayes(solve):
    result = solve("bayes", BURGLARY, "P(b|j)", "--json")
    assert (result["exact"], result["value"]) == ("8490170/521389757", pytest.approx(0.0162837299))
    assert "Now fill in the split on Alarm" in solve("bayes", BURGLARY, "P(b|j)")
    assert solve("bayes", BURGLARY, "P(j,m,a,~b,~e)", "--json")["value"] == 0.00062811126
    never = BURGLARY.replace("F = 0.05", "F = 0")
    assert "JohnCalls=true, Alarm=false is impossible" in solve("bayes", never, "P(b|j,~a)", code=1)


@given(networks(), st.data())
def test_the_working_ends_in_the_result(network, data):
    event, evidence, truth = data.draw(events(network)), data.draw(events(network)), Joint(network)
    event = {name: state for name, state in list(event.items())[:2] if name not in evidence}
    assume(event and truth.p(evidence))
    network = ReadNetwork(network.values())
    solved = solve_bayes(network, Query(tuple(event), event, evidence))
    value = truth.p(event, evidence) / truth.p(evidence)
    assert Fraction(solved.facts["exact"]) == value
    *working, result = (block for block in solved.explain("en") if isinstance(block, Equation))
    for line in working:
        if line.left == result.left:
            assert float(line.sides[-1].split()[-1]) == pytest.approx(value, abs=1e-4)


def all_pairs(count):
    roots = "".join(f"R{n}.p = 0.5\n" for n in range(count))
    rows = "p = {TT = 1, TF = 0.5, FT = 0.5, FF = 0}"
    pairs = {f"P{x}_{y}": f'parents = "R{x}, R{y}"' for x, y in combinations(range(count), 2)}
    text = roots + "".join(f"{name} = {{{parents}, {rows}}}\n" for name, parents in pairs.items())
    return text, f"P(~R0 | {', '.join(pairs)})"


def test_long_working_gives_way_to_the_elimination_order(solve):
    text = solve("bayes", *all_pairs(9))
    assert "The elimination order is R1, R2" in text
    assert "= 1/265 ≈" in text
    assert "too dense" in solve("bayes", *all_pairs(25), code=1)


def test_grid(solve):
    result = solve("grid", GRID, "--gamma", "1", "--reward", "-0.04", "--noise", "0,2", "--json")
    assert result["utilities"][1] == pytest.approx([1779 / 2336, None, 241 / 365, -1])
    assert result["policy"][2] == [["up"], ["left"], ["left"], ["left"]]
    assert "67/73" in solve("grid", GRID)


def test_sweeps(solve):
    assert solve("grid", GRID, "--sweeps", "2", "--json")["utilities"][0] == [-0.08, 0.56, 0.832, 1]
    published = solve("grid", GRID, "--gamma", "0.9", "--sweeps", "13", "--all-zero", "--json")
    assert published["utilities"][2][0] == pytest.approx(0.2954354062836363, abs=1e-14)


def test_a_grid_too_large_for_the_limit_still_gets_sweeps(solve):
    large = (". " * 21 + "\n") * 20 + ". " * 20 + "1"
    assert "give --sweeps K" in solve("grid", large, code=1)
    assert "0.560 → 0.832 → +1" in solve("grid", large, "--sweeps", "2")
    assert "ask for 0 to 226" in solve("grid", large, "--sweeps", "100000", code=1)


@pytest.mark.parametrize(("grid", "reward"), [(GRID, "0.01"), (". # 1", "-0.04"), (". .", "-1")])
def test_unbounded_utilities_are_an_error(solve, grid, reward):
    assert "unbounded" in solve("grid", grid, "--reward", reward, code=1)
    assert solve("grid", grid, "--reward", reward, "--gamma", "0.5", "--json")["utilities"]


@pytest.mark.parametrize(
    "words", [("--gamma", "1.5"), ("--noise", "x"), ("--reward", "1e-99"), ("--all-zero",)]
)
def test_bad_options(solve, words):
    assert words[0] in solve("grid", GRID, *words, code=2)
