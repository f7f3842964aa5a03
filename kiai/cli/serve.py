"""`kiai serve`."""

import re
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import click

from kiai.cli.common import PATH, tell, tell_notes, workers
from kiai_engine.errors import KiaiError

if TYPE_CHECKING:
    from wsgiref.types import WSGIApplication

    from kiai.web.links import Files

_URL = re.compile(r"https?://[\w.:\[\]-]+(?:/[\w.~-]+)*/?", re.ASCII)


def _public_url(_context: click.Context, _parameter: click.Parameter, text: str | None) -> str | None:
    if text is not None and not _URL.fullmatch(text):
        raise click.BadParameter("write it like https://ai.example.org/ or https://ai.example.org/week9/")
    return text and text.removesuffix("/") + "/"


@click.command()
@click.argument("folder", metavar="[DIR]", required=False, type=PATH)
@click.option("--port", type=click.IntRange(0, 65535), metavar="N", default=8000, show_default=True)
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--url", callback=_public_url, help="Where students reach it, through your reverse proxy.")
@click.option(
    "--replace-link", metavar="STUDENT|staff", help="Only give them a new link; the old one stops working."
)
def serve(folder: Path | None, port: int, host: str, url: str | None, replace_link: str | None) -> None:
    """Serve practice in the browser, or the assignment or course in DIR.

    It writes DIR/links.csv, with a personal link per student, and DIR/staff-link.txt. Students see no marks
    or solutions until you release them on the staff page. A course also has practice.

    \b
    Examples:
      kiai serve
      kiai serve week9 --url https://ai.example.org/week9/
      kiai serve ai2027 --url https://ai.example.org/
      kiai serve week9 --replace-link s1234567
    """
    if replace_link is not None:
        if folder is None:
            raise click.UsageError("only an assignment or a course has links; name its DIR")
        _replace(folder, replace_link)
        return
    if not (find_spec("flask") and find_spec("waitress")):
        raise KiaiError(
            "the web service needs Flask and waitress. Install kiai with its web extra "
            "(pip install '.[web]' in its folder), or run: pipx inject kiai flask waitress"
        )
    if folder is None:
        _serve_practice(host, port, url)
    else:
        _serve_folder(folder, host, port, url)
    tell("Stopped.")


def _serve_practice(host: str, port: int, url: str | None) -> None:
    from kiai.web import practice, server

    with server.listen(host, port) as listener:
        tell(f"Practice is at {url or server.address_of(listener)}  Stop with Ctrl-C.")
        server.run(practice.create_app(), listener, url)


def _serve_folder(folder: Path, host: str, port: int, url: str | None) -> None:
    from kiai.course.plan import is_course
    from kiai.web import server

    with server.listen(host, port) as listener:
        address = url or server.address_of(listener)
        with (_course if is_course(folder) else _assignment)(folder, address) as (app, written):
            tell(f"  Students' links:  {written.students}")
            # What is not a terminal is probably a log.
            staff = written.staff.read_text().strip() if sys.stderr.isatty() else written.staff
            tell(f"  Staff link:       {staff}")
            if address.startswith("http:") and not host.startswith(("127.", "::1", "localhost")):
                tell("Note: this is not encrypted. For a course, use a proxy with TLS, and --url.")
            tell(f"{folder} is at {address}  Stop with Ctrl-C.")
            server.run(app, listener, url)


@contextmanager
def _assignment(folder: Path, address: str) -> Iterator["tuple[WSGIApplication, Files]"]:
    from kiai.store import change_store
    from kiai.web import assignment, links

    with change_store(folder) as store:
        store.follow_spec()
        written = links.publish(store, address)
    with assignment.open_app(folder) as app:
        yield app, written


@contextmanager
def _course(folder: Path, address: str) -> Iterator["tuple[WSGIApplication, Files]"]:
    from kiai.lti.records import FILE as LTI_FILE
    from kiai.web.course import open_course

    with open_course(folder, address, workers()) as served, ExitStack() as extras:
        if find_spec("pylti1p3"):
            from kiai.web import lti

            extras.enter_context(lti.attached(served.app, served.site))
        elif (folder / LTI_FILE).exists():
            raise KiaiError(f"{folder} has a learning platform, which needs: pip install '.[lti]'")
        tell_notes(served.site.members.notes)
        yield served, served.site.files


def _replace(folder: Path, whose: str) -> None:
    from kiai.course.plan import is_course
    from kiai.store import change_store
    from kiai.web import course_links, links

    if is_course(folder):
        file = course_links.replace(folder, whose)
    else:
        with change_store(folder) as store:
            _, file = links.replace(store, whose)
    tell(f"The old link no longer works. The new one is in {file}.")
