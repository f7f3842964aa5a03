"""The key of a policy: an action for every state in which the agent acts."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice

from msgspec import Struct

from kiai_engine.expressions import Expr
from kiai_engine.keys.base import BaseKey, Namer
from kiai_engine.mdp.grid import ARROWS

FREE, WALL = ".", "#"


class Decision(Struct, frozen=True, array_like=True):
    state: str
    """A name, or a cell such as "(3,1)"."""
    best: tuple[str, ...]
    """Every tied winner."""
    scores: tuple[Expr, ...] = ()
    """What each action is worth, in the order of the actions, where earlier answers bear on this state."""


class PolicyKey(BaseKey, frozen=True, tag="policy"):
    wide = True

    actions: tuple[str, ...]
    decisions: tuple[Decision, ...]
    """The decisions to make. A grid has one for each free cell in reading order."""
    layout: tuple[tuple[str, ...], ...] = ()
    """The rows of a grid, top row first. A cell is FREE, WALL or the reward of a terminal."""

    @property
    def states(self) -> list[str]:
        return [decision.state for decision in self.decisions]

    @property
    def row_lengths(self) -> list[int]:
        """The number of free cells in each row that has any."""
        return [row.count(FREE) for row in self.layout if FREE in row]

    def answer(self, name: Namer = str) -> str:
        return self.written({decision.state: decision.best[:1] for decision in self.decisions}, name)

    def written(self, policy: Mapping[str, Sequence[str]], name: Namer) -> str:
        """Any policy over these states, on one line. A state without an action gets a question mark."""
        chosen: Iterable[Sequence[str]] = (policy.get(state, ()) for state in self.states)
        if self.layout:
            arrows = ("".join(ARROWS[action] for action in actions) or "?" for actions in chosen)
            return " / ".join(" ".join(islice(arrows, length)) for length in self.row_lengths)
        words = ("/".join(map(name, actions)) or "?" for actions in chosen)
        return ", ".join(f"{name(state)} = {word}" for state, word in zip(self.states, words, strict=True))
