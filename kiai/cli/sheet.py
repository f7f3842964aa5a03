"""`kiai sheet`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from kiai.cli.common import (
    CONVENTIONS,
    FINAL_ONLY,
    FORMAT,
    LANGUAGE,
    PATH,
    exercise_names,
    next_step,
    tell,
    tell_notes,
    with_flags,
    workers,
)
from kiai_engine.messages import counted

if TYPE_CHECKING:
    from kiai.spec import Spec
    from kiai.workflows.issuing import Outcome


@click.command()
@exercise_names("[EXERCISE... | TOPIC... | SPEC.toml]")
@click.option(
    "--out",
    "folder",
    required=True,
    metavar="DIR",
    type=PATH,
    help="The assignment folder to make, or to add to.",
)
@click.option(
    "--count", type=click.IntRange(min=1), metavar="N", help="How many different sheets.  [default: 1]"
)
@click.option(
    "--roster",
    type=PATH,
    metavar="FILE",
    help="A class list: each student gets a sheet of their own.",
)
@click.option(
    "--minutes", type=click.IntRange(min=1), metavar="N", help="Fill this much time with a mix of exercises."
)
@click.option("--lang", "language", type=LANGUAGE, help="The language of the sheet.  [default: en]")
@click.option(
    "--format",
    "formats",
    type=FORMAT,
    multiple=True,
    help="May be given more than once.  [default: pdf]",
)
@FINAL_ONLY
@click.option("--by-hand", is_flag=True, help="Numbers that work out without a calculator.")
@CONVENTIONS
@click.option("--lecture", is_flag=True, help="The lectures' own examples of these exercises.")
@click.option(
    "--print", "printing", is_flag=True, help="Also one merged PDF, with names, to print on both sides."
)
@click.option("--fragments", is_flag=True, help="Also each exercise as a LaTeX file to \\input.")
@click.option(
    "--draft", is_flag=True, help="Only write a preview with a marking scheme; the spec may still change."
)
@click.option(
    "--candidates", type=int, metavar="QUESTION", help="Only write some candidates for this question."
)
@click.option(
    "--seed",
    metavar="N",
    help="Draw the same sheets again. Whoever knows it can make the keys.  [default: a fresh secret]",
)
def sheet(
    names: tuple[str, ...],
    folder: Path,
    count: int | None,
    roster: Path | None,
    minutes: int | None,
    language: str | None,
    formats: tuple[str, ...],
    final_only: bool,
    by_hand: bool,
    conventions: str | None,
    lecture: bool,
    printing: bool,
    fragments: bool,
    draft: bool,
    candidates: int | None,
    seed: str | None,
) -> None:
    """Issue sheets, with answer forms and worked solutions.

    With no exercise named, a sheet has gain, inference, noisy-or, bellman and q-update. Running the command
    again adds what is missing, and changes no sheet.

    \b
    Examples:
      kiai sheet --out week1
      kiai sheet gain bellman:gamma=0.9 --out week2 --lang nl --format html
      kiai sheet bayes --minutes 30 --count 3 --out practice
      kiai sheet gain:table=data.csv "inference:network=net.bif:query=P(b|j)" --out own
      kiai sheet week9.toml --roster class.csv --out week9
      kiai sheet exam.toml --out exam --draft
    """
    if count and roster:
        raise click.UsageError("give --count or --roster, not both")
    from msgspec.structs import replace

    from kiai.workflows.issuing import issue, seed_for

    own_seed = seed_for(folder, seed)
    spec = _spec(folder, names, own_seed, minutes, lecture)
    paper = with_flags(spec.paper, language, conventions, final_only, by_hand)
    spec = replace(spec, paper=replace(paper, lecture=lecture))
    seed = seed if seed is not None else spec.seed or own_seed
    if draft or candidates is not None:
        _draft(folder, names, spec, seed, formats, candidates)
        return
    students = None
    if roster:
        from kiai.classroom.roster import read_roster

        students = read_roster(str(roster), roster.read_bytes())
    outcome = issue(
        folder,
        spec,
        seed=seed,
        count=count,
        roster=students,
        formats=formats,
        printing=printing,
        fragments=fragments,
        spec_file=Path(names[0]) if _names_a_spec(names) else None,
        workers=workers(),
    )
    _report(folder, outcome)


def _names_a_spec(names: tuple[str, ...]) -> bool:
    return any(name.lower().endswith(".toml") and "=" not in name for name in names)


def _spec(folder: Path, names: tuple[str, ...], seed: str, minutes: int | None, lecture: bool) -> "Spec":
    from kiai.spec import Paper, Spec, catalogue
    from kiai.workflows.fixed_data import issued_items

    issued = issued_items(folder)
    if _names_a_spec(names):
        if names[1:] or minutes:
            raise click.UsageError("a spec lists its own exercises: give it alone, and without --minutes")
        from kiai.spec.file import read_spec

        return read_spec(Path(names[0]), issued)
    return Spec(Paper(catalogue.items(names, seed, minutes, lecture, issued)), seed=seed)


def _draft(
    folder: Path,
    names: tuple[str, ...],
    spec: "Spec",
    seed: str,
    formats: tuple[str, ...],
    question: int | None,
) -> None:
    from kiai.workflows.drafting import draft

    paths, cautions, minutes = draft(folder, spec, seed, formats, question)
    for path in paths:
        tell(f"  {path}")
    tell_notes(cautions)
    _tell_minutes(minutes)
    if spec.seed is None:
        tell(f'{folder} keeps these questions. For another folder, put seed = "{seed}" in the spec.')
    next_step("when you are content, issue it", "sheet", *names, "--out", folder)


def _tell_minutes(minutes: int) -> None:
    if minutes:
        tell(f"It takes a student about {minutes} minutes.")


def _report(folder: Path, outcome: "Outcome") -> None:
    from kiai.workflows.folder import HANDOUT, SOLUTIONS, form_name
    from kiai.workflows.handouts import DISTRIBUTION

    tell_notes(outcome.warnings)
    first, total = outcome.sheets[0], len(outcome.sheets)
    if outcome.new:
        in_all = f", which makes {total:,}" if total > outcome.new else ""
        tell(f"Issued {counted(outcome.new, 'sheet')}{in_all}.")
    else:
        is_numbered = not first.student and not first.version
        more = f" For more, use --count {total + 1} or another --out." if is_numbered else ""
        tell(f"No new sheets: {folder} has {total:,} already.{more}")
    _tell_minutes(outcome.minutes)
    tell(f"  Questions and forms:  {folder / HANDOUT}\n  Worked solutions:     {folder / SOLUTIONS}")
    if outcome.printed:
        tell(f"  To print:             {outcome.printed}")
    if outcome.fragments:
        tell(f"  LaTeX fragments:      {outcome.fragments}")
    if first.version:
        tell("  Versions:             " + ", ".join(f"{x.version} is {x.code}" for x in outcome.sheets))
        next_step("with the answers typed into a table", "grade", folder, "answers.xlsx")
    elif first.student:
        tell(f"  Who gets which:       {folder / DISTRIBUTION}")
        next_step("when the work is in", "grade", folder, "submissions.zip")
    else:
        pdf = folder / HANDOUT / f"{first.code}.pdf"
        form = "a form" if total > 1 else pdf if pdf.exists() else folder / form_name(first.code)
        next_step(f"type your answers into {form}, and run", "grade", folder)
