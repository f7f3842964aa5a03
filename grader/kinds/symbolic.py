"""A formula in symbols or probabilities, marked by whether it is identical to the key."""

import re
from contextlib import suppress

from grader.marks import Fit, Reading, Verdict, partly
from grader.names import Names
from grader.notes import Note, Unreadable
from grader.reading.node_words import names_a_node
from grader.symbolic.grammar import equations
from grader.symbolic.meaning import meaning
from grader.symbolic.tokens import general_letters
from kiai_engine.bayes.graph import ancestry
from kiai_engine.exact import HALF, Rational
from kiai_engine.keys.symbolic import SymbolicKey
from kiai_engine.rounding import TIGHT, decimal
from kiai_engine.symbolic.identity import are_identical
from kiai_engine.symbolic.points import LOG_ERROR, OPERATORS, Point, evaluated, rows
from kiai_engine.symbolic.printing import as_text
from kiai_engine.symbolic.terms import Apply, Chance, Leaf, Notation, Term, leaves, nodes, unrolled
from templates.vocabulary import pattern

_MATHS = re.compile(
    rf"[-=+*/^|·×−Σ∑αγ\d]|\w ?\((?![^\W\d]{{3}})|(?<![\w'’])[npqruh]\b"
    rf"|{pattern('arithmetic', 'sum')}|log|max|gamma|al(?:ph|f)a",
    re.IGNORECASE,
)
# Such as `Gain() =` and `U'() =`. Another probability than the one that is asked is more than a label.
_LABEL = re.compile(r"(?!pr? ?[(\[])[^\W\d][\w '’]*(?:\(.*\))? ?:?=", re.IGNORECASE)
_EXAMPLES, _EXAMPLE_STEPS = 12, 10
_MANY_STEPS = 1 << 32


def read(text: str, key: SymbolicKey, names: Names) -> Reading:
    meant = meaning(equations(text, key.notation, names), key, general_letters(text))
    _check_base(meant.formula, key.notation)
    shown = [as_text(meant.typed, names.shown)]
    shown += [f"{as_text(x, names.shown)} = {as_text(y, names.shown)}" for x, y in meant.definitions.items()]
    return Reading(meant.formula, "; ".join(shown))


def _check_base(formula: Term, notation: Notation) -> None:
    """A logarithm needs no base where the base makes no difference."""
    if any(isinstance(node, Apply) and node.operator == "log" for node in nodes(formula)):
        point = Point(notation, "base", _MANY_STEPS)
        with suppress(ArithmeticError):
            natural = evaluated(formula, point.of_leaf, {**OPERATORS, "log": OPERATORS["ln"]})
            if abs(natural - point.value(formula)) > LOG_ERROR:
                raise Unreadable("log-base")


def rivals(text: str, reading: Reading, key: SymbolicKey, names: Names) -> bool:
    if _LABEL.fullmatch(text):
        return False
    return bool(_MATHS.search(text)) or names_a_node(text, key.notation.names, names)


def check(reading: Reading, key: SymbolicKey, names: Names) -> Fit:
    formula: Term = reading.value
    try:
        if not are_identical(formula, key.formula, key.notation):
            return Fit(Verdict.WRONG)
        unknown = [leaf for leaf in leaves(formula) if not key.knows(leaf)]
        return _unfinished(formula, unknown, key, names) if unknown else Fit(Verdict.CORRECT)
    except OverflowError:
        raise Unreadable("symbolic-too-large") from None


def _unfinished(formula: Term, unknown: list[Leaf], key: SymbolicKey, names: Names) -> Fit:
    """A true formula earns up to half, by the share of the key's variables that it has brought back to
    known probabilities. One that still holds the question earns nothing."""
    point = Point(key.notation, "unfinished", _MANY_STEPS)
    asked = point.value(key.formula)
    if any(point.of_leaf(leaf) in (asked, 1 - asked) for leaf in unknown):
        return Fit(Verdict.WRONG, note=Note("symbolic-restates"))
    needed = {_variable(leaf) for leaf in leaves(key.formula)}
    done = [x for x in needed if _depends_on(formula, x, key, point)]
    note = Note("symbolic-unfinished", {"terms": ", ".join(as_text(x, names.shown) for x in unknown)})
    return partly(HALF * Rational(len(done), len(needed)), note)


def _variable(leaf: Leaf) -> str:
    return leaf.asked[0][0] if isinstance(leaf, Chance) else leaf.name


def _depends_on(formula: Term, variable: str, key: SymbolicKey, point: Point) -> bool:
    """Whether the known probabilities of a variable do any work in it, so that P(b)/P(b) is no progress."""
    other = Point(key.notation, "other", _MANY_STEPS)

    def of_leaf(leaf: Leaf) -> Rational:
        return (other if key.knows(leaf) and _variable(leaf) == variable else point).of_leaf(leaf)

    with suppress(ZeroDivisionError):
        return evaluated(formula, of_leaf) != point.value(formula)
    return False


def contrast(reading: Reading, key: SymbolicKey, names: Names) -> Note | None:
    """Short numbers for which the formula and the key come out visibly different."""
    formula: Term = reading.value
    used = leaves(formula)
    if not used:
        return Note("symbolic-number")
    has_value = False
    for number in range(_EXAMPLES):
        point = Point(key.notation, f"example/{number}", _EXAMPLE_STEPS)
        with suppress(ArithmeticError):
            own, right = (TIGHT.nearest(point.value(x)) for x in (formula, key.formula))
            has_value = True
            if own != right:
                inputs = _inputs([*leaves(unrolled(key.formula)), *used], key.notation)
                values = (f"{as_text(x, names.shown)} = {decimal(point.of_leaf(x))}" for x in inputs)
                facts = {"values": "; ".join(values), "own": decimal(own), "right": decimal(right)}
                return Note("symbolic-differs", facts)
    return None if has_value else Note("symbolic-no-value")


def _inputs(used: list[Leaf], notation: Notation) -> list[Leaf]:
    """The symbols and table entries that settle the value of all these."""
    chances = [x for x in used if isinstance(x, Chance)]
    given = dict(notation.numbers)
    inputs: list[Leaf] = list(dict.fromkeys(x for x in used if not isinstance(x, Chance) and x not in given))
    named = {(x.asked[0][0], frozenset(x.given)) for x in chances if notation.is_entry(x)}
    derived = [name for x in chances if not notation.is_entry(x) for name, _ in (*x.asked, *x.given)]
    whole = ancestry(notation.parents, derived)
    for name, parents in notation.parents.items():
        for row in rows(notation, name):
            condition = tuple(zip(parents, row, strict=True))
            if name in whole or (name, frozenset(condition)) in named:
                inputs += [Chance(((name, state),), condition) for state in notation.states[name][:-1]]
    return inputs
