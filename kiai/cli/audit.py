"""`kiai audit`."""

from functools import partial
from typing import TYPE_CHECKING

import click

import exercises
from kiai.cli.common import CONVENTIONS, JSON, exercise_names, next_step, print_json, print_table, show, tell

if TYPE_CHECKING:
    from kiai.audit.measures import Report
    from kiai.spec import Item


@click.command()
@exercise_names()
@click.option("--variants", type=click.IntRange(min=1), default=200, show_default=True, help="Per exercise.")
@click.option("--final-only", is_flag=True, help="Audit the exercises with only their final answers asked.")
@click.option("--by-hand", is_flag=True, help="Audit the variants that need no calculator.")
@CONVENTIONS
@click.option("--seed", default="0", metavar="N", help="Another seed gives other variants and students.")
@JSON
def audit(
    names: tuple[str, ...],
    variants: int,
    final_only: bool,
    by_hand: bool,
    conventions: str | None,
    seed: str,
    as_json: bool,
) -> None:
    """Stress-test exercises with simulated students.

    The targets are meant for 1,000 variants. In a smaller run, chance alone can miss one.

    \b
    Examples:
      kiai audit gain
      kiai audit inference:kind=causal --variants 1000 --final-only
    """
    from kiai.spec import catalogue
    from kiai.workflows.workers import Workers, all_cores

    items = catalogue.items(names or list(exercises.TOPICS), seed, whole_topics=True)
    items = tuple(catalogue.with_conventions(item, conventions) for item in items)
    reports = []
    with Workers(all_cores()) as workers:
        work = partial(_audit, variants, final_only, by_hand, seed)
        for report in workers.map(work, items, len(items), "", heavy=variants >= 100):
            reports.append(_as_json(report))
            if not as_json:
                _print(report)
    if as_json:
        print_json(reports)
        return
    if missed := [str(report["exercise"]) for report in reports if report["missed"]]:
        tell(f"Targets were missed by: {', '.join(missed)}.")
    next_step("look at a variant", "sheet", items[0].file or (missed or [items[0].id])[0], "--out", "trial")


def _audit(variants: int, final_only: bool, by_hand: bool, seed: str, item: "Item") -> "Report":
    from kiai.audit import audit
    from kiai.spec import catalogue

    drawer = catalogue.plain_drawer(item)
    return audit(drawer.exercise, variants, final_only, seed, drawer.pinned, by_hand)


def _as_json(report: "Report") -> dict[str, object]:
    measures = {
        name: {"share": measure.share, **measure._asdict()} for name, measure in report.measures.items()
    }
    facts = {name: value for name, value in report._asdict().items() if name != "measures"}
    return facts | {"figures": measures, "missed": report.missed}


def _print(report: "Report") -> None:
    from kiai.audit.measures import TARGETS

    show(f"{report.exercise}: {report.variants:,} variants, answered by simulated students")
    rows = []
    for name, target in TARGETS.items():
        measure, bound = report.measures[name], target.bound(report.final_only)
        if measure.share is not None:
            aim = "" if bound is None else f"{'at least' if target.at_least else 'at most'} {bound * 100:g}%"
            verdict = "" if report.meets(name) else "MISSED"
            rows.append((target.about, f"{measure.share:7.2%}", f"of {measure.out_of:,}", aim, verdict))
    print_table(rows, indent="  ")
    if report.refused:
        show("  Drawn again: " + "; ".join(f"{why} ({times:,})" for why, times in report.refused.items()))
    show("")
