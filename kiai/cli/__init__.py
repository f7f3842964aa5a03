"""The `kiai` command. Each subcommand imports what it needs when it runs, so that help is instant."""

import io
import os
import sys
from typing import Any

import click

from kiai import __version__
from kiai.cli import (
    answers,
    audit,
    course,
    export,
    grade,
    gradebook,
    listing,
    lti,
    new,
    override,
    practice,
    report,
    serve,
    sheet,
    solve,
)
from kiai.cli.common import InOrder
from kiai.workflows.workers import collect_seldom
from kiai_engine.errors import KiaiError


class _Kiai(InOrder):
    def invoke(self, ctx: click.Context) -> Any:
        """No traceback reaches a user, unless they ask for it."""
        try:
            return super().invoke(ctx)
        except (click.ClickException, click.exceptions.Exit, click.Abort, BrokenPipeError, EOFError):
            raise
        except Exception as error:
            if os.environ.get("KIAI_DEBUG"):
                raise
            raise click.ClickException(_explained(error)) from None


def _explained(error: Exception) -> str:
    if isinstance(error, KiaiError):
        return str(error)
    if isinstance(error, OSError):
        return f"{error.filename}: {error.strerror}" if error.filename else str(error)
    return f"kiai has a fault here ({error!r}). Set KIAI_DEBUG=1 to see where, and please report it."


@click.group(cls=_Kiai, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, prog_name="kiai")
def kiai() -> None:
    """Randomised exercises on decision trees, Bayesian networks and MDPs, with marking that explains.

    \b
    Start here:
      kiai practice              a question at a time, with hints
      kiai sheet --out week1     a sheet, its answer form and its worked solutions
      kiai grade week1           after you have typed answers into the form

    \b
    Shell completion, for bash (or with zsh_source, fish_source):
      eval "$(_KIAI_COMPLETE=bash_source kiai)"
    """


for _command in (
    listing.catalogue,
    practice.practice,
    serve.serve,
    sheet.sheet,
    answers.key,
    grade.grade,
    override.override,
    gradebook.gradebook,
    report.report,
    course.course,
    lti.lti,
    export.export,
    answers.read,
    solve.solve,
    new.new,
    audit.audit,
):
    kiai.add_command(_command)


def main() -> None:
    # A Windows pipe has a narrow encoding by default, in which ¬ and log₂ cannot be written.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    collect_seldom()
    kiai()
