"""Drawing and solving one variant of each exercise, in Python, at the speed of the baseline machine."""

import statistics
from functools import partial
from pathlib import Path

from bench.timing import cpu_of, fresh_seed, in_yardsticks, report, yardstick
from kiai.spec import catalogue
from kiai_engine.exercise import draw

VARIANTS = 200


def measure(_: Path) -> None:
    worst = {}
    millisecond = in_yardsticks(0.001) * yardstick()
    for exercise in catalogue.named(()):
        draw(exercise, fresh_seed())
        times = [cpu_of(partial(draw, exercise, fresh_seed())) / millisecond for _ in range(VARIANTS)]
        worst[exercise.id] = max(times)
        report(exercise.id, f"≤ {max(times):.0f} ms", statistics.mean(times), "ms on average", at_most=20)
    slowest = max(worst, key=worst.__getitem__)
    report(f"The slowest single draw ({slowest})", "", worst[slowest], "ms", at_most=250)
