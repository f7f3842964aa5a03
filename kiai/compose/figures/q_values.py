"""Q-values: a row per state, and a column per action."""

from collections.abc import Mapping
from typing import Any

from kiai.compose.voice import Voice
from kiai.render.document import Table
from kiai_engine.exact import Rational
from kiai_engine.mdp.conventions import LECTURE, Conventions
from kiai_engine.rounding import TIGHT, decimals, fixed


def depict(
    voice: Voice, q: Mapping[Any, Mapping[str, Rational]], conventions: Conventions = LECTURE
) -> Table:
    """An action that a state does not have gets a dash. Long numbers are rounded."""
    actions = list(dict.fromkeys(action for row in q.values() for action in row))
    needed = [decimals(value) for row in q.values() for value in row.values()]
    places = max(TIGHT.decimals if x is None else min(x, TIGHT.decimals) for x in needed)
    rows = (
        (
            voice.inline(state),
            *(fixed(row[x], places).replace("-", "−") if x in row else "–" for x in actions),
        )
        for state, row in q.items()
    )
    corner = "$Q(s,a)$" if conventions.state_first else "$Q(a,s)$"
    return Table((corner, *map(voice.inline, actions)), tuple(rows))
