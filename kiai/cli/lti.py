"""`kiai lti`."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import click

from kiai.cli.common import FOLDER, tell, workers
from kiai_engine.errors import KiaiError

if TYPE_CHECKING:
    from kiai.lti.status import Status
    from kiai.store import Store

_SERVERS = click.argument("servers", metavar="SERVER...", nargs=-1, required=True)


@click.group()
def lti() -> None:
    """Put a course inside Moodle, Canvas or Brightspace, through LTI 1.3.

    \b
    While `kiai serve ai2027 --url …` runs:
      kiai lti invite ai2027 moodle.example.org    an address for the platform's administrator
      kiai lti connect ai2027 CODE                 the code that a teacher's first launch shows
      kiai lti status ai2027                       what has not arrived
    """


@lti.command()
@FOLDER
@_SERVERS
def invite(folder: Path, servers: tuple[str, ...]) -> None:
    """Print an address for dynamic registration. It works once.

    Name each SERVER of the platform: kiai calls no others.
    """
    with _records(folder) as (store, address):
        from kiai.lti import registration

        secret = registration.invite(store, registration.origins_of(servers))
    tell(
        f"Give this to the platform's administrator. It works once, for {registration.INVITATION_DAYS} days."
    )
    click.echo(f"{address}register?invitation={secret}")


@lti.command()
@FOLDER
@_SERVERS
@click.option("--issuer", required=True, help="The platform's id, exactly as it gives it.")
@click.option("--client-id", required=True, help="The id that the platform gave to kiai.")
@click.option("--login-url", required=True, help="Its address for OpenID Connect authentication.")
@click.option("--token-url", required=True, help="Its address for access tokens.")
@click.option("--keys-url", required=True, help="The address of its public keys.")
@click.option("--audience", help="Brightspace's OAuth2 audience.")
def register(folder: Path, servers: tuple[str, ...], **settings: str) -> None:
    """Register a platform by hand. `kiai lti status` shows the addresses that it needs of kiai.

    Name each SERVER of the platform: kiai calls no others.
    """
    with _records(folder) as (store, _):
        from kiai.lti import records, registration

        given = {name: text.strip() for name, text in settings.items() if text}
        registration.register(store, records.Platform(registration.origins_of(servers), **given))
    tell("Registered. Now open kiai from your course there, as a teacher, to get the code for `connect`.")


@lti.command()
@FOLDER
@click.argument("code")
def connect(folder: Path, code: str) -> None:
    """Choose the course at the platform, by the CODE that your own first launch shows."""
    with _records(folder) as (store, _):
        from kiai.lti import registration

        context = registration.connect(store, code)
    tell(f"Connected to {context.title!r}. Its teachers are now staff here, and its students get sheets.")


@lti.command()
@FOLDER
@click.argument("account")
@click.argument("student")
@click.option("--new", is_flag=True, help="STUDENT is not in the course yet, and joins with this id.")
def match(folder: Path, account: str, student: str, new: bool) -> None:
    """Say which STUDENT an ACCOUNT of the platform is. `kiai lti status` lists those in doubt."""
    with _records(folder) as (store, _):
        from kiai.classroom.students import Student
        from kiai.course.members import bring_up_to_date, change_course
        from kiai.course.plan import read_plan
        from kiai.lti import accounts, records

        theirs = store.get("student", account, records.Account)
        if theirs is None:
            raise KiaiError(f"the platform has shown no account {account!r}; see `kiai lti status {folder}`")
        with change_course(folder) as course:
            known = course.roster().find(student)
            if new == (known is not None):
                advice = (
                    "is in the course already" if known else "is not in the course; to add them, use --new"
                )
                raise KiaiError(f"{student!r} {advice}")
            ours = known or Student(student.strip(), theirs.name)
            if not ours.key:
                raise KiaiError(f"{student!r} cannot be a student's id")
            bring_up_to_date(read_plan(folder), course, workers(), [ours])
        accounts.match(store, theirs, ours)
    tell(f"The account {account} is now {ours.id}.")


@lti.command()
@FOLDER
def status(folder: Path) -> None:
    """Show kiai's addresses, the platform, and what has not arrived there."""
    with _records(folder) as (store, address):
        from kiai.lti.status import status_of

        now = status_of(store)
    pages = {"Login": "login", "Launch and redirect": "launch", "Deep linking": "pick", "Public keys": "keys"}
    for line in (*(f"{name + ':':<21}{address}{page}" for name, page in pages.items()), *_lines(now)):
        click.echo(line)


@lti.command()
@FOLDER
@click.confirmation_option(prompt="Forget the platform, and which account is which student?")
def forget(folder: Path) -> None:
    """Forget the platform. Students keep their work, and grades that were sent stay there."""
    with _records(folder) as (store, _):
        from kiai.lti import registration

        registration.forget(store)
    tell("The platform is forgotten.")


def _lines(now: "Status") -> Iterator[str]:
    from kiai.compose.voice import Voice

    yield f"Platform:            {now.platform.issuer if now.platform else 'none is registered'}"
    yield f"Course there:        {repr(now.context.title) if now.context else 'none is connected'}"
    yield f"Accounts:            {now.matched:,} matched, {len(now.unmatched):,} in doubt"
    yield from (f"  {x.user!r}: {x.name!r}, {x.number!r}, {x.email!r}" for x in now.unmatched)
    yield f"Grades:              {now.arrived:,} arrived, {len(now.waiting):,} not yet"
    yield from (f"  {x.assignment}, {x.student}: {x.reason().said(Voice('en'))}" for x in now.waiting)
    yield from (f"Problem: {x.refusal()}" for x in now.problems)


@contextmanager
def _records(folder: Path) -> Iterator[tuple["Store", str]]:
    """The course's records of its platform, and the address below which a platform finds it."""
    if not find_spec("pylti1p3"):
        raise KiaiError("this needs the lti extra: pip install '.[lti]' in kiai's folder")
    from kiai.course.plan import check_course
    from kiai.lti.calls import origin
    from kiai.lti.records import open_records
    from kiai.lti.registration import prepare
    from kiai.store import COURSE_FILE, open_store

    check_course(folder)
    address = None
    if (folder / COURSE_FILE).is_file():
        with open_store(folder, file=COURSE_FILE) as course:
            address = course.get("setting", "address", str)
    if address is None:
        raise KiaiError(f"{folder} has no address yet; first run `kiai serve {folder} --url https://…`")
    origin(address)
    prepare(folder)
    with open_records(folder) as store:
        yield store, f"{address}lti/"
