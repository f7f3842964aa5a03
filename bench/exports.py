"""Exporting the default sheet's exercises as a bank, through the command."""

from pathlib import Path

from bench.timing import KIAI, cpu_of, fresh_seed, gauged, in_yardsticks, report
from kiai.export import TARGETS
from kiai.export.bank import export_bank
from kiai.spec import Paper, catalogue
from kiai.workflows.contents import draw_contents

R_EXAMS_MOODLE = 0.25
BATCH = 200


def measure(scratch: Path) -> None:
    for to, target in TARGETS.items():
        out = scratch / f"{to}{target.suffix}"
        cost = gauged(KIAI, "export", "--to", to, "--count", BATCH, "--out", out)
        work, figure = f"Per sheet of {BATCH}, {to}", f"{cost.cpu / BATCH * 1000:.1f} ms"
        if to == "moodle":
            theirs = in_yardsticks(R_EXAMS_MOODLE * BATCH)
            report(work, figure, theirs / cost.yardsticks, "× R/exams", at_least=10)
            _shares(out)
        else:
            report(work, figure)


def _shares(out: Path) -> None:
    """In one process that has warmed up."""
    paper = Paper(catalogue.DEFAULT)
    export_bank(paper, fresh_seed(), BATCH // 4, "moodle", out)
    drawing = cpu_of(lambda: [draw_contents(paper, fresh_seed(), "") for _ in range(BATCH)]) / BATCH
    whole = cpu_of(lambda: export_bank(paper, fresh_seed(), BATCH, "moodle", out)) / BATCH
    report("  drawing and wording, as for any sheet", f"{drawing * 1000:.1f} ms")
    report("  checking slips, drawing again and writing", f"{(whole - drawing) * 1000:.1f} ms")
