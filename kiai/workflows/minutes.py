"""How long a question takes a student: an estimate from the catalogue's minutes."""

from kiai.spec import Item, catalogue
from kiai_engine.dependence import steps_of, with_upstream
from kiai_engine.exercise import Drawn

OPEN_MINUTES = 6


def minutes_of(item: Item, drawn: Drawn) -> int:
    """Where only some parts are asked, the exercise counts by the share of its working that they need."""
    whole = catalogue.of_item(item).minutes
    if not drawn.is_selection:
        return whole
    lines = [line for line in drawn.work.lines if line.key or line.step is not None]
    ends = [line.step for line in lines if line.ask and line.step is not None]
    ends += [step for line in lines if line.ask for step in steps_of(line.key)]
    needed = with_upstream(drawn.work.steps, ends)
    share = sum(x.points for x in lines if x.ask or x.step in needed) / sum(x.points for x in lines)
    return max(1, round(float(whole * share)))
