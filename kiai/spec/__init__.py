"""What an assignment asks, and how it is marked. It is stored, so fields are only ever added."""

from datetime import datetime
from pathlib import PurePath
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from grader.marks import DEFAULT_CREDIT, Verdict
from kiai.render.shapes import Image
from kiai_engine.exact import ZERO, Rational

Scale = Literal["points", "percent", "dutch"]
ExamLayout = Literal["booklet", "compact"]
LateRule = Literal["refuse", "penalty", "accept"]


class Picture(Struct, frozen=True):
    source: str
    """The digest of the file that it was made from."""
    image: Image


class Open(Struct, frozen=True, omit_defaults=True):
    """A question in the instructor's own words, or from the bank, as Markdown."""

    text: str
    solution: str = ""
    pictures: dict[str, Picture] = {}
    """What the two texts show, by the name that they give its file."""
    explain: str = ""
    """The name of a question of the bank. Its words come in the paper's language, in place of these."""


class Exam(Struct, frozen=True, omit_defaults=True):
    course: str = ""
    date: str = ""
    duration: str = ""
    aids: str = ""
    versions: int = 1
    cover: bool = True
    room: Rational = ZERO
    """The blank space for working below a part, in cm. Some kinds of answer get less, and some more."""
    layout: ExamLayout = "booklet"


class StoredVariable(Struct, frozen=True, array_like=True):
    """A variable of a network. The rows of its table go through the parents' states, the last one fastest."""

    name: str
    states: tuple[str, ...]
    parents: tuple[str, ...]
    chances: tuple[tuple[Rational, ...], ...]


class Data(Struct, frozen=True, omit_defaults=True):
    """What an instructor's own file holds, so that an assignment does not need that file again."""

    rows: tuple[tuple[str, ...], ...] = ()
    """The rows of a grid, process or episodes. A table has its header first and its class last."""
    nodes: tuple[StoredVariable, ...] = ()
    notes: tuple[str, ...] = ()
    """What was done to the file in reading it."""


class Item(Struct, frozen=True, omit_defaults=True):
    """One place on a sheet."""

    id: str
    options: dict[str, str] = {}
    points: Rational | None = None
    """The points for the whole exercise. Without them, a part is worth a point."""
    final_only: bool = False
    title: str = ""
    variant: int = 1
    """Another number draws this place anew."""
    room: Rational | None = None
    file: str = ""
    """The absolute path of an instructor's own exercise."""
    open: Open | None = None
    by_hand: bool = False
    data: Data | None = None
    ask: tuple[str, ...] = ()
    """The names of the parts that are asked, if not all are."""
    shares: tuple[Rational, ...] = ()
    """The points of each part, where they have been chosen one by one."""
    parts: "tuple[Item, ...]" = ()
    """The exercises and open parts of a long question. Its own options and data are those of the setting."""
    setting: str = ""
    """The kind of setting that they share."""

    @property
    def name(self) -> str:
        """What a message calls it."""
        return " + ".join(part.id for part in self.parts) or (self.open and self.open.explain) or self.id

    @property
    def is_drawn(self) -> bool:
        """False where all that it asks is open."""
        return any(part.is_drawn for part in self.parts) if self.parts else not self.open

    @property
    def has_open(self) -> bool:
        """Whether a person has to mark some of it."""
        return any(item.open for item in (self, *self.parts))

    @property
    def anywhere(self) -> "Item":
        data, parts = self.data and replace(self.data, notes=()), tuple(x.anywhere for x in self.parts)
        return replace(self, file=PurePath(self.file).name, data=data, parts=parts)

    def worth(self, points: Rational) -> "Item":
        """With these points for each exercise that has none."""
        if self.points is not None:
            return self
        if self.parts:
            return replace(self, parts=tuple(part.worth(points) for part in self.parts))
        return replace(self, points=points)


class Paper(Struct, frozen=True, omit_defaults=True):
    """What is printed, and so never changes once a sheet is issued."""

    items: tuple[Item, ...]
    language: str = "en"
    title: str = ""
    instructions: str = ""
    lecture: bool = False
    exam: Exam | None = None
    templates: str = ""
    """The absolute path of the instructor's own folder of templates."""
    definitions: bool | None = None
    """Whether questions define what they ask about. By default an exam defines only what the slides lack."""

    @property
    def is_compact(self) -> bool:
        return self.exam is not None and self.exam.layout == "compact"

    @property
    def anywhere(self) -> "Paper":
        """The same wherever its files have been moved to, and however they have been saved."""
        items = tuple(item.anywhere for item in self.items)
        return replace(self, items=items, templates=PurePath(self.templates).name)


class Late(Struct, frozen=True, omit_defaults=True):
    rule: LateRule = "refuse"
    penalty: Rational = ZERO
    """The penalty in percent of the maximum, per day that has begun."""
    grace_minutes: int = 0


class Rules(Struct, frozen=True, omit_defaults=True):
    """What may still change afterwards."""

    credit: dict[Verdict, Rational] = {}
    scale: Scale = "points"
    deadline: datetime | None = None
    """The deadline in local time, as the platforms' downloads give it."""
    late: Late = Late()
    appeal_days: int = 0
    """For so long after release a student can query a mark on the web."""

    @property
    def credits(self) -> dict[Verdict, Rational]:
        return {**DEFAULT_CREDIT, **self.credit}


class Spec(Struct, frozen=True):
    paper: Paper
    rules: Rules = Rules()
    seed: str | None = None
