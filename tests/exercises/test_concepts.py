"""`learning-concepts` and `bayes-concepts`: each answer worked out again from what the student is shown."""

import re
from collections import Counter, defaultdict
from fractions import Fraction
from functools import cache
from graphlib import CycleError, TopologicalSorter
from itertools import product

import pytest

import exercises
from exercises.bayes import bayes_concepts_situations
from exercises.bayes.bayes_concepts import CAUSES
from exercises.learning import learning_concepts_situations
from grader.ladder import mark
from kiai.compose.sections import of_exercise
from kiai.compose.voice import Voice
from kiai.render.text import line
from kiai_engine.exercise import draw
from kiai_engine.learning.information import gain_of
from kiai_engine.learning.tree import Leaf
from templates import LANGUAGES

IDS = ("learning-concepts", "bayes-concepts")
VARIANTS = 1100


@cache
def drawn(exercise_id):
    return [draw(exercises.load(exercise_id), seed) for seed in range(VARIANTS)]


@cache
def families(exercise_id):
    """Per family, each situation with its scenario."""
    found = defaultdict(list)
    for each in drawn(exercise_id):
        for situation in each.params.situations:
            found[situation.family].append((situation, each.params.scenario))
    return found


def of_two(first, second):
    return {(1, 1): "both", (1, 0): "first", (0, 1): "second", (0, 0): "neither"}[first, second]


def bias(_, examples, hypotheses, **__):
    def fits(formula):
        tests = re.findall(r"\\text\{([^}]*)\} *\{?=\}? *\\text\{([^}]*)\}", formula)
        join = any if r"\vee" in formula else all
        return all(join(row[x] == v for x, v in tests) == examples.is_positive(row) for row in examples.rows)

    assert hypotheses[0][0] != hypotheses[1][0]
    return of_two(*(fits(formula) for formula, _ in hypotheses))


def ockham(options, **_):
    top = max(tree.training for tree in options)
    assert all(not 2 < top - tree.training < 10 for tree in options)
    return min((tree for tree in options if top - tree.training <= 2), key=lambda tree: tree.nodes)


def generalising(options, **_):
    *_, second, best = sorted(options, key=lambda tree: tree.test)
    assert best.test - second.test > 5
    return best


def noise(_, examples, **__):
    groups = defaultdict(list)
    for row in examples.rows:
        groups[tuple(row[name] for name in examples.attributes)].append(row[examples.target])
    errors = sum(min(labels.count("yes"), labels.count("no")) for labels in groups.values())
    return ("none", "one", "two", "three")[errors]


def irrelevant(_, by_real, by_code, **__):
    real, code = (list(zip(*rows, strict=True))[1:] for _, rows in (by_real, by_code))
    assert [sum(x) for x in zip(*real, strict=True)] == [sum(x) for x in zip(*code, strict=True)]
    return "tie" if gain_of(real) == gain_of(code) else "real" if gain_of(real) > gain_of(code) else "code"


def missing(_, tree, example, unknown, **__):
    def reached(node):
        if isinstance(node, Leaf):
            return {node.label}
        taken = [to for v, to in node.branches if node.attribute == unknown or v == example[node.attribute]]
        return set().union(*map(reached, taken))

    return "open" if len(reached(tree)) > 1 else reached(tree).pop()


def has_cycle(graph):
    try:
        TopologicalSorter(graph).prepare()
    except CycleError:
        return True
    return False


def arrows(_, scenario, graph, **__):
    told = {(scenario.names[a], scenario.names[b]) for b, parents in scenario.graph.items() for a in parents}
    shown = {(a, b) for b, parents in graph.items() for a in parents}
    assert not has_cycle(graph)
    if told - shown and shown - told:
        assert [arrow[::-1] for arrow in told - shown] == list(shown - told)
    repairs = {(0, 0): "none", (1, 0): "add", (0, 1): "remove", (1, 1): "turn"}
    return repairs[len(told - shown), len(shown - told)]


def network(_, arrows, tables, entries, **__):
    graph = {node: sorted(a for a, b in arrows if b == node) for node in "UVWXY"}
    conditioned = {node: parents for node, *parents in (re.findall("[U-Y]", x) for x in tables)}
    (first, one), (second, other) = entries
    same_row = first.partition(r"\mid")[2] == second.partition(r"\mid")[2]
    faults = {"cycle": has_cycle(graph), "table": conditioned != graph, "sum": same_row and one + other != 1}
    [fault] = [name for name, found in faults.items() if found] or ["none"]
    return fault


def hardness(_, graphs, **__):
    def is_tree(graph):
        pieces = {node: {node} for node in graph}
        for child, parents in graph.items():
            for parent in parents:
                if pieces[parent] is pieces[child]:
                    return False
                joined = pieces[parent] | pieces[child]
                pieces |= dict.fromkeys(joined, joined)
        return True

    return of_two(is_tree(graphs["X"]), is_tree(graphs["Y"]))


