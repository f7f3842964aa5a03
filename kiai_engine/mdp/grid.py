"""Grid worlds. A cell is (column, row), from (1, 1) at the bottom left."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from kiai_engine.errors import ModelError
from kiai_engine.exact import ZERO, Exact, Rational, probability, rational
from kiai_engine.mdp.conventions import LECTURE, Conventions
from kiai_engine.mdp.process import Outcome, Process

Cell = tuple[int, int]

MOVES: Mapping[str, Cell] = {"up": (0, 1), "right": (1, 0), "down": (0, -1), "left": (-1, 0)}
ACTIONS = tuple(MOVES)
ARROWS = dict(zip(ACTIONS, "↑→↓←", strict=True))

MAX_CELLS = 10_000


@dataclass(frozen=True)
class Grid:
    """A move goes astray with probability `noise`, half of it to each side. A blocked move stays put."""

    columns: int
    rows: int
    walls: frozenset[Cell]
    terminals: Mapping[Cell, Rational]
    """The reward of each terminal cell, which is also its utility."""
    noise: Rational
    rewards: Mapping[Cell, Rational] = field(default_factory=dict)
    """The free cells that have a reward of their own."""

    def __post_init__(self) -> None:
        if self.columns * self.rows > MAX_CELLS:
            raise ModelError(
                f"a {self.columns}x{self.rows} grid is too large: the limit is {MAX_CELLS} cells"
            )
        for cell in (*self.walls, *self.terminals, *self.rewards):
            if not (1 <= cell[0] <= self.columns and 1 <= cell[1] <= self.rows):
                raise ModelError(f"cell {cell} lies outside the {self.columns}x{self.rows} grid")
            if cell in self.walls and cell in self.terminals:
                raise ModelError(f"cell {cell} is both a wall and a terminal")

    @classmethod
    def of(cls, *lines: str, noise: Exact = "0.2") -> "Grid":
        """A grid from a line per row, top row first.

        `.` is a free cell, `#` a wall, a number a terminal, and one in brackets a free cell's own reward.
        """
        rows = [line.split() for line in lines]
        if not rows or any(len(row) != len(rows[0]) for row in rows):
            raise ModelError("a grid needs rows of equal length")
        marks = {(x, len(rows) - y): mark for y, row in enumerate(rows) for x, mark in enumerate(row, 1)}
        walls = frozenset(cell for cell, mark in marks.items() if mark == "#")
        numbers = {x: rational(mark.strip("()+")) for x, mark in marks.items() if mark not in ("#", ".")}
        rewards = {cell: number for cell, number in numbers.items() if marks[cell].startswith("(")}
        terminals = {cell: number for cell, number in numbers.items() if cell not in rewards}
        return cls(len(rows[0]), len(rows), walls, terminals, probability(noise), rewards)

    @property
    def cells(self) -> list[Cell]:
        """Every cell that is not a wall, in reading order."""
        return [cell for cell in _moves(self.columns, self.rows, self.walls) if cell not in self.walls]

    @property
    def free(self) -> list[Cell]:
        """The cells in which the agent acts."""
        return [cell for cell in self.cells if cell not in self.terminals]

    @property
    def goal(self) -> Cell:
        """The terminal with the highest reward."""
        return max(self.terminals, key=self.terminals.__getitem__)

    @property
    def pit(self) -> Cell:
        """The terminal with the lowest reward."""
        return min(self.terminals, key=self.terminals.__getitem__)

    def move(self, cell: Cell, direction: str) -> Cell:
        """Where a step in this direction ends."""
        return _moves(self.columns, self.rows, self.walls)[cell][direction]

    def outcomes(self, cell: Cell, action: str) -> list[tuple[Rational, Cell]]:
        """T(s, a, s') as (probability, s'): straight ahead first, then to each side."""
        return [(chance, self.move(cell, direction)) for chance, direction in self._ways[action]]

    @cached_property
    def _ways(self) -> dict[str, list[tuple[Rational, str]]]:
        """The directions that each action can take, with their probabilities."""
        turns = (1 - self.noise, 0), (self.noise / 2, -1), (self.noise / 2, -3)
        return {
            action: [(chance, ACTIONS[place + turn]) for chance, turn in turns if chance]
            for place, action in enumerate(ACTIONS)
        }

    def distances(self, start: Cell) -> dict[Cell, int]:
        """The least number of steps to each cell that can be reached. No route passes through a terminal."""
        steps, moves = {start: 0}, _moves(self.columns, self.rows, self.walls)
        queue = [start]
        for cell in queue:
            for after in moves[cell].values():
                if after not in steps:
                    steps[after] = steps[cell] + 1
                    if after not in self.terminals:
                        queue.append(after)
        return steps

    def process(
        self, reward: Exact, discount: Exact = 1, conventions: Conventions = LECTURE
    ) -> Process[Cell]:
        """The decision process in which this is the reward of every free cell that has none of its own."""
        step, is_entry = rational(reward), conventions.terminal == "entry"
        rewards = dict.fromkeys(self.cells, step) | dict(self.rewards) | dict(self.terminals)
        moves = _moves(self.columns, self.rows, self.walls)

        def outcomes(cell: Cell, action: str) -> list[Outcome[Cell]]:
            if not conventions.on_transition:
                return [Outcome(chance, moves[cell][way]) for chance, way in self._ways[action]]
            ways = self.outcomes(cell, action)
            return [Outcome(p, after, self.move_reward(cell, after, step, conventions)) for p, after in ways]

        model = {cell: {action: outcomes(cell, action) for action in ACTIONS} for cell in self.free}
        if conventions.on_transition:
            rewards |= dict.fromkeys(self.cells if is_entry else self.free, ZERO)
        return Process(rewards, model, rational(discount))

    def move_reward(self, cell: Cell, after: Cell, step: Rational, conventions: Conventions) -> Rational:
        """What a move earns: the reward of the cell that it leaves or, in some courses, of the one it enters.

        There a terminal's number comes on top of the reward for a step.
        """
        if conventions.terminal == "entry":
            return self.rewards.get(after, step) + self.terminals.get(after, ZERO)
        return self.rewards.get(cell, step)


@lru_cache(maxsize=256)
def _moves(columns: int, rows: int, walls: frozenset[Cell]) -> dict[Cell, dict[str, Cell]]:
    """Where each step from each cell ends, in reading order."""
    every = [(x, y) for y in range(rows, 0, -1) for x in range(1, columns + 1)]
    room = set(every) - walls
    return {
        (x, y): {
            way: (x + dx, y + dy) if (x + dx, y + dy) in room else (x, y) for way, (dx, dy) in MOVES.items()
        }
        for x, y in every
    }
