"""Published problems on decision processes: through `kiai solve`, and as sheets where that is workable."""

import json
from itertools import pairwise

import pytest
from click.testing import CliRunner

from kiai.cli import kiai
from kiai.spec import catalogue
from kiai.spec.file import read_spec
from kiai_engine.mdp.grid import Grid
from kiai_engine.mdp.iteration import value_iteration

# The test 4-discountgrid of Berkeley CS188's project: github.com/Jack-Kiefer/rl, test_cases/q1
DISCOUNT_GRID = "-10 . 10 . .\n-10 . # . .\n-10 . 1 . .\n-10 . # # .\n-10 . . . ."
# Question 3.1 of the same project, with that repository's choice of the three parameters
CLIFF = ". . . . .\n. # . . .\n. # 1 # 10\n. . . . .\n-10 -10 -10 -10 -10"
# These two are in tests/test_mdp.py of github.com/aimacode/aima-python
FOUR_BY_THREE = ". . . +1\n. # . -1\n. . . ."
CELL_REWARDS = "-1 . . . . (0.5)\n. # # (-0.5) . .\n. # 1 3 # .\n. . . # # .\n(0.5) . . . . -1"
# The CS188 textbook (github.com/BerkeleyAI/textbook): mdp/value-iteration.md, and rl/mfl.md with rl/mbl.md
RACECAR = """state,action,next,probability,reward
cool,slow,cool,1,1
cool,fast,cool,0.5,2
cool,fast,warm,0.5,2
warm,slow,cool,0.5,1
warm,slow,warm,0.5,1
warm,fast,overheated,1,-10
"""
FOUR_EPISODES = "episode,state,action,next,reward\n" + "".join(
    f"{n},{start},{way},C,-1\n{n},C,east,{end},-1\n{n},{end},exit,x,{10 if end == 'D' else -10}\n"
    for n, (start, way, end) in enumerate(
        [*2 * [("B", "east", "D")], ("E", "north", "D"), ("E", "north", "A")], 1
    )
)
# Mitchell, Machine Learning, figure 13.2
ABSORBING_GOAL = ". . 100\n. . ."
# Sutton and Barto, Reinforcement Learning (2nd edition): exercise 4.1, and the first episode of exercise 6.3
CORNERS = "0 . . .\n. . . .\n. . . .\n. . . 0"
RANDOM_WALK = "episode,state,action,next,reward\n1,C,,B,0\n1,B,,A,0\n1,A,,left,0\n"


@pytest.fixture
def solve(tmp_path):
    """The JSON, once the worked solution has been written too."""

    def run(kind, content, options):
        (tmp_path / "data").write_text(content)
        command = ["solve", kind, str(tmp_path / "data"), *options.split()]
        result = CliRunner().invoke(kiai, [*command, "--json", "--out", str(tmp_path / "solution.txt")])
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout)

    return run


@pytest.fixture
def keys(tmp_path):
    """The keys of a sheet from a spec: a number by its label, and any other by the name of its part."""

    def run(exercise, kind, content, conventions="lecture", **options):
        (tmp_path / "data").write_text(content)
        lines = [
            f"{name} = {json.dumps(value)}"
            for name, value in {"id": exercise, kind: "data", **options}.items()
        ]
        (tmp_path / "spec.toml").write_text(
            "\n".join([f'conventions = "{conventions}"', "[[exercise]]", *lines])
        )
        (item,) = read_spec(tmp_path / "spec.toml").paper.items
        variant = catalogue.drawer(item)("published").variant
        numbers = [part.key for part in variant.parts if part.key.kind == "number"]
        plain = str.maketrans("", "", "\\{} ")
        labels = {
            variant.steps[x.step].label.replace("text", "").translate(plain): float(x.value) for x in numbers
        }
        return {part.name: part.key for part in variant.parts} | labels

    return run


def test_the_discount_grid(solve, keys):
    options = "--gamma 0.9 --reward 0 --conventions cs188 --sweeps"
    assert solve("grid", DISCOUNT_GRID, f"{options} 3")["utilities"][0] == [-10, 7.848, 10, 7.848, 5.184]
    # The source has four decimals.
    expected = pytest.approx([-10, 8.4777, 10, 8.6547, 7.5087], abs=5e-5)
    assert solve("grid", DISCOUNT_GRID, f"{options} 100")["utilities"][0] == expected
    for cell, value in {"2,5": 7.848, "4,5": 7.848, "5,5": 5.184}.items():
        pinned = {"gamma": 0.9, "reward": 0, "noise": 0.2, "sweeps": 3, "cell": cell}
        assert keys("value-iteration", "grid", DISCOUNT_GRID, "cs188", **pinned)[f"V_3({cell})"] == value


def best_in(key, *cells):
    best = {decision.state: list(decision.best) for decision in key.decisions}
    return [best[cell] for cell in cells]


def test_the_way_along_the_cliff(solve, keys):
    published = [["right"], ["right"], ["up"]]
    assert (
        solve("grid", CLIFF, "--gamma 0.9 --noise 0 --reward -5 --conventions cs188")["policy"][3][:3]
        == published
    )
    key = keys("optimal-policy", "grid", CLIFF, "cs188", gamma=0.9, noise=0, reward=-5)["policy"]
    assert best_in(key, "(1,2)", "(2,2)", "(3,2)") == published


