"""Problems on tables and networks from other courses and textbooks: solved, and issued from a spec.

CS188 is the textbook of that course at Berkeley: https://github.com/BerkeleyAI/textbook.
"""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from grader.ladder import mark
from kiai.cli import kiai
from kiai.store import open_store

BUYS = """\
age,income,student,credit_rating,buys_computer
<=30,high,no,fair,no
<=30,high,no,excellent,no
31...40,high,no,fair,yes
>40,medium,no,fair,yes
>40,low,yes,fair,yes
>40,low,yes,excellent,no
31...40,low,yes,excellent,yes
<=30,medium,no,fair,no
<=30,low,yes,fair,yes
>40,medium,yes,fair,yes
<=30,medium,yes,excellent,yes
31...40,medium,no,excellent,yes
31...40,high,yes,fair,yes
>40,medium,no,excellent,no
"""
CARS = """\
Gender,Car,Shirt,Class
M,Family,Small,C0
M,Sports,Medium,C0
M,Sports,Medium,C0
M,Sports,Large,C0
M,Sports,Extra Large,C0
M,Sports,Extra Large,C0
F,Sports,Small,C0
F,Sports,Small,C0
F,Sports,Medium,C0
F,Luxury,Large,C0
M,Family,Large,C1
M,Family,Extra Large,C1
M,Family,Medium,C1
M,Luxury,Extra Large,C1
F,Luxury,Small,C1
F,Luxury,Small,C1
F,Luxury,Medium,C1
F,Luxury,Medium,C1
F,Luxury,Medium,C1
F,Luxury,Large,C1
"""
SPORT = """\
Sky,AirTemp,Humidity,Wind,Water,Forecast,EnjoySport
Sunny,Warm,Normal,Strong,Warm,Same,Yes
Sunny,Warm,High,Strong,Warm,Same,Yes
Rainy,Cold,High,Strong,Warm,Change,No
Sunny,Warm,High,Strong,Cool,Change,Yes
"""
TEMPERATURES = "Temperature,Play\n40,No\n48,No\n60,Yes\n72,Yes\n80,Yes\n90,No\n"
STUDENT = """
Difficulty = {states = ["easy", "hard"], p = 0.6}
Intelligence = {states = ["low", "high"], p = 0.7}
[Grade]
states = ["A", "B", "C"]
parents = ["Intelligence", "Difficulty"]
p.low = {easy = [0.3, 0.4, 0.3], hard = [0.05, 0.25, 0.7]}
p.high = {easy = [0.9, 0.08, 0.02], hard = [0.5, 0.3, 0.2]}
"""
BURGLARY = """
B.p = 0.001
E.p = 0.002
A = {parents = ["B", "E"], p = {TT = 0.95, TF = 0.94, FT = 0.29, FF = 0.001}}
J = {parents = ["A"], p = {T = 0.9, F = 0.05}}
M = {parents = ["A"], p = {T = 0.7, F = 0.01}}
"""
WEATHER = """
W0 = {states = ["sun", "rain"], p = 0.8}
W1 = {states = ["sun", "rain"], parents = ["W0"], p = {sun = 0.6, rain = 0.1}}
"""
SEASONS = """\
Season,Temp,Weather,P
summer,hot,sun,0.30
summer,hot,rain,0.05
summer,cold,sun,0.10
summer,cold,rain,0.05
winter,hot,sun,0.10
winter,hot,rain,0.05
winter,cold,sun,0.15
winter,cold,rain,0.20
"""
TRAFFIC = """
L = {}
B = {}
R.parents = ["L"]
D.parents = ["R"]
T.parents = ["R", "B"]
"T'".parents = ["T"]
"""
TREASURE = 'T = {}\nC.parents = ["T"]\nS.parents = ["T"]\nE.parents = ["C", "S"]'


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*arguments):
    result = CliRunner().invoke(kiai, list(arguments), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def solved(command, content, *arguments):
    """The result as data. The worked solution has to come out in both languages too."""
    Path("data").write_text(content, encoding="utf-8")
    assert run("solve", command, "data", *arguments) != run(
        "solve", command, "data", *arguments, "--lang", "nl"
    )
    return json.loads(run("solve", command, "data", *arguments, "--json"))


def issued(exercise, **options):
    """The variant that a spec gives for the file that was solved."""
    lines = [f"{name} = {json.dumps(value)}" for name, value in {"id": exercise, **options}.items()]
    Path("spec.toml").write_text("\n".join(['seed = "1"', "[[exercise]]", *lines]), encoding="utf-8")
    run("sheet", "spec.toml", "--out", "out", "--format", "txt")
    with open_store(Path("out")) as store:
        return store.sheet(store.issued()[0].code).variants[0]


def is_right(variant, name, *answers):
    """Whether these answers to the parts of this name, and to no other part, earn full marks."""
    waiting = list(answers)
    typed = [str(waiting.pop(0)) if part.name == name and waiting else "" for part in variant.parts]
    results = [result for text, result in zip(typed, mark(variant, typed), strict=True) if text]
    return not waiting and all(result.credit() == 1 for result in results)


def test_the_grade_of_the_student():
    """Koller and Friedman's network, in notebook 2 of https://github.com/pgmpy/pgmpy_notebook."""
    published = {"A": 0.362, "B": 0.2884, "C": 0.3496}
    assert solved("bayes", STUDENT, "P(Grade)")["distribution"] == pytest.approx(published)
    assert is_right(issued("marginal", network="data", query="P(Grade)"), "weighed", *published.values())


def test_the_burglary():
    """tests/test_probability.py of https://github.com/aimacode/aima-python, which rounds to 3 figures."""
    assert round(solved("bayes", BURGLARY, "P(b | j, not m)")["value"], 5) == 0.00513
    variant = issued("inference", network="data", query="P(b | j, not m)", final_only=True)
    assert is_right(variant, variant.parts[-1].name, 0.00513)


def test_one_step_of_a_markov_chain():
    """hmms/markov.md of CS188."""
    assert solved("bayes", WEATHER, "P(W1 = sun)")["value"] == 0.5
    assert is_right(issued("marginal", network="data", query="P(W1 = sun)"), "weighed", 0.5)


def test_a_joint_table():
    """bayes-nets/inference.md of CS188."""
    assert solved("bayes", SEASONS, "P(sun | winter)")["exact"] == "1/2"
    assert is_right(issued("joint-table", network="data", query="P(sun | winter)"), "quotient", 0.5)


def test_d_separation():
    """bayes-nets/d-separation.md of CS188."""
    statements = "L, T' | T; L, B; L, B | T; L ⊥ B given T'; L, B | T, R"
    assert solved("independence", TRAFFIC, statements)["guaranteed"] == [True, True, False, False, True]
    variant = issued("independence", network="data", statements=statements)
    assert is_right(variant, "claim", "yes", "yes", "no", "no", "yes")


def test_variable_elimination():
    """bayes-nets/elimination.md of CS188. It gives the factors, and no probabilities."""
    result = solved("elimination", TREASURE, "P(T | e)", "--order", "C, S")
    assert (set(result["products"][0]["over"]), result["largest"]) == ({"C", "T", "S"}, 8)
    variant = issued("variable-elimination", network="data", query="P(T | e)", order="C, S")
    assert is_right(variant, "first-scope", "C, T, S")
    assert is_right(variant, "largest", 8)


def test_the_version_space():
    """Mitchell, Machine Learning, table 2.1. The book has values that the table lacks, as ARFF can too."""
    specific, general = "Sunny,Warm,?,Strong,?,?", ["Sunny,?,?,?,?,?", "?,Warm,?,?,?,?"]
    header, *rows = (line.split(",") for line in SPORT.splitlines())
    unseen = {"Sky": ["Cloudy"], "Wind": ["Weak"]}
    declared = (
        f"@attribute {name} {{{','.join(dict.fromkeys([*cells, *unseen.get(name, [])]))}}}"
        for name, *cells in zip(header, *rows, strict=True)
    )
    result = solved("version-space", "\n".join(["@relation sport", *declared, "@data", *map(",".join, rows)]))
    assert [list(map(",".join, result[role])) for role in ("specific", "general")] == [[specific], general]
    Path("data").write_text(SPORT, encoding="utf-8")
    variant = issued("version-space", table="data", unseen="Sky=Cloudy, Wind=Weak", final_only=True)
    assert is_right(variant, "specific", f"<{specific}>")
    assert is_right(variant, "general", ", ".join(f"<{one}>" for one in general))


def test_the_gains_of_who_buys_a_computer():
    """Han and Kamber, Data Mining. The book subtracts rounded entropies, so a last digit may be one less."""
    published = {"age": 0.246, "income": 0.029, "student": 0.151, "credit_rating": 0.048}
    assert solved("gain", BUYS)["gain"] == pytest.approx(published, abs=0.001)
    assert is_right(issued("gain", table="data", node="root", attribute="age"), "gain", *published.values())


def test_the_tree_of_who_buys_a_computer():
    """Han and Kamber, Data Mining."""
    young, old = (
        {"student": {"no": "no", "yes": "yes"}},
        {"credit_rating": {"fair": "yes", "excellent": "no"}},
    )
    assert solved("id3", BUYS)["tree"] == {"age": {"<=30": young, "31...40": "yes", ">40": old}}
    typed = "age(<=30: student(no: no, yes: yes), 31...40: yes, >40: credit_rating(fair: yes, excellent: no))"
    assert is_right(issued("id3", table="data"), "tree", typed)


def test_the_gini_index():
    """Tan, Steinbach and Kumar, Introduction to Data Mining, from a secondary copy. Shirt is rounded."""
    published = {"Gender": 0.48, "Car": 0.1625, "Shirt": 0.49143}
    assert solved("gain", CARS, "--measure", "gini")["gini_after"] == pytest.approx(published, abs=5e-6)
    variant = issued("gini", table="data", attribute="Gender")
    assert is_right(variant, "gini-after", *published.values())
    assert is_right(variant, "best", "Car")


def test_a_threshold():
    """Mitchell, section 3.7.2, from a secondary copy; 40, 72 and the classes are from memory."""
    result = solved("gain", TEMPERATURES)
    assert (result["candidates"], result["thresholds"]) == ({"Temperature": [54, 85]}, {"Temperature": 54})
    variant = issued("tree-evaluation", table="data", form="threshold")
    assert variant.parts[-1].key.options == ("54", "85")
    assert is_right(variant, "best-threshold", 54)
