"""The words for true and false."""

from collections.abc import Sequence
from dataclasses import replace

from kiai.data.source import plain
from kiai_engine.learning.table import Table

SPREADSHEET_TRUE = ("true", "waar", "wahr", "vrai", "verdadero", "vero")
SPREADSHEET_FALSE = ("false", "onwaar", "falsch", "faux", "falso")
"""A spreadsheet writes these in its own language, so one file may mix them."""

_TRUTH = dict.fromkeys((*SPREADSHEET_TRUE, "t", "yes", "y", "ja", "j", "1", "+", "present"), True)
_TRUTH |= dict.fromkeys((*SPREADSHEET_FALSE, "f", "no", "n", "nee", "0", "-", "absent"), False)


def true_and_false(states: Sequence[str]) -> dict[bool | None, str]:
    """The state for True and that for False. Empty unless there are just those two."""
    found = {_TRUTH.get(plain(state)): state for state in states} if len(states) == 2 else {}
    return found if found.keys() == {True, False} else {}


def truth_state(typed: str, states: Sequence[str]) -> str | None:
    """The state that means the same as a word such as T or no."""
    return true_and_false(states).get(_TRUTH.get(plain(typed)))


def with_positive_first(table: Table) -> Table:
    """The table with its positive class first, if the classes are like yes and no, or + and -."""
    if not (truth := true_and_false(table.classes)):
        return table
    return replace(table, domains={**table.domains, table.target: (truth[True], truth[False])})
