"""`kiai export`."""

import secrets
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

import exercises
from kiai.cli.common import (
    CONVENTIONS,
    FINAL_ONLY,
    LANGUAGE,
    PATH,
    exercise_names,
    progress,
    tell,
    tell_notes,
    with_flags,
)
from kiai.export import TARGETS
from kiai_engine.messages import counted

if TYPE_CHECKING:
    from kiai.export.bank import Exported
    from kiai.spec import Spec

_VARIANTS = 20


@click.command()
@exercise_names("[EXERCISE... | TOPIC... | SPEC.toml | DIR]")
@click.option(
    "--to",
    required=True,
    type=click.Choice([*TARGETS, "gradescope"], case_sensitive=False),
    help="The platform.",
)
@click.option(
    "--out",
    required=True,
    metavar="PATH",
    type=PATH,
    help="The file to write. For Brightspace, a folder gets a file per pool.",
)
@click.option(
    "--count",
    type=click.IntRange(min=1),
    metavar="N",
    help=f"Variants of each exercise.  [default: {_VARIANTS}]",
)
@click.option("--lang", "language", type=LANGUAGE, help="The language of the questions.  [default: en]")
@FINAL_ONLY
@CONVENTIONS
@click.option("--seed", metavar="N", help="Draw the same bank again.  [default: a fresh secret]")
def export(
    names: tuple[str, ...],
    to: str,
    out: Path,
    count: int | None,
    language: str | None,
    final_only: bool,
    conventions: str | None,
    seed: str | None,
) -> None:
    """Write a question bank, or a Gradescope autograder.

    A bank has variants of each exercise, with figures and worked solutions, and the platform marks it. An
    autograder is made from an assignment's folder, and marks its answer forms with kiai.

    \b
    Examples:
      kiai export gain bellman --to moodle --count 50 --out bank.xml
      kiai export week9.toml --to canvas --count 50 --out week9.zip
      kiai export bayes --to brightspace --lang nl --final-only --out pools
      kiai export week9 --to gradescope --out autograder.zip
    """
    if to == "gradescope":
        if len(names) != 1 or count or language or final_only or conventions or seed is not None:
            raise click.UsageError(
                "for Gradescope give one assignment folder and --out; its sheets are issued"
            )
        _autograder(Path(names[0]), out)
        return
    from kiai.export.bank import export_bank

    spec = _spec(names)
    paper = with_flags(spec.paper, language, conventions, final_only)
    seed = seed if seed is not None else spec.seed or secrets.token_hex(16)
    _report(
        export_bank(paper, seed, count or _VARIANTS, to, out, progress if sys.stderr.isatty() else None), to
    )


def _spec(names: tuple[str, ...]) -> "Spec":
    from kiai.spec import Paper, Spec, catalogue
    from kiai.store import FILE

    if any(name.lower().endswith(".toml") for name in names):
        if names[1:]:
            raise click.UsageError("a spec lists its own exercises: give it alone")
        from kiai.spec.file import read_spec

        return read_spec(Path(names[0]))
    for name in names:
        if name not in (*exercises.TOPICS, *exercises.TOPIC_OF) and Path(name, FILE).is_file():
            raise click.UsageError(
                f"{name} is an assignment, which goes to gradescope; for a bank give its spec"
            )
    return Spec(Paper(catalogue.items(names, seed="", whole_topics=True)))


def _report(exported: "Exported", to: str) -> None:
    from kiai_engine.rounding import amount

    pools = exported.bank.pools
    tell_notes(exported.notes)
    questions = counted(sum(len(pool.questions) for pool in pools), "question")
    tell(f"Wrote {questions} in {counted(len(pools), 'pool')} to {exported.path}.")
    width = max(len(pool.title) for pool in pools)
    for pool in pools:
        tell(f"  {pool.title:<{width}}  {len(pool.questions):>4} × {amount(pool.points)} pt")
    tell("The platform marks each box by itself: follow-through and answers typed as fractions are lost.")
    tell(f"Next, {TARGETS[to].importing}. {TARGETS[to].tried}: preview it.")


def _autograder(folder: Path, out: Path) -> None:
    from kiai.export.gradescope import export_autograder

    exported = export_autograder(folder, out)
    tell_notes(exported.notes)
    tell(f"Wrote {exported.path}. It holds the keys and the class list, so keep it from students.")
    tell(
        f"Next, upload it under Configure Autograder in a programming assignment of {exported.points} points."
        " This export has not been tried on a live platform: try it first with Test Autograder."
    )
