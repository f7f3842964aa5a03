"""`kiai solve mdp` and `kiai solve episodes`: against other methods, and on files as people write them."""

import json
import random
from itertools import pairwise

import numpy as np
import pytest
from click.testing import CliRunner
from mdptoolbox import mdp

from kiai.cli import kiai

PROCESS, EPISODES = "state,action,next,probability,reward\n", "episode,state,action,next,reward\n"
RACECAR = PROCESS + "cool,slow,cool,1,1\ncool,fast,cool,0.5,2\ncool,fast,warm,0.5,2\nwarm,fast,off,1,-10\n"


@pytest.fixture
def run(tmp_path):
    def invoke(kind, content, *options):
        (tmp_path / "t.csv").write_text(content)
        result = CliRunner().invoke(kiai, ["solve", kind, str(tmp_path / "t.csv"), *map(str, options)])
        return json.loads(result.stdout) if "--json" in options and not result.exit_code else result

    return invoke


def random_process(rng, states, actions):
    """As a table, and as the arrays P and R that pymdptoolbox takes."""
    chances, rewards, table = (
        np.zeros((actions, states, states)),
        np.zeros((actions, states, states)),
        PROCESS,
    )
    for state in range(states):
        for action in range(actions):
            low, high = sorted(rng.sample(range(1, 100), 2))
            for after, share in zip(rng.sample(range(states), 3), (low, high - low, 100 - high), strict=True):
                chances[action, state, after], rewards[action, state, after] = share / 100, rng.randint(-9, 9)
                table += f"s{state},a{action},s{after},{share / 100},{rewards[action, state, after]}\n"
    return table, chances, rewards


@pytest.mark.parametrize(("seed", "states"), [*enumerate([3, 4, 6, 9, 15, 30, 100])])
def test_it_agrees_with_pymdptoolbox(run, seed, states):
    rng = random.Random(seed)
    table, chances, rewards = random_process(rng, states, actions=4)
    gamma, names = rng.choice([0.5, 0.9, 0.99]), [f"s{n}" for n in range(states)]
    ours, theirs = run("mdp", table, "--gamma", gamma, "--json"), mdp.PolicyIteration(chances, rewards, gamma)
    theirs.run()
    assert [ours["utilities"][x] for x in names] == pytest.approx(theirs.V)
    assert all(f"a{action}" in ours["policy"][x] for x, action in zip(names, theirs.policy, strict=True))

    ours, theirs = (
        run("mdp", table, "--gamma", gamma, "--sweeps", 3, "--json"),
        mdp.FiniteHorizon(chances, rewards, gamma, 3),
    )
    theirs.run()
    assert [ours["utilities"][x] for x in names] == pytest.approx(theirs.V[:, 0])

    uniform = run("mdp", table, "--gamma", gamma, "--policy", "uniform", "--json")["utilities"]
    solved = np.linalg.solve(np.eye(states) - gamma * chances.mean(0), (chances * rewards).sum(2).mean(0))
    assert [uniform[x] for x in names] == pytest.approx(solved)


@pytest.mark.parametrize("seed", range(4))
def test_batch_td_is_where_repeated_updates_end_up(run, seed):
    rng, steps = random.Random(seed), []
    for episode in range(5):
        states = [*rng.choices("ABC", k=rng.randint(1, 4)), "end"]
        steps += [(episode, s, rng.choice("xy"), after, rng.randint(-5, 5)) for s, after in pairwise(states)]
    values = dict.fromkeys((step[1] for step in steps), 0.0)
    for _ in range(1500):
        errors = [(s, reward + 0.9 * values.get(after, 0) - values[s]) for _, s, _, after, reward in steps]
        for state, error in errors:
            values[state] += 0.05 * error
    table = EPISODES + "".join(",".join(map(str, step)) + "\n" for step in steps)
    assert run("episodes", table, "--gamma", 0.9, "--json")["batch_td"] == pytest.approx(values, abs=1e-6)


def test_one_pass_of_each_method(run):
    table = EPISODES + "1,A,x,B,2\n1,B,y,,4\n2,A,x,B,0\n2,B,z,A,-2\n2,A,x,,6\n"
    solved = run("episodes", table, "--gamma", 0.5, "--alpha", 0.5, "--json")
    assert solved["direct"] == pytest.approx({"A": (4 + 0.5 + 6) / 3, "B": 2.5})
    assert solved["first_visit"] == {"A": 2.25, "B": 2.5}
    assert solved["td"] == {"A": 3.5, "B": 0.25}
    assert solved["q_learning"] == {"A": {"x": 3.5}, "B": {"y": 2, "z": -0.75}}
    assert solved["sarsa"] == {"A": {"x": 3.25}, "B": {"y": 2, "z": -0.875}}


def test_loose_samples_in_which_not_every_action_is_tried(run):
    """No terminal is ever reached, so batch TD has no limit. C has only its exit."""
    table = "s,a,s',r\nA,go,B,-2\nB,go,A,-4\nC,exit,,-6\nD,stop,C,0\n"
    solved = run("episodes", table, "--alpha", 0.5, "--actions", "go, stop", "--json")
    assert solved["batch_td"] is None
    assert solved["q_learning"] == {
        "A": {"go": -1, "stop": 0},
        "B": {"go": -2, "stop": 0},
        "C": {"exit": -3},
        "D": {"go": 0, "stop": -1.5},
    }
    assert "Batch TD has no finite values" in run("episodes", table, "--alpha", 0.5).stdout
    assert "no step takes run" in run("episodes", table, "--alpha", 0.5, "--actions", "run").stderr


