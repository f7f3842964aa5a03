"""What an exercise is: a draw function, a solve function and options."""

from collections.abc import Callable, Container, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from kiai_engine.exercise.options import Option
from kiai_engine.exercise.stream import Draw, SettingKind
from kiai_engine.expressions import Expr
from kiai_engine.work import Work

P = TypeVar("P")


@dataclass(frozen=True)
class Exercise(Generic[P]):
    """Its words are in `templates/<language>/exercises/<id>.md`, where the parameters are `p`."""

    id: str
    minutes: int
    draw: Callable[[Draw], P]
    solve: Callable[[P, Work], None]
    options: Mapping[str, Option] = field(default_factory=dict)
    beyond_lectures: bool = field(default=False, kw_only=True)
    """Other courses set it. A mix of topics leaves it out, so it comes only when it is named."""
    lecture: Callable[[], Mapping[str, P]] = dict
    """The lectures' own examples by name. A section `@lecture <name>` says where the slide differs."""
    file: str = ""
    """The Python file of an instructor's own exercise, which has the template beside it."""
    unwritten: Callable[[P], Iterable[Expr]] = lambda _: ()
    """Calculations that the student needs and that are no steps. By hand, they count too."""
    reveals: Callable[[P], Container[tuple[str, str]]] = lambda _: ()
    """The parts of other exercises, as (exercise, part), whose answer its question shows."""

    @property
    def settings(self) -> tuple[SettingKind, ...]:
        """The kinds of setting that it can share with other exercises."""
        return tuple(x.data for x in self.options.values() if x.data and x.data != "episodes")
