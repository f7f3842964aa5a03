"""`lti.sqlite` in a course's folder: our key, the platform, its accounts, and the grades that it was sent."""

from contextlib import AbstractContextManager
from datetime import datetime
from pathlib import Path

from msgspec import Struct

from kiai.store import Store, open_store
from kiai.workflows.refusals import Refused

FILE = "lti.sqlite"


class Platform(Struct, frozen=True):
    """A registration of kiai at a platform."""

    origins: tuple[str, ...]
    """The servers that staff have named. We call no others."""
    issuer: str
    client_id: str
    login_url: str
    token_url: str
    keys_url: str
    audience: str | None = None
    """That of our requests for a token, where it is not `token_url`."""


class Invitation(Struct, frozen=True):
    """Leave for one dynamic registration."""

    origins: tuple[str, ...]
    secret: str
    ends: datetime


class Context(Struct, frozen=True):
    """A course at the platform."""

    deployment: str
    id: str
    title: str
    members_url: str | None
    columns_url: str | None


class Account(Struct, frozen=True):
    """A student as the platform knows them."""

    user: str
    """The platform's own id, which never changes."""
    number: str = ""
    name: str = ""
    email: str = ""
    student: str | None = None
    """Their key in the course. None while a person must say who this is."""


class Problem(Struct, frozen=True):
    """A refusal that is kept, to be shown to staff in their own language."""

    code: str
    facts: dict[str, str]

    @classmethod
    def of(cls, error: Refused) -> "Problem":
        return cls(error.code, {name: str(fact) for name, fact in error.facts.items()})

    def refusal(self) -> Refused:
        return Refused(self.code, **self.facts)


class Delivery(Struct, frozen=True):
    """What the gradebook should hold for one student and assignment, and how far that has come."""

    assignment: str
    student: str
    grade: float | None
    """None takes back a grade that may have arrived."""
    maximum: int
    user: str | None
    has_left: bool = False
    """Their cell stays as it is. If they return, it is brought up to date."""
    arrived: tuple[str, ...] = ()
    """The columns that have taken it."""
    is_done: bool = False
    problem: Problem | None = None

    @property
    def name(self) -> str:
        """A cell of the gradebook belongs to an account, whichever student that is matched with."""
        return repr((self.assignment, self.user, None if self.user else self.student))

    def reason(self) -> Refused:
        """Why it has not arrived."""
        if self.problem:
            return self.problem.refusal()
        return Refused("lti-queued" if self.user else "lti-no-account")


def open_records(folder: Path) -> AbstractContextManager[Store]:
    """Its shelves are `setting`, `student` (accounts), `score` (deliveries) and `request` (contexts)."""
    return open_store(folder, file=FILE)


def platform_of(store: Store) -> Platform | None:
    return store.get("setting", "platform", Platform)


def context_of(store: Store) -> Context | None:
    """The one course at the platform that staff have connected."""
    return store.get("setting", "context", Context)
