"""What fair marking must reach, and how far some results are from it."""

from typing import NamedTuple


class Target(NamedTuple):
    who: str | None
    """A group or a student, or None for all."""
    figure: str
    limit: float
    in_any_exercise: bool = False
    at_least: bool = False

    def reached(self, results):
        """The figure, with its exercise if the worst one counts. None if nobody played such a student."""
        scopes = results.exercises if self.in_any_exercise else [None]
        found = [(getattr(results.figures(self.who, x), self.figure), x) for x in scopes]
        return max((pair for pair in found if pair[0] is not None), default=None)

    def is_met_by(self, value):
        return value >= self.limit if self.at_least else value <= self.limit


def targets(final_only=False):
    return (
        Target("valid route", "loss", 0.1),
        Target("valid route", "loss", 0.5, in_any_exercise=True),
        Target("one error", "loss", 0.5),
        Target("one error", "loss", 1.5, in_any_exercise=True),
        Target("one error", "reviews", 2),
        Target("misread", "loss", 5),
        Target("misread", "loss", 15, in_any_exercise=True),
        Target("writes 2 decimals", "loss", 11),
        Target("rounds to 2", "loss", 14),
        Target("wrong operation", "full_marks", 3 if final_only else 1),
        Target("guessing", "credit", 3),
        Target("farming", "credit", 5),
        Target("neighbour", "credit", 5),
        Target(None, "pointed_at", 70, at_least=True),
        Target(None, "misdiagnosed", 0.3),
    )
