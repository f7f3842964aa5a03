"""What the marking of trees and of formulas has in common."""

from collections.abc import Iterable

from grader.marks import Fit, Verdict
from grader.names import Names
from grader.notes import Note
from kiai_engine.exact import Rational


def partly(share: Rational, note: Note) -> Fit:
    return Fit(Verdict.PARTIAL, share, note) if share > 0 else Fit(Verdict.WRONG, note=note)


def described(tests: Iterable[tuple[str, str]], names: Names) -> str:
    """A path or an example, for a note."""
    return ", ".join(f"{names.shown(attribute)} = {names.shown(value)}" for attribute, value in tests)
