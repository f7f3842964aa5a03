"""How a course writes and counts in a decision process."""

from dataclasses import dataclass, replace
from typing import Literal


@dataclass(frozen=True)
class Conventions:
    id: str
    on_transition: bool
    """Whether a reward belongs to a transition, R(s, a, s'), and not to the state that is left, R(s)."""
    terminal: Literal["worth", "exit", "entry"]
    """What the number in a grid's terminal is: its value from the start; the reward for leaving it, so that
    sweeps start from 0 there too; or a reward for entering it, after which it is worth 0."""
    symbol: Literal["U", "V"]
    state_first: bool
    """Whether it is Q(s, a), and not Q(a, s)."""

    @property
    def noun(self) -> str:
        return "utility" if self.symbol == "U" else "value"

    @property
    def nouns(self) -> str:
        return "utilities" if self.symbol == "U" else "values"

    @property
    def for_tables(self) -> "Conventions":
        """The same notation for a process or episodes from a table, which has its rewards on transitions."""
        return replace(self, on_transition=True, terminal="entry")


LECTURE = Conventions("lecture", on_transition=False, terminal="worth", symbol="U", state_first=False)
CS188 = Conventions("cs188", on_transition=True, terminal="exit", symbol="V", state_first=True)
SUTTON = Conventions("sutton", on_transition=True, terminal="entry", symbol="V", state_first=True)

PRESETS = {conventions.id: conventions for conventions in (LECTURE, CS188, SUTTON)}