def method(_, merged, fixed, memory, time, **__):
    """It makes no difference whether a student counts twice as many numbers or cases, or half as many."""
    [answer] = {
        (2**merged * factor <= memory, 2**fixed * factor <= 10**time) for factor in (Fraction(1, 2), 1, 2)
    }
    return {(1, 0): "clustering", (0, 1): "conditioning", (0, 0): "sampling"}[answer]


def table(_, chances, **__):
    both, first, second, neither = chances
    assert neither == 0
    if set(chances) <= {0, 1}:
        return "deterministic"
    return "noisy-or" if both == first + second - first * second else "neither"


def stability(options, cause, more, **_):
    def probability(label, prior):
        joint = {"cause": prior * Fraction(4, 5), "other": (1 - prior) * Fraction(1, 10)}
        case, weight = ("other", 1 - prior) if r"\neg" in label else ("cause", prior)
        is_diagnostic = f"{{{cause}}}" in label.partition(r"\mid")[0]
        return joint[case] / (sum(joint.values()) if is_diagnostic else weight)

    def change(label):
        before, after = (probability(label, Fraction(x, 10)) for x in (3, 6 if more else 1))
        return "stays" if before == after else "rises" if after > before else "falls"

    [right] = [option for option in options if all(change(label) == how for label, how in option)]
    return right


def deterministic(_, parents, needed, known_true, known_false, **__):
    hidden = parents - known_true - known_false
    assert hidden > 0
    values = {known_true + sum(rest) >= needed for rest in product((0, 1), repeat=hidden)}
    return "between" if len(values) > 1 else "one" if values.pop() else "zero"


ORACLES = {
    "learning-concepts": (bias, ockham, generalising, noise, irrelevant, missing),
    "bayes-concepts": (arrows, network, hardness, method, table, stability, deterministic),
}
"""In the other families, the answer picks the story."""


@pytest.mark.parametrize(("exercise_id", "oracle"), [(x, oracle) for x in IDS for oracle in ORACLES[x]])
def test_the_key_is_the_one_right_answer(exercise_id, oracle):
    for situation, scenario in families(exercise_id)[oracle.__name__]:
        options = list(situation.options.values())
        assert oracle(options, scenario=scenario, **situation.facts) == situation.options[situation.right]


@pytest.mark.parametrize("exercise_id", IDS)
def test_every_wrong_letter_is_a_named_slip(exercise_id):
    for each in drawn(exercise_id)[:40]:
        situations = each.params.situations
        for letter in "abc":
            for situation, result in zip(situations, mark(each.variant, [letter] * 4), strict=True):
                is_right = letter.upper() == situation.right
                assert (result.credit(), result.slip) == (is_right, situation.slips.get(letter.upper()))
                assert is_right or result.slip


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("exercise_id", IDS)
def test_no_length_or_word_points_to_the_answer(exercise_id, language):
    """A student who reads only the options takes the longest, the shortest, or one with a certain word."""
    for family, found in families(exercise_id).items():
        leads = Counter()
        for situation, scenario in found[:400]:
            voice = Voice(
                language,
                of_exercise(language, exercise_id),
                scenario.words.translated("nl") if language == "nl" else {},
            )
            texts = {
                letter: line(voice.say("situations-sentence", situation=situation, letter=letter))
                for letter in situation.options
            }
            assert len(set(texts.values())) == len(texts)
            lengths = [len(text) for text in texts.values()]
            taken = defaultdict(list)
            for letter, text in texts.items():
                cues = {("longest", len(text) == max(lengths)), ("shortest", len(text) == min(lengths))}
                for cue in (*cues, *set(text.split())):
                    taken[cue].append(letter)
            for cue, letters in taken.items():
                leads[cue] += (situation.right in letters) / len(letters) - 1 / len(texts)
        # Three standard errors.
        assert max(leads.values()) / 400 < 0.07, (family, leads.most_common(1))


@pytest.mark.parametrize("exercise_id", IDS)
def test_variants_differ_in_more_than_the_order_of_their_options(exercise_id):
    contents = {repr([x.facts for x in each.params.situations]) for each in drawn(exercise_id)}
    assert len(contents) >= 0.99 * VARIANTS


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_story_that_can_be_drawn_is_written(language):
    kinds = ("supervised", "reinforcement", "unsupervised")
    stories = {
        f"story {setting} {kind}" for setting in learning_concepts_situations.SETTINGS for kind in kinds
    }
    assert stories <= of_exercise(language, "learning-concepts").keys()
    stories = {f"blocker {x.id}" for x in CAUSES} | {f"rule {x}" for x in bayes_concepts_situations.RULES}
    assert stories <= of_exercise(language, "bayes-concepts").keys()
