"""Issuing the default sheet, with its solutions and form, through the command."""

from pathlib import Path

from bench.timing import KIAI, fresh_seed, gauged, in_yardsticks, median_cpu, report, run, yardstick

R_EXAMS_ONE_PDF = 1.07
R_EXAMS_PER_SHEET = {"pdf": 0.67, "html": 0.31}
BATCH = 200


def measure(scratch: Path) -> None:
    def batch(count: int, format: str) -> tuple[object, ...]:
        return KIAI, "sheet", "--out", scratch / fresh_seed(), "--count", count, "--format", format

    cpu = median_cpu(lambda _: (KIAI, "--help"))
    report("kiai --help", f"{cpu:.3f} s", cpu / yardstick(), "yardsticks", at_most=0.33)
    cpu = median_cpu(lambda _: (KIAI, "sheet", "--out", scratch / fresh_seed()))
    lead = in_yardsticks(R_EXAMS_ONE_PDF) * yardstick() / cpu
    report("One PDF sheet, whole process", f"{cpu:.3f} s", lead, "× R/exams", at_least=1.1)
    costs = {}
    for format, theirs in R_EXAMS_PER_SHEET.items():
        cost = costs[format] = gauged(*batch(BATCH, format))
        each = cost.cpu / BATCH
        report(
            f"Per sheet of {BATCH}, {format}",
            f"{each * 1000:.1f} ms",
            in_yardsticks(theirs * BATCH) / cost.yardsticks,
            "× R/exams",
            at_least=10,
        )
        alone = run(*batch(BATCH, format), cores=1)
        report(
            "  wall time on two cores",
            f"{cost.wall:.1f} s",
            alone.wall / cost.wall,
            "× one core",
            at_least=1.7,
        )
    large, small = gauged(*batch(10 * BATCH, "html")), costs["html"]
    report(
        f"{10 * BATCH:,} sheets, html",
        f"{large.cpu:.1f} s",
        large.yardsticks / small.yardsticks,
        f"× {BATCH} sheets",
        at_most=11,
    )
    report("  memory", f"{large.megabytes:.0f} MB", large.megabytes / small.megabytes, f"× {BATCH} sheets")
