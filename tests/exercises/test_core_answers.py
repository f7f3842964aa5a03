"""The derivations of the five core exercises, against calculations that share no code with them."""

import math
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

import exercises
from exercises.working.query import work_out_query
from exercises.working.stepwise import middle_node
from kiai_engine.bayes.network import BOOLEAN, Network, boolean
from kiai_engine.exercise import draw
from kiai_engine.mdp import updates
from kiai_engine.work import Work

SEEDS = range(25)


def drawn(exercise_id, seed):
    result = draw(exercises.load(exercise_id), seed)
    parts = {}
    for part in result.variant.parts:
        parts.setdefault(part.name, []).append(part.key)
    return result.params, parts


def entropy(labels):
    return -sum(labels.count(x) / len(labels) * math.log2(labels.count(x) / len(labels)) for x in set(labels))


def by_brute_force(network, name, state, given):
    worlds = [dict(zip(network, states, strict=True)) for states in product(BOOLEAN, repeat=len(network))]
    weights = [
        (x, math.prod(y.chance(x) for y in network.values())) for x in worlds if given.items() <= x.items()
    ]
    return sum(weight for world, weight in weights if world[name] == state) / sum(
        weight for _, weight in weights
    )


@pytest.mark.parametrize("seed", SEEDS)
def test_gain(seed):
    p, parts = drawn("gain", seed)
    rows = [row for row in p.table.rows if not p.branch or row[p.branch[0]] == p.branch[1]]
    gains = {}
    for name in p.compared:
        groups = [
            [row[p.table.target] for row in rows if row[name] == x] for x in {row[name] for row in rows}
        ]
        left = sum(len(group) / len(rows) * entropy(group) for group in groups)
        gains[name] = entropy([row[p.table.target] for row in rows]) - left
    assert [float(key.value) for key in parts["gain"]] == pytest.approx(list(gains.values()))
    assert set(parts["best"][0].right) == {x for x in gains if gains[x] > max(gains.values()) - 1e-9}


@pytest.mark.parametrize("seed", SEEDS)
def test_inference(seed):
    p, parts = drawn("inference", seed)
    (key,) = parts.get("through") or parts["normalised"]
    assert key.value == by_brute_force(p.network, p.node, "true", p.given)
    assert ("through" in parts) == (p.stepwise and middle_node(p.network.graph, p.node, p.given) is not None)


@st.composite
def queries(draw_one):
    names = "ABCDEG"[: draw_one(st.integers(2, 6))]
    chances = st.fractions(Fraction(1, 20), Fraction(19, 20), max_denominator=20)
    variables = []
    for place, name in enumerate(names):
        parents = draw_one(st.lists(st.sampled_from(names[:place]), max_size=2, unique=True)) if place else []
        variables.append(boolean(name, parents, [draw_one(chances) for _ in range(2 ** len(parents))]))
    node, *seen = draw_one(st.lists(st.sampled_from(names), min_size=2, max_size=4, unique=True))
    states = st.sampled_from(BOOLEAN)
    return Network(variables), node, draw_one(states), {name: draw_one(states) for name in seen}


@given(queries(), st.booleans())
def test_the_working_of_any_query_on_any_network(query, stepwise):
    work = Work()
    assert work.value(work_out_query(work, *query, stepwise=stepwise)) == by_brute_force(*query)


@pytest.mark.parametrize("seed", SEEDS)
def test_noisy_or(seed):
    p, parts = drawn("noisy-or", seed)

    def chance(row):
        strengths = [*(p.strengths[cause] for cause in row), p.leak]
        acting = (acts for acts in product((True, False), repeat=len(strengths)) if any(acts))
        return sum(
            math.prod(x if act else 1 - x for x, act in zip(strengths, acts, strict=True)) for acts in acting
        )

    if p.form == "check":
        assert [key.value for key in parts["absent"]] == [1 - chance(row) for row in p.asked]
        assert p.shown.keys().isdisjoint(p.asked)
        assert parts["is-noisy-or"][0].right == (
            "yes" if all(chance(x) == p.shown[x] for x in p.shown) else "no",
        )
    else:
        assert [key.value for key in parts["present"]] == [chance(row) for row in p.asked[1:]]
    if p.form == "recover":
        assert parts["recover"][0].value == p.strengths[p.asked[0][-1]]
        assert p.asked[0][-1:] not in p.shown


@pytest.mark.parametrize("seed", SEEDS)
def test_bellman(seed):
    p, parts = drawn("bellman", seed)
    model = p.grid.process(p.reward, p.gamma), p.utilities, p.cell
    assert parts["utility"][0].value == updates.bellman_update(*model)
    assert parts["q"][0].value == updates.q_value(*model, p.action)
    assert list(parts["action"][0].right) == updates.best_actions(*model)


@pytest.mark.parametrize("seed", SEEDS)
def test_q_update(seed):
    p, parts = drawn("q-update", seed)
    q = {cell: dict(row) for cell, row in p.q.items()} | {x: {"": y} for x, y in p.grid.terminals.items()}
    for cell, action, after, key in zip(p.path, p.actions, p.path[1:], parts["update"], strict=False):
        q[cell][action] = (1 - p.alpha) * q[cell][action] + p.alpha * (
            p.reward + p.gamma * max(q[after].values())
        )
        assert key.value == q[cell][action]
    assert parts["utility"][0].value == max(q[p.path[0]].values())
