"""The exercises on decision processes under each course's conventions, and on an instructor's own data."""

import random
import re

import pytest

import exercises
from grader.ladder import mark
from grader.marks import Verdict
from kiai.compose.wording import word
from kiai.render import text
from kiai.spec import catalogue
from kiai.spec.file import read_spec
from kiai_engine.errors import KiaiError, NoVariant
from kiai_engine.exact import Rational
from kiai_engine.exercise import draw
from kiai_engine.mdp import episodes as learning
from kiai_engine.mdp.conventions import CS188, LECTURE, SUTTON
from kiai_engine.mdp.evaluation import evaluate_policy
from kiai_engine.mdp.iteration import value_iteration
from kiai_engine.mdp.updates import q_value
from tests.fuzz.test_options import check_refusal

WITH_CONVENTIONS = [x for x in exercises.TOPIC_OF if "conventions" in exercises.load(x).options]
PROCESS, EPISODES = "state,action,next,probability,reward\n", "episode,state,action,next,reward\n"
FILES = {
    "aima.txt": ". . . +1\n. # . -1\n. . . .",
    "chain.txt": "0 . . . . . 1",
    "corners.txt": "0 . . .\n. . (-3) .\n. . . 0",
    "car.csv": PROCESS + "cool,slow,cool,1,1\ncool,fast,cool,0.5,2\ncool,fast,warm,0.5,2\n"
    "warm,slow,cool,0.5,1\nwarm,slow,warm,0.5,1\nwarm,fast,off,1,-10",
    "dice.csv": PROCESS + "in $,stay,in $,2/3,4\nin $,stay,B_2,1/6,4\nin $,stay,B_2,1/6,0\n"
    "in $,quit,out,1,10\nin $,wait,in $,1,0\nB_2,go,out,1,-1",
    "cards.csv": PROCESS
    + "0,draw,2,1/3,0\n0,draw,3,2/3,0\n"
    + "".join(f"{n},stop,end,1,{n}\n" for n in range(5)),
    "runs.csv": EPISODES + "1,A,x,B,2\n1,B,y,,4\n2,A,x,A,0\n2,A,y,B,-1\n2,B,z,A,-2\n2,A,x,win,6",
    "twice.csv": EPISODES + "1,A,x,B,-2\n1,B,y,,-4\n2,A,x,B,-2\n2,B,y,,-4",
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


@pytest.mark.parametrize("conventions", exercises.CONVENTIONS)
@pytest.mark.parametrize("exercise_id", WITH_CONVENTIONS)
def test_random_options_give_a_sheet_or_a_refusal(issue, exercise_id, conventions, monkeypatch):
    monkeypatch.setattr("kiai_engine.exercise.drawer._FIXED_DRAWS", 16)
    monkeypatch.setattr("kiai_engine.exercise.drawer.MOST_DRAWS", 40)
    rng, options = random.Random(exercise_id + conventions), exercises.load(exercise_id).options
    files = [name for name in options if options[name].data]
    for file in [None, *files]:
        barred = {*files, "conventions", *(options[file].excludes if file else ())}
        others = [
            x for x in options if x not in barred and (not options[x].needs or file in options[x].needs)
        ]
        names = [file, *(x for x in others if rng.random() < 0.3)]
        choices = {name: VALUES.get(name) or list(options[name].spellings) for name in names if name}
        pinned = [f"{name}={rng.choice(x)}" for name, x in choices.items() if x]
        try:
            issue(":".join([exercise_id, f"conventions={conventions}", *pinned]))
        except KiaiError as refusal:
            check_refusal(refusal)


@pytest.mark.parametrize("conventions", exercises.CONVENTIONS)
def test_a_bellman_update_on_an_own_process(issue, conventions):
    own = f"bellman:process=car.csv:gamma=0.5:conventions={conventions}:state="
    drawn = issue(own + "cool:values=optimal")
    assert values(drawn, "expected") == [Rational("2.75"), Rational("3.5")]
    assert values(drawn, "utility") == [Rational("3.5")]
    drawn = issue(own + "warm")
    shown = drawn.params.utilities
    assert values(drawn, "expected") == [1 + (shown["cool"] + shown["warm"]) / 4, -10]
    assert re.search(rf"warm +{shown['warm']}\n", printed(drawn, "nl"))
    with pytest.raises(KiaiError, match="off is not a state with actions; there are cool, warm"):
        issue(own + "off")


def test_sweeps_of_an_own_process_have_parts_worth_asking(issue):
    drawn = issue("value-iteration:process=cards.csv:gamma=1:sweeps=2")
    assert min(part.points for part in drawn.variant.parts) == Rational(1, 4)
    assert drawn.variant.parts[-1].key.right == ("draw",)


def test_an_action_that_was_not_tried_counts_on_request(issue):
    run = "q-update:episodes=twice.csv:gamma=1:alpha=0.5"
    assert values(issue(run), "update")[2] == Rational("-2.5")
    assert values(issue(run + ":actions=x, y"), "update")[2] == Rational("-1.5")


def test_a_value_on_which_sarsa_and_q_learning_agree_is_asked_once(issue):
    run = "sarsa:episodes=twice.csv:gamma=1:alpha=0.5"
    assert values(issue(run), "q-learning") == [-3]
    assert values(issue(run + ":actions=x, y"), "q-learning") == [Rational("-1.5"), -3]


def test_no_greedy_action_is_asked_where_all_tie(issue, tmp_path):
    (tmp_path / "tie.csv").write_text(EPISODES + "1,A,x,B,0\n1,B,y,,3")
    drawn = issue("q-update:episodes=tie.csv:actions=x, y")
    assert drawn.variant.parts[-1].key.right == ("y",)


def test_a_policy_that_cannot_be_evaluated_by_hand_is_refused_at_once(issue, tmp_path):
    (tmp_path / "ring.csv").write_text(PROCESS + "A,go,B,1,1\nB,go,C,1,2\nC,go,A,1,3")
    with pytest.raises(KiaiError, match="solved together; take another policy"):
        issue("policy-iteration:process=ring.csv:policy=A=go")


def test_the_same_draw_on_own_data_is_worked_out_once(issue):
    first = issue(written := "value-iteration:process=car.csv:gamma=0.5:sweeps=2")
    assert catalogue.drawer(catalogue.item(written))("another sheet").variant is first.variant


def test_a_state_with_one_action_has_no_choice(issue):
    assert len(issue("bellman:process=dice.csv:state=B_2").variant.parts) == 2


def test_a_number_as_a_name_stands_apart_from_its_probability(issue):
    assert "2: 1/3 (0), 3: 2/3 (0)" in printed(issue("value-iteration:process=cards.csv"), "en")


@pytest.mark.parametrize("written", ["bellman:gamma=0:noise=0.2", "q-update:gamma=0.9:alpha=0"])
def test_a_rate_of_0_is_refused_after_few_draws(issue, written):
    with pytest.raises(NoVariant, match=r"in 200 draws.*change or leave out (gamma|alpha)$"):
        issue(written)


def test_the_reward_of_a_move_may_be_written_in_full_where_that_has_one_meaning(issue):
    world = "update-formulas:grid=aima.txt:cell=3,3:conventions="
    td = "(1-alpha)V(s) + alpha[R(s,a,s') + gamma V(s')]"
    for conventions, reading in ("cs188", Verdict.CORRECT), ("sutton", Verdict.UNREADABLE):
        variant = issue(world + conventions).variant
        bellman = variant.parts[0].key.answer().replace("R", "R(s, a, s′)")
        assert [x.verdict for x in mark(variant, [bellman, td, ""])[:2]] == [reading, Verdict.CORRECT]


def test_a_policy_may_be_typed_in_points_of_the_compass(issue):
    variant = issue("optimal-policy:grid=aima.txt").variant
    *others, policy = (part.key.answer() for part in variant.parts)
    typed = policy.translate(str.maketrans("↑→↓←", "NESW"))
    assert typed != policy
    assert mark(variant, [*others, typed])[-1].verdict is Verdict.CORRECT


def test_a_long_question_takes_the_conventions_and_a_process(tmp_path):
    (tmp_path / "car.csv").write_text(FILES["car.csv"])
    parts = '[[exercise.part]]\nid = "value-iteration"\n[[exercise.part]]\nid = "policy-iteration"\n'
    (tmp_path / "spec.toml").write_text(f'conventions = "cs188"\n[[exercise]]\nprocess = "car.csv"\n{parts}')
    (item,) = read_spec(tmp_path / "spec.toml").paper.items
    drawn = catalogue.drawer(item)("long")
    assert {member.params.model.conventions.id for member in drawn.members.values()} == {"cs188"}


def test_sweeps_with_rewards_on_transitions_draw_no_small_reward():
    pinned = {"conventions": CS188, "world": "grid"}
    rewards = {draw(exercises.load("value-iteration"), seed, pinned).params.model.reward for seed in range(8)}
    assert rewards == {Rational("-0.2"), Rational("-0.3")}


def test_usable_episodes_take_few_draws():
    refused = [draw(exercises.load("model-estimation"), seed).refused.total() for seed in range(100)]
    assert sum(refused) < 100 * 8
