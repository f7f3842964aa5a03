"""The lectures' own numbers, marked as a student's answers."""

from fractions import Fraction

import pytest

import exercises
from grader.ladder import mark
from kiai_engine.exercise import lecture_examples


def example(exercise_id, name, final_only=False):
    return next(
        x.variant for x in lecture_examples(exercises.load(exercise_id), final_only) if x.lecture == name
    )


def place_of(variant, label):
    labels = [
        variant.steps[part.key.step].label if hasattr(part.key, "step") else "" for part in variant.parts
    ]
    return labels.index(label)


def marked(variant, label, typed):
    place = place_of(variant, label)
    return mark(variant, [typed if index == place else "" for index in range(len(variant.parts))])[place]


def gain(name):
    return rf"\mathrm{{Gain}}(\text{{{name}}})"


PRINTED = [
    ("gain", "restaurant", r"H_{\text{before}}", "1", "1"),
    ("gain", "restaurant", r"H_{\text{after}}(\text{Pat})", "0.459", "0.459147917027"),
    ("gain", "restaurant", gain("Pat"), "0.541", "0.540852082973"),
    ("gain", "restaurant", gain("Type"), "0", "0"),
    ("gain", "tennis", gain("Outlook"), "0.246", "0.246749819774"),
    ("gain", "tennis", gain("Temp"), "0.029", "0.029222565659"),
    ("gain", "tennis", gain("Humidity"), "0.151", "0.151835501362"),
    ("gain", "tennis", gain("Wind"), "0.048", "0.0481270304083"),
    ("gain", "sunny", r"H_{\text{before}}", "0.970", "0.970950594455"),
    ("gain", "sunny", r"H_{\text{after}}(\text{Temp})", "0.4", "0.4"),
    ("gain", "sunny", gain("Temp"), "0.570", "0.570950594455"),
    ("gain", "sunny", gain("Humidity"), "0.970", "0.970950594455"),
    ("gain", "sunny", gain("Wind"), "0.019", "0.019973094022"),
    ("inference", "diagnostic", "P(a)", "0.0025", "1258221/500000000"),
    ("inference", "diagnostic", r"P(a \mid b)", "0.94", "47001/50000"),
    ("inference", "diagnostic", r"P(b \mid a)", "0.376", "156670/419407"),
    ("inference", "diagnostic", r"P(b \mid \neg a)", "0.00006", "29990/498741779"),
    ("inference", "diagnostic", "P(j)", "0.052", "521389757/10000000000"),
    ("inference", "diagnostic", r"P(a \mid j)", "0.043", "22647978/521389757"),
    ("inference", "diagnostic", r"P(b \mid j)", "0.016", "8490170/521389757"),
    ("inference", "enumerated", "P(b, j)", "0.00085", "849017/1000000000"),
    ("inference", "enumerated", r"P(\neg b, j)", "0.05129", "512899587/10000000000"),
    ("inference", "enumerated", "P(j)", "0.05214", "521389757/10000000000"),
    ("inference", "enumerated", r"P(b \mid j)", "0.016", "8490170/521389757"),
    ("noisy-or", "fever", r"P(\neg k \mid v, g, \neg m)", "0.12", "3/25"),
    ("noisy-or", "fever", r"P(k \mid v, g, \neg m)", "0.88", "22/25"),
    ("noisy-or", "fever", r"P(k \mid \neg v, g, m)", "0.98", "49/50"),
    ("noisy-or", "fever", r"P(k \mid v, \neg g, m)", "0.94", "47/50"),
    ("noisy-or", "fever", r"P(k \mid v, g, m)", "0.988", "247/250"),
    ("bellman", "four-by-three", "U'(3,3)", "0.918", "4589/5000"),
    ("q-update", "four-by-three", r"Q'(\text{right}, (1,3))", "0.536", "0.536"),
]


