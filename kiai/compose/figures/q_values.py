"""Q-values: a row per state, and a column per action."""

from collections.abc import Mapping

from exercises.working.updates import State
from kiai.compose.voice import Voice
from kiai.render.document import Table
from kiai_engine.exact import Rational
from kiai_engine.rounding import decimals, fixed


def depict(voice: Voice, q: Mapping[State, Mapping[str, Rational]]) -> Table:
    actions = next(iter(q.values()))
    places = max(decimals(value) or 0 for row in q.values() for value in row.values())
    rows = (
        (voice.inline(state), *(fixed(row[action], places).replace("-", "−") for action in actions))
        for state, row in q.items()
    )
    return Table(("$Q(a,s)$", *map(voice.inline, actions)), tuple(rows))
