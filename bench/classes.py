"""Grading a simulated class from a Brightspace zip, five exercises each, through the commands."""

import random
import shutil
from collections.abc import Mapping
from pathlib import Path

from bench import simulated_class
from bench.timing import KIAI, Cost, fresh_seed, gauged, report, run
from kiai.store import FILE

SMALL, LARGE = 1_000, 10_000
# Nobody is absent or late here, so that every student has work to mark.
ROLES = {"honest": 30, "slipping": 65, "resubmitting": 5}
# The dearest class to mark: each exercise of each sheet has a wrong operation, which no slip explains.
ALL_WRONG = {"blundering": 1}
TARGETS = {"grades.csv": 12, "HTML feedback": 20}
PDF_TARGET = 60


def measure(scratch: Path) -> None:
    small = _costs(scratch / "small", SMALL)
    for work, cost in small.items():
        report(
            f"{SMALL:,} students: {work}",
            f"{cost.cpu:.2f} s",
            cost.yardsticks,
            "yardsticks",
            at_most=TARGETS.get(work),
        )
    issued, download, _ = prepare(scratch / "wrong", SMALL, ALL_WRONG)
    cost = gauged(KIAI, "grade", issued, download, "--no-feedback")
    work = f"{SMALL:,} students, every exercise wrong: grades.csv"
    report(work, f"{cost.cpu:.2f} s", cost.yardsticks, "yardsticks", at_most=TARGETS["grades.csv"])
    issued, download, _ = prepare(scratch / "pdf", SMALL, as_pdf=True)
    cost = gauged(KIAI, "grade", issued, download)
    work = f"{SMALL:,} students, filled PDFs: HTML feedback"
    report(work, f"{cost.cpu:.2f} s", cost.yardsticks, "yardsticks", at_most=PDF_TARGET)
    for work, cost in _costs(scratch / "large", LARGE).items():
        report(
            f"{LARGE:,} students: {work}",
            f"{cost.cpu:.1f} s",
            cost.yardsticks / small[work].yardsticks,
            f"× {SMALL:,}",
            at_most=11,
        )
        report("  memory", "", cost.megabytes, "MB", at_most=500)


def _costs(scratch: Path, count: int) -> dict[str, Cost]:
    """The first two each start from the sheets and the zip."""
    issued, download, export = prepare(scratch, count)
    bare, week = scratch / "bare", scratch / "week"
    for folder in (bare, week):
        folder.mkdir()
        shutil.copy(issued / FILE, folder)
    return {
        "grades.csv": gauged(KIAI, "grade", bare, download, "--no-feedback"),
        "HTML feedback": gauged(KIAI, "grade", week, download),
        "the same zip again": gauged(KIAI, "grade", week, download),
        "gradebook": gauged(KIAI, "gradebook", week, export),
        "report": gauged(KIAI, "report", week),
    }


def prepare(
    scratch: Path, count: int, roles: Mapping[str, int] = ROLES, as_pdf: bool = False
) -> tuple[Path, Path, Path]:
    rng = random.Random(fresh_seed())
    everyone = simulated_class.people(count, rng, roles)
    spec, export, issued, download = (
        scratch / x for x in ("week.toml", "export.csv", "issued", "download.zip")
    )
    scratch.mkdir()
    spec.write_text(simulated_class.SPEC, encoding="utf-8")
    export.write_bytes(simulated_class.export(everyone))
    run(KIAI, "sheet", spec, "--roster", export, "--out", issued, "--format", "pdf" if as_pdf else "md")
    simulated_class.hand_in(issued, everyone, download, rng, as_pdf)
    return issued, download, export
