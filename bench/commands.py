"""The commands that have no part of their own, as whole processes."""

from pathlib import Path

from bench.timing import KIAI, fresh_seed, median_cpu, report, run, yardstick

SHEETS = (30, 300)


def measure(scratch: Path) -> None:
    def timed(work: str, *words: object) -> None:
        cpu = median_cpu(lambda number: (KIAI, *(str(x).replace("{}", str(number)) for x in words)), 3)
        report(work, f"{cpu:.2f} s", cpu / yardstick(), "yardsticks")

    timed("kiai list", "list")
    timed("kiai read", "read", "1 - (1/2)*log2(3)")
    timed("kiai new", "new", scratch / "own{}")
    timed("kiai practice, up to the first prompt", "practice", "gain")
    timed("kiai audit, 20 variants", "audit", "bellman", "--variants", 20, "--seed", fresh_seed())
    for count in SHEETS:
        folder = scratch / str(count)
        run(KIAI, "sheet", "--out", folder, "--count", count, "--format", "md")
        timed(f"kiai key, {count} sheets", "key", folder, "--json")
        timed(f"kiai override, {count} sheets", "override", folder, "void", 1)
