"""`kiai course`."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

import click

from kiai.cli.common import (
    FOLDER,
    JSON,
    next_step,
    print_json,
    tell,
    tell_notes,
    workers,
)

if TYPE_CHECKING:
    from kiai.course.overview import Overview


@click.command()
@FOLDER
@JSON
def course(folder: Path, as_json: bool) -> None:
    """Add up the assignments in DIR/course.toml, and write one page on the term.

    It first gives each student on the class list any sheets that they lack, and their extra time. Missing
    work counts as 0 once its deadline has passed. A student with open review has no total.

    \b
    Example:
      kiai course ai2027
    """
    from kiai.course import term
    from kiai.course.overview import TOTALS, surveying, totals_table
    from kiai.render import render
    from kiai.workflows.folder import update_all

    with surveying(folder, workers()) as (store, whole):
        page = render(term.document(whole, whole.language), "html")
        (totals, term_page), edited = update_all(store, {TOTALS: totals_table(whole), term.TERM: page})
    if as_json:
        print_json(_facts(whole))
    tell_about(whole)
    tell_notes(edited)
    statuses = Counter(own.status for own in whole.standings)
    counts = ", ".join(f"{statuses[x]:,} {x}" for x in ("final", "provisional"))
    tell(f"  Totals:    {totals} ({counts}, {statuses['review']:,} in review)")
    tell(f"  The term:  {term_page}")
    if pending := next((x for x in whole.cautions() if x.kind == "review"), None):
        next_step("see what is pending", "grade", whole.plan.assignments[pending.assignment].folder)
    elif statuses["review"]:
        next_step("deal with the notes above, and add up again", "course", folder)
    else:
        next_step("fill the gradebook", "gradebook", folder, "export.csv")


def tell_about(whole: "Overview") -> None:
    from kiai.course.term import caution_in_words, voice_in

    tell_notes(whole.members.notes)
    for caution in whole.cautions():
        tell(f"Note: {caution_in_words(caution, voice_in('en'))}")


def _facts(whole: "Overview") -> object:
    from kiai.course.totals import grade

    scale = whole.plan.scale
    results = [
        {
            "student": own.student.id,
            "grades": {name: grade(cell.share, scale) for name, cell in own.cells.items()},
            "total": grade(own.share, scale),
            "status": own.status,
            "statuses": {name: cell.status for name, cell in own.cells.items()},
            "counting": [name for name in own.cells if name in own.counting],
        }
        for own in whole.standings
    ]
    return {"scale": scale, "results": results}
