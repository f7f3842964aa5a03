"""The exercises that ask for a formula in symbols."""

import random

import pytest
from msgspec.structs import replace

import exercises
from kiai.data.networks import read_network
from kiai_engine.bayes.inference import query
from kiai_engine.exercise import Drawer, draw, lecture_examples
from kiai_engine.mdp.grid import ACTIONS
from kiai_engine.symbolic.points import evaluated
from kiai_engine.symbolic.terms import Apply
from tests.exercises.answering import verdicts
from tests.fuzz.samples import TOML_NETWORK

EXPRESS, BAYES, ENTROPY, UPDATES = map(
    exercises.load, ("express", "bayes-formulas", "entropy-formulas", "update-formulas")
)


@pytest.mark.parametrize("final_only", [False, True])
def test_each_key_of_express_gives_what_variable_elimination_gives(final_only):
    for seed in range(15):
        drawn = draw(EXPRESS, seed, final_only=final_only)

        def number(chance, network=drawn.params.network):
            return query(network, dict(chance.asked), dict(chance.given))

        for part in drawn.variant.parts:
            assert evaluated(part.key.formula, number) == number(part.key.subject)


def test_the_pieces_of_the_lecture_may_use_earlier_pieces_and_no_later_ones():
    drawn = lecture_examples(EXPRESS)[2]
    through = "P(j|a)P(a|b) + P(j|¬a)P(¬a|b)"
    assert verdicts(drawn, ["P(a|b,e)P(e) + P(a|b,¬e)P(¬e)", through]) == ["correct", "correct"]
    assert verdicts(drawn, ["(P(j|b) - P(j|¬a))/(P(j|a) - P(j|¬a))", ""])[0] == "wrong"


def test_the_whole_formula_can_be_chosen_by_name():
    (part,) = Drawer(EXPRESS, ask=("whole",))(1).variant.parts
    assert part.key.known == ()


def test_an_own_network_with_three_states_and_a_query_without_evidence():
    network = read_network("net.toml", TOML_NETWORK.replace("(0,5]", "mild").encode())
    drawn = draw(EXPRESS, 1, {"network": network, "query": [("Sprinkler", "true")]}, final_only=True)
    written = "P(Sprinkler|S=dry)P(S=dry) + P(Sprinkler|S=mild)P(S=mild) + P(Sprinkler|S=wet)"
    answers = {
        drawn.variant.parts[0].key.answer(): "correct",
        "Σ_s P(Sprinkler | s) P(s)": "correct",
        f"{written}(1 - P(Season=dry) - P(Season=mild))": "correct",
        f"{written}(1 - P(Season=dry))": "wrong",
        "P(Sprinkler | s) P(s)": "unreadable",
    }
    assert {text: verdicts(drawn, [text])[0] for text in answers} == answers


def test_the_slides_rule_of_bayes_with_extra_evidence():
    (drawn,) = lecture_examples(BAYES)
    answers = ["P(A|B,C) = P(B|A,C)P(A|C)/P(B|C)", "Σ_A P(b|A,c)P(A|c)", "α P(a)P(b|a)P(c|a)"]
    assert verdicts(drawn, answers) == ["correct"] * 3
    assert verdicts(drawn, ["P(b|a,c)P(a)/P(b)", "", ""])[0] == "extra-evidence-dropped"


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        (r"-\frac{p}{p+n} \log_2 \frac{p}{p+n} - \frac{n}{p+n} \log_2 \frac{n}{p+n}", "correct"),
        ("H = log2(p+n) - (p log2 p + n log2 n)/(p+n)", "correct"),
        ("H(S) = p/(p+n)*log₂((p+n)/p) + n/(p+n)*²log(1 + p/n)", "correct"),
        ("-(p log(p/(p+n)) + n log(n/(p+n)))/((p+n) log(2))", "correct"),
        ("-p/(p+n) log(p/(p+n)) - n/(p+n) log(n/(p+n))", "unreadable"),
        ("-p log2 p - n log2 n", "counts-for-shares"),
        ("-p/(p+n) log2(p/n) - n/(p+n) log2(n/p)", "wrong"),
    ],
)
def test_the_entropy(text, verdict):
    assert verdicts(draw(ENTROPY, 1), [text, ""])[0] == verdict


def test_the_slides_updates():
    (drawn,) = lecture_examples(UPDATES)
    answers = [
        "U(3,3) = -0.04 + max(0.8U(3,3) + 0.1U(2,3) + 0.1, 0.8 + 0.1U(3,3) + 0.1U(3,2),"
        "0.8U(3,2) + 0.1U(2,3) + 0.1U(4,3), 0.8U(2,3) + 0.1U(s) + 0.1U(3,2))",
        "U(s) <- (1 - alpha)*U(3,3) + alpha*(r + gamma*U(s'))",
        r"Q(a, s) \leftarrow Q(a, s) + \alpha (R(s) + \gamma \max_{a'} Q(a', s') - Q(a, s))",
    ]
    assert verdicts(drawn, answers) == ["correct"] * 3
    slipped = ["", "U(s) + α(R(s) + γU(s'))", "0,8 Q(s,links) + 0,2(R + Q(s',a))"]
    assert verdicts(drawn, slipped, "nl")[1:] == ["old-not-subtracted", "same-action"]


def actions_that_can_be_best(grid, cell):
    """By trying floats. In a dead end or a corridor, an action may never beat all the others."""
    rng, found = random.Random(0), set()
    ways = [[(float(chance), after) for chance, after in grid.outcomes(cell, x)] for x in ACTIONS]
    for _ in range(600):
        utilities = {x: float(grid.terminals.get(x, rng.uniform(-100, 100))) for x in grid.cells}
        scores = [sum(chance * utilities[after] for chance, after in way) for way in ways]
        if sorted(scores)[-1] > sorted(scores)[-2] + 1e-6:
            found.add(scores.index(max(scores)))
    return found


def test_a_bellman_equation_that_lacks_an_action_is_wrong():
    """Beside a terminal too, where an action is best only if the other utilities are extreme."""
    for drawn in [*lecture_examples(UPDATES, True), *(draw(UPDATES, x, final_only=True) for x in range(25))]:
        key, p = drawn.variant.parts[0].key, drawn.params
        reward, (gamma, best) = key.formula.operands[0], key.formula.operands[1].operands
        needed = actions_that_can_be_best(p.grid, p.cell)
        for place in range(4):
            others = Apply("max", best.operands[:place] + best.operands[place + 1 :])
            answer = replace(key, formula=reward + gamma * others).answer()
            assert verdicts(drawn, [answer]) == ["wrong" if place in needed else "correct"]