@pytest.mark.parametrize(("exercise_id", "name", "label", "printed", "true"), PRINTED)
def test_what_the_slide_prints_earns_full_marks(exercise_id, name, label, printed, true):
    variant = example(exercise_id, name)
    error = abs(variant.parts[place_of(variant, label)].key.value - Fraction(true))
    assert error == 0 if "/" in true else error < Fraction(1, 10**11)
    assert marked(variant, label, printed).credit() == 1


@pytest.mark.parametrize("final_only", [False, True])
@pytest.mark.parametrize(
    ("name", "label", "printed", "true", "verdict"),
    [
        ("causal", r"P(j \mid b)", "0.86", "849017/1000000", "wrong"),
        ("intercausal", r"P(b \mid a, e)", "0.003", "95/29066", "coarse"),
        ("mixed", r"P(a \mid j, \neg e)", "0.03", "11634/344321", "coarse"),
    ],
)
def test_the_slides_error_and_single_figures_earn_nothing(name, label, printed, true, verdict, final_only):
    variant = example("inference", name, final_only)
    assert variant.parts[place_of(variant, label)].key.value == Fraction(true)
    result = marked(variant, label, printed)
    assert (result.verdict, result.credit()) == (verdict, 0)


@pytest.mark.parametrize(
    ("exercise_id", "name", "label", "typed", "slip"),
    [
        ("gain", "tennis", r"H_{\text{before}}", "0.652", "natural-log"),
        ("gain", "tennis", r"H_{\text{before}}", "0.283", "base-ten"),
        ("gain", "tennis", r"H_{\text{before}}", "-0.940", "minus-dropped"),
        ("gain", "tennis", r"H_{\text{before}}", "0.410", "one-term"),
        ("gain", "tennis", r"H_{\text{before}}", "0.459", "gini"),
        ("gain", "tennis", gain("Outlook"), "0.694", "entropy-after"),
        ("gain", "tennis", gain("Outlook"), "0.293", "unweighted-mean"),
        ("gain", "tennis", gain("Outlook"), "-1.002", "unweighted-sum"),
        ("gain", "tennis", gain("Outlook"), "0.306", "one-bit-before"),
        ("gain", "sunny", gain("Temp"), "0.540", "root-entropy"),
        ("gain", "sunny", gain("Temp"), "0.029", "whole-table"),
        ("inference", "enumerated", r"P(b \mid j)", "0.849", "reversed-condition"),
        ("inference", "enumerated", r"P(b \mid j)", "0.000849", "not-normalised"),
        ("inference", "enumerated", r"P(b \mid j)", "0.943", "no-prior"),
        ("noisy-or", "fever", r"P(k \mid v, g, \neg m)", "1.2", "strengths-added"),
        ("noisy-or", "fever", r"P(k \mid v, g, \neg m)", "0.68", "strengths-as-inhibitions"),
        ("noisy-or", "fever", r"P(k \mid v, g, \neg m)", "0.12", "no-complement"),
        ("noisy-or", "fever", r"P(k \mid v, g, \neg m)", "0.988", "absent-cause-included"),
        ("q-update", "four-by-three", r"Q'(\text{right}, (1,3))", "0.428", "action-taken-next"),
    ],
)
def test_a_slip_is_named_also_when_the_steps_before_it_are_blank(exercise_id, name, label, typed, slip):
    assert marked(example(exercise_id, name), label, typed).slip == slip


@pytest.mark.parametrize(
    ("exercise_id", "name", "answer"),
    [
        ("gain", "restaurant", "Pat"),
        ("gain", "tennis", "Outlook"),
        ("gain", "sunny", "Humidity"),
        ("noisy-or", "wet-grass", "yes"),
        ("bellman", "four-by-three", "right"),
        *(("inference", kind, kind) for kind in ("diagnostic", "causal", "intercausal", "mixed")),
    ],
)
def test_the_lectures_choices(exercise_id, name, answer):
    assert [x.key.right for x in example(exercise_id, name).parts if x.key.kind == "choice"] == [(answer,)]
