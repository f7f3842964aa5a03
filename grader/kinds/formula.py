"""A logical formula, marked by what it means over the attributes' values and never by how it is written."""

from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from grader.marks import Fit, Reading, Verdict, partly
from grader.names import Names
from grader.notes import Note
from grader.reading.formulas import read_formula
from grader.reading.table_words import names_a_test
from kiai_engine.exact import HALF, ZERO, Rational
from kiai_engine.keys import Key
from kiai_engine.keys.choice import ChoiceKey
from kiai_engine.keys.formula import FormulaKey, Revision
from kiai_engine.keys.numbers import CountKey
from kiai_engine.learning import formula as logic
from kiai_engine.learning.current_best import Change, change, misclassified, needed_change, outcome
from kiai_engine.learning.formula import And, Formula, Not, Or
from kiai_engine.learning.table import Example, Table


def read(text: str, key: FormulaKey, names: Names) -> Reading:
    earlier = (key.revision.earlier or (key.revision.old,)) if key.revision else ()
    formula = read_formula(text, key.table, names, earlier)
    return Reading(formula, logic.text(formula, key.table.domains, names.shown))


def refer(key: FormulaKey, answered: Iterable[tuple[Key, Reading | None]]) -> FormulaKey:
    """A revision of the student's own hypothesis may name the printed one, and their revisions of it."""
    if not key.revision or key.revision.old:
        return key
    earlier: list[Formula | None] = []
    for other, reading in answered:
        if isinstance(other, FormulaKey) and other.revision:
            earlier = [other.revision.old] if other.revision.old else earlier
            earlier.append(reading.value if reading else None)
    return replace(key, revision=replace(key.revision, earlier=tuple(earlier)))


def rivals(text: str, reading: Reading, key: FormulaKey, names: Names) -> bool:
    return names_a_test(text, key.table, names)


def check(reading: Reading, key: FormulaKey, names: Names) -> Fit:
    formula: Formula = reading.value
    if key.revision:
        return _check_revision(formula, key, key.revision, names)
    example = logic.counterexample(formula, key.formula, key.table.inputs)
    if example is None:
        return Fit(Verdict.CORRECT)
    code = "formula-too-wide" if logic.holds(formula, example) else "formula-too-narrow"
    return partly(_share(formula, key), _note(code, example, key.table, names))


def imply(reading: Reading, key: FormulaKey, later: Key, facts: Mapping[str, str]) -> Key | None:
    """How many examples the formula covers, what the example in `facts` is for it, or how to revise it."""
    own: Formula = reading.value
    if any(logic.witness(x, key.table.inputs) is None for x in (own, Not(own))):
        return None  # what is always or never true takes no work
    match later:
        case CountKey():
            return replace(later, value=Rational(logic.coverage(own, key.table.inputs)))
        case ChoiceKey():
            return replace(later, right=(outcome(own, key.table, facts).words,))
        case FormulaKey():
            return replace(later, revision=Revision(old=own, change=needed_change(own, later.table)))
    return None


def _share(formula: Formula, key: FormulaKey) -> Rational:
    """The share of the key's alternatives that it covers, less twice its share of all other examples."""
    domains = key.table.inputs
    terms = key.formula.operands if isinstance(key.formula, Or) else (key.formula,)
    covered = Rational(sum(logic.implies(term, formula, domains) for term in terms), len(terms) or 1)
    rest = Not(key.formula)
    let_in = Rational(logic.coverage(And((formula, rest)), domains), logic.coverage(rest, domains) or 1)
    return covered - 2 * let_in


def _check_revision(formula: Formula, key: FormulaKey, revision: Revision, names: Names) -> Fit:
    """Fitting the examples is half of the work, and making the right kind of change is the other half."""
    table, old = key.table, revision.old
    if wrong := misclassified(formula, table):
        unmended = [row for row in wrong if row in revision.mended]
        row = (unmended or wrong)[0]
        facts = {"row": str(row + 1), "outcome": outcome(formula, table, table.rows[row]).words}
        return partly(ZERO if unmended else HALF * _skill(wrong, table), Note("formula-misclassifies", facts))
    if old is None:
        is_ours = logic.equivalent(formula, key.formula, table.inputs)
        return Fit(Verdict.CORRECT) if is_ours else partly(HALF, Note("formula-not-from-own"))
    if change(old, formula, table.inputs) == revision.change:
        return Fit(Verdict.CORRECT)
    narrows = revision.change == Change.SPECIALISATION
    stray = logic.witness(And((formula, Not(old)) if narrows else (old, Not(formula))), table.inputs)
    return partly(HALF, _note("formula-gains" if narrows else "formula-loses", stray or {}, table, names))


def _skill(wrong: list[int], table: Table) -> Rational:
    """1 less the share of each class that it gets wrong, so that always saying the same earns nothing."""
    labels = [row[table.target] for row in table.rows]
    return 1 - sum((Rational(1, labels.count(labels[row])) for row in wrong), ZERO)


def _note(code: str, example: Example, table: Table, names: Names) -> Note:
    return Note(code, {"example": names.described(example.items()), "target": names.shown(table.target)})
