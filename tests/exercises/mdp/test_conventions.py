"""The exercises on decision processes under each course's conventions, and on an instructor's own data."""

import random
import re
from contextlib import suppress

import pytest

import exercises
from grader.ladder import mark
from grader.marks import Verdict
from kiai.compose.wording import word
from kiai.render import text
from kiai.spec import catalogue
from kiai.spec.file import read_spec
from kiai_engine.errors import ModelError, NoVariant
from kiai_engine.exercise import draw
from kiai_engine.mdp import episodes as learning
from kiai_engine.mdp.conventions import CS188, LECTURE, SUTTON
from kiai_engine.mdp.evaluation import evaluate_policy
from kiai_engine.mdp.iteration import value_iteration
from kiai_engine.mdp.updates import q_value

PROCESS, EPISODES = "state,action,next,probability,reward\n", "episode,state,action,next,reward\n"
FILES = {
    "aima.txt": ". . . +1\n. # . -1\n. . . .",
    "chain.txt": "0 . . . . . 1",
    "corners.txt": "0 . . .\n. . (-3) .\n. . . 0",
    "car.csv": PROCESS + "cool,slow,cool,1,1\ncool,fast,cool,0.5,2\ncool,fast,warm,0.5,2\n"
    "warm,slow,cool,0.5,1\nwarm,slow,warm,0.5,1\nwarm,fast,off,1,-10",
    "dice.csv": PROCESS + "in $,stay,in $,2/3,4\nin $,stay,B_2,1/6,4\nin $,stay,B_2,1/6,0\n"
    "in $,quit,out,1,10\nin $,wait,in $,1,0\nB_2,go,out,1,-1",
    "runs.csv": EPISODES + "1,A,x,B,2\n1,B,y,,4\n2,A,x,A,0\n2,A,y,B,-1\n2,B,z,A,-2\n2,A,x,win,6",
    "cut.csv": EPISODES + "1,A,x,B,2\n1,B,y,A,4\n1,A,y,B,0",
}
VALUES = {
    "grid": ["aima.txt", "chain.txt", "corners.txt"],
    "process": ["car.csv", "dice.csv"],
    "episodes": ["runs.csv", "cut.csv"],
    "gamma": ["0.5", "0.9", "1"],
    "reward": ["0", "-1", "-0.04"],
    "noise": ["0", "0.2"],
    "alpha": ["0.1", "0.5", "1"],
    "initial": ["0.5"],
    "cell": ["3,1"],
}


@pytest.fixture
def issue(tmp_path, monkeypatch):
    """One variant of an item, whose key earns full marks and which has words in both languages."""
    monkeypatch.chdir(tmp_path)
    for name, content in FILES.items():
        (tmp_path / name).write_text(content)

    def run(written):
        item = catalogue.item(written)
        drawn = catalogue.drawer(item)("own")
        marks = mark(drawn.variant, [part.key.answer() for part in drawn.variant.parts])
        assert {result.verdict for result in marks} == {Verdict.CORRECT}, written
        assert printed(drawn, "en") != printed(drawn, "nl")
        return drawn

    return run


def printed(drawn, language):
    wording = word(drawn, language)
    parts = (block for part in wording.parts for block in (*part.prompt, *part.solution))
    return text.text(
        (*wording.question, *parts, *(block for slip in wording.slips.values() for block in slip))
    )


def values(drawn, name):
    return [drawn.work.values[line.step] for line in drawn.work.lines if line.name == name and line.ask]


@pytest.mark.parametrize("conventions", [CS188, SUTTON], ids=lambda x: x.id)
@pytest.mark.parametrize("exercise_id", exercises.TOPICS["mdp"])
def test_nothing_of_the_lectures_notation_is_left(exercise_id, conventions):
    for seed in range(4):
        drawn = draw(exercises.load(exercise_id), seed, {"conventions": conventions}, final_only=seed == 3)
        for language in ("en", "nl"):
            words = printed(drawn, language)
            assert not re.findall(r".*(?:\bE?U[(_₀-₉]|R\(s\)|Q\(a|utilit).*", words)


@pytest.mark.parametrize("conventions", [LECTURE, CS188, SUTTON], ids=lambda x: x.id)
def test_the_keys_are_those_of_the_plain_solvers(conventions):
    def variants(exercise_id):
        for seed in range(4):
            drawn = draw(exercises.load(exercise_id), seed, {"conventions": conventions})
            yield drawn, drawn.params, drawn.params.model.process

    for drawn, p, process in variants("bellman"):
        best = max(q_value(process, p.utilities, p.cell, action) for action in process.actions(p.cell))
        assert values(drawn, "utility") == [best]
    for drawn, p, process in variants("value-iteration"):
        tables = value_iteration(process, p.model.start, len(p.asked))
        assert values(drawn, "update") == [
            tables[n][x] for n, states in enumerate(p.asked, 1) for x in states
        ]
    for drawn, p, process in variants("policy-iteration"):
        exact = evaluate_policy(process, p.policy)
        assert sorted(values(drawn, "utility") + values(drawn, "pair")) == sorted(
            exact[x] for x in process.free
        )
    for drawn, p, _ in variants("model-estimation"):
        exact = learning.batch_td(p.episodes, p.gamma)
        assert sorted(values(drawn, "utility") + values(drawn, "pair")) == sorted(exact.values())


