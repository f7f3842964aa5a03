"""Prints how fairly the simulated students are marked."""

import click
from rich import box
from rich.console import Console
from rich.table import Table

from tests.students.behaviours import STUDENTS
from tests.students.measuring import Figures, measure
from tests.students.question import SOLVERS
from tests.students.targets import targets

GROUPS = list(dict.fromkeys(student.group for student in STUDENTS))
WITHOUT_WORK = ("neighbour", "farming", "guessing")


def shown(value):
    if value is None:
        return "-"
    return f"{value:.2f}" if isinstance(value, float) else str(value)


def table(title, header, rows):
    result = Table(*header, title=title, box=box.SIMPLE_HEAD, pad_edge=False)
    for row in rows:
        result.add_row(*map(shown, row))
    return result


def by_student(results):
    rows = []
    for group in GROUPS:
        rows.append([group, *results.figures(group)])
        names = [x.name for x in STUDENTS if x.group == group and x.name != group]
        rows += [[f"  {name}", *results.figures(name)] for name in names]
    return table("Per student, in percent", ["student", *Figures._fields], rows)


def by_exercise(results):
    columns = [(group, "credit" if group in WITHOUT_WORK else "loss") for group in GROUPS]
    columns += [
        ("one error", "credit"),
        ("one error", "reviews"),
        (None, "misdiagnosed"),
        (None, "pointed_at"),
    ]
    rows = [
        [exercise or "all", *(getattr(results.figures(who, exercise), figure) for who, figure in columns)]
        for exercise in [*results.exercises, None]
    ]
    header = [f"{who or 'all'}\n{figure}" for who, figure in columns]
    return table("Per exercise, in percent", ["exercise", *header], rows)


def against_targets(results, final_only):
    rows = []
    for target in targets(final_only):
        if reached := target.reached(results):
            value, exercise = reached
            limit = f"{'at least' if target.at_least else 'at most'} {target.limit}"
            scope = f"worst: {exercise}" if exercise else "overall"
            verdict = "met" if target.is_met_by(value) else "MISSED"
            rows.append([target.who or "all", target.figure, scope, value, limit, verdict])
    return table("Targets", ["student", "figure", "where", "measured", "target", ""], rows)


@click.command()
@click.option("--variants", type=click.IntRange(1), default=300, show_default=True, help="Per exercise.")
@click.option("--only", type=click.Choice(list(SOLVERS)), multiple=True, help="May be given more than once.")
@click.option("--seed", default="0", show_default=True)
@click.option("--final-only", is_flag=True, help="Ask only the final answers.")
def main(variants, only, seed, final_only):
    """Measure the loss and the credit beyond a fair mark, for students who solve in their own way."""
    results = measure(variants, only, seed, final_only)
    Console(width=200).print(by_student(results), by_exercise(results), against_targets(results, final_only))


if __name__ == "__main__":
    main()
