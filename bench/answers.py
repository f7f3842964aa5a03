"""Reading and marking a mix of answers by simulated students, in Python, beside other checkers."""

import random
from collections.abc import Callable, Iterator
from fractions import Fraction
from importlib import import_module
from pathlib import Path

from bench.timing import cpu_of, fresh_seed, report
from grader.ladder import mark
from kiai.audit.students import SimulatedStudent, step_of, wrong_operation
from kiai.spec import catalogue
from kiai_engine.exercise import draw
from kiai_engine.expressions import Expr
from kiai_engine.variant import Variant

SHEETS = 100
# Of the exercises: done right, with a known slip, with some other mistake.
WEIGHTS = (60, 25, 15)
CALCULATIONS = 0.15


def measure(_: Path) -> None:
    work = list(_attempts(random.Random(fresh_seed())))
    numbers = [
        text
        for variant, answers in work
        for part, text in zip(variant.parts, answers, strict=True)
        if text and step_of(part.key) is not None
    ]
    mark(*work[0])
    ours = sum(len(answers) for _, answers in work) / cpu_of(lambda: [mark(*attempt) for attempt in work])
    report("Read, mark and diagnose", f"{ours:,.0f} /s")
    parse_expr, verify = import_module("sympy.parsing.sympy_parser").parse_expr, import_module("math_verify")
    gold = verify.parse("0.541")
    theirs = _rate(lambda text: abs(parse_expr(text) - 0.541) < 0.001, numbers)
    report(
        "  sympy parse_expr, read and compare", f"{theirs:,.0f} /s", ours / theirs, "× as fast", at_least=4
    )
    theirs = _rate(lambda text: verify.verify(gold, verify.parse(text)), numbers[:400])
    report("  math-verify, read and compare", f"{theirs:,.0f} /s", ours / theirs, "× as fast")


def _rate(check: Callable[[str], object], texts: list[str]) -> float:
    check(texts[0])
    return len(texts) / cpu_of(lambda: list(map(check, texts)))


def _attempts(rng: random.Random) -> Iterator[tuple[Variant, list[str]]]:
    for item in catalogue.DEFAULT * SHEETS:
        exercise = catalogue.exercise(item.id)
        variant = draw(exercise, rng.random(), catalogue.pinned(exercise, item.options)).variant
        ways: tuple[dict[int, Expr], ...] = (
            {},
            rng.choice(variant.slips).changes,
            wrong_operation(variant, rng),
        )
        answers = SimulatedStudent(variant, rng, rng.choices(ways, WEIGHTS)[0]).answers()
        yield variant, [_respelled(text, rng) for text in answers]


def _respelled(text: str, rng: random.Random) -> str:
    if not text[-1:].isdigit() or rng.random() > CALCULATIONS:
        return text
    return rng.choice((str(Fraction(text)), f"1 - {float(1 - Fraction(text)):.6f}", f"{float(text):.4e}"))