def test_own_episodes_give_the_keys_of_the_plain_solvers(issue):
    rates = "episodes=runs.csv:gamma=0.9:alpha=0.3:initial=2"
    drawn = issue(f"sarsa:{rates}")
    episodes = drawn.params.episodes
    sarsa, q = (learning.q_values(episodes, "0.9", "0.3", 2, sarsa=x)["A"]["x"] for x in (True, False))
    assert (values(drawn, "sarsa")[-1], values(drawn, "q-learning")[-1]) == (sarsa, q)
    assert values(issue(f"q-update:{rates}"), "update")[-1] == q
    assert (
        values(issue(f"td-update:{rates}"), "update")[-1]
        == learning.td_values(episodes, "0.9", "0.3", 2)["A"]
    )
    estimates = values(issue("direct-utility:episodes=runs.csv:gamma=0.9"), "estimate")
    assert estimates == list(learning.direct_values(episodes, "0.9").values())


@pytest.mark.parametrize(
    ("written", "ours", "theirs", "slip"),
    [
        ("bellman:cell=3,3", "lecture", "sutton", "terminal-on-entry"),
        ("bellman:cell=3,3", "sutton", "lecture", "terminal-discounted"),
        ("value-iteration:sweeps=2:cell=3,3", "cs188", "lecture", "terminals-from-reward"),
    ],
)
def test_the_answer_of_another_course_is_a_named_slip(issue, written, ours, theirs, slip):
    """Its last answer for the goal's neighbour, worked out with the plain solvers."""
    world = ":grid=aima.txt:gamma=0.9:reward=-0.1:noise=0.2:conventions="
    drawn, other = issue(written + world + ours), issue(written + world + theirs).params.model
    if "bellman" in written:
        table = {**drawn.params.utilities, **other.process.terminals}
    else:
        table = value_iteration(other.process, other.start, 1)[-1]
    answer = max(q_value(other.process, table, (3, 3), action) for action in other.process.actions((3, 3)))
    wrong = [x for part in drawn.variant.parts for x in part.mistakes if x.key.kind == "number"]
    assert slip in [x.slip for x in wrong if x.key.value == answer]


@pytest.mark.parametrize(
    "written",
    [
        "bellman:noise=0",
        "optimal-policy:noise=0",
        "optimal-policy:noise=0:grid=aima.txt",
        "value-iteration:noise=0",
        "td-update:grid=chain.txt:reward=0",
        "direct-utility:grid=chain.txt:reward=0",
        "q-update:grid=corners.txt",
        "policy-iteration:process=car.csv:policy=cool=fast, warm=slow:task=improve",
    ],
)
def test_plain_worlds_are_issued(issue, written):
    issue(written)


@pytest.mark.parametrize("exercise_id", exercises.TOPICS["mdp"])
def test_random_options_give_a_sheet_or_a_refusal(issue, exercise_id, monkeypatch):
    monkeypatch.setattr("kiai_engine.exercise.drawer._FIXED_DRAWS", 16)
    monkeypatch.setattr("kiai_engine.exercise.drawer.MOST_DRAWS", 40)
    rng, options = random.Random(exercise_id), exercises.load(exercise_id).options
    for _ in range(4):
        files = [name for name in options if options[name].data]
        names = [
            *rng.sample([None, *files], 1),
            "conventions",
            *(x for x in options if x not in files and rng.random() < 0.3),
        ]
        choices = {name: VALUES.get(name) or list(options[name].spellings) for name in names if name}
        written = ":".join([exercise_id, *(f"{name}={rng.choice(x)}" for name, x in choices.items() if x)])
        with suppress(catalogue.OptionError, NoVariant, ModelError):
            issue(written)


def test_a_long_question_takes_the_conventions_and_a_process(tmp_path):
    (tmp_path / "car.csv").write_text(FILES["car.csv"])
    parts = '[[exercise.part]]\nid = "value-iteration"\n[[exercise.part]]\nid = "policy-iteration"\n'
    (tmp_path / "spec.toml").write_text(f'conventions = "cs188"\n[[exercise]]\nprocess = "car.csv"\n{parts}')
    (item,) = read_spec(tmp_path / "spec.toml").paper.items
    drawn = catalogue.drawer(item)("long")
    assert {member.params.model.conventions.id for member in drawn.members.values()} == {"cs188"}