def test_a_policy_from_a_file(run, tmp_path):
    policy = tmp_path / "policy.csv"
    policy.write_text("state,action,probability\ncool,slow,1/2\ncool,fast,1/2\nwarm,fast,\n")
    assert run("mdp", RACECAR, "--policy", policy, "--json")["utilities"] == {
        "cool": -4,
        "warm": -10,
        "off": 0,
    }
    for rows, problem in {
        "cool,slow\nhot,fast": 'line 3: "hot" is not a state',
        "cool,slow\nwarm,slow": 'line 3: "slow" is not an action in warm',
        "cool,slow\ncool,fast": "line 3: cool has several rows",
        "cool,slow": "no row for warm",
    }.items():
        policy.write_text("state,action\n" + rows)
        assert problem in run("mdp", RACECAR, "--policy", policy).stderr


@pytest.mark.parametrize(
    "content",
    [
        "Racecar\n\nToestand;Actie;Kans;Beloning;Naar\ncool;slow;1;+1;cool\nCool;fast;0,5;2;cool\n"
        "cool;fast;50%;2;warm\nwarm;fast;1;−10;off\n",
        RACECAR.replace("state,action,next,probability,reward", "s,a,s',p,r") + "off,,,,\n",
        RACECAR.replace("warm,0.5", "warm,0.5000000000000001") + "warm,fast,cool,0,3\n",
    ],
)
def test_other_ways_to_write_one_process(run, content):
    expected = run("mdp", RACECAR, "--gamma", 0.5, "--json")["utilities"]
    assert run("mdp", content, "--gamma", 0.5, "--json")["utilities"] == expected


def test_rounded_thirds_are_thirds(run):
    solved = run("mdp", PROCESS + "A,go,x,0.3333,3\nA,go,y,0.3333,6\nA,go,z,0.3333,9\n", "--json")
    assert solved["utilities"]["A"] == 6
    assert "taken as 1/3" in solved["notes"][-1]


@pytest.mark.parametrize(
    ("kind", "content", "problem"),
    [
        (
            "mdp",
            RACECAR.replace("warm,0.5", "warm,0.4"),
            "line 3: the probabilities of fast in cool add up to 0.9",
        ),
        ("mdp", RACECAR.replace("warm,0.5", "wram,0.5"), 'line 4: "wram" is not a state that has rows'),
        ("mdp", RACECAR.replace("off,1", "off,1.5"), "line 5: the probability 1.5 is not between"),
        ("mdp", RACECAR.replace("-10", "ten"), 'line 5: the reward "ten" is not a number'),
        ("mdp", RACECAR.replace("-10", '"1,000"'), "line 5: the reward 1,000 may have decimals or thousands"),
        ("mdp", RACECAR.replace("-10", "1e99"), "line 5: the reward"),
        ("mdp", RACECAR.replace("warm,fast", "warm,"), "line 5: the cell under action is empty"),
        ("mdp", RACECAR.replace("next", "then"), "line 1: there is no column next"),
        ("mdp", RACECAR, "line 2: the utilities are unbounded"),
        ("mdp", PROCESS + "A,go,end,1,1\nB,go,B,1,-1\n", "line 3: no terminal can be reached from B"),
        ("mdp", PROCESS, "no rows"),
        ("mdp", "", "empty"),
        pytest.param("mdp", PROCESS + "a,b,c,1,0\n" * 50_001, "limit of 50,000 rows", id="rows"),
        pytest.param(
            "mdp", PROCESS + "".join(f"s{n},go,s{n + 1},1,0\n" for n in range(401)), "--sweeps", id="states"
        ),
        pytest.param(
            "mdp", PROCESS + "".join(f"A,a{n},B,1,0\n" for n in range(201)), "line 202", id="actions"
        ),
        ("mdp", RACECAR.replace("-10", "1/10001"), "line 5: the reward"),
        ("episodes", EPISODES + "1,A,,B,0\n1,C,,end,1\n", "line 3: the episode jumps"),
        ("episodes", EPISODES + "1,A,,,0\n1,C,,end,1\n", "line 2: the cell under next is empty"),
        (
            "episodes",
            EPISODES + "1,A,,B,1\n1,B,,A,1\n",
            "line 2: from A this policy never reaches a terminal",
        ),
    ],
)
def test_bad_input_gets_a_message_with_its_row(run, kind, content, problem):
    result = run(kind, content)
    assert result.exit_code
    assert problem in result.stderr


@pytest.mark.parametrize("language", ["en", "nl"])
@pytest.mark.parametrize(
    "options", [[], ["--sweeps", 4], ["--policy", "uniform"], ["--policy", "uniform", "--sweeps", 2]]
)
def test_the_solution_follows_the_conventions(run, language, options):
    for conventions, symbol in {"lecture": "U", "cs188": "V", "sutton": "V"}.items():
        for kind, content in {"mdp": RACECAR, "grid": ". (-2) 1\n. . -1"}.items():
            result = run(
                kind, content, "--gamma", 0.5, "--conventions", conventions, "--lang", language, *options
            )
            assert result.exit_code == 0, result.output
            assert f"{symbol}(s" in result.stdout or f"{symbol}₀(s)" in result.stdout
            assert {"U": "V(", "V": "U("}[symbol] not in result.stdout


def test_the_policy_that_is_evaluated_is_shown(solve, tmp_path):
    process = "state,action,next,probability,reward\nin,stay,in,1,1\nin,quit,out,1,3\n"
    (tmp_path / "policy.csv").write_text("state,action,probability\nin,stay,1/4\nin,quit,3/4\n")
    assert "in stay 0.25 in quit 0.75" in solve("mdp", process, "--policy", "policy.csv")
    assert "even vaak" in solve("mdp", process, "--policy", "uniform", "--sweeps", "2", "--lang", "nl")
