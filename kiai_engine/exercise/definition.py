"""What an exercise is: a draw function, a solve function and options."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from kiai_engine.exercise.options import Option
from kiai_engine.exercise.stream import Draw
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
