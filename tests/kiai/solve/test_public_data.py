"""Public tables and networks, against published and independently computed values."""

import json
from pathlib import Path

import pytest

from kiai.data.networks import read_network
from kiai_engine.bayes.counting import network_numbers

SHARED = Path(__file__).parents[4] / "shared"
DATA = SHARED / "data"
RAGGED = DATA / "csv" / "vertebrados-ragged.csv"
TABLES = sorted({*DATA.glob("csv/*"), *DATA.glob("arff/*")} - {RAGGED})
NETWORKS = sorted(DATA.glob("*bif/*"))

pytestmark = pytest.mark.skipif(not DATA.is_dir(), reason="the public data is not beside the repository")


@pytest.fixture(scope="module")
def reference():
    return json.loads((SHARED / "cases" / "reference.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("path", TABLES, ids=lambda path: path.name)
def test_every_table_is_solved(solve, path):
    assert "The highest gain" in solve("gain", path)
    assert "The tree has" in solve("id3", path)
    assert "Estimates" in solve("naive-bayes", path)


def test_the_ragged_table_is_refused(solve):
    assert "line 2: this row has 9 cells, and line 1 has 8" in solve("gain", RAGGED, code=1)


@pytest.mark.parametrize("name", ["weather.nominal", "vote"])
def test_gains_agree_with_weka(solve, reference, name):
    weka, ours = (
        reference["published"]["weka"]["rankings"][name],
        solve("gain", DATA / f"arff/{name}.arff", "--json"),
    )
    for field, theirs in (("gain", weka["info_gain"]), ("gain_ratio", weka["gain_ratio"])):
        assert ours[field] == pytest.approx({column: float(value) for column, _, value in theirs}, rel=1e-8)


def test_the_other_tables(solve, reference):
    def gains(name, *words):
        return list(solve("gain", DATA / name, *words, "--json")["gain"].values())

    weka, restaurant = reference["published"]["weka"], reference["missing_figures"]["restaurant_tree"]
    assert (
        solve("id3", DATA / "arff/contact-lenses.arff", "--json")["tree"]
        == weka["id3_contact_lenses"]["tree"]
    )
    root = restaurant["nodes"]["root"]["gains"]
    assert gains("csv/restaurant.csv") == pytest.approx(list(map(float, root.values())), abs=1e-8)
    assert "has no header" in solve("gain", DATA / "csv/restaurant.csv")
    assert gains("csv/playtennis.csv") == gains("arff/weather.nominal.arff")
    assert gains("csv/clima-messy.csv") == gains("arff/weather.numeric.arff")
    as_categories = gains(
        "arff/weather.numeric.arff", "--categories", "temperature", "--categories", "humidity"
    )
    assert as_categories == pytest.approx(
        list(map(float, weka["weather.numeric"]["as_categories"].values())), abs=1e-6
    )


@pytest.mark.parametrize("path", NETWORKS, ids=lambda path: path.name)
def test_every_network_is_solved(solve, reference, path):
    network = read_network(path.name, path.read_bytes())
    first, *_, last = network.values()
    assert "Result" in solve(
        "bayes", path, f"P({first.name}={first.states[0]} | {last.name}={last.states[-1]})"
    )
    if known := reference["recomputed_only"]["networks"].get(path.stem):
        assert network_numbers(network.graph, network.sizes) == known["free_parameters"]
        assert sum(note.facts["rows"] for note in network.notes) == known["rows_not_summing_to_one"]
        for case in known["queries_after_rescaling_rows"]:
            text = " | ".join(", ".join(map("=".join, case[side].items())) for side in ("query", "evidence"))
            ours = solve("bayes", path, f"P({text})", "--json")
            assert ours["value"] == pytest.approx(float(case["true"]["decimal"]), abs=1e-12)
            assert ours["exact"] == case["true"].get("fraction", ours["exact"])


def test_states_with_signs_and_impossible_evidence(solve):
    child = solve(
        "bayes", DATA / "bif/child.bif", "P(Disease=TGA | CO2Report=>=7.5, LowerBodyO2=<5)", "--json"
    )
    assert child["given"] == {"CO2Report": ">=7.5", "LowerBodyO2": "<5"}
    assert "impossible" in solve("bayes", DATA / "bif/asia.bif", "P(smoke | lung, ~either)", code=1)
