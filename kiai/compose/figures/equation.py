"""A formula in symbols as a line of working, which writers break to fit the page."""

from collections.abc import Sequence

from kiai.compose.voice import Voice
from kiai.render.document import Equation
from kiai_engine.symbolic.printing import as_latex
from kiai_engine.symbolic.terms import Term


def depict(
    voice: Voice, subject: Term, formula: Term, first: Sequence[str] = (), relation: str = "="
) -> Equation:
    """`first` holds the LaTeX of any sides that come before the formula."""
    sides = (f"{relation} {voice.math(side)}" for side in (*first, as_latex(formula)))
    return Equation(str(voice.math(as_latex(subject))), tuple(sides))