def stopped_early(solve, grid, reward):
    """aima-python stops value iteration at ε = 0.01, and gives the values from before its last sweep."""
    process = Grid.of(*grid.splitlines()).process(reward, "0.9")
    tables = value_iteration(process, dict.fromkeys(process.states, 0), 80)
    changes = (max(abs(new[cell] - old[cell]) for cell in old) for old, new in pairwise(tables))
    sweeps = next(n for n, change in enumerate(changes) if change <= 0.01 * (1 - 0.9) / 0.9)
    return solve("grid", grid, f"--gamma 0.9 --reward {reward} --all-zero --sweeps {sweeps}")["utilities"]


def test_four_by_three_with_a_discount(solve, keys):
    """The source stops value iteration early, and so is 0.001 below the limit."""
    published = [["up"], ["right"], ["up"], ["left"]]
    early = stopped_early(solve, FOUR_BY_THREE, "-0.04")
    assert (early[2][0], early[0][2]) == pytest.approx((0.2954, 0.7954), abs=5e-5)
    limit = solve("grid", FOUR_BY_THREE, "--gamma 0.9")
    assert limit["utilities"][2][0] == pytest.approx(0.2954, abs=0.01)
    assert limit["policy"][2] == published
    key = keys("optimal-policy", "grid", FOUR_BY_THREE, gamma=0.9, noise=0.2, reward=-0.04)["policy"]
    assert best_in(key, "(1,1)", "(2,1)", "(3,1)", "(4,1)") == published


def test_a_reward_per_cell(solve):
    """The source stops early, 0.01 below the limit. Even that is far too many sweeps to do by hand."""
    assert stopped_early(solve, CELL_REWARDS, "-0.1")[4][0] == pytest.approx(4.3506, abs=5e-5)


def test_the_racecar(solve, keys):
    for sweeps, (cool, warm) in {1: (2, 1), 2: (2.75, 1.75)}.items():
        solved = solve("mdp", RACECAR, f"--gamma 0.5 --sweeps {sweeps}")
        assert solved["utilities"] == {"cool": cool, "warm": warm, "overheated": 0}
    key = keys("value-iteration", "process", RACECAR, "cs188", gamma=0.5, sweeps=2)
    assert [key[x] for x in ("V_1(cool)", "V_1(warm)", "V_2(cool)", "V_2(warm)")] == [2, 1, 2.75, 1.75]


def test_a_reward_for_entering_the_goal(solve, keys):
    solved = solve("grid", ABSORBING_GOAL, "--gamma 0.9 --noise 0 --reward 0 --conventions sutton")
    assert solved["utilities"][1] == [81, 90, 100]
    for cell, value in {"3,1": 100, "2,1": 90}.items():
        pinned = {"gamma": 0.9, "noise": 0, "reward": 0, "sweeps": 2, "cell": cell}
        assert keys("value-iteration", "grid", ABSORBING_GOAL, "sutton", **pinned)[f"V_2({cell})"] == value


def test_the_uniform_policy_between_two_corners(solve, keys):
    """The book's states 7 and 11 are the cells (4,3) and (4,2). It gives the values, and asks for q."""
    solved = solve("grid", CORNERS, "--noise 0 --reward -1 --policy uniform --conventions sutton")
    assert (solved["utilities"][2][3], solved["q"][1][3]["down"]) == (-14, -15)
    pinned = {"gamma": 1, "noise": 0, "reward": -1, "values": "uniform", "cell": "4,3"}
    assert keys("bellman", "grid", CORNERS, "sutton", **pinned)["Q((4,3),down)"] == -15


def test_the_first_episode_of_the_random_walk(solve, keys):
    assert solve("episodes", RANDOM_WALK, "--gamma 1 --alpha 0.1 --initial 0.5")["td"] == {
        "C": 0.5,
        "B": 0.5,
        "A": 0.45,
    }
    assert (
        keys("td-update", "episodes", RANDOM_WALK, "sutton", gamma=1, alpha=0.1, initial=0.5)["V_3(A)"]
        == 0.45
    )


def test_direct_evaluation(solve, keys):
    published = {"A": -10, "B": 8, "C": 4, "D": 10, "E": -2}
    assert solve("episodes", FOUR_EPISODES, "--gamma 1")["direct"] == published
    key = keys("direct-utility", "episodes", FOUR_EPISODES, "cs188", gamma=1)
    assert {state: key[f"V^pi({state})"] for state in published} == published


def test_the_model_from_the_same_episodes(solve, keys):
    model = solve("episodes", FOUR_EPISODES, "--gamma 1")["model"]
    assert {row["next"]: row["probability"] for row in model if row["state"] == "C"} == {"A": 0.25, "D": 0.75}
    key = keys("model-estimation", "episodes", FOUR_EPISODES, "cs188", gamma=1)
    assert (key["hatT(C,east,A)"], key["hatT(C,east,D)"]) == (0.25, 0.75)
