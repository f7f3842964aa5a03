"""The revision of a hypothesis as a part, with its slips."""

from typing import Any

from kiai_engine.keys.formula import FormulaKey, Revision
from kiai_engine.learning.current_best import Change, misclassified, needed_change
from kiai_engine.learning.formula import Formula, Is, Not, all_of, any_of, conjunction, latex, witness
from kiai_engine.learning.table import Table
from kiai_engine.variant import Basis
from kiai_engine.work import Work
from templates.words import labels

REVISE = "revise"


def ask_revision(work: Work, old: Formula, new: Formula, seen: Table, is_given: bool, **options: Any) -> None:
    """`new` is our revision of `old`. Unless `old` is given, the student revises their own last answer."""
    work.use(labels("current-best"))
    mended, change = tuple(misclassified(old, seen)), needed_change(old, seen)
    revision = Revision(mended, old, change) if is_given else Revision(mended)
    work.ask(
        REVISE,
        FormulaKey(seen, new, revision),
        slips=_slips(old, new, seen, change) if is_given else None,
        basis=None if is_given else Basis(REVISE),
        row=mended[0] + 1,
        seen=len(seen.rows),
        narrows=change is Change.SPECIALISATION,
        hypothesis=latex(new, seen.domains),
        **options,
    )


def _slips(old: Formula, new: Formula, seen: Table, change: Change) -> dict[str, FormulaKey]:
    narrows, nothing = change is Change.SPECIALISATION, seen.with_rows(())
    slips = {"hypothesis-unchanged": FormulaKey(nothing, old)}

    latest = seen.with_rows(seen.rows[row] for row in misclassified(old, seen))
    tests = [Is(name, value) for name, values in seen.inputs.items() for value in values]
    for hasty in (all_of(old, test) if narrows else any_of(old, test) for test in tests):
        if not misclassified(hasty, latest) and len(misclassified(hasty, seen)) == 1:
            slips["earlier-forgotten"] = FormulaKey(latest, hasty, Revision((), old, change))
            break

    # Moving one unseen example across the border goes against the change, and spoils no example.
    known = any_of(*(conjunction((name, row[name]) for name in seen.attributes) for row in seen.rows))
    if unseen := witness(all_of(Not(old) if narrows else old, Not(known)), seen.inputs):
        stray = conjunction(unseen.items())
        backwards, afresh = (any_of(x, stray) if narrows else all_of(x, Not(stray)) for x in (old, new))
        opposite = Change.GENERALISATION if narrows else Change.SPECIALISATION
        slips["wrong-direction"] = FormulaKey(nothing, backwards, Revision((), old, opposite))
        slips["started-afresh"] = FormulaKey(seen, afresh, Revision((), old, Change.INCOMPARABLE))
    return slips
